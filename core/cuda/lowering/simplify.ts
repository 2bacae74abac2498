/**
 * Tidies a graph. It never reorders or repeats a memory access. As every compiler does, it drops a load whose value is
 * unused and the second load of `a[i] * a[i]`, and makes `i < n ? a[i] : 0` without a branch.
 */
import { CodeBuilder } from './builder';
import { fold } from './fold';
import { asFloats, isRealOp } from './fold-reals';
import {
  applyReplacements,
  hasEffect,
  isLeaf,
  isPure,
  keyOf,
  newValue,
  resolved,
  reversePostorder,
  sizeOf,
  unlink,
  valuesOf,
  word,
  type SsaBlock,
  type SsaGraph,
  type SsaValue,
} from './graph';

/** The most operations that are computed on both sides of a branch, to be rid of it. */
const MAX_SPECULATED = 10;

function replace(value: SsaValue, by: SsaValue): void {
  value.replacement = by;
  if (!isLeaf(by)) by.name ??= value.name;
}

function isWholeLoad({ op, type, volatile, site }: SsaValue): boolean {
  return op === 'load' && !volatile && (!site || (site.kind === 'read' && site.byteLength === sizeOf(type)));
}

/** C computes `inside ? x[i] : 0.0` as a double. Choosing among the floats, as nvcc does, emulates nothing. */
function narrowChoices(block: SsaBlock): boolean {
  const widened: SsaValue[] = [];
  for (const phi of [...block.phis]) {
    const floats = phi.replacement ? undefined : asFloats(phi.args);
    if (!floats) continue;
    const choice = newValue('phi', 'f32', floats, { place: phi.place });
    block.phis.push(choice);
    widened.push(newValue('fpext', phi.type, [choice], { place: phi.place }));
    replace(phi, widened.at(-1)!);
  }
  block.code.unshift(...widened);
  return widened.length > 0;
}

/** Folds a block's code, and computes each pure value once. */
function foldBlock(block: SsaBlock): boolean {
  let changed = false;
  for (const phi of block.phis) {
    const others = phi.args.map(resolved).filter((arg) => arg !== phi);
    if (others.length === 0 || others.some((arg) => keyOf(arg) !== keyOf(others[0]!))) continue;
    replace(phi, others[0]!);
    changed = true;
  }
  changed = narrowChoices(block) || changed;
  const builder = new CodeBuilder();
  const known = new Map<string, SsaValue>();
  let effects = 0;
  for (const value of block.code) {
    value.args = value.args.map(resolved);
    builder.place = value.place;
    let simpler: SsaValue | undefined;
    if (isPure(value)) {
      simpler = fold(value, builder.pure);
      const key = [value.op, value.type, value.callee, ...value.args.map(keyOf)].join();
      simpler ??= known.get(key);
      known.set(key, simpler ?? value);
    }
    if (isWholeLoad(value)) {
      const key = ['load', value.type, keyOf(value.args[0]!), value.place?.line, effects].join();
      simpler = known.get(key);
      known.set(key, simpler ?? value);
      if (value.site) value.site.repeats ??= simpler?.site;
    } else if (hasEffect(value) && value.op !== 'probe') effects++;
    if (simpler) replace(value, simpler);
    else builder.code.push(value);
    changed ||= simpler !== undefined;
  }
  block.code = builder.code;
  const condition = block.condition && resolved(block.condition);
  if (condition?.op !== 'constant') return changed;
  unlink(block, block.successors[condition.bits ? 1 : 0]!);
  block.condition = undefined;
  return true;
}

function withoutUnreachable(graph: SsaGraph): SsaGraph {
  const order = reversePostorder(graph[0]!, (block) => block.successors);
  const reached = new Set(order);
  for (const block of graph)
    if (!reached.has(block)) for (const to of [...block.successors]) unlink(block, to);
  return order;
}

/** Joins a block with its one successor, where it is that block's one predecessor. */
function absorbSuccessor(block: SsaBlock): boolean {
  const [next, other] = block.successors;
  if (!next || other || next === block || next.predecessors.length !== 1) return false;
  for (const phi of next.phis) replace(phi, resolved(phi.args[0]!));
  for (const value of next.code) block.code.push(value);
  Object.assign(block, { condition: next.condition, place: next.place, successors: next.successors });
  for (const to of next.successors)
    to.predecessors = to.predecessors.map((from) => (from === next ? block : from));
  Object.assign(next, { phis: [], code: [], successors: [], condition: undefined });
  return true;
}

/** Whether it computes with doubles, which WGSL lacks. */
export function isOnDoubles({ op, type, callee, args }: SsaValue): boolean {
  if (op === 'sitofp' || op === 'uitofp' || op === 'fpext' || callee?.startsWith('libm_'))
    return type === 'i64';
  return isRealOp(op) && args[0]!.type === 'i64';
}

