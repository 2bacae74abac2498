/** Takes a graph out of SSA form, and makes it resumable where it has `yield`s. What is left is statements and gotos. */
import type { CodePlace } from '../ir/debug';
import {
  builtin,
  isLeaf,
  newValue,
  reversePostorder,
  word,
  type SsaBlock,
  type SsaGraph,
  type SsaValue,
} from './graph';
import { STATE } from './scheduler';

export type FlowStatement =
  | { kind: 'value'; value: SsaValue }
  | { kind: 'assign'; target: SsaValue; value: SsaValue; place?: CodePlace }
  /** To and from the thread's state, around a wait. */
  | { kind: 'save' | 'restore'; value: SsaValue };

export interface FlowEdge {
  to: FlowNode;
  /** Run on the way. */
  statements: FlowStatement[];
}

/** With two edges, it takes the first where `condition` holds. With none, the function returns. */
export interface FlowNode {
  statements: FlowStatement[];
  condition?: SsaValue;
  place?: CodePlace;
  edges: FlowEdge[];
}

export function successorsOf(node: FlowNode): FlowNode[] {
  return node.edges.map(({ to }) => to);
}

export function usesOf(statement: FlowStatement): SsaValue[] {
  if (statement.kind === 'restore') return [];
  return (statement.kind === 'value' ? statement.value.args : [statement.value]).filter(
    (value) => !isLeaf(value),
  );
}

function definedBy(statement: FlowStatement): SsaValue | undefined {
  return statement.kind === 'assign'
    ? statement.target
    : statement.kind === 'save'
      ? undefined
      : statement.value;
}

/** A node that goes to the target whose index `selector` holds, by a binary search. */
export function dispatcher(selector: SsaValue, targets: FlowEdge[], first = 0): FlowEdge {
  if (targets.length === 1) return targets[0]!;
  const half = targets.length >> 1;
  const condition = newValue('ult', 'i1', [selector, word(first + half)]);
  const edges = [
    dispatcher(selector, targets.slice(0, half), first),
    dispatcher(selector, targets.slice(half), first + half),
  ];
  return { to: { statements: [{ kind: 'value', value: condition }], condition, edges }, statements: [] };
}

/** A block's phis all take their values at once, so one that another reads is copied first. */
function phiMoves(from: SsaBlock, to: SsaBlock): FlowStatement[] {
  const index = to.predecessors.indexOf(from);
  const copies: FlowStatement[] = [];
  const moves = to.phis.flatMap((target): FlowStatement[] => {
    let value = target.args[index]!;
    if (value === target) return [];
    if (to.phis.includes(value)) {
      value = newValue('copy', value.type, [value]);
      copies.push({ kind: 'value', value });
    }
    return [{ kind: 'assign', target, value, place: value.place }];
  });
  return [...copies, ...moves];
}

/** What each node needs of earlier ones. */
function liveValues(nodes: FlowNode[]): Map<FlowNode, Set<SsaValue>> {
  const live = new Map(nodes.map((node) => [node, new Set<SsaValue>()]));
  const before = (statements: FlowStatement[], after: Iterable<SsaValue>): Set<SsaValue> => {
    const values = new Set(after);
    for (const statement of statements.toReversed()) {
      values.delete(definedBy(statement)!);
      for (const used of usesOf(statement)) values.add(used);
    }
    return values;
  };
  for (let changed = true; changed;) {
    changed = false;
    for (const node of nodes.toReversed()) {
      const after = node.edges.flatMap(({ to, statements }) => [...before(statements, live.get(to)!)]);
      const values = before(node.statements, node.condition ? [node.condition, ...after] : after);
      changed ||= values.size > live.get(node)!.size;
      live.set(node, values);
    }
  }
  return live;
}

function statementsOf(node: FlowNode): FlowStatement[] {
  return [...node.statements, ...node.edges.flatMap((edge) => edge.statements)];
}

/**
 * Cuts the edge after each wait, and enters by a choice among the places that follow. A thread saves what it may have
 * changed since it last resumed, and restores what it may use before it next waits.
 */
function resumable(entry: FlowNode, waits: FlowNode[]): FlowNode {
  const nodes = reversePostorder(entry, successorsOf);
  const live = liveValues(nodes);
  const resumes = waits.map((wait) => wait.edges.pop()!.to);
  const predecessors = new Map(nodes.map((node) => [node, [] as FlowNode[]]));
  for (const node of nodes) for (const to of successorsOf(node)) predecessors.get(to)!.push(node);
  waits.forEach((wait, index) => {
    const earlier = reversePostorder(wait, (node) => predecessors.get(node)!);
    const changed = new Set(earlier.flatMap(statementsOf).map(definedBy));
    for (const value of live.get(resumes[index]!)!)
      if (changed.has(value)) wait.statements.push({ kind: 'save', value });
    wait.statements.push({
      kind: 'value',
      value: newValue('effect', 'void', [word(index + 1)], { wgsl: `${STATE}.next = $0` }),
    });
  });
  const targets = resumes.map((to): FlowEdge => {
    const later = reversePostorder(to, successorsOf);
    const used = new Set([
      ...later.flatMap(statementsOf).flatMap(usesOf),
      ...later.map(({ condition }) => condition),
    ]);
    return {
      to,
      statements: [...live.get(to)!]
        .filter((value) => used.has(value))
        .map((value) => ({ kind: 'restore', value })),
    };
  });
  return dispatcher(builtin('resumePoint'), [{ to: entry, statements: [] }, ...targets]).to;
}

/** Gives the entry node. */
export function flowOf(graph: SsaGraph): FlowNode {
  const starts = new Map(graph.map((block): [SsaBlock, FlowNode] => [block, { statements: [], edges: [] }]));
  const waits: FlowNode[] = [];
  for (const block of graph) {
    let node = starts.get(block)!;
    for (const value of block.code) {
      if (value.op !== 'yield') node.statements.push({ kind: 'value', value });
      else {
        waits.push(node);
        const to: FlowNode = { statements: [], edges: [] };
        node.edges.push({ to, statements: [] });
        node = to;
      }
    }
    const edges = block.successors.map((to) => {
      // Each way to the end returns for itself.
      const isEnd = to.code.length === 0 && to.successors.length === 0;
      return { to: isEnd ? { statements: [], edges: [] } : starts.get(to)!, statements: phiMoves(block, to) };
    });
    Object.assign(node, { condition: block.condition, place: block.place, edges });
  }
  const entry = starts.get(graph[0]!)!;
  return waits.length > 0 ? resumable(entry, waits) : entry;
}
