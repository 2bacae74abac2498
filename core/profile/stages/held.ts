/** The values that a picture has cells for, and what each was made of. collapse.ts finds them in the data flow. */
import type { BlockTrace, TracedVariable } from '../block-trace';
import { grouped } from '../collections';
import type { FlowNode, MemoryNode } from '../flow/node';

/** `scratch` is global memory in which threads hand each other values. */
export type Medium = 'shared' | 'scratch' | 'lanes' | 'global';

/** Where one number lies. */
export interface Spot {
  medium: Medium;
  /** Equal for the same number, in any block and launch. */
  key: string;
  /** An access to it, unless it is a lane's. */
  access?: MemoryNode;
  lane?: { band: number; thread: number; part: number };
}

export interface Source extends Spot {
  /** What lay there. Absent where nothing in the picture had put anything. */
  held?: Held;
  /** The record does not settle what was read. */
  unsure?: boolean;
  /** It was not read there: the thread kept in a register what it had stored there. */
  kept?: boolean;
}

/** Something that one thread did with some sources. */
export interface Deed {
  node: FlowNode;
  /** Its id in the block; where several blocks are drawn as one, in the launch. */
  thread: number;
  level: number;
  /** By the nodes at which its formula ends. */
  sources: Map<FlowNode, Source>;
  /** The warp's operation by which it came. */
  exchange?: FlowNode;
  /** Some of what it was made of is not in the record. */
  cut: boolean;
}

export interface Held extends Deed {
  spot: Spot;
  /** The user's variable, for a lane's value. */
  named?: FlowNode;
  takers: Deed[];
}

/** What happened between two barriers; or in one launch, where several are drawn as one. */
export interface Phase {
  traces: BlockTrace[];
  interval: number;
  nodes: FlowNode[];
  held: Held[];
  /** Conditions that compare two held values. */
  comparisons: Deed[];
}

export function placeOf({ variable: { storage, address, name }, offset }: MemoryNode): string {
  return storage
    ? `${storage.resource}:${storage.offset + offset}`
    : address === undefined
      ? `${name}:${offset}`
      : `${address + offset}`;
}

/** Equal for one buffer, by whatever name a launch knows it. */
export function bufferOf({ storage, name }: TracedVariable): string {
  return storage ? `${storage.resource}:${storage.offset}` : name;
}

/**
 * Removes the lanes' results that nothing goes on with. A butterfly is kept whole, since every lane of it holds a true
 * sum, and so are lanes that compare, since each comparison is drawn with what came of it.
 */
export function dropIdleLanes(phases: Phase[]): void {
  const idle = new Set<Deed>();
  const compare = ({ comparisons }: Phase): boolean => comparisons.some(({ exchange }) => exchange);
  for (const held of phases.flatMap((phase) => (compare(phase) ? [] : phase.held)).reverse()) {
    const isButterfly = /xor/i.test(held.exchange?.site.operation ?? '');
    if (held.spot.lane && held.exchange && !isButterfly && held.takers.every((taker) => idle.has(taker)))
      idle.add(held);
  }
  // What is offered to a vote, say, goes into nothing that is drawn.
  const offers = phases.flatMap(({ held }) => held.filter(({ node }) => node.kind === 'offer'));
  for (const own of grouped(offers, ({ node }) => node.site))
    if (own.every(({ takers }) => takers.every((taker) => idle.has(taker))))
      for (const held of own) idle.add(held);
  for (const phase of phases) {
    phase.held = phase.held.filter((held) => !idle.has(held));
    for (const held of phase.held) held.takers = held.takers.filter((taker) => !idle.has(taker));
  }
}
