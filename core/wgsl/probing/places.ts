/** A part of a variable, such as `tile[y][x].w` or `(*p)[i]`, as the steps that lead to it. */
import type { Term } from '../../profile/sites';
import { componentIndex } from '../constants';
import { vectorType, type DataType } from '../types';
import { offsetOf, scalarsOf, sizeOf, strideOf, type MemoryVariable, type ScalarPart } from './memory';

/** A step from a value of type `within` to one of its parts. */
export interface PathStep {
  within: DataType;
  /** What it adds to the offset; with an `index`, what each unit of that adds. */
  bytes: number;
  /** `.x` or `[3]`, or else WGSL for a u32 that is known only at run time. */
  accessor?: string;
  index?: string;
}

export interface Place {
  /** The user's name for the variable. */
  name: string;
  /** One that threads share, or one of the thread's own by its address. With neither, it is a uniform or a constant. */
  memory?: MemoryVariable;
  address?: number;
  /** A call may change it. */
  exposed?: boolean;
  unit: number;
  /** WGSL for the reference after the first `taken` steps. */
  base: string;
  taken: number;
  path: PathStep[];
  type: DataType;
  /** Of a swizzle: the components of the vector `type`. */
  swizzle?: number[];
  /** What its indices were computed from. */
  indices: Term[];
}

export function wholeOf(name: string, type: DataType, unit: number, more: Partial<Place> = {}): Place {
  return { name, unit, base: name, taken: 0, path: [], type, indices: [], ...more };
}

function stepped(place: Place, type: DataType, step: Omit<PathStep, 'within'>): Place {
  return { ...place, type, swizzle: undefined, path: [...place.path, { ...step, within: place.type }] };
}

export function elementOf(place: Place, index: number | { text: string; terms?: Term[] }): Place {
  const { type, unit, swizzle, indices } = place;
  if (!('element' in type)) throw new Error('Only a sequence has elements.');
  const stride = strideOf(unit, type);
  if (typeof index !== 'number') {
    const text = swizzle ? `array(${swizzle.map((each) => `${each}u`)})[${index.text}]` : index.text;
    const element = stepped(place, type.element, { index: text, bytes: stride });
    return { ...element, indices: [...indices, ...(index.terms ?? [])] };
  }
  // The length of a buffer is known only at run time, and so is whether a constant index lies within it.
  if (type.count === 0) return elementOf(place, { text: `${index}u` });
  const at = swizzle?.[index] ?? index;
  return stepped(place, type.element, {
    accessor: type.kind === 'vector' ? `.${'xyzw'[at]}` : `[${at}]`,
    bytes: at * stride,
  });
}

export function memberOf(place: Place, name: string): Place {
  const { type, unit, swizzle } = place;
  if (type.kind === 'struct') {
    const at = type.members.findIndex((member) => member.name === name);
    return stepped(place, type.members[at]!.type, { accessor: `.${name}`, bytes: offsetOf(unit, type, at) });
  }
  const components = Array.from(name, componentIndex);
  if (components.length === 1) return elementOf(place, components[0]!);
  return { ...place, swizzle: components.map((at) => swizzle?.[at] ?? at) };
}

/** The type of what is read or written there. */
export function valueTypeOf({ type, swizzle }: Place): DataType {
  if (type.kind === 'scalar') return { ...type, atomic: false };
  return swizzle && 'element' in type ? vectorType(type.element, swizzle.length) : type;
}

/** The WGSL of the indices that are known only at run time. */
export function indicesOf({ path }: Place): string[] {
  return path.flatMap(({ index }) => index ?? []);
}

/** The same place, with other WGSL for each index that is known only at run time. */
export function withIndices(place: Place, textOf: (index: string, at: number) => string, from = 0): Place {
  let count = 0;
  const path = place.path.map((step, depth) => {
    const at = step.index === undefined ? -1 : count++;
    return at < 0 || depth < from ? step : { ...step, index: textOf(step.index!, at) };
  });
  return { ...place, path };
}

