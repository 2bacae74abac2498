/** NumPy's array file: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html */
import { getFloat16 } from '@petamoriken/float16';
import { badInput } from '../profile/errors';
import { formatCount } from '../profile/format';
import { numberFromBits } from '../profile/numbers';
import type { SlotType } from '../profile/sites';
import { quoted } from './table';

const MAGIC = [0x93, ...new TextEncoder().encode('NUMPY')];

type ReadValue = (view: DataView, offset: number, littleEndian: boolean) => number | bigint;

/** By NumPy's type code: a kind, then a size in bytes. */
const READERS = new Map<string, ReadValue>([
  ['b1', (view, at) => view.getUint8(at)],
  ['u1', (view, at) => view.getUint8(at)],
  ['i1', (view, at) => view.getInt8(at)],
  ['u2', (view, at, little) => view.getUint16(at, little)],
  ['i2', (view, at, little) => view.getInt16(at, little)],
  ['u4', (view, at, little) => view.getUint32(at, little)],
  ['i4', (view, at, little) => view.getInt32(at, little)],
  ['u8', (view, at, little) => view.getBigUint64(at, little)],
  ['i8', (view, at, little) => view.getBigInt64(at, little)],
  ['f2', (view, at, little) => getFloat16(view, at, little)],
  // NumPy has no bfloat16, and saves that of ml_dtypes and JAX as two plain bytes.
  ['V2', (view, at, little) => numberFromBits('bf16', view.getUint16(at, little))],
  ['f4', (view, at, little) => view.getFloat32(at, little)],
  ['f8', (view, at, little) => view.getFloat64(at, little)],
]);

export interface NpyArray {
  /** A boolean is a `u8`. */
  type: SlotType;
  isBoolean: boolean;
  shape: number[];
  length: number;
  /** By its index in row-major order, whichever order the file has. */
  at(index: number): number | bigint;
}

export function isNpy(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, at) => bytes[at] === byte);
}

function columnMajorIndex(index: number, shape: number[]): number {
  let stored = 0;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    stored = stored * shape[axis]! + (index % shape[axis]!);
    index = Math.floor(index / shape[axis]!);
  }
  return stored;
}

export function readNpy(bytes: Uint8Array): NpyArray {
  if (bytes.length < 12) throw badInput('It is cut short within its header. Save it again.');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const header = new TextDecoder().decode(bytes.subarray(10, Math.min(start, 2 ** 16)));
  const type = /['"]descr['"]:\s*['"]?([^'"]*)/.exec(header)?.[1];
  const dimensions = /['"]shape['"]:\s*\(([\d\s,L]*)\)/.exec(header)?.[1];
  if (type === undefined || dimensions === undefined)
    throw badInput('Its NumPy header is damaged. Save it again.');

  const read = READERS.get(type.slice(1));
  if (!read) {
    throw badInput(
      `Its NumPy type, ${quoted(type)}, is not plain numbers. Save one array of integers or floats.`,
    );
  }
  const shape = dimensions.match(/\d+/g)?.map(Number) ?? [];
  const length = shape.reduce((product, side) => product * side, 1);
  const size = Number(type[2]);
  if (!(start + length * size <= bytes.length)) {
    throw badInput(
      `It is cut short: its header promises ${formatCount(length)} values. Copy or save it again.`,
    );
  }
  const columnMajor = /['"]fortran_order['"]:\s*True/.test(header);
  const littleEndian = type[0] !== '>';
  const at = (index: number): number | bigint =>
    read(view, start + size * (columnMajor ? columnMajorIndex(index, shape) : index), littleEndian);
  const kind = { b: 'u', V: 'bf' }[type[1]!] ?? type[1];
  return { type: `${kind}${8 * size}` as SlotType, isBoolean: type[1] === 'b', shape, length, at };
}
