import type { RunClock } from './request';
import type { SourcePlace } from './source';

export type Clock = RunClock | 'hardware';

/** `steps` are the numbers that the `order` clock draws: they give order and overlap, but no time. */
export type TimeUnit = 'ns' | 'cycles' | 'steps';

/** Named stretches inside the bars, an entry of each column a stretch. */
export interface Phases {
  names: string[];
  /** The bar it lies in. */
  bar: Uint32Array;
  /** An index into `names`. */
  name: Uint32Array;
  start: Float64Array;
  end: Float64Array;
}

/** A stretch of a block's work that ends at a barrier, whose place it has, or at the block's end. */
export interface TimedStage extends Partial<SourcePlace> {
  /** 1, as a rule. It is 0 for the stretch after the last barrier, and more for the rest of a long loop. */
  barriers: number;
  /** The median, over the blocks that have it. */
  cycles: number;
  /** Its median times the blocks that have it, over the same for all stages. */
  share: number;
}

/**
 * A bar for each block, an entry of each column a bar, ordered by pass and then by block id. Times count from
 * the earliest start. A block that ends at the instant another starts does not overlap it.
 *
 * The bars of a `replay` are solo durations laid end to end: their total is a sum, not a span.
 */
export interface Timeline {
  clock: Clock;
  unit: TimeUnit;
  /** The smallest step of the clock, in `unit`, where known. */
  resolution?: number;
  pass: Uint32Array;
  block: Uint32Array;
  start: Float64Array;
  end: Float64Array;
  /** The multiprocessor that ran each block. */
  sm?: Uint32Array;
  phases?: Phases;
  /** Where the phases are a kernel's stages: one for each of their names. A bar's own are then together and in order. */
  stages?: TimedStage[];
  /** The time of the run that stamped the barriers, over the plain run's. */
  stagesRatio?: number;
  /** Each multiprocessor counted for itself, so its bars are drawn from its own first start. */
  unaligned?: boolean;
  /** Nothing in the imported file says that its tracks or rows are blocks, so no advice may rest on them. */
  assumedBlocks?: boolean;
  /** The passes were clocked one by one and laid end to end: the gaps between them were not measured. */
  joined?: boolean;
  /** The bars are put together from this many runs, each of which stamped a share of the blocks. */
  runs?: number;
  /** The clocked run's time over the plain run's, and whether that is close enough to draw conclusions. */
  agreement?: { ratio: number; agrees: boolean };
}
