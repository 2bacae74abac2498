/** A buffer seen as its scalars in order, without the padding between them: its slots. */
import type { Scalar } from '../profile/block-trace';
import { numberAt } from '../profile/numbers';
import type { SlotType } from '../profile/sites';
import type { Binding } from './reflect';
import {
  firstScalar,
  runtimeArrayOf,
  scalarCount,
  sequenceType,
  type BufferType,
  type DataType,
} from './types';

const DENSE_ARRAYS = { i32: Int32Array, u32: Uint32Array, f32: Float32Array };

export interface BufferField {
  /** Such as `params.size.x` or `weights[3]`. */
  path: string;
  offset: number;
  scalar: Scalar;
}

/** The type with a length given to its array, if that is set at run time. */
export function withLength<Of>(type: DataType<Of>, count: number): DataType<Of> {
  const tail = runtimeArrayOf(type);
  if (!tail) return type;
  const array = sequenceType('array', tail.array.element, count);
  if (type.kind !== 'struct') return array;
  const members = type.members.with(-1, { ...type.members.at(-1)!, type: array });
  return { ...type, members, size: tail.offset + array.size };
}

/** The scalars that a type is made of. */
export function scalarKinds<Of>(type: DataType<Of>): Set<Of> {
  if (type.kind === 'scalar') return new Set([type.scalar]);
  if (type.kind !== 'struct') return scalarKinds(type.element);
  return new Set(type.members.flatMap((member) => [...scalarKinds(member.type)]));
}

/** The scalar of a type whose bytes are just a typed array: one 32-bit scalar throughout, and no padding. */
export function denseScalar(type: BufferType): keyof typeof DENSE_ARRAYS | undefined {
  const { scalar } = firstScalar(type);
  const dense = scalarKinds(type).size === 1 && scalarCount(type) * 4 === type.size;
  return dense && (scalar === 'i32' || scalar === 'u32' || scalar === 'f32') ? scalar : undefined;
}

/** Visits the slots that start before the byte `end`. */
export function forEachSlot(
  type: BufferType,
  end: number,
  visit: (offset: number, scalar: SlotType) => void,
  offset = 0,
): void {
  if (offset >= end) return;
  if (type.kind === 'scalar') visit(offset, type.scalar);
  else if (type.kind === 'struct') {
    for (const member of type.members) forEachSlot(member.type, end, visit, offset + member.offset);
  } else {
    for (let i = 0; i < type.count && offset + i * type.stride < end; i++) {
      forEachSlot(type.element, end, visit, offset + i * type.stride);
    }
  }
}

/** The slots by the names that WGSL gives them. An array whose length is set at run time has none. */
function* fieldsOf(type: DataType, path: string, offset = 0): Generator<BufferField> {
  if (type.kind === 'scalar') yield { path, offset, scalar: type.scalar };
  else if (type.kind === 'struct') {
    for (const member of type.members)
      yield* fieldsOf(member.type, `${path}.${member.name}`, offset + member.offset);
  } else {
    for (let i = 0; i < type.count; i++) {
      const accessor = type.kind === 'vector' ? `.${'xyzw'[i]}` : `[${i}]`;
      yield* fieldsOf(type.element, path + accessor, offset + i * type.stride);
    }
  }
}

/** The first fields of a binding. */
export function firstFields({ type, name }: Pick<Binding, 'name' | 'type'>, most: number): BufferField[] {
  const fields: BufferField[] = [];
  for (const field of fieldsOf(type, name)) {
    if (fields.length === most) break;
    fields.push(field);
  }
  return fields;
}

/** The slots held in the first bytes of a buffer. */
export function slotsIn(
  type: BufferType,
  bytes: ArrayBuffer,
): Float64Array | Int32Array | Uint32Array | Float32Array {
  const dense = denseScalar(type);
  if (dense) return new DENSE_ARRAYS[dense](bytes, 0, Math.min(bytes.byteLength, type.size) / 4);
  const view = new DataView(bytes);
  const values = new Float64Array(Math.min(scalarCount(type), bytes.byteLength));
  let count = 0;
  forEachSlot(type, bytes.byteLength, (offset, scalar) => (values[count++] = numberAt(view, offset, scalar)));
  return values.subarray(0, count);
}

/** A float is written with the fewest digits that tell it from its neighbours: 0.1, not 0.10000000149. */
export function formatSlot(value: number): string {
  for (let digits = 1; !Number.isSafeInteger(value) && digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}
