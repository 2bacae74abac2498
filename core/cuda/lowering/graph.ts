/**
 * A kernel as one function in SSA form, with every call inlined. A pointer is an `i32`, a struct is its scalars, and a
 * double or a half is the integer of its bits, so that every value has a type in WGSL.
 *
 * A value is computed where it stands in its block, and may be used wherever that place dominates. Leaves stand in no
 * block and may be used anywhere. `verify.ts` has each operation's types, and `print.ts` writes a graph as text.
 */
import type { NumberType } from '../../program/probes';
import type { CodePlace } from '../ir/debug';
import type { DraftSite } from './draft-sites';
import type { MemorySpace, Region } from './region';

/** A `quad` is four words of the heap, on their way to or from it. */
export type SsaType = 'void' | 'i1' | 'i8' | 'i16' | 'i32' | 'i64' | 'f32' | 'quad';

export type { MemorySpace, Region };

type IntegerOp = 'add' | 'sub' | 'mul' | 'udiv' | 'sdiv' | 'urem' | 'srem' | 'shl' | 'lshr' | 'ashr';
type BitwiseOp = 'and' | 'or' | 'xor';
type CompareOp = 'eq' | 'ne' | 'ult' | 'ule' | 'slt' | 'sle';

/** On floats, or on doubles where the first argument is an `i64`. A comparison with a NaN is false. */
export type RealOp = 'fadd' | 'fsub' | 'fmul' | 'fdiv' | 'fma' | 'fneg' | 'flt' | 'fle' | 'feq';

/** As LLVM names them. The integer has 32 or 64 bits. */
export type RealCast = 'sitofp' | 'uitofp' | 'fptosi' | 'fptoui' | 'fpext' | 'fptrunc';

export type AtomicOperation =
  | ('add' | 'subtract' | 'increment' | 'decrement' | 'exchange' | 'compare-exchange')
  | ('and' | 'or' | 'xor' | 'min' | 'max');

export const BUILTIN_VARIABLES = ['threadIdx', 'blockIdx', 'blockDim', 'gridDim'] as const;

/** `thread` and `block` are flat ids. `resumePoint` is where a thread of the resumable form goes on. */
export type Builtin =
  'thread' | 'block' | 'resumePoint' | `${(typeof BUILTIN_VARIABLES)[number]}.${'x' | 'y' | 'z'}`;

/** Operations that only give a value. `pair` joins two words, and `high` gives back the second. */
export type PureOp =
  | IntegerOp
  | BitwiseOp
  | CompareOp
  | RealOp
  | RealCast
  | ('select' | 'zext' | 'sext' | 'trunc' | 'bitcast' | 'pair' | 'high')
  /** A pointer plus bytes. */
  | 'offset'
  /** An index and its array's length. WGSL refuses a constant index that is out of range, so that is clamped. */
  | 'index'
  /** Of a function of WGSL or of the number library. */
  | 'call';

export type SsaOp =
  | PureOp
  /** The leaves. An argument is one word of the kernel's. */
  | ('constant' | 'builtin' | 'argument' | 'address')
  /** A phi's arguments are in the order of its block's predecessors. A variable is a phi that has left SSA form. */
  | ('phi' | 'variable')
  /** What a variable holds now, before it is assigned again. */
  | 'copy'
  /** The pointer comes first. */
  | ('load' | 'store' | 'atomic')
  /** A shuffle takes a mask, a value and a lane; a ballot a mask and a predicate; a sync a mask. */
  | ('barrier' | 'shuffle' | 'ballot' | 'sync' | 'fence')
  /** Lets the block's other threads run. */
  | 'yield'
  | ('clock' | 'print' | 'fault')
  /** Calls its site's probe with its arguments. Only the probed form has these. */
  | 'probe'
  /** `wgsl` that reads memory, or that must run whether or not its value is used. */
  | ('read' | 'effect');

export interface SsaValue {
  id: number;
  op: SsaOp;
  type: SsaType;
  args: SsaValue[];
  place?: CodePlace;
  /** The user's variable that holds it. */
  name?: string;
  builtin?: Builtin;
  /** An argument's, in words. */
  position?: number;
  callee?: string;
  atomic?: AtomicOperation;
  /** A fence's. */
  scope?: 'block' | 'device';
  /** What lanes keep step for, at a `sync` that the user did not write. */
  step?: 'volatile' | 'loop';
  /** A function's name, or code in which `$0` stands for the first argument. Only the emitter looks into it. */
  wgsl?: string;
  /** A warp operation's or a print's place in the source, where its id does not give that. Lower ones run first. */
  order?: number;
  /** A constant's, never negative. */
  bits?: bigint;
  region?: Region;
  number?: NumberType;
  volatile?: boolean;
  /** Which word it moves of an aligned access of 16 bytes. */
  part?: number;
  /** A read that may as well be of word 0 where its branch is not taken. */
  predicable?: boolean;
  /** Only in the probed form. The parts of one wide access share it. */
  site?: DraftSite;
  /** What stands for it from now on. `applyReplacements` brings its users up to date. */
  replacement?: SsaValue;
}

/** Adds an operation, itself folded, before the one in hand. */
export type MakeValue = (op: PureOp, type: SsaType, args: SsaValue[], callee?: string) => SsaValue;

/** With two successors, it goes to the first where `condition` holds. With none, the thread ends. */
export interface SsaBlock {
  phis: SsaValue[];
  code: SsaValue[];
  condition?: SsaValue;
  place?: CodePlace;
  successors: SsaBlock[];
  predecessors: SsaBlock[];
}

/** The first block is the entry. */
export type SsaGraph = SsaBlock[];

