import type { GridfoldDocument } from '../../../core/profile/study';

/** What the user chose in a study's pane. Points are by index, since a growing study arrives as new objects. */
interface StudyChoices {
  pictureId?: string;
  pointed?: number;
  /** The point that speed-ups are over. */
  base?: number;
}

/** The way back from a point restores these, and an export starts from them. */
export const studyChoices = new WeakMap<GridfoldDocument, StudyChoices>();