function accessorsOf({ path, swizzle }: Place, from: number): string {
  const steps = path.slice(from).map(({ accessor, index }) => accessor ?? `[${index}]`);
  return steps.join('') + (swizzle ? `.${swizzle.map((at) => 'xyzw'[at]).join('')}` : '');
}

export function referenceTo(place: Place): string {
  return place.base + accessorsOf(place, place.taken);
}

/** A reference to shared memory that holds outside any function, where nothing hides the variable's name. */
export function outerReferenceTo(place: Place): string {
  return place.memory!.declaration.name + accessorsOf(place, 0);
}

/** As the user would write it, with `…` for an index that varies. */
export function nameOf(place: Place): string {
  return (
    place.name +
    accessorsOf(
      withIndices(place, () => '…'),
      0,
    )
  );
}

/** The bytes that it covers, less what its varying indices add. A swizzle covers all from its lowest to its highest. */
export function extentOf({ path, type, unit, swizzle }: Place): { offset: number; byteLength: number } {
  const offset = path.reduce((sum, { index, bytes }) => sum + (index === undefined ? bytes : 0), 0);
  if (!swizzle || !('element' in type)) return { offset, byteLength: sizeOf(unit, type) };
  const [first, stride] = [Math.min(...swizzle), strideOf(unit, type)];
  return { offset: offset + first * stride, byteLength: (Math.max(...swizzle) - first + 1) * stride };
}

/** The scalars of its value, each at its offset in the extent. */
export function numbersOf(place: Place): ScalarPart[] {
  const { swizzle, unit } = place;
  const scalars = scalarsOf(unit, valueTypeOf(place));
  if (!swizzle) return scalars;
  return scalars.map((scalar, at) => ({
    ...scalar,
    offset: scalars[1]!.offset * (swizzle[at]! - Math.min(...swizzle)),
  }));
}

/** Its vector's bytes and WGSL for its offset among them, where it is only part of a vector. */
export function vectorPartOf(place: Place): { bytes: number; offset: string } | undefined {
  const { path, type, unit, swizzle } = place;
  if (swizzle && 'element' in type)
    return { bytes: sizeOf(unit, type), offset: `${Math.min(...swizzle) * strideOf(unit, type)}u` };
  const last = path.at(-1);
  if (last?.within.kind !== 'vector') return undefined;
  return {
    bytes: sizeOf(unit, last.within),
    offset: `${last.index ? `${last.index} * ` : ''}${last.bytes}u`,
  };
}

/**
 * WGSL for a probe's place; its indices must be names. Where a subscript is out of range, `outside` counts from 1 to
 * the first such, `detail` is its value, and the offset leaves out what it and those after it add.
 */
export function probePlaceOf(place: Place, detail = '0u', more = '0u'): string {
  let where = `vec3<u32>(${extentOf(place).offset}u, ${more}, ${detail})`;
  const varying = place.path
    .map((step, depth) => ({ ...step, depth }))
    .filter(({ index }) => index !== undefined);
  for (const [at, { index, bytes, within, depth }] of varying.entries()) {
    const array =
      place.memory && outerReferenceTo({ ...place, swizzle: undefined, path: place.path.slice(0, depth) });
    const count = 'count' in within && within.count > 0 ? `${within.count}u` : `arrayLength(&${array})`;
    where = `probe_subscript(${where}, ${at + 1}u, ${index}, ${count}, ${bytes}u)`;
  }
  return where;
}

/** It has no branch, and no `select`, which a kernel may have an override named after. */
export const SUBSCRIPT = `fn probe_subscript(place: vec3<u32>, number: u32, index: u32, count: u32, stride: u32) -> vec3<u32> {
  let sound = (place.y & 0xffu) == 0u;
  let strays = u32(sound & (index >= count));
  return vec3<u32>(place.x + u32(sound & (index < count)) * index * stride, place.y | (strays * number), place.z ^ (strays * (place.z ^ index)));
}`;
