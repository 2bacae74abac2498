/** The timeline in words, for its ruler, its captions, its tooltips and screen readers. */
import {
  describeClock,
  extentOf,
  imbalance,
  peakInFlight,
  spanOf,
  type Imbalance,
} from '../../../core/profile/analysis';
import {
  countOf,
  formatCount,
  formatNs,
  formatShare,
  formatTime,
  timeScale,
} from '../../../core/profile/format';
import { unflatten, type BlockRef } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { languageOf } from '../../../core/profile/stages';
import type { Timeline, TimeUnit } from '../../../core/profile/timeline';

export interface Figure {
  label: string;
  value: string;
  /** What the label means, where that is not plain. */
  meaning?: string;
}

/** `Block 12`, `Block 19 (3, 2)`, `Block 0 of pass 2`. */
export function blockName({ passes }: Profile, { pass, block }: BlockRef): string {
  const blocks = passes[pass]?.blocks ?? [1, 1, 1];
  const dimensions = blocks[2] > 1 ? 3 : blocks[1] > 1 ? 2 : 1;
  const place = dimensions > 1 ? ` (${unflatten(block, blocks).slice(0, dimensions).join(', ')})` : '';
  return `Block ${formatCount(block)}${place}${passes.length > 1 ? ` of pass ${pass + 1}` : ''}`;
}

/** A moment, with as many digits as tell it from another that lies `apart` away. */
export function formatMoment(time: number, apart: number, unit: TimeUnit): string {
  const [factor, symbol] = timeScale(time);
  const decimals = Math.ceil(Math.log10(factor / Math.max(1, apart / 10)));
  const digits = decimals + Math.ceil(Math.log10(time / factor));
  return unit === 'ns' && digits > 3
    ? `${(time / factor).toFixed(decimals)} ${symbol}`
    : formatTime(time, unit);
}

/** What the stretch from the first bar to the last stands for, from the fullest wording to the shortest. */
export function extentWordings(profile: Profile): string[] {
  const { timeline, timing, passes } = profile;
  const { clock, unit, unaligned, joined, runs = 1 } = timeline!;
  const length = formatTime(extentOf(timeline!)[1], unit);
  const beside = timing
    ? `; ${passes.length > 1 || languageOf(profile) === 'cuda' ? 'whole launch' : 'whole pass'} ${formatNs(timing.kernelNs.median)}`
    : '';
  const [full, brief] =
    clock === 'replay'
      ? [`sum of solo durations = ${length} (not a span)`, `solo sum ${length}`]
      : unaligned
        ? ['durations only, the counters are not aligned', 'unaligned counters']
        : unit === 'steps'
          ? ['order and overlap only, no time', 'no time']
          : [
              `latest end − earliest start = ${length}${joined ? ', without the gaps between passes' : ''}`,
              `span ${length}${joined ? ', passes joined' : ''}`,
            ];
  const pieced = runs > 1 ? `, from ${runs} runs` : '';
  const name = describeClock(timeline!).name + pieced;
  return [`${name}: ${full}${beside}`, `${name}: ${brief}${beside}`, `${name}: ${brief}`, brief + pieced];
}

/** One sentence for those who cannot see the picture. */
export function describeTimeline(profile: Profile): string {
  return `${countOf(profile.timeline!.start.length, 'block')}. ${extentWordings(profile)[0]}.`;
}

function wholeRunFigures(timeline: Timeline): Figure[] {
  const span = spanOf(timeline);
  const peak = peakInFlight(timeline);
  return [
    ...(span === undefined
      ? []
      : [{ label: 'Span', value: formatTime(span, timeline.unit), meaning: 'Latest end − earliest start' }]),
    ...(peak === undefined ? [] : [{ label: 'Most in flight', value: formatCount(peak) }]),
  ];
}

export function durationFigures({ median, p99, longest }: Imbalance, { unit }: Timeline): Figure[] {
  return [
    { label: 'Median block', value: formatTime(median, unit) },
    { label: '99th percentile', value: formatTime(p99, unit) },
    { label: 'Longest block', value: formatTime(longest, unit) },
  ];
}

/** `Median block 163 µs, 99th percentile 316 µs, longest block 811 µs.` Nothing for a lone block. */
export function imbalanceSentence(timeline: Timeline): string | undefined {
  const spread = imbalance(timeline);
  if (!spread || spread.blocks === 1) return undefined;
  const figures = durationFigures(spread, timeline).map(
    ({ label, value }, index) => `${index > 0 ? label.toLowerCase() : label} ${value}`,
  );
  const tail = spread.tail?.share ? `; the tail is ${formatShare(spread.tail.share)} of the span` : '';
  return `${figures.join(', ')}${tail}.`;
}

/** The figures of a whole timeline, leaving out those that its clock cannot give. */
export function timelineFigures(timeline: Timeline, spread: Imbalance | undefined): Figure[] {
  const meaning = 'The end of the run, once fewer than half of the most blocks in flight are left';
  return [
    ...(spread ? durationFigures(spread, timeline) : []),
    ...(spread?.tail ? [{ label: 'Tail', value: `${formatShare(spread.tail.share)} of span`, meaning }] : []),
    ...wholeRunFigures(timeline),
    { label: 'Blocks', value: formatCount(timeline.start.length) },
  ];
}

export function barFigures(timeline: Timeline, bar: number): Figure[] {
  const { unit, sm, clock, phases } = timeline;
  const [start, end] = [timeline.start[bar]!, timeline.end[bar]!];
  if (clock === 'replay') return [{ label: 'Solo duration', value: formatTime(end - start, unit) }];
  const figures: Figure[] = [
    { label: unit === 'steps' ? 'Length' : 'Duration', value: formatTime(end - start, unit) },
    { label: 'Start', value: formatMoment(start, end - start, unit) },
    { label: 'End', value: formatMoment(end, end - start, unit) },
    ...(sm ? [{ label: 'Multiprocessor', value: `${sm[bar]}` }] : []),
  ];
  for (
    let at = phases?.bar.indexOf(bar) ?? -1;
    at >= 0 && figures.length < 16;
    at = phases!.bar.indexOf(bar, at + 1)
  ) {
    figures.push({
      label: phases!.names[phases!.name[at]!]!,
      value: formatTime(phases!.end[at]! - phases!.start[at]!, unit),
    });
  }
  return figures;
}
