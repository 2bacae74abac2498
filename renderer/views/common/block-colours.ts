/** The colour of each block, the same in the grid and on the timeline. */
import { sum } from 'd3';
import {
  barOf,
  durationNoise,
  durationsDiffer,
  durationsOf,
  imbalance,
  showsDurations,
  showsOverlap,
} from '../../../core/profile/analysis';
import { cached } from '../../../core/profile/analysis/cached';
import { formatCount, formatFigure, formatTime } from '../../../core/profile/format';
import { volume, type BlockRef } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { blockPartials } from '../../../core/profile/stages/block-results';
import type { Timeline } from '../../../core/profile/timeline';
import type { ColourBy } from '../chart';
import type { Theme } from '../theme';
import type { Legend } from './legend';
import { RAMP_STEPS, rampOf, rampStep } from './ramp';

export const COLOUR_BY_LABELS: Record<ColourBy, string> = {
  duration: 'Duration',
  start: 'Start',
  partial: 'Partial sum',
  sm: 'Multiprocessor',
  work: 'Had work',
};

export interface BlockColours {
  /** What was asked for, or the first choice that the profile can give; none if it can give none. */
  by: ColourBy | undefined;
  /** The ramp, and then the colour of a block that has no value. */
  palette: string[];
  /** For each bar of the timeline, an index into `palette`. */
  bars: Uint8Array;
  /** An index into `palette`. */
  indexOf(ref: BlockRef): number;
  legend?: Legend;
}

const ALIKE = 'alike, within noise';
const NO_VALUE = RAMP_STEPS;
const NOISES_ACROSS_RAMP = 3;

/** What this profile's blocks can be coloured by. */
export function colourChoices(profile: Profile): ColourBy[] {
  const { timeline } = profile;
  const offered: Record<ColourBy, boolean> = {
    duration: timeline !== undefined,
    start: timeline !== undefined && showsOverlap(timeline),
    partial: blockPartials(profile).length > 0,
    sm: timeline?.sm !== undefined,
    work: profile.counts?.passes.some(({ idleRuns }) => idleRuns) ?? false,
  };
  return (Object.keys(offered) as ColourBy[]).filter((by) => offered[by]);
}

export function blockColours(profile: Profile, wanted: ColourBy | undefined, theme: Theme): BlockColours {
  const choices = colourChoices(profile);
  const by = choices.find((choice) => choice === wanted) ?? choices[0];
  const ramp = rampOf(theme);
  const palette = [...ramp, theme.idle];
  const { timeline } = profile;
  if (!by) return { by, palette, bars: new Uint8Array(), indexOf: () => NO_VALUE };
  if (by === 'work') return workColours(profile, palette);

  const values = by === 'partial' ? blockPartials(profile) : barValues(profile, by);
  const [min, max] = by === 'duration' ? durationDomain(profile) : domainOf(values);
  const steps = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++)
    steps[i] = Number.isNaN(values[i]) ? NO_VALUE : rampStep(values[i]!, min, max);
  const format = formatterFor(by, timeline);
  const title = by === 'duration' && timeline!.unit === 'steps' ? 'Length' : COLOUR_BY_LABELS[by];
  const [low, high] =
    by === 'duration' && durationsAlike(profile) ? [ALIKE, ALIKE] : [format(min), format(max)];
  const legend = { title, colours: ramp, low, high };
  if (by !== 'partial') {
    return {
      by,
      palette,
      legend,
      bars: steps,
      indexOf: (ref) => steps[barOf(timeline!, ref) ?? -1] ?? NO_VALUE,
    };
  }
  const indexOf = ({ pass, block }: BlockRef): number => (pass === 0 ? (steps[block] ?? NO_VALUE) : NO_VALUE);
  return { by, palette, legend, bars: barsOf(profile, indexOf), indexOf };
}

function barsOf({ timeline }: Profile, indexOf: BlockColours['indexOf']): Uint8Array {
  return Uint8Array.from(timeline?.block ?? [], (block, bar) =>
    indexOf({ pass: timeline!.pass[bar]!, block }),
  );
}

/** The blocks that touched memory in the counted run, against those that touched none. */
function workColours(profile: Profile, palette: string[]): BlockColours {
  const worked = RAMP_STEPS >> 1;
  const shades = profile.passes.map(({ blocks }) => new Uint8Array(volume(blocks)).fill(worked));
  for (const { pass, idleRuns = [] } of profile.counts!.passes)
    for (const [first, last] of idleRuns) shades[pass]?.fill(NO_VALUE, first, last + 1);
  const idle = sum(profile.counts!.passes, ({ idleBlocks }) => idleBlocks);
  const legend = [
    {
      label: `${formatCount(sum(shades, ({ length }) => length) - idle)} had work`,
      colour: palette[worked]!,
    },
    { label: `${formatCount(idle)} had none`, colour: palette[NO_VALUE]! },
  ];
  const indexOf = ({ pass, block }: BlockRef): number => shades[pass]?.[block] ?? NO_VALUE;
  return { by: 'work', palette, legend, bars: barsOf(profile, indexOf), indexOf };
}

/** The durations, with those that only noise parts from the median set to it, so that no block stands out by chance. */
function durationsBeyondNoise(profile: Profile): ArrayLike<number> {
  const durations = durationsOf(profile.timeline!);
  const [median, noise] = [imbalance(profile.timeline!)?.median, durationNoise(profile)];
  if (median === undefined || noise === 0) return durations;
  return durations.map((duration) => (Math.abs(duration - median) <= noise / 2 ? median : duration));
}

function barValues(profile: Profile, by: Exclude<ColourBy, 'partial' | 'work'>): ArrayLike<number> {
  if (by === 'duration') return durationsBeyondNoise(profile);
  return by === 'start' ? profile.timeline!.start : profile.timeline!.sm!;
}

function domainOf(values: ArrayLike<number>): [min: number, max: number] {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i]! < min) min = values[i]!;
    if (values[i]! > max) max = values[i]!;
  }
  return [min, max];
}

/** Whether the blocks took equally long, as far as the clock can tell. Their differences must not look like a pattern. */
export function durationsAlike(profile: Profile): boolean {
  const { timeline } = profile;
  return (
    timeline !== undefined &&
    timeline.start.length > 1 &&
    showsDurations(timeline) &&
    !durationsDiffer(profile)
  );
}

/**
 * The durations at the ramp's ends: one and the same where all are alike, and otherwise so far apart that noise
 * looks as small as it is.
 */
export const durationDomain = cached((profile: Profile): [min: number, max: number] => {
  const timeline = profile.timeline!;
  const [min, max] = domainOf(durationsOf(timeline));
  if (min === max || durationsAlike(profile)) return [min, min];
  const least = showsDurations(timeline) ? NOISES_ACROSS_RAMP * durationNoise(profile) : 0;
  const from = Math.max(0, (min + max - least) / 2);
  return max - min >= least ? [min, max] : [from, from + least];
});

function formatterFor(by: ColourBy, timeline: Timeline | undefined): (value: number) => string {
  if (by === 'sm') return formatCount;
  if (by === 'partial')
    return (value) => (Number.isInteger(value) ? formatCount(value) : formatFigure(value));
  return (value) => formatTime(value, timeline!.unit);
}
