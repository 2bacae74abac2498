import type { Access } from '../accesses';
import type { BlockRef } from '../launch';
import type { Computation } from './arithmetic';

/** A named run of an axis's cells: one variable, say. */
export interface Band {
  name: string;
  start: number;
  length: number;
  /** Each cell's own index, where the band holds only some of a buffer's elements. */
  indices?: number[];
  /** The length of a row, where it is an array of arrays. */
  columns?: number;
  /** Its cells are no memory: they stand for indices beyond the variable's ends, which some thread used. */
  outside?: boolean;
}

/**
 * What a row's cells stand for: the elements of `memory` that threads share, the block's `threads`, the elements of buffers that
 * it read (`inputs`) or wrote (`buffers`), the blocks' `partials`, or the `total`. Rows of the same cells share one axis.
 */
export interface CellAxis {
  kind: 'memory' | 'threads' | 'inputs' | 'buffers' | 'partials' | 'total';
  length: number;
  bands: Band[];
}

/** An axis's cells at one moment. */
export interface CellRow {
  axis: CellAxis;
  /** NaN where the value was not recorded. */
  values: Float64Array;
  /** For threads' own values: the user's variable and its type, such as `v: float`. Over several launches: which one left it. */
  title?: string;
  /** A value in full, where a double cannot hold it: a wide integer, a vector. */
  exact?: (cell: number) => string;
}

/** What one thread did to one cell. */
export interface Move {
  /** Absent for the step across blocks. */
  thread?: number;
  /** The cells of the stage's source row whose values went into it. */
  from: number[];
  /** The cell of the target row that it wrote. */
  to: number;
  /** For its node, such as `+` or `exp`. Empty where it only copies, or its operation is not in the record. */
  sign: string;
  /** Such as `82 + 37 = 119`; empty where the record lacks a part of it. */
  equation(): string;
  /** Values also went into it that the source row does not show, such as a register's. */
  takesMore?: boolean;
  /** Another write to the same cell came later, so nothing of this one is left. */
  replaced?: boolean;
  /** One for each number of the cell that it wrote. Absent for the step across blocks. */
  parts?: Computation[];
}

/** A condition on two cells of the source row. The moves that it led to are among the stage's. */
export interface Comparison {
  thread: number;
  cells: [number, number];
}

/** One step of a block's work, from one row of values to the next. */
export interface Stage {
  /** `memory` writes what threads share, `lanes` what each holds for itself, and `output` other global memory. `combine` joins the blocks' results. */
  kind: 'memory' | 'lanes' | 'output' | 'combine';
  /** The block whose threads work: in a later kernel, that kernel's block. */
  block: BlockRef;
  /** Where all the blocks of a launch are drawn as one, the threads of each. Its threads are then numbered through them all. */
  blockThreads?: number;
  /** Where blocks are drawn one after another: which it is of, such as `launch 0, block 2`. */
  part?: string;
  /** Of `combine`: the results meet in one element of global memory. */
  inOneElement?: boolean;
  /** The barrier interval of the block's trace; absent for `combine`. */
  interval?: number;
  /** The source line that does the work. */
  line?: number;
  /** The file of that line, where it is not the profile's source. */
  file?: string;
  /** The barrier that follows it, by the name that the source uses. */
  barrier?: string;
  /** A word or two, such as `offset 64` or `subgroupAdd`. */
  label: string;
  caption: string;
  source: CellRow;
  target: CellRow;
  moves: Move[];
  comparisons: Comparison[];
  /** The last operation of its moves, as the source spells it, where all that have one have the same. */
  operator?: string;
  /** 1 for each thread that works, 0 for each that is idle. */
  active: Uint8Array;
  /** Its accesses that lie outside their variables. */
  outside?: Access[];
  /** The cells that are raced for: of its memory, or the total. */
  raced: Set<number>;
  /** The cells of its memory whose values, by the checked run, never reach the block's result. */
  lost: Set<number>;
}

/** A stage before it is put into words. */
export interface StageFacts extends Omit<Stage, 'label' | 'caption' | 'raced' | 'lost'> {
  /** The warp's operation by which its values came, and how many threads made it. */
  exchange?: { operation: string; shuffles: boolean; threads: number };
  /** Whether its writes are atomic updates. */
  atomic: boolean;
  /** The storage buffers that it writes. */
  written: string[];
  /** The storage buffers that it reads, and how many elements each thread that reads any takes from them. */
  loads?: { names: string[]; counts: Map<number, number> };
  /** Some of what went into it is not in the record. */
  cut: boolean;
  /** Writes to storage in its interval that are no part of its picture, such as a reading of the clock. */
  asides?: Access[];
}

export function bandOf(axis: CellAxis, cell: number): Band {
  return axis.bands.findLast((band) => band.start <= cell)!;
}

/** A cell's index within its variable. */
export function indexOf(axis: CellAxis, cell: number): number {
  const { start, indices } = bandOf(axis, cell);
  return indices?.[cell - start] ?? cell - start;
}

/** `partial[12]`, `thread 12`. */
export function nameOf(axis: CellAxis, cell: number): string {
  const { name, length, indices, columns } = bandOf(axis, cell);
  const index = indexOf(axis, cell);
  if (axis.kind === 'threads' || axis.kind === 'partials') return `${name} ${index}`;
  if (columns) return `${name}[${Math.floor(index / columns)}][${index % columns}]`;
  return length === 1 && !indices ? name : `${name}[${index}]`;
}
