import type { Theme } from '../theme';
import { painterOn, type Box, type Painter } from './painter';
import { textWidth } from './text';

/** A continuous scale, from its lowest value to its highest. */
export interface RampLegend {
  title: string;
  colours: string[];
  low: string;
  high: string;
}

export interface Swatch {
  label: string;
  colour: string;
  /** A filled square by default. */
  mark?: 'line' | 'dashed';
}

export type Legend = RampLegend | Swatch[];

const RAMP_WIDTH = 96;
const MARK_HEIGHT = 9;
const GAP = 6;
const SPACING = 16;

function markWidth({ mark }: Swatch): number {
  return mark ? 18 : MARK_HEIGHT;
}

export function legendWidth(legend: Legend): number {
  if (Array.isArray(legend)) {
    return legend.reduce(
      (sum, item) => sum + markWidth(item) + GAP + textWidth(item.label) + SPACING,
      -SPACING,
    );
  }
  const title = textWidth(legend.title) + 2 * GAP;
  if (legend.low === legend.high) return title + MARK_HEIGHT + GAP + textWidth(legend.low);
  return title + textWidth(legend.low) + GAP + RAMP_WIDTH + GAP + textWidth(legend.high);
}

/** Swatches split into rows that each fit the width. */
export function legendRows(swatches: Swatch[], width: number): Swatch[][] {
  const rows: Swatch[][] = [];
  for (const swatch of swatches) {
    const row = rows.at(-1);
    if (row && legendWidth([...row, swatch]) <= width) row.push(swatch);
    else rows.push([swatch]);
  }
  return rows;
}

/** Draws a legend on one line, from `x` and centred on `y`. */
export function drawLegend(
  target: Element | Painter,
  legend: Legend,
  x: number,
  y: number,
  theme: Theme,
): void {
  const painter = painterOn(target);
  if (Array.isArray(legend)) drawSwatches(painter, legend, x, y, theme);
  else drawRamp(painter, legend, x, y, theme);
}

function drawSwatches(painter: Painter, swatches: Swatch[], x: number, y: number, theme: Theme): void {
  for (const swatch of swatches) {
    const width = markWidth(swatch);
    const dash = swatch.mark === 'dashed' ? [5, 3] : undefined;
    if (swatch.mark) painter.line([x, y, x + width, y], { stroke: swatch.colour, width: 2, dash });
    else painter.rect({ x, y: y - MARK_HEIGHT / 2, width, height: MARK_HEIGHT }, { fill: swatch.colour });
    painter.text(x + width + GAP, y, swatch.label, { fill: theme.text });
    x += width + GAP + textWidth(swatch.label) + SPACING;
  }
}

function drawRamp(
  painter: Painter,
  { title, colours, low, high }: RampLegend,
  x: number,
  y: number,
  theme: Theme,
): void {
  painter.text(x, y, title, { fill: theme.text });
  x += textWidth(title) + 2 * GAP;
  if (low === high) {
    drawSwatches(painter, [{ label: low, colour: colours[colours.length >> 1]! }], x, y, theme);
    return;
  }
  x += textWidth(low);
  painter.text(x, y, low, { fill: theme.muted, anchor: 'end' });
  // Each step runs to the ramp's end and the next covers it, so that no seams show.
  colours.forEach((fill, step) => {
    const offset = (RAMP_WIDTH * step) / colours.length;
    painter.rect(
      { x: x + GAP + offset, y: y - MARK_HEIGHT / 2, width: RAMP_WIDTH - offset, height: MARK_HEIGHT },
      { fill },
    );
  });
  painter.text(x + RAMP_WIDTH + 2 * GAP, y, high, { fill: theme.muted });
}

const LEGEND_GAP = 24;

/** The first of several legends that fit side by side, and the width they take. */
export function fitLegends(legends: Legend[], width: number): { legends: Legend[]; width: number } {
  const taken = legends.reduce((sum, legend) => sum + legendWidth(legend) + LEGEND_GAP, -LEGEND_GAP);
  return taken <= width || legends.length <= 1
    ? { legends, width: taken }
    : fitLegends(legends.slice(0, -1), width);
}

export function drawLegends(target: Element, legends: Legend[], box: Box, theme: Theme): void {
  let { x } = box;
  for (const legend of fitLegends(legends, box.width).legends) {
    drawLegend(target, legend, x, box.y + box.height / 2, theme);
    x += legendWidth(legend) + LEGEND_GAP;
  }
}
