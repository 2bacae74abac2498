/** Recorded bits as numbers, and numbers as text. */
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import { isHalf, SLOT_BYTES, type HalfType, type SlotType } from './sites';

const scratch = new DataView(new ArrayBuffer(8));

const READERS: Record<SlotType, (view: DataView, at: number) => number> = {
  i8: (view, at) => view.getInt8(at),
  u8: (view, at) => view.getUint8(at),
  i16: (view, at) => view.getInt16(at, true),
  u16: (view, at) => view.getUint16(at, true),
  f16: (view, at) => getFloat16(view, at, true),
  bf16: (view, at) => {
    scratch.setUint32(0, view.getUint16(at, true) << 16);
    return scratch.getFloat32(0);
  },
  i32: (view, at) => view.getInt32(at, true),
  u32: (view, at) => view.getUint32(at, true),
  bool: (view, at) => view.getUint32(at, true),
  f32: (view, at) => view.getFloat32(at, true),
  i64: (view, at) => Number(view.getBigInt64(at, true)),
  u64: (view, at) => Number(view.getBigUint64(at, true)),
  f64: (view, at) => view.getFloat64(at, true),
};

export function numberAt(view: DataView, at: number, type: SlotType): number {
  return READERS[type](view, at);
}

/** The bits of the nearest 16-bit float, or of the even one in a tie. */
export function halfBits(type: HalfType, value: number): number {
  if (Number.isNaN(value)) return 0x7fff;
  if (type === 'f16') {
    setFloat16(scratch, 0, value);
    return scratch.getUint16(0);
  }
  scratch.setFloat32(0, value);
  const bits = scratch.getUint32(0);
  const beyond = Math.sign(Math.abs(value) - Math.abs(scratch.getFloat32(0)));
  return (bits + 0x7fff + Number(beyond ? beyond > 0 : (bits >> 16) & 1)) >>> 16;
}

/** A float is rounded to the nearest, and an integer wraps. */
export function setNumber(view: DataView, at: number, type: SlotType, value: number | bigint): void {
  if (isHalf(type)) view.setUint16(at, halfBits(type, Number(value)), true);
  else if (type === 'f32') view.setFloat32(at, Number(value), true);
  else if (type === 'f64') view.setFloat64(at, Number(value), true);
  else if (SLOT_BYTES[type] === 8)
    view.setBigUint64(at, BigInt(typeof value === 'bigint' ? value : Math.trunc(value)), true);
  else view[`setUint${(8 * SLOT_BYTES[type]) as 8 | 16 | 32}`](at, Number(value), true);
}

export function numberFromBits(type: SlotType, low: number, high = 0): number {
  if (type === 'u32') return low;
  if (type === 'i32') return low | 0;
  scratch.setUint32(0, low, true);
  scratch.setUint32(4, high, true);
  return numberAt(scratch, 0, type);
}

/** Whole numbers in full, and fractions to the digits that their type holds: 7 of an f32, and 15 of a double. */
export function shortDecimal(value: number): string {
  const digits = Math.fround(value) === value ? 7 : 15;
  return String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(digits)));
}

/** With every digit of a 64-bit integer. */
export function decimalFromBits(type: SlotType, low: number, high = 0): string {
  if (type !== 'i64' && type !== 'u64') return shortDecimal(numberFromBits(type, low, high));
  const bits = (BigInt(high) << 32n) | BigInt(low);
  return String(type === 'i64' ? BigInt.asIntN(64, bits) : bits);
}
