/**
 * A value as an expression that opens term by term. Copies are passed over, so a term is named by where its value was
 * used, and placed where it was made:
 *
 *     P[0] = Ms[0][0] × Ns[0][0] + … = 0 × 0 + … = 44
 *       Ms[0][0] × Ns[0][0] = 4 × 1
 *         Ns[0][0] = N[8] = 1
 *           read at N[(ph + ty) × 8 + col] = N[(1 + 0) × 8 + 0]
 */
import { grouped } from '../collections';
import { elementOf } from '../elements';
import { countOf, formatCount } from '../format';
import type { Ancestry } from './ancestry';
import {
  ASSOCIATIVE,
  copiedFrom,
  formulaOf,
  numberOf,
  opened,
  termsOf,
  written,
  type Formula,
  type IsLeaf,
} from './formula';
import { indexValue, indicesOf } from './indices';
import { inputsOf, isRead, slotOf, type FlowNode, type MemoryNode, type Origin } from './node';
import { isStep, nameOf, nodesOfThread } from './thread-steps';

export interface Derivation {
  /** An `index` or a `condition` chose the value, and did not go into it. */
  kind: 'value' | 'index' | 'condition';
  /** Absent for a part of an expression, whose value is not recorded either. */
  name?: string;
  value?: string;
  /** The expression by its names, and by its numbers. Each is empty where it would say nothing new. */
  text: string;
  numbers: string;
  /** Where it was made. */
  node: FlowNode;
  remark?: string;
  /** A read of what an earlier launch may have left. Its terms are known once that has been recorded. */
  unfollowed?: MemoryNode;
  /** Absent where it is made of nothing more. */
  terms?: () => Derivation[];
}

const ORIGINS: Record<Origin, string> = {
  outside: 'from global memory',
  unset: 'nothing had set it',
  unrecorded: 'not in the record',
  race: 'read in a race',
  stray: 'read out of bounds',
  absent: 'from a lane that took no part',
};

const isId = ({ term, name }: FlowNode): boolean => term?.kind === 'given' && !name;
const isTaken = (node: FlowNode): boolean => isRead(node) || node.kind === 'exchange';
const isNamed = (node: FlowNode): boolean => isTaken(node) || isStep(node) || isId(node);

/** The variable that a lane offered to a warp's operation. */
function offered(offer: FlowNode): string {
  return `${nameOf(copiedFrom(offer, isNamed)) ?? 'the value'} of thread ${offer.thread}`;
}

export function labelOf(node: FlowNode): string {
  const { kind, site, operands, term } = node;
  if (kind === 'offer') return offered(node);
  if (kind === 'exchange')
    return site.gathers === 'one' && operands[0] ? offered(operands[0]) : `${site.operation}(…)`;
  return nameOf(node) ?? (term?.kind === 'given' ? term.name : numberOf(node));
}

function wordsFor(formula: Formula, isLeaf: IsLeaf): Pick<Derivation, 'text' | 'numbers'> {
  const [text, numbers] = [labelOf, numberOf].map((textOf) =>
    written(formula, { isLeaf, textOf, forPrint: true }),
  ) as [string, string];
  return { text, numbers: numbers === text ? '' : numbers };
}

function leavesOf(formula: Formula, isLeaf: IsLeaf): FlowNode[] {
  const top = opened(formula, isLeaf);
  if (top.kind === 'operation') return termsOf(top, isLeaf).flatMap((term) => leavesOf(term, isLeaf));
  return top.kind === 'node' ? [top.node] : [];
}

/**
 * Where a value's expression ends. A variable is written out if it holds what was read, or what was computed straight
 * from that; and so is one that goes on with the same operation, so that a running sum becomes the list of its terms.
 */
function leavesWithin(node: FlowNode, top: Formula): IsLeaf {
  const operator =
    top.kind === 'operation' && node.data && ASSOCIATIVE.includes(top.operator) && top.operator;
  const isPlain = (operand: FlowNode): boolean => !operand.data || isTaken(copiedFrom(operand, isTaken));
  return (each) => {
    if (each.kind !== 'set' || !isNamed(each)) return isTaken(each) || each.kind === 'offer';
    const source = copiedFrom(each, isTaken);
    const own = formulaOf(source);
    if (isTaken(source)) return false;
    if (own.kind !== 'operation') return !(operator === '+' && own.kind === 'text' && own.text === '0');
    const goesOn = own.operator === operator && (source.site === node.site || source.offset === node.offset);
    return !source.data || !(goesOn || source.operands.every(isPlain));
  };
}

/** A statement as it was run, such as `acc = acc + Ms[0][1] × Ns[1][0]`, without opening any variable. */
export function statementWords(node: FlowNode): Pick<Derivation, 'text' | 'numbers'> {
  const formula = formulaOf(node);
  const known = formula.kind !== 'node' || formula.node !== node;
  return known ? wordsFor(formula, isNamed) : { text: '', numbers: '' };
}

