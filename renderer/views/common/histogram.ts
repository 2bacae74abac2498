export interface Histogram {
  from: number;
  to: number;
  counts: number[];
  /** How many values lie above `to`, and in no bin. */
  above: number;
}

export interface Binning {
  from: number;
  to: number;
  bins: number;
}

/**
 * About `bins` equal bins from `min` to `max`. Where the values come in steps, each bin holds a whole number of
 * steps: otherwise a coarse clock draws a comb.
 */
export function binsFor(min: number, max: number, bins: number, step = 0): Binning {
  const grain = step || (max - min) / 1000 || Math.abs(max) / 100 || 1;
  const width = Math.max(1, Math.ceil((max - min + grain) / bins / grain)) * grain;
  const needed = Math.floor((max - min + grain / 2) / width) + 1;
  const spare = Math.max(0, Math.ceil((Math.min(bins, 7) - needed) / 2));
  const before = Math.max(0, Math.min(spare, Math.floor((min - grain / 2) / width)));
  const from = min - grain / 2 - before * width;
  const count = before + needed + spare;
  return { from, to: from + count * width, bins: count };
}

export function histogram(values: ArrayLike<number>, { from, to, bins }: Binning): Histogram {
  const counts = new Array<number>(bins).fill(0);
  let above = 0;
  for (let i = 0; i < values.length; i++) {
    const bin = Math.floor(((values[i]! - from) / (to - from)) * bins);
    if (bin >= bins) above++;
    else counts[Math.max(0, bin)]!++;
  }
  return { from, to, counts, above };
}
