/**
 * The length of an array's rows, where its type or its index says so. In `M[row * W + k]` it is W: the factor that is
 * the same at the block's lowest and highest access there, where the other is not. Of several, it is the largest.
 */
import type { BlockTrace, TracedVariable } from '../block-trace';
import { grouped } from '../collections';
import { elementCount, elementOf, isOutside } from '../elements';
import { flowOf } from '../flow/block-flow';
import { opened, termsOf, type Formula, type Operation } from '../flow/formula';
import { indexValue, indicesOf } from '../flow/indices';
import { isRead, isStore, slotOf, type FlowNode, type MemoryNode } from '../flow/node';

/** An unrolled loop has very many sites, and the first few say all that there is. */
const MOST_SITES = 16;

/** Data, ids and counters are taken by their values. Any other variable is opened, as `i` in `i = row * W + col`. */
function isLeaf({ data, term, operands, offset }: FlowNode): boolean {
  return data || term?.kind === 'given' || operands.some((operand) => operand.offset === offset);
}

function addends(index: Formula): Formula[] {
  const top = opened(index, isLeaf);
  return top.kind === 'operation' && top.operator === '+' ? termsOf(top, isLeaf) : [top];
}

function givensIn(formula: Formula): string[] {
  if (formula.kind === 'operation') return formula.operands.flatMap(givensIn);
  return formula.kind === 'text' && !formula.constant ? [formula.text] : [];
}

function widthsAt(accesses: MemoryNode[]): number[] {
  const ends = [Math.min, Math.max].map((pick) =>
    accesses.reduce((a, b) => (pick(a.offset, b.offset) === a.offset ? a : b)),
  );
  const [low = [], high = []] = ends.map((access) => indicesOf(access).slice(0, 1).flatMap(addends));
  // A uniform's value is not recorded. Where the index has but one, the element that was touched gives it.
  const total = (given: number): number => high.reduce((sum, term) => sum + indexValue(term, given), 0);
  const solved = (elementOf(slotOf(ends[1]!)) - total(0)) / (total(1) - total(0));
  const given = new Set(high.flatMap(givensIn)).size === 1 ? solved : NaN;
  // With only constants beside it, as in `2 * t + 1`, a product is a stride.
  if (high.filter(({ kind }) => kind !== 'text').length < 2) return [];
  const products = (terms: Formula[]): Operation[] =>
    terms.filter((term): term is Operation => term.kind === 'operation' && term.operator === '*');
  return products(high).flatMap((product) => {
    const other = products(low).find(({ term }) => term === product.term);
    const [before, after] = [other, product].map((each) =>
      each?.operands.map((part) => indexValue(part, given)),
    );
    return after!.filter((factor, at) => factor === before?.[at] && after![1 - at] !== before[1 - at]);
  });
}

/** For each array that the block touches, in the order in which it first does: its width, if it has one. */
export function widthsIn(trace: BlockTrace): Map<TracedVariable, number | undefined> {
  const accesses = flowOf(trace).nodes.filter((node): node is MemoryNode => isRead(node) || isStore(node));
  const widthOf = (own: MemoryNode[]): number | undefined => {
    const { variable } = own[0]!;
    if (variable.shape.length > 1) return variable.shape.at(-1);
    const widths = grouped(own, ({ site }) => site)
      .slice(0, MOST_SITES)
      .map((some) => some.filter((access) => !isOutside(slotOf(access))))
      .flatMap((some) => (some.length > 1 ? widthsAt(some) : []))
      .filter((width) => Number.isInteger(width) && width > 1 && width < elementCount(variable));
    return widths.length > 0 ? Math.max(...widths) : undefined;
  };
  return new Map(
    grouped(accesses, ({ variable }) => variable).map((own) => [own[0]!.variable, widthOf(own)]),
  );
}
