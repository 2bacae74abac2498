import { isNpy, readNpy } from '../../data/npy';
import { readNumbers } from '../../data/numbers';
import { badInput } from '../../profile/errors';
import { countOf, formatCount } from '../../profile/format';
import type { Note } from '../../profile/profile';
import type { DataFile } from '../../profile/request';
import { isFloat } from '../../profile/sites';
import { firstScalar, runtimeArrayOf, scalarCount, type BufferType } from '../../wgsl/types';
import { holds, packed } from './fills';
import { denseScalar, scalarKinds, withLength } from '../../wgsl/slots';

/** A WGSL binding, or a parameter of a CUDA function. */
export interface DeclaredBuffer {
  name: string;
  type: BufferType;
  typeText: string;
}

/** A file's contents as a buffer holds them. */
export interface FileContents {
  /** The binding's type, with the length that the file gives it. */
  type: BufferType;
  bytes: Uint8Array<ArrayBuffer>;
  /** That of a `.npy` file. */
  shape?: number[];
}

/** `sizeOf` measures a type in the file's `unit`, of which the file holds `found`. */
function fitted(
  binding: DeclaredBuffer,
  file: DataFile,
  found: number,
  unit: string,
  sizeOf: (type: BufferType) => number,
): BufferType {
  const stated = `${file.name} holds ${countOf(found, unit)}, but ${binding.name} is ${binding.typeText}, which takes`;
  const fixed = sizeOf(withLength(binding.type, 0));
  if (!runtimeArrayOf(binding.type)) {
    if (found === fixed) return binding.type;
    throw badInput(`${stated} ${formatCount(fixed)}. Give a file of that length.`);
  }
  const each = sizeOf(withLength(binding.type, 1)) - fixed;
  const count = (found - fixed) / each;
  if (Number.isInteger(count) && count >= 1) return withLength(binding.type, count);
  const start = fixed > 0 ? `${formatCount(fixed)} and then ` : '';
  throw badInput(`${stated} ${start}${formatCount(each)} for each element. Give a whole number of elements.`);
}

/** Numbers fill the slots in order. A raw file is the buffer's bytes as they are, padding included. */
export function readContents(binding: DeclaredBuffer, file: DataFile, notes: Note[]): FileContents {
  const dense = denseScalar(withLength(binding.type, 1));
  if (!dense && /\.(bin|raw)$/i.test(file.name)) {
    const type = fitted(binding, file, file.bytes.length, 'byte', ({ size }) => size);
    const bytes = new Uint8Array(Math.ceil(type.size / 4) * 4);
    bytes.set(file.bytes);
    return { type, bytes };
  }
  const kinds = scalarKinds(binding.type);
  if (kinds.size > 1) {
    throw badInput(
      `${binding.name} mixes ${[...kinds].join(' and ')}, so it cannot be read from ${file.name}. Give its bytes as a .bin file.`,
    );
  }
  const { scalar } = firstScalar(binding.type);
  const values = readNumbers(
    file,
    scalar === 'i32' || scalar === 'u32' || scalar === 'f32' ? scalar : 'f64',
    notes,
  );
  const type = fitted(binding, file, values.length, 'value', scalarCount);
  const array = isNpy(file.bytes) ? readNpy(file.bytes) : undefined;
  const whole = array?.length === values.length ? array : undefined;
  const valueAt = (slot: number): number | bigint => {
    const value = whole?.at(slot) ?? values[slot]!;
    const isExact = isFloat(scalar) || whole || Number.isSafeInteger(value);
    if (isExact && holds(scalar, value)) return value;
    const way = holds(scalar, value)
      ? 'takes so large a number only from a .npy or .bin file'
      : 'cannot hold it';
    throw badInput(
      `${file.name} has ${value} at index ${slot}, but ${binding.name} is of ${scalar}, and ${way}.`,
    );
  };
  const bytes = denseScalar(type)
    ? new Uint8Array(values.buffer, values.byteOffset, values.byteLength)
    : packed(type, valueAt);
  return { type, bytes, shape: whole?.shape };
}
