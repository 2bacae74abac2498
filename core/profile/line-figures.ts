import type { SourcePlace } from './source';

/** What accesses cost on the model of docs/findings.md, and the least that the same accesses could cost. */
export interface ModelledCost {
  actual: number;
  ideal: number;
}

/** One source line over a whole pass. Only `executions` is counted; the rest applies a model to recorded accesses. */
export interface LineFigures extends SourcePlace {
  pass: number;
  /** Over all threads. A line of several statements has the count of its busiest. */
  executions: number;
  /** The share of a warp's 32 lanes that take part, each time that the warp runs the line. */
  activeShare?: number;
  /** Sectors of global memory, 32 bytes each: those touched, and those needed. */
  sectors?: ModelledCost & { variable: string };
  /** Turns at the banks of workgroup memory. `ways` is the n of the worst n-way conflict. */
  wavefronts?: ModelledCost & { variable: string; ways: number };
}

export interface PassFigures {
  pass: number;
  /** Those that touched no memory, global or workgroup. */
  idleBlocks: number;
  idleThreads: number;
  /** Which blocks those are, as runs of flat ids in order. An older file has only their number. */
  idleRuns?: [first: number, last: number][];
  /** Of global memory. A byte that is touched again counts once. */
  bytesRead: number;
  bytesWritten: number;
  /** Additions, subtractions, multiplications and divisions of floats. An older file has no count. */
  flops?: number;
  /** Where the model saw only part of the pass and its figures are scaled up from that, a sentence that says so. */
  sampled?: string;
}

/** What the counted run found. */
export interface Counts {
  lines: LineFigures[];
  passes: PassFigures[];
}
