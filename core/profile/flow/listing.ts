/** The data flow as lists, for a terminal or a script: where a write came from, an element's steps, and a thread's. */
import type { BlockTrace } from '../block-trace';
import { grouped } from '../collections';
import type { Profile } from '../profile';
import type { SourcePlace } from '../source';
import { ancestryOf, type Ancestry } from './ancestry';
import { copiedFrom, formulaOf, numberOf, operationsIn, winnerOf, written, type Formula } from './formula';
import { inputsOf, isRead, isStore, reachedFrom, type FlowNode, type MemoryNode } from './node';
import { isStep, loopsCutShort, nameOf, statementsOfThread } from './thread-steps';

/** An explanation lists at most this many steps: those nearest to the element. */
const MOST_STEPS = 200_000;

export interface ExplainedStep extends SourcePlace {
  launch: number;
  block: number;
  thread: number;
  /** Such as `temp = s[3] + s[1]`. */
  text: string;
  /** The same with its numbers, such as `7 + 4`. */
  numbers: string;
  value: number;
  /** Indexes into the steps. */
  from: number[];
}

export interface Explanation {
  name: string;
  value: number;
  complete: boolean;
  /** Why it is not. */
  missing: string[];
  inputs: string[];
  ops: Record<string, number>;
  /** Each comes after those that it is from. */
  steps: ExplainedStep[];
  /** Where the value was first computed or given, if it has only been copied since, or picked by `max` and `min`. */
  origin?: SourcePlace & { text: string };
}

export interface ThreadStep extends SourcePlace {
  /** The variables and the elements of memory that the statement set. */
  sets: Record<string, number>;
  /** For a condition, whether it held. */
  taken?: boolean;
}

function placeOf({ site: { source, line } }: FlowNode): SourcePlace {
  return { ...(source && { source }), line };
}

/** The lanes of a subgroup all get one result of `subgroupAdd`, and it counts once. */
function executed(nodes: Iterable<FlowNode>): FlowNode[] {
  const keyOf = (node: FlowNode): unknown =>
    (node.kind === 'exchange' && node.site.gathers === 'all' && node.operands[0]) || node;
  return grouped(nodes, keyOf).map(([first]) => first!);
}

/** What reached a write through registers: the elements that were read, and the operations on their values. */
export function sourcesOf(write: FlowNode): { from: string[]; ops: string[] } {
  const further = (node: FlowNode): FlowNode[] =>
    isRead(node) || (write.data && !node.data) ? [] : inputsOf(node);
  const nodes = [...reachedFrom([write], further)];
  const ops = nodes
    .toSorted((a, b) => a.id - b.id)
    .flatMap((node) => operationsIn(node, write.data).map(({ operator }) => operator));
  return { from: [...new Set(nodes.filter(isRead).map((read) => nameOf(read)!))], ops: [...new Set(ops)] };
}

/** A leaf as the source has it. */
function sourceText(node: FlowNode): string {
  if (node.kind !== 'exchange') return nameOf(node) ?? numberOf(node);
  const [offer] = node.operands;
  const offered = offer ? (nameOf(copiedFrom(offer, (each) => isStep(each) || isRead(each))) ?? '…') : '?';
  return `${node.site.operation}(${offered}${offer && node.site.gathers === 'one' ? ` of thread ${offer.thread}` : ''})`;
}

function describe(step: FlowNode): Pick<ExplainedStep, 'text' | 'numbers'> {
  const isLeaf = (node: FlowNode): boolean => isStep(node) || isRead(node) || node.kind === 'exchange';
  const formula = formulaOf(step);
  const unknown = formula.kind === 'node' && formula.node === step;
  const [text, numbers] = [sourceText, numberOf].map((textOf) =>
    unknown ? '…' : written(formula, { isLeaf, textOf }),
  );
  return {
    text: text === nameOf(step) && !step.variable ? `${text}, as given` : `${nameOf(step)} = ${text}`,
    numbers: numbers!,
  };
}

