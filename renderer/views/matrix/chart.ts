import { formatCount } from '../../../core/profile/format';
import type { Dim3 } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { clampStage } from '../../../core/profile/stages';
import { matricesOf, type Matrices } from '../../../core/profile/stages/matrices';
import type { Chart, Subject } from '../chart';
import { blockName, litBy, recordNote, selectionOf, whyUntraced } from '../tree/subject';
import { matrixCaption, threadName } from './captions';
import { MatrixFigure, type Pointed } from './figure';
import { usualThread } from './moment';

function shownIn(subject: Subject): { all: Matrices; stage: number; shape: Dim3 } {
  const [profile, selection] = [subject.document as Profile, selectionOf(subject)];
  const all = matricesOf(profile, selection, subject.widths);
  const shape = profile.passes[selection.pass]?.threads ?? [all.trace.threads, 1, 1];
  return { all, shape, stage: clampStage(all.stages, subject.stage ?? Infinity) };
}

export function pointedIn(subject: Subject): Pointed {
  const { all, shape } = shownIn(subject);
  const { thread = usualThread(all) } = selectionOf(subject);
  const picked = litBy(subject);
  return { thread, lit: picked?.nodes, label: picked?.name ?? threadName(thread, shape).toLowerCase() };
}

/** The selected block's arrays in two dimensions, at a stage of its tree. */
export const matrixChart: Chart = {
  id: 'matrices',
  label: 'Matrices and tiles',
  unavailable: (subject) =>
    whyUntraced(subject) ??
    (shownIn(subject).all.matrices.some(({ height }) => height > 1)
      ? undefined
      : 'No array of this block has rows and columns.'),

  stageCount: (subject) => shownIn(subject).all.stages.length,

  caption(subject) {
    const { all, stage, shape } = shownIn(subject);
    const where = `${blockName(subject.document as Profile, all.trace)} as recorded on the GPU, stage ${formatCount(stage + 1)} of ${formatCount(all.stages.length)}.`;
    return [where, matrixCaption(all, stage, shape, selectionOf(subject).thread), recordNote(all.trace)]
      .filter(Boolean)
      .join(' ');
  },

  draw(root, subject, frame) {
    const { all, stage } = shownIn(subject);
    const figure = new MatrixFigure(root, all, frame);
    figure.draw(stage, pointedIn(subject), subject.progress === undefined ? stage : Math.max(0, stage - 1));
    figure.freeze(subject.progress ?? 1);
  },
};
