/** What a page asks of the main process to run a program with nvcc, and what comes back. */
import { z } from 'zod';
import type { HostOutput } from '../profile/survey';
import type { LogEntry } from './log';
import type { BarrierPlaces } from './ptx';

/** The launches and copies that are timed. */
export const MOST_COMMANDS = 100_000;

/** The nvcc and the card that were found, or what is missing as a message. */
export type Toolkit = { compiler: string; card: string } | { missing: string };

const projectSchema = z.object({
  /** `path` is in the build's folder, and `name` is the user's. */
  files: z
    .array(
      z.object({
        path: z.string().regex(/^\d+\.(?:cu|cpp|c|h)$/),
        name: z.string(),
        code: z.string(),
        compiled: z.boolean(),
      }),
    )
    .min(1),
  msvcRand: z.boolean(),
});
export type Project = z.infer<typeof projectSchema>;

/** `address` is a target's `files`, by which the main process knows a file on disk. */
export const nativeFileSchema = z.object({ name: z.string(), address: z.string().optional() });
export type NativeFile = z.infer<typeof nativeFileSchema>;

export const nativeJobSchema = z.object({
  file: nativeFileSchema,
  project: projectSchema,
  args: z.array(z.string()),
  /** What a call's `main` reads. */
  callInput: z.custom<Uint8Array>((value) => value instanceof Uint8Array).optional(),
  /** The launch to profile: by its number, or as the `nth` of a kernel's. By default, the busiest kernel's first. */
  launch: z.union([z.int(), z.object({ kernel: z.string(), nth: z.int() })]).optional(),
  stamps: z.boolean(),
  /** For each run of the program. */
  deadlineMs: z.number().optional(),
});
export type NativeJob = z.infer<typeof nativeJobSchema>;

/** The profiled launch, run again and again. */
export interface Repeats {
  log: LogEntry[];
  /** The arrays that ptx.ts describes. */
  bars?: Uint8Array;
  stages?: Uint8Array;
  barriers: BarrierPlaces;
}

export interface NativeRecord {
  /** Of a run that nothing disturbed. */
  output: HostOutput;
  callOutput?: Uint8Array<ArrayBuffer>;
  /** Of a second run, in which each command was timed. */
  timedOutput?: HostOutput;
  log: LogEntry[];
  /** The profiled one, among the launches of `log`. */
  launch?: number;
  repeats?: Repeats;
  /** Why the profiled launch has no stamps. */
  unstamped?: string;
}

/** `errors` is what the compiler printed. */
export type NativeReply = NativeRecord | { errors: string };

/** The bridge's calls, which main/native/handlers.ts answers. */
export interface Nvcc {
  findNvcc(): Promise<Toolkit>;
  /** The window asks the user the first time. */
  allowNative(file: NativeFile): Promise<boolean>;
  runNative(job: NativeJob): Promise<NativeReply>;
  /** Ends the build or the program, with its children. */
  stopNative(): Promise<void>;
}
