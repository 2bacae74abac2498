import { findings } from '../../../core/profile/findings';
import { formatCount } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import {
  clampStage,
  explainedStages,
  hasTree,
  stagesOf,
  traceOf,
  type Stage,
} from '../../../core/profile/stages';
import { accessesChart } from '../accesses/chart';
import type { Chart, Subject } from '../chart';
import { TreeFigure } from './figure';
import { blockName, explanationNote, NOT_WRITTEN, recordNote, selectionOf, whyUntraced } from './subject';

/** None where the block has no tree. An explained element always has one, if a kernel wrote it. */
function stagesFor(subject: Subject): { stages: Stage[]; current: number } {
  const profile = subject.document as Profile;
  const all = subject.explains ? explainedStages(profile) : stagesOf(profile, selectionOf(subject));
  const stages = subject.explains || hasTree(all) ? all : [];
  return { stages, current: clampStage(stages, subject.stage ?? Infinity) };
}

/** A block's stages. A kernel whose threads share nothing has none to speak of, and shows their elements. */
export const treeChart: Chart = {
  id: 'tree',
  label: 'Reduction tree',
  unavailable: (subject) =>
    whyUntraced(subject) ??
    (stagesFor(subject).stages.length > 0
      ? undefined
      : subject.explains
        ? NOT_WRITTEN
        : accessesChart.unavailable(subject)),

  stageCount(subject) {
    const { stages } = stagesFor(subject);
    return stages.length || 1;
  },

  caption(subject) {
    const { stages, current } = stagesFor(subject);
    if (stages.length === 0) return accessesChart.caption(subject);
    const profile = subject.document as Profile;
    const trace = traceOf(profile, selectionOf(subject))!;
    const races = stages.some(({ raced, kind }) => kind !== 'combine' && raced.size > 0);
    const race = races && findings(profile).find(({ id }) => id === 'race' || id === 'global-race');
    const where = `${subject.explains ? `Where ${profile.explained!.name} came from,` : stages[0]!.blockThreads ? 'All blocks' : blockName(profile, trace)} as recorded on the GPU, stage ${formatCount(current + 1)} of ${formatCount(stages.length)}.`;
    return [
      where,
      stages[current]!.caption,
      race && `Race: ${race.message.split(/(?<=\.) /)[0]}`,
      subject.explains ? explanationNote(profile) : recordNote(trace),
    ]
      .filter(Boolean)
      .join(' ');
  },

  draw(root, subject, frame) {
    const { stages, current } = stagesFor(subject);
    if (stages.length === 0) return accessesChart.draw(root, subject, frame);
    const figure = new TreeFigure(root, stages, current, frame, { hideLater: subject.hideLater });
    figure.mark(selectionOf(subject).thread);
    if (subject.progress !== undefined) figure.freeze(subject.progress);
    return undefined;
  },
};
