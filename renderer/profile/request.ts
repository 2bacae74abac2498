import type { BlockRef } from './launch';

export interface Source {
  name: string;
  code: string;
}

/** What a profile remembers of a user's data file. */
export interface FileName {
  name: string;
  column?: string;
}

/** A user's data file, as read from disk. */
export interface DataFile extends FileName {
  bytes: Uint8Array<ArrayBuffer>;
}

/** `msvc` and `glibc` are `rand() % 10` with seed 1; `full-range` is seeded and spans all of i32. */
export const GENERATORS = ['msvc', 'glibc', 'full-range'] as const;
export type Generator = (typeof GENERATORS)[number];

export type DataSource<File = DataFile> =
  | { kind: 'generator'; generator: Generator }
  | { kind: 'values'; values: number[] }
  | { kind: 'file'; file: File };

export const FILLS = ['zeros', 'ones', 'iota', 'random', 'msvc', 'glibc'] as const;
export type Fill = (typeof FILLS)[number];

/** Arithmetic over `n` and the kernel's overrides, such as `ceil(n/WG)`. Blocks may also be written `8x8`. */
export type Expression = string;

export type BufferOption<File = DataFile> =
  { name: string; count: Expression; fill: Fill } | { name: string; file: File };

/** How to launch a user's kernel. Whatever is absent comes from its `// gridfold:` comments. */
export interface KernelOptions<File = DataFile> {
  blocks?: Expression;
  buffers?: BufferOption<File>[];
  /** An override by its name, or a uniform's field as `params.n`. */
  set?: { name: string; value: Expression }[];
  passes?: { entry: string; blocks: Expression }[];
  print?: string[];
  expect?: { name: string; file: File }[];
  tolerance?: number;
  bytes?: Expression;
}

export const RUN_CLOCKS = ['ticker', 'replay', 'order'] as const;
export type RunClock = (typeof RUN_CLOCKS)[number];
export type Precision = 'f32' | 'extended';
export type CacheMode = 'warm' | 'cold';

/**
 * What to run. `workload` alone is a built-in kernel; `source` alone is a user's kernel, launched by `kernel`;
 * both together are an edited copy of a built-in kernel, still checked against its reference.
 */
export interface RunRequest<File = DataFile> {
  workload?: string;
  variant?: string;
  source?: Source;
  kernel?: KernelOptions<File>;
  n?: number;
  /** For built-in kernels; a user's kernel takes `kernel.blocks`. */
  blocks?: number;
  threads?: number;
  data?: DataSource<File>;
  precision?: Precision;
  /** The best that works, by default. */
  clock?: RunClock;
  /** A fixed number of timed samples, in place of the stopping rule. */
  samples?: number;
  /** A fixed number of launches in each sample; by default one, or as many as the timer needs. */
  batch?: number;
  cache?: CacheMode;
  /** The block to trace; the first of each pass is always traced. */
  stages?: BlockRef;
  /** Leaves out the clocked and traced runs. */
  timingOnly?: boolean;
  /** Runs a launch that the pilot run finds too long. */
  force?: boolean;
}

/** A request as a profile or the config keeps it: data files by name alone. */
export type RunParameters = RunRequest<FileName>;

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
