/** Finds, in a block's data flow, values that are no good and that reach what the block puts out. */
import type { ProbedKernel } from '../observe/kernel';
import { grouped } from '../profile/collections';
import type { BlockFlow } from '../profile/flow/block-flow';
import { copiedFrom, formulaOf, operationsIn, type Formula, type Operation } from '../profile/flow/formula';
import { inputsOf, isStore, reachedFrom, type FlowNode } from '../profile/flow/node';
import { shortDecimal } from '../profile/numbers';
import { isFloat, termsWithin, type Site, type Term } from '../profile/sites';
import type { LaunchFault } from './races';

/** The first arguments for which WGSL gives a built-in function no result. */
const OUTSIDE_DOMAIN: Record<string, (x: number) => boolean> = {
  ...Object.fromEntries(
    ['pow', 'sqrt', 'inverseSqrt', 'log', 'log2'].map((name) => [name, (x: number) => x < 0]),
  ),
  ...Object.fromEntries(['asin', 'acos', 'atanh'].map((name) => [name, (x: number) => Math.abs(x) > 1])),
  acosh: (x) => x < 1,
};

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
};

interface Case extends Partial<LaunchFault> {
  node: FlowNode;
}

/** NaN where the record does not settle it. Integers are not wrapped. */
function valueOf(formula: Formula): number {
  if (formula.kind === 'node') return formula.node.value;
  if (formula.kind === 'text') return formula.constant ? Number(formula.text) : NaN;
  const { operator, operands, term } = formula;
  const [a = NaN, b] = operands.map(valueOf);
  const exact = b === undefined ? (operator === '-' ? -a : NaN) : (ARITHMETIC[operator]?.(a, b) ?? NaN);
  return isFloat(term.type) && term.type !== 'f64' ? Math.fround(exact) : exact;
}

/** One fault for each line, with its first case. */
function faultsOf(id: LaunchFault['id'], cases: Case[]): LaunchFault[] {
  const ordered = cases.sort(
    (a, b) => a.node.interval - b.node.interval || a.node.thread - b.node.thread || a.node.id - b.node.id,
  );
  return grouped(
    ordered,
    ({ node: { site }, target }) => `${site.line} ${site.source} ${target?.variable}`,
  ).map((own) => {
    const { node, ...first } = own[0]!;
    const {
      site: { source, line },
      trace: { block },
      thread,
      interval,
    } = node;
    const threads = own.map((each) => each.node.thread).sort((a, b) => a - b);
    const access = { kind: 'read' as const, source, line, block, thread, interval };
    return {
      id,
      places: [{ source, line }],
      count: own.length,
      accesses: [access],
      threads: [threads[0]!, threads.at(-1)!],
      blocks: [block, block],
      ...first,
    };
  });
}

function unsetVariables(
  { nodes, inCutLoops }: BlockFlow,
  outputs: FlowNode[],
  { locals }: ProbedKernel,
): Case[] {
  // Where a loop's record is cut, what it computes is taken to be used. A struct may be copied with parts unset.
  const uses = nodes.filter(
    (node) => node.kind === 'branch' || (inCutLoops.has(node.site) && operationsIn(node, false).length > 0),
  );
  const reached = reachedFrom([...outputs, ...uses], (node) => (node.site.copy ? [] : inputsOf(node)));
  return [...reached].flatMap((node): Case[] => {
    const local =
      node.origin === 'unset' &&
      !node.variable &&
      locals.find(({ offset, byteLength }) => node.offset >= offset && node.offset < offset + byteLength);
    if (!local || !local.name) return [];
    const index = Math.floor((node.offset - local.offset) / node.size);
    const text = local.byteLength > node.size ? `part of ${local.name}` : local.name;
    return [{ node, target: { variable: local.name, space: 'private', index, text } }];
  });
}

function undefinedResults(node: FlowNode): Case[] {
  return operationsIn(node, false).flatMap(({ operator, operands }) => {
    const argument = Object.hasOwn(OUTSIDE_DOMAIN, operator) ? valueOf(operands[0]!) : NaN;
    return !Number.isNaN(argument) && OUTSIDE_DOMAIN[operator]!(argument)
      ? { node, reason: operator, value: shortDecimal(argument) }
      : [];
  });
}

function overflows(node: FlowNode): Case[] {
  const fits = (value: number): boolean => !(value < -(2 ** 31) || value >= 2 ** 31);
  const inSum = ({ operator, term, operands }: Operation): Case[] => {
    if (operator !== '+' || (term.type !== 'i32' && term.type !== 'i64')) return [];
    const [a = NaN, b = NaN] = operands.map(valueOf);
    if (term.type === 'i32' && fits(a) && fits(b) && !fits(a + b)) return [{ node, value: String(a + b) }];
    // An addend that was cut down to an int on its way here.
    return operands.flatMap((operand) => {
      const narrowed = operand.kind === 'node' ? copiedFrom(operand.node, isNarrowed) : undefined;
      return narrowed && isNarrowed(narrowed)
        ? { node: narrowed, cause: 'narrowed' as const, value: String(narrowed.operands[0]!.value) }
        : [];
    });
  };
  const isNarrowed = (each: FlowNode): boolean =>
    each.type === 'i32' &&
    each.operands.length === 1 &&
    each.operands[0]!.type === 'i64' &&
    !fits(each.operands[0]!.value) &&
    formulaOf(each).kind === 'node';
  return operationsIn(node, true).flatMap(inSum);
}

/** Those of some nodes whose sites have such an operation. Most kernels have none, and are spared their formulas. */
function having(
  nodes: Iterable<FlowNode>,
  sites: Site[],
  isWanted: (term: Term & { kind: 'operation' }) => boolean,
): FlowNode[] {
  const own = new Set(
    sites.filter(
      ({ kind, terms }) =>
        kind === 'update' || termsWithin(terms).some((term) => term.kind === 'operation' && isWanted(term)),
    ),
  );
  return [...nodes].filter(({ site }) => own.has(site));
}

export function valueFaults(flow: BlockFlow, kernel: ProbedKernel): LaunchFault[] {
  const outputs = flow.nodes.filter(
    (node) =>
      node.kind === 'output' || node.kind === 'index' || (isStore(node) && node.variable.space === 'storage'),
  );
  const reached = [...reachedFrom(outputs, ({ operands }) => operands)];
  const absent = reached
    .filter(({ origin }) => origin === 'absent')
    .map((node) => ({ node, reason: node.site.operation }));
  const unmasked = flow.unmasked.map((node) => ({
    node,
    reason: node.site.operation,
    cause: 'own-mask' as const,
  }));
  return [
    ...faultsOf('inactive-lane', unmasked.length > 0 ? unmasked : absent),
    ...(kernel.language === 'cuda'
      ? faultsOf('uninitialized', unsetVariables(flow, outputs, kernel))
      : faultsOf(
          'undefined-result',
          having(reached, kernel.sites, ({ operator }) => Object.hasOwn(OUTSIDE_DOMAIN, operator)).flatMap(
            undefinedResults,
          ),
        )),
    ...faultsOf(
      'overflow',
      having(
        reachedFrom(outputs.filter(({ kind }) => kind !== 'index')),
        kernel.sites,
        ({ operator, type }) => operator === '+' && type[0] === 'i',
      ).flatMap(overflows),
    ),
  ];
}
