/**
 * The variables that threads share, and where the parts of a value lie. A buffer has WGSL's own layout. Workgroup
 * memory and a thread's own variables are seen without padding, each scalar taking one `unit` of bytes.
 */
import type { Scalar, TracedVariable } from '../../profile/block-trace';
import type { Specialised } from '../constants';
import { scalarKinds } from '../slots';
import type { Declaration, Variable } from '../syntax';
import {
  firstScalar,
  isData,
  resolveType,
  runtimeArrayOf,
  scalarCount,
  type DataType,
  type SequenceType,
  type StructType,
} from '../types';

/** The unit of a buffer. */
const PADDED = 0;
export const LOCAL_UNIT = 4;

export interface MemoryVariable {
  declaration: Variable;
  space: TracedVariable['space'];
  type: DataType;
  unit: number;
}

/** A scalar of a value. `part` is the WGSL that leads to it, such as `.at[2].x`. */
export interface ScalarPart {
  type: Scalar;
  offset: number;
  part: string;
}

/** The workgroup variables and then the storage buffers among `used`, each in source order. */
export function memoriesOf(shader: Specialised, used: Set<Declaration>): MemoryVariable[] {
  const variables = [...used].filter((each) => each.kind === 'variable').sort((a, b) => a.start - b.start);
  return (['workgroup', 'storage'] as const).flatMap((space) =>
    variables
      .filter(({ qualifiers }) => qualifiers[0] === space)
      .flatMap((declaration) => {
        const type = resolveType(shader, declaration.type!);
        if (!isData(type)) return [];
        const halves = [...scalarKinds(type)].join() === 'f16';
        return { declaration, space, type, unit: space === 'storage' ? PADDED : halves ? 2 : 4 };
      }),
  );
}

export function sizeOf(unit: number, type: DataType): number {
  return unit === PADDED ? type.size : unit * scalarCount(type);
}

export function strideOf(unit: number, type: SequenceType): number {
  return unit === PADDED ? type.stride : sizeOf(unit, type.element);
}

export function offsetOf(unit: number, { members }: StructType, member: number): number {
  if (unit === PADDED) return members[member]!.offset;
  return members.slice(0, member).reduce((sum, { type }) => sum + sizeOf(unit, type), 0);
}

export function scalarsOf(unit: number, type: DataType, offset = 0, part = ''): ScalarPart[] {
  if (type.kind === 'scalar') return [{ type: type.scalar, offset, part }];
  if (type.kind === 'struct')
    return type.members.flatMap((member, at) =>
      scalarsOf(unit, member.type, offset + offsetOf(unit, type, at), `${part}.${member.name}`),
    );
  return Array.from({ length: type.count }, (_, at) =>
    scalarsOf(
      unit,
      type.element,
      offset + at * strideOf(unit, type),
      part + (type.kind === 'vector' ? `.${'xyzw'[at]}` : `[${at}]`),
    ),
  ).flat();
}

/** WGSL for a scalar's bits. */
export function bitsOf(scalar: Scalar, text: string): string {
  if (scalar === 'bool' || scalar === 'u32') return `u32(${text})`;
  return `bitcast<u32>(${scalar === 'f16' ? `vec2<f16>(${text}, 0)` : text})`;
}

export function fromBits(scalar: Scalar, bits: string): string {
  return scalar === 'f16' ? `bitcast<vec2<f16>>(${bits}).x` : `bitcast<${scalar}>(${bits})`;
}

/** A buffer whose length is set at run time has `byteLength` bytes. */
export function describeMemory(
  { space, type, unit }: MemoryVariable,
  name: string,
  byteLength = 0,
): TracedVariable {
  const tail = runtimeArrayOf(type);
  const shape: number[] = [];
  let [element, stride] = [tail?.array ?? type, sizeOf(unit, type)];
  for (; element.kind === 'array'; element = element.element) {
    shape.push(element.count);
    stride = strideOf(unit, element);
  }
  const first = firstScalar(type);
  const scalar = unit === 4 && first.scalar === 'f16' ? 'f32' : first.scalar;
  const slots = (bytes: number): number => Math.ceil(bytes / (unit || first.size));
  const whole = tail
    ? byteLength - (Math.max(0, byteLength - tail.offset) % tail.array.stride)
    : sizeOf(unit, type);
  // The elements of a struct's last array do not lie a whole number of strides from its start.
  const numbers = slots(stride) > 1 && !tail?.offset && { numbers: scalarsOf(unit, element) };
  return { name, space, scalar, length: slots(whole), elementSlots: slots(stride), shape, ...numbers };
}

/** Statements that return the bits of the scalar numbered `at` of a value. */
function scalarAt(type: DataType, reference: string, at: string): string {
  if (type.kind === 'scalar')
    return `return ${bitsOf(type.scalar, type.atomic ? `atomicLoad(&${reference})` : reference)};`;
  if (type.kind !== 'struct') {
    const count = scalarCount(type.element);
    return scalarAt(type.element, `${reference}[${at} / ${count}u]`, `(${at} % ${count}u)`);
  }
  const members = type.members.map((member, index) => {
    const first = offsetOf(1, type, index);
    const inner = scalarAt(member.type, `${reference}.${member.name}`, `(${at} - ${first}u)`);
    return index < type.members.length - 1
      ? `if ${at} < ${first + scalarCount(member.type)}u { ${inner} }`
      : inner;
  });
  return members.join(' ');
}

/** Defines `probe_sharedWord`, for workgroup variables that lie end to end. */
export function sharedWords(shared: MemoryVariable[]): string {
  let end = 0;
  const readers = shared.map(({ type, declaration }, index) => {
    return `fn probe_scalar${index}(probe_at: u32) -> u32 { ${scalarAt(type, declaration.name, 'probe_at')} }`;
  });
  const cases = shared.map(({ type, unit }, index) => {
    const [at, reader] = [`(index - ${end}u)`, `probe_scalar${index}`];
    end += Math.ceil(sizeOf(unit, type) / 4);
    const word =
      unit === 4 ? `${reader}(${at})` : `${reader}(2u * ${at}) | (${reader}(2u * ${at} + 1u) << 16u)`;
    return index < shared.length - 1 ? `if index < ${end}u { return ${word}; }` : `return ${word};`;
  });
  return `${readers.join('\n')}\nfn probe_sharedWord(index: u32) -> u32 { ${cases.join(' ') || 'return 0u;'} }`;
}

/**
 * Whether a call of this built-in function ends a barrier interval. `storageBarrier` does not order workgroup memory,
 * so where there is any it must not hide a race.
 */
export function endsStage(name: string, memories: MemoryVariable[]): boolean {
  return name !== 'storageBarrier' || memories.every(({ space }) => space === 'storage');
}
