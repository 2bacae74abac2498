/** A shader's syntax tree. Every node keeps its span, so that a rewrite can leave all other text as it is. */
import type { Span } from './text';

/** An identifier, or a type such as `array<u32, 4>`. */
export interface Name extends Span {
  kind: 'name';
  name: string;
  template: Expression[];
  /** The parameter or local that it refers to; absent for a name of the module or of the language. */
  local?: Variable;
}

export interface Call extends Span {
  kind: 'call';
  callee: Name;
  args: Expression[];
}

export type Expression =
  | Name
  | Call
  | (Span & { kind: 'literal'; text: string })
  | (Span & { kind: 'group'; inner: Expression })
  | (Span & { kind: 'index'; base: Expression; index: Expression })
  | (Span & { kind: 'member'; base: Expression; member: string })
  | (Span & { kind: 'unary'; operator: string; operand: Expression })
  | (Span & { kind: 'binary'; operator: string; left: Expression; right: Expression });

export interface Attribute extends Span {
  name: string;
  args: Expression[];
}

interface Named extends Span {
  name: string;
  /** The offset of its name. */
  nameAt: number;
}

/** Anything declared with a name and a type or a value. */
export interface Variable extends Named {
  kind: 'variable';
  keyword: 'var' | 'let' | 'const' | 'override' | 'parameter' | 'member';
  attributes: Attribute[];
  /** The address space and access mode of `var<storage, read_write>`. */
  qualifiers: string[];
  type?: Expression;
  value?: Expression;
}

/** `=`, a compound assignment, or `++` and `--`, which have no value. */
export interface Assignment extends Span {
  kind: 'assignment';
  target: Expression;
  operator: string;
  value?: Expression;
}

export interface For extends Span {
  kind: 'for';
  initializer?: Statement;
  condition?: Expression;
  update?: Statement;
  body: Statement;
}

/** A block, or control flow other than `for`. Its conditions and blocks are its parts, in source order. */
export interface Compound extends Span {
  kind: 'compound';
  /** Such as `if` or `return`. A block has none. */
  keyword?: string;
  parts: Node[];
}

/** A simple statement's span leaves out its semicolon. */
export type Statement = Variable | Assignment | For | Compound | (Span & { kind: 'invocation'; call: Call });

export interface FunctionDeclaration extends Named {
  kind: 'function';
  attributes: Attribute[];
  parameters: Variable[];
  returns?: Expression;
  body: Compound;
}

export type Declaration =
  | Variable
  | FunctionDeclaration
  | (Named & { kind: 'struct'; members: Variable[] })
  | (Named & { kind: 'alias'; type: Expression });

export type Node = Expression | Statement | Declaration;

export interface Module {
  code: string;
  /** By name, in source order. */
  declarations: Map<string, Declaration>;
  /** The conditions of `const_assert`. */
  assertions: Expression[];
}

function partsOf(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case 'literal':
      return [];
    case 'name':
      return node.template;
    case 'call':
      return [node.callee, ...node.args];
    case 'group':
      return [node.inner];
    case 'index':
      return [node.base, node.index];
    case 'member':
      return [node.base];
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'variable':
      return [node.type, node.value];
    case 'assignment':
      return [node.target, node.value];
    case 'for':
      return [node.initializer, node.condition, node.update, node.body];
    case 'compound':
      return node.parts;
    case 'invocation':
      return [node.call];
    case 'function':
      return [...node.parameters, node.returns, node.body];
    case 'struct':
      return node.members;
    case 'alias':
      return [node.type];
  }
}

/** A node's children in source order, without its attributes. */
export function childrenOf(node: Node): Node[] {
  return partsOf(node).filter((part) => part !== undefined);
}

/** These nodes and all that lies within them, each before its own children. */
export function nodesIn(roots: Node[]): Node[] {
  const nodes = [...roots];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** What an expression such as `(*p)[i].x` is a part of. */
export function rootOf(expression: Expression): Expression {
  if ('base' in expression) return rootOf(expression.base);
  if (expression.kind === 'group') return rootOf(expression.inner);
  return expression.kind === 'unary' && '&*'.includes(expression.operator)
    ? rootOf(expression.operand)
    : expression;
}

export function attributeOf(
  { attributes }: { attributes: Attribute[] },
  name: string,
): Attribute | undefined {
  return attributes.find((attribute) => attribute.name === name);
}

/** What a name refers to; nothing for the language's own names. */
export function declarationOf(module: Module, name: Name): Declaration | undefined {
  return name.local ?? module.declarations.get(name.name);
}

/** The type that a name stands for, through any aliases. Text being edited may have a ring of them. */
export function unaliased(module: Module, name: Name): Name {
  let type = name;
  for (let left = module.declarations.size; left > 0; left--) {
    const declaration = declarationOf(module, type);
    if (declaration?.kind !== 'alias' || declaration.type.kind !== 'name') break;
    type = declaration.type;
  }
  return type;
}

/** The variables that a variable's type and value name. */
export function dependenciesOf(module: Module, { type, value }: Variable): Variable[] {
  return nodesIn([type, value].filter((part) => part !== undefined))
    .map((node) => (node.kind === 'name' ? declarationOf(module, node) : undefined))
    .filter((declaration) => declaration?.kind === 'variable');
}

/**
 * The variables and all that they rest on, each after its own dependencies, less any that `isKnown`. Working them out
 * in this order takes no recursion, however long a chain they form.
 */
export function dependenciesFirst(
  module: Module,
  roots: Variable[],
  isKnown: (variable: Variable) => boolean = () => false,
): Variable[] {
  const [entered, ordered] = [new Set<Variable>(), new Set<Variable>()];
  const pending = roots.map((variable) => ({ variable, ready: false }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { variable, ready } = next;
    if (ready) ordered.add(variable);
    if (entered.has(variable) || isKnown(variable)) continue;
    entered.add(variable);
    pending.push({ variable, ready: true });
    for (const each of dependenciesOf(module, variable)) pending.push({ variable: each, ready: false });
  }
  return [...ordered];
}

/** The module's declarations that these nodes use, directly or through others. */
export function usedBy(module: Module, roots: Node[]): Set<Declaration> {
  const used = new Set<Declaration>();
  const pending = [...roots];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const child of childrenOf(node)) pending.push(child);
    const declaration = node.kind === 'name' && !node.local && module.declarations.get(node.name);
    if (declaration && !used.has(declaration)) {
      used.add(declaration);
      pending.push(declaration);
    }
  }
  return used;
}

/** All that lies within these functions and the declarations that they use. */
export function nodesReachedFrom(module: Module, ...entries: FunctionDeclaration[]): Node[] {
  return nodesIn([...entries, ...usedBy(module, entries)]);
}
