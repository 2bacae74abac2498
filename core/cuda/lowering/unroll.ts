/**
 * Unrolls short loops of a known length, and loops of loads by four, as nvcc does. A driver seldom can, since WebGPU
 * adds a counter of its own to each loop that it cannot prove finite. Every access is still made, in the same order.
 */
import { CodeBuilder } from './builder';
import {
  constant,
  hasEffect,
  isLeaf,
  isPure,
  isWarpOp,
  link,
  loopsOf,
  newBlock,
  newValue,
  orderOf,
  type PureOp,
  type SsaBlock,
  type SsaGraph,
  type SsaValue,
} from './graph';
import { promote } from './promote';
import { isLong } from './simplify';

const MAX_TRIPS = 32;

/** Operations in one unrolled loop, and in all of a kernel's. A call of the library counts as many. */
const MAX_LOOP_SIZE = 1200;
const MAX_KERNEL_SIZE = 5000;
const CALL_SIZE = 100;
const MAX_FOURFOLD_SIZE = 150;

/** A loop with one way in, one way back, and one way out, whose test every trip meets. */
interface SimpleLoop {
  header: SsaBlock;
  latch: SsaBlock;
  exiting: SsaBlock;
  body: SsaBlock[];
  /** The index among the header's predecessors of the way in. */
  entry: number;
  /** The index among the exiting block's successors of the one inside. */
  stay: number;
}

function asSimple(header: SsaBlock, body: SsaBlock[]): SimpleLoop | undefined {
  const outside = (block: SsaBlock): boolean => !body.includes(block);
  const [exiting, other] = body.filter((block) => block.successors.some(outside));
  const entry = header.predecessors.findIndex(outside);
  const latch = header.predecessors[1 - entry]!;
  if (header.predecessors.length !== 2 || other || (exiting !== header && exiting !== latch))
    return undefined;
  if (body.some((block) => block !== header && block.predecessors.some(outside))) return undefined;
  return { header, latch, exiting, body, entry, stay: outside(exiting.successors[0]!) ? 1 : 0 };
}

/** How often the loop goes back, where constants decide that. */
function tripsOf({ header, exiting, entry, stay }: SimpleLoop): number | undefined {
  let known = new Map(header.phis.map((phi) => [phi, phi.args[entry]!]));
  const code = new CodeBuilder();
  const evaluate = (value: SsaValue): SsaValue => {
    if (!known.has(value) && !isLeaf(value) && isPure(value)) {
      const args = value.args.map(evaluate);
      const folds = args.every(({ op }) => op === 'constant');
      known.set(value, folds ? code.pure(value.op as PureOp, value.type, args, value.callee) : value);
    }
    return known.get(value) ?? value;
  };
  for (let trips = 0; trips <= MAX_TRIPS; trips++) {
    const { bits } = evaluate(exiting.condition!);
    if (bits === undefined) return undefined;
    if (Number(bits) === stay) return trips;
    known = new Map(header.phis.map((phi) => [phi, evaluate(phi.args[1 - entry]!)]));
  }
  return undefined;
}

/** Puts a copy of one whole trip before the loop, and gives its blocks. */
function peel({ header, latch, exiting, body, entry, stay }: SimpleLoop): SsaBlock[] {
  const values = new Map(header.phis.map((phi) => [phi, phi.args[entry]!]));
  const blocks = new Map(body.map((block) => [block, newBlock()]));
  const copyOf = (value: SsaValue): SsaValue => values.get(value) ?? value;
  const copied = (list: SsaValue[]): SsaValue[] =>
    list.map((value) => {
      const copy = { ...value, id: newValue(value.op, value.type, []).id };
      values.set(value, copy);
      return copy;
    });
  for (const [block, copy] of blocks)
    Object.assign(copy, {
      phis: block === header ? [] : copied(block.phis),
      code: copied(block.code),
      place: block.place,
    });
  for (const [block, copy] of blocks) {
    for (const value of [...copy.phis, ...copy.code]) value.args = value.args.map(copyOf);
    const successors = block === exiting ? [block.successors[stay]!] : block.successors;
    copy.successors = successors.map((to) => (to === header ? header : blocks.get(to)!));
    if (block !== exiting) copy.condition = block.condition && copyOf(block.condition);
    if (block !== header) copy.predecessors = block.predecessors.map((from) => blocks.get(from)!);
  }
  const before = header.predecessors[entry]!;
  before.successors = before.successors.map((to) => (to === header ? blocks.get(header)! : to));
  blocks.get(header)!.predecessors = [before];
  header.predecessors[entry] = blocks.get(latch)!;
  for (const phi of header.phis) phi.args[entry] = copyOf(phi.args[1 - entry]!);
  return [...blocks.values()];
}

/** Gives what puts a loop's warp operations in the order of one trip, within the span that the loop has in the source. */
function tripOrderer(operations: SsaValue[], trips: number): (trip: number) => void {
  const sorted = operations.toSorted((a, b) => orderOf(a) - orderOf(b));
  const orders = sorted.map(orderOf);
  // No other operation lies between the first two, nor within half of the first.
  const step = Math.min(0.5, (orders[1] ?? Infinity) - orders[0]!) / (sorted.length * (trips + 1));
  return (trip) =>
    sorted.forEach((value, i) => (value.order = orders[0]! + step * (trip * sorted.length + i)));
}

