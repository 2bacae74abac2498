/**
 * The figure's parts, from the top: an index ruler; a line of cells for each stage, with that stage's edges above
 * it; the block's threads; and, where the cells are too narrow for their values, a lens on the current stage.
 */
import type { Stage } from '../../profile/stages';
import type { Row } from '../../profile/stages/stage';
import type { Frame } from '../chart';
import { allColumns, type Columns, type Span } from './columns';
import { isLegible, longestValue, roomFor } from './values';

/** A row with a place on the page. */
export interface PlacedRow {
  row: Row;
  columns: Columns;
  top: number;
  height: number;
}

export interface Line extends PlacedRow {
  stage: number;
  /** Whether it is its stage's result, or only its source, which no line above showed. */
  role: 'target' | 'source';
}

export interface TreeLayout {
  span: Span;
  /** The lines in view. */
  lines: Line[];
  /** From one line to the next. */
  step: number;
  /** The part of all the lines that is in view, from 0 to 1. */
  window: [number, number];
  threadsTop: number;
  lensTop?: number;
}

export const GUTTER = 82;
export const RULER_HEIGHT = 17;
export const THREADS_HEIGHT = 26;
export const LENS_HEIGHT = 88;
export const LEGEND_HEIGHT = 22;

/** The least step for lines with room for thread circles between them, and for lines without. */
const ROOMY_STEP = 38;
const TIGHT_STEP = 13;
const WIDEST_STEP = 76;
const LEAST_HEIGHT_FOR_LENS = 215;

/** A large frame gets the same figure larger, as a projector needs. */
export function magnification({ width, height }: Frame): number {
  return Math.max(1, Math.min(2.2, width / 780, height / 470));
}

/** A first stage in which thread t writes slot t says nothing with its edges. */
function isPlainLoad({ source, moves, kind }: Stage): boolean {
  return (
    kind === 'memory' && source.axis.kind === 'threads' && moves.every(({ thread, to }) => thread === to)
  );
}

function linesOf(stages: Stage[]): Pick<Line, 'row' | 'stage' | 'role'>[] {
  return stages.flatMap((current, stage) => {
    const shown = stage === 0 ? isPlainLoad(current) : stages[stage - 1]!.target.axis === current.source.axis;
    const target = { row: current.target, stage, role: 'target' } as const;
    return shown ? [target] : [{ row: current.source, stage, role: 'source' } as const, target];
  });
}

function columnsFor(row: Row, span: Span): Columns {
  return allColumns(row.axis, span, row.axis.kind === 'total' ? roomFor(longestValue(row)) + 28 : undefined);
}

export function layOut(stages: Stage[], current: number, width: number, height: number): TreeLayout {
  const span = { left: GUTTER, width: Math.max(1, width - GUTTER - 10) };
  const all = linesOf(stages).map((line) => ({ ...line, columns: columnsFor(line.row, span) }));
  const legible = all.every(
    ({ row, columns }) => row.axis.kind === 'partials' || isLegible(row, columns.pitch),
  );
  const lens = !legible && height >= LEAST_HEIGHT_FOR_LENS ? LENS_HEIGHT : 0;
  const room = height - RULER_HEIGHT - THREADS_HEIGHT - lens - 4;

  const count = Math.min(
    all.length,
    Math.max(2, Math.floor(room / (legible ? ROOMY_STEP : TIGHT_STEP) + 0.55)),
  );
  const step = Math.min(WIDEST_STEP, room / (count - 0.55));
  const last = all.findLastIndex(({ stage }) => stage === current);
  const first = Math.max(0, Math.min(all.length - count, last - Math.ceil((count - 1) * 0.6)));

  const lines = all.slice(first, first + count).map((line, position) => {
    const boxed = isLegible(line.row, line.columns.pitch);
    const cell = boxed ? Math.max(11, Math.min(24, step * 0.42)) : Math.max(4, Math.min(16, step * 0.3));
    return { ...line, height: cell, top: RULER_HEIGHT + step * (position + 0.22) - cell / 2 };
  });
  const threadsTop = RULER_HEIGHT + step * (count - 0.55) + 4;
  return {
    span,
    lines,
    step,
    window: [first / all.length, (first + count) / all.length],
    threadsTop,
    lensTop: lens ? threadsTop + THREADS_HEIGHT : undefined,
  };
}
