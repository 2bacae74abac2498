/**
 * What a CUDA program's host and its lowered kernels agree on: pointers, the start of the heap, and bindings.
 *
 * A pointer has 32 bits and the same value on both sides. Its low 31 bits are a byte offset in the heap.
 *
 *     0x0000_0000   null, and the host's own memory. Memory that both sides use (managed, pinned or registered)
 *                   has its host address, and is mirrored at that offset of the heap.
 *     0x7c00_0000   a block's shared memory, around SHARED_BASE
 *     0x7e00_0000   a thread's local memory, around LOCAL_BASE
 *     0x8000_0000   device memory: DEVICE_BIT plus the offset. The host's memory ends below, so reading it traps.
 *
 * WebGPU sends a stray access to the buffer's last word, so the heap's end should belong to no allocation.
 */
import type { Diagnostic } from '../profile/errors';
import type { Dim3 } from '../profile/launch';
import type { SourcePlace } from '../profile/source';
import type { ValueType } from '../program/probes';
import type { Kernel, ShaderModule } from '../program/program';

export const WARP_SIZE = 32;

export const HOST_MEMORY_END = 0x7c00_0000;
export const SHARED_BASE = 0x7d00_0000;
export const LOCAL_WINDOW = 0x7e00_0000;
export const LOCAL_BASE = 0x7f00_0000;
export const DEVICE_BIT = 0x8000_0000;

/**
 * With NVIDIA's 64-bit pointers, an unsigned index that has wrapped below zero leads gigabytes away. With 32 bits it
 * would lead just before its array, or into it. So the probed form adds this to such an offset.
 */
export const WRAPPED = 0x8000_0000;

export function heapOffset(pointer: number): number {
  return pointer & (DEVICE_BIT - 1);
}

/** Byte offsets of the runtime's own words in the heap, which start as zeros. A null pointer lands below them. */
export const RESERVED = {
  /** What `clock()` counts where there is no ticker. */
  clock: 0x1_0000,
  /** A `DeviceFault`'s code, or 0. */
  fault: 0x1_0100,
  /** The words of output asked for so far, which may pass what fits. It is the word after `fault`. */
  outputLength: 0x1_0104,
  /** Not 0 once a kernel with watched floats has met a subnormal. */
  flushed: 0x1_0200,
  /** Locks for 64-bit atomics. */
  locks: 0x1_1000,
  /** The records of `printf` and `assert`. */
  output: 0x2_0000,
  /** Allocations begin here. */
  end: 0x40_0000,
} as const;

export const LOCK_COUNT = 1024;
export const OUTPUT_WORDS = (RESERVED.end - RESERVED.output) / 4;

/** Why a thread stopped early: a failed `assert`, or `__trap()` and a call through a bad pointer. */
export const DEVICE_FAULTS = { assert: 1, trap: 2 } as const;

/** In group 0. Every kernel declares both. The arguments are a `uniform` of `DeviceKernel.argumentBytes` bytes. */
export const HEAP_BINDING = 0;
export const ARGUMENTS_BINDING = 1;

/** A kernel with an epilogue also declares this buffer, which is the engine's own and starts as zeros. */
export const QUEUE_BINDING = 2;
export const QUEUE_BYTES = 2 ** 27;

export interface KernelParameter {
  name: string;
  /** In the arguments' uniform. */
  offset: number;
  byteLength: number;
  /** The pointers in it: itself, or a struct's members such as `a.elements`. Offsets are in the uniform. */
  pointers: { name: string; offset: number; element?: ValueType }[];
}

/** Something that kernels may not use, at the user's line. */
export type DeviceRefusal = Diagnostic & { source: string };

export interface DeviceKernel {
  /** The mangled name, which the host registers. */
  symbol: string;
  /** As the user wrote it, with a template's arguments. */
  name: string;
  place: SourcePlace;
  parameters: KernelParameter[];
  /** A multiple of 16, and never 0. */
  argumentBytes: number;
  staticSharedBytes: number;
  /** From `__launch_bounds__`. */
  maxThreads?: number;
  /** The indexes in `DeviceModule.globals` of those that it can reach. */
  globals: number[];
  /** It may print or fault: read `fault`, `outputLength` and the output before the next such launch. */
  reports: boolean;
  /** The offsets of the arguments that it follows as pointers. Absent where it also follows pointers that it loads. */
  followed?: number[];
}

/** A variable or constant that the host places in the heap before the first launch. */
export interface DeviceGlobal {
  /** The mangled name, which the host registers for the user's own variables. */
  symbol: string;
  name: string;
  /** A `literal` is a string, a table of initial values or the like, which the compiler made. */
  kind: 'device' | 'constant' | 'literal';
  byteLength: number;
  alignment: number;
  element?: ValueType;
}

export interface LoweringTarget {
  threads: Dim3;
  dynamicSharedBytes: number;
  /** The pointer to each of `DeviceModule.globals`. */
  addresses: readonly number[];
  /** The device's limits, by their WebGPU names. A missing one has WebGPU's default. */
  limits: Record<string, number>;
  /** Absent where the device has no subgroups. */
  subgroupSize?: { min: number; max: number };
  /** A software adapter's `fma` may round twice. */
  software?: boolean;
  /**
   * By default floats are the device's own, which flush subnormals to zero. `watched` ones are too, and set
   * `RESERVED.flushed` where that may have happened. `exact` ones keep subnormals, far more slowly.
   */
  floats?: 'watched' | 'exact';
}

export interface LoweredKernel {
  module: ShaderModule;
  kernel: Omit<Kernel, 'module'>;
  /** It computes with floats, so that a device may flush its subnormals. */
  hasFloats: boolean;
  /** What the user should know about how it runs. Equal ids mean the same note. */
  notes: { id: string; message: string }[];
}

/** The device half of a compiled program. */
export interface DeviceModule {
  kernels: DeviceKernel[];
  globals: DeviceGlobal[];
  /** With any of these, the program is not run. */
  refusals: DeviceRefusal[];
  /** What a global holds at first, given the pointer to each. Absent where that is all zeros. */
  initialBytes(global: number, addresses: readonly number[]): Uint8Array<ArrayBuffer> | undefined;
  /** Throws a `Failure` where the device has too little shared memory for this launch. */
  lower(kernel: DeviceKernel, target: LoweringTarget): LoweredKernel;
}

/** One call of `printf`, or a failed `assert`. */
export interface OutputRecord {
  /** A pointer to the format. It is 0 for an `assert`, whose values are its text, file, line and function. */
  format: number;
  /** After C's promotions: a float has become a double. */
  values: { bits: bigint; byteLength: 4 | 8 }[];
  /** Flat ids. */
  block: number;
  thread: number;
}

/** A record's words: these, then two for each value. `wide` has a bit for each value of 8 bytes. */
export const RECORD_HEADER = ['length', 'format', 'wide', 'block', 'thread', 'barriers', 'site'] as const;
