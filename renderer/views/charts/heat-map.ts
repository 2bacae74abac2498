/** Time over two axes, such as blocks × threads. */
import { extent, group } from 'd3';
import { formatNs } from '../../../core/profile/format';
import type { AxisValue, Study, StudyPoint } from '../../../core/profile/study';
import type { Frame } from '../chart';
import { drawBottomAxis, drawLeftAxis, leftAxisWidth, TITLED_AXIS_HEIGHT } from '../common/axis';
import { drawLegend } from '../common/legend';
import { painterOn, type Box, type Painter } from '../common/painter';
import { inkOn, rampOf, rampStep } from '../common/ramp';
import { fitText, textWidth } from '../common/text';
import type { Theme } from '../theme';
import { axisTitle, pointLabel, tickLabels, variedAxes } from './study-axes';
import {
  emulationIn,
  fastest,
  isWrong,
  kernelNs,
  studyMethod,
  winnerOf,
  type Mark,
  type StudyPicture,
} from './study-points';

const LEGEND_HEIGHT = 26;

/** The axes across and up: the launch shape first, and the longer of the two across. */
function cellAxes(study: Study): [number, number] {
  const isShape = (axis: number): number => Number(['blocks', 'threads'].includes(study.axes[axis]!.name));
  const [a, b] = variedAxes(study).sort((p, q) => isShape(q) - isShape(p)) as [number, number];
  return study.axes[a]!.values.length >= study.axes[b]!.values.length ? [a, b] : [b, a];
}

function ordered(values: AxisValue[]): AxisValue[] {
  return values.toSorted((a, b) => (typeof a === 'number' && typeof b === 'number' ? a - b : 0));
}

/** A point for each cell that has any: the fastest, where further axes give it several. */
function cellPoints(study: Study): StudyPoint[] {
  const [across, up] = cellAxes(study);
  const cells = group(study.points, ({ at }) => `${at[across]} ${at[up]}`);
  return [...cells.values()].map((points) => fastest(points) ?? points[0]!);
}

function cellText(point: StudyPoint): string {
  const ns = kernelNs(point);
  return isWrong(point) ? 'wrong' : ns === undefined ? 'refused' : formatNs(ns);
}

/** The largest size at which every cell holds its text; none where they are too small for any. */
function textSize(marks: Mark[]): number | undefined {
  return [13, 11, 9].find((size) =>
    marks.every(
      ({ point, box }) => textWidth(cellText(point), size) <= box.width - 4 && size < box.height - 2,
    ),
  );
}

function drawCell(
  painter: Painter,
  point: StudyPoint,
  box: Box,
  fill: string | undefined,
  size: number | undefined,
  theme: Theme,
): void {
  painter.rect(box, { fill: fill ?? theme.raised });
  if (!size) return;
  const ink = fill ? inkOn(fill) : isWrong(point) ? theme.bad : theme.muted;
  painter.text(box.x + box.width / 2, box.y + box.height / 2, cellText(point), {
    fill: ink,
    size,
    anchor: 'middle',
  });
}

/** Draws both axes, and returns the left edge and where each point's cell lies. */
function drawAxes(
  painter: Painter,
  study: Study,
  frame: Frame,
): { left: number; cellOf(point: StudyPoint): Box } {
  const [across, up] = cellAxes(study);
  const columns = ordered(study.axes[across]!.values);
  const rows = ordered(study.axes[up]!.values).reverse();
  const rowLabels = tickLabels(rows).map((label) => fitText(label, frame.width / 5));
  const left = leftAxisWidth(rowLabels);
  const height = frame.height - LEGEND_HEIGHT - TITLED_AXIS_HEIGHT;
  const plot = { x: left, y: LEGEND_HEIGHT, width: frame.width - left - 2, height };
  const [cellWidth, cellHeight] = [plot.width / columns.length, height / rows.length];

  const xTicks = tickLabels(columns).map((label, index) => ({
    at: left + (index + 0.5) * cellWidth,
    label: typeof columns[index] === 'number' ? label : fitText(label, cellWidth - 8),
  }));
  const yTicks = rowLabels.map((label, index) => ({ at: plot.y + (index + 0.5) * cellHeight, label }));
  drawBottomAxis(painter, plot, { ticks: xTicks, title: axisTitle(study.axes[across]!.name) }, frame.theme);
  drawLeftAxis(painter, plot, { ticks: yTicks, title: axisTitle(study.axes[up]!.name) }, frame.theme);
  return {
    left,
    cellOf: ({ at }) => ({
      x: left + columns.indexOf(at[across]!) * cellWidth + 1,
      y: plot.y + rows.indexOf(at[up]!) * cellHeight + 1,
      width: Math.max(1, cellWidth - 2),
      height: Math.max(1, cellHeight - 2),
    }),
  };
}

function draw(root: SVGGElement, study: Study, frame: Frame): Mark[] {
  const { theme } = frame;
  const painter = painterOn(root);
  const { left, cellOf } = drawAxes(painter, study, frame);
  const points = cellPoints(study);
  const timeOf = (point: StudyPoint): number | undefined => (isWrong(point) ? undefined : kernelNs(point));
  const [low = 1, high = 1] = extent(points, timeOf);
  const colours = rampOf(theme);
  const marks = points.map((point) => ({ point, box: cellOf(point) }));
  const size = textSize(marks);
  for (const { point, box } of marks) {
    const ns = timeOf(point);
    const fill = ns ? colours[rampStep(Math.log(ns), Math.log(low), Math.log(high))] : undefined;
    drawCell(painter, point, box, fill, size, theme);
  }
  const best = winnerOf(study);
  if (best) painter.rect(cellOf(best), { stroke: theme.selected, width: 3 });
  if (fastest(points)) {
    const legend = { title: 'Kernel time (logarithmic)', colours, low: formatNs(low), high: formatNs(high) };
    drawLegend(painter, legend, left, 9, theme);
  }
  return marks;
}

export const heatMapPicture: StudyPicture = {
  id: 'heat-map',
  label: 'Heat map',
  needs: 'a sweep over two things, such as blocks and threads',
  suits: (study) => variedAxes(study).length >= 2,
  draw,

  caption(study) {
    const best = winnerOf(study);
    return [
      `Median kernel time (${studyMethod(study)}).`,
      variedAxes(study).length > 2 && 'Each cell shows its fastest run over the other axes.',
      emulationIn(study.points),
      best && `The fastest is outlined: ${pointLabel(study, best)}, at ${formatNs(kernelNs(best)!)}.`,
    ]
      .filter(Boolean)
      .join(' ');
  },
};
