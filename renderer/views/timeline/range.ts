/** Moving a window over a whole that runs from 0 to `extent`: over time, or over the rows. */
import type { TimeRange } from '../chart';

/** The window, moved and if need be cut so that it lies within the whole. */
export function confine([from, to]: TimeRange, extent: number): TimeRange {
  const length = to - from;
  if (!(length > 0 && length < extent)) return [0, extent];
  const start = Math.max(0, Math.min(extent - length, from));
  return [start, start + length];
}

/** Moves by a share of the window's own length. */
export function panned([from, to]: TimeRange, share: number, extent: number): TimeRange {
  const shift = (to - from) * share;
  return confine([from + shift, to + shift], extent);
}

/** Magnifies about the point that lies `anchor` of the way along the window, down to a length of `least`. */
export function zoomed(
  [from, to]: TimeRange,
  factor: number,
  anchor: number,
  extent: number,
  least: number,
): TimeRange {
  const length = Math.max(least, (to - from) / factor);
  const start = from + (to - from - length) * anchor;
  return confine([start, start + length], extent);
}

/** Whether two lengths, or two scales, differ by no more than the rounding that a pan causes. */
export function sameScale(a: number, b: number): boolean {
  return Math.abs(a / b - 1) < 1e-6;
}
