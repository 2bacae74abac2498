/** Findings from the block clocks. Each pass is judged by itself, since passes do different work. */
import {
  byDuration,
  durationsOf,
  extentOf,
  imbalance,
  isFaithful,
  passTimelines,
  peakInFlight,
  spanOf,
  tailOf,
  totalOf,
  type Imbalance,
} from '../analysis';
import { countOf, formatCount, formatFigure, formatShare, formatTime } from '../format';
import type { Profile } from '../profile';
import type { Timeline } from '../timeline';
import type { Finding } from './finding';

/** A straggler takes this many times as long as the blocks it is set against. */
const STRAGGLER_FACTOR = 3;
/** A difference of fewer steps of the clock may be its rounding. */
const LEAST_STEPS = 4;
/** Less than this share of the span is not what holds a kernel back. */
const NOTABLE_SHARE = 0.15;
/** The same for a replay's sum, where an odd slow block is as likely to be the host's doing. */
const NOTABLE_SOLO_SHARE = 0.05;

function judgePasses(profile: Profile, judge: (pass: Timeline) => Finding | undefined): Finding | undefined {
  const { timeline, passes } = profile;
  if (!timeline || !isFaithful(timeline)) return undefined;
  const whole = extentOf(timeline)[1];
  const parts = passTimelines(timeline);
  for (const part of parts) {
    const [from, to] = extentOf(part);
    const found = to - from >= (NOTABLE_SHARE * whole) / parts.length ? judge(part) : undefined;
    if (!found) continue;
    return passes.length > 1
      ? { ...found, title: `${found.title} in ${passes[part.pass[0]!]!.name}` }
      : found;
  }
  return undefined;
}

interface SlowBlocks {
  count: number;
  /** What they are set against. */
  usual: number;
  usualName: string;
  /** Their time beyond `usual`, summed. */
  excess: number;
}

function slowerThan(pass: Timeline, usual: number, usualName: string): SlowBlocks {
  const threshold = Math.max(STRAGGLER_FACTOR * usual, usual + LEAST_STEPS * (pass.resolution ?? 0));
  const slow = durationsOf(pass).filter((duration) => duration >= threshold && duration > 0);
  const excess = slow.reduce((sum, duration) => sum + duration - usual, 0);
  return { count: slow.length, usual, usualName, excess };
}

/** Either a few blocks stand out from the median, or the work is so spread that a fifth dwarf the fastest fifth. */
function slowBlocks(pass: Timeline, { blocks, median, longest }: Imbalance): SlowBlocks | undefined {
  const outliers = slowerThan(pass, median, 'the median');
  if (outliers.count > 0) return outliers;
  if (longest < 1.5 * median) return undefined;
  const fifth = durationsOf(pass)[byDuration(pass)[Math.floor(blocks / 5)]!]!;
  const spread = slowerThan(pass, fifth, 'what the fastest fifth take');
  return spread.count >= blocks / 5 ? spread : undefined;
}

function stragglersOf(pass: Timeline): Finding | undefined {
  const spread = imbalance(pass);
  const slow = spread && slowBlocks(pass, spread);
  if (!slow) return undefined;
  const { blocks, longest, slowest, tail } = spread;
  if (longest - slow.usual < NOTABLE_SHARE * (spanOf(pass) ?? 0)) return undefined;
  if (pass.clock === 'replay' && slow.excess < NOTABLE_SOLO_SHARE * totalOf(pass)!) return undefined;

  const time = (value: number): string => formatTime(value, pass.unit);
  const { pass: passIndex, block } = slowest[0]!;
  const alone = pass.clock === 'replay' ? 'Run alone, ' : '';
  const waiting =
    tail && tail.share >= NOTABLE_SHARE
      ? ` For the last ${formatShare(tail.share)} of the span, under half as many blocks run as at the peak.`
      : '';
  return {
    id: 'stragglers',
    level: 'warning',
    title: 'Some blocks take far longer',
    message:
      `${alone}${formatCount(slow.count)} of ${countOf(blocks, 'block')} ${slow.count === 1 ? 'takes' : 'take'} at least ${STRAGGLER_FACTOR} times ${slow.usualName}, ${time(slow.usual)}; block ${block} takes ${time(longest)}.${waiting} ` +
      'Cut the work into smaller, even pieces, or start the long blocks first.',
    modelled: false,
    show: {
      pane: 'timeline',
      selection: { pass: passIndex, block },
      layout: { rows: 'blocks', sort: 'duration' },
      colourBy: 'duration',
    },
  };
}

function tailWaveOf(pass: Timeline): Finding | undefined {
  const tail = tailOf(pass);
  if (!tail || tail.share < NOTABLE_SHARE || stragglersOf(pass)) return undefined;
  if (tail.duration < LEAST_STEPS * (pass.resolution ?? 0)) return undefined;
  const { start, end } = pass;
  const peak = peakInFlight(pass)!;
  const waves = Math.ceil(start.length / peak);
  // The ticker takes one place, which pushes a block of each full wave into a last wave of its own making.
  if (waves < 2 || (pass.clock === 'ticker' && start.length <= (waves - 1) * (peak + 1))) return undefined;

  const firstEnd = end.reduce((a, b) => Math.min(a, b));
  const last = [...start.keys()].filter((bar) => end[bar]! > tail.start + tail.duration / 2);
  if (last.filter((bar) => start[bar]! >= firstEnd).length <= last.length / 2) return undefined;
  return {
    id: 'tail-wave',
    level: 'warning',
    title: 'A part-filled last wave',
    message:
      `At most ${countOf(peak, 'block')} ran at once, so ${formatCount(start.length)} make ${formatFigure(start.length / peak)} waves, and for the last ${formatShare(tail.share)} of the span under half of those places are in use. ` +
      `Launch a multiple of ${formatCount(peak)} blocks, or many more and smaller ones.`,
    modelled: false,
    show: {
      pane: 'timeline',
      selection: { pass: pass.pass[0]!, block: pass.block[last.at(-1)!]! },
      range: [Math.max(extentOf(pass)[0], tail.start - tail.duration), tail.start + tail.duration],
      layout: { rows: 'lanes', sort: 'start' },
    },
  };
}

export function stragglers(profile: Profile): Finding | undefined {
  return judgePasses(profile, stragglersOf);
}

export function tailWave(profile: Profile): Finding | undefined {
  return judgePasses(profile, tailWaveOf);
}

export function unalignedClocks({ timeline }: Profile): Finding | undefined {
  if (!timeline?.unaligned) return undefined;
  const longest = formatTime(imbalance(timeline)?.longest ?? 0, timeline.unit);
  return {
    id: 'unaligned-clocks',
    level: 'warning',
    title: 'Cycle counters are not aligned',
    message:
      'Each multiprocessor counts cycles for itself, so latest end minus earliest start is meaningless across them. ' +
      `Each block's own duration is sound: the longest is ${longest}. For a span and real overlap, record %globaltimer, as gridfold.cuh does.`,
    modelled: false,
    show: { pane: 'timeline', layout: { rows: timeline.sm ? 'sm' : 'blocks', sort: 'id' } },
  };
}
