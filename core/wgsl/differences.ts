/** Compares two outputs of one kernel: integers exactly, and floats within rounding, each by its own field's type. */
import { numberAt as read } from '../profile/numbers';
import { isFloat } from '../profile/sites';
import type { ValueType } from '../program/probes';
import { plainFormatOf } from '../program/texels';
import type { DataType } from './types';

/** A float may differ by this share of its field's largest value, since atomics add in any order. */
export const ROUNDING = 1e-4;

const INEXACT = {
  /** A texel's channel that was rounded from a float. */
  unorm8: { bytes: 1, step: 1, read: (view: DataView, at: number) => view.getUint8(at) },
  f16: { bytes: 2, step: 0, read: (view: DataView, at: number) => read(view, at, 'f16') },
  bf16: { bytes: 2, step: 0, read: (view: DataView, at: number) => read(view, at, 'bf16') },
  f32: { bytes: 4, step: 0, read: (view: DataView, at: number) => view.getFloat32(at, true) },
  f64: { bytes: 8, step: 0, read: (view: DataView, at: number) => view.getFloat64(at, true) },
};

/** A number that rounding can change. `field` is the same for the same member of every element. */
interface InexactNumber {
  type: keyof typeof INEXACT;
  start: number;
  field: number;
}

/** What lies at a byte offset: an inexact number, padding, or else something that must be equal. */
export type NumberFinder = (offset: number) => InexactNumber | 'padding' | undefined;

/** WGSL has no float atomics, so kernels keep a float's bits in an integer one, and add by exchanging them. */
function keepsFloatsInAtomics(code: string): boolean {
  return /\batomic(?:Compare)?Exchange/.test(code) && /\bbitcast\s*<\s*f32/.test(code);
}

/** `code` is the shader that declares the type. */
export function numbersOfType(whole: DataType, code: string): NumberFinder {
  const floatAtomics = keepsFloatsInAtomics(code);
  return (offset) => {
    let [type, start, field] = [whole, 0, 0];
    while (type.kind !== 'scalar') {
      if (type.kind === 'struct') {
        const member = type.members.findLast((each) => each.offset <= offset - start)!;
        [type, start, field] = [member.type, start + member.offset, field + member.offset];
        continue;
      }
      const index = Math.floor((offset - start) / type.stride);
      if (type.count > 0 && index >= type.count) return 'padding';
      [type, start] = [type.element, start + index * type.stride];
    }
    if (offset >= start + type.size) return 'padding';
    if (type.scalar === 'f32' || type.scalar === 'f16') return { type: type.scalar, start, field };
    return type.atomic && floatAtomics ? { type: 'f32', start, field } : undefined;
  };
}

export function numbersOfElements(element?: ValueType): NumberFinder {
  return (offset) => {
    if (!element) return undefined;
    const within = offset % element.byteLength;
    const { type, offset: field = 0 } = element.numbers.findLast((each) => each.offset <= within) ?? {};
    if (!isFloat(type)) return undefined;
    return within < field + INEXACT[type].bytes ? { type, start: offset - within + field, field } : 'padding';
  };
}

export function numbersOfTexels(format: GPUTextureFormat): NumberFinder {
  const { kind, bits } = plainFormatOf(format) ?? {};
  const type = kind === 'float' ? (bits === 16 ? 'f16' : 'f32') : kind === 'unorm' && bits === 8 && 'unorm8';
  return (offset) => (type ? { type, start: offset - (offset % INEXACT[type].bytes), field: 0 } : undefined);
}

export interface Differences {
  /** The bytes that differ by more than rounding, and the offset of the first. */
  bytes: number;
  first?: number;
  /** Whether any number differs by rounding alone. */
  rounded: boolean;
}

/** Both begin `base` bytes into what `numberAt` describes, and on a word boundary of their own buffers. */
export function differencesOf(
  expected: Uint8Array,
  actual: Uint8Array,
  numberAt: NumberFinder,
  base = 0,
): Differences {
  const { length } = expected;
  const [view, other] = [expected, actual].map(
    ({ buffer, byteOffset }) => new DataView(buffer, byteOffset, length),
  ) as [DataView, DataView];
  const numberIn = (at: number): ReturnType<NumberFinder> => {
    const number = numberAt(base + at);
    if (typeof number !== 'object') return number;
    return number.start >= base && number.start - base + INEXACT[number.type].bytes <= length
      ? number
      : undefined;
  };
  const largestByField = (): number[] => {
    const largest: number[] = [];
    for (let at = 0; at < length;) {
      const number = numberIn(at);
      at += typeof number === 'object' ? INEXACT[number.type].bytes : 2;
      if (typeof number !== 'object') continue;
      const size = Math.abs(INEXACT[number.type].read(view, number.start - base));
      if (size < Infinity) largest[number.field] = Math.max(largest[number.field] ?? 0, size);
    }
    return largest;
  };

  const found: Differences = { bytes: 0, rounded: false };
  let largest: number[] | undefined;
  for (let at = 0; at < length; at++) {
    while (at + 4 < length && view.getInt32(at) === other.getInt32(at)) at += 4;
    if (expected[at] === actual[at]) continue;
    const number = numberIn(at);
    if (number === 'padding') continue;
    if (!number) {
      found.first ??= base + at;
      found.bytes++;
      continue;
    }
    const { bytes, step, read } = INEXACT[number.type];
    const [wanted, got] = [read(view, number.start - base), read(other, number.start - base)];
    const allowed = Math.max(step, ROUNDING * ((largest ??= largestByField())[number.field] ?? 0));
    at = number.start - base + bytes - 1;
    if (Object.is(wanted, got) || Math.abs(wanted - got) <= allowed) found.rounded = true;
    else {
      found.first ??= number.start;
      found.bytes += bytes;
    }
  }
  return found;
}
