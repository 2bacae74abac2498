const DIGIT_VALUES = 2 ** 16;
const DIGITS_PER_KEY = 4;
/** Below this a comparison sort is faster than clearing the radix sort's counters. */
const FEW = 2048;

function identity(length: number): Uint32Array {
  const indices = new Uint32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

/**
 * The indices of `keys` from least to greatest; equal keys keep the order they have in `within`. Keys must not
 * be negative: the bits of such doubles then sort as the doubles do, which lets a radix sort order a million
 * bars several times faster than `sort` with a comparison.
 */
export function orderBy(keys: Float64Array | Uint32Array, within = identity(keys.length)): Uint32Array {
  let from = within.slice();
  if (from.every((index, at) => at === 0 || keys[from[at - 1]!]! <= keys[index]!)) return from;
  if (from.length < FEW) return from.sort((a, b) => keys[a]! - keys[b]!);

  const digits = new Uint16Array(new Float64Array(keys).map(Math.abs).buffer);
  let to = new Uint32Array(from.length);
  for (let digit = 0; digit < DIGITS_PER_KEY; digit++) {
    const offsets = new Uint32Array(DIGIT_VALUES + 1);
    for (let at = digit; at < digits.length; at += DIGITS_PER_KEY) offsets[digits[at]! + 1]!++;
    if (offsets.includes(from.length)) continue;
    for (let value = 1; value < DIGIT_VALUES; value++) offsets[value]! += offsets[value - 1]!;
    for (let at = 0; at < from.length; at++) {
      const index = from[at]!;
      to[offsets[digits[index * DIGITS_PER_KEY + digit]!]!++] = index;
    }
    [from, to] = [to, from];
  }
  return from;
}

/** The first of `length` positions where `reached` holds, given that it holds for all that follow. */
export function firstWhere(length: number, reached: (position: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The stretches of `order` over which `keys` stays the same, as `[from, to)`. */
export function runsOf(keys: Uint32Array, order: Uint32Array): [from: number, to: number][] {
  const runs: [number, number][] = [];
  for (let from = 0, to = 1; to <= order.length; to++) {
    if (to < order.length && keys[order[to]!] === keys[order[from]!]) continue;
    runs.push([from, to]);
    from = to;
  }
  return runs;
}
