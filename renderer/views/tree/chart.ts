import { formatCount } from '../../profile/format';
import type { Profile } from '../../profile/profile';
import {
  clampStage,
  describeRace,
  hasTree,
  racesOf,
  stagesOf,
  traceOf,
  type Stage,
} from '../../profile/stages';
import { accessesChart } from '../accesses/chart';
import type { Chart, Subject } from '../chart';
import { drawLegend, type Swatch } from '../common/legend';
import type { Theme } from '../theme';
import { TreeFigure } from './figure';
import { LEGEND_HEIGHT } from './layout';
import { blockName, selectionOf, whyUntraced } from './subject';

function stagesFor(subject: Subject): { stages: Stage[]; current: number } {
  const stages = stagesOf(subject.recording as Profile, selectionOf(subject));
  return { stages, current: clampStage(stages, subject.stage ?? Infinity) };
}

export function treeLegend(stages: Stage[], thread: number | undefined, theme: Theme): Swatch[] {
  const raced = stages.some((stage) => stage.raced.size > 0);
  return [
    { label: 'Written (stronger is larger)', colour: theme.accent },
    { label: 'Unchanged, or idle', colour: theme.idle },
    ...(raced ? [{ label: 'Race', colour: theme.bad }] : []),
    ...(thread === undefined
      ? []
      : [{ label: `Thread ${thread}'s path`, colour: theme.selected, mark: 'line' } as const]),
  ];
}

/** A block's stages. A kernel whose threads share nothing has none to speak of, and shows their elements. */
export const treeChart: Chart = {
  id: 'tree',
  label: 'Reduction tree',
  unavailable: (subject) =>
    whyUntraced(subject) ??
    (hasTree(stagesFor(subject).stages) ? undefined : accessesChart.unavailable(subject)),

  caption(subject) {
    const { stages, current } = stagesFor(subject);
    if (!hasTree(stages)) return accessesChart.caption(subject);
    const profile = subject.recording as Profile;
    const trace = traceOf(profile, selectionOf(subject))!;
    const [race] = racesOf(trace);
    const where = `${blockName(profile, trace)} as recorded on the GPU, stage ${formatCount(current + 1)} of ${formatCount(stages.length)}.`;
    return [where, stages[current]!.caption, race && `Race: ${describeRace(race)}`, trace.capped]
      .filter(Boolean)
      .join(' ');
  },

  draw(root, subject, frame) {
    const { stages, current } = stagesFor(subject);
    if (!hasTree(stages)) return accessesChart.draw(root, subject, frame);
    const { thread } = selectionOf(subject);
    new TreeFigure(root, stages, current, { ...frame, height: frame.height - LEGEND_HEIGHT }).mark(thread);
    return drawLegend(root, treeLegend(stages, thread, frame.theme), 6, frame.height - 8, frame.theme);
  },
};
