/**
 * The counted run's probes. Every thread counts how often it passes each site, and marks the global memory that it
 * touches. The threads of every `stride`th block also log their first `quota` passes of each.
 */
import { isAccess, type Site } from '../../profile/sites';
import { NOT_HEAP, NOT_SHARED, OUTSIDE } from '../../program/probes';
import type { LaunchMemory, ProbedKernel } from '../kernel';
import { siteProbes, type SiteProbe } from '../site-probes';
import { flopsAt } from './flops';

/** The first words of the buffer. The host sets `stride`, where 0 logs nothing, and `quota`. */
export const COUNT_HEADER = { stride: 0, quota: 1, entries: 2, length: 4 };

/** Blocks add to one of this many sets of totals, which spreads the atomics and keeps each total within a u32. */
export const TOTAL_SETS = 256;

/** The words of a logged event. A tag is the thread, and then the site's number among those counted. */
export const EVENT = { tag: 0, block: 1, interval: 2, place: 3, length: 5 };
export const SITE_SHIFT = 10;
export const MOST_EVENTS = 2 ** 20;

/** The map of touched memory has at most this many bits. In a larger memory, each stands for several words. */
const MOST_MARKS = 2 ** 27;
const NO_WORD = 0xffff_ffff;

/** Where each part lies in the buffer, in 32-bit words. */
export interface CountLayout {
  /** The sites that are counted: accesses, and those that stand for statements. */
  counted: number[];
  /** Runs of global memory, whose words are numbered from `first`. They are found by address, or else by variable. */
  runs: { from: number; to: number; first: number }[];
  /** Each set has a total for each counted site, and then one for the threads that touched memory. */
  totalsAt: number;
  setWords: number;
  /** Each set also has a total of operations on floats, in two words. */
  operationsAt: number;
  /** A bit for each block that touched memory. */
  blocksAt: number;
  /** Two maps of `markWords` each: what was read, and what was written. A bit stands for 2^`markShift` words. */
  marksAt: number;
  markWords: number;
  markShift: number;
  eventsAt: number;
}

/** On a heap, allocations whose addresses lie as their offsets do share one run. */
function runsOf({ regions }: LaunchMemory): { from: number; to: number }[] {
  const runs = new Map<number, { from: number; to: number }>();
  regions.forEach(({ address, range }, index) => {
    const key = address === undefined ? -1 - index : address - range.offset;
    const { from = Infinity, to = 0 } = runs.get(key) ?? {};
    runs.set(key, {
      from: Math.min(from, address ?? 0),
      to: Math.max(to, (address ?? 0) + range.byteLength),
    });
  });
  return [...runs.values()];
}

export function layOutCounts({ sites }: ProbedKernel, memory: LaunchMemory, blocks: number): CountLayout {
  const counted = sites.flatMap((site, index) =>
    site.statements || (isAccess(site) && !site.continues && !site.ordered) ? index : [],
  );
  let words = 0;
  const runs = runsOf(memory).map((run) => {
    const first = words;
    words += Math.ceil((run.to - run.from) / 4);
    return { ...run, first };
  });
  const setWords = counted.length + 1;
  const markShift = Math.max(0, Math.ceil(Math.log2(words / MOST_MARKS)));
  const markWords = Math.ceil(words / 2 ** markShift / 32) + 1;
  const totalsAt = COUNT_HEADER.length;
  const operationsAt = totalsAt + TOTAL_SETS * setWords;
  const blocksAt = operationsAt + 2 * TOTAL_SETS;
  const marksAt = blocksAt + Math.ceil(blocks / 32);
  return {
    counted,
    runs,
    totalsAt,
    setWords,
    operationsAt,
    blocksAt,
    marksAt,
    markWords,
    markShift,
    eventsAt: marksAt + 2 * markWords,
  };
}

/** WGSL for the number of the first word of global memory that an access touches, or `NO_WORD`. */
function wordOf({ shared }: ProbedKernel, { runs }: CountLayout, { variable }: Site): string {
  const within = ({ from, to, first }: CountLayout['runs'][number], sound: string): string =>
    `((${first}u + (place.x - ${from}u) / 4u) | (u32(${sound} & (place.x - ${from}u < ${to - from}u)) - 1u))`;
  if (variable === undefined) return runs.map((run) => within(run, 'true')).join(' & ') || `${NO_WORD}u`;
  return variable < shared.length
    ? `${NO_WORD}u`
    : within(runs[variable - shared.length]!, `((place.y & ${OUTSIDE}u) == 0u)`);
}

