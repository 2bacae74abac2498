/** Findings from the block clocks. Each pass is judged by itself, since passes do different work. */
import { byDuration, durationsOf, extentOf, passTimelines, spanOf, totalOf } from '../analysis/bars';
import { isFaithful } from '../analysis/clock';
import { imbalance, type Imbalance } from '../analysis/imbalance';
import { peakInFlight, tailOf } from '../analysis/in-flight';
import { durationNoise, LEAST_STEPS } from '../analysis/noise';
import { countOf, formatCount, formatFigure, formatShare, formatTime } from '../format';
import type { Profile } from '../profile';
import type { Timeline } from '../timeline';
import type { Advice } from './finding';

/** A straggler takes this many times as long as the blocks it is set against. */
const STRAGGLER_FACTOR = 3;
/** Less is enough where the timeline shows the device waiting for them. */
const AWAITED_FACTOR = 2;
/** Less than this share of the span is not what holds a kernel back. */
const NOTABLE_SHARE = 0.15;
/** The same for a replay's sum, where an odd slow block is as likely to be the host's doing. */
const NOTABLE_SOLO_SHARE = 0.05;

function judgePasses(
  profile: Profile,
  judge: (pass: Timeline, noise: number) => Advice | undefined,
): Advice | undefined {
  const { timeline, passes } = profile;
  if (!timeline || timeline.assumedBlocks || !isFaithful(timeline)) return undefined;
  const whole = extentOf(timeline)[1];
  const parts = passTimelines(timeline);
  for (const part of parts) {
    const [from, to] = extentOf(part);
    const found =
      to - from >= (NOTABLE_SHARE * whole) / parts.length
        ? judge(part, durationNoise({ ...profile, timeline: part }))
        : undefined;
    if (!found) continue;
    return passes.length > 1
      ? { ...found, title: `${found.title} in ${passes[part.pass[0]!]!.name}` }
      : found;
  }
  return undefined;
}

/** How many blocks the device holds at once, where the launch has more and fills at most half of its last wave. */
function placesOfPartWave(pass: Timeline): number | undefined {
  // The ticker takes one place, which would push a block of each full wave into a last wave of its own making.
  const places = peakInFlight(pass)! + Number(pass.clock === 'ticker');
  const left = pass.start.length % places;
  return pass.start.length > places && left > 0 && left <= places / 2 ? places : undefined;
}

interface SlowBlocks {
  count: number;
  factor: number;
  /** What they are set against. */
  usual: number;
  usualName: string;
  /** Their time beyond `usual`, summed. */
  excess: number;
}

function slowerThan(
  pass: Timeline,
  noise: number,
  factor: number,
  usual: number,
  usualName: string,
): SlowBlocks {
  const threshold = Math.max(factor * usual, usual + noise);
  let [count, excess] = [0, 0];
  for (const duration of durationsOf(pass)) {
    if (duration < threshold || duration === 0) continue;
    count++;
    excess += duration - usual;
  }
  return { count, factor, usual, usualName, excess };
}

/**
 * Either a few blocks stand out from the median, or the work is so spread that a fifth dwarf the fastest fifth.
 * Blocks that share a multiprocessor even out each other's durations, so a smaller spread counts where it leaves
 * a tail that the number of blocks does not explain.
 */
function slowBlocks(
  pass: Timeline,
  noise: number,
  { blocks, median, longest, tail }: Imbalance,
): SlowBlocks | undefined {
  const outliers = slowerThan(pass, noise, STRAGGLER_FACTOR, median, 'the median');
  if (outliers.count > 0) return outliers;
  if (longest < 1.5 * median) return undefined;
  const fifth = durationsOf(pass)[byDuration(pass)[Math.floor(blocks / 5)]!]!;
  const awaited = tail && tail.share >= NOTABLE_SHARE && !placesOfPartWave(pass);
  const spread = slowerThan(
    pass,
    noise,
    awaited ? AWAITED_FACTOR : STRAGGLER_FACTOR,
    fifth,
    blocks < 5 ? 'the shortest' : 'what the fastest fifth take',
  );
  return spread.count >= blocks / (awaited ? 10 : 5) ? spread : undefined;
}

function stragglersOf(pass: Timeline, noise: number): Advice | undefined {
  const spread = imbalance(pass);
  const slow = spread && slowBlocks(pass, noise, spread);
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
      `${alone}${formatCount(slow.count)} of ${countOf(blocks, 'block')} ${slow.count === 1 ? 'takes' : 'take'} at least ${slow.factor} times ${slow.usualName}, ${time(slow.usual)}; block ${formatCount(block)} takes ${time(longest)}.${waiting} ` +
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

function tailWaveOf(pass: Timeline, noise: number): Advice | undefined {
  const tail = tailOf(pass);
  if (!tail || tail.share < NOTABLE_SHARE || stragglersOf(pass, noise)) return undefined;
  if (tail.duration < LEAST_STEPS * (pass.resolution ?? 0)) return undefined;
  const { start, end } = pass;
  const places = placesOfPartWave(pass);
  if (!places) return undefined;

  const firstEnd = end.reduce((a, b) => Math.min(a, b));
  const last = [...start.keys()].filter((bar) => end[bar]! > tail.start + tail.duration / 2);
  if (last.filter((bar) => start[bar]! >= firstEnd).length <= last.length / 2) return undefined;
  return {
    id: 'tail-wave',
    level: 'warning',
    title: 'A part-filled last wave',
    message:
      `The device held ${countOf(places, 'block')} at once, so ${formatCount(start.length)} make ${formatFigure(start.length / places)} waves, and for the last ${formatShare(tail.share)} of the span under half of those places are in use. ` +
      `Launch a multiple of ${formatCount(places)} blocks, or many more and smaller ones.`,
    modelled: false,
    show: {
      pane: 'timeline',
      selection: { pass: pass.pass[0]!, block: pass.block[last.at(-1)!]! },
      range: [Math.max(extentOf(pass)[0], tail.start - tail.duration), tail.start + tail.duration],
      layout: { rows: 'lanes', sort: 'start' },
    },
  };
}

export function stragglers(profile: Profile): Advice | undefined {
  return judgePasses(profile, stragglersOf);
}

export function tailWave(profile: Profile): Advice | undefined {
  return judgePasses(profile, tailWaveOf);
}

export function unalignedClocks({ timeline }: Profile): Advice | undefined {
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
