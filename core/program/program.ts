/**
 * A program: what a front end makes, and the engine's only input. It is plain data, so it can be saved, sent to a
 * worker, and replayed from any command. Its parts refer to each other by index.
 */
import type { Dim3 } from '../profile/launch';
import type { Fill, FillRange, Generator } from '../profile/fills';
import type { Fault } from '../profile/faults';
import type { Note } from '../profile/errors';
import type { Language, Source, SourcePlace } from '../profile/source';
import type { Operation, Rows } from './operations';
import type { ProbedCode, ValueType } from './probes';

/** The key of a blob in `Program.blobs`: a hash of its bytes. */
export type BlobHash = string;

/** Generated input, which is made piece by piece when it is needed. Zeros follow its last value. */
export interface Recipe {
  kind: 'recipe';
  recipe: Fill | Generator;
  /** The index in the sequence of its first value. */
  first: number;
  count: number;
  scalar: 'i32' | 'u32' | 'f32';
  /** For `random`. */
  seed?: number;
  range?: FillRange;
}

export type Contents =
  { kind: 'bytes'; bytes: Uint8Array<ArrayBuffer> } | { kind: 'blob'; hash: BlobHash } | Recipe;

export interface BufferResource {
  kind: 'buffer';
  name: string;
  byteLength: number;
  /** Without them it starts as zeros. */
  contents?: Contents;
}

/** Its contents are its texels with no padding: row by row, layer by layer, then level by level. */
export interface TextureResource {
  kind: 'texture';
  name: string;
  size: Dim3;
  dimension: GPUTextureDimension;
  format: GPUTextureFormat;
  mipLevels?: number;
  contents?: Contents;
}

export interface SamplerResource {
  kind: 'sampler';
  name: string;
  descriptor: GPUSamplerDescriptor;
}

export type Resource = BufferResource | TextureResource | SamplerResource;

/** Leads from generated WGSL back to the user's text. */
export interface SourceMap {
  /** An entry for each generated line; `null` where it stands for nothing that the user wrote. */
  lines: (SourcePlace | null)[];
  /** The user's name for a generated one. */
  names: Record<string, string>;
}

export interface ShaderModule {
  /** The name of the source that it is, or was generated from. */
  source: string;
  code: string;
  /** Absent where `code` is the source itself. */
  map?: SourceMap;
  /** Generated code brings its own form for instrumented runs. Other WGSL is rewritten for them. */
  probed?: ProbedCode;
}

/** An entry point with its overrides. */
export interface Kernel {
  /** As the user knows it: a label, or a demangled name. */
  name: string;
  module: number;
  entry: string;
  /** By their WGSL names. */
  overrides: Record<string, number>;
  /** The block as the user launched it, where that is not the entry point's workgroup size. */
  threads?: Dim3;
  /** A function of the module, `() -> u32`, that counts events. Where there is a ticker, it reads that instead. */
  clockFunction?: string;
  /** A second entry point, of which one workgroup runs after each launch of the plain form. */
  epilogue?: string;
  /** As `Pass` has it. */
  emulated?: string[];
  /** What it was lowered from, so that it can be lowered again for another device. */
  lowered?: { symbol: string; sharedBytes: number; floats?: 'exact' };
}

export interface BufferRange {
  resource: number;
  offset: number;
  byteLength: number;
}

export interface TextureRegion {
  resource: number;
  mipLevel: number;
  origin: Dim3;
  size: Dim3;
}

export type BoundResource =
  | ({ kind: 'buffer' } & BufferRange)
  | { kind: 'texture'; resource: number; view?: GPUTextureViewDescriptor }
  | { kind: 'sampler'; resource: number }
  /** A uniform that belongs to this launch alone, such as a CUDA kernel's arguments. */
  | { kind: 'uniform'; bytes: Uint8Array<ArrayBuffer> };

export type LaunchBinding = { group: number; binding: number } & BoundResource;

/** A named part of a buffer that serves as a heap. */
export interface Allocation {
  /** The kernel's parameter that points into it, a `__device__` variable, or else where it was allocated. */
  name: string;
  /** What a kernel's pointer to its first byte holds. */
  address: number;
  range: BufferRange;
  element?: ValueType;
  freed?: boolean;
  /** Where it was allocated, and the pitch that `cudaMallocPitch` gave it. */
  place?: SourcePlace;
  pitch?: number;
}

interface PlacedCommand {
  /** Where the host asked for it. */
  place?: SourcePlace;
}

/** Host to device. */
export interface WriteCommand extends PlacedCommand {
  kind: 'write';
  to: BufferRange | TextureRegion;
  /** Without them it writes zeros. */
  contents?: Contents;
  /** What the host meant to write. The contents keep the bytes between these as they were. */
  rows?: Rows;
  /** The runtime made it for itself, such as to give a variable its first value. */
  internal?: boolean;
}

/** Device to host. It changes nothing, and is kept for its place and its time. */
export interface ReadCommand extends PlacedCommand {
  kind: 'read';
  from: BufferRange;
  /** What the host keeps of it. */
  rows?: Rows;
}

export interface CopyCommand extends PlacedCommand {
  kind: 'copy';
  from: BufferRange;
  to: BufferRange;
}

/** Memory that comes into use with nothing written to it. Only the checked run does anything for it. */
export interface AllocateCommand extends PlacedCommand {
  kind: 'allocate';
  range: BufferRange;
}

export interface LaunchCommand extends PlacedCommand {
  kind: 'launch';
  kernel: number;
  /** The grid, which may pass the device's limit for a dimension, or the 12 bytes that an indirect launch reads. */
  blocks: Dim3 | BufferRange;
  bindings: LaunchBinding[];
  /** For a kernel on a heap: the allocations that it can reach. It may change these and no other bytes. */
  allocations?: Allocation[];
  /** What the captured page's own launch left. */
  expected?: { at: BufferRange | TextureRegion; contents: Contents }[];
}

export type Command = WriteCommand | ReadCommand | CopyCommand | AllocateCommand | LaunchCommand;

export interface Program {
  /** Differs between any two programs, so that the engine can keep one's snapshots between jobs. */
  id: string;
  language: Language;
  sources: Source[];
  modules: ShaderModule[];
  kernels: Kernel[];
  resources: Resource[];
  commands: Command[];
  blobs: Record<BlobHash, Blob>;
  /** What holds for the whole program, and so goes with a profile of any of its launches. */
  notes?: Note[];
  /** The errors that its host made. */
  faults?: Fault[];
  /** A CUDA program's device code, as LLVM IR. */
  deviceIr?: string;
  /** The pointer to each of its variables, where a `__managed__` one makes that depend on its host. */
  globalAddresses?: number[];
  /** What its host asked of streams. Absent where all of that is in one order. */
  operations?: Operation[];
  /** The first command whose data was not kept, for want of room. Nothing from there on can be replayed. */
  cutAt?: number;
  /** What the program's own host asked of its device. */
  requires?: { features: string[]; limits: Record<string, number> };
}
