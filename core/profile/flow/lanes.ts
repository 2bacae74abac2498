import { numberFromBits } from '../numbers';
import { copiedFrom } from './formula';
import { OPERAND, sameBits, type FlowNode } from './node';

/** One lane's part in one execution of a warp's operation. */
export interface LanePart {
  offers: FlowNode[];
  results: FlowNode[];
  /** Equal for the lanes of one execution. */
  key: string;
  /** The thread that it read, or else its rank. */
  source: number;
  /** It is a shuffle, whose mask lacks the lane that it read. */
  readsOutsideMask: boolean;
}

/** CUDA's shuffles move words. An offer takes the type of the variable or the element that it is a copy of. */
export function asOffered(offer: FlowNode): FlowNode {
  const from = copiedFrom(offer, ({ name, variable }) => name !== undefined || variable !== undefined);
  return from.size <= offer.size && sameBits(from, offer)
    ? Object.assign(offer, { type: from.type, value: from.value })
    : offer;
}

/** CUDA shuffles a 64-bit number as two words. This makes the first of them stand for the whole, and the second a part of that. */
export function withWholeNumbers(parts: LanePart[]): LanePart[] {
  const halves = new Map<number, { part: LanePart; whole: FlowNode }>();
  return parts.filter((part) => {
    const [[offer], [result]] = [part.offers, part.results as [FlowNode]];
    const whole =
      offer?.size === 4 && result.site.gathers === 'one'
        ? copiedFrom(offer, ({ size }) => size === 8)
        : undefined;
    const first = halves.get(result.thread);
    halves.delete(result.thread);
    if (whole?.size !== 8) return true;
    if (first?.whole !== whole || offer!.low !== whole.high)
      return offer!.low !== whole.low || halves.set(result.thread, { part, whole });
    const { type, size, value, high } = whole;
    const [taken] = first.part.results as [FlowNode];
    Object.assign(first.part.offers[0]!, { type, size, value, high, term: undefined, operands: [whole] });
    Object.assign(taken, {
      type,
      size,
      high: result.low,
      value: numberFromBits(type, taken.low, result.low),
    });
    offer!.kind = 'set';
    Object.assign(result, { kind: 'set', operands: [taken] });
    return false;
  });
}

/** Leads the results of one execution of a warp's operation to the offers that they came from. */
export function joinLanes(parts: LanePart[], mayBeCut: boolean): void {
  const { gathers, operation } = parts[0]!.results[0]!.site;
  const byThread = new Map(parts.map((part) => [part.results[0]!.thread, part]));
  const ranked = parts.toSorted((a, b) => a.source - b.source || a.results[0]!.thread - b.results[0]!.thread);
  for (const part of ranked) {
    const rank = ranked.indexOf(part);
    const taken = {
      one: [part.readsOutsideMask ? undefined : byThread.get(part.source)],
      all: ranked,
      inclusive: ranked.slice(0, rank + 1),
      exclusive: ranked.slice(0, rank),
    }[gathers!];
    part.results.forEach((node, at) => {
      const offers = taken.flatMap((each) => each?.offers[at] ?? each?.offers[0] ?? []);
      if (node.trace.accessesOnly || offers.length < taken.length)
        node.origin = mayBeCut && !part.readsOutsideMask ? 'unrecorded' : 'absent';
      else node.operands = offers;
      const [offer] = node.operands;
      if (gathers === 'one' && offer && sameBits(offer, node))
        Object.assign(node, { type: offer.type, value: offer.value });
      if (gathers !== 'one' && !node.origin)
        node.term = {
          kind: 'operation',
          operator: operation!,
          type: node.type,
          operands: offers.map(() => OPERAND),
        };
    });
  }
}
