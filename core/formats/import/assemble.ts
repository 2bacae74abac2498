/** The step that every importer ends with: bars in a file's own times become a Profile. */
import { badInput } from '../../profile/errors';
import { formatCount, formatTime } from '../../profile/format';
import { volume, type Pass } from '../../profile/launch';
import type { Note, Profile } from '../../profile/profile';
import type { Timeline } from '../../profile/timeline';
import { LIMITS } from '../limits';
import type { ImportedBars } from './slices';
import type { TimeReader } from './times';

/** With fewer bars, a common divisor of their times may be chance. */
const BARS_TO_SHOW_A_STEP = 8;

const ASSUMED_BLOCKS: Note = {
  id: 'assumed-blocks',
  level: 'warning',
  message:
    'Nothing in this file says that its tracks or rows are the blocks of a GPU kernel. Each is drawn as one, but no advice is given. If they are blocks, name them: args.block in a Chrome trace, or a block column in a table.',
};

/** What Gridfold's own exports say of their timeline. */
export type ClockFacts = Partial<
  Pick<Timeline, 'clock' | 'resolution' | 'joined' | 'runs' | 'assumedBlocks' | 'agreement'>
>;

export interface Import {
  title: string;
  bars: ImportedBars;
  times: TimeReader;
  /** By pass index. Whatever is absent is worked out from the bars. */
  passes?: Partial<Pass>[];
  facts?: ClockFacts;
  notes?: Note[];
}

const least = (values: Float64Array): number => values.reduce((a, b) => Math.min(a, b));
const greatest = (values: Float64Array): number => values.reduce((a, b) => Math.max(a, b));

/** Cycles can be compared only where all bars are known to come from one counter. */
function isUnaligned({ bars: { sm, start }, times }: Import): boolean {
  return times.unit === 'cycles' && (sm ? sm.some((id) => id !== sm[0]) : start.length > 1);
}

/** The time that each bar is counted from: the first start on its counter. */
function originsOf({ start, sm }: ImportedBars, unaligned: boolean): Float64Array {
  if (!unaligned) return new Float64Array(start.length).fill(least(start));
  if (!sm) return start.slice();
  const firsts = new Float64Array(LIMITS.multiprocessorId + 1).fill(Infinity);
  sm.forEach((id, bar) => (firsts[id] = Math.min(firsts[id]!, start[bar]!)));
  return start.map((_, bar) => firsts[sm[bar]!]!);
}

function rebase({ start, end, phases }: ImportedBars, origins: Float64Array): void {
  origins.forEach((origin, bar) => {
    start[bar]! -= origin;
    end[bar]! -= origin;
  });
  phases?.bar.forEach((bar, phase) => {
    phases.start[phase]! -= origins[bar]!;
    phases.end[phase]! -= origins[bar]!;
  });
}

/** The greatest common divisor of the times, such as `%globaltimer`'s 32 ns. */
export function stepOf({ start, end }: Pick<Timeline, 'start' | 'end'>): number | undefined {
  if (start.length < BARS_TO_SHOW_A_STEP) return undefined;
  let step = 0;
  for (const times of [end, start]) {
    for (let time of times) {
      if (!Number.isInteger(time)) return undefined;
      if (step > 0 && Number.isInteger(time / step)) continue;
      while (time > 0) [step, time] = [time, step % time];
      if (step === 1) return undefined;
    }
  }
  return step || undefined;
}

function passesOf({ pass, block }: ImportedBars, known: Partial<Pass>[]): Pass[] {
  const counts = new Array<number>(Math.max(pass.at(-1)! + 1, known.length)).fill(1);
  pass.forEach((index, bar) => (counts[index] = block[bar]! + 1));
  return counts.map((count, index) => {
    const { name, blocks = [count, 1, 1] as const, threads } = known[index] ?? {};
    if (volume(blocks) < count)
      throw badInput(`Block ${count - 1} is outside its grid of ${formatCount(volume(blocks))}.`);
    if (volume(blocks) > LIMITS.bars || (threads && volume(threads) > LIMITS.threads)) {
      throw badInput(
        `A launch may have ${formatCount(LIMITS.bars)} blocks of ${formatCount(LIMITS.threads)} threads at most.`,
      );
    }
    return {
      name: name || (counts.length > 1 ? `launch ${index}` : 'kernel'),
      blocks,
      ...(threads && { threads }),
    };
  });
}

function coarseNote({ start, end, resolution, unit }: Timeline): Note[] {
  if (!resolution) return [];
  const short = end.reduce((count, time, bar) => count + Number(time - start[bar]! <= 3 * resolution), 0);
  if (short < start.length / 2) return [];
  const message =
    `All times are multiples of ${formatTime(resolution, unit)}, which is coarse for blocks this short. ` +
    'Either the clock has such steps, or a spreadsheet rounded the times to 15 digits.';
  return [{ id: 'coarse-times', level: 'warning', message }];
}

function missingNote(passes: Pass[], { start }: ImportedBars): Note[] {
  const launched = passes.reduce((sum, { blocks }) => sum + volume(blocks), 0);
  if (start.length === launched) return [];
  const message = `The file has times for ${formatCount(start.length)} of ${formatCount(launched)} blocks. The figures describe only those.`;
  return [{ id: 'missing-blocks', level: 'warning', message }];
}

function naiveSpanNote(cycles: number): Note {
  const message = `Taken across the unaligned counters, latest end minus earliest start would be ${formatTime(cycles, 'cycles')}, which means nothing.`;
  return { id: 'naive-span', level: 'info', message };
}

export function assemble(imported: Import): Profile {
  const { title, bars, times, passes = [], facts, notes = [] } = imported;
  const naiveSpan = greatest(bars.end) - least(bars.start);
  if (times.isAbsolute && bars.end.every((end, bar) => end === bars.start[bar])) {
    throw badInput(
      'Every block ends as it starts. If a spreadsheet rounded the times, as to 1.79819E+18, use the original file.',
    );
  }
  const unaligned = isUnaligned(imported);
  rebase(bars, originsOf(bars, unaligned));
  const timeline: Timeline = {
    ...bars,
    ...facts,
    clock: facts?.clock ?? 'hardware',
    unit: times.unit,
    resolution: facts?.resolution ?? (times.isAbsolute ? stepOf(bars) : undefined),
    ...(unaligned && { unaligned }),
  };
  const launches = passesOf(bars, passes);
  return {
    kind: 'profile',
    title,
    origin: 'import',
    passes: launches,
    timeline,
    traces: [],
    notes: [
      ...(facts?.assumedBlocks ? [ASSUMED_BLOCKS] : []),
      ...notes,
      ...(passes.some(({ blocks }) => blocks) ? missingNote(launches, bars) : []),
      ...(times.isAbsolute ? coarseNote(timeline) : []),
      ...(unaligned && naiveSpan > greatest(bars.end) ? [naiveSpanNote(naiveSpan)] : []),
    ],
  };
}
