/** A few moves of one stage at full size, with the cells between them left out. */
import { least } from 'd3';
import type { Stage } from '../../../core/profile/stages';
import { markedAxis } from '../../../core/profile/stages/faulty-cells';
import { bandOf, indexOf, type Move, type CellRow } from '../../../core/profile/stages/stage';
import { add, addText } from '../common/svg';
import type { Theme } from '../theme';
import { drawBox } from './cells';
import { ascending, someColumns, widthInCells, type Extent } from './columns';
import { drawEdges, hasNodes, nodeY } from './edges';
import type { Crossing, FigureSection, PlacedRow } from './layout';
import { drawGutterLabel } from './margins';
import { longestValue, roomFor } from './values';

/** What the lens is to show: a move, and one of its sources should they not all fit. */
export interface Aim {
  move: number;
  from?: number;
}

const CELL_HEIGHT = 16;
const LONGEST_VALUE = 9;
/** More moves than this that cross one another could not be followed. */
const MOST_CROSSING = 4;

export function sourcesOf(moves: Move[]): number[] {
  return moves.flatMap(({ from }) => from);
}

export function targetsOf(moves: Move[]): number[] {
  return moves.map(({ to }) => to);
}

/** The cells of one of a stage's rows that are to be drawn as errors. */
export function faultyCells(stage: Stage, { axis }: CellRow): Set<number> {
  return axis === markedAxis(stage) ? new Set([...stage.raced, ...stage.lost]) : new Set();
}

/** The cells of the upper row and of the lower. Rows of one axis share their columns, as in the figure above. */
function cellsFor({ source, target }: Stage, moves: Move[]): [number[], number[]] {
  if (source.axis !== target.axis) return [ascending(sourcesOf(moves)), ascending(targetsOf(moves))];
  const both = ascending([...sourcesOf(moves), ...targetsOf(moves)]);
  return [both, both];
}

/** Whether some move reaches past the cells of all the others, as in a halving tree. */
function tangled({ source, target }: Stage, moves: Move[]): boolean {
  const last = Math.max(...targetsOf(moves));
  return source.axis === target.axis && moves.every(({ from }) => from.some((cell) => cell > last));
}

/** The aimed move, cut down until it fits, and as many of its neighbours as then fit. */
function movesInView(stage: Stage, aim: Aim, room: number): Move[] {
  const fits = (moves: Move[]): boolean =>
    cellsFor(stage, moves).every((cells) => widthInCells(cells) <= room);
  const aimed = stage.moves[aim.move];
  if (!aimed) return [];
  const most = Math.floor(room);
  const start = Math.max(0, Math.min(aimed.from.indexOf(aim.from ?? -1), aimed.from.length - most));
  const moves = [{ ...aimed, from: aimed.from.slice(start, start + most) }];
  while (!fits(moves) && moves[0]!.from.length > 1) moves[0]!.from.pop();

  for (const direction of [1, -1]) {
    for (let index = aim.move + direction; moves.length < 2 * most; index += direction) {
      const next = stage.moves[index];
      if (!next || !fits([...moves, next])) break;
      if (moves.length >= MOST_CROSSING && tangled(stage, [...moves, next])) break;
      moves.push(next);
    }
  }
  return moves;
}

function pitchFor(row: CellRow): number {
  const index = String(indexOf(row.axis, row.axis.length - 1)).length + (row.axis.kind === 'buffers' ? 1 : 0);
  const value =
    row.axis.kind === 'total' ? longestValue(row) + 4 : Math.min(LONGEST_VALUE, longestValue(row));
  return Math.max(30, roomFor(Math.max(index, value)) + 2);
}

/** Threads without values, and elements of buffers, carry their numbers inside them. */
function isNumbered(row: CellRow): boolean {
  return (row.axis.kind !== 'total' && longestValue(row) > 0) || row.axis.kind === 'memory';
}

