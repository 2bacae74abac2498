/** A node's value as an expression: its term with the nodes of its leaves, which can be opened in turn and written out. */
import type { Term } from '../sites';
import { inputsOf, valueText, type FlowNode } from './node';

export type Formula =
  | { kind: 'node'; node: FlowNode }
  /** A constant, or the name of something that was given. */
  | { kind: 'text'; text: string; constant: boolean }
  /** `owner` is the node whose term it is in. */
  | {
      kind: 'operation';
      operator: string;
      operands: Formula[];
      term: Term & { kind: 'operation' };
      owner: FlowNode;
    };

export type Operation = Formula & { kind: 'operation' };

/** Says where to stop: such a node is a leaf, and any other is opened. */
export type IsLeaf = (node: FlowNode) => boolean;

/** These change a value's type and not, as a reader sees it, the value. */
const SILENT = ['convert', 'bitcast'];

/** Operators for which `(a op b) op c` reads as one list of terms. */
export const ASSOCIATIVE = ['+', '*', 'max', 'min', '&', '|', '^'];

/** Loosest first. */
const PRECEDENCE = ['|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].map((level) =>
  level.split(' '),
);

/** The operators that a figure spells otherwise than the source. */
export const SIGNS: Record<string, string> = { '*': '×', '-': '−', '/': '÷' };

const MOST_TERMS = 4;
const MOST_DEPTH = 4;

function leafOf(node: FlowNode): Formula {
  return { kind: 'node', node };
}

/** One node's own term. A choice is the side that was taken. With `converts`, conversions are kept. */
export function formulaOf(owner: FlowNode, converts = false): Formula {
  let next = 0;
  const build = (term: Term): Formula => {
    if (term.kind === 'constant' || term.kind === 'given')
      return {
        kind: 'text',
        text: term.kind === 'constant' ? term.text : term.name,
        constant: term.kind === 'constant',
      };
    if (term.kind === 'choice') return build(term.operands[Number(owner.operands[next++]!.low !== 0)]!);
    if (term.kind !== 'operation') return leafOf(owner.operands[next++]!);
    const operands = term.operands.map(build);
    return !converts && SILENT.includes(term.operator)
      ? operands[0]!
      : { kind: 'operation', operator: term.operator, operands, term, owner };
  };
  if (owner.term) return build(owner.term);
  const sources = new Set(
    owner.operands.length > 1
      ? owner.operands.map((part) => copiedFrom(part, ({ kind }) => kind === 'read' || kind === 'exchange'))
      : owner.operands,
  );
  return leafOf(sources.size === 1 ? [...sources][0]! : owner);
}

/** The first node, going back through copies, that is a leaf or was computed. */
export function copiedFrom(node: FlowNode, isLeaf: IsLeaf = () => false): FlowNode {
  for (let own = node; ;) {
    const formula = isLeaf(own) ? undefined : formulaOf(own);
    if (formula?.kind !== 'node' || formula.node === own) return own;
    own = formula.node;
  }
}

/** Opens a formula's top until it is an operation, a text or a leaf. */
export function opened(formula: Formula, isLeaf: IsLeaf): Formula {
  if (formula.kind !== 'node') return formula;
  const node = copiedFrom(formula.node, isLeaf);
  return isLeaf(node) ? leafOf(node) : formulaOf(node);
}

export function isData(formula: Formula): boolean {
  return formula.kind === 'node'
    ? formula.node.data
    : formula.kind === 'operation' && formula.operands.some(isData);
}

/** The operations in a node's own term, in the order in which they ran. With `onData`, only those that data went into. */
export function operationsIn(node: FlowNode, onData: boolean): Operation[] {
  const within = (formula: Formula): Operation[] =>
    formula.kind === 'operation' && (!onData || isData(formula))
      ? [...formula.operands.flatMap(within), formula]
      : [];
  return node.term && 'operands' in node.term ? within(formulaOf(node)) : [];
}

