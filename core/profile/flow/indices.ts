/** The indices of an access, as formulas of the variables that its thread had then. They are no part of its value. */
import type { Term } from '../sites';
import { formulaOf, type Formula } from './formula';
import type { FlowNode } from './node';
import { nodesOfThread } from './thread-steps';

const ARITHMETIC: Record<string, ((a: number, b: number) => number) | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
};

/** One for each subscript. */
export function indicesOf(access: FlowNode): Formula[] {
  const { trace, thread, id, site } = access;
  const nodes = nodesOfThread(trace, thread);
  const unknown = { ...access, kind: 'set', value: NaN, low: 0, high: 0, term: undefined } as const;
  const latest = (is: (node: FlowNode) => boolean): FlowNode =>
    nodes.findLast((node) => node.id < id && is(node)) ?? {
      ...unknown,
      ...{ operands: [], name: undefined, variable: undefined, origin: 'unrecorded' },
    };
  const gather = (term: Term): FlowNode[] => {
    if (term.kind === 'operation') return term.operands.flatMap(gather);
    if (term.kind === 'variable')
      return [latest((node) => node.site.kind === 'set' && node.offset === term.address && !node.origin)];
    if (term.kind !== 'result' && term.kind !== 'choice') return [];
    const from = trace.sites[term.site]!;
    const visit = nodes.filter((node) => node.id < id && node.site === from).slice(-from.numbers.length);
    const result = visit[term.part] ?? latest(() => false);
    return term.kind === 'result' ? [result] : [result, ...gather(term.operands[Number(result.low !== 0)]!)];
  };
  return (site.indices ?? []).map((term) => formulaOf({ ...access, term, operands: gather(term) }));
}

/** An index's value; NaN where it cannot be worked out. `given` stands for what has no recorded value, such as a uniform. */
export function indexValue(formula: Formula, given = NaN): number {
  if (formula.kind === 'node') return formula.node.value;
  if (formula.kind === 'text') return formula.constant ? Number(formula.text) : given;
  const [a = NaN, b = NaN] = formula.operands.map((operand) => indexValue(operand, given));
  return ARITHMETIC[formula.operator]?.(a, b) ?? NaN;
}
