/** Above a run's bars: its earliest start and latest end, their difference, and its passes. */
import { extentOf, passTimelines, showsSpan } from '../../profile/analysis';
import { countOf } from '../../profile/format';
import type { Painter } from '../common/painter';
import { fitText, textWidth } from '../common/text';
import { extentWordings } from './describe';
import { PASS_STRIP_HEIGHT, RULER_HEIGHT, type PlacedTrack, type Scene } from './scene';

const STATEMENT_SIZE = 12;
const END_LABELS = ['earliest start', 'latest end'] as const;

function inPlot({ plot }: Scene, x: number): number {
  return Math.max(plot.x, Math.min(plot.x + plot.width, x));
}

function drawStatement(
  painter: Painter,
  scene: Scene,
  placed: PlacedTrack,
  [left, right]: [number, number],
): void {
  const { plot, model } = scene;
  const { track, box } = placed;
  const y = box.y + 9;
  const prefix = !model.baseline ? '' : track === model.baseline ? 'Baseline · ' : 'This run · ';
  const wordings = extentWordings(track.profile).map((wording) => prefix + wording);
  const text =
    wordings.find((wording) => textWidth(wording, STATEMENT_SIZE) <= plot.width) ?? wordings.at(-1)!;
  const half = textWidth(text, STATEMENT_SIZE) / 2;
  const centre = (left + right) / 2;
  const fill = model.theme.text;
  if (centre - half < plot.x) painter.text(plot.x, y, text, { fill, size: STATEMENT_SIZE });
  else
    painter.text(Math.min(centre, plot.x + plot.width - half), y, text, {
      fill,
      size: STATEMENT_SIZE,
      anchor: 'middle',
    });

  if (!showsSpan(track.timeline) || centre - half - left < textWidth(END_LABELS[0]) + 8) return;
  const [first, last] = extentOf(track.timeline);
  if (first >= scene.range[0]) painter.text(left, y, END_LABELS[0], { fill: model.theme.muted });
  if (last <= scene.range[1])
    painter.text(right, y, END_LABELS[1], { fill: model.theme.muted, anchor: 'end' });
}

/** A dimension line as on a technical drawing, whose ends run down through the bars. */
function drawDimension(
  painter: Painter,
  scene: Scene,
  { track, box }: PlacedTrack,
  [left, right]: [number, number],
): void {
  const { theme } = scene.model;
  const y = box.y + RULER_HEIGHT - 4.5;
  const isSpan = showsSpan(track.timeline);
  const colour = isSpan ? theme.text : theme.muted;
  painter.line([left, y, right, y], { stroke: colour, dash: isSpan ? undefined : [2, 3] });
  extentOf(track.timeline).forEach((time, end) => {
    if (time < scene.range[0] || time > scene.range[1]) return;
    const x = Math.round(scene.xOf(time)) + (end ? 0.5 : -0.5);
    const tail = x + (end ? -7 : 7);
    if (right - left > 16) painter.line([x, y, tail, y - 2.5, tail, y + 2.5], { fill: colour });
    painter.line([x, y - 3, x, isSpan ? box.y + box.height - 2 : y + 3], { stroke: colour });
  });
}

/** Each pass as a line under its name. Passes that ran together lie on each other; a name with no room is left out. */
function drawPasses(painter: Painter, scene: Scene, { track, box }: PlacedTrack): void {
  const { plot, range, model } = scene;
  const y = box.y + RULER_HEIGHT + PASS_STRIP_HEIGHT - 5;
  let [textEnd, lineEnd] = [-Infinity, -Infinity];
  for (const part of passTimelines(track.timeline)) {
    const [start, end] = extentOf(part);
    const [left, right] = [inPlot(scene, scene.xOf(start)), inPlot(scene, scene.xOf(end))];
    if (end < range[0] || start > range[1] || Math.abs(right - lineEnd) < 1) continue;
    const pass = part.pass[0]!;
    const fill = model.theme.series[pass % model.theme.series.length]!;
    painter.rect({ x: left, y, width: Math.max(2, right - left - 1), height: 3 }, { fill });
    lineEnd = right;

    const name = fitText(track.profile.passes[pass]?.name ?? '', plot.width / 6);
    const text = `Pass ${pass + 1}: ${name}, ${countOf(part.start.length, 'block')}`;
    const x = Math.min(left + 4, plot.x + plot.width - textWidth(text) - 4);
    if (x < textEnd + 8) continue;
    if (x < left)
      painter.text(plot.x + plot.width - 4, y - 7, text, { fill: model.theme.muted, anchor: 'end' });
    else painter.text(x, y - 7, text, { fill: model.theme.muted });
    textEnd = x + textWidth(text);
  }
}

export function drawRuler(painter: Painter, scene: Scene, placed: PlacedTrack): void {
  const { timeline } = placed.track;
  const ends = extentOf(timeline).map((time) => inPlot(scene, scene.xOf(time))) as [number, number];
  drawStatement(painter, scene, placed, ends);
  if (!timeline.unaligned) drawDimension(painter, scene, placed, ends);
  if (passTimelines(timeline).length > 1) drawPasses(painter, scene, placed);
}