/** Whether it takes a long function of the number library. */
export function isLong(value: SsaValue): boolean {
  return value.op === 'fdiv' || isOnDoubles(value) || value.callee?.startsWith('libm_') === true;
}

function isCheap(value: SsaValue): boolean {
  const { op, type, args } = value;
  const isDivision = /div|rem/.test(op) && (type === 'i64' || args[1]!.op !== 'constant');
  return isPure(value) && !isDivision && !isLong(value);
}

/** Makes one branch of `a && b` or `a || b`, where `b` is short and has no effects. */
function mergeTests(block: SsaBlock): boolean {
  return (
    block.condition !== undefined &&
    block.successors.some((next, side) => {
      const shared = block.successors[1 - side]!;
      const nextSide = 1 - next.successors.indexOf(shared);
      const isShort =
        next.phis.length === 0 && next.code.length <= MAX_SPECULATED && next.code.every(isCheap);
      if (!next.condition || nextSide > 1 || next.predecessors.length !== 1 || !isShort) return false;
      const onward = next.successors[nextSide]!;
      const argsFrom = (from: SsaBlock): string =>
        shared.phis.map(({ args }) => keyOf(resolved(args[shared.predecessors.indexOf(from)]!))).join();
      if (onward === shared || argsFrom(block) !== argsFrom(next)) return false;
      const builder = new CodeBuilder([...block.code, ...next.code]);
      builder.place = block.place;
      const second = side === nextSide ? next.condition : builder.not(next.condition);
      Object.assign(block, {
        condition: builder.binary(side ? 'or' : 'and', block.condition!, second),
        code: builder.code,
      });
      unlink(next, shared);
      block.successors[side] = onward;
      onward.predecessors[onward.predecessors.indexOf(next)] = block;
      Object.assign(next, { code: [], successors: [], predecessors: [], condition: undefined });
      return true;
    })
  );
}

/** Turns a branch between two short computations with no effects into selects. */
function selectInstead(block: SsaBlock): boolean {
  if (!block.condition) return false;
  const isArm = ({ predecessors, successors, phis, code }: SsaBlock): boolean =>
    predecessors.length === 1 &&
    successors.length === 1 &&
    phis.length === 0 &&
    code.every((value) => value.predicable || isCheap(value));
  const arms = block.successors.filter(isArm);
  const [join, otherJoin] = block.successors.map((to) => (arms.includes(to) ? to.successors[0]! : to));
  const code = arms.flatMap((arm) => arm.code);
  if (join !== otherJoin || arms.length === 0 || code.length > MAX_SPECULATED) return false;
  const [yes, no] = block.successors.map((to) => (arms.includes(to) ? to : block)) as [SsaBlock, SsaBlock];
  const [first, second] = [yes, no].map((from) => join!.predecessors.indexOf(from)) as [number, number];
  const builder = new CodeBuilder([...block.code]);
  builder.place = block.place;
  for (const value of code) {
    if (value.predicable && value.args[0]!.op !== 'constant') {
      const places = yes.code.includes(value) ? [value.args[0]!, word(0)] : [word(0), value.args[0]!];
      value.args = [builder.pure('select', 'i32', [block.condition, ...places])];
    }
    builder.code.push(value);
  }
  for (const phi of join!.phis)
    phi.args[first] = builder.pure('select', phi.type, [
      block.condition,
      phi.args[first]!,
      phi.args[second]!,
    ]);
  for (const phi of join!.phis) phi.args.splice(second, 1);
  join!.predecessors[first] = block;
  join!.predecessors.splice(second, 1);
  for (const arm of arms) Object.assign(arm, { code: [], successors: [] });
  Object.assign(block, { code: builder.code, condition: undefined, successors: [join] });
  return true;
}

export function removeUnused(graph: SsaGraph): void {
  const used = new Set([
    ...valuesOf(graph).filter(hasEffect),
    ...graph.flatMap((block) => block.condition ?? []),
  ]);
  // A set's iterator goes on to what is added meanwhile.
  for (const value of used) for (const arg of value.args) used.add(arg);
  for (const block of graph) {
    block.phis = block.phis.filter((phi) => used.has(phi));
    block.code = block.code.filter((value) => used.has(value));
  }
}

/** Gives the blocks that are left, in reverse postorder. */
export function simplify(graph: SsaGraph): SsaGraph {
  for (let changed = true; changed;) {
    changed = false;
    graph = withoutUnreachable(graph);
    for (const block of graph) changed = foldBlock(block) || changed;
    graph = withoutUnreachable(graph);
    for (const block of graph)
      while (absorbSuccessor(block) || mergeTests(block) || selectInstead(block)) changed = true;
    applyReplacements(graph);
    removeUnused(graph);
  }
  return withoutUnreachable(graph);
}
