import type { Summary } from './statistics';
import type { HostOutput } from './survey';

/** Marks a profile whose output and times are those of a build by nvcc. Its traces and checks are still WebGPU's. */
export interface NativeRun {
  /** Such as `nvcc 13.0.88`. */
  compiler: string;
  multiprocessors?: number;
  /** Of the profiled launch: the blocks that a multiprocessor can hold, and the share of its threads that they make. */
  occupancy?: { registers: number; blocks: number; share: number };
  /** Where WebGPU ran the program too. Its time is of the same launch. */
  webGpu?: { device: string; output: HostOutput; kernelNs?: Summary; emulated?: string; agrees: boolean };
}
