import type { BufferContents } from '../profile/profile';
import { slotsIn } from './slots';
import { describeLayout, firstScalar, scalarCount, type BufferType } from './types';

/** The slots of each buffer that a profile keeps. A study has many profiles, so they keep what `--print` shows. */
export const KEPT_SLOTS = { full: 65_536, timingOnly: 1024 };

/** At most the first `most` slots of a buffer. `read` gives its first bytes, or as many of them as it has. */
export async function contentsOf(
  name: string,
  type: BufferType,
  most: number,
  read: (length: number) => Promise<ArrayBuffer>,
): Promise<BufferContents> {
  const length = scalarCount(type);
  // Padding is uneven, so twice the average room for that many slots is read.
  const bytes = await read(8 * Math.ceil((most * type.size) / length / 4));
  const values = Float64Array.from(slotsIn(type, bytes).subarray(0, most));
  return {
    name,
    scalar: firstScalar(type).scalar,
    length,
    values,
    printed: false,
    layout: describeLayout(type),
  };
}
