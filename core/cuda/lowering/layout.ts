/** Gives a kernel's variables their places in memory. */
import { badInput } from '../../profile/errors';
import type { SharedVariable, ValueType } from '../../program/probes';
import { LOCAL_BASE, SHARED_BASE } from '../abi';
import { roundUp } from '../ir/syntax';
import type { LoweringJob } from './form';
import type { ModuleGlobals } from './globals';
import { valuesOf, type Region, type SsaGraph } from './graph';
import { KernelMemory } from './memory';
import { isAccess, regionOf } from './pointers';
import { unmangled } from './primitives';

const MAX_LOCAL_BYTES = 64 << 10;

/** Lays them end to end from `base`, and gives the bytes that they take. */
function pack(regions: Region[], base: number): number {
  let end = 0;
  for (const region of regions) {
    end = roundUp(end, Math.max(4, region.align));
    region.address = base + end;
    end += region.byteLength;
  }
  return end;
}

function isDynamic({ global }: Region): boolean {
  return !global!.initial;
}

/** Every `extern __shared__` array begins at the same place, after the others. Gives the bytes of those others. */
export function placeShared(shared: Region[], dynamicBytes: number): number {
  const fixed = pack(
    shared.filter((region) => !isDynamic(region)),
    SHARED_BASE,
  );
  const dynamic = shared.filter(isDynamic);
  const start = dynamic.length > 0 ? roundUp(fixed, 16) : fixed;
  for (const region of dynamic)
    Object.assign(region, { address: SHARED_BASE + start, byteLength: dynamicBytes });
  return start;
}

/** Gives the bytes of those that `promote` left in memory. */
function placeLocals(graph: SsaGraph): number {
  const regions = valuesOf(graph).flatMap(({ args }) =>
    args.flatMap(({ region }) => (region?.space === 'local' ? region : [])),
  );
  return pack([...new Set(regions)], LOCAL_BASE);
}

/** Gives every variable its address. `regions` are the module's variables that the kernel names. */
export function layOutMemory(
  graph: SsaGraph,
  regions: Region[],
  { globals, kernel, target }: LoweringJob,
  threadsPerInvocation: number,
): KernelMemory {
  const { addresses, dynamicSharedBytes } = target;
  for (const region of regions) region.address = addresses[globals.inHeap.indexOf(region.global!)] ?? 0;
  const shared = regions.filter(({ space }) => space === 'shared');
  const sharedBytes = shared.length && placeShared(shared, dynamicSharedBytes) + dynamicSharedBytes;
  const wordsOf = (bytes: number): number => Math.max(1, Math.ceil(bytes / 4));
  const words = { shared: shared.length && wordsOf(sharedBytes), local: wordsOf(placeLocals(graph)) };
  if (words.local * 4 > MAX_LOCAL_BYTES)
    throw badInput(
      `${kernel.name} has ${words.local * 4} bytes of local arrays in each thread, and the limit is ${MAX_LOCAL_BYTES}. Allocate them with cudaMalloc.`,
    );
  return new KernelMemory(words, sharedBytes, threadsPerInvocation);
}

const C_NAMES: Record<string, string> = {
  i8: 'char',
  i16: 'short',
  i32: 'int',
  i64: 'long long',
  f16: 'half',
  bf16: '__nv_bfloat16',
  f32: 'float',
  f64: 'double',
};

/** Dynamic shared memory is often declared as one type and cast to another. Gives the one type that it is used as. */
function usedAs(graph: SsaGraph, region: Region): ValueType | undefined {
  const sites = valuesOf(graph).flatMap((value) =>
    isAccess(value) && regionOf(value.args[0]!) === region ? (value.site ?? []) : [],
  );
  const [type, ...others] = sites.map(({ copy, numbers }) => (copy ? undefined : numbers[0]?.type));
  if (!type || others.some((other) => other?.replace('u', 'i') !== type.replace('u', 'i'))) return undefined;
  return {
    name: C_NAMES[type] ?? 'unsigned',
    byteLength: sites[0]!.byteLength!,
    numbers: [{ type, offset: 0 }],
  };
}

/** For the probed form, whose accesses have sites. */
export function describeShared({ debug }: ModuleGlobals, graph: SsaGraph, region: Region): SharedVariable {
  const { name = unmangled(region.name), element: declared, shape } = debug.variable(region.global!);
  const placed = { name, offset: region.address! - SHARED_BASE, byteLength: region.byteLength };
  if (!isDynamic(region)) return { ...placed, element: declared, shape };
  const isScalar = declared.numbers.length === 1 && shape.length === 1;
  const element = (isScalar && usedAs(graph, region)) || declared;
  const rowBytes = shape.slice(1).reduce((bytes, length) => bytes * length, element.byteLength);
  return {
    ...placed,
    element,
    shape: [Math.floor(region.byteLength / rowBytes), ...shape.slice(1)],
    dynamic: true,
  };
}
