/** What the matrices hold after one stage, and which of their cells a thread or a value has to do with. */
import { extent } from 'd3';
import { cached } from '../../../core/profile/analysis/cached';
import { grouped } from '../../../core/profile/collections';
import { elementOf, isOutside, slotAt } from '../../../core/profile/elements';
import {
  isRead,
  isStore,
  reachedFrom,
  slotOf,
  type FlowNode,
  type MemoryNode,
} from '../../../core/profile/flow/node';
import { sameBlock } from '../../../core/profile/launch';
import { bufferOf } from '../../../core/profile/stages/held';
import {
  elementAt,
  loadedBy,
  placeIn,
  withinThread,
  type Matrices,
  type Matrix,
} from '../../../core/profile/stages/matrices';

/** Rows and columns, with both ends included. It may reach past a matrix's edge. */
export interface Region {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface MatrixMoment {
  /** By element: its latest write so far, or else a read of it. */
  nodes: Map<number, FlowNode>;
  /** Of an output: the running values in the threads' registers that are to end up there. */
  pending: Map<number, FlowNode>;
  /** The cells in play: read or written at this stage, or held in a tile. */
  active: Set<number>;
  /** Those that were in play earlier. */
  past: Set<number>;
  region?: Region;
}

export function regionOf(matrix: Matrix, elements: Iterable<number>): Region | undefined {
  const places = Array.from(elements, (element) => placeIn(matrix, element));
  const [top, bottom] = extent(places, ([row]) => row);
  const [left, right] = extent(places, ([, column]) => column);
  return top === undefined ? undefined : { top, bottom: bottom!, left: left!, right: right! };
}

const byMatrix = cached(({ matrices, accesses }: Matrices): Map<Matrix, MemoryNode[][]> => {
  const of = ({ variable }: Matrix): MemoryNode[][] =>
    accesses.map((own) => own.filter((node) => node.variable === variable));
  return new Map(matrices.map((matrix) => [matrix, of(matrix)]));
});

/** A matrix's accesses, by stage. */
export function accessesTo(all: Matrices, matrix: Matrix): MemoryNode[][] {
  return byMatrix(all).get(matrix)!;
}

function writesUpTo(all: Matrices, matrix: Matrix, stage: number): Map<number, MemoryNode> {
  const writes = new Map<number, MemoryNode>();
  for (const own of accessesTo(all, matrix).slice(0, stage + 1))
    for (const node of own) if (isStore(node)) writes.set(elementAt(node), node);
  return writes;
}

function pendingIn(all: Matrices, matrix: Matrix, stage: number): Map<number, FlowNode> {
  const { moves = [] } = all.stages.slice(0, stage + 1).findLast(({ kind }) => kind === 'lanes') ?? {};
  const running = grouped(
    moves.flatMap(({ parts = [] }) => parts.map(({ last }) => last.node)),
    ({ thread }) => thread,
  );
  const byThread = new Map(running.map((own) => [own[0]!.thread, own]));
  const later = accessesTo(all, matrix)
    .slice(stage + 1)
    .flat()
    .filter(isStore);
  return new Map(
    later.flatMap((write) => {
      const [node, other] = byThread.get(write.thread)?.filter((each) => withinThread(write).has(each)) ?? [];
      return node && !other ? [[elementAt(write), node] as const] : [];
    }),
  );
}

export function momentOf(all: Matrices, matrix: Matrix, stage: number): MatrixMoment {
  const own = accessesTo(all, matrix);
  const nodes = new Map<number, FlowNode>();
  // An input's values are there from the start, whenever the block comes to read them.
  for (const reads of matrix.role === 'tile' ? [] : own)
    for (const read of reads)
      if (read.origin === 'outside' && !read.site.atomic) nodes.set(elementAt(read), read);
  const writes = writesUpTo(all, matrix, stage);
  for (const [element, write] of writes) nodes.set(element, write);

  const inTiles = all.matrices
    .filter(({ source }) => source === matrix)
    .flatMap((tile) => [...writesUpTo(all, tile, stage).values()])
    .flatMap((write) => loadedBy(write) ?? [])
    .filter(({ variable }) => variable === matrix.variable);
  const active = new Set(
    [...(matrix.role === 'tile' ? writes.values() : own[stage]!), ...inTiles].map(elementAt),
  );
  const past = new Set(matrix.role === 'tile' ? [] : own.slice(0, stage).flat().map(elementAt));
  const pending = matrix.role === 'output' ? pendingIn(all, matrix, stage) : new Map<number, FlowNode>();
  const { halo } = all;
  const tile = halo?.matrix.source === matrix && active.size > 0 && regionOf(halo.matrix, halo.cells);
  const [rows = 0, columns = 0] = halo?.shift ?? [];
  const region = tile
    ? {
        top: Math.min(tile.top + rows, regionOf(matrix, active)!.top),
        left: Math.min(tile.left + columns, regionOf(matrix, active)!.left),
        bottom: tile.bottom + rows,
        right: tile.right + columns,
      }
    : regionOf(matrix, matrix.role === 'output' ? own.flat().filter(isStore).map(elementAt) : active);
  return { nodes, pending, active, past, region };
}

/** The thread to show where none is picked: the first that has a result. */
export const usualThread = cached(({ accesses }: Matrices): number => {
  const results = accesses.flat().filter((node) => isStore(node) && node.variable.space === 'storage');
  return results.reduce((least, { thread }) => Math.min(least, thread), results[0]?.thread ?? 0);
});

/** All that a thread's results were made of. Where the record ends before them, all that it has taken so far. */
export function madeFor({ accesses }: Matrices, thread: number): Set<FlowNode> {
  const own = accesses.flatMap((each) => each.filter((node) => node.thread === thread));
  const fillsTile = new Set(
    own.map((node) => isStore(node) && node.variable.space === 'workgroup' && loadedBy(node)),
  );
  return reachedFrom(
    own.filter((node) => (node.kind === 'read' ? !fillsTile.has(node) : node.variable.space === 'storage')),
  );
}

/** How many times each cell went into some nodes. A tile's cell counts only while it holds the value that did. */
export function usesIn(
  { trace }: Matrices,
  { variable, role }: Matrix,
  { nodes }: MatrixMoment,
  lit: Set<FlowNode>,
): Map<number, number> {
  const uses = new Map<number, number>();
  for (const node of lit) {
    if (!(isRead(node) || isStore(node)) || bufferOf(node.variable) !== bufferOf(variable)) continue;
    if (isOutside(slotOf(node))) continue;
    const element = elementOf({ variable, slot: slotAt(variable, node.offset) });
    const isHeld =
      isStore(node) && sameBlock(node.trace, trace) && nodes.get(element)?.interval === node.interval;
    if (role === 'input') uses.set(element, (uses.get(element) ?? 0) + 1);
    else if (role === 'output' || isHeld) uses.set(element, 1);
  }
  return uses;
}
