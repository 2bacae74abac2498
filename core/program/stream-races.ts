/** Finds operations that touch the same memory with no wait between, one of them writing. */
import type { Fault, FaultTarget } from '../profile/faults';
import { launchPositions } from './launches';
import { HOST, StreamOrder, type Operation, type Touch } from './operations';
import type { Allocation, LaunchCommand, Program } from './program';

/** A launch's touches have a bit for each byte, from their address rounded down to 32, unless they have no gaps. */
export interface MarkedTouch extends Touch {
  bits?: Uint32Array;
}

/** Roughly how many comparisons of pairs or of words are made, and words kept, before the search is given up. */
const MOST_STEPS = 1e8;
const PAIR_STEPS = 8;

/** Which of the 32 bytes from `32 * word` on it has. */
function maskAt({ address, byteLength, rows, bits }: MarkedTouch, word: number): number {
  if (bits) return bits[word - Math.floor(address / 32)]!;
  const [from, to] = [Math.max(0, address - 32 * word), Math.min(32, address + byteLength - 32 * word)];
  let mask = (-1 >>> (32 - to + from)) << from;
  for (let bit = from; rows && bit < to; bit++)
    if ((32 * word + bit - address) % rows.pitch >= rows.width) mask &= ~(1 << bit);
  return mask;
}

interface Conflict {
  touches: [Touch, Touch];
  address: number;
}

export class RaceSearch {
  private steps = 0;
  private readonly order = new StreamOrder();
  private readonly positions: readonly number[];

  constructor(private readonly program: Program) {
    this.positions = launchPositions(program);
    for (const operation of program.operations ?? []) this.order.add(operation);
  }

  get gaveUp(): boolean {
    return this.steps > MOST_STEPS;
  }

  private launchAt({ position }: Operation): LaunchCommand {
    return this.program.commands[position] as LaunchCommand;
  }

  private conflict(earlier: MarkedTouch[], later: MarkedTouch[]): Conflict | undefined {
    for (const a of earlier) {
      for (const b of later) {
        this.steps++;
        const from = Math.max(a.address, b.address);
        const to = Math.min(a.address + a.byteLength, b.address + b.byteLength);
        if (from >= to || (a.kind === b.kind && a.kind !== 'write')) continue;
        for (let word = Math.floor(from / 32); 32 * word < to; word++, this.steps++) {
          const both = maskAt(a, word) & maskAt(b, word);
          if (both) return { touches: [a, b], address: 32 * word + 31 - Math.clz32(both & -both) };
        }
      }
    }
    return undefined;
  }

  /** Gives each pair that may overlap in time and has a conflict. `touchesOf` is asked once an operation, in order. */
  private async sweep(
    touchesOf: (operation: Operation, index: number) => Promise<MarkedTouch[] | undefined>,
    found: (earlier: number, later: number, conflict: Conflict) => void,
  ): Promise<void> {
    const { order } = this;
    const open = new Map<number, { index: number; touches: MarkedTouch[] }[]>();
    for (const [index, operation] of order.operations.entries()) {
      if (this.gaveUp) return;
      const { kind, stream } = operation;
      if (kind === 'wait' && stream === HOST) {
        for (const unfinished of open.values()) {
          const left = unfinished.findIndex((each) => !order.precedes(each.index, index));
          unfinished.splice(0, left < 0 ? Infinity : left);
        }
      }
      const touches = await touchesOf(operation, index);
      if (!touches) continue;
      for (const unfinished of open.values()) {
        for (let at = unfinished.length - 1; at >= 0 && !order.precedes(unfinished[at]!.index, index); at--) {
          const conflict = this.conflict(unfinished[at]!.touches, touches);
          if (conflict) found(unfinished[at]!.index, index, conflict);
          this.steps += PAIR_STEPS;
        }
      }
      if (stream === HOST) continue;
      if (!open.has(stream)) open.set(stream, []);
      open.get(stream)!.push({ index, touches });
    }
  }

