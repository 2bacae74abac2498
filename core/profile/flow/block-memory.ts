/** Leads each of a block's reads of shared and global memory to the write that it saw, as its record is played back. */
import type { TracedVariable } from '../block-trace';
import { entryOf } from '../collections';
import { isOutside } from '../elements';
import { HeldValues } from './held-values';
import { inAtomicOrder, sameBits, slotOf, type FlowNode, type MemoryNode } from './node';

export class BlockMemory {
  private readonly shared: HeldValues;
  private readonly buffers = new Map<TracedVariable, HeldValues>();
  /** What each write of this interval replaced. */
  private readonly replaced = new Map<FlowNode, FlowNode | undefined>();
  /** This interval's atomic updates of each element of shared memory, after what it held before them. */
  private readonly piles = new Map<number, { start: FlowNode | undefined; updates: MemoryNode[] }>();
  /** The variables that may have been written where the record is cut. */
  private readonly doubtful = new Set<TracedVariable>();

  constructor(
    private readonly grain: number,
    /** The record is an older file's, which may lack any write. */
    private readonly accessesOnly: boolean,
  ) {
    this.shared = new HeldValues(grain);
  }

  private valuesOf(variable: TracedVariable): HeldValues {
    return variable.address === undefined
      ? entryOf(this.buffers, variable, () => new HeldValues(this.grain))
      : this.shared;
  }

  private addressOf({ variable, offset }: MemoryNode): number {
    return (variable.address ?? 0) + offset;
  }

  /** The write that a read saw, of those that the record has for its very bytes. */
  private among(latest: FlowNode, read: MemoryNode): FlowNode | undefined {
    if (sameBits(latest, read) || Number.isNaN(latest.value) || Number.isNaN(read.value)) return latest;
    // The record's order is that of the probes. In a race a read may have come just before a write that it follows there.
    const pile = this.piles.get(this.addressOf(read));
    const earlier = pile ? [pile.start, ...pile.updates] : [this.replaced.get(latest)];
    return earlier.findLast((each) => each !== undefined && sameBits(each, read));
  }

  read(read: MemoryNode): void {
    const { variable, size } = read;
    if (isOutside(slotOf(read))) return void (read.origin = 'stray');
    const held = this.valuesOf(variable).over(this.addressOf(read), size);
    const writes = held.filter((each) => each !== undefined);
    const [latest] = writes;
    const inGlobal = variable.space === 'storage';
    // Other blocks may update the same element, so what an atomic leaves in global memory is for the launch to tell.
    if (!latest || (inGlobal && latest.kind === 'update')) {
      read.origin =
        this.doubtful.has(variable) || (this.accessesOnly && !inGlobal)
          ? 'unrecorded'
          : inGlobal
            ? 'outside'
            : 'unset';
    } else if (held.length > 1 || latest.size !== size) read.operands = writes;
    else {
      const seen = this.among(latest, read);
      if (seen) read.operands = [seen];
      else
        read.origin = this.doubtful.has(variable)
          ? 'unrecorded'
          : inGlobal && latest.thread === read.thread
            ? 'outside'
            : 'race';
    }
  }

  write(node: MemoryNode): void {
    const { variable, found, size } = node;
    if (isOutside(slotOf(node))) return void (found && (found.origin = 'stray'));
    const [values, address] = [this.valuesOf(variable), this.addressOf(node)];
    if (found && variable.space === 'storage') found.origin = 'outside';
    else if (found)
      entryOf(this.piles, address, () => ({ start: values.at(address), updates: [] })).updates.push(node);
    else if (variable.space === 'workgroup') this.settle(address);
    this.replaced.set(node, values.at(address));
    values.put(address, size, node);
  }

  private settle(address: number): void {
    const pile = this.piles.get(address);
    if (!pile) return;
    let last = pile.start;
    for (const update of inAtomicOrder(pile.updates, last)) {
      const found = update.found!;
      if (last && (sameBits(last, found) || last.size !== found.size)) found.operands = [last];
      else
        found.origin =
          last || this.doubtful.has(update.variable!) || this.accessesOnly ? 'unrecorded' : 'unset';
      last = update;
    }
    this.shared.put(address, last!.size, last!);
    this.piles.delete(address);
  }

  endInterval(): void {
    for (const address of [...this.piles.keys()]) this.settle(address);
    this.replaced.clear();
  }

  /** A loop that writes this variable went on unrecorded. Only what has been written since it began still holds. */
  doubt(variable: TracedVariable, isStale: (node: FlowNode) => boolean): void {
    this.doubtful.add(variable);
    this.valuesOf(variable).drop((node) => node.variable === variable && isStale(node));
  }
}
