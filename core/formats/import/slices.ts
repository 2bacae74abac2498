/** What every importer fills in: stretches of time, each belonging to a block. */
import { Column } from '../../data/column';
import { gathered, orderBy } from '../../profile/analysis/order';
import { badInput } from '../../profile/errors';
import { countOf, formatCount } from '../../profile/format';
import type { Note } from '../../profile/profile';
import type { Phases, Timeline } from '../../profile/timeline';
import { LIMITS } from '../limits';
import type { TimeReader } from './times';

/** In a column of ids: there is none. */
export const NONE = 0xffffffff;

export interface Slice {
  pass: number;
  block: number;
  start: number;
  end: number;
  sm?: number;
  /** Names a stretch within the block; a slice without it is the whole block. */
  phase?: string;
  /** In a table, its row's line. */
  line?: number;
}

export type ImportedBars = Pick<Timeline, 'pass' | 'block' | 'start' | 'end' | 'sm' | 'phases'>;

/** Numbers things in the order they are first met. */
export class Numbering<Key> extends Map<Key, number> {
  of(key: Key): number {
    let number = this.get(key);
    if (number === undefined) this.set(key, (number = this.size));
    return number;
  }
}

export function checkId(what: string, id: number, most: number): number {
  if (Number.isInteger(id) && id >= 0 && id <= most) return id;
  throw badInput(`The ${what} is ${id}, but must be a whole number from 0 to ${formatCount(most)}.`);
}

export function checkLength(length: number): void {
  if (length >= LIMITS.bars)
    throw badInput(`It has more than the limit of ${formatCount(LIMITS.bars)} blocks and phases.`);
}

/** A start of 0 was never recorded where every other is this many times later than the longest block, or than their span. */
const UNSET_AFTER = { durations: 10, spans: 1000 };
const SLICES_NAMED = 5;

export class Slices {
  /** What `toBars` had to leave out. */
  readonly notes: Note[] = [];
  private readonly line = new Column(Uint32Array);
  private readonly blank = new Set<number>();
  private readonly pass = new Column(Uint32Array);
  private readonly block = new Column(Uint32Array);
  private readonly sm = new Column(Uint32Array);
  private readonly phase = new Column(Uint32Array);
  private readonly start = new Column(Float64Array);
  private readonly end = new Column(Float64Array);
  private readonly phaseNames = new Numbering<string>();

  add({ pass, block, start, end, sm, phase, line }: Slice): void {
    checkLength(this.pass.length);
    if (pass >= LIMITS.passes)
      throw badInput(`It has more than the limit of ${formatCount(LIMITS.passes)} launches.`);
    if (end < start) throw badInput(`Block ${block} ends before it starts. Was its end recorded?`);
    this.pass.push(pass);
    this.block.push(checkId('block id', block, LIMITS.bars - 1));
    this.sm.push(sm === undefined ? NONE : checkId('multiprocessor id', sm, LIMITS.multiprocessorId));
    this.phase.push(phase === undefined ? NONE : this.phaseNames.of(phase));
    if (line !== undefined) this.line.push(line);
    this.start.push(start);
    this.end.push(end);
  }

  /** A row whose times are both written as 0, which among absolute times is no moment at all. */
  addBlank(slice: Omit<Slice, 'start' | 'end'>): void {
    this.blank.add(this.pass.length);
    this.add({ ...slice, start: 0, end: 0 });
  }

  private describe(slices: number[] | Uint32Array): string {
    const [block, line] = [this.block.view(), this.line.view()];
    const named = [...slices]
      .slice(0, SLICES_NAMED)
      .map((at) => `block ${block[at]}${line[at] ? ` (line ${line[at]})` : ''}`);
    const more = slices.length - named.length;
    return named.join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
  }

  /** The slices whose start was left at 0, as in a buffer that a block never wrote to. */
  private unrecorded(absolute: boolean): Set<number> {
    if (absolute) return this.blank;
    const [start, end] = [this.start.view(), this.end.view()];
    const zeros: number[] = [];
    let [first, last, longest] = [Infinity, 0, 0];
    for (let at = 0; at < start.length; at++) {
      if (start[at] === 0) zeros.push(at);
      else {
        first = Math.min(first, start[at]!);
        last = Math.max(last, end[at]!);
        longest = Math.max(longest, end[at]! - start[at]!);
      }
    }
    if (longest === 0 || first <= UNSET_AFTER.durations * longest) return new Set();
    const remote = first > UNSET_AFTER.spans * (last - first);
    const unset = (at: number): boolean => end[at] === 0 || (remote && end[at]! >= first);
    return new Set(zeros.every(unset) ? zeros : []);
  }

