/** The whole picture, but for what follows the pointer and the playhead. */
import { range as stepsOf, sum, tickStep } from 'd3';
import { showsDurations } from '../../../core/profile/analysis';
import { firstWhere } from '../../../core/profile/analysis/order';
import { formatTime } from '../../../core/profile/format';
import { drawBottomAxis, timeTicks, type Tick } from '../common/axis';
import type { Legend, Swatch } from '../common/legend';
import type { Painter } from '../common/painter';
import { fitText, textWidth } from '../common/text';
import { rasterise } from './cells';
import { drawBars, phaseColour, showsPhases } from './draw-bars';
import { drawFlight } from './draw-flight';
import { drawRuler } from './draw-ruler';
import { isSplitWhole, stageSwatches } from './draw-stages';
import type { TimelineModel } from './model';
import type { PlacedBand, PlacedTrack, TimelineScene } from './scene';
import type { TimelineSurface } from './surface';

const LABEL_PITCH = 13;
/** The clock's steps are drawn once they are this many pixels apart. */
const VISIBLE_STEP = 9;

function drawRowLabels(painter: Painter, { model }: TimelineScene, placed: PlacedBand): void {
  const { box, firstRow, rowCount, rowHeight } = placed;
  const { groups } = placed.band;
  const first = firstWhere(groups.count, (group) => groups.firstRow(group + 1) > firstRow);
  const end = firstWhere(groups.count, (group) => groups.firstRow(group) >= firstRow + rowCount);
  const pitch = (rowCount * rowHeight) / (end - first);
  const every = pitch >= LABEL_PITCH ? 1 : Math.max(2, tickStep(0, (2 * LABEL_PITCH) / pitch, 1));
  const yOf = (group: number): number =>
    box.y + Math.max(0, Math.min(rowCount, groups.firstRow(group) - firstRow)) * rowHeight;
  let free = -Infinity;
  for (let group = Math.ceil(first / every) * every; group < end; group += every) {
    const middle = (yOf(group) + yOf(group + 1)) / 2;
    const y = Math.max(box.y + 3, middle);
    if (y < free || y > box.y + box.height - 2) continue;
    painter.text(box.x - 8, y, groups.label(group), { fill: model.theme.muted, anchor: 'end' });
    const tick = Math.floor(middle) + 0.5;
    if (every > 1) painter.line([box.x - 5, tick, box.x - 1, tick], { stroke: model.theme.muted });
    free = y + LABEL_PITCH - 1;
  }
  if (groups.count === placed.band.rows || pitch < 10) return;
  for (let group = first + 1; group < end; group++) {
    const y = Math.round(yOf(group)) - 0.5;
    painter.line([box.x, y, box.x + box.width, y], { stroke: model.theme.surface });
    painter.line([box.x - 6, y, box.x + box.width, y], { stroke: model.theme.border });
  }
}

/** The clock's step, where it is wide enough to see. */
function visibleStep({ model, range, plot }: TimelineScene): number | undefined {
  const { timeline } = model.main;
  const step = showsDurations(timeline) ? timeline.resolution : undefined;
  return step && (step / (range[1] - range[0])) * plot.width >= VISIBLE_STEP ? step : undefined;
}

/** Every second step of the clock is shaded, on the axis and through the bars. */
function drawClockSteps(painter: Painter, scene: TimelineScene, step: number): void {
  const { range, plot, main, model } = scene;
  const top = main.bands[0]!.box.y;
  for (const index of stepsOf(2 * Math.floor(range[0] / step / 2), range[1] / step, 2)) {
    const x = scene.xOf(Math.max(range[0], index * step));
    const width = scene.xOf(Math.min(range[1], (index + 1) * step)) - x;
    if (width <= 0) continue;
    painter.rect({ x, y: top, width, height: plot.height - top }, { fill: model.theme.text, opacity: 0.045 });
    painter.rect({ x, y: plot.height + 1, width, height: 2 }, { fill: model.theme.muted });
  }
}

function drawTrack(surface: TimelineSurface, scene: TimelineScene, placed: PlacedTrack, ticks: Tick[]): void {
  for (const band of placed.bands) {
    const { y, height } = band.box;
    for (const { at } of ticks) {
      const x = Math.floor(at) + 0.5;
      surface.line([x, y, x, y + height], { stroke: scene.model.theme.gridline });
    }
    drawBars(surface, scene, placed.track, band);
    drawRowLabels(surface, scene, band);
  }
  drawRuler(surface, scene, placed);
}

export function drawTimeline(surface: TimelineSurface, scene: TimelineScene): void {
  const { model, plot, range, main, baseline, flight } = scene;
  const { unit } = model.main.timeline;
  const { ticks, symbol } = timeTicks(range[0], range[1], unit, plot);
  drawTrack(surface, scene, main, ticks);
  if (baseline) drawTrack(surface, scene, baseline, ticks);
  if (flight) drawFlight(surface, scene, flight);
  const step = visibleStep(scene);
  if (step) drawClockSteps(surface, scene, step);

  const title = { ns: `Time, ${symbol}`, cycles: 'Cycles', steps: 'Steps' }[unit];
  const clear = ({ at, label }: Tick): boolean =>
    at - textWidth(label) / 2 >= plot.x - 10 && at + textWidth(label) / 2 <= plot.x + plot.width + 14;
  drawBottomAxis(
    surface,
    plot,
    { ticks: ticks.map((tick) => (clear(tick) ? tick : { ...tick, label: '' })) },
    model.theme,
  );
  surface.text(plot.x - 15, plot.height + 12.5, title, { fill: model.theme.text, anchor: 'end' });
}

/** The legends of what is now drawn, the most needed first. */
export function legendsOf(scene: TimelineScene): Legend[] {
  const { main, theme } = scene.model;
  const step = visibleStep(scene);
  const phased = scene.main.bands.some((band) => showsPhases(main, band));
  const names = phased ? main.timeline.phases!.names.slice(0, theme.series.length) : [];
  const phases = names.map((name, index): Swatch => ({
    label: fitText(name, 90),
    colour: phaseColour(index, theme),
  }));
  const steps: Swatch[] = step
    ? [{ label: `Clock step ${formatTime(step, main.timeline.unit)}`, colour: theme.muted, mark: 'dashed' }]
    : [];
  const ramp = main.colours.legend!;
  const legends =
    phased && main.timeline.stages
      ? [stageSwatches(scene), isSplitWhole(main.timeline) ? [] : ramp, steps]
      : [ramp, phases, steps];
  return legends.filter((legend) => !Array.isArray(legend) || legend.length > 0);
}

/** The whole run in a strip, each band with a share of it by its rows. */
export function drawMinimap(
  surface: TimelineSurface,
  { main, extent }: TimelineModel,
  width: number,
  height: number,
): void {
  const perRow = (height - main.bands.length) / sum(main.bands, ({ rows }) => rows);
  let y = 0;
  for (const { bars, rows: rowCount } of main.bands) {
    const box = { x: 0, y, width, height: 1 + Math.floor(rowCount * perRow) };
    const view = { range: [0, extent] as const, firstRow: 0, rowCount };
    surface.cells(box, rowCount, main.colours.palette, (columns, rows) =>
      rasterise(bars, main.colours.bars, view, columns, rows),
    );
    y += box.height;
  }
}
