/** A block's arrays as matrices: what each of the tree's stages does to them, and which part of which a tile holds. */
import { launchesIn } from '../../program/launches';
import { cached } from '../analysis/cached';
import type { BlockTrace, TracedVariable } from '../block-trace';
import { commonest, entryOf, grouped } from '../collections';
import { elementCount, elementOf, isOutside } from '../elements';
import { flowOf } from '../flow/block-flow';
import { inputsOf, isRead, isStore, reachedFrom, slotOf, type FlowNode, type MemoryNode } from '../flow/node';
import type { BlockRef } from '../launch';
import type { BufferContents, Profile } from '../profile';
import type { Stage } from './stage';
import { stagesOf, traceOf } from './stages';
import { widthsIn } from './widths';

const MOST_MATRICES = 8;

/** The user's own widths, by the arrays' names. */
export type Widths = Record<string, number | undefined>;

export type Place = [row: number, column: number];

export interface Matrix {
  variable: TracedVariable;
  /** An array with no width is one row. */
  width: number;
  height: number;
  /** An `input` is only read by the block. A `tile` is in shared memory. */
  role: 'input' | 'tile' | 'output';
  /** Of a tile: the array that it is loaded from. */
  source?: Matrix;
  /** Of an input that no block writes: all of its values, as far as the profile keeps them. */
  contents?: Float64Array;
}

/** The cells that the block takes beyond those that it computes, where each output is made of the same neighbours. */
export interface Halo {
  /** Where the neighbours are read: in a tile, or in the input itself. */
  matrix: Matrix;
  cells: Set<number>;
  /** From a cell of that to its place in the input and the output. */
  shift: Place;
}

export interface Matrices {
  trace: BlockTrace;
  stages: Stage[];
  matrices: Matrix[];
  /** How many more arrays the block touches. */
  leftOut: number;
  /** For each stage. */
  accesses: MemoryNode[][];
  halo?: Halo;
}

export function elementAt(access: MemoryNode): number {
  return elementOf(slotOf(access));
}

export function placeIn({ width }: Matrix, element: number): Place {
  return [Math.floor(element / width), element % width];
}

/** The reads and the registers whose values reached a write. */
export const withinThread = cached((write: FlowNode): Set<FlowNode> =>
  reachedFrom([write], (node) => (isRead(node) ? [] : inputsOf(node))),
);

/** The one element of global memory that a write was made of. */
export const loadedBy = cached((write: FlowNode): MemoryNode | undefined => {
  const [read, other] = [...withinThread(write)].filter(isRead);
  return read?.variable.space === 'storage' && !other && !isOutside(slotOf(read)) ? read : undefined;
});

/** An access belongs to the stage whose moves have it, or else to the last between the same barriers. */
function accessesByStage(trace: BlockTrace, stages: Stage[]): MemoryNode[][] {
  const [owners, lastIn] = [new Map<FlowNode | undefined, number>(), new Map<number | undefined, number>()];
  stages.forEach(({ moves, interval, block }, stage) => {
    if (block.pass !== trace.pass || interval === undefined) return;
    lastIn.set(interval, stage);
    for (const { steps, sources } of moves.flatMap(({ parts = [] }) => parts))
      for (const node of [...steps.map((held) => held.node), ...sources.keys()])
        if (node.interval === interval) entryOf(owners, node, () => stage);
  });
  const accesses = stages.map((): MemoryNode[] => []);
  let latest = 0;
  for (const node of flowOf(trace).nodes) {
    latest = lastIn.get(node.interval) ?? latest;
    if ((isRead(node) || isStore(node)) && !isOutside(slotOf(node)))
      accesses[owners.get(node) ?? latest]?.push(node);
  }
  return accesses;
}

function haloOf(matrices: Matrix[], accesses: MemoryNode[]): Halo | undefined {
  const output = matrices.find(({ role }) => role === 'output');
  const writes = accesses.filter((node) => isStore(node) && node.variable === output?.variable);
  const placeOf = (matrix: Matrix, node: MemoryNode): Place => placeIn(matrix, elementAt(node));
  const between = ([a, b]: Place, [c, d]: Place): Place => [c - a, d - b];
  for (const matrix of writes.length > 1 ? matrices.filter((each) => each !== output) : []) {
    const input = matrix.source ?? matrix;
    if (input.role !== 'input' || input.width !== output!.width) continue;
    const readsOf = (write: FlowNode): MemoryNode[] =>
      [...withinThread(write)].filter(isRead).filter(({ variable }) => variable === matrix.variable);
    const patternOf = (write: MemoryNode): string =>
      readsOf(write)
        .map((read) => between(placeOf(output!, write), placeOf(matrix, read)))
        .join(' ');
    const [usual = []] = grouped(writes, patternOf).sort((a, b) => b.length - a.length);
    if (usual.length < 2 || new Set(readsOf(usual[0]!).map(elementAt)).size < 2) continue;
    const own = accesses.filter(({ variable }) => variable === matrix.variable);
    const shifts = own.filter(isStore).flatMap((write): Place[] => {
      const read = loadedBy(write);
      return read ? [between(placeOf(matrix, write), placeOf(input, read))] : [];
    });
    // Outputs at an edge may leave neighbours out. In a product, each has a pattern of its own along one axis.
    const offsets = new Set(patternOf(usual[0]!).split(' '));
    const isStencil = writes.every((write) =>
      patternOf(write)
        .split(' ')
        .every((each) => offsets.has(each)),
    );
    if (!isStencil || new Set(shifts.map(String)).size > 1) continue;
    const shift = shifts[0] ?? [0, 0];
    const computed = new Set(writes.map((write) => String(between(shift, placeOf(output!, write)))));
    const cells = new Set(own.map(elementAt).filter((cell) => !computed.has(String(placeIn(matrix, cell)))));
    if (cells.size > 0 && cells.size < new Set(own.map(elementAt)).size) return { matrix, cells, shift };
  }
  return undefined;
}

