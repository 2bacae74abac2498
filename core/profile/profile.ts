import type { DeviceSummary } from './device';
import type { CheckedParts } from './faults';
import type { Dim3, Pass } from './launch';
import type { NativeRun } from './native';
import type { Note } from './errors';
import type { CacheMode, RunParameters } from './request';
import type { SlotType } from './sites';
import type { Source } from './source';
import type { Summary } from './statistics';
import type { Survey } from './survey';
import type { Timeline } from './timeline';
import type { BlockTrace, ExplainedElement, LaunchWrites, RecordedLaunch } from './block-trace';
import type { Counts } from './line-figures';

/** Measured here, shipped as an example from another device, or read from another tool's trace. */
export type Origin = 'run' | 'recording' | 'import';

export type { Note };

/** The GPU's result against the CPU's. Decimal strings, since sums pass 2^53. */
export interface ResultCheck {
  ok: boolean;
  result: string;
  reference: string;
  /** What the two figures are, such as `sum` or `matching elements`. */
  quantity: string;
  /** |result − reference|, for results that are not exact. */
  error?: number;
  /** Why the result is wrong, where that is known. */
  reason?: string;
  /** The first number that is not the expected one, such as `y[3]`, and its place in a resource of the program. */
  wrong?: { name: string; resource: number; offset: number; type: SlotType; value: string; expected: string };
}

/** Wall time includes submitting the work and waiting for it. */
export const TIMERS = { timestamps: 'timestamp queries', wall: 'wall time', events: 'CUDA events' };

/** The plain run's measurements. */
export interface Timing {
  timer: keyof typeof TIMERS;
  cache: CacheMode;
  /** One launch: all of its passes. */
  kernelNs: Summary;
  samplesNs: number[];
  /** Samples that the timer gave as zero or negative. */
  dropped: number;
  /** Launches timed together in each sample; the figures are divided by it. */
  batch: number;
  stoppedBy: 'settled' | 'budget' | 'count';
  timerStepNs: number;
  /** What the timer reads for a pass that does nothing. It is not subtracted from `kernelNs`. */
  emptyPassNs: number;
  /** Wall times: encoding and submitting one launch, copying the input in, and reading the result back. */
  submitNs: number;
  uploadNs: number;
  readbackNs: number;
  /** A warmed JavaScript loop over the same work. */
  cpuNs?: number;
  /** The bytes one launch must move; absent for kernels that only compute. */
  bytes?: number;
  /** The best rate that a streaming kernel reached on this device. */
  ceilingBytesPerSecond?: number;
}

/** How the first pass's partial results become the final one. */
export interface Combination {
  by: 'atomic' | 'second-pass' | 'cpu';
  /** Whether each block or each thread gives a partial result. */
  per: 'block' | 'thread';
  /** Read back from the GPU, by flat id; empty where there were too many to collect. */
  partials: Float64Array;
  total: string;
  /** Where a workgroup vector holds one wide number: `scale` × the sum of limb k × 2^(`limbBits` × k). */
  slots?: { limbBits: number; scale: number };
}

/** A buffer after the run, as flat slots. */
export interface BufferContents {
  name: string;
  scalar: SlotType;
  /** The buffer's whole length; `values` may hold only the first slots. */
  length: number;
  values: Float64Array;
  /** Whether the user asked for it with `--print`. */
  printed: boolean;
  /** Such as `96 bytes = 6 × vec3f, stride 16`. */
  layout?: string;
  /** Of its slots, outermost first, where they are more than one row. */
  shape?: number[];
  /** What `values` should be, where that was given. */
  expected?: Float64Array;
  /** For a CUDA call: its pointer, by which a launch's allocation is known for the same. */
  address?: number;
}

/** A texture after the run, as a picture of its first level. Layers and slices are stacked from top to bottom. */
export interface TexturePicture {
  name: string;
  format: string;
  /** The texture's own size. The picture is smaller where a large one was not asked for with `--print`. */
  size: Dim3;
  width: number;
  height: number;
  /** Red, green, blue and alpha, a byte each, row by row. One channel is drawn as grey. */
  pixels: Uint8Array<ArrayBuffer>;
  /** The values drawn as black and white, where they are not 0 and 1. */
  range?: readonly [low: number, high: number];
  /** Whether the kernel can write to it. */
  written: boolean;
  printed: boolean;
}

/** Everything known of one run. Every part may be absent: an imported trace has only passes and a timeline. */
export interface Profile extends CheckedParts {
  kind: 'profile';
  title: string;
  origin: Origin;
  /** ISO 8601. */
  createdAt?: string;
  /** What was asked for, with the variant and size filled in. `passes` gives the launch shape that was used. */
  parameters?: RunParameters;
  device?: DeviceSummary;
  source?: Source;
  /** The whole program, of which the other parts describe one launch or a chain of them. */
  survey?: Survey;
  /** The number in the survey of the first of `passes`. */
  launch?: number;
  /** Empty for a program that launched nothing, and for an imported list of launches. */
  passes: Pass[];
  check?: ResultCheck;
  timing?: Timing;
  timeline?: Timeline;
  native?: NativeRun;
  traces: BlockTrace[];
  writes?: LaunchWrites[];
  counts?: Counts;
  /** The later launches that take up the results of the last of `passes`, each those of the one before. */
  linked?: RecordedLaunch[];
  explained?: ExplainedElement;
  combination?: Combination;
  buffers?: BufferContents[];
  textures?: TexturePicture[];
  notes: Note[];
}

export function bytesPerSecond({ bytes, kernelNs }: Timing): number | undefined {
  return bytes === undefined ? undefined : (bytes / kernelNs.median) * 1e9;
}

/** The counted run's operations on floats. Nothing for a kernel that has none. */
export function flopsOf({ counts }: Profile): number | undefined {
  return counts?.passes.reduce((sum, { flops = 0 }) => sum + flops, 0) || undefined;
}

export function flopsPerSecond(profile: Profile): number | undefined {
  const [flops, ns] = [flopsOf(profile), profile.timing?.kernelNs.median];
  return flops && ns ? (flops / ns) * 1e9 : undefined;
}

/** The kernel with its upload and read-back: derived, as the sum of three measurements. */
export function withTransfersNs({ kernelNs, uploadNs, readbackNs }: Timing): number {
  return uploadNs + kernelNs.median + readbackNs;
}
