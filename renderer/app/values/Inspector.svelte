<!-- Under the source, once something is picked: where a value came from, or a thread's steps and variables. -->
<script lang="ts">
  import { getFocus } from '../state/focus.svelte';
  import { selectThread } from '../tree/thread-focus.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import ThreadSteps from './ThreadSteps.svelte';
  import ValueView from './ValueView.svelte';

  const focus = getFocus();
  const { stepper } = focus;
  const views = $derived([
    ...(focus.explaining || focus.value
      ? [{ value: 'value' as const, label: focus.value?.name ?? focus.explaining! }]
      : []),
    ...(stepper.steps.length > 0
      ? [{ value: 'thread' as const, label: `Steps of thread ${stepper.thread}` }]
      : []),
  ]);
  const view = $derived(views.find(({ value }) => value === focus.inspecting) ?? views[0]);

  function close(): void {
    if (focus.explaining && !focus.keepsTree) focus.explain('');
    selectThread(focus, undefined);
  }
</script>

{#if view}
  <section aria-label="Inspector">
    <header>
      {#if views.length > 1}
        <Segmented
          label="Inspect"
          options={views}
          value={view.value}
          onchange={(value) => (focus.inspecting = value)}
        />
      {:else}
        <h3 class="ellipsis">{view.label}</h3>
      {/if}
      <IconButton icon="close" label="Close the inspector" onclick={close} />
    </header>
    {#if view.value === 'thread'}
      <ThreadSteps />
    {:else if focus.value}
      {#key focus.value.roots}<ValueView value={focus.value} />{/key}
    {:else}
      <p class="muted" aria-busy="true">Recording what it came from…</p>
    {/if}
  </section>
{/if}

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    height: 52%;
    border-top: 1px solid var(--border);
    font-size: 0.92em;
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 3px 4px 2px 8px;
  }
  p {
    padding: 0 8px;
  }
</style>
