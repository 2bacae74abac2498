/**
 * Finds the values that a reduction loses, or counts twice. The values that a block puts into one array between two
 * barriers, or that a warp begins to shuffle, are a reduction's where exactly one result comes of them. A scan, a
 * stencil or a tile gives many, and is not judged.
 */
import { entryOf, grouped } from '../profile/collections';
import { elementCount, elementOf, numberName, numberWithin } from '../profile/elements';
import type { FaultTarget } from '../profile/faults';
import type { BlockFlow } from '../profile/flow/block-flow';
import { copiedFrom, operationsIn } from '../profile/flow/formula';
import { inputsOf, reachedFrom, slotOf, type FlowNode, type MemoryNode } from '../profile/flow/node';
import { WARP } from '../profile/warp-model';
import { ancestorsOf, handoversIn, type HandedValue, type Handovers } from './handed-values';
import type { LaunchFault } from './races';

const FEWEST_LEAVES = 3;
/** A loop in one thread may stop early on purpose, so it is judged only where it misses just one of this many. */
const FEWEST_SERIAL_LEAVES = 8;
const SLOTS_NAMED = 8;

export interface FoldVerdict {
  /** Whether the block holds a reduction at all. */
  reduces: boolean;
  /** The record lacks some of what its threads handed on, so nothing was judged. */
  cut: boolean;
  fault?: LaunchFault;
}

/** A value where it enters a fold. */
interface Leaf {
  value: HandedValue;
  handover: FlowNode;
}

interface Reduction {
  leaves: Leaf[];
  result: Handovers['results'][number];
}

/** The leaves by array, part of its element and barrier interval; or by shuffle, warp and how often a lane has made it. */
function generationsOf({ values }: Handovers): Leaf[][] {
  const leaves = values.flatMap((value) =>
    grouped(value.handovers, ({ variable }) => variable)
      .map(([handover]) => ({ value, handover: handover! }))
      .filter(
        ({ handover }) =>
          !value.parents.some(({ handovers }) =>
            handovers.some(({ variable }) => variable === handover.variable),
          ),
      ),
  );
  const visits = new Map<FlowNode['site'], number[]>();
  const keyOf = ({ handover: { variable, offset, interval, site, thread } }: Leaf): string => {
    if (variable)
      return `${variable.name} ${numberWithin(variable, offset)?.offset} ${variable.space === 'storage' || interval}`;
    const counts = entryOf(visits, site, () => []);
    counts[thread] = (counts[thread] ?? 0) + 1;
    return `${[...visits.keys()].indexOf(site)} ${Math.floor(thread / WARP)} ${counts[thread]}`;
  };
  return grouped(
    leaves.sort((a, b) => a.handover.id - b.handover.id),
    keyOf,
  )
    .map((own) => {
      // A slot that is cleared and then filled has one leaf, not two.
      const last = new Map(own.map((leaf) => [leaf.handover.offset, leaf]));
      return own.filter(
        (leaf) =>
          !leaf.handover.variable ||
          leaf.value.children.length > 0 ||
          last.get(leaf.handover.offset) === leaf,
      );
    })
    .filter((own) => own.length >= FEWEST_LEAVES);
}

/** The generations from which exactly one result comes, however many threads come to hold it. */
function reductionsOf(handovers: Handovers): Reduction[] {
  const open = new Set(generationsOf(handovers));
  const found = new Map<Leaf[], { result: Reduction['result']; taken: Leaf[] }>();
  const generations = new Map<HandedValue, Leaf[][]>();
  for (const leaves of open)
    for (const { value } of leaves) entryOf(generations, value, () => []).push(leaves);
  for (const result of handovers.results) {
    if (open.size === 0) break;
    const reached = ancestorsOf(result.values);
    for (const leaves of new Set([...reached].flatMap((value) => generations.get(value) ?? []))) {
      if (!open.has(leaves)) continue;
      const taken = leaves.filter(({ value }) => reached.has(value));
      const known = entryOf(found, leaves, () => ({ result, taken })).taken;
      if (known.length !== taken.length || known.some((leaf, at) => leaf !== taken[at])) open.delete(leaves);
    }
  }
  return [...found].flatMap(([leaves, { result, taken }]) =>
    open.has(leaves) && taken.length > 1 ? { leaves, result } : [],
  );
}

