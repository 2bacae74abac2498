<!-- The selected block's arrays as matrices, stage by stage. -->
<script lang="ts">
  import { greatest, range } from 'd3';
  import { matricesOf } from '../../../core/profile/stages/matrices';
  import { addGroup, freshRoot } from '../../views/common/svg';
  import { matrixCaption } from '../../views/matrix/captions';
  import { pointedIn } from '../../views/matrix/chart';
  import { MatrixFigure } from '../../views/matrix/figure';
  import { playFold } from '../../views/tree/fold';
  import { recordNote } from '../../views/tree/subject';
  import { getFocus } from '../state/focus.svelte';
  import Caption from './Caption.svelte';
  import Figure from './Figure.svelte';
  import type { Playback } from './playback.svelte';

  /** The first few stages are as wordy as any. */
  const STAGES_MEASURED = 4;

  let { playback }: { playback: Playback } = $props();
  const focus = getFocus();
  let svg = $state<SVGSVGElement>();
  let size = $state({ width: 0, height: 0 });
  let figure = $state.raw<MatrixFigure>();
  let drawn: { figure: MatrixFigure; stage: number } | undefined;
  const all = $derived(matricesOf(focus.profile!, focus.selection, focus.widths));
  const shape = $derived(
    focus.profile!.passes[all.trace.pass]?.threads ?? ([all.trace.threads, 1, 1] as const),
  );
  const stage = $derived(playback.index);
  const longest = $derived.by(() => {
    const { length } = all.stages;
    const some = [...range(Math.min(length, STAGES_MEASURED)), length - 1];
    return `${greatest(
      some.map((each) => matrixCaption(all, each, shape)),
      (text) => text.length,
    )} and more`;
  });

  $effect(() => {
    if (svg && size.height > 0 && !focus.frozen)
      figure = new MatrixFigure(freshRoot(svg), all, { ...size, theme: focus.theme }, focus.presenting);
  });

  $effect(() => {
    if (figure?.all !== all || focus.frozen) return;
    const from = drawn?.figure === figure && !focus.reducedMotion ? drawn.stage : stage;
    const shown = (drawn = { figure, stage }).figure;
    shown.draw(stage, pointedIn(focus.block!), from);
    if (from !== stage) playFold(addGroup(svg!), (time) => shown.freeze(time));
  });

  function correct(name: string, width: number): void {
    focus.widths = { ...focus.widths, [name]: width >= 1 ? Math.floor(width) : undefined };
  }
</script>

<Caption
  text={matrixCaption(all, stage, shape, focus.selection.thread)}
  {longest}
  note={recordNote(all.trace)}
/>
<Figure
  label="Matrices"
  threads={all.trace.threads}
  {playback}
  onpoint={(point) => point && figure?.hit(...point)}
  bind:svg
  bind:size
/>
{#if !focus.presenting}
  <span class={{ extra: all.matrices.some(({ height }) => height > 1) }}>
    <div class="small muted" role="group" aria-label="Widths">
      Elements in a row:
      {#each all.matrices.filter(({ variable }) => variable.shape.length < 2) as { variable: { name }, width }, at (at)}
        <label>
          {name}
          <input
            type="number"
            min="1"
            value={width}
            onchange={({ currentTarget }) => correct(name, currentTarget.valueAsNumber)}
          />
        </label>
      {/each}
    </div>
  </span>
{/if}

<style>
  div {
    --control-height: 20px;
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 10px;
    padding: 2px 10px 4px;
  }
  input {
    width: 58px;
    padding: 0 4px;
  }
</style>
