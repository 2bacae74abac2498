/** What passes between a running host and the engine. The host has a thread of its own, and may block on it. */
import type { DeviceReport } from '../../profile/device';
import type { Fault } from '../../profile/faults';
import type { Dim3 } from '../../profile/launch';
import type { Note } from '../../profile/profile';
import type { CudaOptions } from '../../profile/request';
import type { Source, SourcePlace } from '../../profile/source';
import type { HostOutput } from '../../profile/survey';
import type { AddressRange, SharedContents } from '../../program/live';
import type { Operation, Rows } from '../../program/operations';
import type { Allocation } from '../../program/program';
import type { DeviceGlobal, DeviceKernel } from '../abi';

/** The heap is a CUDA program's one resource. */
export const HEAP_RESOURCE = 0;

/** For each of the host's two streams. */
export const MAX_OUTPUT_BYTES = 16 << 20;

export interface HostProgram {
  wasm: Uint8Array<ArrayBuffer>;
  /** The file that was run comes first. */
  sources: Source[];
  options: CudaOptions;
  kernels: DeviceKernel[];
  globals: DeviceGlobal[];
  device: DeviceReport;
  /** The heap's length at the start. */
  heapBytes: number;
  /** False where the user asked for no checks. */
  checks: boolean;
  /** For the `main` that is made for a call: its arguments. */
  callInput?: Uint8Array;
}

export interface HostLaunch {
  /** As `prepare` gave it. */
  kernel: number;
  blocks: Dim3;
  argumentBytes: Uint8Array<ArrayBuffer>;
  allocations: Allocation[];
  place?: SourcePlace;
}

/** A write or read without these is the runtime's own business. */
export interface CommandDetails {
  place?: SourcePlace;
  rows?: Rows;
}

/** Calls that return at once, and are carried out in order. Offsets are in the heap. */
export interface QueuedCalls {
  /** Begins a large write, which `keepShared` ends. */
  writeShared(offset: number, bytes: Uint8Array<SharedArrayBuffer>, about: CommandDetails): void;
  allocate(offset: number, byteLength: number, place?: SourcePlace): void;
  /** Without bytes it writes zeros. */
  write(offset: number, byteLength: number, bytes?: Uint8Array, about?: CommandDetails): void;
  copy(to: number, from: number, byteLength: number, place?: SourcePlace): void;
  launch(launch: HostLaunch): void;
  /** Marks this point among the commands, for `elapsedNs`. Marks are numbered from 0. */
  mark(): void;
  note(note: Note): void;
  /** All that were found so far. */
  faults(faults: Fault[]): void;
  operations(operations?: Operation[]): void;
}

/** Calls that wait for those before them, and for their own answer. */
export interface BlockingCalls {
  /** Gives 1, or 0 where the device has no room. */
  grow(byteLength: number): number;
  /** Lowers and compiles one of `HostProgram.kernels` for a block, and gives its index in the program. */
  prepare(kernel: number, threads: Dim3, sharedBytes: number): number;
  /** Gives the variables their first values, zeros too where it is `again`. Gives the number of commands so far. */
  loadGlobals(addresses: number[], again: boolean): number;
  /** Ends the `writeShared` just before, as `LiveProgram.keepShared` does. */
  keepShared(contents: SharedContents): number;
  /** Queues a launch, having tried whether it keeps within `mapped`. Gives the bits of `STRAY` that it has. */
  launchGuarded(launch: HostLaunch, mapped: AddressRange[]): number;
  idle(): void;
  elapsedNs(fromMark: number, toMark: number): number;
}

export interface EngineLink extends QueuedCalls, BlockingCalls {
  /** The result is valid until the next read. */
  read(offset: number, byteLength: number, about?: CommandDetails): Uint8Array;
  /** What lies at a path, as found.ts describes. The result is valid until the next read. */
  lookUp(path: string): Uint8Array;
  /** Whether the device has done all that it was given. It does not wait. */
  isIdle(): boolean;
  /** How long the host has waited for trials of the engine's own. */
  untimedMs(): number;
  /** Gives false once there is no room for more. */
  print(stream: 'stdout' | 'stderr', bytes: Uint8Array): boolean;
  sleep(ms: number): void;
}

export type HostEnding = Pick<HostOutput, 'exitCode' | 'stopped' | 'files'> & {
  /** It was stopped at something that Gridfold does not support. */
  refusedAt?: SourcePlace;
  /** What a call left in its buffers. */
  callOutput?: Uint8Array<ArrayBuffer>[];
};
