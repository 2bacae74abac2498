import { neighbourOf } from '../../views/timeline/pick';
import type { Player } from './player.svelte';
import type { TimelineView } from './timeline-view.svelte';

const ZOOM = 1.25;
/** Shares of what is visible. */
const PAN = 0.1;
const NUDGE = 0.02;

function stepBlock(view: TimelineView, by: 1 | -1): void {
  const bar = view.selectedBar;
  view.selectBar(bar === undefined ? 0 : neighbourOf(view.scene, bar, by));
}

/** Moves the playhead; with Shift, marks the range that it passes over. */
function nudge(view: TimelineView, by: 1 | -1, marking: boolean): void {
  const [from, to] = view.scene.range;
  const { marked, focus } = view;
  const before = focus.playhead ?? (marking ? marked?.[1] : undefined) ?? from;
  const after = view.within(before + by * NUDGE * (to - from));
  view.seek(after);
  if (!marking) return;
  const anchor = marked?.[1] === before ? marked[0] : marked?.[0] === before ? marked[1] : before;
  view.marked = anchor === after ? undefined : [Math.min(anchor, after), Math.max(anchor, after)];
}

function hasModifier({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}

/**
 * Carries out W, A, S or D, and says whether the key was one of them. They are found by their place on the
 * keyboard, so that they keep their shape in every layout. `anchor` is where the pointer is, as shares of the plot.
 */
export function navigate(event: KeyboardEvent, view: TimelineView, anchor = { x: 0.5, y: 0.5 }): boolean {
  const zoom = { KeyW: ZOOM, KeyS: 1 / ZOOM }[event.code];
  const pan = { KeyA: -PAN, KeyD: PAN }[event.code];
  if (hasModifier(event) || !(zoom ?? pan)) return false;
  if (zoom && event.shiftKey) view.zoomRows(zoom, anchor.y);
  else if (zoom) view.zoom(zoom, anchor.x);
  else if (event.shiftKey) view.panRows(pan!);
  else view.pan(pan!);
  return true;
}

/** Carries out a key of the focused plot, and says whether it was one. */
export function pressKey(event: KeyboardEvent, view: TimelineView, player: Player): boolean {
  if (hasModifier(event)) return false;
  const { shiftKey } = event;
  const byName: Record<string, () => void> = {
    '+': () => view.zoom(ZOOM),
    '=': () => view.zoom(ZOOM),
    '-': () => view.zoom(1 / ZOOM),
    '0': () => view.reset(),
    Home: () => view.reset(),
    Enter: () => view.zoomToSelection(),
    ArrowUp: () => stepBlock(view, -1),
    ArrowDown: () => stepBlock(view, 1),
    ArrowLeft: () => nudge(view, -1, shiftKey),
    ArrowRight: () => nudge(view, 1, shiftKey),
    ' ': () => player.toggle(),
  };
  if (view.marked || view.focus.playhead !== undefined) {
    byName.Escape = () => {
      view.marked = undefined;
      player.stop();
    };
  }
  const action = byName[event.key];
  action?.();
  return action !== undefined;
}
