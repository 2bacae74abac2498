/** Generated input: the sequences, and the bytes that a recipe stands for. */
import type { Fill, FillRange, Generator } from '../profile/fills';
import { halfBits, numberFromBits } from '../profile/numbers';
import { isFloat, isHalf, type SlotType } from '../profile/sites';
import type { Recipe } from './program';

/** Fills an array with the next values of a sequence. */
type Stream = (out: Int32Array) => void;

/** The Microsoft C runtime's `rand() % 10`: a linear congruential generator, of which it keeps bits 16 to 30. */
function msvc(): Stream {
  let saved = 1;
  return (out) => {
    let state = saved;
    for (let i = 0; i < out.length; i++) {
      state = (Math.imul(state, 214013) + 2531011) | 0;
      out[i] = ((state >>> 16) & 0x7fff) % 10;
    }
    saved = state;
  };
}

/** The GNU C library's `rand() % 10`: r[i] = r[i − 31] + r[i − 3], less its lowest bit, after 344 values. */
function glibc(): Stream {
  const ring = new Int32Array(32);
  ring[0] = 1;
  for (let i = 1; i < 31; i++) ring[i] = (ring[i - 1]! * 16807) % 2147483647;
  for (let i = 31; i < 34; i++) ring[i & 31] = ring[(i - 31) & 31]!;
  let saved = 34 & 31;
  const stream: Stream = (out) => {
    let at = saved;
    for (let i = 0; i < out.length; i++) {
      const next = (ring[(at + 1) & 31]! + ring[(at + 29) & 31]!) | 0;
      ring[at] = next;
      at = (at + 1) & 31;
      out[i] = (next >>> 1) % 10;
    }
    saved = at;
  };
  stream(new Int32Array(344 - 34));
  return stream;
}

/** Marsaglia's 32-bit xorshift from seed 1, with −2^31 in the first place, where it is sure to be met. */
function fullRange(): Stream {
  let saved = 1;
  let started = false;
  return (out) => {
    let state = saved;
    for (let i = 0; i < out.length; i++) {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      out[i] = state;
    }
    if (!started) out[0] = -(2 ** 31);
    started = true;
    saved = state;
  };
}

/** A small seeded generator with 32 good bits: a Weyl sequence through MurmurHash3's finaliser. */
function random(seed: number): Stream {
  let counter = seed;
  return (out) => {
    for (let i = 0; i < out.length; i++) {
      let bits = (counter = (counter + 0x9e3779b9) | 0);
      bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
      bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
      out[i] = bits ^ (bits >>> 16);
    }
  };
}

function iota(first: number): Stream {
  let next = first;
  return (out) => {
    for (let i = 0; i < out.length; i++) out[i] = next++;
  };
}

const SEQUENCES = { msvc, glibc, 'full-range': fullRange, random };

/** A sequence from its value number `first` on. */
export function streamOf(name: Fill | Generator, first = 0, seed = 1): Stream {
  if (name === 'zeros' || name === 'ones') return (out) => void out.fill(Number(name === 'ones'));
  if (name === 'iota') return iota(first);
  const stream = SEQUENCES[name](seed);
  const skipped = new Int32Array(Math.min(first, 2 ** 16));
  for (let left = first; left > 0; left -= skipped.length) stream(skipped.subarray(0, left));
  return stream;
}

/** Turns 32 random bits into a value. Without a range, integers span their type, or 32 bits of it, and floats lie in [0, 1). */
export function randomValues(scalar: SlotType, range?: FillRange): (bits: number) => number {
  if (!isFloat(scalar)) {
    if (!range) return (bits) => bits;
    const [low, high] = [Math.ceil(range[0]), Math.ceil(range[1])];
    return (bits) => low + Math.floor(((bits >>> 0) / 2 ** 32) * (high - low));
  }
  const digits = { bf16: 8, f16: 11, f32: 24, f64: 32 }[scalar];
  const single = scalar === 'f32' ? Math.fround : Number;
  const round = isHalf(scalar)
    ? (value: number): number => numberFromBits(scalar, halfBits(scalar, value))
    : single;
  const share = (bits: number): number => (bits >>> (32 - digits)) / 2 ** digits;
  if (!range) return share;
  const [low, high] = range;
  return (bits) => {
    const value = round(low + share(bits) * (high - low));
    // Rounding can reach the end that the range leaves out.
    return value < high ? value : low;
  };
}

/** A recipe's values, `size` at a time. Each piece overwrites the one before. */
export function* recipePieces(
  { recipe, first, count, scalar, seed, range }: Recipe,
  size: number,
): Iterable<Int32Array<ArrayBuffer>> {
  const stream = streamOf(recipe, first, seed);
  const scratch = new Int32Array(Math.min(count, size));
  const values = scalar === 'f32' ? new Float32Array(scratch.buffer) : scratch;
  const valueOf = recipe === 'random' ? randomValues(scalar, range) : undefined;
  for (let done = 0; done < count; done += size) {
    const piece = scratch.subarray(0, count - done);
    stream(piece);
    if (valueOf) for (let i = 0; i < piece.length; i++) values[i] = valueOf(piece[i]!);
    else if (scalar === 'f32') for (let i = 0; i < piece.length; i++) values[i] = piece[i]!;
    yield piece;
  }
}
