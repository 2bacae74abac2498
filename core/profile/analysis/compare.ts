import { badInput } from '../errors';
import { errorsOf } from '../findings';
import { formatCount, formatFigure, formatShare, formatTime } from '../format';
import { emulatedBy, volume } from '../launch';
import type { Profile } from '../profile';
import { kernelTotals, launchesOf, type Survey } from '../survey';
import type { Timeline, TimeUnit } from '../timeline';
import { extentOf } from './bars';
import { isFaithful, showsDurations } from './clock';
import type { Interleaving } from './interleave';
import { driftBetween, LEAST_DRIFT, timerStep } from './noise';
import { areOtherPrograms, describeChanges, findingChanges, flawOf, type FindingChanges } from './rivals';

const ENOUGH_SAMPLES = 5;
/** Where noise could hide a larger change than this, `same` is no finding. */
const SETTLED_MARGIN = 0.1;

const METRICS = {
  kernel: 'median kernel time',
  span: 'span',
  total: 'sum of solo durations',
  launches: 'total time of the launches',
  stretch: 'longest stretch on one cycle counter',
};

export interface Comparison extends FindingChanges {
  metric: keyof typeof METRICS;
  unit: TimeUnit;
  old: number;
  new: number;
  /** new ÷ old − 1: above 0 is slower. */
  change: number;
  /** The largest change in that direction that noise and drift explain; 0 for traces, whose noise is unknown. */
  margin: number;
  /** `none` where it took less time, but is wrong or did another job. */
  verdict: 'faster' | 'slower' | 'same' | 'none';
  /** Whether they are different programs. No findings are then said to have come or gone. */
  otherProgram: boolean;
  /** False where the verdict is `same` only because the runs are too unsteady to show a change. */
  settled: boolean;
  /** Where the two were timed interleaved, in how many rounds. */
  rounds?: number;
  /** What either kernel emulates. The verdict then holds for WebGPU alone. */
  emulated?: string;
  /** The verdict in a few words: `2.10× faster`, `4.2% slower`, `no change beyond the noise`. */
  headline: string;
  /** The verdict with its figures, then the errors and advice that came or went. */
  summary: string;
  /** Why the two may not be comparable, a sentence each. */
  caveats: string[];
}

type Figures = Pick<Comparison, 'metric' | 'unit' | 'old' | 'new' | 'margin' | 'caveats'>;

function byKernelTime(before: Profile, after: Profile, interleaving?: Interleaving): Figures {
  const [a, b] = [before.timing!, after.timing!];
  const times = { metric: 'kernel', unit: 'ns', old: a.kernelNs.median, new: b.kernelNs.median } as const;
  const change = times.new / times.old - 1;
  if (interleaving) {
    // The change stands where the rounds' bounds leave out 0.
    const slack = change < 0 ? interleaving.high - change : change - interleaving.low;
    return { ...times, margin: Math.max(slack, timerStep(a, b), LEAST_DRIFT), caveats: [] };
  }
  const drift = driftBetween(
    a,
    b,
    [before, after].some(({ device }) => device?.software),
  );
  const few = Math.min(a.kernelNs.samples, b.kernelNs.samples) < ENOUGH_SAMPLES;
  return {
    ...times,
    margin: change < 0 ? drift / (1 + drift) : drift,
    caveats: few ? [`One has fewer than ${ENOUGH_SAMPLES} samples, too few to judge its noise.`] : [],
  };
}

function byLaunches(before: Survey, after: Survey): Figures {
  const total = (survey: Survey): number => kernelTotals(survey).reduce((sum, { ns }) => sum + ns, 0);
  const counts = [before, after].map((survey) => formatCount(launchesOf(survey).length));
  const caveats = ['Each launch was timed once, so the noise is not known.'];
  if (counts[0] !== counts[1])
    caveats.unshift(`They hold different work: ${counts.join(' launches against ')}.`);
  return { metric: 'launches', unit: 'ns', old: total(before), new: total(after), margin: 0, caveats };
}

function metricOf({ clock, unaligned }: Timeline): Comparison['metric'] {
  if (clock === 'replay') return 'total';
  return unaligned ? 'stretch' : 'span';
}

function byTimeline(before: Timeline | undefined, after: Timeline | undefined): Figures {
  if (!before || !after || !showsDurations(before) || !showsDurations(after)) {
    throw badInput('These share no measure of time. Both need a kernel time, or both a timeline with times.');
  }
  if (before.unit !== after.unit) {
    throw badInput(
      `One is in ${before.unit} and the other in ${after.unit}. If a unit is wrong, give --unit.`,
    );
  }
  const [metric, other] = [metricOf(before), metricOf(after)];
  if (metric !== other) {
    throw badInput(
      `A ${METRICS[metric]} cannot be compared with a ${METRICS[other]}. Use the same clock for both.`,
    );
  }
  const caveats = ['A timeline is one launch, so its noise is not known.'];
  const counts = [before, after].map(({ start }) => formatCount(start.length));
  if (counts[0] !== counts[1]) {
    caveats.unshift(
      `They may not time the same work: ${counts.join(' blocks against ')}. Is one trace partial?`,
    );
  }
  if (before.assumedBlocks || after.assumedBlocks) caveats.push("Nothing says that one's tracks are blocks.");
  if (![before, after].every(isFaithful)) caveats.push('One clocked run disagreed with its plain run.');
  return { metric, unit: before.unit, old: extentOf(before)[1], new: extentOf(after)[1], margin: 0, caveats };
}

