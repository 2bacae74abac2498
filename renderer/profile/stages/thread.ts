/** One thread's part in a launch: who it is, what it touched, and where its result went. */
import { unflatten, type BlockRef, type Dim3, type Pass } from '../launch';
import type { BlockTrace } from '../trace';
import { accessesOf, elementsOf, entryOf, WARP } from './log';
import type { CellAxis, Row, Stage } from './stage';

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
  for (const access of accessesOf(trace)) {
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
export function partialOf([first]: Stage[], thread: number): { row: Row; cell: number } | undefined {
  if (!first) return undefined;
  const to = first.moves.find((move) => move.thread === thread)?.to;
  const [row, cell] = first.kind === 'subgroup' ? [first.source, thread] : [first.target, to];
  return cell === undefined || Number.isNaN(row.values[cell]) ? undefined : { row, cell };
}

/** Follows what a thread first wrote through every later stage that reads it. */
export function pathOf(stages: Stage[], thread: number): Hop[] {
  const carriers = new Map<CellAxis, Set<number>>();
  const on = (axis: CellAxis): Set<number> => entryOf(carriers, axis, () => new Set());
  const [first] = stages;
  const own = first?.moves.filter((move) => move.thread === thread).flatMap(({ from }) => from) ?? [];
  if (first) carriers.set(first.source.axis, new Set(first.source.axis.kind === 'threads' ? [thread] : own));

  return stages.flatMap(({ source, target, moves }, stage) => {
    const carrying = on(source.axis);
    const hops = moves.flatMap(({ from, to }) =>
      to === undefined
        ? []
        : from.filter((cell) => carrying.has(cell)).map((cell) => ({ stage, from: cell, to })),
    );
    for (const { to } of moves) if (to !== undefined) on(target.axis).delete(to);
    for (const { to } of hops) on(target.axis).add(to);
    return hops;
  });
}
