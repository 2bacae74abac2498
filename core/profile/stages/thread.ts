/** One thread's part in a launch: who it is, what it touched, and where its result went. */
import { unflatten, type BlockRef, type Dim3, type Pass } from '../launch';
import type { BlockTrace } from '../block-trace';
import { allAccessesOf, elementsOf } from '../accesses';
import { entryOf } from '../collections';
import { copiedFrom } from '../flow/formula';
import type { FlowNode } from '../flow/node';
import { stepOf, type LineStep } from '../flow/thread-steps';
import { WARP } from '../warp-model';
import type { CellAxis, Move, CellRow, Stage } from './stage';

export interface ThreadIds {
  local: Dim3;
  global: Dim3;
  warp: number;
  lane: number;
}

/** The elements of one buffer that a thread reads, or writes, in its own order. */
export interface Touched {
  variable: string;
  kind: 'read' | 'write';
  elements: number[];
}

/** One edge that carries a thread's contribution. */
export interface Hop {
  stage: number;
  from: number;
  to: number;
}

export function threadIds(
  { blocks, threads = [1, 1, 1] }: Pass,
  { block }: BlockRef,
  thread: number,
): ThreadIds {
  const local = unflatten(thread, threads);
  const group = unflatten(block, blocks);
  const along = (axis: 0 | 1 | 2): number => group[axis] * threads[axis] + local[axis];
  return {
    local,
    global: [along(0), along(1), along(2)],
    warp: Math.floor(thread / WARP),
    lane: thread % WARP,
  };
}

export function touchedBy(trace: BlockTrace, thread: number): Touched[] {
  const touched = new Map<string, Touched>();
  for (const access of allAccessesOf(trace)) {
    if (access.thread > thread) break;
    if (access.thread < thread || access.variable.space !== 'storage') continue;
    const variable = access.variable.name;
    const kind = access.site.kind === 'read' ? 'read' : 'write';
    const entry = entryOf(touched, `${kind} ${variable}`, (): Touched => ({ variable, kind, elements: [] }));
    entry.elements.push(...elementsOf(access));
  }
  return [...touched.values()];
}

/** The cell that holds a thread's own result, before any other thread's is joined to it. */
export function partialOf([first]: Stage[], thread: number): { row: CellRow; cell: number } | undefined {
  if (!first) return undefined;
  const [row, cell] = [first.target, first.moves.find((move) => move.thread === thread)?.to];
  return cell === undefined || Number.isNaN(row.values[cell]) ? undefined : { row, cell };
}

function hopsOf(moves: Move[], stage: number): Hop[] {
  return moves.flatMap(({ from, to, replaced }) =>
    replaced ? [] : from.map((cell) => ({ stage, from: cell, to })),
  );
}

/** Follows what a thread first wrote from cell to cell; nothing where it spreads to several, as in a scan. */
export function pathOf(stages: Stage[], thread: number): Hop[] | undefined {
  const carriers = new Map<CellAxis, Set<number>>();
  const on = (axis: CellAxis): Set<number> => entryOf(carriers, axis, () => new Set());
  const [first] = stages;
  const own = first?.moves.filter((move) => move.thread === thread).flatMap(({ from }) => from) ?? [];
  if (first) carriers.set(first.source.axis, new Set(first.source.axis.kind === 'threads' ? [thread] : own));

  const path: Hop[] = [];
  for (const [stage, { source, target, moves }] of stages.entries()) {
    const hops = hopsOf(moves, stage).filter(({ from }) => on(source.axis).has(from));
    if (new Set(hops.map(({ to }) => to)).size > 1) return undefined;
    for (const { to } of moves) on(target.axis).delete(to);
    for (const { to } of hops) on(target.axis).add(to);
    path.push(...hops);
  }
  return path;
}

/** The edges to point out for a thread: its path to the total, or else its own reads and writes. */
export function edgesOf(stages: Stage[], thread: number): Hop[] {
  const own = ({ moves }: Stage, stage: number): Hop[] =>
    hopsOf(
      moves.filter((move) => move.thread === thread),
      stage,
    );
  return pathOf(stages, thread) ?? stages.flatMap(own);
}

/** Whether a move made one of some nodes. A lane's cell stands for what it offered, and so for the variable that it keeps. */
export function makesAny({ parts = [] }: Move, nodes: Set<FlowNode>): boolean {
  const has = (node: FlowNode): boolean => nodes.has(node);
  return parts.some(({ last: { node } }) => has(node.kind === 'offer' ? copiedFrom(node, has) : node));
}

/** The edges by which some nodes were made. */
export function edgesInto(stages: Stage[], nodes: Set<FlowNode>): Hop[] {
  return stages.flatMap(({ moves }, stage) =>
    hopsOf(
      moves.filter((move) => makesAny(move, nodes)),
      stage,
    ),
  );
}

/** What a stage's row has of a thread's work. */
function resultIn(
  { moves, blockThreads = 0 }: Stage,
  trace: BlockTrace,
  thread: number,
): FlowNode | undefined {
  const own = moves.findLast((move) => move.thread === trace.block * blockThreads + thread)?.parts?.at(-1)
    ?.last.node;
  return own?.trace === trace ? own : undefined;
}

/** The stage that a thread's step works towards, or else the nearest between the same barriers. */
export function stageOfStep(stages: Stage[], trace: BlockTrace, thread: number, step: LineStep): number {
  const own = [...stages.keys()].filter(
    (at) => stages[at]!.block.pass === trace.pass && stages[at]!.interval! <= step.interval,
  );
  const between = own.filter((at) => stages[at]!.interval === step.interval);
  const first = step.nodes[0]?.id ?? Infinity;
  return (
    between.find((at) => (resultIn(stages[at]!, trace, thread)?.id ?? -1) >= first) ??
    between.findLast((at) => stages[at]!.line === step.line) ??
    own.at(-1) ??
    0
  );
}

/** The step that ends a thread's work at a stage; where it has none, its last before the barrier. */
export function stepOfStage(
  steps: LineStep[],
  stage: Stage | undefined,
  trace: BlockTrace,
  thread: number,
): number {
  const result = stage && resultIn(stage, trace, thread);
  const interval = stage?.block.pass === trace.pass ? (stage.interval ?? Infinity) : Infinity;
  return result
    ? stepOf(steps, result)
    : steps.findLastIndex((step) => step.interval <= interval && !step.barrier);
}
