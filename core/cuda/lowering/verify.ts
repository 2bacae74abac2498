/** Checks what every pass may assume of a graph, and must leave true. Tests run it after each pass. */
import {
  BITS,
  isLeaf,
  reversePostorder,
  type SsaBlock,
  type SsaGraph,
  type SsaOp,
  type SsaValue,
} from './graph';
import { printGraph } from './print';

const INTEGER = 'i(?:1|8|16|32|64)';
const REAL = '(?:f32|i64)';
const WORDS = 'i(?:32|64)';

/** Patterns of the result's type and then the arguments'. */
const SIGNATURES: [SsaOp[], string][] = [
  [['add', 'sub', 'mul', 'udiv', 'sdiv', 'urem', 'srem'], `(${INTEGER}) \\1 \\1`],
  [['shl', 'lshr', 'ashr', 'and', 'or', 'xor'], `(${INTEGER}) \\1 \\1`],
  [['eq', 'ne', 'ult', 'ule', 'slt', 'sle'], `i1 (${INTEGER}) \\1`],
  [['fadd', 'fsub', 'fmul', 'fdiv'], `(${REAL}) \\1 \\1`],
  [['fma'], `(${REAL}) \\1 \\1 \\1`],
  [['fneg'], `(${REAL}) \\1`],
  [['flt', 'fle', 'feq'], `i1 (${REAL}) \\1`],
  [['sitofp', 'uitofp'], `${REAL} ${WORDS}`],
  [['fptosi', 'fptoui'], `${WORDS} ${REAL}`],
  [['fpext'], 'i64 f32'],
  [['fptrunc'], 'f32 i64'],
  [['zext', 'sext', 'trunc'], `${INTEGER} ${INTEGER}`],
  [['bitcast'], 'f32 i32|i32 f32'],
  [['select'], '(\\w+) i1 \\1 \\1'],
  [['pair'], 'i64 i32 i32'],
  [['high'], 'i32 i64'],
  [['offset', 'index'], 'i32 i32 i32'],
  [['phi'], '(\\w+)(?: \\1)+'],
  [['load'], '\\w+ i32'],
  [['store'], 'void i32 \\w+'],
  [['atomic'], '(\\w+) i32 \\1(?: \\1)?'],
  [['shuffle'], 'i32 i32 i32 i32'],
  [['ballot'], 'i32 i32 i1'],
  [['sync', 'fault'], 'void i32'],
  [['barrier', 'fence', 'yield'], 'void'],
];

const PATTERNS = new Map(
  SIGNATURES.flatMap(([ops, types]) => ops.map((op) => [op, new RegExp(`^(?:${types})$`)])),
);

const NEEDS: Partial<Record<SsaOp, keyof SsaValue>> = {
  call: 'callee',
  atomic: 'atomic',
  fence: 'scope',
  read: 'wgsl',
  effect: 'wgsl',
};

function typeError(value: SsaValue): string | undefined {
  const { op, type, args } = value;
  const types = [value, ...args].map((each) => each.type).join(' ');
  const grows = Math.sign(BITS[type] - BITS[args[0]?.type ?? type]);
  const mustGrow = op === 'trunc' ? -1 : op === 'zext' || op === 'sext' ? 1 : grows;
  if (PATTERNS.get(op)?.test(types) === false || grows !== mustGrow) return `has the types ${types}`;
  return NEEDS[op] && value[NEEDS[op]] === undefined ? `has no ${NEEDS[op]}` : undefined;
}

function edgeError(block: SsaBlock): string | undefined {
  const { condition, successors, predecessors, phis } = block;
  const count = (blocks: SsaBlock[], one: SsaBlock): number => blocks.filter((each) => each === one).length;
  const agree = (from: SsaBlock, to: SsaBlock): boolean =>
    count(from.successors, to) === count(to.predecessors, from);
  if (condition ? successors.length !== 2 || condition.type !== 'i1' : successors.length > 1)
    return 'has a condition that does not suit its successors';
  if (!successors.every((to) => agree(block, to)) || !predecessors.every((from) => agree(from, block)))
    return 'has an edge that its other end does not know';
  return phis.some(({ op, args }) => op !== 'phi' || args.length !== predecessors.length)
    ? 'has a phi that does not suit its predecessors'
    : undefined;
}

function errorsOf(graph: SsaGraph): string[] {
  const errors: string[] = [];
  const order = reversePostorder(graph[0]!, ({ successors }) => successors);
  if (order.length !== graph.length) errors.push('the blocks are not those that the entry reaches');
  const homes = new Map(
    graph.flatMap((block) => [...block.phis, ...block.code].map((value) => [value, block])),
  );
  // A block dominates those that cannot be reached without it.
  const bypassing = new Map<SsaBlock, Set<SsaBlock>>();
  const reaches = (value: SsaValue, block: SsaBlock): boolean => {
    const home = homes.get(value);
    if (!home || home === block) return home !== undefined || isLeaf(value);
    if (!bypassing.has(home))
      bypassing.set(
        home,
        new Set(reversePostorder(graph[0]!, (each) => (each === home ? [] : each.successors))),
      );
    return !bypassing.get(home)!.has(block);
  };
  graph.forEach((block, index) => {
    const report = (what: string, error?: string | false): unknown =>
      error && errors.push(`b${index}${what} ${error}`);
    const later = new Set(block.code);
    report('', edgeError(block));
    for (const value of [...block.phis, ...block.code]) {
      const isDefined = (arg: SsaValue, i: number): boolean =>
        value.op === 'phi' ? reaches(arg, block.predecessors[i]!) : reaches(arg, block) && !later.has(arg);
      report(`: ${value.op}`, typeError(value));
      report(
        `: ${value.op}`,
        !value.args.every(isDefined) && 'uses a value that is not defined on every way there',
      );
      later.delete(value);
    }
    report(
      '',
      block.condition && !reaches(block.condition, block) && 'branches on a value that is not defined',
    );
  });
  return errors;
}

export function verifyGraph(pass: string, graph: SsaGraph): void {
  const errors = errorsOf(graph);
  if (errors.length > 0) throw new Error(`After ${pass}, ${errors.join('; ')}.\n${printGraph(graph)}`);
}
