/** What each clock can and cannot show. Every statistic of a timeline asks here first. */
import { formatShare, formatTime } from '../format';
import type { Clock, Timeline } from '../timeline';

/** Whether a bar's length is a time. */
export function showsDurations({ unit }: Timeline): boolean {
  return unit !== 'steps';
}

/** Whether bars that overlap stand for blocks that ran together. */
export function showsOverlap({ clock, unaligned }: Timeline): boolean {
  return clock !== 'replay' && !unaligned;
}

/** Whether latest end minus earliest start is a time that really passed. */
export function showsSpan(timeline: Timeline): boolean {
  return showsDurations(timeline) && showsOverlap(timeline);
}

/** False where clocking changed the kernel's time so much that the bars may not describe the plain run. */
export function isFaithful({ agreement }: Timeline): boolean {
  return agreement?.agrees ?? true;
}

export interface ClockDescription {
  /** Such as `Ticker clock`. */
  name: string;
  /** How the times were taken, as a sentence. */
  method: string;
  /** What must not be read from this timeline, a sentence each. */
  caveats: string[];
  /** The name, the step and what the bars are, for a caption: `Ticker clock, steps of 290 ns: real overlap`. */
  summary: string;
  /** The name, with what stamping cost where the card's own clock was read. */
  brief: string;
}

const CLOCKS: Record<Clock, { name: string; shows: string; method: string; caveat?: string }> = {
  ticker: {
    name: 'Ticker clock',
    shows: 'real overlap',
    method: 'One extra block counts in a loop, and every other block reads the count as it starts and ends.',
  },
  replay: {
    name: 'Replay clock',
    shows: 'solo durations, laid end to end',
    method: 'Each block was run and timed alone.',
    caveat: 'The bars show no overlap, and their total is a sum of solo durations, not a span.',
  },
  order: {
    name: 'Order clock',
    shows: 'real order and overlap, but no time',
    method: 'Each block draws a number from one counter as it starts and ends.',
    caveat: "A bar's length counts other blocks' starts and ends; it is not a time.",
  },
  hardware: {
    name: 'Hardware clock',
    shows: 'real overlap',
    method: "The kernel read the GPU's clock registers as each block started and ended.",
  },
};

/** Beyond this, stamping the barriers has changed the stages that it times. */
const FAITHFUL_STAGES = 1.25;

function caveatsOf({
  clock,
  unaligned,
  sm,
  joined,
  runs = 1,
  agreement,
  stagesRatio = 1,
}: Timeline): string[] {
  const drawnFrom = sm
    ? "each multiprocessor's bars are drawn from its own first start"
    : 'each bar is drawn from 0';
  return [
    CLOCKS[clock].caveat,
    unaligned && `Cycle counters are not aligned across multiprocessors, so ${drawnFrom}.`,
    joined &&
      clock !== 'replay' &&
      'The passes were clocked one by one: the gaps between them were not measured.',
    runs > 1 &&
      'The bars are from different runs, each of which stamped a share of the blocks, so overlap between shares is approximate.',
    agreement?.agrees === false &&
      `The clocked run took ${agreement.ratio.toFixed(2)} times as long as the plain run, so it may not show the plain run's schedule.`,
    stagesRatio > FAITHFUL_STAGES &&
      `Stamping the barriers made the launch ${stagesRatio.toFixed(2)} times as long, so short stages look longer than they are.`,
  ].filter((caveat) => typeof caveat === 'string');
}

export function describeClock(timeline: Timeline): ClockDescription {
  const { name, shows, method } = CLOCKS[timeline.clock];
  const { clock, resolution, unit, unaligned, runs = 1, agreement, stagesRatio } = timeline;
  const costOf = (ratio: number): string => formatShare(Math.max(0, ratio - 1));
  const cost = clock === 'hardware' && agreement ? `; stamping cost ${costOf(agreement.ratio)}` : '';
  const stages = stagesRatio
    ? ` Each bar is split at its barriers as the cycle counter split that block in another run, which cost ${costOf(stagesRatio)}.`
    : '';
  const step = resolution && showsDurations(timeline) ? `, steps of ${formatTime(resolution, unit)}` : '';
  const pieced = runs > 1 ? `, put together from ${runs} runs` : '';
  const summary = `${name}${step}${pieced}: ${unaligned ? 'durations only, from unaligned cycle counters' : shows}${cost}`;
  return { name, method: method + stages, caveats: caveatsOf(timeline), summary, brief: name + cost };
}
