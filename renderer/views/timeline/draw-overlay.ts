/** What changes often: the selection, the hovered bar, the marked range and the playhead. It lies over the bars. */
import { inFlight, inFlightAt } from '../../../core/profile/analysis';
import { formatCount, formatTime } from '../../../core/profile/format';
import type { TimeRange } from '../chart';
import { timeTicks } from '../common/axis';
import type { Box, Painter } from '../common/painter';
import { inkOn } from '../common/ramp';
import { textWidth } from '../common/text';
import { formatMoment } from './describe';
import { barBox, inPlot, type TimelineScene } from './scene';

export interface Overlay {
  selected?: number;
  hovered?: number;
  marked?: TimeRange;
  playhead?: number;
}

const LEAST_OUTLINE = 4;

function outlineBar(painter: Painter, scene: TimelineScene, bar: number | undefined, stroke: string): void {
  const box = bar === undefined ? undefined : barBox(scene, scene.main, bar);
  if (!box) return;
  // A thick outline would hide a thin bar's stages.
  if (scene.model.main.timeline.stages && box.height < 10 && box.width > 10)
    return painter.rect(
      { x: box.x - 1, y: box.y - 1, width: box.width + 2, height: box.height + 2 },
      { stroke },
    );
  const [width, height] = [Math.max(LEAST_OUTLINE, box.width), Math.max(LEAST_OUTLINE, box.height)];
  const around = { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height };
  painter.rect(around, { stroke: scene.model.theme.surface, width: 3.5 });
  painter.rect(around, { stroke, width: 2 });
}

/** The bars and the graph below them, between two times. */
function stretchOf(scene: TimelineScene, from: number, to: number): Box {
  const x = inPlot(scene, from);
  const { y } = scene.main.bands[0]!.box;
  return { x, y, width: inPlot(scene, to) - x, height: scene.plot.height - y };
}

/** A label centred on `at`, as far as the plot allows. */
function tagBox({ plot }: TimelineScene, at: number, y: number, text: string): Box {
  const width = textWidth(text) + 12;
  const x = Math.max(plot.x - 8, Math.min(plot.x + plot.width + 8 - width, at - width / 2));
  return { x, y, width, height: 17 };
}

function drawTag(painter: Painter, box: Box, text: string, fill: string): void {
  painter.rect(box, { fill });
  painter.text(box.x + box.width / 2, box.y + box.height / 2, text, { fill: inkOn(fill), anchor: 'middle' });
}

/** The axis's labels that a tag would half cover give way to it. */
function clearTicks(painter: Painter, { range, plot, model }: TimelineScene, tag: Box): void {
  for (const { at, label } of timeTicks(...range, model.main.timeline.unit, plot).ticks) {
    const width = textWidth(label) + 2;
    if (Math.abs(at - tag.x - tag.width / 2) > (width + tag.width) / 2 + 3) continue;
    painter.rect({ x: at - width / 2, y: tag.y + 4, width, height: 14 }, { fill: model.theme.surface });
  }
}

function drawMarked(painter: Painter, scene: TimelineScene, [from, to]: TimeRange): void {
  if (to < scene.range[0] || from > scene.range[1]) return;
  const { theme, main } = scene.model;
  const box = stretchOf(scene, from, to);
  const length = formatTime(to - from, main.timeline.unit);
  painter.rect(box, { fill: theme.accent, opacity: 0.16 });
  painter.rect(box, { stroke: theme.text });
  drawTag(painter, tagBox(scene, box.x + box.width / 2, box.y, length), length, theme.accent);
}

/** Where only some rows are in view, a thumb at the side says which. */
function drawRowThumbs(painter: Painter, { main, model }: TimelineScene): void {
  for (const { band, box, firstRow, rowCount } of main.bands) {
    if (rowCount === band.rows) continue;
    const rail = { ...box, x: box.x + box.width + 5, width: 4 };
    const height = Math.max(8, (box.height * rowCount) / band.rows);
    const y = box.y + ((box.height - height) * firstRow) / (band.rows - rowCount);
    painter.rect(rail, { fill: model.theme.gridline });
    painter.rect({ ...rail, y, height }, { fill: model.theme.muted });
  }
}

/** What has not yet happened is veiled. */
function drawPlayhead(painter: Painter, scene: TimelineScene, time: number): void {
  const { theme, main } = scene.model;
  const future = stretchOf(scene, time, Infinity);
  painter.rect(future, { fill: theme.surface, opacity: 0.62 });
  if (time < scene.range[0] || time > scene.range[1]) return;
  const flight = inFlight(main.timeline);
  const running = flight ? ` · ${formatCount(inFlightAt(flight, time))} in flight` : '';
  painter.line([future.x, future.y - 4, future.x, scene.plot.height + 3], {
    stroke: theme.selected,
    width: 2,
  });
  const text = formatMoment(time, (scene.range[1] - scene.range[0]) / 10, main.timeline.unit) + running;
  const tag = tagBox(scene, future.x, scene.plot.height + 2, text);
  clearTicks(painter, scene, tag);
  drawTag(painter, tag, text, theme.selected);
}

export function drawOverlay(
  painter: Painter,
  scene: TimelineScene,
  { selected, hovered, marked, playhead }: Overlay,
): void {
  const { theme } = scene.model;
  drawRowThumbs(painter, scene);
  if (playhead !== undefined) drawPlayhead(painter, scene, playhead);
  if (marked) drawMarked(painter, scene, marked);
  outlineBar(painter, scene, hovered, theme.text);
  outlineBar(painter, scene, selected, theme.selected);
}
