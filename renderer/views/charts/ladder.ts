/** A row a step, with its launch, time, bandwidth and speed-ups side by side. */
import { max, median } from 'd3';
import { formatFigure, formatFlops, formatNs, formatRate } from '../../../core/profile/format';
import { bytesPerSecond, flopsPerSecond } from '../../../core/profile/profile';
import { pointCount, type Study, type StudyPoint } from '../../../core/profile/study';
import type { Frame } from '../chart';
import { painterOn, type Box, type Painter } from '../common/painter';
import { fitText, textWidth, widestText } from '../common/text';
import type { Theme } from '../theme';
import { pointLabel, variedAxes } from './study-axes';
import {
  basePoint,
  closeCall,
  emulationIn,
  winnerOf,
  formatSpeedUp,
  isWrong,
  kernelNs,
  launchShape,
  studyMethod,
  speedUp,
  stepSpeedUp,
  timingsOf,
  type Mark,
  type StudyPicture,
} from './study-points';

const HEADING_HEIGHT = 28;
const FOOT_HEIGHT = 18;
const MOST_ROWS = 24;
const TALLEST_ROW = 52;
const PANEL_GAP = 14;
/** Rows this tall can hold the launch under the label, where there is no room for a column of launches. */
const TWO_LINES = 22;
/** Below this width the labels shrink, to leave room for the bars. */
const NARROW = 700;
/** From this width the launches always have a column of their own. */
const WIDE = 850;
/** A time this many times the median would flatten every other bar, so its own is cut short. */
const OUTLIER = 5;
const CUT_LENGTH = 1.25;

interface Panel {
  title: string;
  values: (number | undefined)[];
  format(value: number): string;
  limit?: { value: number; label: string };
  /** Larger values are drawn this long, with a break. */
  cutAt?: number;
}

/** Always in GB/s, so that the bars’ labels can be compared at a glance. */
function formatGigabytes(bytesPerSecond: number): string {
  return `${formatFigure(bytesPerSecond / 1e9)} GB/s`;
}

/** Where the bars of time are cut short; nothing if none needs to be. */
function timeCut({ points }: Study): number | undefined {
  const fence = OUTLIER * (median(points, kernelNs) ?? 0);
  const times = points.flatMap((point) => kernelNs(point) ?? []);
  const cut = CUT_LENGTH * (max(times.filter((ns) => ns <= fence)) ?? 0);
  return times.some((ns) => ns > Math.max(fence, cut)) ? cut : undefined;
}

function panelsOf(study: Study, base: number | undefined): Panel[] {
  const ceiling = max(timingsOf(study), (timing) => timing.ceilingBytesPerSecond);
  const rates = study.points.map(({ profile }) => profile?.timing && bytesPerSecond(profile.timing));
  const format = rates.some((rate) => rate! >= 1e10) ? formatGigabytes : formatRate;
  const panels: Panel[] = [
    { title: 'Kernel time', values: study.points.map(kernelNs), format: formatNs, cutAt: timeCut(study) },
    {
      title: 'Bandwidth',
      values: rates,
      format,
      limit: ceiling ? { value: ceiling, label: `ceiling ${format(ceiling)}` } : undefined,
    },
    {
      title: 'Arithmetic',
      values:
        study.kind === 'ladder' ? [] : study.points.map(({ profile }) => profile && flopsPerSecond(profile)),
      format: formatFlops,
    },
    {
      title: 'Speed-up',
      values: study.points.map((point) => speedUp(study, point, base)),
      format: formatSpeedUp,
    },
  ];
  return panels.filter(({ values }) => values.some((value) => value !== undefined));
}

function drawBreak(painter: Painter, x: number, { y, height }: Box, theme: Theme): void {
  const [top, bottom] = [y + height * 0.1, y + height * 0.9];
  painter.line([x + 3, top, x - 3, bottom], { stroke: theme.surface, width: 4 });
  for (const side of [-2, 2]) painter.line([x + side + 3, top, x + side - 3, bottom], { stroke: theme.text });
}

function drawPanel(
  painter: Painter,
  panel: Panel,
  box: Box,
  rows: Box[],
  fills: string[],
  size: number,
  theme: Theme,
): void {
  const labels = panel.values.map((value) => (value === undefined ? '' : panel.format(value)));
  const longest = panel.cutAt ?? max([...panel.values, panel.limit?.value], (value) => value)!;
  const scale = Math.max(8, box.width - widestText(labels, size) - 10) / longest;
  painter.text(box.x, 11, fitText(panel.title, box.width / 1.1, 12), {
    fill: theme.text,
    size: 12,
    bold: true,
  });
  painter.line([box.x + 0.5, box.y, box.x + 0.5, box.y + box.height], { stroke: theme.border });
  const limitX = panel.limit && box.x + panel.limit.value * scale;
  if (limitX) {
    const bottom = box.y + box.height;
    painter.line([limitX, box.y, limitX, bottom + 4], { stroke: theme.muted, dash: [2, 3] });
    painter.text(limitX, bottom + 11, panel.limit!.label, { fill: theme.muted, anchor: 'middle' });
  }
  panel.values.forEach((value, index) => {
    if (value === undefined) return;
    const { y, height } = rows[index]!;
    const width = Math.max(1.5, Math.min(value, longest) * scale);
    painter.rect({ x: box.x, y: y + height * 0.18, width, height: height * 0.64 }, { fill: fills[index] });
    if (value > longest) drawBreak(painter, box.x + width * 0.9, rows[index]!, theme);
    // Beyond a limit's line, which would otherwise run through them.
    const x = Math.max(box.x + width, limitX ?? 0) + 6;
    painter.text(x, y + height / 2, labels[index]!, { fill: theme.text, size });
  });
}