/** The operands of an operation, with those that are the same operation taken apart. A sum's first 0 is left out. */
export function termsOf({ operator, operands }: Operation, isLeaf: IsLeaf): Formula[] {
  if (!ASSOCIATIVE.includes(operator)) return operands.map((operand) => opened(operand, isLeaf));
  const terms: Formula[] = [];
  const pending = operands.toReversed();
  // The same value may be used many times over, as in `x += x`.
  for (let next = pending.pop(); next && terms.length < 2 ** 16; next = pending.pop()) {
    const term = opened(next, isLeaf);
    if (term.kind === 'operation' && term.operator === operator) pending.push(...term.operands.toReversed());
    else terms.push(term);
  }
  const [first] = terms;
  return operator === '+' && terms.length > 1 && first?.kind === 'text' && first.text === '0'
    ? terms.slice(1)
    : terms;
}

/** A formula with its top opened, and with a list of one term replaced by that term. */
export function simplified(formula: Formula, isLeaf: IsLeaf): Formula {
  const top = opened(formula, isLeaf);
  const terms = top.kind === 'operation' && ASSOCIATIVE.includes(top.operator) ? termsOf(top, isLeaf) : [];
  return terms.length === 1 ? simplified(terms[0]!, isLeaf) : top;
}

/** The factor of `x * x`. */
export function squaredIn(formula: Formula, isLeaf: IsLeaf): Formula | undefined {
  if (formula.kind !== 'operation' || formula.operator !== '*') return undefined;
  const [a, b] = formula.operands.map((operand) =>
    operand.kind === 'node' ? copiedFrom(operand.node, isLeaf) : undefined,
  );
  const alike =
    a &&
    b &&
    (a === b ||
      (a.kind === 'read' &&
        b.kind === 'read' &&
        a.variable === b.variable &&
        a.offset === b.offset &&
        a.low === b.low));
  return alike ? leafOf(a) : undefined;
}

export interface Writing {
  isLeaf: IsLeaf;
  /** Of a leaf, or of a node that cannot be opened. */
  textOf(node: FlowNode): string;
  /** Writes `×`, `²` and a long list's `…`, as a figure does, in place of the source's own spelling. */
  forPrint?: boolean;
}

function precedenceOf(operator: string): number {
  return PRECEDENCE.findIndex((level) => level.includes(operator));
}

export function written(formula: Formula, writing: Writing, within = -1, depth = 0): string {
  const { isLeaf, textOf, forPrint } = writing;
  const top = forPrint ? simplified(formula, isLeaf) : opened(formula, isLeaf);
  if (top.kind !== 'operation') {
    const text = top.kind === 'text' ? top.text : textOf(top.node);
    return within >= 0 && text.startsWith('-') ? `(${text})` : text;
  }
  if (forPrint && depth === MOST_DEPTH) return '…';
  const squared = forPrint && squaredIn(top, isLeaf);
  if (squared) return `${written(squared, writing, PRECEDENCE.length, depth + 1)}²`;
  const { operator } = top;
  const [own, sign] = [precedenceOf(operator), (forPrint && SIGNS[operator]) || operator];
  const terms = forPrint ? termsOf(top, isLeaf) : top.operands;
  if (terms.length === 1 && /^[-~!]$/.test(operator))
    return `${sign}${written(terms[0]!, writing, PRECEDENCE.length, depth + 1)}`;
  const shown = forPrint && terms.length > MOST_TERMS ? [terms[0], terms[1], undefined, terms.at(-1)] : terms;
  // An operand on the right is bracketed at the same level too, as in `a − (b + c)`.
  const texts = shown.map((term, at) =>
    term ? written(term, writing, own < 0 ? -1 : own + Number(at > 0), depth + 1) : '…',
  );
  if (own < 0) return `${operator}(${texts.join(', ')})`;
  return own < within ? `(${texts.join(` ${sign} `)})` : texts.join(` ${sign} `);
}

/** A leaf as its number, or as `?` where that was not recorded. */
export function numberOf(node: FlowNode): string {
  return valueText(node) || '?';
}

/** The operand that `max` or `min` gave, where an operation is one of those. */
export function winnerOf(node: FlowNode, formula: Formula): Formula | undefined {
  if (formula.kind !== 'operation' || !/^(?:max|min|subgroupM(?:ax|in))$/.test(formula.operator))
    return undefined;
  return formula.operands.find(
    (operand) =>
      (operand.kind === 'node' ? operand.node.value : operand.kind === 'text' && Number(operand.text)) ===
      node.value,
  );
}

/** Whether a node only passes on what it was given. */
export function isCopy(node: FlowNode): boolean {
  return inputsOf(node).length > 0 && formulaOf(node).kind === 'node';
}