export function placeLens(stage: Stage, aim: Aim, span: Extent, { top, height }: FigureSection): Crossing {
  const { source, target } = stage;
  const shared = Math.max(pitchFor(source), target.axis.kind === 'total' ? 0 : pitchFor(target));
  const moves = movesInView(stage, aim, span.width / shared);
  const [upper, lower] = cellsFor(stage, moves);
  const pitch = Math.min(
    Math.max(shared, 60),
    span.width / Math.max(widthInCells(upper), widthInCells(lower)),
  );
  const place = (row: CellRow, cells: number[], y: number): PlacedRow => {
    const columns = someColumns(cells, span, row.axis.kind === 'total' ? pitchFor(row) : pitch);
    return { row, columns, top: y, height: CELL_HEIGHT };
  };
  const labelled = source.axis === target.axis || !isNumbered(target) ? 0 : 9;
  return {
    moves,
    comparisons: stage.comparisons.filter(({ cells }) => cells.every((cell) => upper.includes(cell))),
    source: place(source, upper, top + 15),
    target: place(target, lower, top + height - CELL_HEIGHT - 6 - labelled),
  };
}

/** The cell of `cells` that lies nearest to `x`. */
export function nearest({ columns }: PlacedRow, cells: number[], x: number): number | undefined {
  return least(cells, (cell) => Math.abs(columns.x(cell) - x));
}

function drawLensRow(
  parent: Element,
  placed: PlacedRow,
  name: string,
  lit: number[],
  faulty: Set<number>,
  theme: Theme,
): void {
  const middle = placed.top + placed.height / 2;
  const style = { theme, lit: new Set(lit), faulty };
  for (const cell of placed.columns.cells()) drawBox(parent, placed, cell, style);
  for (const x of placed.columns.breaks)
    addText(parent, x, middle - 3, '…', { fill: theme.muted, size: 9, anchor: 'middle' });
  drawGutterLabel(parent, middle, name, theme.muted);
}

function drawIndices(parent: Element, { row, columns }: PlacedRow, y: number, theme: Theme): void {
  for (const cell of isNumbered(row) ? columns.cells() : []) {
    addText(parent, columns.x(cell), y, String(indexOf(row.axis, cell)), {
      fill: theme.muted,
      size: 9,
      anchor: 'middle',
    });
  }
}

function namesOf({ row, columns }: PlacedRow): string {
  return [...new Set(columns.cells().map((cell) => bandOf(row.axis, cell).name))].join(', ');
}

export function drawLens(
  parent: Element,
  lens: Crossing,
  { top, height, width }: FigureSection & { width: number },
  stage: Stage,
  theme: Theme,
): void {
  const { source, target, moves } = lens;
  const same = source.row.axis === target.row.axis;
  add(parent, 'rect', {
    x: 4.5,
    y: top + 0.5,
    width: width - 9,
    height: height - 2,
    rx: 6,
    fill: 'none',
    stroke: theme.border,
  });
  addText(parent, 11, top + 9, 'Close up', { fill: theme.text, size: 9, bold: true });
  drawEdges(parent, lens, stage.kind === 'combine' && stage.raced.size > 0 ? theme.bad : theme.accent, theme);
  if (hasNodes(lens) && moves[0]?.thread !== undefined && source.row.axis.kind !== 'threads')
    drawGutterLabel(parent, nodeY(lens), 'thread', theme.muted);
  drawIndices(parent, source, top + 8.5, theme);
  drawLensRow(
    parent,
    source,
    same ? 'before' : namesOf(source),
    sourcesOf(moves),
    faultyCells(stage, source.row),
    theme,
  );
  drawLensRow(
    parent,
    target,
    same ? 'after' : namesOf(target),
    targetsOf(moves),
    faultyCells(stage, target.row),
    theme,
  );
  if (!same) drawIndices(parent, target, target.top + CELL_HEIGHT + 7, theme);
}
