import { badInput } from '../profile/errors';

export const ARRAY_TYPES = { i32: Int32Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array };

export type NumberType = keyof typeof ARRAY_TYPES;

export interface Arrays {
  i32: Int32Array<ArrayBuffer>;
  u32: Uint32Array<ArrayBuffer>;
  f32: Float32Array<ArrayBuffer>;
  f64: Float64Array<ArrayBuffer>;
}

const RANGES = {
  i32: '-2147483648 to 2147483647',
  u32: '0 to 4294967295',
  f32: 'about ±3.4e38',
  f64: 'any number',
};

export function fits(value: number, type: NumberType): boolean {
  if (type === 'f64') return true;
  if (type === 'f32') return Number.isFinite(Math.fround(value)) || !Number.isFinite(value);
  return value === (type === 'i32' ? value | 0 : value >>> 0);
}

/** Why a value does not fit, for a message that goes on to say where it is. */
export function misfit(written: string, value: number, type: NumberType): Error {
  if (Number.isInteger(value) || type === 'f32') {
    return badInput(`${written} is out of range: ${type} holds ${RANGES[type]}.`);
  }
  return badInput(
    `${written} is not a whole number, and this input is ${type}. Round it, or use an f32 input.`,
  );
}