/** What the profile keeps of an array. A call's buffers have its parameters' names, and are known by their addresses. */
export function bufferFor(
  { buffers, survey }: Profile,
  { name, length, storage }: TracedVariable,
): BufferContents | undefined {
  const allocations =
    storage && survey?.program
      ? launchesIn(survey.program).flatMap((launch) => launch.allocations ?? [])
      : [];
  const { address } =
    allocations.find(
      ({ range }) => range.resource === storage!.resource && range.offset === storage!.offset,
    ) ?? {};
  return buffers?.find(
    (buffer) =>
      storage &&
      buffer.length === length &&
      (buffer.address === undefined ? buffer.name === name : buffer.address === address),
  );
}

/** The profile has a buffer as it was afterwards, so it stands for an input only if nothing seen has changed it. */
function contentsOf(profile: Profile, reads: MemoryNode[]): Float64Array | undefined {
  const { variable } = reads[0]!;
  const values = variable.elementSlots === 1 ? bufferFor(profile, variable)?.values : undefined;
  const written = profile.writes?.some(({ sites, variables }) =>
    sites.some((site) => variables[site.variable]?.name === variable.name),
  );
  const agrees = reads.every((read) => Object.is(values?.[elementAt(read)] ?? read.value, read.value));
  return agrees && !written ? values : undefined;
}

const evidentWidths = cached(widthsIn);

function widthOf(profile: Profile, trace: BlockTrace, variable: TracedVariable): number | undefined {
  const { shape = [] } = bufferFor(profile, variable) ?? {};
  return shape.length > 1 && variable.elementSlots === 1 ? shape.at(-1) : evidentWidths(trace).get(variable);
}

/** Whether matrices, and not the tree, are the picture to open with: a block of rows works on one, or any block on several. */
export function suitsMatrices(profile: Profile, ref: BlockRef): boolean {
  const [trace, stages] = [traceOf(profile, ref), stagesOf(profile, ref)];
  // What folds by shuffles, or within shared memory, is a tree whatever its shape.
  const folds = ({ kind, source, target, moves }: Stage): boolean =>
    source.axis === target.axis &&
    moves.some(({ from, parts }) => from.length > 1 && (kind === 'memory' || parts![0]!.last.exchange));
  if (!trace || trace.accessesOnly || stages.length === 0 || stages.some(folds)) return false;
  const wide = [...evidentWidths(trace).keys()].filter(
    (variable) => variable.space === 'storage' && widthOf(profile, trace, variable),
  );
  return wide.length > ((profile.passes[ref.pass]?.threads?.[1] ?? 1) > 1 ? 0 : 1);
}

function build(profile: Profile, trace: BlockTrace, stages: Stage[], widths: Widths): Matrices {
  const accesses = accessesByStage(trace, stages);
  const byVariable = grouped(accesses.flat(), ({ variable }) => variable);
  const matrices = byVariable.slice(0, MOST_MATRICES).map((own): Matrix => {
    const { variable } = own[0]!;
    const count = Math.max(1, elementCount(variable));
    const given = Object.hasOwn(widths, variable.name) ? widths[variable.name] : undefined;
    const width = Math.min(count, given ?? widthOf(profile, trace, variable) ?? count);
    const role = variable.space === 'workgroup' ? 'tile' : own.some(isStore) ? 'output' : 'input';
    const contents = role === 'input' ? contentsOf(profile, own) : undefined;
    return { variable, width, height: Math.ceil(count / width), role, contents };
  });
  matrices.forEach((matrix, at) => {
    const loads =
      matrix.role === 'tile' ? byVariable[at]!.filter(isStore).flatMap((write) => loadedBy(write) ?? []) : [];
    const source = commonest(loads, ({ variable }) => variable)?.variable;
    matrix.source = matrices.find(({ variable }) => variable === source);
  });
  const leftOut = byVariable.length - matrices.length;
  return { trace, stages, matrices, leftOut, accesses, halo: haloOf(matrices, accesses.flat()) };
}

const latest = new WeakMap<Stage[], { widths: string; built: Matrices }>();

/** For a block that was traced. */
export function matricesOf(profile: Profile, ref: BlockRef, widths: Widths = {}): Matrices {
  const [stages, key] = [stagesOf(profile, ref), JSON.stringify(widths)];
  if (latest.get(stages)?.widths !== key)
    latest.set(stages, { widths: key, built: build(profile, traceOf(profile, ref)!, stages, widths) });
  return latest.get(stages)!.built;
}
