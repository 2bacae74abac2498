/** Moving the selection and the hover among the selected block's threads, and marking the line that they run. */
import { sameBlock } from '../../../core/profile/launch';
import { clampStage } from '../../../core/profile/stages';
import type { Selection } from '../../views/chart';
import type { Focus } from '../state/focus.svelte';

export function selectThread(focus: Focus, thread: number | undefined): void {
  const { pass, block } = focus.selection;
  focus.selection = thread === undefined ? { pass, block } : { pass, block, thread };
}

/** Leaves the hover alone while the pointer stays on one thing, so that no view is drawn again. */
export function hoverAt(focus: Focus, at: Selection | undefined): void {
  if (!sameBlock(at, focus.hover) || at?.thread !== focus.hover?.thread) focus.hover = at;
}

/** The thread to point out: the one under the pointer, in any view, or else the selected one. */
export function shownThread({ hover, selection }: Focus): number | undefined {
  return (sameBlock(hover, selection) ? hover?.thread : undefined) ?? selection.thread;
}

/** Selects a neighbouring thread; with none selected, the first. */
export function stepThread(focus: Focus, by: number, threads: number): void {
  const { thread } = focus.selection;
  selectThread(focus, thread === undefined ? 0 : Math.max(0, Math.min(threads - 1, thread + by)));
}

/** Marks a line of the source for as long as the calling component shows an access on it. */
export function markLine(focus: Focus, lineOf: () => number): void {
  const line = $derived(lineOf());
  $effect(() => {
    const marks = (focus.markedLines = [line]);
    return () => {
      // A finding may have marked its own lines since.
      if (focus.markedLines === marks) focus.markedLines = [];
    };
  });
}

/** Picks what the selected thread, or else the first that works, makes at the current stage. */
export function pickResult(focus: Focus): void {
  const { stages } = focus.tree;
  const { moves = [] } = stages[clampStage(stages, focus.stage)] ?? {};
  const { thread = moves[0]?.thread } = focus.selection;
  const nodes = moves.find((move) => move.thread === thread)?.parts?.map(({ last }) => last.node);
  if (!nodes) return;
  focus.selectThreadOf(nodes[0]!);
  focus.pick(nodes);
}
