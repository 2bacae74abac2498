/** What changes often: the selection, the hovered bar, the marked range and the playhead. It lies over the bars. */
import { inFlight, inFlightAt } from '../../profile/analysis';
import { formatCount, formatTime } from '../../profile/format';
import type { TimeRange } from '../chart';
import type { Box, Painter } from '../common/painter';
import { inkOn } from '../common/ramp';
import { textWidth } from '../common/text';
import { barBox, type Scene } from './scene';

export interface Overlay {
  selected?: number;
  hovered?: number;
  marked?: TimeRange;
  playhead?: number;
}

const LEAST_OUTLINE = 4;

function outlineBar(painter: Painter, scene: Scene, bar: number | undefined, stroke: string): void {
  const box = bar === undefined ? undefined : barBox(scene, scene.main, bar);
  if (!box) return;
  const [width, height] = [Math.max(LEAST_OUTLINE, box.width), Math.max(LEAST_OUTLINE, box.height)];
  const around = { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height };
  painter.rect(around, { stroke, width: 2 });
}

/** The bars and the graph below them, between two times. */
function stretchOf({ main, plot, range, xOf }: Scene, from: number, to: number): Box {
  const [left, right] = [from, to].map((time) => xOf(Math.max(range[0], Math.min(range[1], time))));
  const { y } = main.bands[0]!.box;
  return { x: left!, y, width: right! - left!, height: plot.height - y };
}

/** A label on the time axis. */
function drawTag(painter: Painter, { plot }: Scene, at: number, text: string, fill: string): void {
  const width = textWidth(text) + 12;
  const x = Math.max(plot.x - 8, Math.min(plot.x + plot.width + 8 - width, at - width / 2));
  painter.rect({ x, y: plot.height + 2, width, height: 17 }, { fill });
  painter.text(x + width / 2, plot.height + 10.5, text, { fill: inkOn(fill), anchor: 'middle' });
}

function drawMarked(painter: Painter, scene: Scene, [from, to]: TimeRange): void {
  if (to < scene.range[0] || from > scene.range[1]) return;
  const { theme, main } = scene.model;
  const box = stretchOf(scene, from, to);
  painter.rect(box, { fill: theme.accent, opacity: 0.16 });
  painter.rect(box, { stroke: theme.accent });
  drawTag(painter, scene, box.x + box.width / 2, formatTime(to - from, main.timeline.unit), theme.accent);
}

/** What has not yet happened is veiled. */
function drawPlayhead(painter: Painter, scene: Scene, time: number): void {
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
  drawTag(painter, scene, future.x, formatTime(time, main.timeline.unit) + running, theme.selected);
}

export function drawOverlay(
  painter: Painter,
  scene: Scene,
  { selected, hovered, marked, playhead }: Overlay,
): void {
  const { theme } = scene.model;
  if (marked) drawMarked(painter, scene, marked);
  if (playhead !== undefined) drawPlayhead(painter, scene, playhead);
  outlineBar(painter, scene, hovered, theme.text);
  outlineBar(painter, scene, selected, theme.selected);
}
