<!-- What one step of a ladder changes: in a sentence, and in the source. -->
<script lang="ts">
  import type { Study, StudyPoint } from '../../profile/study';
  import { pointLabel } from '../../views/charts/study-axes';
  import IconButton from '../ui/IconButton.svelte';
  import { sourceDifference } from './source-difference';

  const SIGNS = { added: '+', removed: '−', kept: ' ', gap: '⋯' };

  let { study, point, onpoint }: { study: Study; point: StudyPoint; onpoint: (point: StudyPoint) => void } =
    $props();
  const index = $derived(study.points.indexOf(point));
  const [previous, next] = $derived([study.points[index - 1], study.points[index + 1]]);
  const [before, after] = $derived([previous?.profile?.source?.code, point.profile?.source?.code]);
  const lines = $derived.by(() => {
    if (after === undefined) return [];
    if (before !== undefined) return sourceDifference(before, after);
    return after
      .trimEnd()
      .split('\n')
      .map((text) => ({ kind: 'kept' as const, text }));
  });
</script>

<section aria-label="What the step changes">
  <header>
    <h3 class="ellipsis">Step {index + 1} of {study.points.length}: {pointLabel(study, point)}</h3>
    <IconButton
      icon="previous"
      label="Previous step"
      disabled={!previous}
      onclick={() => onpoint(previous!)}
    />
    <IconButton icon="next" label="Next step" disabled={!next} onclick={() => onpoint(next!)} />
  </header>
  <p>{point.step?.change}</p>
  {#if lines.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div
      class="source"
      role="group"
      tabindex="0"
      aria-label={before === undefined ? 'Source' : 'Difference from the step before'}
    >
      {#each lines as { kind, text }, line (line)}<code class={kind}>{SIGNS[kind]} {text}</code>{/each}
    </div>
  {:else if after !== undefined}
    <p class="muted">The source is the same as in the step before.</p>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    border-left: 1px solid var(--gridline);
  }
  header {
    display: flex;
    align-items: center;
    padding: 3px 6px 0 12px;
  }
  h3 {
    flex: 1;
  }
  p {
    padding: 0 12px 6px;
  }
  .source {
    display: grid;
    align-content: start;
    flex: 1;
    overflow: auto;
    border-top: 1px solid var(--gridline);
  }
  code {
    padding: 0 12px;
    font-size: 11.5px;
    white-space: pre;
  }
  .kept,
  .gap {
    color: var(--muted);
  }
  .added {
    background: color-mix(in srgb, var(--good) 15%, var(--surface));
  }
  .removed {
    background: color-mix(in srgb, var(--bad) 13%, var(--surface));
  }
</style>