export function counter(kernel: ProbedKernel, layout: CountLayout): string {
  const { slot, sites, threadsPerInvocation } = kernel;
  const { counted, totalsAt, setWords, operationsAt, blocksAt, marksAt, markWords, markShift, eventsAt } =
    layout;
  const word = (index: string): string => `&probe_log.words[${index} - ${COUNT_HEADER.length}u]`;
  const numbers = new Map(counted.map((site, number) => [site, number]));
  const eventOf = (site: Site, index: number): SiteProbe | undefined => {
    const number = numbers.get(index);
    if (number === undefined) return undefined;
    if (!isAccess(site)) return { event: [`${number}u`, '0u'] };
    const event = [
      `${number}u`,
      `${Math.ceil(site.byteLength! / 4)}u`,
      'place.x',
      'place.y',
      wordOf(kernel, layout, site),
    ];
    const inMemory = `(shared_offset(place.y) != ${NOT_SHARED}u) | (heap_address(place.y) != ${NOT_HEAP}u)`;
    return {
      event: [...event, `${marksAt + (site.kind === 'read' ? 0 : markWords)}u`],
      when: site.variable === undefined ? inMemory : undefined,
    };
  };
  const probeOf = (site: Site, index: number): SiteProbe => {
    const flops = flopsAt(site);
    return { ...eventOf(site, index), then: flops ? `probe_flops += ${flops}u;` : undefined };
  };
  return `
struct probe_Log { stride: u32, quota: u32, @size(8) entries: atomic<u32>, words: array<atomic<u32>> }
@group(${slot.group}) @binding(${slot.binding}) var<storage, read_write> probe_log: probe_Log;
var<private> probe_block: u32;
var<private> probe_id: u32;
${threadsPerInvocation > 1 ? 'var<private> probe_turn: u32;' : 'const probe_turn = 0u;'}
var<private> probe_interval: u32;
var<private> probe_flops: u32;
var<private> probe_quota: u32;
var<private> probe_marks: bool;
// For each thread: its passes of each counted site, and then whether it has touched memory.
var<private> probe_passes: array<array<u32, ${setWords}>, ${threadsPerInvocation}>;

fn probe_start(block: u32, invocation: u32) {
  probe_block = block;
  probe_marks = probe_log.stride == 0u;
  if !probe_marks && block % probe_log.stride == 0u { probe_quota = probe_log.quota; }
}

fn probe_thread(thread: u32, turn: u32) {
  probe_id = thread;
  ${threadsPerInvocation > 1 ? 'probe_turn = turn;' : ''}
}

// Most bits are set already, and a load does not wait for other threads as an update does.
fn probe_mark(map: u32, bit: u32) {
  let mask = 1u << (bit % 32u);
  if (atomicLoad(${word('map + bit / 32u')}) & mask) == 0u { atomicOr(${word('map + bit / 32u')}, mask); }
}

// A statement has no words.
fn probe_event(site: u32, words: u32, x: u32, y: u32, first: u32, map: u32) {
  let passes = probe_passes[probe_turn][site] + 1u;
  probe_passes[probe_turn][site] = passes;
  probe_passes[probe_turn][${counted.length}] |= u32(words != 0u);
  if passes <= probe_quota {
    let entry = atomicAdd(&probe_log.entries, 1u);
    var fields = array(probe_id | (site << ${SITE_SHIFT}u), probe_block, probe_interval, x, y);
    for (var each = 0u; each < ${EVENT.length}u * u32(entry < ${MOST_EVENTS}u); each++) {
      atomicStore(${word(`${eventsAt}u + ${EVENT.length}u * entry + each`)}, fields[each]);
    }
  }
  for (var each = 0u; each < words * u32(probe_marks & (first != ${NO_WORD}u)); each++) {
    probe_mark(map, (first + each) >> ${markShift}u);
  }
}

fn probe_barrier(ordersShared: bool, ordersGlobal: bool) { probe_interval++; }
fn probe_exit() { probe_flush(); }

fn probe_end() {
  if !probe_marks { return; }
  let low = ${operationsAt}u + probe_block % ${TOTAL_SETS}u * 2u;
  if probe_flops != 0u && atomicAdd(${word('low')}, probe_flops) > ~probe_flops { atomicAdd(${word('low + 1u')}, 1u); }
  let first = ${totalsAt}u + probe_block % ${TOTAL_SETS}u * ${setWords}u;
  for (var turn = 0u; turn < ${threadsPerInvocation}u; turn++) {
    for (var site = 0u; site < ${setWords}u; site++) {
      let count = probe_passes[turn][site];
      if count != 0u { atomicAdd(${word('first + site')}, count); }
    }
    if probe_passes[turn][${counted.length}] != 0u { probe_mark(${blocksAt}u, probe_block); }
  }
}
${siteProbes(sites, { arity: 6, mostCopies: 32, probeOf })}`;
}