function indexOf(handover: FlowNode): number {
  return handover.variable ? elementOf(slotOf(handover as MemoryNode)) : handover.thread;
}

function targetOf(handover: FlowNode): FaultTarget {
  const { variable } = handover;
  const index = indexOf(handover);
  if (variable)
    return {
      variable: variable.name,
      space: variable.space,
      index,
      length: elementCount(variable),
      text: numberName(slotOf(handover as MemoryNode)),
    };
  const name = copiedFrom(handover, (node) => node.name !== undefined).name ?? 'the value';
  return { variable: name, space: 'private', index, text: name };
}

function faultAt(handovers: FlowNode[], count: number, { leaves }: Reduction): LaunchFault {
  const [first, ...others] = handovers.sort((a, b) => a.interval - b.interval || indexOf(a) - indexOf(b)) as [
    FlowNode,
    ...FlowNode[],
  ];
  const {
    site: { source, line },
    trace: { block },
    thread,
    interval,
  } = first;
  return {
    id: 'lost-value',
    places: [{ source, line }],
    count,
    outOf: leaves.length,
    target: { ...targetOf(first), others: others.slice(0, SLOTS_NAMED).map(indexOf) },
    accesses: [{ kind: first.kind === 'read' ? 'read' : 'write', source, line, block, thread, interval }],
    blocks: [block, block],
  };
}

/** The nodes from a result back to some leaves, where nothing but additions lie between. */
function sumOf(root: FlowNode, leaves: Leaf[]): FlowNode[] | undefined {
  const ends = new Set(leaves.map(({ value }) => value.node));
  const nodes = [...reachedFrom([root], (node) => (ends.has(node) ? [] : inputsOf(node)))].sort(
    (a, b) => a.id - b.id,
  );
  const above = new Set(ends);
  const steps = nodes.filter(
    (node) => !ends.has(node) && inputsOf(node).some((input) => above.has(input)) && above.add(node),
  );
  const adds = (node: FlowNode): boolean =>
    operationsIn(node, node.data).every(({ operator }) => operator === '+');
  return steps.every(adds) ? steps : undefined;
}

/** A partly full block may fill all its slots and fold only the first ones. */
function isUnusedTail(lost: Leaf[], { leaves }: Reduction): boolean {
  const tail = leaves.toSorted((a, b) => indexOf(b.handover) - indexOf(a.handover)).slice(0, lost.length);
  return (
    tail.every((leaf) => lost.includes(leaf) && leaf.value.children.length === 0) &&
    lost.length !== 1 &&
    2 * lost.length !== leaves.length
  );
}

/** Padding, such as the 0 of a thread that had nothing to load, and what was never set, are no values of the user's. */
function isPadding({ value: { node } }: Leaf, kept: Leaf[]): boolean {
  if (node.origin) return node.origin !== 'outside' && node.origin !== 'unrecorded';
  const differs = ({ value: other }: Leaf): boolean => other.node.data || other.node.value !== node.value;
  return !node.data && kept.some(node.operands.length > 0 ? ({ value }) => value.node.data : differs);
}

