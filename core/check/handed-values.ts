/**
 * A block's data flow as the values that its threads hand to one another: through shared memory, by shuffles, or through
 * global memory that they use as scratch. A value is the same value however often it is copied.
 */
import type { TracedVariable } from '../profile/block-trace';
import { entryOf } from '../profile/collections';
import type { BlockFlow } from '../profile/flow/block-flow';
import { copiedFrom } from '../profile/flow/formula';
import { inputsOf, isRead, isStore, reachedFrom, type FlowNode } from '../profile/flow/node';
import { WARP } from '../profile/warp-model';

/** The most values that one comparison, or one step of a fold, is taken to have. */
const FEW = 4;

export interface HandedValue {
  /** Where it was computed, or read from outside the block. */
  node: FlowNode;
  /** The writes and offers that handed it on. For an input that is folded in place, its read. */
  handovers: FlowNode[];
  /** The nearest handed values that it was computed from, without those that were broadcast. */
  parents: HandedValue[];
  children: HandedValue[];
  /** Those that it was compared with. */
  rivals: Set<HandedValue>;
  /** A condition or an index was made of it. */
  tested: boolean;
}

export interface Handovers {
  /** In the order in which they were first handed on. */
  values: HandedValue[];
  /** What went into each thing that left the block, or was broadcast in it. */
  results: { node: FlowNode; values: HandedValue[] }[];
}

/** The buffers in which a thread reads what another thread of its block wrote. */
function scratchIn({ nodes }: BlockFlow): Set<TracedVariable> {
  const handed = nodes
    .filter(isRead)
    .filter(({ operands: [write], thread }) => write && write.thread !== thread);
  return new Set(handed.map(({ variable }) => variable).filter(({ space }) => space === 'storage'));
}

export function handoversIn(flow: BlockFlow): Handovers {
  const scratch = scratchIn(flow);
  const byNode = new Map<FlowNode, HandedValue>();
  const inputs = new Map<string, HandedValue>();
  const isInput = (node: FlowNode): boolean => node.origin === 'outside' && scratch.has(node.variable!);
  const hands = (node: FlowNode): boolean =>
    isStore(node)
      ? node.variable.space === 'workgroup' || scratch.has(node.variable)
      : node.kind === 'offer' && node.site.gathers === 'one';
  for (const handover of flow.nodes.filter((node) => hands(node) || isInput(node))) {
    const node = copiedFrom(handover);
    const made = (): HandedValue => ({
      node,
      handovers: [],
      parents: [],
      children: [],
      rivals: new Set(),
      tested: false,
    });
    const value = entryOf(byNode, node, () =>
      isInput(node) ? entryOf(inputs, `${node.variable!.name} ${node.offset}`, made) : made(),
    );
    value.handovers.push(handover);
  }

  const takers = new Map<HandedValue, Set<number>>();
  /** A thread's running total is found once, and not again for each later step that uses it. */
  const known = new Map<FlowNode, HandedValue[]>();
  const nearest = (node: FlowNode, roots = inputsOf(node)): HandedValue[] => {
    const stops = (each: FlowNode): boolean => byNode.has(each) || known.has(each);
    const reached = [...reachedFrom(roots, (each) => (stops(each) ? [] : inputsOf(each)))];
    const found = [...new Set(reached.flatMap((each) => byNode.get(each) ?? known.get(each) ?? []))];
    for (const value of found) entryOf(takers, value, () => new Set()).add(node.thread);
    return found;
  };
  const values = [...new Set(byNode.values())];
  const results: Handovers['results'] = [];
  // Until a thread has taken something from another, its conditions and variables are no part of a fold.
  const firstTaken = flow.nodes.findIndex(
    (node) => node.kind === 'exchange' || (isRead(node) && (node.operands.length > 0 || isInput(node))),
  );
  for (const node of flow.nodes) {
    const value = byNode.get(node);
    if (value?.node === node) value.parents = nearest(node);
    else if (node.kind === 'output' || (isStore(node) && !hands(node)))
      results.push({ node, values: nearest(node) });
    else if (node.id < firstTaken) continue;
    else if (node.kind === 'branch' || node.kind === 'index') {
      const compared = nearest(node, node.operands);
      for (const each of compared) each.tested = true;
      if (node.kind === 'branch' && compared.length <= FEW)
        for (const each of compared) for (const other of compared) if (other !== each) each.rivals.add(other);
    } else if (node.name && node.data && !value) {
      const found = nearest(node);
      if (found.length <= FEW) known.set(node, found);
    }
  }

  const many = Math.max(FEW, Math.min(flow.trace.threads, WARP) / 2);
  // A result that most threads take, such as a maximum by which they all scale, ends its fold.
  const broadcasts = new Set(
    values.filter(
      (value) =>
        (takers.get(value)?.size ?? 0) >= many && (value.parents.length > 1 || value.rivals.size > 0),
    ),
  );
  const kept = (value: HandedValue): boolean => !broadcasts.has(value);
  for (const value of values) {
    value.parents = value.parents.filter(kept);
    for (const parent of value.parents) parent.children.push(value);
  }
  return {
    values,
    results: [
      ...Array.from(broadcasts, (value) => ({ node: value.node, values: [value] })),
      ...results.map(({ node, values: own }) => ({ node, values: own.filter(kept) })),
    ].filter((result) => result.values.length > 0),
  };
}

/** These values, all that they were computed from, and all that those were compared with. */
export function ancestorsOf(values: HandedValue[], withRivals = true): Set<HandedValue> {
  const reached = new Set(values);
  for (const { parents, rivals } of reached)
    for (const each of withRivals ? [...parents, ...rivals] : parents) reached.add(each);
  return reached;
}
