/** A stage's edges where its cells are narrow: lines, bundled into ribbons. */
import { range } from 'd3';
import { entryOf } from '../../../core/profile/collections';
import { WARP } from '../../../core/profile/warp-model';
import { add, rounded } from '../common/svg';
import { runsOf } from './columns';
import type { Crossing, PlacedRow } from './layout';

/** Neighbouring cells that lead to as many neighbours, or all to one cell. */
export interface Bundle {
  from: [first: number, last: number];
  to: [first: number, last: number];
}

/** Below this width of a cell, parallel lines would blur. */
export const RIBBON_PITCH = 6;
const LEAST_RIBBON = 5;
const FEW_RIBBONS = 8;
const MOST_RIBBONS = 64;
/** The least room between the edges drawn in a ribbon: along its row, and across the edges themselves. */
const HAIR_GAP = { along: 11, across: 3 };
/** More lines than this make a haze: a sample of them is drawn pale, under those of the first warp. */
export const MOST_LINES = 300;
const MOST_ORDERLY_LINES = 1024;

export function point(x: number, y: number): string {
  return `${rounded(x)},${rounded(y)}`;
}

/** Every n-th item, so that at most `most` remain. An odd n keeps clear of the kernel's own powers of two. */
export function thinned<Item>(items: Item[], most: number): Item[] {
  const stride = Math.ceil(items.length / most) | 1;
  return stride > 1 ? items.filter((_, index) => index % stride === 0) : items;
}

/** The edges of the moves that write, joined into bundles where the cells are narrow. */
export function bundlesOf({ source, moves }: Crossing): Bundle[] {
  const narrow = source.columns.pitch < RIBBON_PITCH;
  const bundles: Bundle[] = [];
  const byOffset = new Map<number, number[]>();
  for (const { from, to, replaced } of moves) {
    if (replaced) continue;
    for (const [first, last] of runsOf(from)) {
      if (narrow && last - first >= LEAST_RIBBON) bundles.push({ from: [first, last], to: [to, to] });
      else for (let cell = first; cell <= last; cell++) entryOf(byOffset, to - cell, () => []).push(cell);
    }
  }
  for (const [offset, cells] of byOffset) {
    for (const [first, last] of runsOf(cells)) {
      const stride = narrow && last - first >= LEAST_RIBBON ? last - first + 1 : 1;
      for (let cell = first; cell <= last; cell += stride) {
        const end = cell + stride - 1;
        bundles.push({ from: [cell, end], to: [cell + offset, end + offset] });
      }
    }
  }
  return bundles;
}

export function bottomOf({ top, height }: PlacedRow): number {
  return top + height;
}

function ribbonPath({ source, target }: Crossing, { from, to }: Bundle): string {
  const edge = ({ columns }: PlacedRow, cell: number, side: number): number =>
    columns.x(cell) + (side * Math.min(columns.pitch, 8)) / 2;
  const upper = [edge(source, from[0], -1), edge(source, from[1], 1)].map((x) => point(x, bottomOf(source)));
  const lower = [edge(target, to[1], 1), edge(target, to[0], -1)].map((x) => point(x, target.top));
  return `M${[...upper, ...lower].join('L')}z`;
}

function linePath({ source, target }: Pick<Crossing, 'source' | 'target'>, from: number, to: number): string {
  const [x0, x1] = [source.columns.x(from), target.columns.x(to)];
  return Number.isNaN(x0 + x1) ? '' : `M${point(x0, bottomOf(source))}L${point(x1, target.top)}`;
}

/** A ribbon that stays in its columns is pale. Each has some of its edges drawn, as many as can be told apart. */
function drawRibbon(parent: Element, crossing: Crossing, bundle: Bundle, colour: string): void {
  const { source, target } = crossing;
  const { from, to } = bundle;
  const shift = target.columns.x(to[0]) - source.columns.x(from[0]);
  const stays = Math.abs(shift) < 1 && to[0] < to[1];
  add(parent, 'path', { d: ribbonPath(crossing, bundle), fill: colour, 'fill-opacity': stays ? 0.09 : 0.2 });

  const drop = Math.max(1, target.top - bottomOf(source));
  const apart = Math.max(HAIR_GAP.along, (HAIR_GAP.across * Math.hypot(shift, drop)) / drop);
  const gaps = Math.max(1, Math.floor(((from[1] - from[0]) * source.columns.pitch) / apart));
  const hairs = range(gaps + 1).map((hair) => {
    const along = ([first, last]: Bundle['from']): number =>
      first + Math.round(((last - first) * hair) / gaps);
    return linePath(crossing, along(from), along(to));
  });
  const ink = { stroke: colour, 'stroke-width': 0.5, 'stroke-opacity': stays ? 0.3 : 0.8 };
  add(parent, 'path', { d: hairs.join(''), fill: 'none', ...ink });
}

/** Whether the lines lean by many different amounts, as in a transpose, and not by few, as in a tree. */
function tangles(lines: Bundle[]): boolean {
  return new Set(lines.map(({ from, to }) => to[0] - from[0])).size > WARP;
}

export function drawBundles(parent: Element, crossing: Crossing, colour: string): void {
  const bundles = bundlesOf(crossing);
  const isLine = ({ from }: Bundle): boolean => from[0] === from[1];
  const ribbons = bundles.filter((bundle) => !isLine(bundle));
  if (ribbons.length <= FEW_RIBBONS)
    for (const ribbon of ribbons) drawRibbon(parent, crossing, ribbon, colour);
  else {
    const d = thinned(ribbons, MOST_RIBBONS)
      .map((ribbon) => ribbonPath(crossing, ribbon))
      .join('');
    add(parent, 'path', {
      d,
      fill: colour,
      'fill-opacity': 0.2,
      stroke: colour,
      'stroke-width': 0.25,
      'stroke-opacity': 0.4,
    });
  }
  const lines = bundles.filter(isLine);
  if (lines.length === 0) return;
  const hazy =
    lines.length > MOST_LINES && crossing.moves.some(({ thread = 0 }) => thread >= WARP) && tangles(lines);
  const d = thinned(lines, hazy ? MOST_LINES : MOST_ORDERLY_LINES)
    .map(({ from, to }) => linePath(crossing, from[0], to[0]))
    .join('');
  const width = Math.max(0.3, Math.min(1.1, 7 / Math.sqrt(lines.length)));
  add(parent, 'path', {
    d,
    fill: 'none',
    stroke: colour,
    'stroke-width': width,
    'stroke-opacity': hazy ? 0.22 : undefined,
  });
  if (hazy)
    drawBundles(
      parent,
      { ...crossing, moves: crossing.moves.filter(({ thread }) => thread! < WARP) },
      colour,
    );
}
