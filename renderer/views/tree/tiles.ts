/** Two-dimensional workgroup arrays drawn as they are declared, to show whether a warp runs along rows or columns. */
import { max, sum } from 'd3';
import { WARP } from '../../../core/profile/warp-model';
import { type Stage } from '../../../core/profile/stages';
import type { Band, Move } from '../../../core/profile/stages/stage';
import { add, addText } from '../common/svg';
import { fitText } from '../common/text';
import type { Theme } from '../theme';
import { rectPath, tint } from './cells';
import type { Extent } from './columns';
import type { FigureSection } from './layout';

export interface Tile {
  band: Band;
  columns: number;
  rows: number;
  left: number;
  top: number;
  /** The side of a cell. */
  side: number;
}

const MOST_TILES = 3;
/** The most of the lens's width that tiles take. */
const SHARE = 0.4;
const GAP = 10;
const TITLE = 15;
const FOOT = 16;
const LEAST_SIDE = 1.5;
const LEAST_RULED_SIDE = 3;

/** The stage's tiles, against the right end of the span; none where their cells would be too small to see. */
export function placeTiles({ source, target }: Stage, span: Extent, { top, height }: FigureSection): Tile[] {
  const memory = [source.axis, target.axis].find(({ kind }) => kind === 'memory');
  const shapes = (memory?.bands ?? [])
    .flatMap((band) =>
      band.columns ? [{ band, columns: band.columns, rows: band.length / band.columns }] : [],
    )
    .slice(0, MOST_TILES);
  if (shapes.length === 0) return [];
  const across = sum(shapes, ({ columns }) => columns);
  const side = Math.min(
    (height - TITLE - FOOT) / max(shapes, ({ rows }) => rows)!,
    (span.width * SHARE) / across,
  );
  if (side < LEAST_SIDE) return [];
  let left = span.left + span.width - across * side - GAP * (shapes.length - 1) - 2;
  return shapes.map((shape) => {
    const tile = { ...shape, side, left, top: top + TITLE };
    left += shape.columns * side + GAP;
    return tile;
  });
}

/** What is left of the span beside the tiles. */
export function spanBeside([first]: Tile[], span: Extent): Extent {
  return first ? { left: span.left, width: first.left - GAP - span.left } : span;
}

function cellsPath({ band, columns, left, top, side }: Tile, cells: Iterable<number>): string {
  const size = side >= LEAST_RULED_SIDE ? side - 0.6 : side;
  return [...cells]
    .map((cell) => cell - band.start)
    .filter((index) => index >= 0 && index < band.length)
    .map((index) =>
      rectPath(left + (index % columns) * side, top + Math.floor(index / columns) * side, size, size),
    )
    .join('');
}

/** Marks the slots that a thread's warp writes, or else reads, and the thread's own more firmly. */
export function drawTiles(parent: Element, tiles: Tile[], stage: Stage, thread: number, theme: Theme): void {
  const [first, last] = [tiles[0], tiles.at(-1)];
  if (!first || !last) return;
  const writes = stage.kind === 'memory';
  const warp = Math.floor(thread / WARP);
  const cellsOf = (wanted: (other: number) => boolean): Set<number> =>
    new Set(
      stage.moves
        .filter((move) => wanted(move.thread!))
        .flatMap(({ from, to }: Move) => (writes ? [to] : from)),
    );
  const layers = [
    { cells: cellsOf((other) => Math.floor(other / WARP) === warp), fill: tint(theme, 0.55) },
    { cells: cellsOf((other) => other === thread), fill: theme.text },
  ];
  const style = { fill: theme.muted, size: 9 };
  for (const tile of tiles) {
    const { band, columns, rows, left, top, side } = tile;
    const group = add(parent, 'g', { 'data-tile': '' });
    add(group, 'rect', {
      x: left,
      y: top,
      width: columns * side,
      height: rows * side,
      fill: theme.gridline,
    });
    for (const { cells, fill } of layers) add(group, 'path', { d: cellsPath(tile, cells), fill });
    addText(parent, left, top - 6.5, fitText(band.name, columns * side, 9), style);
  }
  const right = last.left + last.columns * last.side;
  const foot = first.top + max(tiles, ({ rows, side }) => rows * side)! + 7;
  const words = fitText(`warp ${warp} ${writes ? 'writes' : 'reads'}`, right - first.left + GAP, 9);
  addText(parent, right, foot, words, { ...style, anchor: 'end' });
}
