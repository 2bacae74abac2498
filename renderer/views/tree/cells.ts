/** A row of cells: boxes with their values where those fit, or else a strip shaded by value. */
import { extent, interpolateRgb } from 'd3';
import { entryOf } from '../../profile/stages/log';
import { add, addText, rounded } from '../common/svg';
import type { Theme } from '../theme';
import { ascending, runsOf } from './columns';
import type { PlacedRow } from './layout';
import { fittedValue, fullValue, isLegible, longestValue, roomFor, VALUE_SIZE } from './values';

export interface CellStyle {
  theme: Theme;
  /** The cells that matter here: those just written, or about to be read. */
  lit: Set<number>;
  raced?: Set<number>;
  /** False for a stage that has not been reached. */
  values: boolean;
}

const SHADES = 6;
const LONGEST_BESIDE = 9;

/** The accent colour thinned with the paper's: 1 is the accent itself. */
export function tint(theme: Theme, strength: number): string {
  return interpolateRgb(theme.surface, theme.accent)(strength);
}

export function rectPath(x: number, y: number, width: number, height: number): string {
  return `M${rounded(x)},${rounded(y)}h${rounded(width)}v${rounded(height)}h${rounded(-width)}z`;
}

export function drawCells(parent: Element, placed: PlacedRow, style: CellStyle): void {
  if (isLegible(placed.row, placed.columns.pitch)) {
    for (const cell of placed.columns.cells()) drawBox(parent, placed, cell, style);
  } else {
    drawStrip(parent, placed, style);
    if (style.values) drawValuesBeside(parent, placed, style);
  }
}

export function drawThread(
  parent: Element,
  x: number,
  y: number,
  thread: number,
  radius: number,
  colour: string,
  theme: Theme,
): void {
  const half = Math.max(radius, String(thread).length * 2.9 + 3);
  const shape = { x: x - half, y: y - radius, width: 2 * half, height: 2 * radius, rx: radius };
  add(parent, 'rect', { ...shape, fill: theme.surface, stroke: colour, 'stroke-width': 1.2 });
  addText(parent, x, y, String(thread), { fill: theme.text, size: 9, anchor: 'middle' });
}

export function drawBox(parent: Element, placed: PlacedRow, cell: number, style: CellStyle): void {
  const { row, columns, top, height } = placed;
  const { theme } = style;
  const [x, y] = [columns.x(cell), top + height / 2];
  const lit = style.lit.has(cell);
  const text = fittedValue(row, cell, columns.pitch);
  if (row.axis.kind === 'threads' && !text) {
    drawThread(parent, x, y, cell, Math.min(8, height / 2), lit ? theme.accent : theme.border, theme);
    return;
  }
  const total = row.axis.kind === 'total' && style.values;
  const raced = style.raced?.has(cell);
  add(parent, 'rect', {
    x: x - columns.pitch / 2 + 1,
    y: top,
    width: columns.pitch - 2,
    height,
    rx: row.axis.kind === 'threads' ? height / 2 : 2.5,
    fill: total ? theme.accent : lit ? tint(theme, 0.16) : theme.raised,
    stroke: raced ? theme.bad : lit ? theme.accent : theme.gridline,
    'stroke-width': raced ? 2 : 1,
  });
  if (!style.values || !text) return;
  const size = Math.min(height - 1, roomFor(text.length) * 1.3 < columns.pitch ? 12 : VALUE_SIZE);
  const fill = total ? theme.onAccent : lit ? theme.text : theme.muted;
  addText(parent, x, y, text, { fill, size, anchor: 'middle', bold: total });
}

function shader({ row }: PlacedRow, { theme, lit, raced, values }: CellStyle): (cell: number) => string {
  const [least = 0, most = 0] = extent(lit, (cell) => row.values[cell]);
  const shades = Array.from({ length: SHADES }, (_, shade) =>
    tint(theme, 0.5 + (0.5 * shade) / (SHADES - 1)),
  );
  return (cell) => {
    if (raced?.has(cell)) return theme.bad;
    if (!lit.has(cell)) return theme.gridline;
    const share = values ? (row.values[cell]! - least) / (most - least) : NaN;
    return shades[Math.round(share * (SHADES - 1))] ?? shades.at(-1)!;
  };
}

/** One path for each colour. Cells narrower than a pixel are drawn a pixel wide, lit ones on top. */
function drawStrip(parent: Element, placed: PlacedRow, style: CellStyle): void {
  const { row, columns, top, height } = placed;
  const { pitch } = columns;
  const width = pitch >= 4 ? pitch - 1 : Math.max(1, pitch + 0.2);
  const paths = new Map<string, string[]>();
  const ground = row.axis.bands.map(({ start, length }) =>
    rectPath(columns.x(start) - pitch / 2, top, length * pitch, height),
  );
  if (pitch < 4) paths.set(style.theme.gridline, ground);

  const colourOf = shader(placed, style);
  let covered = -Infinity;
  for (const cell of pitch < 4 ? ascending(style.lit) : columns.cells()) {
    const x = columns.x(cell);
    if (Number.isNaN(x) || x < covered) continue;
    covered = x + 0.7;
    entryOf(paths, colourOf(cell), () => []).push(rectPath(x - width / 2, top, width, height));
  }
  for (const [fill, parts] of paths) add(parent, 'path', { d: parts.join(''), fill });
}

/** Writes the values of each run of lit cells over the unlit cells to its right, as many as fit. */
function drawValuesBeside(parent: Element, { row, columns, top, height }: PlacedRow, style: CellStyle): void {
  const runs = runsOf(ascending(style.lit));
  const end = columns.x(row.axis.length - 1) + columns.pitch / 2;
  const widest = roomFor(Math.min(LONGEST_BESIDE, longestValue(row) + 2));
  runs.forEach(([first, last], run) => {
    const left = columns.x(last) + columns.pitch / 2 + 1;
    const next = runs[run + 1];
    const room = (next ? columns.x(next[0]) - columns.pitch / 2 : end) - left - 2;
    if (room < roomFor(2) || !fullValue(row, first)) return;

    const texts: string[] = [];
    for (let cell = first; cell <= last; cell++) {
      const text = fittedValue(row, cell, first === last ? room : widest);
      if (!text || roomFor([...texts, text].join(' ').length + (cell < last ? 3 : 0)) > room) break;
      texts.push(text);
    }
    if (texts.length < Math.min(3, last - first + 1)) return;
    const text = `${texts.join('\u2002')}${texts.length <= last - first ? ' …' : ''}`;
    const width = Math.min(room + 1, roomFor(text.length) + 4);
    add(parent, 'rect', {
      x: left - 0.5,
      y: top - 0.5,
      width,
      height: height + 1,
      fill: style.theme.surface,
    });
    addText(parent, left + 3, top + height / 2, text, { fill: style.theme.text, size: VALUE_SIZE });
  });
}
