/** Reads what a pass of the checked run left in its buffer (see runtime/report.wgsl). */
import type { Place } from '../observe/kernel';
import type { IdRange } from '../profile/faults';
import { NO_SITE, REPORT } from './layout';

/** All the cases of one kind at one site, or at one pair of sites. */
export interface ReportEntry {
  key: number;
  kind: number;
  site: number;
  otherSite?: number;
  count: number;
  /** How many atomic additions of floats its site made. */
  additions: number;
  threads: IdRange;
  blocks: IdRange;
  /** The earliest case, by block, barrier interval and thread. */
  first: {
    block: number;
    interval: number;
    thread: number;
    /** For a race or a barrier, the other side's stamp. For an addition, the highest word of its result. */
    other: number;
    place: Place;
  };
}

export interface PassReport {
  entries: ReportEntry[];
  /** Entries from this key down may lack cases, or be missing. It is 0 where none do. */
  droppedKey: number;
  lastInterval: number;
  /** A bit for each allocation that was written and had no cells, by its place in the table, modulo 32. */
  writtenRows: number;
  /** The first block of each pattern of shared reads. */
  patterns: { pattern: number; block: number }[];
}

/** Gives `count` words of the buffer, from `at` as `REPORT` counts. */
export type ReadWords = (at: number, count: number) => Promise<Uint32Array>;

function byEarliest(a: ReportEntry['first'], b: ReportEntry['first']): number {
  return a.block - b.block || a.interval - b.interval || a.thread - b.thread;
}

export function inOrder(entries: Iterable<ReportEntry>): ReportEntry[] {
  return [...entries].sort((a, b) => byEarliest(a.first, b.first) || a.site - b.site);
}

function firstCase(witnesses: Uint32Array, count: number): ReportEntry['first'] {
  const cases = Array.from({ length: Math.min(count, REPORT.WITNESSES) }, (_, at) => {
    const [block = 0, moment = 0, other = 0, x = 0, y = 0, z = 0] = witnesses.subarray(
      at * REPORT.WITNESS_WORDS,
    );
    return { block, interval: moment >>> 10, thread: moment & 0x3ff, other, place: [x, y, z] as const };
  });
  return cases.sort(byEarliest)[0]!;
}

export async function readReport(read: ReadWords): Promise<PassReport> {
  const words = await read(0, REPORT.WITNESSES_AT);
  const rowOf = (slot: number): Uint32Array => words.subarray(REPORT.ENTRIES_AT + slot * REPORT.ENTRY_WORDS);
  const taken = Array.from({ length: REPORT.ENTRIES }, (_, slot) => slot).filter(
    (slot) => rowOf(slot)[0] !== 0,
  );
  const witnesses =
    taken.length > 0 ? await read(REPORT.WITNESSES_AT, REPORT.SIGNALS_AT - REPORT.WITNESSES_AT) : words;
  const entries = taken.map((slot): ReportEntry => {
    const [key = 0, count = 0, lowThread = 0, highThread = 0, lowBlock = 0, highBlock = 0, , cases = 0] =
      rowOf(slot);
    const [site, otherSite] = [key & NO_SITE, (key >>> 12) & NO_SITE];
    return {
      key,
      kind: key >>> 24,
      site,
      otherSite: otherSite === NO_SITE ? undefined : otherSite,
      count,
      additions: words[REPORT.ADDITIONS_AT + site]!,
      threads: [~lowThread >>> 0, highThread],
      blocks: [~lowBlock >>> 0, highBlock],
      first: firstCase(witnesses.subarray(slot * REPORT.WITNESSES * REPORT.WITNESS_WORDS), cases),
    };
  });
  const patterns = Array.from({ length: REPORT.PATTERNS }, (_, slot) => REPORT.PATTERNS_AT + 2 * slot)
    .filter((at) => words[at] !== 0)
    .map((at) => ({ pattern: words[at]!, block: ~words[at + 1]! >>> 0 }));
  return {
    entries,
    droppedKey: words[REPORT.DROPPED_KEY]!,
    lastInterval: words[REPORT.LAST_INTERVAL]!,
    writtenRows: words[REPORT.WRITTEN_ROWS]!,
    patterns: patterns.sort((a, b) => a.block - b.block),
  };
}
