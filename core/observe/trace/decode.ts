/** Reads what a traced run recorded of its chosen blocks. */
import {
  LOCAL,
  loggedWords,
  NOWHERE,
  type BlockTrace,
  type EventLog,
  type Snapshot,
  type TracedVariable,
} from '../../profile/block-trace';
import { entryOf } from '../../profile/collections';
import { countOf, formatCount } from '../../profile/format';
import { numberAt } from '../../profile/numbers';
import { innerLoops, isAccess, SLOT_BYTES } from '../../profile/sites';
import type { SourcePlace } from '../../profile/source';
import type { LaunchMemory, ProbedKernel } from '../kernel';
import {
  BARRIERS_AT,
  COUNTERS,
  entryWords,
  HEADER_WORDS,
  MARKS,
  placeWords,
  TAG,
  type TraceLayout,
  type TraceRequest,
} from './layout';

/** The words that a traced run left, and what is needed to read them. */
export interface Recorded {
  words: Uint32Array;
  layout: TraceLayout;
  request: TraceRequest;
  kernel: ProbedKernel;
  memory: LaunchMemory;
}

export function threadOfTag(tag: number): number {
  return tag & ((1 << TAG.siteShift) - 1);
}

export function siteOfTag(tag: number): number {
  return (tag >>> TAG.siteShift) & 0xffff;
}

/** The variables that a record names: all but the allocations of a heap that it never touches. */
export class UsedVariables {
  readonly all: TracedVariable[];
  private readonly numbers = new Map<number, number>();

  constructor(private readonly recorded: Recorded) {
    const { kernel, memory } = recorded;
    this.all = memory.variables.slice(0, kernel.onHeap ? kernel.shared.length : undefined);
    this.all.forEach((_, index) => this.numbers.set(index, index));
  }

  numberOf(variable: number): number {
    return entryOf(
      this.numbers,
      variable,
      () => this.all.push(this.recorded.memory.variables[variable]!) - 1,
    );
  }
}

/** For each recorded block, and each interval that it began: the first words of its entries. */
function entriesByInterval({ words, layout, kernel }: Recorded): number[][][] {
  const blocks = Array.from({ length: layout.blockCount }, (): number[][] => [[]]);
  const lengths = kernel.sites.map(entryWords);
  const end = layout.logAt + Math.min(words[COUNTERS.logged]!, ~words[COUNTERS.complementOfEnd]! >>> 0);
  for (let at = layout.logAt; at < end;) {
    const [intervals, site] = [blocks[words[at]! >>> TAG.blockShift]!, siteOfTag(words[at]!)];
    if (site === MARKS.barrier) intervals.push([]);
    else intervals.at(-1)!.push(at);
    at += site === MARKS.barrier ? 1 : site === MARKS.gap ? 2 : lengths[site]!;
  }
  return blocks;
}

class BlockDecoder {
  private readonly variables: UsedVariables;
  private readonly loops: number[];
  private readonly log = {
    thread: [],
    interval: [],
    site: [],
    variable: [],
    offset: [],
    words: [],
  } as Record<keyof EventLog, number[]>;
  /** The lines of the loops that were cut short. */
  private readonly cutLines = new Set<number>();

  constructor(private readonly recorded: Recorded) {
    this.variables = new UsedVariables(recorded);
    this.loops = innerLoops(recorded.kernel.sites);
  }

  /** The loop that an entry lies in, or leaves out the rest of. */
  private loopOf(at: number): number {
    const { words } = this.recorded;
    const site = siteOfTag(words[at]!);
    return this.loops[site === MARKS.gap ? words[at + 1]! : site]!;
  }

  /**
   * Thread 0 has a larger quota, for work that it does alone. In a long loop that others ran too, that would make it
   * look busier than they are, so there it is cut where they were. A negative entry stands for a gap at that one.
   */
  private evenlyCut(entries: number[]): number[] {
    const { words, layout, request } = this.recorded;
    const gaps = entries.filter((at) => siteOfTag(words[at]!) === MARKS.gap && threadOfTag(words[at]!) > 0);
    const cut = new Set(gaps.map((at) => this.loopOf(at)));
    if (request.whole || request.focus !== undefined || cut.size === 0) return entries;
    let [loop, used] = [-1, 0];
    return entries.flatMap((at) => {
      if (threadOfTag(words[at]!) > 0) return at;
      [loop, used] = [this.loopOf(at), this.loopOf(at) === loop ? used + 1 : 0];
      return !cut.has(loop) || used < layout.quota ? at : used === layout.quota ? -at : [];
    });
  }

  /** Whether one thread may have taken what another wrote or offered. */
  private handsOver(entries: number[]): boolean {
    const { words, kernel, memory } = this.recorded;
    const accesses: number[] = [];
    for (const at of entries) {
      const site = kernel.sites[siteOfTag(words[at] ?? 0xffff_ffff)];
      if (site?.kind === 'warp') return true;
      if (site && isAccess(site)) accesses.push(at);
    }
    const owners = new Map<number, number>();
    const clashes = (at: number, writes: boolean): boolean => {
      const [index, thread] = [siteOfTag(words[at]!), threadOfTag(words[at]!)];
      const { kind, byteLength = 0 } = kernel.sites[index]!;
      const byte =
        (kind !== 'read') === writes &&
        memory.locate(index, [words[at + 1]!, words[at + 2]!, words[at + 3]!]);
      if (!byte || byte.variable === LOCAL) return false;
      const address = memory.variables[byte.variable]!.address;
      const first =
        address === undefined ? (byte.variable + 1) * 2 ** 32 + byte.offset : address + byte.offset;
      for (let word = Math.floor(first / 4); 4 * word < first + byteLength; word++) {
        if ((owners.get(word) ?? thread) !== thread) return true;
        if (writes) owners.set(word, thread);
      }
      return false;
    };
    return (
      accesses.some((at) => clashes(at, true)) ||
      (owners.size > 0 && accesses.some((at) => clashes(at, false)))
    );
  }

