/** The level of detail for more bars than pixels: each cell of a grid shows the longest bar that touches it. */
import type { TimeRange } from '../chart';
import type { Bars } from './bands';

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

/**
 * Bars come longest first and paint only what is still empty. `next` leads from a cell to the next empty one
 * in its row, so the work is one step a bar and one a cell, however much the bars overlap.
 */
export function rasterise(
  bars: Bars,
  colours: Uint8Array | undefined,
  view: CellView,
  columns: number,
  rows: number,
): Cells {
  const { bar, row, start, end } = bars;
  const { firstRow, rowCount } = view;
  const [from, to] = view.range;
  const perTime = columns / (to - from);
  const perRow = rows / rowCount;
  const values = new Uint8Array(columns * rows).fill(EMPTY);
  // Holds distances, so that it starts as zeros; each row has a spare cell that is never painted.
  const next = new Uint16Array((columns + 1) * rows);

  for (let at = 0; at < bar.length; at++) {
    const begins = start[at]!;
    const ends = end[at]!;
    if (ends < from || begins > to) continue;
    const offset = row[at]! - firstRow;
    if (offset < 0 || offset >= rowCount) continue;

    const y = (offset * perRow) | 0;
    const line = y * (columns + 1);
    const left = begins <= from ? 0 : Math.min(columns - 1, ((begins - from) * perTime) | 0);
    const right = ends >= to ? columns : Math.max(left + 1, ((ends - from) * perTime) | 0);
    let x = left + next[line + left]!;
    if (x >= right) continue;
    while (x < right) {
      const skip = next[line + x]!;
      if (skip === 0) values[line - y + x] = colours ? colours[bar[at]!]! : 0;
      next[line + x] = Math.max(skip, right - x);
      x += skip || 1;
    }
    next[line + left] = x - left;
  }
  return { columns, rows, values };
}

/** The bars in view, as indices into `bars`; nothing if there are more than `limit`. */
export function barsInView({ row, start, end }: Bars, view: CellView, limit: number): number[] | undefined {
  const { firstRow, rowCount } = view;
  const [from, to] = view.range;
  const found: number[] = [];
  for (let at = 0; at < row.length; at++) {
    if (end[at]! < from || start[at]! > to || row[at]! < firstRow || row[at]! >= firstRow + rowCount)
      continue;
    if (found.push(at) > limit) return undefined;
  }
  return found;
}
