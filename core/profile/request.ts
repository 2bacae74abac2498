/**
 * A request is a `target`, which is what to run, and a `measure`, which is how. Options as they are typed, in a command
 * line, a comment or the form, and as they are stored, are flat `RunParameters`; `requestOf` is the one way from there.
 */
import type { Program } from '../program/program';
import { badInput } from './errors';
import type { Fill, FillRange, Generator } from './fills';
import type { BlockRef } from './launch';
import type { Source } from './source';
import type { Survey } from './survey';

/** What a profile remembers of a user's data file. */
export interface FileName {
  name: string;
  column?: string;
}

/** A user's data file, as read from disk. */
export interface DataFile extends FileName {
  bytes: Uint8Array<ArrayBuffer>;
}

export type DataSource<File = DataFile> =
  | { kind: 'generator'; generator: Generator }
  | { kind: 'values'; values: number[] }
  | { kind: 'file'; file: File };

/** Arithmetic over `n` and the kernel's overrides, such as `ceil(n/WG)`. Blocks may also be written `8x8`. */
export type Formula = string;

// prettier-ignore
export const TENSOR_TYPES = ['float32', 'float16', 'bfloat16', 'float64', 'int32', 'int64', 'int16', 'int8', 'uint8', 'bool'] as const;
export type TensorType = (typeof TENSOR_TYPES)[number];

/** A count may be a shape, such as `4x64`. Only a tensor is given a `type`. */
export type BufferOption<File = DataFile> =
  | { name: string; count: Formula; fill: Fill; range?: FillRange; type?: TensorType }
  | { name: string; file: File };

/** A texture's size, such as `128x128` or `nxn`, with a fill for its channels; or a PNG file. */
export type TextureOption<File = DataFile> =
  { name: string; size: Formula; fill?: Fill; range?: FillRange } | { name: string; file: File };

/** How to launch a user's kernel, or call a function. Whatever is absent comes from its `// gridfold:` comments. */
export interface KernelOptions<File = DataFile> {
  blocks?: Formula;
  buffers?: BufferOption<File>[];
  textures?: TextureOption<File>[];
  /** An override by its name, or a uniform's field as `params.n`. */
  set?: { name: string; value: Formula }[];
  passes?: { entry: string; blocks: Formula }[];
  print?: string[];
  expect?: { name: string; file: File }[];
  tolerance?: number;
  bytes?: Formula;
  /** In CUDA: a host function or kernel to call in place of `main`. */
  call?: string;
  /** The rest of a called kernel's launch. */
  threads?: Formula;
  shared?: Formula;
  /** Another CUDA file, whose results for the same call are expected. */
  against?: File;
  /** The same of another function in this file. */
  reference?: string;
  /** A call gets small sizes for whatever is missing. */
  guess?: boolean;
}

export const RUN_CLOCKS = ['ticker', 'replay', 'order'] as const;
export type RunClock = (typeof RUN_CLOCKS)[number];
export type Precision = 'f32' | 'extended';
export type CacheMode = 'warm' | 'cold';

/** How to measure, whatever is run. */
export interface Measure {
  /** The launch to profile: its number from 0, or a kernel's name for its first. */
  launch?: number | string;
  /** The best that works, by default. */
  clock?: RunClock;
  /** A fixed number of timed samples, in place of the stopping rule. */
  samples?: number;
  /** A fixed number of launches in each sample; by default one, or as many as the timer needs. */
  batch?: number;
  cache?: CacheMode;
  /** The block to trace; the first of each pass is always traced. */
  stages?: BlockRef;
  /** A thread whose steps are recorded whole. */
  thread?: BlockRef & { thread: number };
  /** An element to follow back to its inputs, such as `Y[3]`. */
  explain?: string;
  /** Whether to look for errors in the profiled launch: by default, where that takes about a second. */
  check?: boolean;
  /** Leaves out the clocked, traced and checked runs. */
  timingOnly?: boolean;
  /** Runs a launch that the pilot run finds too long. */
  force?: boolean;
  /** Also builds a CUDA program with nvcc, and times it on NVIDIA's card. It is never stored. */
  native?: boolean;
}

const MEASURES: Record<keyof Measure, true> = {
  launch: true,
  clock: true,
  samples: true,
  batch: true,
  cache: true,
  stages: true,
  thread: true,
  explain: true,
  check: true,
  timingOnly: true,
  force: true,
  native: true,
};

/** A built-in kernel. With a `source` it is an edited copy, which is still checked against the reference. */
export interface WorkloadTarget<File = DataFile> {
  kind: 'workload';
  workload: string;
  variant?: string;
  source?: Source;
  n?: number;
  blocks?: number;
  threads?: number;
  data?: DataSource<File>;
  precision?: Precision;
}

