import type { Summary } from './statistics';
import type { HostOutput, SurveyedCommand } from './survey';

/** How a program ran when nvcc built it. The profile's timeline is from this run too. */
export interface NativeRun {
  /** Such as `nvcc 13.0.88`. */
  compiler: string;
  device: string;
  multiprocessors?: number;
  output: HostOutput;
  /** Each was timed by itself, once. */
  commands: SurveyedCommand[];
  /** The profiled launch, with no stamps. */
  kernelNs?: Summary;
  /** Of the profiled launch: what a multiprocessor can hold, and the share of its threads that makes. */
  occupancy?: { registers: number; blocks: number; share: number };
  /** Whether WebGPU's run gave the same output. Absent where it did not run. */
  agrees?: boolean;
}
