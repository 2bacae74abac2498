import { formatCount, formatTime } from '../../profile/format';
import type { Box } from '../common/painter';
import { inkOn } from '../common/ramp';
import { textWidth } from '../common/text';
import type { Theme } from '../theme';
import { barsInView, rasterise } from './cells';
import type { Track } from './model';
import { boxIn, type PlacedBand, type Scene } from './scene';
import type { Surface } from './surface';

const LEAST_LABELLED_HEIGHT = 11;
const LEAST_PHASED_ROW = 4;
const LEAST_APART_ROW = 1;
const LEAST_SEAMED_BAR = 12;

export function baselineColour(theme: Theme): string {
  return theme.series.at(-1)!;
}

export function phaseColour(name: number, theme: Theme): string {
  return theme.series[name % theme.series.length]!;
}

/** Writes the first of the wordings that fits inside a box. */
function labelBox(surface: Surface, box: Box, fill: string, wordings: () => string[]): void {
  if (box.height < LEAST_LABELLED_HEIGHT || box.width < 14) return;
  const size = Math.min(13, Math.round(7 + box.height / 4));
  const text = wordings().find((wording) => textWidth(wording, size) <= box.width - 8);
  if (text) surface.text(box.x + 4, box.y + box.height / 2, text, { fill: inkOn(fill), size });
}

function barWordings({ timeline, layout }: Track, bar: number): string[] {
  const duration = formatTime(timeline.end[bar]! - timeline.start[bar]!, timeline.unit);
  const id = formatCount(timeline.block[bar]!);
  return layout.rows === 'blocks' ? [duration] : [`Block ${id} · ${duration}`, `Block ${id}`, id];
}

/** Phases fill the lower part of their bar, the longer beneath the shorter so that nested ones show. */
function drawPhases(surface: Surface, scene: Scene, { timeline }: Track, placed: PlacedBand): void {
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
    labelBox(surface, lower, fill, () => [names[name[at]!]!]);
  }
}

/** Where rows share pixels, neighbours cover the gaps between a row's bars. Drawn again on top, they show the waves. */
function drawSeams(surface: Surface, scene: Scene, placed: PlacedBand, visible: number[]): void {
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
  return timeline.phases !== undefined && colours !== undefined && rowHeight >= LEAST_PHASED_ROW;
}

export function drawBars(surface: Surface, scene: Scene, track: Track, placed: PlacedBand): void {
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
  // Shortest first, so that where bars share pixels the longest shows, as it does in cells.
  for (const at of visible.reverse()) {
    const bar = bars.bar[at]!;
    const box = boxIn(scene, placed, bars.row[at]!, bars.start[at]!, bars.end[at]!)!;
    const fill = palette[track.colours?.bars[bar] ?? 0]!;
    surface.bar(box, fill);
    if (!phased) labelBox(surface, box, fill, () => barWordings(track, bar));
  }
  if (rowHeight < LEAST_APART_ROW && track.layout.rows !== 'blocks')
    drawSeams(surface, scene, placed, visible);
  if (phased) drawPhases(surface, scene, track, placed);
}
