<!-- The tree beside its code, in large type, stepped by the arrow keys or by a clicker. -->
<script lang="ts">
  import type { Profile } from '../../../core/profile/profile';
  import { clampStage } from '../../../core/profile/stages';
  import SourcePanel from '../kernel/SourcePanel.svelte';
  import { getSession } from '../state/session.svelte';
  import { launchText } from '../summary/describe';
  import TreePanel from '../tree/TreePanel.svelte';

  /** A clicker's buttons send PageUp and PageDown, or the left and right arrows. */
  const STEPS: Record<string, number | undefined> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    PageUp: -1,
    PageDown: 1,
    Home: -Infinity,
    End: Infinity,
  };

  let { profile }: { profile: Profile } = $props();
  const { focus } = getSession();

  const { stages } = $derived(focus.tree);
  const file = $derived(stages[clampStage(stages, focus.stage)]?.file);
  const source = $derived(profile.survey?.sources?.find(({ name }) => name === file) ?? profile.source);

  function onkeydown(event: KeyboardEvent): void {
    if (event.defaultPrevented || document.querySelector('dialog[open]')) return;
    if (event.key === 'Escape') focus.presenting = false;
    const by = STEPS[event.key];
    if (by === undefined || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    focus.stage = clampStage(stages, clampStage(stages, focus.stage) + by);
  }

  /** The tree takes the keys, and gives them back to whatever had them. */
  function takeKeys(stage: HTMLElement): () => void {
    const before = document.activeElement;
    (stage.querySelector<HTMLElement>('[role=application]') ?? stage).focus({
      focusVisible: false,
    } as FocusOptions);
    return () => queueMicrotask(() => before instanceof HTMLElement && before.focus());
  }
</script>

<svelte:window {onkeydown} />

<section class="presentation" aria-label="Presentation" tabindex="-1" data-filled {@attach takeKeys}>
  <header>
    <h1 class="ellipsis">{profile.title}</h1>
    <span class="muted ellipsis about">{launchText(profile)}</span>
    <button class="quiet muted" onclick={() => (focus.presenting = false)}>Leave <kbd>Esc</kbd></button>
  </header>
  <!-- The code is only shown: a click on it would take the arrow keys from the tree. -->
  <div class="code" role="presentation" onmousedowncapture={(event) => event.preventDefault()}>
    <SourcePanel {source} />
  </div>
  <div class="tree"><TreePanel /></div>
</section>

<style>
  .presentation {
    position: fixed;
    z-index: 20;
    inset: 0;
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 43fr) minmax(0, 57fr);
    outline: 0;
    background: var(--surface);
    font-size: 16px;
    visibility: visible;
  }
  header {
    display: flex;
    grid-column: 1 / -1;
    align-items: baseline;
    gap: 16px;
    padding: 8px 12px 8px 20px;
    border-bottom: 1px solid var(--gridline);
  }
  h1 {
    font-size: 1.4em;
  }
  .about {
    flex: 1;
  }
  button {
    font-size: 13px;
  }
  .code,
  .tree {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .code {
    --small: 0.8em;
    border-right: 1px solid var(--gridline);
    font-size: clamp(16px, 1.42vw, 30px);
  }
  .tree :global(.pane) {
    border: 0;
  }
  .tree :global([data-fill]) {
    display: none;
  }
</style>
