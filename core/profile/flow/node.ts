/** The data flow: a node for each value that a thread defined, read, wrote or took from another, with where it came from. */
import type { BlockTrace, TracedVariable } from '../block-trace';
import { entryOf } from '../collections';
import { slotAt, type VariableSlot } from '../elements';
import { decimalFromBits } from '../numbers';
import type { Site, SlotType, Term } from '../sites';

/** Why a value leads to nothing in its block. */
export type Origin =
  /** It was in global memory, from the host, an earlier launch or another block. */
  | 'outside'
  /** Nothing had set the variable or the slot. */
  | 'unset'
  /** It was computed where the record is cut, or in a way that is not followed. */
  | 'unrecorded'
  /** It was read in a race, and the record does not settle which write it came from. */
  | 'race'
  /** It was read out of bounds. */
  | 'stray'
  /** A shuffle took it from a lane that took no part. */
  | 'absent';

export interface FlowNode {
  /** Rises in the order of the record. An operand's is lower, unless that is an atomic update. */
  id: number;
  /**
   * `set` defines one of the thread's own variables, or a temporary. A warp's operation takes each lane's `offer` and
   * gives an `exchange`. `branch`, `index` and `output` only use their operands.
   */
  kind: 'read' | 'write' | 'update' | 'set' | 'offer' | 'exchange' | 'branch' | 'index' | 'output';
  trace: BlockTrace;
  thread: number;
  interval: number;
  site: Site;
  type: SlotType;
  /** NaN where none was recorded. `low` and `high` are its bits. */
  value: number;
  low: number;
  high: number;
  /** How it was computed. With none, it is the bytes of its operands, unchanged. */
  term: Term | undefined;
  /** The node of each leaf of the term that was evaluated, in order. For a `choice`, that of its `branch` comes first. */
  operands: FlowNode[];
  /** Whether it came, at least in part, from memory or from another thread. Ids and constants alone are no data. */
  data: boolean;
  origin: Origin | undefined;
  /** The user's name for what a `set` defines. */
  name: string | undefined;
  /** The memory that is read or written, and the byte in it. For a `set` it is the address among the thread's own. */
  variable: TracedVariable | undefined;
  offset: number;
  size: number;
  /** Of an update: the read of what it found. */
  found: FlowNode | undefined;
}

/** In a term that no site has, such as an atomic update's: a leaf whose node is the next operand. */
export const OPERAND: Term = { kind: 'result', site: 0, part: 0 };

/** A node of a read, a write or an update. */
export type MemoryNode = FlowNode & { variable: TracedVariable };

export function isStore(node: FlowNode): node is MemoryNode {
  return node.kind === 'write' || node.kind === 'update';
}

export function isRead(node: FlowNode): node is MemoryNode {
  return node.kind === 'read';
}

export function slotOf({ variable, offset }: MemoryNode): VariableSlot {
  return { variable, slot: slotAt(variable, offset) };
}

export function sameBits(a: FlowNode, b: FlowNode): boolean {
  return a.low === b.low && a.high === b.high;
}

/** With every digit; empty where no value was recorded. */
export function valueText({ type, value, low, high }: FlowNode): string {
  return Number.isNaN(value) && low === 0 && high === 0 ? '' : decimalFromBits(type, low, high);
}

/** The operands whose values go into it, without the conditions that chose among them. */
export function inputsOf({ operands }: FlowNode): FlowNode[] {
  return operands.some(({ kind }) => kind === 'branch')
    ? operands.filter(({ kind }) => kind !== 'branch')
    : operands;
}

/** These nodes and all that `next` leads to from them, each once, depth first. */
export function reachedFrom(
  roots: Iterable<FlowNode>,
  next: (node: FlowNode) => readonly FlowNode[] = inputsOf,
): Set<FlowNode> {
  const reached = new Set<FlowNode>();
  const pending = [...roots].reverse();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (reached.has(node)) continue;
    reached.add(node);
    const further = next(node);
    for (let at = further.length - 1; at >= 0; at--) pending.push(further[at]!);
  }
  return reached;
}

/**
 * Atomic updates of one element, in the order in which they happened: each found what the one before it left. Where
 * some are not in the record, those after the gap keep the order that they are given in.
 */
export function inAtomicOrder(updates: FlowNode[], start: FlowNode | undefined): FlowNode[] {
  const keyOf = ({ low, high }: FlowNode): string => `${low} ${high}`;
  const changes = (update: FlowNode): boolean => !sameBits(update, update.found!);
  const byFound = new Map<string, FlowNode[]>();
  // Those that change nothing are taken first, while the element still has their value.
  for (const update of [...updates.filter((each) => !changes(each)), ...updates.filter(changes)].reverse())
    entryOf(byFound, keyOf(update.found!), () => []).push(update);
  const left = new Set(updates.filter(changes).map(keyOf));
  const firsts = [
    ...(start ? [keyOf(start)] : []),
    ...[...byFound.keys()].filter((key) => !left.has(key)),
    ...byFound.keys(),
  ];
  const ordered: FlowNode[] = [];
  for (const first of firsts)
    for (let next = byFound.get(first)?.pop(); next; next = byFound.get(keyOf(next))?.pop())
      ordered.push(next);
  return ordered;
}
