/** The probed kernel of generated code, whose pointers lead into one heap. */
import { DEVICE_BIT, HOST_MEMORY_END, LOCAL_WINDOW, SHARED_BASE, WRAPPED } from '../cuda/abi';
import { firstWhere } from '../profile/analysis/order';
import { LOCAL, type TracedVariable } from '../profile/block-trace';
import { indicesIn } from '../profile/elements';
import type { FaultTarget } from '../profile/faults';
import { isFloat, SLOT_BYTES, type SlotType } from '../profile/sites';
import { PROBE_BINDING, type ProbedCode, type ValueType } from '../program/probes';
import type { Allocation, ShaderModule } from '../program/program';
import {
  withinModule,
  type LaunchMemory,
  type LocatedElement,
  type Place,
  type ProbedKernel,
  type VariableByte,
} from './kernel';

/** Memory of which nothing more is known. */
const WORDS: ValueType = { name: 'unsigned', byteLength: 4, numbers: [{ type: 'u32', offset: 0 }] };

/** A stray address this near to an allocation is named after it. */
const NEAR_BYTES = 4096;

/** No allocation is so large that an offset within this of `WRAPPED` could lie in it. */
const WRAP_REACH = WRAPPED - HOST_MEMORY_END;

/** A variable by its address: the offset in shared memory, or what a pointer into the heap holds. */
interface Stretch {
  name: string;
  start: number;
  byteLength: number;
  element?: ValueType;
  shape?: number[];
}

/** CUDA's `bool` is one byte. */
function slotType(type: SlotType): SlotType {
  return type === 'bool' ? 'u8' : type;
}

/** A slot has the size of the element's narrowest number, so that every number begins at one. */
function slotsOf({ name, element = WORDS, byteLength, shape = [0] }: Stretch): Omit<TracedVariable, 'space'> {
  const numbers = element.numbers.map((number) => ({ ...number, type: slotType(number.type) }));
  const scalar = numbers.reduce(
    (a, { type }) => (SLOT_BYTES[type] < SLOT_BYTES[a] ? type : a),
    numbers[0]?.type ?? 'u8',
  );
  const size = SLOT_BYTES[scalar];
  const elementSlots = Math.max(1, Math.floor(element.byteLength / size));
  return {
    name,
    scalar,
    length: Math.floor(byteLength / size),
    elementSlots,
    shape,
    ...(elementSlots > 1 && { numbers }),
  };
}

function targetIn(array: Stretch, space: FaultTarget['space'], offset: number, bytes: number): FaultTarget {
  const { name, byteLength, shape, element } = array;
  const stride = element?.byteLength || bytes;
  const [index, length] = [Math.floor(offset / stride), Math.floor(byteLength / stride)];
  const indices = indicesIn(index < 0 ? [] : (shape ?? []), index);
  const single = index === 0 && length === 1 && !shape?.length;
  const text = single
    ? `${space === 'storage' ? '*' : ''}${name}`
    : name + indices.map((each) => `[${each}]`).join('');
  return { variable: name, space, index, length, text, stride };
}

/** Describes an offset that has `WRAPPED` added, by the element that 32 bits would have led to. */
function wrappedIn(
  array: Stretch,
  space: FaultTarget['space'],
  offset: number,
  bytes: number,
): LocatedElement | undefined {
  const meant = offset ^ WRAPPED;
  if (meant < -WRAP_REACH || meant >= Math.min(array.byteLength, WRAP_REACH)) return undefined;
  return { target: targetIn(array, space, meant, bytes), cause: 'wrapped' };
}

/** By address. A freed allocation whose memory is in use again is left out. */
function distinctAllocations(allocations: Allocation[]): Allocation[] {
  const live = allocations.filter(({ freed }) => !freed);
  const end = ({ address, range }: Allocation): number => address + range.byteLength;
  for (const each of allocations.filter(({ freed }) => freed)) {
    if (live.every((other) => end(other) <= each.address || end(each) <= other.address)) live.push(each);
  }
  return live.sort((a, b) => a.address - b.address);
}

/** Of some stretches in rising order: the one that holds a byte, or else the nearest within `reach`; -1 for none. */
function nearest(stretches: Stretch[], byte: number, reach: number): number {
  const next = firstWhere(stretches.length, (at) => stretches[at]!.start > byte);
  const [before, after] = [stretches[next - 1], stretches[next]];
  const past = before ? byte + 1 - before.start - before.byteLength : Infinity;
  const short = after ? after.start - byte : Infinity;
  return Math.min(past, short) > reach ? -1 : past <= short ? next - 1 : next;
}

