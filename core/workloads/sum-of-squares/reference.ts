import type { ResultCheck } from '../../profile/profile';
import { PieceTimer, remembering } from '../cpu-timer';
import type { SumInput } from './input';

export interface Reference {
  sum: bigint;
  cpuNs: number;
}

/** Exact while the sum stays below 2^53. */
function plainSum(values: Int32Array): number {
  let sum = 0;
  for (let i = 0, n = values.length; i < n; i++) {
    const value = values[i]!;
    sum += value * value;
  }
  return sum;
}

/** Exact for any i32: each is split into 16-bit halves, whose products a double can add 2^20 of. */
function wideSum(values: Int32Array): bigint {
  let sum = 0n;
  for (let from = 0; from < values.length; from += 2 ** 20) {
    const end = Math.min(from + 2 ** 20, values.length);
    let [high, middle, low] = [0, 0, 0];
    for (let i = from; i < end; i++) {
      const upper = values[i]! >> 16;
      const lower = values[i]! & 0xffff;
      high += upper * upper;
      middle += upper * lower;
      low += lower * lower;
    }
    sum += (BigInt(high) << 32n) + (BigInt(middle) << 17n) + BigInt(low);
  }
  return sum;
}

function compute(input: SumInput): Reference {
  const timer = new PieceTimer();
  let sum = 0n;
  for (const piece of input.pieces()) {
    const loop = input.largest ** 2 * piece.length < 2 ** 53 ? plainSum : wideSum;
    sum += BigInt(timer.time<[Int32Array], number | bigint>(loop, piece));
  }
  return { sum, cpuNs: timer.ns };
}

const remembered = remembering<Reference>();

export function referenceOf(input: SumInput): Reference {
  return input.key === undefined ? compute(input) : remembered(input.key, () => compute(input));
}

/** A sum that is short by a whole number of 2^32 has wrapped round in 32 bits. */
function overflowReason(result: bigint, reference: bigint, input: SumInput): string | undefined {
  if (result >= reference || (reference - result) % 2n ** 32n !== 0n) return undefined;
  const what = input.largest > 0xffff ? 'square or partial sum' : 'partial sum';
  return `A 32-bit ${what} overflowed: the result is short by exactly ${(reference - result) >> 32n} × 2^32. The tuned variant is exact for any input.`;
}

export function checkSum(result: bigint, reference: bigint, input: SumInput): ResultCheck {
  return {
    ok: result === reference,
    quantity: 'sum',
    result: String(result),
    reference: String(reference),
    reason: overflowReason(result, reference, input),
  };
}
