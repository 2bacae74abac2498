/**
 * The figure's parts, from the top: an index ruler; a line of cells for each stage, with that stage's edges above
 * it; the block's threads; and, where the cells are too narrow for their values, a lens on the current stage.
 */
import { max, sum } from 'd3';
import type { Stage } from '../../../core/profile/stages';
import type { CellRow, Comparison, Move } from '../../../core/profile/stages/stage';
import type { Frame } from '../chart';
import { magnification } from '../common/magnify';
import { widestText } from '../common/text';
import { allColumns, type CellColumns, type Extent } from './columns';
import { linesOf, type Line } from './lines';
import { LEGEND_HEIGHT } from './page';
import { isLegible, longestValue, roomFor } from './values';

/** A row with a place on the page. */
export interface PlacedRow {
  row: CellRow;
  columns: CellColumns;
  top: number;
  height: number;
}

/** A stage's moves between two placed rows. */
export interface Crossing {
  source: PlacedRow;
  target: PlacedRow;
  moves: Move[];
  comparisons: Comparison[];
}

export interface StageRow extends PlacedRow, Line {
  /** Whether a ruler stands above it: the first line, the one below the inputs, and the first of a later kernel. */
  ruled: boolean;
}

/** A part of the figure that takes its whole width. */
export interface FigureSection {
  top: number;
  height: number;
}

export interface TreeLayout {
  span: Extent;
  /** The lines in view. */
  lines: StageRow[];
  /** From one line to the next. */
  step: number;
  /** The part of all the lines that is in view, from 0 to 1. */
  window: [number, number];
  threadsTop: number;
  /** The room to the right of the span for the names of barriers; 0 where there is none. */
  barrierRoom: number;
  lens?: FigureSection;
}

export const GUTTER = 82;
export const RULER_HEIGHT = 16;
export const THREADS_HEIGHT = 26;

/** The least step for lines with room for thread circles between them, and for lines without. */
const ROOMY_STEP = 38;
const TIGHT_STEP = 14;
/** Smaller steps still, for strips and for boxes, used only where they let every line fit. */
const LEAST_STEP = 10.5;
const LEAST_BOXED_STEP = 31;
const WIDEST_STEP = 130;
/** The step and the cell that a small tree keeps while it is magnified to fill its frame. */
const EASY = { step: 47, pitch: 38 };
const MOST_SCALE = 3;
const LEAST_SHARE = 0.85;
/** Large type magnifies a tree by `scale`, as far as that leaves a page of this size, unless filling the frame is `enough`. */
export const LARGE_TYPE = { scale: 1.7, width: 440, height: 350, enough: 1.3 };
export const BARRIER_SIZE = 9;
/** In steps: the room at both ends together, and the extra drop for the edges that meet in the total. */
const ENDS = 0.4;
const TOTAL_EXTRA = 0.5;
const MARGIN = 2;
const LENS_HEIGHT = { least: 88, most: 112 };
/** The lens must leave room for this many lines, or for all: the whole tree matters more than a close-up. */
const LINES_BEFORE_LENS = 11;

/** Whether a row of inputs is short enough to share the columns of the row that it fills. */
function standsOver({ axis }: CellRow, below: CellRow): boolean {
  return axis.kind === 'inputs' && axis.bands.length === 1 && axis.length <= below.axis.length;
}

/** The blocks' results and the total get the room that their digits need. */
function columnsFor(row: CellRow, below: CellRow | undefined, span: Extent): CellColumns {
  const { kind, length } = row.axis;
  if (kind === 'total') return allColumns(row.axis, span, roomFor(longestValue(row)) + 28);
  if (kind === 'partials') return allColumns(row.axis, span, Math.max(68, roomFor(longestValue(row)) + 4));
  if (!below || !standsOver(row, below)) return allColumns(row.axis, span);
  const { pitch, x } = allColumns(below.axis, span);
  return allColumns(row.axis, { left: x(0) - pitch / 2, width: length * pitch });
}

