/** Allocations, kept in the order of their offsets. */
import type { SourcePlace } from '../../profile/source';
import type { ValueType } from '../../program/probes';

export interface Span {
  offset: number;
  byteLength: number;
  freed?: boolean;
}

export interface HeapBlock extends Span {
  /** The pointer to its first byte. */
  address: number;
  /** A `global` is a variable. `registered` memory is the host's own, given to `cudaHostRegister`. */
  kind: 'device' | 'global' | 'managed' | 'pinned' | 'registered';
  /** It has its bytes in the device's buffer. Pinned and registered memory get them when a kernel first may use it. */
  onDevice?: boolean;
  /** A global's own name. */
  name?: string;
  element?: ValueType;
  place?: SourcePlace;
  pitch?: number;
}

/** Whether the host can use it too. */
export function isShared({ address, offset }: HeapBlock): boolean {
  return address === offset;
}

/** Spans that do not overlap. A freed one stays until its space is taken, so that a later use of it is known. */
export class SpanList<Item extends Span> {
  readonly all: Item[] = [];

  /** The index of the first that ends after an offset. */
  private from(offset: number): number {
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.all[middle]!.offset + this.all[middle]!.byteLength <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The first that overlaps a range and passes the test. */
  within(from: number, to: number, test: (item: Item) => unknown = Boolean): Item | undefined {
    for (let index = this.from(from); (this.all[index]?.offset ?? to) < to; index++)
      if (test(this.all[index]!)) return this.all[index];
    return undefined;
  }

  /** Drops those that it overlaps. */
  insert<Given extends Item>(item: Given): Given {
    const first = this.from(item.offset);
    let end = first;
    while ((this.all[end]?.offset ?? Infinity) < item.offset + item.byteLength) end++;
    this.all.splice(first, end - first, item);
    return item;
  }

  remove(item: Item): void {
    this.all.splice(this.from(item.offset), 1);
  }
}