function rowLabel(study: Study, point: StudyPoint): string {
  const label = pointLabel(study, point);
  return isWrong(point) ? `${label} (wrong)` : label;
}

/** A column of text against its right edge. Returns the width that it takes. */
function drawColumn(
  painter: Painter,
  title: string,
  cells: string[],
  place: (width: number) => number,
  { rows, size, theme }: { rows: Box[]; size: number; theme: Theme },
): number {
  const width = Math.max(widestText(cells, size), 1.1 * textWidth(title, 12));
  const right = place(width);
  painter.text(right, 11, title, { fill: theme.text, size: 12, bold: true, anchor: 'end' });
  rows.forEach(({ y, height }, index) => {
    if (cells[index])
      painter.text(right, y + height / 2, cells[index], { fill: theme.text, size, anchor: 'end' });
  });
  return width + PANEL_GAP;
}

function draw(root: SVGGElement, study: Study, frame: Frame, base?: number): Mark[] {
  const { width, height, theme } = frame;
  const painter = painterOn(root);
  const { points } = study;
  const expected = Math.max(points.length, pointCount(study.axes));
  const pitch = Math.min(TALLEST_ROW, (height - HEADING_HEIGHT - FOOT_HEIGHT) / expected);
  const size = Math.max(1, Math.min(width < NARROW ? 10.5 : 12, pitch - 2));
  const labels = points.map((point) => rowLabel(study, point));
  const labelWidth = Math.min(width / 3, widestText(labels, size) * 1.05) + 16;
  const rows = points.map((_, index) => ({ x: 0, y: HEADING_HEIGHT + index * pitch, width, height: pitch }));
  const shapes = study.kind === 'ladder' ? points.map(launchShape) : [];
  const stacked = width < WIDE && pitch >= TWO_LINES;

  points.forEach((point, index) => {
    const row = rows[index]!;
    const middle = row.y + pitch / 2;
    const shape = stacked && shapes[index];
    if (index % 2 === 0) painter.rect(row, { fill: theme.raised });
    painter.text(
      labelWidth - 10,
      shape ? middle - 5 : middle,
      fitText(labels[index]!, labelWidth - 15, size),
      {
        fill: theme.text,
        size,
        anchor: 'end',
        bold: point === basePoint(study, base),
      },
    );
    if (shape)
      painter.text(labelWidth - 10, middle + 6, shape, { fill: theme.muted, size: 8.5, anchor: 'end' });
    if (point.refusal) {
      const refusal = fitText(point.refusal, width - labelWidth - 6, size);
      painter.text(labelWidth + 6, middle, refusal, { fill: theme.muted, size });
    }
  });

  let [left, right] = [labelWidth, width];
  const table = { rows, size, theme };
  if (shapes.some(Boolean) && width >= NARROW && !stacked)
    left += drawColumn(painter, 'Launch', shapes, (taken) => labelWidth + taken, table);
  if (study.kind === 'ladder') {
    const gains = points.map((point) => stepSpeedUp(study, point));
    const cells = gains.map((gain) => (gain ? formatSpeedUp(gain) : ''));
    right -= drawColumn(painter, 'Step', cells, () => width - 6, table) + 6;
  }
  const panels = panelsOf(study, base);
  const panelWidth = (right - left + PANEL_GAP) / panels.length;
  panels.forEach((panel, index) => {
    const box = {
      x: left + index * panelWidth,
      y: HEADING_HEIGHT,
      width: panelWidth - PANEL_GAP,
      height: pitch * rows.length,
    };
    const fills = points.map((point) => (isWrong(point) ? theme.idle : theme.series[index]!));
    drawPanel(painter, panel, box, rows, fills, size, theme);
  });
  return points.map((point, index) => ({ point, box: rows[index]! }));
}

export const ladderPicture: StudyPicture = {
  id: 'ladder',
  label: 'Bars',
  needs: `a ladder, or a sweep of at most ${MOST_ROWS} runs`,
  suits: (study) => study.points.length <= MOST_ROWS || variedAxes(study).length <= 1,
  draw,

  caption(study, base) {
    const [best, from] = [winnerOf(study), basePoint(study, base)];
    const gain = best && speedUp(study, best, base);
    const named = !from || from === study.points[0] ? 'the first row' : `“${pointLabel(study, from)}”`;
    const software = study.points.some(({ profile }) => profile?.device?.software);
    return [
      `Median kernel time (${studyMethod(study)}); bandwidth and speed-up over ${named} are derived from it.`,
      study.kind === 'ladder' && 'A launch is blocks × threads, and Step is the speed-up over the row above.',
      timeCut(study) && 'A bar with a break is cut short.',
      emulationIn(study.points),
      gain && gain > 1 && `The fastest is “${pointLabel(study, best)}”, at ${formatSpeedUp(gain)}.`,
      gain && gain > 1 && study.kind === 'sweep' && closeCall(study, best),
      software && study.kind === 'ladder' && 'These are a CPU’s times: a GPU ranks the steps differently.',
    ]
      .filter(Boolean)
      .join(' ');
  },
};
