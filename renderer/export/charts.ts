import { badInput } from '../../core/profile/errors';
import { isProfile } from '../../core/profile/study';
import { accessesChart } from '../views/accesses/chart';
import { banksChart } from '../views/banks/chart';
import type { Chart, Subject } from '../views/chart';
import { comparisonChart } from '../views/charts/comparison';
import { samplesChart } from '../views/charts/samples';
import { picturesFor, STUDY_CHARTS } from '../views/charts/study-charts';
import { faultChart } from '../views/fault/chart';
import { gridChart } from '../views/grid/chart';
import { matrixChart } from '../views/matrix/chart';
import { programChart } from '../views/program/chart';
import { sourceChart } from '../views/source/chart';
import { busyChart } from '../views/timeline/busy';
import { timelineChart } from '../views/timeline/chart';
import { durationsChart } from '../views/timeline/durations';
import { treeChart } from '../views/tree/chart';
import { treePairChart } from '../views/tree/pair';
import { stageWithCodeChart } from './stage-with-code';

/** Every picture that can be exported. To add one, write a `Chart` and list it here. */
export const CHARTS: Chart[] = [
  timelineChart,
  treeChart,
  stageWithCodeChart,
  matrixChart,
  gridChart,
  programChart,
  faultChart,
  sourceChart,
  accessesChart,
  banksChart,
  durationsChart,
  busyChart,
  samplesChart,
  comparisonChart,
  treePairChart,
  ...STUDY_CHARTS,
];

/** Not a chart of its own: it stands for whichever suits a study best. */
const BEST_FOR_STUDY = 'sweep';

/** The charts that this subject has, the most telling first. */
export function chartsFor(subject: Subject): Chart[] {
  const { document } = subject;
  const candidates = isProfile(document) ? CHARTS : picturesFor(document).map(({ id }) => findChart(id)!);
  return candidates.filter((chart) => !chart.unavailable(subject));
}

function findChart(id: string | undefined): Chart | undefined {
  return CHARTS.find((chart) => chart.id === id);
}

/** The timeline, but for a program that has none, such as an imported list of launches. */
function defaultId(subject: Subject): string {
  if (!isProfile(subject.document)) return BEST_FOR_STUDY;
  return timelineChart.unavailable(subject) && !programChart.unavailable(subject)
    ? programChart.id
    : timelineChart.id;
}

/** The chart of this id, or the default one; a Failure where the subject has no such picture. */
export function chartFor(subject: Subject, id?: string): Chart {
  const { document } = subject;
  const wanted = id ?? defaultId(subject);
  const best = isProfile(document) ? undefined : picturesFor(document)[0]?.id;
  const chart = findChart(wanted === BEST_FOR_STUDY ? best : wanted);
  const unknown =
    wanted === BEST_FOR_STUDY ? 'This is a single run, not a sweep.' : `There is no chart “${wanted}”.`;
  const reason = chart ? chart.unavailable(subject) : unknown;
  if (!reason) return chart!;
  const others = chartsFor(subject).map((other) => other.id);
  throw badInput(others.length > 0 ? `${reason} Choose another chart: ${others.join(', ')}.` : reason);
}