/** Whether every row that the tree is about shows its values. */
function allLegible(lines: Line[], span: Extent): boolean {
  return lines.every(
    ({ row }) =>
      ['partials', 'inputs'].includes(row.axis.kind) ||
      isLegible(row, columnsFor(row, undefined, span).pitch),
  );
}

function barrierNamesWidth(stages: Stage[]): number {
  const names = [...new Set(stages.flatMap(({ barrier }) => barrier ?? []))];
  return names.length > 0 ? widestText(names, BARRIER_SIZE) + 4 : 0;
}

/** How much a figure is magnified: a small tree until it fills the frame, and any tree as far as large type asks. */
export function treeScale(stages: Stage[], frame: Pick<Frame, 'width' | 'height'>, large = false): number {
  const { width, height } = frame;
  const lines = linesOf(stages, 0);
  const own = lines.filter(({ row }) => !['partials', 'total'].includes(row.axis.kind));
  const cells =
    max(own, ({ row }) => row.axis.length * Math.max(EASY.pitch, roomFor(longestValue(row)))) ?? 0;
  const across = GUTTER + 10 + cells + barrierNamesWidth(stages);
  const down = RULER_HEIGHT + THREADS_HEIGHT + LEGEND_HEIGHT + lines.length * EASY.step;
  const filling = Math.min(MOST_SCALE, width / across, height / down);
  const forType = Math.min(LARGE_TYPE.scale, width / LARGE_TYPE.width, height / LARGE_TYPE.height);
  // A tall tree of few cells gives up some of its type's size, so that its edges have room.
  const least = magnification(frame) * (width / across >= magnification(frame) ? LEAST_SHARE : 1);
  return Math.max(1, least, large && filling < LARGE_TYPE.enough ? forType : filling);
}

export function startsKernel(stages: Stage[], stage: number): boolean {
  const [before, own] = [stages[stage - 1], stages[stage]!];
  if (before && own.part) return own.part !== before.part;
  // Launches that go on in the same memory make one tree.
  return (
    !!before &&
    own.block.pass !== before.block.pass &&
    !(own.source.axis === before.target.axis && own.source.axis.kind === 'memory')
  );
}

/** The lines of the current stage's kernel. The blocks' results belong to both. */
function kernelOf<L extends Line>(lines: L[], stages: Stage[], current: number): L[] {
  const starts = [...stages.keys()].filter((stage) => startsKernel(stages, stage));
  const [first = 0, end = Infinity] = [
    starts.findLast((stage) => stage <= current),
    starts.find((stage) => stage > current),
  ];
  const inKernel = ({ stage }: L): boolean => stage >= first && stage < end;
  return lines.slice(
    Math.max(0, lines.findIndex(inKernel) - (stages[first]!.part ? 0 : 1)),
    lines.findLastIndex(inKernel) + 1,
  );
}

/** Some lines about the current stage's, with more of those before it than after. */
function around<L extends Line>(lines: L[], current: number, count: number): L[] {
  const last = lines.findLastIndex(({ stage }) => stage === current);
  const first = Math.max(0, Math.min(lines.length - count, last - Math.ceil((count - 1) * 0.6)));
  return lines.slice(first, first + count);
}

