/** Recorded values as text, in as many digits as there is room for. */
import { format } from 'd3';
import { cached } from '../../../core/profile/analysis/cached';
import { formatDecimal } from '../../../core/profile/format';
import { shortDecimal } from '../../../core/profile/numbers';
import type { CellRow } from '../../../core/profile/stages/stage';

export const VALUE_SIZE = 10;

/** The width of a digit at `VALUE_SIZE`, in the widest font that a viewer may use. */
const DIGIT = 6.4;
const PADDING = 4;

export function roomFor(characters: number): number {
  return characters * DIGIT + PADDING;
}

/** A value with every digit that was recorded; empty where none was. */
export function fullValue(row: CellRow, cell: number): string {
  const value = row.values[cell] ?? NaN;
  const text = row.exact?.(cell) ?? (Number.isNaN(value) ? '' : shortDecimal(value));
  return text && row.axis.kind === 'total' ? formatDecimal(text) : text;
}

function roundedTo(value: number, digits: number): string {
  const size = Math.abs(value);
  const type = size >= 1e15 || size < 1e-5 ? 'e' : size >= 10 ** digits ? 's' : 'r';
  return format(`.${type === 'e' ? digits - 1 : digits}~${type}`)(value);
}

export function fittedValue(row: CellRow, cell: number, width: number): string {
  return fittedNumber(row.values[cell]!, fullValue(row, cell), width);
}

/** A value rounded until it fits, or else as short as it can be written. */
export function fittedNumber(value: number, full: string, width: number): string {
  if (!full || roomFor(full.length) <= width) return full;
  if (full.startsWith('('))
    return roomFor(5) <= width ? `${full.slice(0, (width - PADDING) / DIGIT - 1)}…` : '';
  if (!Number.isFinite(value)) return full.replace('Infinity', '∞');
  const rounded = [6, 5, 4, 3, 2].map((digits) => roundedTo(value, digits));
  const terse = [2, 1].map((digits) =>
    roundedTo(value, digits)
      .replace(/^(\D?)0\./, '$1.')
      .replace('e+', 'e'),
  );
  const texts = [...rounded, ...terse, value.toExponential(0).replace('e+', 'e')];
  return (
    texts.find((text) => roomFor(text.length) <= width) ??
    texts.reduce((a, b) => (b.length < a.length ? b : a))
  );
}

/** A value in few enough digits to stand in a list. */
export function briefValue(row: CellRow, cell: number): string {
  const value = row.values[cell]!;
  return Number.isInteger(value) || row.exact ? fittedValue(row, cell, roomFor(12)) : roundedTo(value, 5);
}

const SAMPLE = 64;

/** The characters in a row's longest value, judged from a sample. */
export const longestValue = cached((row: CellRow): number => {
  const stride = Math.ceil(row.axis.length / SAMPLE);
  let longest = 0;
  for (let cell = 0; cell < row.axis.length; cell += stride) {
    longest = Math.max(longest, fullValue(row, cell).length);
  }
  return longest;
});

/** Whether cells of this width can show a row's values, if need be rounded. */
export function isLegible(row: CellRow, pitch: number): boolean {
  return pitch >= roomFor(Math.max(2, Math.min(5, longestValue(row))));
}
