/** What lies under a point of the stages' figure. */
import { leastIndex } from 'd3';
import { elementName } from '../../../core/profile/elements';
import { slotOf, type FlowNode } from '../../../core/profile/flow/node';
import { sameBlock } from '../../../core/profile/launch';
import type { Stage } from '../../../core/profile/stages';
import { bandOf, indexOf, nameOf, type CellRow, type Move } from '../../../core/profile/stages/stage';
import type { Selection } from '../chart';
import { equationOf } from './arithmetic';
import { crossingOf, THREADS_HEIGHT, type Crossing, type PlacedRow, type TreeLayout } from './layout';
import { nearest, sourcesOf, type Aim } from './lens';
import { threadColumns } from './margins';
import { fullValue } from './values';

export interface TreeHit {
  stage: number;
  /** The thread that works there, or the block whose result it is. */
  at?: Selection;
  /** The numbers of the value there. */
  nodes?: FlowNode[];
  /** The element of global memory that was written there, as `--explain` takes it. */
  element?: string;
  /** Lines of text about it. */
  text: string[];
  /** Where the lens should look. */
  aim?: Aim;
}

/** The figure as it was last drawn. */
export interface Drawn {
  stages: Stage[];
  current: number;
  layout: TreeLayout;
  lens?: Crossing;
  hideLater?: boolean;
}

function describeMove(stage: Stage, move: Move): string[] {
  const { from } = move;
  const names = from.map((cell) => nameOf(stage.source.axis, cell));
  const named = from.length > 0 && from.length <= 4 && stage.source.axis.kind !== 'threads';
  const sources = named ? `from ${names.join(', ')}` : '';
  return [
    sources && move.takesMore ? `${sources}, and more that has no cell here` : sources,
    equationOf(stage, move),
  ].filter(Boolean);
}

/** A second kernel's threads are not the selected block's, and cannot be picked from it. */
function threadOf(stages: Stage[], index: number, thread: number | undefined): Selection | undefined {
  const { block, blockThreads = Infinity } = stages[index]!;
  return thread !== undefined && thread < blockThreads && sameBlock(block, stages[0]!.block)
    ? { ...block, thread }
    : undefined;
}

function ownerOfPartial(stages: Stage[], { row }: PlacedRow, cell: number): Selection {
  const maker = stages.find(({ target }) => target === row);
  const pass = maker?.block.pass ?? Math.max(0, stages[0]!.block.pass - 1);
  if (row.axis.bands[0]!.name === 'block') return { pass, block: cell };
  const threads = stages[0]!.active.length;
  return { pass, block: Math.floor(cell / threads), thread: cell % threads };
}

/** The latest write of a cell that a row shows, or else a read of it by the row's stage. */
function nodesAt(
  stages: Stage[],
  index: number,
  { axis }: CellRow,
  cell: number,
  written: boolean,
): FlowNode[] | undefined {
  for (const { target, moves } of stages.slice(0, index + Number(written)).reverse()) {
    const own = target.axis === axis ? moves.filter(({ to, replaced }) => to === cell && !replaced) : [];
    // Of atomic updates, the one that none of the others found.
    const found = new Set(own.map(({ parts }) => parts?.[0]!.last.node.found?.operands[0]));
    const last = own.findLast(({ parts }) => !found.has(parts?.[0]!.last.node));
    // Of the step across blocks, this block's record has only its own result.
    const { parts } =
      (last && !last.parts && stages[index]!.inOneElement ? stages[index - 1]!.moves[0] : last) ?? {};
    if (last) return parts?.map((part) => part.last.node);
  }
  const taken = stages[index]!.moves.find(({ from }) => from.includes(cell))?.parts ?? [];
  const read = taken
    .flatMap(({ sources }) => [...sources.values()])
    .find(({ access }) => access && !written && elementName(slotOf(access)) === nameOf(axis, cell))?.access;
  return read && [read];
}

/** The step across blocks ends in the element that the block's own last stage wrote. */
function elementOf(stages: Stage[], index: number, move: Move | undefined): string | undefined {
  const { kind, target } = stages[index]!;
  if (!move || target.axis.kind === 'partials' || (kind === 'combine' && !stages[index]!.inOneElement))
    return undefined;
  const access = (kind === 'combine' ? stages[index - 1]?.moves[0] : move)?.parts?.[0]?.last.spot.access;
  return access?.variable.storage && elementName(slotOf(access));
}

function hitCell(stages: Stage[], index: number, placed: PlacedRow, written: boolean, x: number): TreeHit {
  const { row, columns } = placed;
  const stage = stages[index]!;
  const cell = columns.cellAt(x);
  if (cell === undefined) return { stage: index, text: [stage.caption] };
  const move = written ? stage.moves.find(({ to, replaced }) => to === cell && !replaced) : undefined;
  const value = fullValue(row, cell);
  const writer = move?.thread === undefined ? [] : [`written by thread ${move.thread} on line ${stage.line}`];
  return {
    stage: index,
    at:
      row.axis.kind === 'partials'
        ? ownerOfPartial(stages, placed, cell)
        : threadOf(stages, index, row.axis.kind === 'threads' ? indexOf(row.axis, cell) : move?.thread),
    nodes:
      row.axis.kind === 'partials' || !(value || move)
        ? undefined
        : nodesAt(stages, index, row, cell, written),
    element: stage.block.pass === stages[0]!.block.pass ? elementOf(stages, index, move) : undefined,
    text: [
      nameOf(row.axis, cell) + (value && ` = ${value}`),
      ...(bandOf(row.axis, cell).outside ? ['outside the array'] : []),
      ...writer,
      ...(move ? describeMove(stage, move) : []),
    ],
  };
}

function hitThread({ stages, current, layout }: Drawn, x: number): TreeHit | undefined {
  const stage = stages[current]!;
  const thread = threadColumns(stage, layout.span).cellAt(x);
  if (thread === undefined) return undefined;
  const move = leastIndex(stage.moves, (candidate) => Math.abs((candidate.thread ?? 0) - thread)) ?? 0;
  return {
    stage: current,
    at: threadOf(stages, current, thread),
    text: [`Thread ${thread} ${stage.active[thread] ? 'works' : 'is idle'} at this stage`],
    aim: { move: Math.max(0, move) },
  };
}

/** The move of the current stage that lies nearest to `x`. */
function aimUnder({ stages, current, layout }: Drawn, x: number): Aim | undefined {
  const { moves } = stages[current]!;
  const row =
    crossingOf(layout, stages, current)?.source ?? layout.lines.find(({ stage }) => stage === current);
  const from = row && nearest(row, sourcesOf(moves), x);
  return from === undefined ? undefined : { move: moves.findIndex((move) => move.from.includes(from)), from };
}

export function hitTree(drawn: Drawn, x: number, y: number): TreeHit | undefined {
  const { stages, current, lens, layout } = drawn;
  const { lines, step, threadsTop } = layout;
  if (y >= threadsTop + THREADS_HEIGHT) {
    const rows = lens ? [lens.source, lens.target] : [];
    const row = rows.find(({ top, height }) => y >= top - 4 && y <= top + height + 4);
    return row && hitCell(stages, current, row, row === lens!.target, x);
  }
  if (y >= threadsTop) return hitThread(drawn, x);
  const line = lines.find(({ top, height }) => y <= top + height + step * 0.15);
  if (!line || (drawn.hideLater && line.stage > current)) return undefined;
  if (line.rounds)
    return { stage: line.stage, text: [`${line.rounds} more of the same rounds. Click to open the next.`] };
  return { ...hitCell(stages, line.stage, line, line.role === 'target', x), aim: aimUnder(drawn, x) };
}
