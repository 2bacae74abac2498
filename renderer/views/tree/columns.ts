/** Where a row's cells lie from left to right. */
import { range, sum } from 'd3';
import type { CellAxis } from '../../../core/profile/stages/stage';

export interface Extent {
  left: number;
  width: number;
}

export interface CellColumns {
  /** The width of a cell. */
  pitch: number;
  /** The cells that have a place, in order. */
  cells(): number[];
  /** A cell's middle; NaN if it has no place. */
  x(cell: number): number;
  cellAt(x: number): number | undefined;
  /** The middles of the places where cells are left out. */
  breaks: number[];
}

const WIDEST_CELL = 90;
const BAND_GAP = 12;

/** The width of a break, in cells. */
const BREAK = 0.4;

/** Every cell of an axis in its true place, with a gap between variables. */
export function allColumns({ bands, length }: CellAxis, span: Extent, widest = WIDEST_CELL): CellColumns {
  const gap = Math.min(BAND_GAP, span.width / 4 / bands.length);
  const gaps = gap * Math.max(0, bands.length - 1);
  const pitch = Math.min(widest, (span.width - gaps) / Math.max(1, length));
  const left = span.left + (span.width - gaps - pitch * length) / 2;
  const bandAt = (cell: number): number =>
    bands.length > 1 ? bands.findLastIndex(({ start }) => start <= cell) : 0;
  return {
    pitch,
    breaks: [],
    cells: () => range(length),
    x: (cell) => (cell < length ? left + (cell + 0.5) * pitch + bandAt(cell) * gap : NaN),
    cellAt: (x) =>
      bands
        .map((_, band) => Math.floor((x - left - band * gap) / pitch))
        .find((cell, band) => cell >= bands[band]!.start && cell < bands[band]!.start + bands[band]!.length),
  };
}

function breaksBefore(cells: number[], position: number): boolean {
  return position > 0 && cells[position]! > cells[position - 1]! + 1;
}

/** The width, in cells, that `someColumns` needs for these ascending cells. */
export function widthInCells(cells: number[], gap = BREAK): number {
  return sum(cells, (_, position) => (breaksBefore(cells, position) ? 1 + gap : 1));
}

/** Some ascending cells side by side, with a break wherever others are left out. */
export function someColumns(cells: number[], span: Extent, pitch: number, gap = BREAK): CellColumns {
  const places = new Map<number, number>();
  const breaks: number[] = [];
  let left = span.left + (span.width - widthInCells(cells, gap) * pitch) / 2;
  cells.forEach((cell, position) => {
    if (breaksBefore(cells, position)) {
      breaks.push(left + (gap * pitch) / 2);
      left += gap * pitch;
    }
    places.set(cell, left + pitch / 2);
    left += pitch;
  });
  return {
    pitch,
    breaks,
    cells: () => cells,
    x: (cell) => places.get(cell) ?? NaN,
    cellAt: (x) => cells.find((cell) => Math.abs(places.get(cell)! - x) <= pitch / 2),
  };
}

/** Ascending cells as runs of neighbours, which may skip up to `gap` cells. */
export function runsOf(cells: number[], gap = 0): [first: number, last: number][] {
  const runs: [number, number][] = [];
  for (const cell of cells) {
    const run = runs.at(-1);
    if (run && cell > run[1] && cell - run[1] <= 1 + gap) run[1] = cell;
    else runs.push([cell, cell]);
  }
  return runs;
}

/** Each number once, in order. */
export function ascending(cells: Iterable<number>): number[] {
  return [...new Set(cells)].sort((a, b) => a - b);
}
