import { color, interpolateRgb } from 'd3';
import { formatCount, formatTime } from '../../../core/profile/format';
import type { Box } from '../common/painter';
import { inkOn } from '../common/ramp';
import { textWidth } from '../common/text';
import type { Theme } from '../theme';
import { barsInView, rasterise } from './cells';
import { drawStages, isSplitWhole } from './draw-stages';
import type { Track } from './model';
import { boxIn, type PlacedBand, type TimelineScene } from './scene';
import type { TimelineSurface } from './surface';

const LEAST_LABELLED_HEIGHT = 10;
const LEAST_PHASED_ROW = 4;
const LEAST_APART_ROW = 1;
const LEAST_SEAMED_BAR = 12;

interface DrawnBar {
  bar: number;
  box: Box;
  fill: string;
}

export function baselineColour(theme: Theme): string {
  return color(interpolateRgb(theme.muted, theme.surface)(0.25))!.formatHex();
}

export function phaseColour(name: number, theme: Theme): string {
  return theme.series[name % theme.series.length]!;
}

function labelSize({ height }: Box): number {
  return Math.min(12, Math.round(7 + height / 4));
}

function fitsIn(box: Box, text: string): boolean {
  return textWidth(text, labelSize(box)) <= box.width - 8;
}

/** Writes the first of the wordings that fits inside a box. */
function labelBox(surface: TimelineSurface, box: Box, fill: string, wordings: string[]): void {
  const text = wordings.find((wording) => fitsIn(box, wording));
  if (text)
    surface.text(box.x + 4, box.y + box.height / 2, text, { fill: inkOn(fill), size: labelSize(box) });
}

/** Bars with a row each have their durations inside if all fit there, and otherwise beside them. */
function labelBars(
  surface: TimelineSurface,
  { plot, model }: TimelineScene,
  track: Track,
  drawn: DrawnBar[],
): void {
  const { start, end, block, unit } = track.timeline;
  const durationOf = (bar: number): string => formatTime(end[bar]! - start[bar]!, unit);
  const allFit = drawn.every(({ bar, box }) => fitsIn(box, durationOf(bar)));
  for (const { bar, box, fill } of drawn) {
    const duration = durationOf(bar);
    if (track.layout.rows !== 'blocks') {
      const id = formatCount(block[bar]!);
      labelBox(surface, box, fill, [`Block ${id} · ${duration}`, `Block ${id}`, id]);
      continue;
    }
    const style = { fill: model.theme.text, size: labelSize(box) };
    const [after, y] = [box.x + box.width + 4, box.y + box.height / 2];
    const roomAfter = after + textWidth(duration, style.size) < plot.x + plot.width;
    if (roomAfter && !allFit) surface.text(after, y, duration, style);
    else if (fitsIn(box, duration)) labelBox(surface, box, fill, [duration]);
    else surface.text(box.x - 4, y, duration, { ...style, anchor: 'end' });
  }
}

/** Phases fill the lower part of their bar, the longer beneath the shorter so that nested ones show. */
function drawPhases(
  surface: TimelineSurface,
  scene: TimelineScene,
  { timeline }: Track,
  placed: PlacedBand,
): void {
  const { bar, name, names, start, end } = timeline.phases!;
  const { firstBar, rowOf } = placed.band;
  const visible: { at: number; box: Box }[] = [];
  for (let at = 0; at < bar.length; at++) {
    const row = rowOf[bar[at]! - firstBar];
    const box = row === undefined ? undefined : boxIn(scene, placed, row, start[at]!, end[at]!);
    if (box && visible.push({ at, box }) > surface.mostShapes) return;
  }
  for (const { at, box } of visible.sort((a, b) => b.box.width - a.box.width)) {
    const strip = Math.max(1, Math.round(box.height * 0.22));
    const lower = { ...box, y: box.y + strip, height: box.height - strip };
    const fill = phaseColour(name[at]!, scene.model.theme);
    surface.bar(lower, fill);
    if (lower.height >= LEAST_LABELLED_HEIGHT) labelBox(surface, lower, fill, [names[name[at]!]!]);
  }
}

/** Where rows share pixels, neighbours cover the gaps between a row's bars. Drawn again on top, they show the waves. */
function drawSeams(
  surface: TimelineSurface,
  scene: TimelineScene,
  placed: PlacedBand,
  visible: number[],
): void {
  const { row, start, end } = placed.band.bars;
  for (const at of visible) {
    const { x, y, width } = boxIn(scene, placed, row[at]!, start[at]!, end[at]!)!;
    if (width < LEAST_SEAMED_BAR || end[at]! > scene.range[1]) continue;
    surface.rect(
      { x: x + width - 0.5, y, width: 1.5, height: Math.max(0.5, placed.rowHeight) },
      { fill: scene.model.theme.surface },
    );
  }
}

/** Whether a band's rows are thick enough for its bars to show their phases. */
export function showsPhases({ timeline, colours }: Track, { rowHeight }: PlacedBand): boolean {
  const { phases, stages } = timeline;
  // Where every bar is split into stages, even hairlines add up to a picture.
  const least = stages && isSplitWhole(timeline) ? 0 : LEAST_PHASED_ROW;
  return phases !== undefined && colours !== undefined && rowHeight >= least;
}

export function drawBars(
  surface: TimelineSurface,
  scene: TimelineScene,
  track: Track,
  placed: PlacedBand,
): void {
  const { bars } = placed.band;
  const { firstRow, rowCount, rowHeight } = placed;
  const view = { range: scene.range, firstRow, rowCount };
  const palette = track.colours?.palette ?? [baselineColour(scene.model.theme)];
  const visible = barsInView(bars, view, surface.mostShapes);
  if (!visible) {
    const box = { ...placed.box, height: rowCount * rowHeight };
    surface.cells(box, rowCount, palette, (columns, rows) =>
      rasterise(bars, track.colours?.bars, view, columns, rows),
    );
    return;
  }
  const phased = showsPhases(track, placed);
  const labelled: DrawnBar[] = [];
  // Shortest first, so that where bars share pixels the longest shows, as it does in cells.
  for (const at of visible.reverse()) {
    const bar = bars.bar[at]!;
    const box = boxIn(scene, placed, bars.row[at]!, bars.start[at]!, bars.end[at]!)!;
    const fill = palette[track.colours?.bars[bar] ?? 0]!;
    surface.bar(box, fill);
    if (!phased && box.height >= LEAST_LABELLED_HEIGHT) labelled.push({ bar, box, fill });
  }
  labelBars(surface, scene, track, labelled);
  if (rowHeight < LEAST_APART_ROW && track.layout.rows !== 'blocks')
    drawSeams(surface, scene, placed, visible);
  if (phased && track.timeline.stages) drawStages(surface, scene, placed);
  else if (phased) drawPhases(surface, scene, track, placed);
}
