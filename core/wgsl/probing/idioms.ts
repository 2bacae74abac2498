/** What a WGSL kernel means by an access, as its syntax tree shows: the idioms that a probe must not mistake. */
import type { Specialised } from '../constants';
import { typeOf } from '../infer';
import {
  childrenOf,
  declarationOf,
  nodesIn,
  rootOf,
  type Call,
  type Declaration,
  type Expression,
  type Node,
} from '../syntax';

export class Idioms {
  /** For whatever is inside an operand of `select`: WGSL that is true where that operand is thrown away. */
  readonly discardedIf = new Map<Node, string>();
  /** The halves of `atomicStore(p, atomicLoad(p) + v)`, which together are no atomic. */
  readonly splitUpdates = new Set<Node>();
  /** The calls of `atomicCompareExchangeWeak` that add floats, each with WGSL for its addend. */
  readonly addends = new Map<Node, string>();
  /** The calls whose results nothing takes. */
  readonly unused = new Set<Node>();
  /** The variables that have a pointer made to them. */
  readonly pointedAt = new Set<Declaration | undefined>();

  constructor(
    private readonly shader: Specialised,
    functions: Node[],
  ) {
    for (const each of functions) this.#visit(each);
  }

  #textOf({ start, end }: Node): string {
    return this.shader.module.code.slice(start, end);
  }

  #visit(node: Node, discardedIf?: string): void {
    const { module } = this.shader;
    if (discardedIf) this.discardedIf.set(node, discardedIf);
    if (node.kind === 'invocation') this.unused.add(node.call);
    if (node.kind === 'assignment' && this.#textOf(node.target) === '_') this.unused.add(node.value!);
    if (node.kind === 'unary' && node.operator === '&') {
      const root = rootOf(node);
      if (root.kind === 'name') this.pointedAt.add(declarationOf(module, root));
    }
    const call = node.kind === 'call' && !declarationOf(module, node.callee) ? node : undefined;
    if (call?.callee.name === 'atomicStore') this.#noteSplit(call);
    if (call?.callee.name === 'atomicCompareExchangeWeak') this.#noteAddition(call);
    const condition = call?.callee.name === 'select' ? this.#repeatable(call.args[2]!) : undefined;
    for (const child of childrenOf(node)) {
      const own = condition && [condition, `!${condition}`][call!.args.indexOf(child as Expression)];
      this.#visit(child, own && discardedIf ? `(${own} | ${discardedIf})` : (own ?? discardedIf));
    }
  }

  #noteSplit(call: Call): void {
    const [pointer, value] = call.args as [Expression, Expression];
    const nodes = new Set<Node>([value]);
    for (const node of nodes) {
      for (const child of childrenOf(node)) nodes.add(child);
      if (node.kind === 'name' && node.local?.keyword === 'let') nodes.add(node.local.value!);
    }
    const load = [...nodes].find((each) => isCall(each, 'atomicLoad') && isSame(each.args[0]!, pointer));
    if (load) this.splitUpdates.add(call).add(load);
  }

  /** A scalar that can be evaluated a second time. */
  #repeatable(scalar: Expression): string | undefined {
    const hasEffect = (node: Node): boolean =>
      node.kind === 'call' &&
      (declarationOf(this.shader.module, node.callee)?.kind === 'function' ||
        /^(?:atomic|subgroup|quad|workgroup)/.test(node.callee.name));
    if (typeOf(this.shader, scalar)?.kind !== 'scalar' || nodesIn([scalar]).some(hasEffect)) return undefined;
    return `(${this.#textOf(scalar)})`;
  }

  #noteAddition(call: Call): void {
    const stored = resolved(call.args[2]!);
    const sum = isCall(stored, 'bitcast') ? resolved(stored.args[0]!) : undefined;
    if (sum?.kind !== 'binary' || sum.operator !== '+') return;
    const terms = [sum.left, sum.right];
    const operand = terms.find((_, at) => isCall(resolved(terms[1 - at]!), 'bitcast'));
    const type = typeOf(this.shader, sum);
    const addend = operand && type?.kind === 'scalar' && type.scalar === 'f32' && this.#repeatable(operand);
    if (addend) this.addends.set(call, addend);
  }
}

function resolved(expression: Expression): Expression {
  if (expression.kind === 'group') return resolved(expression.inner);
  const local = expression.kind === 'name' ? expression.local : undefined;
  return local?.keyword === 'let' ? resolved(local.value!) : expression;
}

function isSame(first: Expression, second: Expression): boolean {
  const [a, b] = [resolved(first), resolved(second)];
  if (a === b) return true;
  const own = (node: Expression): unknown =>
    node.kind === 'name'
      ? (node.local ?? node.name)
      : 'operator' in node
        ? node.operator
        : 'member' in node
          ? node.member
          : 'text' in node && node.text;
  const [left, right] = [a, b].map(childrenOf) as [Expression[], Expression[]];
  return (
    a.kind === b.kind &&
    own(a) === own(b) &&
    left.length === right.length &&
    left.every((each, at) => isSame(each, right[at]!))
  );
}

function isCall(node: Node, name: string): node is Call {
  return node.kind === 'call' && node.callee.name === name;
}
