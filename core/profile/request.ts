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

export type BufferOption<File = DataFile> =
  { name: string; count: Formula; fill: Fill; range?: FillRange } | { name: string; file: File };

/** A texture's size, such as `128x128` or `nxn`, with a fill for its channels; or a PNG file. */
export type TextureOption<File = DataFile> =
  { name: string; size: Formula; fill?: Fill; range?: FillRange } | { name: string; file: File };

/** How to launch a user's kernel. Whatever is absent comes from its `// gridfold:` comments. */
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
}

export const RUN_CLOCKS = ['ticker', 'replay', 'order'] as const;
export type RunClock = (typeof RUN_CLOCKS)[number];
export type Precision = 'f32' | 'extended';
export type CacheMode = 'warm' | 'cold';

/** How to measure, whatever is run. */
export interface RunOptions {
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
}

/** A built-in kernel. With a `source` it is an edited copy, which is still checked against the reference. */
export interface WorkloadRequest<File = DataFile> extends RunOptions {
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
export interface WgslRequest<File = DataFile> extends RunOptions {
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
export interface CudaRequest extends RunOptions {
  kind: 'cuda';
  source: Source;
  /** The local headers that it includes, each named by its path from the source's folder or from a `-I` folder. */
  headers?: Source[];
  cuda?: CudaOptions;
}

/** A program that has been made already: by an earlier run, by a capture, or in a saved file. */
export interface ReplayRequest extends RunOptions {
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

export type RunRequest = WorkloadRequest | WgslRequest | CudaRequest | ReplayRequest;

/** A request as a form, a profile or the config holds it: flat, with data files by name alone unless `File` says so. */
export type RunParameters<File = FileName> = Partial<
  Omit<WorkloadRequest<File> & Omit<WgslRequest<File>, 'kind'>, 'kind'> & Pick<CudaRequest, 'cuda'>
>;

export function isCuda({ name }: Pick<Source, 'name'>): boolean {
  return /\.cuh?$/i.test(name);
}

export function requestOf(parameters: RunParameters<DataFile>): Exclude<RunRequest, ReplayRequest> {
  const { workload, source } = parameters;
  if (workload !== undefined) return { ...parameters, kind: 'workload', workload };
  if (!source) throw badInput('Name a workload, a .wgsl file or a .cu file to run.');
  return { ...parameters, kind: isCuda(source) ? 'cuda' : 'wgsl', source };
}

/** A request without what only its kind of run can use. */
export function flatParameters(request: RunRequest): RunParameters<DataFile> {
  const own = ['kind', 'headers', 'title', 'program', 'survey', 'chain'];
  return Object.fromEntries(Object.entries(request).filter(([name]) => !own.includes(name)));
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