/**
 * Puts a loop of four trips at a time before one of the form `for (; i < n; i += step)`, which is left to do the last
 * few. The loads of four trips can then be in flight together. Gives the new blocks.
 */
function unrollByFour(loop: SimpleLoop): SsaBlock[] {
  const { header, latch, exiting, body, entry, stay } = loop;
  const inside = new Set(body.flatMap((block) => [...block.phis, ...block.code]));
  const { op, args } = header.condition ?? {};
  const [counter, bound] = args ?? [];
  if (exiting !== header || stay !== 0 || body.length !== 2 || (op !== 'slt' && op !== 'ult')) return [];
  const next = header.phis.includes(counter!) ? counter!.args[1 - entry]! : undefined;
  const step = next?.op === 'add' && next.args[0] === counter ? next.args[1]! : undefined;
  const onlyLoads = latch.code.some((each) => each.op === 'load') && ![...inside].some(hasEffect);
  // nvcc leaves a step that varies, and a driver unrolls a count by one itself.
  if (step?.op !== 'constant' || (step.bits === 1n && step.type === 'i32')) return [];
  if (inside.has(bound!) || !onlyLoads) return [];

  const test = newBlock();
  const before = header.predecessors[entry]!;
  test.phis = header.phis.map(({ type, name, args }) => newValue('phi', type, [args[entry]!], { name }));
  header.phis.forEach((phi, i) => (phi.args[entry] = test.phis[i]!));
  before.successors[before.successors.indexOf(header)] = test;
  Object.assign(test, { predecessors: [before], successors: [header], place: header.place });
  header.predecessors[entry] = test;
  const trips = [0, 1, 2, 3].flatMap(() => peel(loop));

  const last = header.predecessors[entry]!;
  header.phis.forEach((phi, i) => {
    test.phis[i]!.args.push(phi.args[entry]!);
    phi.args[entry] = test.phis[i]!;
  });
  last.successors = [];
  link(last, test);
  test.successors.push(header);
  header.predecessors[entry] = test;
  const code = new CodeBuilder(test.code);
  code.place = header.place;
  const at = test.phis[header.phis.indexOf(counter!)]!;
  // This way of saying that four more steps fit cannot overflow.
  const quarter = code.binary('lshr', code.binary('sub', bound!, at), 2);
  test.condition = code.binary(
    'and',
    code.pure(op, 'i1', [at, bound!]),
    code.pure('ule', 'i1', [step, quarter]),
  );
  return [test, ...trips];
}

function costOf(blocks: SsaBlock[]): number {
  return blocks.flatMap(({ code }) => code).reduce((sum, value) => sum + (isLong(value) ? CALL_SIZE : 1), 0);
}

/** Moves what some of a loop's blocks compute of fixed values to before it, so that its bound and its step are seen to be fixed. */
function hoistFixed({ header, body, entry }: SimpleLoop, from: SsaBlock[]): void {
  const inside = new Set(body.flatMap((block) => [...block.phis, ...block.code]));
  for (const block of from) {
    block.code = block.code.filter((value) => {
      if (!isPure(value) || value.args.some((arg) => inside.has(arg))) return true;
      inside.delete(value);
      header.predecessors[entry]!.code.push(value);
      return false;
    });
  }
}

/** Inner loops go first. `keeps` tells the operations that must not be repeated. */
export function unroll(graph: SsaGraph, keeps: (value: SsaValue) => boolean): SsaGraph {
  let room = MAX_KERNEL_SIZE;
  for (let changed = true; changed;) {
    changed = false;
    const loops = loopsOf(graph);
    const touched = new Set<SsaBlock>();
    for (const { header, body } of loops.reverse()) {
      const blocks = graph.filter((block) => body.has(block));
      const loop = blocks.some((block) => touched.has(block)) ? undefined : asSimple(header, blocks);
      if (!loop) continue;
      hoistFixed(loop, [header]);
      const code = blocks.flatMap((block) => block.code);
      const size = costOf(blocks);
      const holdsLoop = loops.some((other) => other.header !== header && body.has(other.header));
      const trips = holdsLoop || code.some(keeps) ? undefined : tripsOf(loop);
      if (trips === undefined || trips * size > Math.min(room, MAX_LOOP_SIZE)) continue;
      room -= trips * size;
      const orderTrip = tripOrderer(code.filter(isWarpOp), trips);
      for (let trip = 0; trip < trips; trip++) {
        orderTrip(trip);
        graph.push(...peel(loop));
      }
      orderTrip(trips);
      loop.exiting.condition = constant('i1', loop.stay);
      for (const block of blocks) touched.add(block);
      changed = true;
    }
    if (changed) graph = promote(graph);
  }
  for (const { header, body } of loopsOf(graph)) {
    const loop =
      body.size === 2 && asSimple(header, [header, ...[...body].filter((block) => block !== header)]);
    if (!loop || costOf(loop.body) > Math.min(MAX_FOURFOLD_SIZE, room / 4)) continue;
    hoistFixed(loop, loop.body);
    const added = unrollByFour(loop);
    room -= costOf(added);
    graph.push(...added);
  }
  return graph;
}