  /** Where no thread depends on another, the device's order means nothing. By thread it is the same in every run, and compresses well. */
  private inOrder(entries: number[]): number[] {
    const { words, kernel } = this.recorded;
    if (this.handsOver(entries)) return entries;
    const byThread = Array.from({ length: kernel.threads }, (): number[] => []);
    for (const at of entries) byThread[threadOfTag(words[Math.abs(at)]!)]!.push(at);
    return byThread.flat();
  }

  addInterval(entries: number[], interval: number): void {
    const { words, kernel, memory } = this.recorded;
    const { log } = this;
    for (const entry of this.inOrder(this.evenlyCut(entries))) {
      const at = Math.abs(entry);
      const isGap = entry < 0 || siteOfTag(words[at]!) === MARKS.gap;
      const index = isGap ? this.loopOf(at) : siteOfTag(words[at]!);
      const site = kernel.sites[index]!;
      const first = at + 1 + placeWords(site);
      const byte =
        first > at + 1 ? memory.locate(index, [words[at + 1]!, words[at + 2]!, words[at + 3]!]) : undefined;
      log.thread.push(threadOfTag(words[at]!));
      log.interval.push(interval);
      log.site.push(index);
      log.variable.push(
        !byte ? NOWHERE : byte.variable === LOCAL ? LOCAL : this.variables.numberOf(byte.variable),
      );
      log.offset.push(byte?.offset ?? 0);
      for (let word = first, end = first + loggedWords(site); word < end; word++)
        log.words.push(words[word]!);
      if (isGap) this.cutLines.add(site.line);
    }
  }

  private snapshot(chosen: number, index: number): Snapshot {
    const { words, layout, kernel } = this.recorded;
    const at = HEADER_WORDS + (chosen * (layout.snapshots + 1) + index) * (layout.sharedWords + 1);
    const view = new DataView(words.buffer, words.byteOffset + 4 * (at + 1), 4 * layout.sharedWords);
    const memory = this.variables.all.map(
      ({ address, scalar, length, elementSlots, numbers = [{ type: scalar, offset: 0 }] }) => {
        const slots = new Float64Array(address === undefined ? 0 : length);
        for (let first = 0; first + elementSlots <= slots.length; first += elementSlots) {
          for (const { type, offset } of numbers)
            slots[first + offset / SLOT_BYTES[scalar]] = numberAt(
              view,
              address! + first * SLOT_BYTES[scalar] + offset,
              type,
            );
        }
        return slots;
      },
    );
    const site = index < layout.snapshots ? kernel.sites[words[at]!]! : undefined;
    const { source, line }: SourcePlace = site ?? kernel.end;
    return { ...(source && { source }), line, ...(site?.operation && { barrier: site.operation }), memory };
  }

  private describeCaps(intervals: number, barriers: number): string | undefined {
    const { quota, quietQuota, focusThread } = this.recorded.layout;
    const lines = [...this.cutLines].sort((a, b) => a - b);
    const loops =
      lines.length > 1 ? `The loops on lines ${lines.join(', ')} were` : `The loop on line ${lines[0]} was`;
    const ending =
      intervals > 0
        ? `at barrier ${formatCount(intervals)} of ${formatCount(barriers)}`
        : 'before the block’s first stage does';
    const sentences = [
      intervals <= barriers && `The record ends ${ending}.`,
      lines.length > 0 &&
        `${loops} recorded ${quietQuota === 0 ? `whole only for thread ${focusThread}` : `only for each thread’s first ${countOf(quota, 'step')}`}.`,
    ];
    return sentences.filter(Boolean).join(' ') || undefined;
  }

  finish(pass: number, chosen: number, intervals: number): BlockTrace {
    const { words, layout, kernel, request } = this.recorded;
    const barriers = words[BARRIERS_AT + chosen]!;
    const capped = this.describeCaps(intervals, barriers);
    const columns = Object.entries(this.log).map(([name, column]) => [name, Uint32Array.from(column)]);
    return {
      pass,
      block: request.blocks[chosen]!,
      threads: kernel.threads,
      variables: this.variables.all,
      sites: kernel.sites,
      log: Object.fromEntries(columns) as EventLog,
      snapshots: Array.from({ length: Math.min(intervals, barriers, layout.snapshots) }, (_, index) =>
        this.snapshot(chosen, index),
      ),
      final: this.snapshot(chosen, layout.snapshots),
      ...(capped && { capped }),
      ...(intervals <= barriers && { endsAt: intervals }),
    };
  }
}

/** Only whole intervals are kept. The last one ends with the block, not with a barrier. */
export function decodeTraces(recorded: Recorded, pass: number): BlockTrace[] {
  const { words, layout } = recorded;
  const overflowed = words[COUNTERS.complementOfEnd] !== 0;
  return entriesByInterval(recorded).map((intervals, chosen) => {
    const goesOn = overflowed || words[BARRIERS_AT + chosen]! > layout.intervals;
    const whole = goesOn ? intervals.slice(0, Math.min(intervals.length - 1, layout.intervals)) : intervals;
    const decoder = new BlockDecoder(recorded);
    whole.forEach((entries, interval) => decoder.addInterval(entries, interval));
    return decoder.finish(pass, chosen, whole.length);
  });
}
