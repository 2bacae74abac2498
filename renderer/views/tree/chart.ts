import { wordsFor } from '../../../core/profile/findings/fault-words';
import { formatCount } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import { clampStage, hasTree, languageOf, traceOf, type Stage } from '../../../core/profile/stages';
import { isProfile } from '../../../core/profile/study';
import { accessesChart } from '../accesses/chart';
import { stageShares } from '../../../core/profile/timed-stages';
import type { Chart, Subject } from '../chart';
import { matrixChart } from '../matrix/chart';
import { TreeFigure } from './figure';
import {
  blockName,
  explanationNote,
  NOT_WRITTEN,
  recordNote,
  selectionOf,
  treeOf,
  whyUntraced,
} from './subject';

function stagesFor(subject: Subject): { stages: Stage[]; current: number } {
  const { stages } = treeOf(subject);
  return { stages, current: clampStage(stages, subject.stage ?? Infinity) };
}

function raceSentence(profile: Profile): string | undefined {
  const race = profile.faults?.find(
    ({ id, harmless }) => (id === 'race' || id === 'global-race') && !harmless,
  );
  const context = { language: languageOf(profile), source: profile.source?.name, oneBlock: true };
  return race && wordsFor(race, context).evidence;
}

const stagesChart: Omit<Chart, 'id' | 'label'> = {
  unavailable: (subject) =>
    whyUntraced(subject) ?? (treeOf(subject).stages.length > 0 ? undefined : NOT_WRITTEN),
  stageCount: (subject) => treeOf(subject).stages.length,

  caption(subject) {
    const { stages, current } = stagesFor(subject);
    const profile = subject.document as Profile;
    const trace = traceOf(profile, selectionOf(subject))!;
    const races = stages.some(({ raced, kind }) => kind !== 'combine' && raced.size > 0);
    const race = races && raceSentence(profile);
    const where = `${subject.explains ? `Where ${profile.explained!.name} came from,` : stages[0]!.blockThreads ? 'All blocks' : blockName(profile, trace)} as recorded on the GPU, stage ${formatCount(current + 1)} of ${formatCount(stages.length)}.`;
    return [
      where,
      stages[current]!.caption,
      race && `Race: ${race}`,
      subject.explains ? explanationNote(profile) : recordNote(trace),
    ]
      .filter(Boolean)
      .join(' ');
  },

  draw(root, subject, frame) {
    const { stages, current } = stagesFor(subject);
    const shares = stageShares(subject.explains ? undefined : (subject.document as Profile), stages);
    const figure = new TreeFigure(root, stages, current, frame, { hideLater: subject.hideLater, shares });
    figure.mark(selectionOf(subject).thread, undefined, subject.picked?.nodes);
    if (subject.progress !== undefined) figure.freeze(subject.progress);
  },
};

/** A kernel whose threads share nothing has no stages to speak of, and shows their elements. */
function suited(subject: Subject): typeof stagesChart {
  if (!isProfile(subject.document)) return stagesChart;
  const { mode, stages } = treeOf(subject);
  return mode === 'matrices'
    ? matrixChart
    : subject.explains || hasTree(stages)
      ? stagesChart
      : accessesChart;
}

/** Inside a block, as suits its kernel. */
export const treeChart: Chart = {
  id: 'tree',
  label: 'Reduction tree',
  unavailable: (subject) => suited(subject).unavailable(subject),
  stageCount: (subject) => suited(subject).stageCount?.(subject) ?? 1,
  caption: (subject) => suited(subject).caption(subject),
  draw: (root, subject, frame) => suited(subject).draw(root, subject, frame),
};
