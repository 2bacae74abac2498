/** The level of detail for more bars than pixels: each cell of a grid shows the longest bar that touches it. */
import type { TimeRange } from '../chart';
import { entriesNear, type Bars } from './bars';

/** The value of a cell that no bar touches. */
export const EMPTY = 255;

export interface Cells {
  columns: number;
  rows: number;
  /** By rows; each an index into a palette, or `EMPTY`. */
  values: Uint8Array;
}

export interface CellView {
  range: TimeRange;
  firstRow: number;
  rowCount: number;
}

/** Cells that remember where they lie. Columns are counted from time 0, so a pan moves them and changes none. */
interface Sheet extends Cells, Omit<CellView, 'range'> {
  colours: Uint8Array | undefined;
  columnsPerTime: number;
  firstColumn: number;
}

/**
 * Paints the empty columns `[from, to)`. Bars come longest first and paint only what is still empty. `next` leads
 * from a cell to the next empty one in its row, so the work is one step a bar and one a cell, however much the
 * bars overlap.
 */
function paint(sheet: Sheet, bars: Bars, from: number, to: number): void {
  const { bar, row, start, end } = bars;
  const { columns, rows, values, colours, columnsPerTime, firstRow, rowCount } = sheet;
  const width = to - from;
  const origin = sheet.firstColumn + from;
  const perRow = rows / rowCount;
  // Holds distances, so that it starts as zeros; each row has a spare cell that is never painted.
  const next = new Uint16Array((width + 1) * rows);

  const times = [(origin - 1) / columnsPerTime, (origin + width + 1) / columnsPerTime] as const;
  for (const [first, last] of entriesNear(bars, times)) {
    for (let at = first; at < last; at++) {
      const offset = row[at]! - firstRow;
      if (offset < 0 || offset >= rowCount) continue;
      const begins = Math.floor(start[at]! * columnsPerTime) - origin;
      const ends = Math.max(begins + 1, Math.floor(end[at]! * columnsPerTime) - origin);
      if (begins >= width || ends <= 0) continue;

      const y = (offset * perRow) | 0;
      const line = y * (width + 1);
      const left = Math.max(0, begins) | 0;
      const right = Math.min(width, ends) | 0;
      let x = left + next[line + left]!;
      if (x >= right) continue;
      while (x < right) {
        const skip = next[line + x]!;
        if (skip === 0) values[y * columns + from + x] = colours ? colours[bar[at]!]! : 0;
        next[line + x] = Math.max(skip, right - x);
        x += skip || 1;
      }
      next[line + left] = x - left;
    }
  }
}

/** Moves a sheet to start at another column, and paints what that uncovers. */
function slide(sheet: Sheet, bars: Bars, firstColumn: number): void {
  const { columns, values } = sheet;
  const by = Math.max(-columns, Math.min(columns, firstColumn - sheet.firstColumn));
  const [from, to] = by > 0 ? [columns - by, columns] : [0, -by];
  values.copyWithin(Math.max(0, -by), Math.max(0, by));
  for (let line = 0; line < values.length; line += columns) values.fill(EMPTY, line + from, line + to);
  sheet.firstColumn = firstColumn;
  if (by !== 0) paint(sheet, bars, from, to);
}

/** Rounding changes the length of a panned range by less than this share. */
const SAME_SCALE = 1e-6;
const latest = new WeakMap<Bars, Sheet>();

/** After a pan only the uncovered columns are painted, so the cells hold until the next call for these bars. */
export function rasterise(
  bars: Bars,
  colours: Uint8Array | undefined,
  { range: [from, to], firstRow, rowCount }: CellView,
  columns: number,
  rows: number,
): Cells {
  const shape = { colours, columns, rows, firstRow, rowCount };
  const columnsPerTime = columns / (to - from);
  const suits = (kept: Sheet): boolean =>
    Math.abs(kept.columnsPerTime / columnsPerTime - 1) < SAME_SCALE &&
    Object.entries(shape).every(([key, value]) => kept[key as keyof Sheet] === value);
  let sheet = latest.get(bars);
  if (!sheet || !suits(sheet)) {
    sheet = { ...shape, columnsPerTime, firstColumn: -Infinity, values: new Uint8Array(columns * rows) };
    latest.set(bars, sheet);
  }
  slide(sheet, bars, Math.round(from * sheet.columnsPerTime));
  return sheet;
}

/** The bars in view, as indices into `bars`; nothing if there are more than `limit`. */
export function barsInView(bars: Bars, view: CellView, limit: number): number[] | undefined {
  const { row, start, end } = bars;
  const { firstRow, rowCount } = view;
  const [from, to] = view.range;
  const found: number[] = [];
  for (const [first, last] of entriesNear(bars, view.range)) {
    for (let at = first; at < last; at++) {
      if (row[at]! < firstRow || row[at]! >= firstRow + rowCount || end[at]! < from || start[at]! > to)
        continue;
      if (found.push(at) > limit) return undefined;
    }
  }
  return found;
}
