/** A row of cells: boxes with their values where those fit, or else a strip shaded by value. */
import { extent, interpolateRgb } from 'd3';
import { entryOf } from '../../../core/profile/collections';
import { bandOf, indexOf } from '../../../core/profile/stages/stage';
import { add, addText, rounded } from '../common/svg';
import { textWidth } from '../common/text';
import type { Theme } from '../theme';
import { ascending, runsOf } from './columns';
import type { PlacedRow } from './layout';
import { briefValue, fittedValue, fullValue, isLegible, longestValue, roomFor, VALUE_SIZE } from './values';

export interface CellStyle {
  theme: Theme;
  /** The cells that matter here: those just written, or about to be read. */
  lit: Set<number>;
  /** The cells that are raced for, or whose values are lost. */
  faulty?: Set<number>;
  /** The most runs of lit cells that have room for their values beside them. */
  listedRuns?: number;
}

const SHADES = 6;
const LIST_SIZE = 9.5;
const MOST_LISTED = 8;

/** A colour thinned with the paper's: 1 is the colour itself. */
export function tint(theme: Theme, strength: number, colour = theme.accent): string {
  return interpolateRgb(theme.surface, colour)(strength);
}

/** A group whose text stays clear of the lines beneath it. */
export function haloed(parent: Element, { surface }: Theme): SVGGElement {
  return add(parent, 'g', {
    stroke: surface,
    'stroke-width': 2.5,
    'stroke-linejoin': 'round',
    'paint-order': 'stroke',
  });
}

export function rectPath(x: number, y: number, width: number, height: number): string {
  return `M${rounded(x)},${rounded(y)}h${rounded(width)}v${rounded(height)}h${rounded(-width)}z`;
}

export function drawCells(parent: Element, placed: PlacedRow, style: CellStyle): void {
  if (isLegible(placed.row, placed.columns.pitch)) {
    for (const cell of placed.columns.cells()) drawBox(parent, placed, cell, style);
    return;
  }
  const lists =
    ['memory', 'threads'].includes(placed.row.axis.kind) && !style.faulty?.size
      ? listsBeside(placed, style)
      : [];
  drawStrip(parent, placed, style, lists.length === 0 && style.listedRuns !== 0);
  const ink = { fill: style.theme.text, size: LIST_SIZE };
  for (const { left, text } of lists)
    addText(haloed(parent, style.theme), left, placed.top + placed.height / 2, text, ink);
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
    // A lane whose value goes unused has no box.
    if (row.title) return;
    drawThread(parent, x, y, cell, Math.min(8, height / 2), lit ? theme.accent : theme.border, theme);
    return;
  }
  const total = row.axis.kind === 'total';
  const { outside } = bandOf(row.axis, cell);
  if (outside && !lit) return;
  const faulty = outside || style.faulty?.has(cell);
  const plainFill = faulty ? tint(theme, 0.12, theme.bad) : lit ? tint(theme, 0.16) : theme.raised;
  add(parent, 'rect', {
    x: x - columns.pitch / 2 + 1,
    y: top,
    width: columns.pitch - 2,
    height,
    rx: row.axis.kind === 'threads' ? height / 2 : 2.5,
    fill: total ? (faulty ? theme.bad : theme.accent) : plainFill,
    stroke: faulty ? theme.bad : lit ? theme.accent : theme.gridline,
    'stroke-width': faulty && !outside ? 2 : 1,
    'stroke-dasharray': outside ? '3 2' : undefined,
  });
  // A cell whose value is not known shows where it is.
  const place = !text && (row.axis.kind === 'buffers' || outside) && `[${indexOf(row.axis, cell)}]`;
  if (place && textWidth(place, 9) <= columns.pitch - 2)
    addText(parent, x, y, place, { fill: outside ? theme.bad : theme.muted, size: 9, anchor: 'middle' });
  if (!text) return;
  const size = Math.min(
    height - 1,
    roomFor(longestValue(row)) * 1.3 < columns.pitch
      ? 12
      : VALUE_SIZE * Math.min(1, columns.pitch / roomFor(text.length)),
  );
  const fill = total ? theme.onAccent : lit || faulty ? theme.text : theme.muted;
  addText(parent, x, y, text, { fill, size, anchor: 'middle', bold: total });
}

function shader({ row }: PlacedRow, { theme, lit, faulty }: CellStyle): (cell: number) => string {
  const [least = 0, most = 0] = extent(lit, (cell) => row.values[cell]);
  const shades = Array.from({ length: SHADES }, (_, shade) =>
    tint(theme, 0.5 + (0.5 * shade) / (SHADES - 1)),
  );
  return (cell) => {
    if (faulty?.has(cell) || (lit.has(cell) && bandOf(row.axis, cell).outside)) return theme.bad;
    if (!lit.has(cell)) return theme.gridline;
    const share = (row.values[cell]! - least) / (most - least);
    return shades[Math.round(share * (SHADES - 1))] ?? shades.at(-1)!;
  };
}

/** One path for each colour. Cells narrower than a pixel are drawn a pixel wide, lit ones on top. */
function drawStrip(parent: Element, placed: PlacedRow, style: CellStyle, unlit: boolean): void {
  const { row, columns, top, height } = placed;
  const { pitch } = columns;
  const width = pitch >= 4 ? pitch - 1 : Math.max(1, pitch + 0.2);
  const paths = new Map<string, string[]>();
  const ground = row.axis.bands
    .filter(({ outside }) => !outside)
    .map(({ start, length }) => rectPath(columns.x(start) - pitch / 2, top, length * pitch, height));
  if (unlit && pitch < 4) paths.set(style.theme.gridline, ground);

  const colourOf = shader(placed, style);
  let covered = -Infinity;
  for (const cell of unlit && pitch >= 4
    ? columns.cells()
    : ascending([...style.lit, ...(style.faulty ?? [])])) {
    const x = columns.x(cell);
    if (Number.isNaN(x) || x < covered) continue;
    covered = x + 0.7;
    entryOf(paths, colourOf(cell), () => []).push(rectPath(x - width / 2, top, width, height));
  }
  for (const [fill, parts] of paths) add(parent, 'path', { d: parts.join(''), fill });
}

/** `= 12, 7, 30, …`: a run's first values, as many as fit; empty where too few do. */
function listOf({ row }: PlacedRow, [first, last]: [number, number], room: number): string {
  let list = '';
  for (let cell = first; cell <= Math.min(last, first + MOST_LISTED - 1) && fullValue(row, cell); cell++) {
    const longer = `${list ? list.replace(/…$/, '') : '= '}${briefValue(row, cell)}${cell < last ? ', …' : ''}`;
    if (textWidth(longer, LIST_SIZE) + 2 > room) return cell - first < 2 ? '' : list;
    list = longer;
  }
  return list;
}

/** The values of each run of lit cells, to stand in place of the unlit cells to its right; none unless all have room. */
function listsBeside(
  placed: PlacedRow,
  { lit, listedRuns = 0 }: CellStyle,
): { left: number; text: string }[] {
  const { row, columns } = placed;
  const runs = runsOf(ascending(lit));
  if (runs.length > listedRuns) return [];
  const edge = (cell: number, side: number): number => columns.x(cell) + (side * columns.pitch) / 2;
  const lists = runs.map((run, index) => {
    const next = runs[index + 1];
    const left = edge(run[1], 1) + 5;
    return {
      left,
      text: listOf(placed, run, (next ? edge(next[0], -1) : edge(row.axis.length - 1, 1)) - left),
    };
  });
  return lists.every(({ text }) => text) ? lists : [];
}
