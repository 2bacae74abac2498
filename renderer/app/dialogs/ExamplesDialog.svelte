<script lang="ts">
  import { SHIPPED, type ShippedText } from '../lessons/catalogue';
  import { getSession } from '../state/session.svelte';
  import Dialog from '../ui/Dialog.svelte';

  let { onclose }: { onclose: () => void } = $props();
  const { startup, files, examples, preferences } = getSession();
  /** The description of the example under the pointer, or the one with the keyboard. */
  let about = $state<string>();
</script>

{#snippet item(label: string, open: () => unknown, description?: string)}
  <button
    class="quiet"
    title={description}
    onpointerenter={() => (about = description)}
    onfocus={() => (about = description)}
    onclick={() => {
      open();
      onclose();
    }}
  >
    {label}
  </button>
{/snippet}

{#snippet texts(group: ShippedText['group'])}
  {#each SHIPPED.filter((text) => text.group === group) as { id, label, description } (id)}
    {const solved = $derived(group === 'CUDA Exercises' && preferences.settings.solved?.includes(label))}
    {@render item(solved ? `${label} ✓` : label, () => examples.open(id), description)}
  {/each}
{/snippet}

<Dialog title="Examples" width={940} {onclose}>
  <div class="columns">
    <section aria-label="Lessons">
      <h3>Lessons</h3>
      <p class="muted small">A tree to read, then CUDA to mend.</p>
      {@render item(
        'Fold eight values',
        () => examples.openLesson(),
        'Every number in the tree can be read.',
      )}
      {@render texts('CUDA Exercises')}
    </section>
    <section aria-label="CUDA programs">
      <h3>CUDA programs</h3>
      <p class="muted small">They run here, in the editor.</p>
      {@render texts('CUDA Programs')}
      <h4 class="muted small">The ladder’s steps</h4>
      {@render texts('CUDA Ladder')}
    </section>
    <section aria-label="WGSL kernels">
      <h3>WGSL kernels</h3>
      <p class="muted small">They run here, in the editor.</p>
      {@render texts('WGSL Kernels')}
    </section>
    <section aria-label="Recordings">
      <h3>Recordings</h3>
      <p class="muted small">Measured on an NVIDIA H100.</p>
      {#each startup.examples as { file, label, description } (file)}
        {@render item(label, () => files.openExample(file), description)}
      {/each}
    </section>
  </div>
  {#snippet footer()}<span class="about muted" aria-hidden="true">{about}</span>{/snippet}
</Dialog>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr)) 1.25fr;
    gap: 26px;
  }
  p {
    margin-bottom: 4px;
    padding-bottom: 6px;
    border-bottom: 1px solid var(--gridline);
  }
  .about {
    flex: 1;
    min-height: 1lh;
  }
  h4 {
    margin: 8px 0 2px;
    font-weight: 600;
  }
  button {
    justify-content: start;
    white-space: normal;
    width: calc(100% + 16px);
    margin-inline: -8px;
    padding: 2px 7px;
    color: var(--accent);
    text-align: left;
  }
</style>