function heapMemory({ shared, locals, sites }: ProbedCode, given: Allocation[]): LaunchMemory {
  const allocations = distinctAllocations(given);
  const inShared = shared.map((variable): Stretch => ({ ...variable, start: variable.offset }));
  const byOffset = inShared.toSorted((a, b) => a.start - b.start || a.byteLength - b.byteLength);
  const inHeap = allocations.map(({ name, address, range, element }): Stretch => ({
    name,
    start: address,
    byteLength: range.byteLength,
    element,
  }));
  const stretches = [...inShared, ...inHeap];

  function locate(site: number, [pointer, origin]: Place): VariableByte | undefined {
    const { variable, address } = sites[site]!;
    if (variable !== undefined) return { variable, offset: pointer | 0 };
    if (address !== undefined) return { variable: LOCAL, offset: address + (pointer | 0) };
    if (origin >= LOCAL_WINDOW && origin < DEVICE_BIT) {
      const local = locals.find(
        (each) => pointer >= each.pointer! && pointer < each.pointer! + each.byteLength,
      );
      return local && { variable: LOCAL, offset: local.offset + pointer - local.pointer! };
    }
    const isShared = origin >= HOST_MEMORY_END && origin < LOCAL_WINDOW;
    const [among, base] = isShared ? [byOffset, SHARED_BASE] : [inHeap, 0];
    const at = [
      nearest(among, origin - base, isShared ? Infinity : NEAR_BYTES),
      nearest(among, pointer - base, 0),
    ].find((index) => index >= 0);
    if (at === undefined) return undefined;
    const found = among[at]!;
    return {
      variable: isShared ? inShared.indexOf(found) : shared.length + at,
      offset: (pointer - base - found.start) | 0,
    };
  }

  const elementAt = ({ variable, offset }: VariableByte, bytes = 4): FaultTarget =>
    targetIn(stretches[variable]!, variable < shared.length ? 'workgroup' : 'storage', offset, bytes);
  const regions = allocations.map(({ name, range, address, element, freed }) => {
    const { numbers = [], byteLength: stride = 1 } = (!freed && element) || {};
    const count = Math.floor(range.byteLength / stride);
    const floats = numbers.flatMap(({ type, offset }) =>
      isFloat(type) ? [{ type, offset, stride, count }] : [],
    );
    return { name, range, address, writable: !freed, floats };
  });
  return {
    variables: stretches.map((stretch, index): TracedVariable => {
      const range = regions[index - shared.length]?.range;
      return range
        ? {
            ...slotsOf(stretch),
            space: 'storage',
            storage: { resource: range.resource, offset: range.offset },
          }
        : { ...slotsOf(stretch), space: 'workgroup', address: stretch.start };
    }),
    regions,
    locate,
    elementAt,
    describe(site, place) {
      const { indexed, byteLength = 4 } = sites[site]!;
      if (indexed) {
        const access = [{ ...indexed, start: 0 }, 'private', place[0] | 0, byteLength] as const;
        return wrappedIn(...access) ?? { target: targetIn(...access) };
      }
      const byte = locate(site, place);
      if (!byte || byte.variable === LOCAL) return { cause: 'wild-pointer' };
      const region = regions[byte.variable - shared.length];
      const wrapped = wrappedIn(
        stretches[byte.variable]!,
        region ? 'storage' : 'workgroup',
        byte.offset,
        byteLength,
      );
      if (wrapped) return wrapped;
      const cause = region ? !region.writable && 'freed' : shared[byte.variable]!.dynamic && 'dynamic-shared';
      return { target: elementAt(byte, byteLength), region, cause: cause || undefined };
    },
  };
}

export function heapKernel(module: ShaderModule, entry: string, threads: number): ProbedKernel {
  const probed = module.probed!;
  const sites = probed.sites.map((site) => ({
    ...withinModule(site, module),
    ...(site.statements && { statements: site.statements.map((each) => withinModule(each, module)) }),
  }));
  return {
    ...probed,
    sites,
    end: withinModule(probed.end, module),
    language: 'cuda',
    entry,
    threads,
    slot: { group: 0, binding: PROBE_BINDING },
    onHeap: true,
    storedTextures: [],
    memoryOf: ({ allocations = [] }) => heapMemory(probed, allocations),
  };
}
