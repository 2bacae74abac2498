/**
 * What a CUDA host asked of its streams, and the order that CUDA promises among those operations. The device here runs
 * them one by one, so only this order can tell which of them may overlap on a card.
 */
import type { SourcePlace } from '../profile/source';

/** The host is a lane beside the streams. Stream 0 is the default one, and the others count from 1 as they are made. */
export const HOST = -1;
/** Further streams share lanes with earlier ones, as they share a card's queues. */
export const MOST_LANES = 64;

/** Of a range, only the first `width` bytes in every `pitch`. */
export interface Rows {
  pitch: number;
  width: number;
}

/** Memory that an operation uses, by the program's own pointers. `update` is atomic. */
export interface Touch {
  kind: 'read' | 'write' | 'update';
  address: number;
  byteLength: number;
  rows?: Rows;
}

/** It follows the one before it on its stream, the host's latest, and those in `after`. */
export interface Operation {
  /** `event` is the recording of one. An `access` is the host's own load or store. */
  kind: 'launch' | 'copy' | 'fill' | 'event' | 'wait' | 'access';
  stream: number;
  /** Indexes of earlier operations. */
  after?: number[];
  /** How many of the program's commands came before it. */
  position: number;
  /** A launch has none: what it touches is known only by running it. */
  touches?: Touch[];
  place?: SourcePlace;
}

/** Happens-before, by vector clocks. */
export class StreamOrder {
  readonly operations: Operation[] = [];
  /** Each lane's latest operation. */
  readonly latest = new Map<number, number>();
  /** For each operation, by lane from the host's on: the latest operation that has ended before it ends. */
  private readonly clocks: number[][] = [];

  /** Gives its index. */
  add(operation: Operation): number {
    const { stream, after = [] } = operation;
    const clock: number[] = [];
    for (const earlier of [this.latest.get(stream), this.latest.get(HOST), ...after])
      this.clocks[earlier ?? -1]?.forEach((known, lane) => (clock[lane] = Math.max(known, clock[lane] ?? 0)));
    const index = (clock[stream - HOST] = this.operations.push(operation) - 1);
    this.clocks.push(clock);
    this.latest.set(stream, index);
    return index;
  }

  precedes(earlier: number, later: number | undefined): boolean {
    return (this.clocks[later ?? -1]?.[this.operations[earlier]!.stream - HOST] ?? -1) >= earlier;
  }

  /** Whether the host has waited for it. */
  isAwaited(index: number): boolean {
    return this.precedes(index, this.latest.get(HOST));
  }
}