export function derivationsOf({ roots, links, inputs }: Ancestry): Derivation[] {
  const given = new Set<FlowNode>(inputs);
  const leafTerms = (formulas: Formula[], isLeaf: IsLeaf): Derivation[] =>
    [...new Set(formulas.flatMap((formula) => leavesOf(formula, isLeaf)))].map(derive);

  function indexTerms(access: FlowNode): Derivation[] {
    const indices = access.variable ? indicesOf(access) : [];
    if (indices.every(({ kind }) => kind === 'text')) return [];
    const words = indices.map((index) => wordsFor(index, isNamed));
    const named = (subscripts: string[]): string => `${access.variable!.name}[${subscripts.join('][')}]`;
    const rest = indices.length === 1 ? elementOf(slotOf(access as MemoryNode)) - indexValue(indices[0]!) : 0;
    return [
      {
        kind: 'index',
        text: named(words.map(({ text }) => text)),
        numbers: named(words.map(({ text, numbers }) => numbers || text)),
        node: access,
        remark:
          rest && access.variable!.shape.length < 2
            ? `from a pointer to ${named([String(rest)])}`
            : undefined,
        terms: () => leafTerms(indices, isNamed),
      },
    ];
  }

  /** The condition that the thread last tested, if that was on the line that chose a constant. */
  function conditionTerms({ trace, thread, id, site }: FlowNode): Derivation[] {
    const node = nodesOfThread(trace, thread).findLast(
      (each) => each.id < id && (each.kind === 'branch' || isStep(each)),
    );
    if (node?.kind !== 'branch' || node.site.line !== site.line) return [];
    const terms = (): Derivation[] => leafTerms([formulaOf(node)], isNamed);
    return [{ kind: 'condition', value: String(node.low !== 0), ...statementWords(node), node, terms }];
  }

  function computed(node: FlowNode): Omit<Derivation, 'kind'> {
    const top = formulaOf(node);
    const isLeaf = leavesWithin(node, top);
    const words = { ...wordsFor(top, isLeaf), node };
    if (top.kind !== 'operation') {
      const chosen = top.kind === 'text' && top.constant ? conditionTerms(node) : [];
      const remark = top.kind === 'text' && top.constant ? 'a constant' : undefined;
      return { ...words, remark, terms: chosen.length > 0 ? () => chosen : undefined };
    }
    const terms = (): Derivation[] => {
      const list = termsOf(top, isLeaf);
      if (list.length <= 2) return leafTerms(list, isLeaf);
      return list.flatMap((term): Derivation[] =>
        term.kind === 'operation'
          ? [
              {
                kind: 'value',
                ...wordsFor(term, isLeaf),
                node: term.owner,
                terms: () => leafTerms([term], isLeaf),
              },
            ]
          : leafTerms([term], isLeaf),
      );
    };
    return { ...words, terms: inputsOf(node).length > 0 ? terms : undefined };
  }

  function origin(node: FlowNode): Omit<Derivation, 'kind'> {
    const parts = links.get(node) ?? node.operands;
    const unfollowed = node.origin === 'outside' && !given.has(node) && !links.has(node);
    return {
      ...{ text: '', numbers: '', node },
      remark: given.has(node)
        ? 'an input'
        : parts.length === 0 && node.origin
          ? ORIGINS[node.origin]
          : undefined,
      unfollowed: unfollowed ? (node as MemoryNode) : undefined,
      terms: parts.length > 0 ? () => parts.map(derive) : undefined,
    };
  }

  /** The one write that a read saw, or the one offer that a shuffle took. */
  function giverOf(node: FlowNode): FlowNode {
    const [giver, other] = links.get(node) ?? node.operands;
    return isTaken(node) && !node.term && giver?.size === node.size && !other ? giver : node;
  }

  function derive(used: FlowNode): Derivation {
    const giver = giverOf(used);
    const start = formulaOf(giver);
    // The copies end at what was computed, or at what the thread took from memory or from another lane.
    const made = isTaken(giver) || start.kind !== 'node' ? giver : copiedFrom(start.node, isTaken);
    const isCopy = made !== giver && isTaken(made);
    const isInput = isCopy && giverOf(made) === made && !made.term;
    const own =
      isCopy && !isInput
        ? { text: '', numbers: '', node: made, terms: () => [derive(made)] }
        : made.term
          ? computed(made)
          : origin(made);
    const accesses = [...new Set([...(isInput ? [made] : []), giver, used])].filter(
      ({ variable, site }) => variable && site.indices?.some(({ kind }) => kind !== 'constant'),
    );
    const [name, value] = [labelOf(used), numberOf(used)];
    const text = isCopy ? labelOf(made) : own.text;
    return {
      ...own,
      kind: 'value',
      name,
      value,
      // What a function computes is placed at its call.
      node: own.node.name?.includes('()') && giver.kind !== 'offer' ? giver : own.node,
      text: text === name || text === value ? '' : text,
      numbers: own.numbers === value ? '' : own.numbers,
      terms:
        accesses.length > 0 ? () => [...(own.terms?.() ?? []), ...accesses.flatMap(indexTerms)] : own.terms,
    };
  }

  return roots.map(derive);
}

/** `From 8 elements of M and 5 of N (3 of them read more than once), by 8 threads.` */
export function inputsSentence({ inputs, nodes, launches }: Ancestry): string {
  const arrays = grouped(inputs, ({ variable }) => variable.name)
    .sort(([a], [b]) => a!.variable.name.localeCompare(b!.variable.name))
    .map((reads) => {
      const elements = grouped(reads, (read) => elementOf(slotOf(read)));
      const again = elements.filter(
        (own) => new Set(own.map(({ offset }) => offset)).size < own.length,
      ).length;
      const some = again < elements.length ? ` (${formatCount(again)} of them read more than once)` : '';
      return `${countOf(elements.length, 'element')} of ${reads[0]!.variable.name}${again > 0 ? some : ''}`;
    });
  const blocks = grouped(nodes, ({ trace }) => trace);
  const threads = blocks.reduce((sum, own) => sum + new Set(own.map(({ thread }) => thread)).size, 0);
  const count = new Set(launches.values()).size;
  return (
    `Made by ${countOf(threads, 'thread')}${blocks.length > 1 ? ` of ${countOf(blocks.length, 'block')}` : ''}` +
    `${count > 1 ? ` in ${count} launches` : ''}${arrays.length > 0 ? `, from ${new Intl.ListFormat('en').format(arrays)}` : ''}.`
  );
}
