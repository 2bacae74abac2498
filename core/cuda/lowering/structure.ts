/**
 * Turns gotos into the `if`, `loop`, `break` and `return` that WGSL has, without repeating any code.
 *
 * A loop's body, with each inner loop as one item, has no cycle. It is laid out along its dominator tree, as in Ramsey's
 * "Beyond Relooper": an item with one predecessor goes where that branches to it, and an item with several goes after
 * their nearest dominator. WGSL cannot jump there, so where control may also be on its way further, a flag guards the
 * item. Code without `goto`, `&&` or `continue` seldom needs one.
 */
import type { CodePlace } from '../ir/debug';
import { dispatcher, successorsOf, type FlowEdge, type FlowNode, type FlowStatement } from './flow';
import { constant, cyclesAmong, newValue, reversePostorder, word, type SsaValue } from './graph';

export type StructuredStatement =
  | FlowStatement
  | {
      kind: 'if';
      condition: SsaValue;
      yes: StructuredStatement[];
      no: StructuredStatement[];
      place?: CodePlace;
    }
  | { kind: 'loop'; body: StructuredStatement[]; place?: CodePlace }
  | { kind: 'break' }
  | { kind: 'return' };

type Statements = StructuredStatement[];

/** WGSL allows 127 levels of statements, and counts an `if` with its braces as two. */
const MAX_NESTED_IFS = 24;

/** Whether any of them, or any statement inside one, passes a test. */
export function holds(statements: Statements, test: (statement: StructuredStatement) => boolean): boolean {
  return statements.some((each) => test(each) || childrenOf(each).some((inner) => holds(inner, test)));
}

function childrenOf(statement: StructuredStatement): Statements[] {
  return statement.kind === 'if'
    ? [statement.yes, statement.no]
    : statement.kind === 'loop'
      ? [statement.body]
      : [];
}

function variable(type: 'i1' | 'i32', name: string): SsaValue {
  return newValue('variable', type, [], { name });
}

/** Gives a cycle's one entry. Where `goto` or a resumed thread enters at several, a new node chooses among them. */
function singleEntry(cycle: Set<FlowNode>, level: FlowNode[]): FlowNode {
  const entering = level.flatMap((node) =>
    cycle.has(node) ? [] : node.edges.filter(({ to }) => cycle.has(to)),
  );
  const entries = [...new Set(entering.map(({ to }) => to))];
  if (entries.length === 1) return entries[0]!;
  const target = variable('i32', 'entry');
  const header = dispatcher(
    target,
    entries.map((to) => ({ to, statements: [] })),
  ).to;
  for (const edge of level.flatMap((node) => node.edges)) {
    if (!entries.includes(edge.to)) continue;
    edge.statements.push({ kind: 'assign', target, value: word(entries.indexOf(edge.to)) });
    edge.to = header;
  }
  for (const node of reversePostorder(header, (each) =>
    successorsOf(each).filter((to) => !entries.includes(to)),
  )) {
    cycle.add(node);
    level.push(node);
  }
  return header;
}

/** Replaces a loop by one node that holds its statement and has an edge for each way out. */
function collapse(header: FlowNode, body: Set<FlowNode>, nested: Map<FlowNode, Statements>): FlowNode[] {
  const leaving = [...body].flatMap((node) => node.edges.filter(({ to }) => !body.has(to)));
  const exits = [...new Set(leaving.map(({ to }) => to))];
  const target = variable('i32', 'exit');
  if (exits.length > 1)
    for (const edge of leaving)
      edge.statements.push({ kind: 'assign', target, value: word(exits.indexOf(edge.to)) });
  const loop: StructuredStatement = {
    kind: 'loop',
    body: layOut(header, [...body], true),
    place: header.place,
  };
  const edges =
    exits.length > 0
      ? [
          dispatcher(
            target,
            exits.map((to) => ({ to, statements: [] })),
          ),
        ]
      : [];
  Object.assign(header, { statements: [], condition: undefined, edges });
  nested.set(header, [loop]);
  return reversePostorder(header, (node) => successorsOf(node).filter((to) => !exits.includes(to)));
}

/** The nodes with several predecessors that each node dominates immediately, in order. */
function joinsOf(order: FlowNode[], forward: (node: FlowNode) => FlowNode[]): Map<FlowNode, FlowNode[]> {
  const position = new Map(order.map((node, index) => [node, index]));
  const dominator = new Map<FlowNode, FlowNode>();
  const merges = new Set<FlowNode>();
  for (const node of order) {
    for (const to of forward(node)) {
      let [a, b] = [node, dominator.get(to) ?? node];
      if (dominator.has(to)) merges.add(to);
      while (a !== b) {
        if (position.get(a)! > position.get(b)!) a = dominator.get(a)!;
        else b = dominator.get(b)!;
      }
      dominator.set(to, a);
    }
  }
  const joins = new Map(order.map((node) => [node, [] as FlowNode[]]));
  for (const node of order) if (merges.has(node)) joins.get(dominator.get(node)!)!.push(node);
  return joins;
}