export function layOut(stages: Stage[], current: number, width: number, height: number): TreeLayout {
  const unplaced = linesOf(stages, current);
  const spanLess = (margin: number): Extent => ({
    left: GUTTER,
    width: Math.max(1, width - GUTTER - 10 - margin),
  });
  const legible = allLegible(unplaced, spanLess(0));
  const names = barrierNamesWidth(stages);
  const roomForNames = unplaced.every(
    ({ row }) => row.axis.kind === 'partials' || spanLess(names).width / row.axis.length >= EASY.pitch - 8,
  );
  const barrierRoom = roomForNames && allLegible(unplaced, spanLess(names)) ? names : 0;
  const span = spanLess(barrierRoom);
  const all = unplaced.map((line, position) => ({
    ...line,
    columns: columnsFor(line.row, unplaced[position + 1]?.row, span),
  }));
  const lensHeight = Math.max(
    LENS_HEIGHT.least,
    Math.min(LENS_HEIGHT.most, height * 0.28, height - (all.length + 3) * TIGHT_STEP),
  );
  const besideLens = height - RULER_HEIGHT - THREADS_HEIGHT - LENS_HEIGHT.least;
  const lens =
    !legible && besideLens >= (Math.min(all.length, LINES_BEFORE_LENS) + 1) * LEAST_STEP ? lensHeight : 0;
  const room = Math.max(2 * LEAST_STEP, height - RULER_HEIGHT - THREADS_HEIGHT - lens - 4);

  const startsAnew = ({ stage }: Line, position: number, lines: Line[]): boolean =>
    position > 1 && startsKernel(stages, stage) && lines[position - 1]!.stage !== stage;
  const leavesInputs = ({ row }: Line, above: CellRow): boolean =>
    above.axis.kind === 'inputs' && row.axis.kind === 'memory' && !standsOver(above, row);
  const isRuled = (line: Line, position: number, lines: Line[]): boolean =>
    position === 0 || startsAnew(line, position, lines) || leavesInputs(line, lines[position - 1]!.row);
  const dropsOf = (lines: Line[]): number[] =>
    lines.map((line, position) => {
      if (position === 0) return 0;
      const gathers = line.row.axis.kind === 'total' && lines[position - 1]!.row.axis.length > 1;
      return isRuled(line, position, lines) && !legible ? 2 : gathers ? 1 + TOTAL_EXTRA : 1;
    });
  const stepOf = (lines: Line[]): number => (room - 2 * MARGIN) / (sum(dropsOf(lines)) + ENDS);
  const fits = (lines: Line[]): boolean => stepOf(lines) >= (legible ? LEAST_BOXED_STEP : LEAST_STEP);
  const kernel = kernelOf(all, stages, current);
  const count = Math.max(2, Math.floor(room / (legible ? ROOMY_STEP : TIGHT_STEP)));
  const shown = [all, kernel].find(fits) ?? around(kernel, current, count);
  const first = all.indexOf(shown[0]!);
  const drops = dropsOf(shown);
  const step = Math.min(WIDEST_STEP, stepOf(shown));

  let middle = RULER_HEIGHT + MARGIN + (step * ENDS) / 2;
  const lines = shown.map((line, position) => {
    const boxed = isLegible(line.row, line.columns.pitch);
    const least = line.row.axis.kind === 'total' ? 14 : 11;
    const cell = boxed ? Math.max(least, Math.min(24, step * 0.38)) : Math.max(4, Math.min(14, step * 0.3));
    middle += step * drops[position]!;
    return { ...line, ruled: isRuled(line, position, shown), height: cell, top: middle - cell / 2 };
  });
  const threadsTop = middle + (step * ENDS) / 2 + MARGIN + 4;
  return {
    span,
    lines,
    step,
    window: [first / all.length, (first + shown.length) / all.length],
    threadsTop,
    barrierRoom,
    lens: lens ? { top: threadsTop + THREADS_HEIGHT, height: lens } : undefined,
  };
}

/** A stage's moves, where both of its lines are in view. */
export function crossingOf({ lines }: TreeLayout, stages: Stage[], index: number): Crossing | undefined {
  if (!stages[index]) return undefined;
  const position = lines.findIndex(({ stage, role }) => stage === index && role === 'target');
  const [source, target] = [lines[position - 1], lines[position]];
  const {
    moves,
    comparisons,
    source: { axis },
  } = stages[index]!;
  return target && source?.row.axis === axis ? { source, target, moves, comparisons } : undefined;
}
