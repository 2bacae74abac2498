import { max } from 'd3';
import type { Theme } from '../theme';
import { drawLeftAxis, roundValues } from './axis';
import { painterOn, type Box } from './painter';

/** Equal columns across a plot, the tallest filling it. Even the smallest value above zero can be seen. */
export function drawColumns(
  root: Element,
  plot: Box,
  values: number[],
  fill: (index: number) => string,
): void {
  const painter = painterOn(root);
  const tallest = max(values) ?? 0;
  const pitch = plot.width / values.length;
  const gap = pitch > 3 ? Math.max(1, pitch * 0.08) : 0;
  values.forEach((value, index) => {
    if (value <= 0) return;
    const height = Math.max(1.5, (value / tallest) * plot.height);
    const x = plot.x + index * pitch + gap / 2;
    painter.rect({ x, y: plot.y + plot.height - height, width: pitch - gap, height }, { fill: fill(index) });
  });
}

/** The left axis of columns that count something. */
export function drawCountAxis(root: Element, plot: Box, counts: number[], title: string, theme: Theme): void {
  const tallest = max(counts) || 1;
  const ticks = roundValues(0, tallest, Math.min(tallest, plot.height / 45)).map(({ value, label }) => ({
    at: plot.y + plot.height * (1 - value / tallest),
    label,
  }));
  drawLeftAxis(root, plot, { ticks, title, grid: true }, theme);
}