/** The statements of a function, or of a loop's body, in which an edge to `entry` ends the turn. */
function layOut(entry: FlowNode, nodes: FlowNode[], isLoop: boolean): Statements {
  const nested = new Map<FlowNode, Statements>();
  for (const cycle of cyclesAmong(nodes, successorsOf, entry)) {
    const header = singleEntry(cycle, nodes);
    nodes = [...nodes.filter((node) => !cycle.has(node)), ...collapse(header, cycle, nested)];
  }
  const inside = new Set(nodes);
  const forward = (node: FlowNode): FlowNode[] =>
    successorsOf(node).filter((to) => to !== entry && inside.has(to));
  const joins = joinsOf(reversePostorder(entry, forward), forward);
  const flags = new Map([...joins.values()].flat().map((join) => [join, variable('i1', 'reached')]));
  const unused = new Set(flags.values());

  // Both append to `into`, and give the nodes that control may be on its way to when it runs off the end.
  const follow = ({ to, statements }: FlowEdge, into: Statements): FlowNode[] => {
    into.push(...statements);
    if (to === entry) return [to];
    if (!inside.has(to)) into.push({ kind: 'break' });
    else if (flags.has(to)) into.push({ kind: 'assign', target: flags.get(to)!, value: constant('i1', 1) });
    else return place(to, into);
    return inside.has(to) ? [to] : [];
  };
  const place = (node: FlowNode, into: Statements): FlowNode[] => {
    const { condition, edges } = node;
    for (const join of joins.get(node)!)
      into.push({ kind: 'assign', target: flags.get(join)!, value: constant('i1', 0) });
    for (const statement of nested.get(node) ?? node.statements) into.push(statement);
    let pending: FlowNode[] = [];
    if (condition) {
      const arms: [Statements, Statements] = [[], []];
      const ends = arms.map((arm, i) => follow(edges[i]!, arm));
      // What follows an arm that never runs off its end needs no `else`.
      const closed = ends.findIndex(
        (end, i) => end.length === 0 && (ends[1 - i]!.length > 0 || arms[i]!.length <= arms[1 - i]!.length),
      );
      const rest = closed < 0 ? [] : arms[1 - closed]!.splice(0);
      into.push({ kind: 'if', condition, yes: arms[0], no: arms[1], place: node.place });
      for (const statement of rest) into.push(statement);
      pending = ends.flat();
    } else if (edges[0]) pending = follow(edges[0], into);
    else if (!isLoop) into.push({ kind: 'return' });
    for (const join of joins.get(node)!) {
      pending = pending.filter((other) => other !== join);
      let body = into;
      if (pending.length > 0) {
        unused.delete(flags.get(join)!);
        into.push({ kind: 'if', condition: flags.get(join)!, yes: (body = []), no: [] });
      }
      pending = [...new Set([...pending, ...place(join, body)])];
    }
    return pending;
  };

  const statements: Statements = [];
  place(entry, statements);
  return without(statements, unused);
}

/** Drops the assignments to flags that nothing tests. */
function without(statements: Statements, unused: Set<SsaValue>): Statements {
  return statements.flatMap((each): Statements => {
    if (each.kind === 'assign') return unused.has(each.target) ? [] : [each];
    return each.kind === 'if'
      ? [{ ...each, yes: without(each.yes, unused), no: without(each.no, unused) }]
      : [each];
  });
}

/** Lays branches that are nested too deeply, such as a long chain of `else if`, side by side under flags. */
function flattened(body: Statements): Statements {
  const heights = new Map<StructuredStatement, number>();
  const heightOf = (statement: StructuredStatement): number => {
    if (!heights.has(statement)) {
      const inner = childrenOf(statement).flat();
      heights.set(
        statement,
        inner.reduce((most, each) => Math.max(most, 1 + heightOf(each)), 0),
      );
    }
    return heights.get(statement)!;
  };
  const visit = (statements: Statements, into: Statements, flag?: SsaValue): Statements => {
    let guarded: Statements | undefined;
    const add = (statement: StructuredStatement): void => {
      if (flag && !guarded) into.push({ kind: 'if', condition: flag, yes: (guarded = []), no: [] });
      (guarded ?? into).push(statement);
    };
    for (const each of statements) {
      const isDeep = heightOf(each) > MAX_NESTED_IFS;
      if (!isDeep || each.kind !== 'if')
        add(isDeep && each.kind === 'loop' ? { ...each, body: visit(each.body, []) } : each);
      else {
        const flags = [variable('i1', 'taken'), variable('i1', 'passed')];
        const set = (value: boolean): Statements =>
          flags.map((target) => ({ kind: 'assign', target, value: constant('i1', value) }));
        into.splice(into.length - Number(guarded !== undefined), 0, ...set(false));
        add({ ...each, yes: set(true).slice(0, 1), no: set(true).slice(1) });
        childrenOf(each).forEach((arm, i) => visit(arm, into, flags[i]));
        guarded = undefined;
      }
    }
    return into;
  };
  return visit(body, []);
}

export function structure(entry: FlowNode): Statements {
  const statements = flattened(layOut(entry, reversePostorder(entry, successorsOf), false));
  return statements.at(-1)?.kind === 'return' ? statements.slice(0, -1) : statements;
}
