/**
 * What a traced run has room for, and where each part lies in its buffer, in 32-bit words: the header, each recorded
 * block's snapshots, the global writes of all blocks, and one log for all the recorded blocks.
 *
 * A thread has a quota of entries for each run of a loop that has no barrier inside. A long loop therefore uses up
 * only its own quota, and the tree after it is recorded whole.
 */
import { loggedWords } from '../../profile/block-trace';
import { innerLoops, isAccess, type Site } from '../../profile/sites';
import { sharedBytesOf, type ProbedKernel } from '../kernel';

/** The most blocks that one run records, and the most ranges that it watches. */
export const MOST_BLOCKS = 64;
export const MOST_WATCHED = 8;

/** The header's first words, which the host sets. */
export const SETTINGS = [
  'blockCount',
  'quota',
  /** For a loop that stores nothing, and so hands nothing to another thread until it ends. */
  'quietQuota',
  'focusThread',
  'focusQuota',
  'intervals',
  'snapshots',
  'watchCount',
  'writesAt',
  'writeRoom',
  'logAt',
  'logRoom',
] as const;

/** The next three words, which the run counts in. */
export const COUNTERS = {
  logged: SETTINGS.length,
  complementOfEnd: SETTINGS.length + 1,
  writes: SETTINGS.length + 2,
};

/** Then come the recorded blocks' ids, how many barriers each passed, and the watched ranges. */
const BLOCKS_AT = SETTINGS.length + 3;
export const BARRIERS_AT = BLOCKS_AT + MOST_BLOCKS;
const WATCHED_AT = BARRIERS_AT + MOST_BLOCKS;
export const HEADER_WORDS = WATCHED_AT + 3 * MOST_WATCHED;

/** An entry of the log begins with a tag: the thread, then the site, then which of the recorded blocks. */
export const TAG = { siteShift: 10, blockShift: 26 };

/** In place of a site: the block has passed a barrier; and the thread leaves out the rest of the next word's loop. */
export const MARKS = { barrier: 0xffff, gap: 0xfffe };

/** A global write is a tag, its block, its place and two words of its value. */
export const WRITE_WORDS = 7;

/** In a watched range, this variable stands for a heap's pointers. */
export const ANY_VARIABLE = 0xffff_ffff;

const EVENTS_PER_LOOP = 2 ** 17;
const QUOTA = { brief: 64, least: 256, most: 2 ** 14 };
const LOG_WORDS = { usual: 1.5 * 2 ** 20, most: 2 ** 23 };
const MOST_SNAPSHOTS = 128;
const SNAPSHOT_WORDS = 400_000;
export const USUAL_WRITES = 2 ** 14;

/** What one traced run is to record. */
export interface TraceRequest {
  /** Flat ids. */
  blocks: number[];
  /** How many of all the blocks' global writes to keep. */
  writes?: number;
  /** Keeps only the writes whose first word of place lies in one of these. */
  watched?: { variable: number; from: number; to: number }[];
  /** Records to the block's end, in a larger log, with every loop whole; or whole only in this thread. */
  whole?: true | { thread: number };
  /** A thread whose loops are recorded whole, as far as there is room, beside what the others usually get. */
  focus?: number;
  /** Records only the start of each long loop, which is enough for the checks. */
  brief?: boolean;
}

export interface TraceLayout extends Record<(typeof SETTINGS)[number], number> {
  /** The words of one copy of workgroup memory. A snapshot is its barrier's site and then those. */
  sharedWords: number;
  words: number;
}

/** How many words of its place a site logs. */
export function placeWords(site: Site): number {
  return isAccess(site) || site.indexed ? 3 : 0;
}

export function isLogged({ kind, numbers }: Site): boolean {
  return kind === 'outcome'
    ? numbers.length > 0
    : !['barrier', 'fence', 'line', 'loop', 'flush'].includes(kind);
}

export function entryWords(site: Site): number {
  return 1 + placeWords(site) + loggedWords(site);
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(Math.floor(value), low), high);
}

export function layOut(
  kernel: ProbedKernel,
  { blocks, writes = 0, watched = [], whole, brief, focus }: TraceRequest,
): TraceLayout {
  const { threads, sites } = kernel;
  const sharedWords = Math.ceil(sharedBytesOf(kernel) / 4);
  const snapshots = clamp(
    SNAPSHOT_WORDS / (sharedWords + 1) / Math.sqrt(blocks.length || 1),
    1,
    MOST_SNAPSHOTS,
  );
  const loops = innerLoops(sites);
  const straight = sites.reduce(
    (sum, site, at) => sum + (isLogged(site) && loops[at]! < 0 ? entryWords(site) : 0),
    0,
  );
  const logRoom =
    blocks.length === 0
      ? 0
      : whole
        ? LOG_WORDS.most
        : clamp(2 * threads * straight, LOG_WORDS.usual, LOG_WORDS.most);
  const writesAt = HEADER_WORDS + blocks.length * (snapshots + 1) * (sharedWords + 1);
  const logAt = writesAt + WRITE_WORDS * writes;
  const alone = typeof whole === 'object' ? whole : undefined;
  const usual = clamp(
    EVENTS_PER_LOOP / threads / (brief ? 8 : 1),
    brief ? QUOTA.brief : QUOTA.least,
    QUOTA.most,
  );
  const quota = whole === true ? logRoom : usual;
  return {
    blockCount: blocks.length,
    quota,
    // What the one thread takes from the others, they have stored.
    quietQuota: alone ? 0 : quota,
    // Thread 0 often finishes a block's work alone.
    focusThread: alone?.thread ?? focus ?? 0,
    focusQuota: whole || focus !== undefined ? logRoom : QUOTA.most,
    intervals: whole ? 2 ** 31 : snapshots,
    snapshots,
    watchCount: watched.length,
    writesAt,
    writeRoom: writes,
    logAt,
    logRoom,
    sharedWords,
    words: logAt + logRoom,
  };
}

export function headerOf(
  layout: TraceLayout,
  { blocks, watched = [] }: TraceRequest,
): Uint32Array<ArrayBuffer> {
  const header = new Uint32Array(HEADER_WORDS);
  header.set(SETTINGS.map((name) => layout[name]));
  header.set(blocks, BLOCKS_AT);
  header.set(
    watched.flatMap(({ variable, from, to }) => [variable, from, to - from]),
    WATCHED_AT,
  );
  return header;
}