export const BITS: Record<SsaType, number> = {
  void: 0,
  i1: 1,
  i8: 8,
  i16: 16,
  i32: 32,
  i64: 64,
  f32: 32,
  quad: 128,
};

export function sizeOf(type: SsaType): number {
  return Math.ceil(BITS[type] / 8);
}

export function integerOfSize(bytes: number): SsaType {
  return `i${bytes * 8}` as SsaType;
}

/** Ids rise in the order of the source. */
let lastId = 0;

export function newValue(op: SsaOp, type: SsaType, args: SsaValue[], rest?: Partial<SsaValue>): SsaValue {
  return { id: ++lastId, op, type, args, ...rest };
}

export function constant(type: SsaType, value: bigint | number | boolean): SsaValue {
  return newValue('constant', type, [], { bits: BigInt.asUintN(BITS[type], BigInt(value)) });
}

/** A constant's value, where its highest bit is a sign. */
export function signed({ type, bits }: SsaValue): bigint {
  return BigInt.asIntN(BITS[type], bits!);
}

export function word(value: number): SsaValue {
  return constant('i32', value);
}

export function builtin(name: Builtin): SsaValue {
  return newValue('builtin', 'i32', [], { builtin: name });
}

export function argument(position: number): SsaValue {
  return newValue('argument', 'i32', [], { position });
}

export function isLeaf({ op }: SsaValue): boolean {
  return op === 'constant' || op === 'builtin' || op === 'argument' || op === 'address';
}

/** Equal keys mean equal values. */
export function keyOf({ op, type, bits, builtin, position, id }: SsaValue): string {
  if (op === 'constant') return `${type} ${bits}`;
  return builtin ?? (op === 'argument' ? `argument ${position}` : `#${id}`);
}

export function orderOf({ order, id }: SsaValue): number {
  return order ?? id;
}

const EFFECTS = new Set<SsaOp>([
  ...(['store', 'atomic', 'barrier', 'shuffle', 'ballot', 'sync', 'fence'] as const),
  ...(['yield', 'clock', 'print', 'fault', 'probe', 'effect'] as const),
]);

export function hasEffect(value: SsaValue): boolean {
  return EFFECTS.has(value.op) || value.volatile === true || value.site !== undefined;
}

/** Whether it depends on its arguments alone, and so can be computed anywhere after them. */
export function isPure(value: SsaValue): boolean {
  return !hasEffect(value) && !['load', 'read', 'phi', 'variable', 'copy'].includes(value.op);
}

export function isWarpOp({ op }: SsaValue): boolean {
  return op === 'shuffle' || op === 'ballot' || op === 'sync';
}

export function resolved(value: SsaValue): SsaValue {
  while (value.replacement) value = value.replacement;
  return value;
}

export function newBlock(): SsaBlock {
  return { phis: [], code: [], successors: [], predecessors: [] };
}

export function link(from: SsaBlock, to: SsaBlock): void {
  from.successors.push(to);
  to.predecessors.push(from);
}

export function unlink(from: SsaBlock, to: SsaBlock): void {
  const index = to.predecessors.indexOf(from);
  to.predecessors.splice(index, 1);
  for (const phi of to.phis) phi.args.splice(index, 1);
  from.successors.splice(from.successors.indexOf(to), 1);
}

export function valuesOf(graph: SsaGraph): SsaValue[] {
  return graph.flatMap((block) => [...block.phis, ...block.code]);
}

export function applyReplacements(graph: SsaGraph): void {
  for (const block of graph) {
    block.phis = block.phis.filter((phi) => !phi.replacement);
    block.code = block.code.filter((value) => !value.replacement);
    for (const value of [...block.phis, ...block.code]) value.args = value.args.map(resolved);
    block.condition &&= resolved(block.condition);
  }
}

/** Those that can be reached, each before its successors unless a loop leads back to them. */
export function reversePostorder<T>(entry: T, successorsOf: (node: T) => T[]): T[] {
  const order: T[] = [];
  const seen = new Set([entry]);
  const stack = [{ node: entry, left: [...successorsOf(entry)] }];
  while (stack.length > 0) {
    const next = stack.at(-1)!.left.pop();
    if (next === undefined) order.push(stack.pop()!.node);
    else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ node: next, left: [...successorsOf(next)] });
    }
  }
  return order.reverse();
}

/** The strongly connected sets of `nodes` that hold a cycle, by Kosaraju's method. Edges to `header` do not count. */
export function cyclesAmong<T>(nodes: T[], successorsOf: (node: T) => T[], header?: T): Set<T>[] {
  const inside = new Set(nodes);
  const forward = (node: T): T[] => successorsOf(node).filter((to) => to !== header && inside.has(to));
  const backward = new Map(nodes.map((node) => [node, [] as T[]]));
  for (const node of nodes) for (const to of forward(node)) backward.get(to)!.push(node);
  const root = {} as T;
  const left = new Set(nodes);
  const cycles: Set<T>[] = [];
  for (const node of reversePostorder(root, (each) => (each === root ? nodes : forward(each)))) {
    if (!left.has(node)) continue;
    const members = reversePostorder(node, (each) => backward.get(each)!.filter((from) => left.has(from)));
    for (const member of members) left.delete(member);
    if (members.length > 1 || forward(node).includes(node)) cycles.push(new Set(members));
  }
  return cycles;
}

/** Every loop, each before those inside it. */
export function loopsOf(blocks: SsaBlock[], outer?: SsaBlock): { header: SsaBlock; body: Set<SsaBlock> }[] {
  return cyclesAmong(blocks, (block) => block.successors, outer).flatMap((body) => {
    const header = [...body].find((block) => block.predecessors.some((from) => !body.has(from)))!;
    return [{ header, body }, ...loopsOf([...body], header)];
  });
}
