import { describeClock } from '../../../core/profile/analysis';
import type { Profile } from '../../../core/profile/profile';
import { isProfile } from '../../../core/profile/study';
import type { Chart, Frame, Subject } from '../chart';
import { drawLegends } from '../common/legend';
import { magnified } from '../common/magnify';
import { painterOn } from '../common/painter';
import { imbalanceSentence } from './describe';
import { drawTimeline, legendsOf } from './draw';
import { drawOverlay } from './draw-overlay';
import { litStage } from './draw-stages';
import { hasBars, sharesAxis, timelineModel } from './model';
import { layOut } from './scene';
import { svgSurface } from './svg-surface';

const LEGEND_HEIGHT = 26;
/** About as many bars as a picture has room for side by side. */
const MOST_APART = 500;

export function noTimeline({ document }: Subject): string | undefined {
  if (!isProfile(document)) return 'A sweep has no timeline of its own.';
  return hasBars(document) ? undefined : 'This profile has no block clocks.';
}

function caption({ document, baseline, range, rows }: Subject): string {
  const profile = document as Profile;
  const timeline = profile.timeline!;
  const { summary, caveats } = describeClock(timeline);
  return [
    `A bar for each block. ${summary}.`,
    timeline.stages && 'Each is split at its barriers, by the cycle counter.',
    ...caveats,
    imbalanceSentence(timeline),
    (range ?? rows) && 'Only part of the run is shown.',
    timeline.start.length > MOST_APART && 'Where bars crowd together, the longest is drawn on top.',
    sharesAxis(profile, baseline) && `The baseline, in grey, is “${baseline!.title}”.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function draw(root: SVGGElement, subject: Subject, { width, height, theme }: Frame): void {
  const model = timelineModel(subject.document as Profile, subject, theme);
  const scene = layOut(
    model,
    { ...subject, lit: litStage(model.main.profile, subject) },
    { width, height: height - LEGEND_HEIGHT },
  );
  drawTimeline(svgSurface(root, model.main.bands.length + (model.baseline?.bands.length ?? 0)), scene);
  if (subject.playhead !== undefined) drawOverlay(painterOn(root), scene, { playhead: subject.playhead });
  drawLegends(root, legendsOf(scene), { ...scene.plot, y: height - 16, height: 16 }, theme);
}

export const timelineChart: Chart = {
  id: 'timeline',
  label: 'Timeline',
  unavailable: noTimeline,
  caption,
  draw: magnified(draw),
};