function lostIn(reduction: Reduction, handovers: Handovers, isLast: boolean): LaunchFault | undefined {
  const { leaves, result } = reduction;
  const reached = ancestorsOf(handovers.results.flatMap(({ values }) => values));
  const kept = leaves.filter(({ value }) => reached.has(value));
  const own = new Set(leaves.map(({ value }) => value));
  // An index that goes with a maximum is taken only where that wins.
  const tested = handovers.values.filter(
    (value) => value.tested && !own.has(value) && value.parents.length === 0,
  );
  const companions = new Set(
    tested.flatMap(({ handovers: [first] }) =>
      first!.interval === leaves[0]!.handover.interval ? first!.thread : [],
    ),
  );
  const used = ancestorsOf(
    handovers.values.filter(({ tested: is, rivals }) => is && rivals.size === 0),
    false,
  );
  const lost = leaves.filter(
    (leaf) =>
      !reached.has(leaf.value) &&
      !used.has(leaf.value) &&
      !companions.has(leaf.handover.thread) &&
      !isPadding(leaf, kept),
  );
  if (lost.length === 0) return undefined;

  const { variable } = leaves[0]!.handover;
  const below = new Set(own);
  for (const value of below) for (const child of value.children) below.add(child);
  const isTree = [...ancestorsOf(result.values)].some(
    (value) =>
      below.has(value) &&
      (value.parents.filter((each) => below.has(each)).length > 1 ||
        (value.rivals.size > 0 && value.handovers.length > 1)),
  );
  const isSerialSum =
    lost.length === 1 && leaves.length >= FEWEST_SERIAL_LEAVES && kept.length === leaves.length - 1;
  if (isTree ? isLast && isUnusedTail(lost, reduction) : !isSerialSum || !sumOf(result.node, leaves))
    return undefined;
  // Global memory may be an output in its own right, unless each value in it is taken just once, as in a fold.
  if (variable?.space === 'storage' && [...below].some(({ children }) => children.length > 1))
    return undefined;

  const astray = new Set(lost.map(({ value }) => value));
  for (const value of astray) for (const child of value.children) astray.add(child);
  const deadEnds = [...astray].flatMap(({ children, handovers: made, rivals }) =>
    children.length > 0 || [...rivals].some((rival) => rival.handovers.length > made.length)
      ? []
      : (made.findLast((each) => each.variable === variable) ?? []),
  );
  return faultAt(
    variable && deadEnds.length > 0 ? deadEnds : lost.map(({ handover }) => handover),
    lost.length,
    reduction,
  );
}

/** Only sums are judged, since a maximum may take a slot twice. */
function countedTwiceIn(reduction: Reduction): LaunchFault | undefined {
  const { leaves, result } = reduction;
  const root =
    result.values.length === 1 && result.values[0]!.parents.length > 0 ? result.values[0]!.node : result.node;
  const times = new Map([[root, 1]]);
  for (const step of sumOf(root, leaves)?.reverse() ?? [])
    for (const input of inputsOf(step)) times.set(input, (times.get(input) ?? 0) + (times.get(step) ?? 0));
  const twice = leaves.filter((leaf) => times.get(leaf.value.node)! > 1 && !isPadding(leaf, leaves));
  if (twice.length === 0) return undefined;
  const counted = ancestorsOf(result.values, false);
  const forks = new Set(twice.map(({ value }) => value));
  for (const value of forks) for (const child of value.children) if (counted.has(child)) forks.add(child);
  const { variable } = leaves[0]!.handover;
  const slots = [...forks].flatMap(({ children, handovers }) =>
    children.filter((child) => counted.has(child)).length > 1
      ? (handovers.find((each) => each.variable === variable) ?? [])
      : [],
  );
  return {
    ...faultAt(slots.length > 0 ? slots : twice.map(({ handover }) => handover), twice.length, reduction),
    cause: 'counted-twice',
  };
}

/** `isLast` says that the block may be only partly full, as a launch's last may. */
export function judgeFolds(flow: BlockFlow, isLast: boolean): FoldVerdict {
  const { trace, nodes, inCutLoops } = flow;
  const isHanded = ({ kind, variable, operands }: FlowNode): boolean =>
    kind === 'offer' || variable?.space === 'workgroup' || (kind === 'read' && operands.length > 0);
  const cut = trace.endsAt !== undefined || nodes.some((node) => inCutLoops.has(node.site) && isHanded(node));
  const handovers = handoversIn(flow);
  const reductions = reductionsOf(handovers);
  for (const reduction of cut ? [] : reductions) {
    const fault = lostIn(reduction, handovers, isLast) ?? countedTwiceIn(reduction);
    if (fault) return { reduces: true, cut, fault };
  }
  return { reduces: reductions.length > 0, cut };
}
