import type { BufferContents, ResultCheck, Combination, Note } from '../profile/profile';
import type { Source } from '../profile/source';
import type { HostOutput, Survey } from '../profile/survey';
import type { Program } from './program';

/** Reads a buffer back from the device: all of it, or `length` bytes from `offset`. */
export type ReadBuffer = (name: string, offset?: number, length?: number) => Promise<ArrayBuffer>;

/** What a front end makes of the buffers once its program has run. */
export interface Inspection {
  check?: ResultCheck;
  /** The time of the warmed JavaScript loop that gave the reference. */
  cpuNs?: number;
  combination?: Combination;
  buffers?: BufferContents[];
}

/** What a front end gives for a request: a program, and what is known of it that is not plain data. */
export interface Plan {
  title: string;
  program: Program;
  notes: Note[];
  /** Where the program has run on this device already. */
  survey?: Survey;
  /** What its host printed, where `survey` does not say. */
  output?: HostOutput;
  /** How many launches are profiled together: one by default. */
  chain?: number;
  /** An edited source, which the profiled launches run in place of their own. */
  edited?: Source;
  /** The variant and size that were settled on, where the request left them open. */
  variant?: string;
  n?: number;
  /** The bytes that the whole program's launches must move; absent for kernels that only compute. */
  bytes?: number;
  /** The user or the workload gave `bytes`, so those that the kernel is seen to touch do not replace them. */
  bytesGiven?: boolean;
  /** The buffers and textures that were asked for with `--print`. */
  printed?: string[];
  /** What a CUDA call's `main` gave, with which another build's can be compared. */
  callOutput?: Uint8Array<ArrayBuffer>;
  inspect?(read: ReadBuffer): Promise<Inspection>;
  /** Where blocks add their results atomically, so that the engine can collect each block's share. */
  accumulator?: { name: string; decode(bytes: ArrayBuffer): bigint };
  /** Roughly how many turns of its loops a built-in kernel makes in all: a long one gets a pilot run first. */
  steps?: number;
}
