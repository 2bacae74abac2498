/**
 * The checked run's one buffer, and the numbers that its WGSL (runtime/) and its reader agree on. After the settings
 * come, in 32-bit words: the report, the witnesses, the blocks' signals, the bits of written memory,
 * a pool of shadows for shared memory, and the shadow of global memory.
 */

/** What an access does. Its two lowest bits are its class: the lower is set where it is plain, the upper where it writes. */
export const ACCESS = {
  ATOMIC_READ: 0,
  READ: 1,
  ATOMIC_WRITE: 2,
  WRITE: 3,
  CLASS: 3,
  GLOBAL: 4,
  /** Nothing can race with it, so it has no shadow. */
  UNSHADOWED: 8,
  /** It is `volatile`, so a warp's lanes keep in step at it. */
  LOCKSTEP: 16,
  /** It is `volatile` and no update, so in global memory it stands for an atomic load or store. */
  SIGNAL: 32,
  /** CUDA gives it no defined value where nothing was written. */
  NEEDS_VALUE: 64,
  /** Its variable is known only from its pointer; or it is the thread's own. */
  ANYWHERE: 128,
  OWN: 256,
  /** It may learn that another thread is done, or tell another that this one is. */
  ACQUIRES: 512,
  RELEASES: 1024,
  /** It only holds further numbers of the access before it. */
  VALUE_ONLY: 2048,
  /** These are known only as it runs. */
  OUTSIDE: 4096,
  DISCARDED: 8192,
  NOT_FINITE_VALUE: 16_384,
  MISALIGNED_ADDRESS: 32_768,
} as const;

/** The kinds of entry in the report. Where a thread meets several, the higher is reported in an earlier pass. */
export const ENTRY = {
  DISCARDED_OUT_OF_BOUNDS: 1,
  STALLED_ADDITION: 2,
  UNINITIALIZED: 3,
  RACE_IN_BLOCK: 4,
  RACE_BETWEEN_BLOCKS: 5,
  DIVERGENCE: 6,
  MISALIGNED: 7,
  OUT_OF_BOUNDS: 8,
  DIFFERENT_IN_BLOCK: 9,
  DIFFERENT_BETWEEN_BLOCKS: 10,
  NOT_FINITE: 11,
  /** No error: a thread ended before its block's last barrier. */
  EARLY_EXIT: 12,
} as const;

/** A site has 12 bits, and the highest number stands for none. */
export const NO_SITE = 0xfff;
export const UNKNOWN = 0xffff_ffff;
export const MAX_BUFFERS = 24;

/** In the order of their words, which `MAX_BUFFERS` more follow: each storage buffer's first cell. */
export const SETTINGS = [
  'poolAt',
  'slices',
  'shadowAt',
  /** The rows of a heap's table. */
  'rows',
  /** Where a block's id begins in a stamp. */
  'blockShift',
  /** What this pass follows: a cell stands for one word, so where a kernel writes less, one byte of each. */
  'lane',
  'firstCell',
  'cells',
  'firstInterval',
  'followsShared',
  'betweenBlocks',
  'withDiscarded',
  /** What it reports. */
  'racesOnly',
  'highestKey',
  /** What it gives to one site's bad reads. */
  'poison',
] as const;
export type CheckSettings = Record<(typeof SETTINGS)[number], number>;
export const SETTINGS_WORDS = SETTINGS.length + MAX_BUFFERS;

const ENTRIES = 128;
const ENTRY_WORDS = 8;
const PATTERNS = 16;
const WITNESSES = 64;
const WITNESS_WORDS = 6;
const SIGNALLING_BLOCKS = 16_384;
const ENTRIES_AT = 4;
const PATTERNS_AT = ENTRIES_AT + ENTRIES * ENTRY_WORDS;
const ADDITIONS_AT = PATTERNS_AT + 2 * PATTERNS;
const WITNESSES_AT = ADDITIONS_AT + NO_SITE;
const SIGNALS_AT = WITNESSES_AT + ENTRIES * WITNESSES * WITNESS_WORDS;

/** Offsets count words from the end of the settings. */
export const REPORT = {
  DROPPED_KEY: 1,
  /** Only where there were more barrier intervals than a stamp can count. */
  LAST_INTERVAL: 2,
  WRITTEN_ROWS: 3,
  ENTRIES,
  ENTRY_WORDS,
  ENTRIES_AT,
  PATTERNS,
  PATTERNS_AT,
  ADDITIONS_AT,
  WITNESSES,
  WITNESS_WORDS,
  WITNESSES_AT,
  SIGNALLING_BLOCKS,
  SIGNALS_AT,
  WRITTEN_AT: SIGNALS_AT + 2 * SIGNALLING_BLOCKS,
  /** A slice of the pool begins with its lock, its pattern and its latest barrier. */
  SLICE_HEADER: 4,
  CELL_WORDS: 2,
} as const;

/** The widths of a stamp's fields (see runtime/races.wgsl). The barrier interval has the rest. */
export interface StampFormat {
  siteBits: number;
  threadBits: number;
  /** 0 where warps have no barriers of their own. */
  stepBits: number;
  /** 0 where the kernel has nothing that locks and flags are made of. */
  releaseBits: number;
}

function bitsFor(count: number): number {
  return Math.ceil(Math.log2(count));
}

export function stampFormat(
  sites: number,
  threads: number,
  hasSteps: boolean,
  handsOver: boolean,
): StampFormat {
  return {
    siteBits: bitsFor(sites + 1),
    threadBits: bitsFor(threads),
    stepBits: hasSteps ? 3 : 0,
    releaseBits: handsOver ? 4 : 0,
  };
}

/** How many barrier intervals one pass can follow. */
export function intervalsOf({ siteBits, threadBits, stepBits }: StampFormat): number {
  return 2 ** (30 - siteBits - threadBits - stepBits);
}

/** In a very large grid a stamp has no room for the thread, and then none for the highest bits of the block. */
export function blockShiftOf({ siteBits, releaseBits }: StampFormat, blocks: number): number {
  return Math.max(siteBits + releaseBits, 30 - bitsFor(blocks));
}

/** Whose a stamp is. Nothing where it had no room to say. */
export function ownerOf(
  stamp: number,
  format: StampFormat,
  grid: { between: boolean; block: number; blocks: number },
): { block: number; thread: number } | undefined {
  const { siteBits, threadBits, releaseBits } = format;
  const field = (shift: number, bits: number): number => Math.floor(stamp / 2 ** shift) % 2 ** bits;
  if (!grid.between) return { block: grid.block, thread: field(siteBits, threadBits) };
  const shift = blockShiftOf(format, grid.blocks);
  if (shift < siteBits + releaseBits + threadBits || shift + bitsFor(grid.blocks) > 30) return undefined;
  return { block: field(shift, 30 - shift), thread: field(siteBits + releaseBits, threadBits) };
}

/** A slice has a cell and a bit for each word of shared memory. */
export function sliceOf(sharedBytes: number): { words: number; bitWords: number } {
  const cells = Math.ceil(sharedBytes / 4);
  const bitWords = Math.ceil(cells / 32);
  return { words: REPORT.SLICE_HEADER + cells * REPORT.CELL_WORDS + bitWords, bitWords };
}
