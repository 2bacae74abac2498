/** Time against one numeric axis, a line for each combination of the others. */
import { groups, least, median } from 'd3';
import { formatCount, formatNs } from '../../../core/profile/format';
import { withTransfersNs, type Timing } from '../../../core/profile/profile';
import type { Study, StudyPoint } from '../../../core/profile/study';
import { rampOf, rampStep } from '../common/ramp';
import type { Theme } from '../theme';
import { drawLinePlot, type Dot, type PlotLine } from './line-plot';
import { axisTitle, isNumeric, placeLabel, variedAxes } from './study-axes';
import { emulationIn, isWrong, studyMethod, type StudyPicture } from './study-points';

/** With more series than this, their lines with transfers would bury the chart. */
const MOST_WITH_TRANSFERS = 3;

interface Series {
  /** Empty where it is the only one. */
  name: string;
  points: StudyPoint[];
}

/** The CPU's and the GPU's time at one size. */
interface CrossoverPoint {
  n: number;
  cpu: number;
  gpu: number;
}

/** The size from which the GPU stays ahead, and whether that is simply the smallest size measured. */
interface Crossover {
  n: number;
  always: boolean;
}

/** Interpolates on log-log axes between the last size that the CPU wins and the next. None if it wins the largest. */
export function crossover(sizes: CrossoverPoint[]): Crossover | undefined {
  const bySize = sizes.toSorted((a, b) => a.n - b.n);
  const lastLoss = bySize.findLastIndex(({ cpu, gpu }) => gpu >= cpu);
  const [before, after] = [bySize[lastLoss], bySize[lastLoss + 1]];
  if (!after) return undefined;
  if (!before) return { n: after.n, always: true };
  const behind = Math.log(before.gpu / before.cpu);
  const ahead = Math.log(after.cpu / after.gpu);
  return { n: before.n * (after.n / before.n) ** (behind / (behind + ahead)), always: false };
}

type Measure = (timing: Timing) => number;
const kernelTime: Measure = ({ kernelNs }) => kernelNs.median;

function horizontalAxis(study: Study): number | undefined {
  const numeric = variedAxes(study).filter((axis) => isNumeric(study, axis));
  return numeric.find((axis) => study.axes[axis]!.name === 'n') ?? numeric[0];
}

function seriesOf(study: Study, axis: number): Series[] {
  const others = variedAxes(study).filter((other) => other !== axis);
  const timed = study.points.filter(({ profile }) => profile?.timing);
  return groups(timed, (point) => placeLabel(study, point, others)).map(([name, points]) => ({
    name,
    points,
  }));
}

/** The CPU's loop is the same whatever the launch, so every run at a size measures it again. */
function cpuTimes(study: Study, axis: number): Map<number, number> {
  if (study.axes[axis]!.name !== 'n') return new Map();
  const timed = study.points.filter(({ profile }) => profile?.timing?.cpuNs);
  const bySize = groups(timed, ({ at }) => at[axis] as number);
  return new Map(bySize.map(([n, points]) => [n, median(points, ({ profile }) => profile!.timing!.cpuNs)!]));
}

/** The earliest size from which any series stays ahead of the CPU. */
function firstWin(study: Study, axis: number, measure: Measure): (Crossover & { name: string }) | undefined {
  const cpu = cpuTimes(study, axis);
  const wins = seriesOf(study, axis).flatMap(({ name, points }) => {
    const sizes = points
      .filter((point) => !isWrong(point) && cpu.has(point.at[axis] as number))
      .map(({ at, profile }) => {
        const n = at[axis] as number;
        return { n, cpu: cpu.get(n)!, gpu: measure(profile!.timing!) };
      });
    const win = crossover(sizes);
    return win ? [{ ...win, name }] : [];
  });
  return least(wins, ({ n }) => n);
}

function verdicts(study: Study, axis: number): { label: string; x?: number }[] {
  if (cpuTimes(study, axis).size === 0) return [];
  const contests: [string, Measure][] = [
    ['The GPU kernel', kernelTime],
    ['With transfers it', withTransfersNs],
  ];
  return contests.map(([who, measure]) => {
    const win = firstWin(study, axis, measure);
    if (!win) return { label: `${who} does not overtake the CPU at these sizes` };
    const which = win.name && ` (${win.name})`;
    if (win.always) return { label: `${who} wins at every size measured${which}` };
    return { label: `${who} wins from n ≈ ${formatCount(Number(win.n.toPrecision(2)))}${which}`, x: win.n };
  });
}

function linesOf(study: Study, axis: number, theme: Theme): PlotLine[] {
  const all = seriesOf(study, axis);
  const ramp = rampOf(theme);
  const overSize = study.axes[axis]!.name === 'n';
  const gpu = all.flatMap(({ name, points }, index): PlotLine[] => {
    const colour =
      all.length > theme.series.length ? ramp[rampStep(index, 0, all.length - 1)]! : theme.series[index]!;
    const dot = (point: StudyPoint, measure: Measure): Dot => ({
      x: point.at[axis] as number,
      y: measure(point.profile!.timing!),
    });
    const kernel = points.map((point) => ({ ...dot(point, kernelTime), point, wrong: isWrong(point) }));
    const lines: PlotLine[] = [{ label: name ? `GPU kernel: ${name}` : 'GPU kernel', colour, dots: kernel }];
    if (overSize && all.length <= MOST_WITH_TRANSFERS) {
      const dots = points.map((point) => dot(point, withTransfersNs));
      lines.push({ label: `${name || 'GPU'} with transfers (derived)`, colour, derived: true, dots });
    }
    return lines;
  });
  const cpu = [...cpuTimes(study, axis)].map(([x, y]) => ({ x, y }));
  return [{ label: 'CPU (JavaScript loop)', colour: theme.text, dots: cpu }, ...gpu];
}

/** `20 µs`, not `20.0 µs`: a tick is exact. */
function tickLabel(ns: number): string {
  return formatNs(ns).replace(/\.?0+(?= )(?<=\.\d*)/, '');
}

export const scalingPicture: StudyPicture = {
  id: 'scaling',
  label: 'Lines',
  needs: 'a sweep over a number, such as n',
  suits: (study) => horizontalAxis(study) !== undefined,

  caption(study) {
    const axis = horizontalAxis(study)!;
    const found = verdicts(study, axis);
    return [
      `Median time of one launch (${studyMethod(study)}), on logarithmic axes.`,
      emulationIn(study.points),
      study.axes[axis]!.name === 'n' && 'Time with transfers is derived: upload + kernel + read-back.',
      ...found.filter(({ x }) => !x).map(({ label }) => `${label}.`),
      found.some(({ x }) => x) && 'Crossings are interpolated.',
    ]
      .filter(Boolean)
      .join(' ');
  },

  draw(root, study, frame) {
    const axis = horizontalAxis(study)!;
    const { name, values } = study.axes[axis]!;
    const spec = {
      lines: linesOf(study, axis, frame.theme),
      xValues: values as number[],
      xTitle: axisTitle(name),
      yTitle: 'Time',
      yLabel: tickLabel,
      rules: verdicts(study, axis).flatMap(({ x, label }) => (x ? [{ x, label }] : [])),
    };
    return drawLinePlot(root, spec, frame);
  },
};