  /** The positions of the launches that would race if they wrote all that they can reach, in pairs that are `wanted`. */
  async suspects(wanted: (launches: number[]) => boolean): Promise<Set<number>> {
    const suspects = new Set<number>();
    const reached = (operation: Operation): Touch[] | undefined =>
      this.launchAt(operation).allocations?.map(({ address, range: { byteLength } }) => ({
        kind: 'write',
        address,
        byteLength,
      }));
    await this.sweep(
      async (operation) => (operation.kind === 'launch' ? reached(operation) : operation.touches),
      (...pair) => {
        const launches = [pair[0], pair[1]]
          .map((index) => this.order.operations[index]!)
          .flatMap(({ kind, position }) => (kind === 'launch' ? position : []));
        if (wanted(launches)) for (const position of launches) suspects.add(position);
      },
    );
    return suspects;
  }

  /** The element at an address, as the nearest launch that can reach it names it. */
  private targetAt(address: number, position: number): FaultTarget | undefined {
    const holds = (each: Allocation): boolean =>
      address >= each.address && address < each.address + each.range.byteLength;
    for (const at of this.positions.toSorted((a, b) => Math.abs(a - position) - Math.abs(b - position))) {
      const allocation = (this.program.commands[at] as LaunchCommand).allocations?.find(holds);
      if (allocation) return elementOf(allocation, address - allocation.address);
    }
    return undefined;
  }

  private faultOf(indexes: [number, number], { touches, address }: Conflict): Fault {
    const pair = indexes.map((index) => this.order.operations[index]!);
    const { position } = pair.findLast(({ kind }) => kind === 'launch') ?? pair[1]!;
    return {
      id: 'stream-race',
      launch: Math.max(
        0,
        this.positions.findLastIndex((each) => each <= position),
      ),
      places: pair.flatMap(({ place }) => place ?? []),
      count: 1,
      target: this.targetAt(address, position),
      parties: pair.map(({ kind, stream, place }, side) => ({
        operation: indexes[side]!,
        by:
          kind === 'launch'
            ? `launch of ${this.program.kernels[this.launchAt(pair[side]!).kernel]!.name}`
            : kind,
        stream,
        place,
        kind: touches[side]!.kind,
      })) as Fault['parties'],
    };
  }

  /** Memory that was freed on a stream may be given out again, and is then other memory. */
  private isReused(earlier: Operation, later: Operation, address: number): boolean {
    const offset = address % 2 ** 31;
    this.steps += later.position - earlier.position;
    return this.program.commands
      .slice(earlier.position, later.position)
      .some(
        (each) =>
          each.kind === 'allocate' &&
          offset >= each.range.offset &&
          offset < each.range.offset + each.range.byteLength,
      );
  }

  /** One fault for each pair of lines. `footprintOf` is asked for the launch at each position in turn. */
  async races(footprintOf: (position: number) => Promise<MarkedTouch[] | undefined>): Promise<Fault[]> {
    const faults = new Map<string, Fault>();
    const cut = this.gaveUp;
    this.steps = 0;
    await this.sweep(
      async ({ kind, position, touches }) => {
        if (kind !== 'launch') return touches;
        const footprint = await footprintOf(position);
        for (const { bits } of footprint ?? []) this.steps += bits?.length ?? 0;
        return footprint;
      },
      (earlier, later, conflict) => {
        const [a, b] = [this.order.operations[earlier]!, this.order.operations[later]!];
        const key = JSON.stringify([a.place, b.place]);
        if (faults.has(key)) faults.get(key)!.count++;
        else if (!this.isReused(a, b, conflict.address))
          faults.set(key, this.faultOf([earlier, later], conflict));
      },
    );
    if (cut) this.steps = Infinity;
    return [...faults.values()];
  }
}

/** The element of an allocation that holds one of its bytes. */
export function elementOf({ name, element, range }: Allocation, offset: number): FaultTarget {
  const stride = element?.byteLength || 1;
  const [index, length] = [Math.floor(offset / stride), Math.floor(range.byteLength / stride)];
  const text = !element ? name : length > 1 ? `${name}[${index}]` : `*${name}`;
  return { variable: name, space: 'storage', index, length, text, stride };
}