/** Operands before what they went into. */
function operandsFirst(roots: FlowNode[], next: (node: FlowNode) => FlowNode[]): FlowNode[] {
  const [entered, ordered] = [new Set<FlowNode>(), new Set<FlowNode>()];
  const pending = roots.map((node) => ({ node, ready: false })).reverse();
  for (let top = pending.pop(); top; top = pending.pop()) {
    if (top.ready) ordered.add(top.node);
    if (entered.has(top.node)) continue;
    entered.add(top.node);
    pending.push({ node: top.node, ready: true });
    for (const node of next(top.node).toReversed()) pending.push({ node, ready: false });
  }
  return [...ordered];
}

/** Goes back from the element for as long as its value was only copied, or was the one that `max` or `min` picked. */
export function originOf({ roots, links }: Ancestry): { node: FlowNode; text: string } | undefined {
  const seen = new Set<FlowNode>();
  for (let node = roots.length === 1 ? roots[0] : undefined; node && !seen.has(node);) {
    seen.add(node);
    const own: Formula =
      links.get(node)?.length === 1 ? { kind: 'node', node: links.get(node)![0]! } : formulaOf(node);
    const from: Formula = winnerOf(node, own) ?? own;
    if (from.kind === 'text') return { node, text: from.constant ? `the constant ${from.text}` : from.text };
    if (from.kind === 'operation') return undefined;
    if (from.node === node)
      return node.origin === 'outside' ? { node, text: `the input ${nameOf(node)}` } : undefined;
    node = from.node;
  }
  return undefined;
}

export function explanationOf(profile: Profile): Explanation {
  const { name, numbers } = profile.explained!;
  const ancestry = ancestryOf(profile);
  const { roots, links, launches, missing } = ancestry;
  const next = (node: FlowNode): FlowNode[] => links.get(node) ?? inputsOf(node);
  const nodes = operandsFirst(roots, next);

  // What a write makes of ids and constants alone has no data, and all of its operations count.
  const plain = reachedFrom(nodes.filter((node) => isStore(node) && !node.data));
  const ops: Record<string, number> = {};
  for (const node of executed(nodes))
    for (const { operator } of operationsIn(node, !plain.has(node))) ops[operator] = (ops[operator] ?? 0) + 1;

  const all = nodes.filter(isStep);
  const kept = new Map(all.slice(-MOST_STEPS).map((node, index) => [node, index]));
  const steps = Array.from(kept.keys(), (node): ExplainedStep => {
    const reached = reachedFrom(next(node), (each) => (isStep(each) ? [] : next(each)));
    const from = [...reached].flatMap((each) => kept.get(each) ?? []);
    return {
      launch: launches.get(node.trace)!,
      block: node.trace.block,
      thread: node.thread,
      ...placeOf(node),
      ...describe(node),
      value: node.value,
      from,
    };
  });
  const reasons = [
    ...missing,
    ...(all.length > kept.size ? ['Only the steps nearest to it are listed.'] : []),
  ];
  const origin = originOf(ancestry);
  const inputs = new Set(ancestry.inputs);
  const names = nodes.filter((node) => inputs.has(node as MemoryNode)).map((read) => nameOf(read)!);
  return {
    name,
    value: numbers[0]!.value,
    complete: reasons.length === 0,
    missing: reasons,
    inputs: roots.length === 0 && reasons.length === 0 ? [name] : [...new Set(names)],
    ops,
    steps,
    origin: origin && { ...placeOf(origin.node), text: origin.text },
  };
}

/** One thread's statements in order, with what each set. */
export function stepsOfThread(trace: BlockTrace, thread: number): { complete: boolean; steps: ThreadStep[] } {
  const steps = statementsOfThread(trace, thread).map(([first, ...rest]): ThreadStep => {
    if (first!.kind === 'branch') return { ...placeOf(first!), sets: {}, taken: first!.low !== 0 };
    const sets = Object.fromEntries([first!, ...rest].map((node) => [nameOf(node)!, node.value]));
    return { ...placeOf(first!), sets };
  });
  return {
    complete: loopsCutShort(trace, thread).size === 0 && trace.endsAt === undefined && !trace.accessesOnly,
    steps,
  };
}
