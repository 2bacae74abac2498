<script lang="ts">
  import { untrack } from 'svelte';
  import type { Stage } from '../../../core/profile/stages';
  import type { BlockTrace } from '../../../core/profile/block-trace';
  import { isBuiltIn } from '../state/setup.svelte';
  import { stageShares } from '../../../core/profile/timed-stages';
  import { freshRoot } from '../../views/common/svg';
  import { TreeFigure } from '../../views/tree/figure';
  import type { TreeHit } from '../../views/tree/hit';
  import { getSession } from '../state/session.svelte';
  import Caption from './Caption.svelte';
  import Figure from './Figure.svelte';
  import type { Playback } from './playback.svelte';
  import { shownThread } from './thread-focus.svelte';

  let {
    trace,
    stages,
    longest,
    playback,
    note,
  }: { trace: BlockTrace; note?: string; stages: Stage[]; longest: string; playback: Playback } = $props();
  const { focus, runner, setup } = getSession();
  let svg = $state<SVGSVGElement>();
  let size = $state({ width: 0, height: 0 });
  let hit = $state.raw<TreeHit>();
  let aim = $state.raw<TreeHit['aim']>();
  let figure = $state.raw<TreeFigure>();
  let drawn = $state.raw<Stage[]>();
  const shares = $derived(stageShares(focus.explaining ? undefined : focus.clocked, stages));
  const index = $derived(playback.index);
  const thread = $derived(shownThread(focus));

  const { title, parameters, survey, launch } = $derived(focus.profile!);
  const canRunAgain = $derived(!!survey?.program || (!!parameters && isBuiltIn(parameters)));

  function runAgain(): void {
    if (parameters && isBuiltIn(parameters)) setup.load(parameters);
    else setup.chooseProgram({ title, program: survey!.program!, launch });
    void runner.runForm();
  }

  $effect(() => {
    if (!svg || size.height === 0 || focus.frozen) return;
    figure = new TreeFigure(
      freshRoot(svg),
      stages,
      untrack(() => index),
      { ...size, theme: focus.theme },
      { hideLater: focus.hideLater, large: focus.presenting, shares },
    );
    drawn = stages;
  });

  // The lens goes back to the selected thread at each step.
  $effect.pre(() => {
    void [stages, index];
    aim = undefined;
  });

  $effect(() => {
    if (focus.frozen || drawn !== stages) return;
    figure?.go(index, !focus.reducedMotion);
    figure?.mark(thread, aim, focus.picked?.nodes);
  });

  function onpoint(point?: [number, number]): TreeHit | undefined {
    hit = point && figure?.hit(...point);
    // The lens stays put while the pointer is on the lens itself.
    if (hit?.aim || !point) aim = hit?.aim;
    return hit;
  }
</script>

<Caption
  text={stages[index]!.caption}
  {longest}
  {note}
  onrun={trace.accessesOnly && canRunAgain ? runAgain : undefined}
/>
<Figure
  label="Stages"
  threads={trace.threads}
  {playback}
  {onpoint}
  onpick={() => hit && playback.go(hit.stage)}
  bind:svg
  bind:size
/>
