/** Columns of numbers in JSON, which has no way to write the values that are not finite. */
import { fromBase64 } from '@exodus/bytes/base64.js';
import { z } from 'zod';
import { listOf } from '../validation';

const NOT_FINITE: unknown[] = ['NaN', 'Infinity', '-Infinity'];

export function storable(values: Float64Array): (number | string)[] {
  const list = new Array<number | string>(values.length);
  values.forEach((value, at) => (list[at] = Number.isFinite(value) ? value : String(value)));
  return list;
}

/** Ids and addresses advance in strides, so their differences compress many times better than they do. */
export function asDifferences(indices: Uint32Array): { differences: number[] } {
  const differences = new Array<number>(indices.length);
  indices.forEach((index, at) => (differences[at] = (index - (indices[at - 1] ?? 0)) | 0));
  return { differences };
}

/** One pass both checks and sums, since a trace has millions of them. */
function fromDifferences({ differences }: { differences: unknown[] }, context: z.RefinementCtx): Uint32Array {
  const indices = new Uint32Array(differences.length);
  for (let at = 0, index = 0; at < indices.length; at++) {
    const difference = differences[at];
    if (!Number.isSafeInteger(difference)) {
      context.addIssue('is not a list of integers');
      return z.NEVER;
    }
    indices[at] = index = (index + (difference as number)) | 0;
  }
  return indices;
}

export const indexColumn = z.union(
  [
    listOf<number>('indices', (item) => typeof item === 'number' && item === item >>> 0).transform(
      (list): Uint32Array => new Uint32Array(list),
    ),
    z.object({ differences: z.custom<unknown[]>(Array.isArray) }).transform(fromDifferences),
  ],
  'is not a column of indices',
);

export const timeList = listOf<number>(
  'times',
  (item) => typeof item === 'number' && item >= 0 && item <= 1e30,
);
export const timeColumn = timeList.transform((list) => new Float64Array(list));

/** A `Float64Array` reads the names of the values that are not finite for itself. */
export const valueColumn = listOf<number>(
  'values',
  (item) => typeof item === 'number' || NOT_FINITE.includes(item),
).transform((list) => new Float64Array(list));

export const byteColumn = z.string().transform((text, context) => {
  try {
    return fromBase64(text) as Uint8Array<ArrayBuffer>;
  } catch {
    context.addIssue('is not base64');
    return z.NEVER;
  }
});

/** One value, such as the error of a result that came out as NaN. */
export const anyNumber = z.union([z.number(), z.enum(['NaN', 'Infinity', '-Infinity']).transform(Number)]);