const CONDITIONS: Record<string, (profile: Profile) => string | number | undefined> = {
  devices: ({ device }) => device?.name,
  workloads: ({ parameters }) => parameters?.workload ?? parameters?.source?.name,
  kernels: ({ survey, passes }) => (survey?.output ? passes[0]?.name : undefined),
  sizes: ({ parameters }) => parameters?.n,
  'cache modes': ({ timing }) => timing?.cache,
  timers: ({ timing }) => timing?.timer,
  'launches in a sample': ({ timing }) => timing?.batch,
};

function differences(before: Profile, after: Profile): string[] {
  const differing = Object.entries(CONDITIONS).flatMap(([what, read]) => {
    const values = [read(before), read(after)];
    if (values.includes(undefined) || values[0] === values[1]) return [];
    const written = values.map((value) => (typeof value === 'number' ? formatCount(value) : value));
    return [`The ${what} differ: ${written.join(', then ')}.`];
  });
  if (errorsOf(before).length > 0 && !after.checked)
    differing.push("The new run was not checked, so the old one's errors may remain.");
  for (const [age, profile] of Object.entries({ old: before, new: after })) {
    const { timing, timeline, passes } = profile;
    const flaw = flawOf(profile);
    if (flaw) differing.push(`The ${age} run's ${flaw}.`);
    const launched = passes.reduce((sum, { blocks }) => sum + volume(blocks), 0);
    if (timing || !timeline || timeline.start.length >= launched) continue;
    differing.push(
      `The ${age} trace has times for ${formatCount(timeline.start.length)} of its ${formatCount(launched)} blocks.`,
    );
  }
  return differing;
}

function headlineOf(verdict: Comparison['verdict'], change: number, margin: number): string {
  if (verdict === 'same') return margin > 0 ? 'no change beyond the noise' : 'no change';
  const factor = Math.max(1 + change, 1 / (1 + change));
  return `${factor >= 1.5 ? `${formatFigure(factor)}×` : formatShare(Math.abs(change))} ${verdict}`;
}

/** Why less time would be no gain. */
function whyNotFaster(before: Profile, after: Profile, otherProgram: boolean): string | undefined {
  const [was, is] = [before.parameters?.n, after.parameters?.n];
  if (otherProgram) return 'it is another program';
  if (flawOf(after)) return after.check?.ok === false ? 'it is wrong' : 'it has errors';
  return was && is && is < was ? 'its size is smaller' : undefined;
}

function figuresOf(before: Profile, after: Profile, interleaving?: Interleaving): Figures {
  if (before.timing && after.timing) return byKernelTime(before, after, interleaving);
  const listsLaunches = ({ survey, passes }: Profile): boolean => !!survey && passes.length === 0;
  if (listsLaunches(before) && listsLaunches(after)) return byLaunches(before.survey!, after.survey!);
  return byTimeline(before.timeline, after.timeline);
}

function unsettledCaveat(margin: number, interleaved: boolean): string {
  const remedy = interleaved
    ? 'Close other programs, or time a larger size.'
    : 'Times drift between runs, and timing both interleaved would cancel that.';
  return `These runs cannot settle it: a real change of up to ${formatShare(margin)} would not show. ${remedy}`;
}

/**
 * By kernel time where both have one, and otherwise by timeline or by their lists of launches. Throws a `Failure` if
 * they share no measure.
 */
export function compare(before: Profile, after: Profile, interleaving?: Interleaving): Comparison {
  const figures = figuresOf(before, after, interleaving);
  const { metric, unit, margin } = figures;
  if (figures.old <= 0 || figures.new <= 0) throw badInput(`A ${METRICS[metric]} of 0 cannot be compared.`);
  const change = (figures.new - figures.old) / figures.old;
  const otherProgram = areOtherPrograms(before, after);
  const byTime = Math.abs(change) <= margin ? 'same' : change < 0 ? 'faster' : 'slower';
  const objection = byTime === 'faster' && whyNotFaster(before, after, otherProgram);
  const verdict = objection ? 'none' : byTime;
  const changes = otherProgram ? { came: [], went: [] } : findingChanges(before, after);
  const emulated = emulatedBy([...before.passes, ...after.passes]) || undefined;
  const headline = objection
    ? `no verdict, since ${objection}`
    : headlineOf(verdict, change, margin) + (emulated ? ' in emulation' : '');
  const noise = margin > 0 && !objection ? ` Noise and drift explain up to ${formatShare(margin)}.` : '';
  const settled = verdict !== 'same' || margin <= SETTLED_MARGIN;
  const rounds = interleaving ? ` They were timed interleaved, in ${interleaving.rounds} rounds.` : '';
  return {
    ...figures,
    ...changes,
    otherProgram,
    settled,
    rounds: interleaving?.rounds,
    change,
    verdict,
    emulated,
    headline,
    summary: [
      `The ${METRICS[metric]} went from ${formatTime(figures.old, unit)} to ${formatTime(figures.new, unit)}: ${headline}.${noise}${rounds}`,
      ...describeChanges(changes),
    ].join(' '),
    caveats: [
      ...(emulated
        ? [`WebGPU emulates ${emulated} here, so this does not tell which is faster on NVIDIA.`]
        : []),
      ...differences(before, after),
      ...figures.caveats,
      ...(settled ? [] : [unsettledCaveat(margin, !!interleaving)]),
    ],
  };
}

/** For `--fail-above`: slower by more than `percent`, and by more than the noise. */
export function isRegression({ verdict, change }: Comparison, percent: number): boolean {
  return verdict === 'slower' && change > percent / 100;
}