  /** The slices in the timeline's order, without the unrecorded ones. */
  private recorded(absolute: boolean): Uint32Array {
    const order = orderBy(this.pass.view(), orderBy(this.block.view()));
    const unrecorded = this.unrecorded(absolute);
    if (unrecorded.size === 0) return order;
    const message = `Left out as unrecorded, for starting at 0, long before all the others: ${this.describe([...unrecorded])}.`;
    this.notes.push({ id: 'unrecorded', level: 'warning', message });
    return order.filter((slice) => !unrecorded.has(slice));
  }

  /** Views group all the bars by multiprocessor, or none. */
  private wholeColumn(sm: Uint32Array, firstSlices: Uint32Array): Uint32Array | undefined {
    if (!sm.includes(NONE)) return sm;
    if (sm.every((id) => id === NONE)) return undefined;
    const lacking = firstSlices.filter((_, bar) => sm[bar] === NONE);
    const message = `No multiprocessor is given for ${this.describe(lacking)}, so the ids of the other ${countOf(sm.length - lacking.length, 'block')} are not used. Fill in what is missing to group the blocks by multiprocessor.`;
    this.notes.push({ id: 'missing-sm', level: 'warning', message });
    return undefined;
  }

  /** A bar for each block, from its first slice's start to its last one's end, in the timeline's order. */
  toBars(repeats: 'join' | 'refuse', { isAbsolute }: TimeReader): ImportedBars {
    if (this.pass.length === 0) throw badInput('It holds no blocks.');
    const [pass, block, sm] = [this.pass.view(), this.block.view(), this.sm.view()];
    const [start, end] = [this.start.view(), this.end.view()];
    const order = this.recorded(isAbsolute);
    const barOfSlice = new Uint32Array(pass.length);
    const firstSlices = new Column(Uint32Array);
    for (let at = 0; at < order.length; at++) {
      const slice = order[at]!;
      const previous = order[Math.max(at - 1, 0)]!;
      if (at === 0 || pass[slice] !== pass[previous] || block[slice] !== block[previous])
        firstSlices.push(slice);
      else if (repeats === 'refuse') {
        throw badInput(
          `Block ${block[slice]} appears twice. Add a launch column to tell launches apart, or a phase column for parts of a block.`,
        );
      }
      barOfSlice[slice] = firstSlices.length - 1;
    }
    const firsts = firstSlices.view();
    const bars = {
      pass: gathered(pass, firsts),
      block: gathered(block, firsts),
      sm: new Uint32Array(firsts.length).fill(NONE),
      start: new Float64Array(firsts.length).fill(Infinity),
      end: new Float64Array(firsts.length).fill(-Infinity),
    };
    for (let at = 0; at < order.length; at++) {
      const slice = order[at]!;
      const bar = barOfSlice[slice]!;
      bars.sm[bar] = Math.min(bars.sm[bar]!, sm[slice]!);
      bars.start[bar] = Math.min(bars.start[bar]!, start[slice]!);
      bars.end[bar] = Math.max(bars.end[bar]!, end[slice]!);
    }
    const phases = this.phasesOf(order, barOfSlice, start, end);
    return { ...bars, sm: this.wholeColumn(bars.sm, firsts), phases };
  }

  private phasesOf(
    order: Uint32Array,
    bar: Uint32Array,
    start: Float64Array,
    end: Float64Array,
  ): Phases | undefined {
    if (this.phaseNames.size === 0) return undefined;
    const name = this.phase.view();
    const slices = name.includes(NONE) ? order.filter((slice) => name[slice] !== NONE) : order;
    return {
      names: [...this.phaseNames.keys()],
      bar: gathered(bar, slices),
      name: gathered(name, slices),
      start: gathered(start, slices),
      end: gathered(end, slices),
    };
  }
}
