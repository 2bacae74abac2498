/** Moving the selection and the hover among the selected block's threads. */
import { sameBlock } from '../../profile/launch';
import type { Focus } from '../state/focus.svelte';

export function selectThread(focus: Focus, thread: number | undefined): void {
  const { pass, block } = focus.selection;
  focus.selection = thread === undefined ? { pass, block } : { pass, block, thread };
}

export function hoverThread(focus: Focus, thread: number | undefined): void {
  if (thread === undefined) focus.hover = undefined;
  else if (thread !== hoveredThread(focus)) focus.hover = { ...focus.selection, thread };
}

function hoveredThread({ hover, selection }: Focus): number | undefined {
  return sameBlock(hover, selection) ? hover?.thread : undefined;
}

/** The thread to point out: the one under the pointer, in any view, or else the selected one. */
export function shownThread(focus: Focus): number | undefined {
  return hoveredThread(focus) ?? focus.selection.thread;
}

/** Selects a neighbouring thread; with none selected, the first. */
export function stepThread(focus: Focus, by: number, threads: number): void {
  const { thread } = focus.selection;
  selectThread(focus, thread === undefined ? 0 : Math.max(0, Math.min(threads - 1, thread + by)));
}
