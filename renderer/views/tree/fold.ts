/** The transition between stages: copies of the cells that were read slide along their edges onto the cells written. */
import { easeCubicInOut, easeLinear, select, transition } from 'd3';
import { entryOf } from '../../../core/profile/collections';
import { add } from '../common/svg';
import type { Theme } from '../theme';
import { bundlesOf, thinned, type Bundle } from './bundles';
import { drawBox, rectPath } from './cells';
import type { Crossing } from './layout';
import { isLegible } from './values';

export const FOLD_MS = 520;

const MOST_GHOSTS = 64;

/** The time at which the result starts to come in, and how faint it is until then. */
const LANDING = 0.6;
const FAINT = 0.12;

export type Direction = 'forward' | 'back';

/** Bundles by how far they move sideways: those that move alike share one transition. */
function byShift(crossing: Crossing): [number, Bundle[]][] {
  const { source, target } = crossing;
  const shifts = new Map<number, Bundle[]>();
  for (const bundle of bundlesOf(crossing)) {
    const from = (source.columns.x(bundle.from[0]) + source.columns.x(bundle.from[1])) / 2;
    const to = (target.columns.x(bundle.to[0]) + target.columns.x(bundle.to[1])) / 2;
    if (!Number.isNaN(to - from)) entryOf(shifts, Math.round(to - from), () => []).push(bundle);
  }
  return thinned([...shifts], MOST_GHOSTS);
}

function drawGhost(parent: Element, { source }: Crossing, bundles: Bundle[], theme: Theme): void {
  const { row, columns, top, height } = source;
  const cells = bundles.map(({ from }) => from[0]);
  if (isLegible(row, columns.pitch)) {
    for (const cell of cells) drawBox(parent, source, cell, { theme, lit: new Set(cells) });
    return;
  }
  const rects = bundles.map(({ from: [first, last] }) =>
    rectPath(
      columns.x(first) - columns.pitch / 2,
      top,
      Math.max(1, (last - first + 1) * columns.pitch),
      height,
    ),
  );
  add(parent, 'path', { d: rects.join(''), fill: theme.accent, opacity: 0.7 });
}

/** Draws the ghosts, and gives a function that puts them where they are at a time from 0 to 1. */
function addGhosts(
  parent: Element,
  crossing: Crossing,
  direction: Direction,
  theme: Theme,
): (time: number) => void {
  const { source, target } = crossing;
  const drop = target.top + target.height / 2 - source.top - source.height / 2;
  const ghosts = byShift(crossing).map(([shift, bundles]) => {
    const ghost = add(parent, 'g', { 'data-ghost': '' });
    drawGhost(ghost, crossing, bundles, theme);
    return { ghost, shift };
  });
  return (time) => {
    const moved = easeCubicInOut(Math.min(1, time / 0.8));
    const share = direction === 'forward' ? moved : 1 - moved;
    for (const { ghost, shift } of ghosts) {
      ghost.setAttribute('transform', `translate(${shift * share},${drop * share})`);
      ghost.setAttribute('opacity', `${Math.min(1, (1 - time) / 0.25)}`);
    }
  };
}

/**
 * Draws a fold, and gives a function that shows it at a time from 0 to 1. `result` is the row that it leads to, which
 * comes in as the ghosts land on it.
 */
export function drawFold(
  parent: Element,
  crossings: Crossing[],
  direction: Direction,
  result: Element | undefined,
  theme: Theme,
): (time: number) => void {
  const movers = crossings.map((crossing) => addGhosts(parent, crossing, direction, theme));
  return (time) => {
    for (const move of movers) move(time);
    result?.setAttribute('opacity', `${Math.max(FAINT, (time - LANDING) / (1 - LANDING))}`);
  };
}

/** Plays a fold whose ghosts are in `group`, and then removes them. */
export function playFold(group: Element, showAt: (time: number) => void): void {
  showAt(0);
  const timing = transition().duration(FOLD_MS).ease(easeLinear);
  select(group)
    .transition(timing)
    .tween('fold', () => showAt)
    .remove();
}