/** A user's `.wgsl` file. */
export interface WgslTarget<File = DataFile> {
  kind: 'wgsl';
  source: Source;
  kernel?: KernelOptions<File>;
  n?: number;
  threads?: number;
}

export const RANDS = ['glibc', 'msvc'] as const;

export interface CudaOptions {
  /** Each `NAME` or `NAME=VALUE`. */
  defines?: string[];
  /** The program's own arguments. */
  args?: string[];
  /** Whose `rand()` the program gets. */
  rand?: (typeof RANDS)[number];
}

/** A user's `.cu` file. */
export interface CudaTarget {
  kind: 'cuda';
  source: Source;
  /** The local headers that it includes, each named by its path from the source's folder or from a `-I` folder. */
  headers?: Source[];
  /** The program's other source files, each of which is compiled by itself. */
  units?: Source[];
  /** The address at which the main process serves the files that the host may read. */
  files?: string;
  cuda?: CudaOptions;
  /** The arguments of a call, and what is expected of it. */
  kernel?: KernelOptions;
  n?: number;
  /** The local headers of `kernel.against`. */
  againstHeaders?: Source[];
}

/** A program that has been made already: by an earlier run, by a capture, or in a saved file. */
export interface ReplayTarget {
  kind: 'replay';
  title: string;
  program: Program;
  /** What an earlier run on this device measured. With it, the program is not surveyed again. */
  survey?: Survey;
  /** How many launches, from `launch` on, are profiled together: one by default. */
  chain?: number;
  kernel?: Pick<KernelOptions, 'print'>;
  /** An edited copy of the profiled launch's WGSL source. It runs on the data that the unedited program gives it. */
  source?: Source;
}

export type Target = WorkloadTarget | WgslTarget | CudaTarget | ReplayTarget;

export interface RunRequest<Of extends Target = Target> {
  target: Of;
  measure: Measure;
}

/** Options as they are typed and stored, with data files by name alone unless `File` says so. */
export type RunParameters<File = FileName> = Partial<
  Omit<WorkloadTarget<File> & Omit<WgslTarget<File>, 'kind'>, 'kind'> & Pick<CudaTarget, 'cuda'> & Measure
>;

/** A program that is in hand, and so needs no front end. */
export type Recorded = Pick<ReplayTarget, 'title' | 'program' | 'survey' | 'chain'>;

export function isCuda({ name }: Pick<Source, 'name'>): boolean {
  return /\.(cuh?|c|cc|cpp|cxx)$/i.test(name);
}

/** Parts the options that say how to measure from the rest. */
export function splitMeasure<Options extends Measure>(
  options: Options,
): { measure: Measure; rest: Omit<Options, keyof Measure> } {
  const [measure, rest]: Record<string, unknown>[] = [{}, {}];
  for (const [name, value] of Object.entries(options)) (name in MEASURES ? measure : rest)![name] = value;
  return { measure: measure!, rest: rest as Omit<Options, keyof Measure> };
}

/** With a `recorded` program, a `source` among the parameters is an edit of one of its shaders. */
export function requestOf(parameters: RunParameters<DataFile>, recorded?: Recorded): RunRequest {
  const { measure, rest } = splitMeasure(parameters);
  const { workload, source, kernel } = rest;
  if (recorded) return { target: { ...recorded, kind: 'replay', source, kernel }, measure };
  if (workload !== undefined) return { target: { ...rest, kind: 'workload', workload }, measure };
  if (!source) throw badInput('Name a workload, a .wgsl file or a .cu file to run.');
  return { target: { ...rest, kind: isCuda(source) ? 'cuda' : 'wgsl', source }, measure };
}

/** What a profile remembers of its request, and what fills the form again. */
export function parametersOf({ target, measure }: RunRequest): RunParameters<DataFile> {
  const held = [
    'kind',
    'headers',
    'againstHeaders',
    'units',
    'files',
    'title',
    'program',
    'survey',
    'chain',
    'native',
  ];
  return Object.fromEntries(
    Object.entries({ ...target, ...measure }).filter(([name]) => !held.includes(name)),
  );
}

/** The same target, measured with some options changed. */
export function measuring<Of extends Target>(request: RunRequest<Of>, changes: Measure): RunRequest<Of> {
  return { target: request.target, measure: { ...request.measure, ...changes } };
}

/** The launch shape that autotuning found best on one device. */
export interface TunedShape {
  device: string;
  workload: string;
  variant: string;
  /** The size it was tuned at; it is used for sizes within a factor of four. */
  n: number;
  blocks: number;
  threads: number;
}
