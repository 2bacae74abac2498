import { isProfile, pointCount, type Study } from '../../../core/profile/study';
import type { Chart } from '../chart';
import { magnified } from '../common/magnify';
import { heatMapPicture } from './heat-map';
import { ladderPicture } from './ladder';
import { precisionPicture } from './precision';
import { scalingPicture } from './scaling';
import { isNumeric, variedAxes } from './study-axes';
import { timingsOf, type StudyPicture } from './study-points';

const MOST_BARS = 8;

const PICTURES = [precisionPicture, scalingPicture, heatMapPicture, ladderPicture];

function preferred(study: Study): StudyPicture | undefined {
  if (study.kind === 'ladder') return ladderPicture;
  const numeric = variedAxes(study).filter((axis) => isNumeric(study, axis));
  if (numeric.length === 0) return ladderPicture;
  // A few values of a macro are choices, which bars compare best.
  const isMacro = study.axes[numeric[0]!]!.name.startsWith('define:');
  if (isMacro && variedAxes(study).length === 1 && pointCount(study.axes) <= MOST_BARS) return ladderPicture;
  const overSize = numeric.some((axis) => study.axes[axis]!.name === 'n');
  return numeric.length >= 2 && !overSize ? heatMapPicture : undefined;
}

/** The ways to draw a study, the best first. There is always one. */
export function picturesFor(study: Study): StudyPicture[] {
  const first = preferred(study);
  return PICTURES.filter((picture) => picture.suits(study)).sort(
    (a, b) => Number(b === first) - Number(a === first),
  );
}

function asChart(picture: StudyPicture): Chart {
  return {
    id: picture.id,
    label: picture.label,
    unavailable({ document }) {
      if (isProfile(document) || !picture.suits(document)) return `This chart needs ${picture.needs}.`;
      return timingsOf(document).length > 0 ? undefined : 'No run of this study was timed.';
    },
    caption: ({ document, base }) => picture.caption(document as Study, base),
    draw: magnified(
      (root, { document, base }, frame) => void picture.draw(root, document as Study, frame, base),
    ),
  };
}

export const STUDY_CHARTS: Chart[] = PICTURES.map(asChart);
