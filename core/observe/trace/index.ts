/** The traced form of a kernel: the same results, and a record of what some blocks did. */
import { cached } from '../../profile/analysis/cached';
import type { BlockTrace, LaunchWrites } from '../../profile/block-trace';
import type { BufferRange } from '../../program/program';
import type { LaunchMemory, ProbedKernel } from '../kernel';
import { decodeTraces } from './decode';
import { COUNTERS, headerOf, layOut, type TraceRequest } from './layout';
import { recorder } from './recorder';
import { decodeWrites } from './writes';

export {
  ANY_VARIABLE,
  HEADER_WORDS,
  MOST_BLOCKS,
  MOST_WATCHED,
  USUAL_WRITES,
  type TraceRequest,
} from './layout';

/** To make it, zero a storage buffer, write the header at its start, bind it at the kernel's slot and dispatch as usual. */
export interface TracedRun {
  byteLength: number;
  header: Uint32Array<ArrayBuffer>;
  /** How much of the buffer the run has used, by its header. */
  usedBytes(header: ArrayBuffer): number;
  /** Whether the log had room for all that its blocks did, by its header. */
  isWhole(header: ArrayBuffer): boolean;
  traces(bytes: ArrayBuffer, pass: number): BlockTrace[];
  /** `read` gives the device's memory as the launch left it. */
  writes(
    bytes: ArrayBuffer,
    pass: number,
    read: (range: BufferRange) => Promise<ArrayBuffer>,
  ): Promise<LaunchWrites>;
}

export const tracedCode = cached((kernel: ProbedKernel): string => `${kernel.code}\n${recorder(kernel)}`);

export function planTrace(kernel: ProbedKernel, memory: LaunchMemory, request: TraceRequest): TracedRun {
  const layout = layOut(kernel, request);
  const given = { layout, request, kernel, memory };
  return {
    // A binding must hold at least one word after the header.
    byteLength: 4 * (layout.words + 1),
    header: headerOf(layout, request),
    usedBytes: (header) =>
      4 * Math.min(layout.words, layout.logAt + new Uint32Array(header)[COUNTERS.logged]!),
    isWhole: (header) => new Uint32Array(header)[COUNTERS.complementOfEnd] === 0,
    traces: (bytes, pass) => decodeTraces({ ...given, words: new Uint32Array(bytes) }, pass),
    writes: (bytes, pass, read) => decodeWrites({ ...given, words: new Uint32Array(bytes) }, pass, read),
  };
}
