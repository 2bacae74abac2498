/** What the checked run found, and how much it looked at. `findings/` puts both into words. */
import type { SourcePlace } from './source';

/** In the order shown: causes before the symptoms that they may have. */
export const FAULT_IDS = [
  'failed-launch',
  'out-of-bounds',
  'misaligned',
  'barrier-divergence',
  'race',
  'global-race',
  'stream-race',
  'uninitialized',
  'inactive-lane',
  'undefined-result',
  'lost-value',
  'not-finite',
  'rounding',
  'unsynchronized-timer',
  'unwritten-output',
  'overflow',
] as const;
export type FaultId = (typeof FAULT_IDS)[number];

/** These are advice, since a correct program may have them. */
const ADVICE_IDS: FaultId[] = ['unwritten-output', 'overflow'];

export const FAULT_CAUSES = [
  /** A race between two blocks, which no barrier can mend. */
  'between-blocks',
  /** A race in a storage buffer across a barrier that orders only workgroup memory, or the other way round. */
  'wrong-barrier',
  /** A race between writes to different components of one vector. */
  'vector-component',
  /** A race in which several threads read, change and write back one element. */
  'plain-update',
  /** A race in a loop that has no barrier inside it. */
  'loop-without-barrier',
  /** An access to an allocation that was freed. */
  'freed',
  /** An access through a pointer that is null, or leads to the host's memory. */
  'wild-pointer',
  /** An access by an unsigned index that has wrapped below zero. */
  'wrapped',
  /** An access past shared memory whose size the launch gives. */
  'dynamic-shared',
  /** A read of shared memory in a block where some threads had returned before a barrier. */
  'early-return',
  /** A lane calls a warp's operation with a mask that lacks it. */
  'own-mask',
  /** A lost value: the slot reaches the result more than once. */
  'counted-twice',
  /** An overflow: a 64-bit addend was converted to 32 bits. */
  'narrowed',
  /** A launch that began, and failed at an `assert` or a trap. */
  'stopped',
  /** Output is unwritten because the grid has too few threads, or has its x and y the wrong way round. */
  'small-grid',
  'axes-swapped',
] as const;
export type FaultCause = (typeof FAULT_CAUSES)[number];

/** One thread's part in the first case of a fault. Ids are flat, with x fastest. */
export interface FaultAccess extends SourcePlace {
  /** `update` is an atomic read-modify-write. */
  kind: 'read' | 'write' | 'update' | 'barrier';
  atomic?: boolean;
  block: number;
  thread: number;
  /** How many barriers the block had passed, as `EventLog.interval` counts them. */
  interval?: number;
}

/** The memory that a fault is about. */
export interface FaultTarget {
  /** The user's name for it, as `TracedVariable.name` has it. */
  variable: string;
  /** `private` is any array that threads cannot race for: a local one, a constant or a uniform. */
  space: 'workgroup' | 'storage' | 'private';
  /** The element of the first case, counted through nested arrays. Out of bounds, it is negative or past `length`. */
  index: number;
  /** In elements. */
  length?: number;
  /** The first case as the user would write it, such as `tile[3][17]` or `pairs[2].lo`. */
  text: string;
  /** The bytes from one element to the next. */
  stride?: number;
  /** The bytes of an element without its padding, where the buffer's length suits those and the indices used. */
  packedStride?: number;
  /** Further elements with the same fault, such as the other slots that a fold loses. Only the first few. */
  others?: number[];
}

/** One side of a race between streams. */
export interface RaceParty {
  /** An index into `Program.operations`. */
  operation: number;
  /** Such as `copy`, or `launch of scale`. */
  by: string;
  stream: number;
  place?: SourcePlace;
  kind: 'read' | 'write' | 'update';
}

export type IdRange = [lowest: number, highest: number];

/** One error at one place, or one pair of places, however often it happened. */
export interface Fault {
  id: FaultId;
  /** The first launch that has it, by its number in the survey. For a rejected launch, how many came before it. */
  launch: number;
  /** How many launches have it, where that is more than one. */
  launches?: number;
  kernel?: string;
  /**
   * The user's lines. For a race: the write, then the other access. For `failed-launch`: the launch. For
   * `unsynchronized-timer`: the launch, then the later reading of the clock. Empty where no line is known.
   */
  places: SourcePlace[];
  /** How many accesses had it; for `lost-value` and `not-finite`, how many elements. */
  count: number;
  /** What `count` is a part of: all the additions, or all the elements. */
  outOf?: number;
  target?: FaultTarget;
  /** The first case, in the order of `places`. */
  accesses?: FaultAccess[];
  /** For `stream-race`: the earlier operation, and the one that does not wait for it. */
  parties?: [RaceParty, RaceParty];
  /** The ids among which every case lies. */
  threads?: IdRange;
  blocks?: IdRange;
  cause?: FaultCause;
  /** Why the result cannot depend on it, which makes it advice and no error. */
  harmless?: 'discarded' | 'same-value';
  /** For `rounding`, the total that stalled; for `not-finite`, the first such value; else the value at fault. As text, since JSON has no NaN. */
  value?: string;
  /** For `failed-launch` and `unwritten-output`, why, as a clause: "1,500 threads a block is over CUDA's limit of 1,024".
   * For `inactive-lane` and `undefined-result`, the function. */
  reason?: string;
  /** For `misaligned`: the bytes that its type asks for, and the byte of its variable at which it lies. */
  alignment?: { needed: number; offset: number };
}

/** What the checked run covered. */
export interface Coverage {
  launches: number;
  /** Over all of those launches. */
  blocks: number;
  /** On the host's clock: compiling the checked forms, and the rest of checking those launches. */
  compileNs?: number;
  ns?: number;
  /** The most shadow memory that one of them needed. */
  shadowBytes?: number;
  /** False where anything was cut or skipped. */
  complete: boolean;
  /** The errors that were looked for. */
  lookedFor: FaultId[];
  /** A sentence for each thing that was cut or skipped. */
  leftOut: string[];
}

/** The parts of a profile that the checked run gives. A CUDA host adds faults of its own. */
export interface CheckedParts {
  faults?: Fault[];
  /** Absent where no checked run was made. */
  checked?: Coverage;
}

export function isError({ id, harmless }: Fault): boolean {
  return harmless === undefined && !ADVICE_IDS.includes(id);
}
