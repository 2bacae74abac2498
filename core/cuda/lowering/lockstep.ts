/** Marks where a kernel counts on how NVIDIA schedules threads: lanes that keep step, and threads that wait for others. */
import type { DraftSite } from './draft-sites';
import {
  isLeaf,
  isPure,
  isWarpOp,
  loopsOf,
  newValue,
  orderOf,
  reversePostorder,
  word,
  type AtomicOperation,
  type SsaBlock,
  type SsaGraph,
  type SsaValue,
} from './graph';
import type { SpaceFinder } from './pointers';

const COUNTING: AtomicOperation[] = ['add', 'subtract', 'increment', 'decrement'];

/** The accesses by which a loop waits for another thread: it branches on one address, read again and again. */
function pollsOf(body: Set<SsaBlock>): SsaValue[] {
  const inside = new Set([...body].flatMap((block) => [...block.phis, ...block.code]));
  const slice = (values: SsaValue[]): SsaValue[] => {
    const found = new Set(values);
    for (const value of found) if (inside.has(value)) for (const arg of value.args) found.add(arg);
    return [...found].filter((value) => inside.has(value) && !isLeaf(value));
  };
  const isFixed = (value: SsaValue): boolean =>
    slice([value]).every((each) => isPure(each) || (each.op === 'load' && !each.volatile));
  return slice([...body].flatMap((block) => block.condition ?? [])).filter(
    ({ op, atomic, volatile, args }) => {
      const [pointer, operand] = args as [SsaValue, SsaValue];
      if (op === 'load') return volatile && isFixed(pointer);
      if (op !== 'atomic' || !isFixed(pointer) || !isFixed(operand)) return false;
      // Counting takes work from a queue, and a swap that expects what it last saw is a retry. Neither waits.
      return !COUNTING.includes(atomic!) || operand.bits === 0n;
    },
  );
}

/** Whether it involves the lanes that are running together, rather than those of a mask. */
export function isUnmasked(value: SsaValue): boolean {
  return isWarpOp(value) && value.args[0]!.bits === 0n;
}

/**
 * Whether the two sides of a branch may each hold a masked warp operation that waits for the other's lanes. CUDA pairs
 * those up, and a real subgroup runs one side at a time.
 */
export function meetsAcrossBranches(graph: SsaGraph): boolean {
  const isMasked = (value: SsaValue): boolean => isWarpOp(value) && !isUnmasked(value);
  const loops = loopsOf(graph);
  return graph.some((block) => {
    const around = loops.filter(({ body }) => body.has(block));
    if (!block.condition || around.some(({ body }) => block.successors.some((to) => !body.has(to))))
      return false;
    const inThisTrip = (blocks: SsaBlock[]): SsaBlock[] =>
      blocks.filter((to) => !around.some(({ header }) => header === to));
    const [first, second] = block.successors.map((side) => {
      const reached = inThisTrip([side]).flatMap((start) =>
        reversePostorder(start, (each) => inThisTrip(each.successors)),
      );
      return new Set(reached.filter(({ code }) => code.some(isMasked)));
    }) as [Set<SsaBlock>, Set<SsaBlock>];
    return [...first].some((each) => !second.has(each)) && [...second].some((each) => !first.has(each));
  });
}

function isVolatile(value: SsaValue, spacesOf: SpaceFinder): boolean {
  return value.volatile === true && spacesOf(value.args[0]!).join() !== 'local';
}

/** Whether lanes may hand each other values in memory across it. */
export function ordersMemory({ op, step }: SsaValue): boolean {
  return op === 'sync' && step !== 'loop';
}

function step(order: number, { place }: SsaValue, kind: SsaValue['step'], site?: DraftSite): SsaValue {
  return newValue('sync', 'void', [word(0)], { order, place, step: kind, site });
}

/**
 * Adds a `yield` before each access that a loop waits on, and an unmasked `sync` around other volatile accesses, so that
 * a warp's reads all come before its writes. A loop that holds an unmasked operation gets one more, numbered after all
 * its body, so that no lane begins a turn of the loop before the others have finished the last.
 */
export function markScheduling(graph: SsaGraph, spacesOf: SpaceFinder): void {
  const loops = loopsOf(graph);
  const polls = new Set(loops.flatMap(({ body }) => pollsOf(body)));
  for (const block of graph) {
    let isReading = false;
    block.code = block.code.flatMap((value) => {
      if (polls.has(value)) return [newValue('yield', 'void', [], { place: value.place }), value];
      if (value.op === 'barrier' || isWarpOp(value))
        isReading = value.op !== 'shuffle' && value.op !== 'ballot';
      if (!isVolatile(value, spacesOf)) return [value];
      const wasReading = isReading;
      isReading = value.op === 'load';
      if (wasReading && isReading) return [value];
      const { source, line } = value.site ?? {};
      const site: DraftSite | undefined = line
        ? { kind: 'warp', operation: 'volatile', numbers: [], source, line }
        : undefined;
      return [step(value.id, value, 'volatile', site), value];
    });
  }
  for (const { header, body } of loops.reverse()) {
    const unmasked = [...body].flatMap((block) => block.code.filter(isUnmasked));
    const last = unmasked.reduce((most, value) => Math.max(most, orderOf(value)), 0);
    if (unmasked[0]) header.code.unshift(step(last + 1 / (loops.length + 1), unmasked[0], 'loop'));
  }
}
