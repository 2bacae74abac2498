/** The memory of a WGSL launch, whose variables are bound one by one, and what the user calls their parts. */
import type { LaunchMemory, LocatedElement, Place as ProbePlace, Region } from '../../observe/kernel';
import { LOCAL, type TracedVariable } from '../../profile/block-trace';
import type { FaultTarget } from '../../profile/faults';
import { OUTSIDE } from '../../program/probes';
import { firstScalar, runtimeArrayOf, scalarCount, type DataType } from '../types';
import { offsetOf, strideOf, type MemoryVariable } from './memory';
import { elementOf, extentOf, memberOf, wholeOf, type Place } from './places';

/** An index this far below 2^32 is shown as the negative number that it wrapped from. */
const WRAPPED = 2 ** 20;

/** An access further than this from its variable is taken to be this far. */
const FARTHEST_BYTES = 2 ** 31 - 2 ** 16;

function signed(index: number): number {
  return index > 2 ** 32 - WRAPPED ? index | 0 : index;
}

/** The value of each subscript that varies, as far as the first that is out of range. */
function subscriptsOf(place: Place, [offset, flags, detail]: ProbePlace): number[] {
  let rest = offset - extentOf(place).offset;
  const varying = place.path.filter(({ index }) => index !== undefined);
  return varying.slice(0, flags & OUTSIDE || undefined).map(({ bytes }, at) => {
    const index = Math.floor(rest / bytes);
    rest -= index * bytes;
    return at + 1 === (flags & OUTSIDE) ? detail : index;
  });
}

/** Out of bounds, the index and the length are those of the subscript at fault. */
function targetOf(
  { name, memory, path, unit }: Place,
  subscripts: number[],
  byteLength: number,
): FaultTarget {
  const target: FaultTarget = {
    variable: name,
    space: memory?.space ?? 'private',
    index: 0,
    length: 1,
    text: name,
  };
  const arrayBytes = byteLength - ((memory && runtimeArrayOf(memory.type)?.offset) ?? 0);
  let [next, nested, outside] = [0, true, false];
  for (const [depth, { within, accessor, bytes }] of path.entries()) {
    const varies = accessor === undefined;
    const stride = 'element' in within ? strideOf(unit, within) : 0;
    const index = varies ? subscripts[next++] : accessor.startsWith('[') ? bytes / stride : undefined;
    target.text += accessor ?? `[${index === undefined ? '…' : signed(index)}]`;
    nested &&= within.kind === 'array' || (depth === 0 && within.kind === 'struct');
    if (index === undefined || outside || !('element' in within)) continue;
    const length = within.count || Math.floor(arrayBytes / stride);
    outside = index >= length;
    if (outside) Object.assign(target, { index: signed(index), length, stride });
    else if (nested)
      Object.assign(target, {
        index: target.index * length + index,
        length: target.length! * length,
        stride,
      });

    if (!outside || within.count !== 0) continue;
    const packed = scalarCount(within.element) * firstScalar(within).size;
    if (packed < stride && arrayBytes % packed === 0 && index < arrayBytes / packed)
      target.packedStride = packed;
  }
  return target;
}

/** The element that holds a byte of a variable. */
function elementAt(memory: MemoryVariable, name: string, offset: number, byteLength: number): FaultTarget {
  const subscripts: number[] = [];
  let [place, rest] = [wholeOf(name, memory.type, memory.unit, { memory }), offset];
  for (
    let { type } = place;
    type.kind === 'array' || (type.kind === 'struct' && subscripts.length === 0);
    { type } = place
  ) {
    if (type.kind === 'struct') {
      const struct = type;
      place = memberOf(
        place,
        struct.members.findLast((_, at) => offsetOf(memory.unit, struct, at) <= rest)!.name,
      );
      rest -= place.path.at(-1)!.bytes;
    } else {
      subscripts.push(Math.floor(rest / strideOf(memory.unit, type)));
      rest %= strideOf(memory.unit, type);
      place = elementOf(place, { text: '' });
    }
  }
  return targetOf(place, subscripts, byteLength);
}

/** The floats of a value of this type, in a buffer of `byteLength` bytes. */
export function floatsIn(type: DataType, byteLength: number, offset = 0): Region['floats'] {
  if (type.kind === 'struct')
    return type.members.flatMap((member) => floatsIn(member.type, byteLength, offset + member.offset));
  if (type.kind === 'scalar') {
    return type.scalar === 'f32' || type.scalar === 'f16'
      ? [{ type: type.scalar, offset, stride: type.size, count: 1 }]
      : [];
  }
  const { stride } = type;
  const count = type.count || Math.floor((byteLength - offset) / stride);
  return floatsIn(type.element, byteLength, offset)
    .flatMap((group) =>
      Array.from({ length: group.count }, (_, at) => ({
        ...group,
        offset: group.offset + at * group.stride,
      })),
    )
    .map((group) => ({ ...group, stride, count }));
}

/** `places` has what each site touches, by the site's number. `variables` are the `memories` as this launch binds them. */
export function boundMemory(
  memories: MemoryVariable[],
  places: Map<number, Place>,
  variables: TracedVariable[],
  regions: Region[],
): LaunchMemory {
  const firstBuffer = memories.filter(({ space }) => space === 'workgroup').length;
  const regionOf = (variable: number): Region | undefined => regions[variable - firstBuffer];
  return {
    variables,
    regions,
    locate(site, [offset, flags, detail]) {
      const { memory, address, path } = places.get(site)!;
      const variable = memory ? memories.indexOf(memory) : LOCAL;
      if ((flags & OUTSIDE) === 0)
        return memory || address !== undefined ? { variable, offset: (address ?? 0) + offset } : undefined;
      // Only the outermost index leads out of its variable: `tile[1][-1]` must not pass for the end of row 0.
      const depth = path.findIndex(({ index }) => index !== undefined);
      const { within, bytes } = path[depth]!;
      if (!memory || (flags & OUTSIDE) > 1 || (depth > 0 && 'count' in within && within.count > 0))
        return undefined;
      return {
        variable,
        offset: Math.max(-FARTHEST_BYTES, Math.min(FARTHEST_BYTES, offset + (detail | 0) * bytes)),
      };
    },
    describe(site, where): LocatedElement {
      const place = places.get(site)!;
      const region = place.memory && regionOf(memories.indexOf(place.memory));
      return { region, target: targetOf(place, subscriptsOf(place, where), region?.range.byteLength ?? 0) };
    },
    elementAt: ({ variable, offset }) =>
      elementAt(
        memories[variable]!,
        variables[variable]!.name,
        offset,
        regionOf(variable)?.range.byteLength ?? 0,
      ),
  };
}
