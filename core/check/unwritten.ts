/** Which words of a program's device memory nothing has written yet. A word counts as written once any byte of it is. */
import type { BufferRange, Command } from '../program/program';

/** The bits of a range, in the whole 32-bit words that hold them. The range's own begin at bit `first`. */
export interface UnwrittenBits {
  words: Uint32Array<ArrayBuffer>;
  first: number;
}

export class UnwrittenMemory {
  /** By resource, a bit for each word. Memory that was never allocated has none set. */
  readonly #bits = new Map<number, Uint32Array<ArrayBuffer>>();

  #upTo(resource: number, end: number): Uint32Array<ArrayBuffer> {
    const known = this.#bits.get(resource) ?? new Uint32Array();
    if (known.length * 32 >= end) return known;
    const grown = new Uint32Array(Math.max(Math.ceil(end / 32), 2 * known.length));
    grown.set(known);
    this.#bits.set(resource, grown);
    return grown;
  }

  mark({ resource, offset, byteLength }: BufferRange, unwritten: boolean): void {
    if (!unwritten && !this.#bits.has(resource)) return;
    const [first, end] = [Math.floor(offset / 4), Math.ceil((offset + byteLength) / 4)];
    const bits = this.#upTo(resource, end);
    for (let bit = first; bit < end;) {
      const count = Math.min(32 - (bit % 32), end - bit);
      const mask = (0xffff_ffff >>> (32 - count)) << (bit % 32);
      bits[bit >>> 5] = unwritten ? bits[bit >>> 5]! | mask : bits[bit >>> 5]! & ~mask;
      bit += count;
    }
  }

  /** Nothing where all of the range has been written. The words are a view, and follow later changes. */
  bitsOf({ resource, offset, byteLength }: BufferRange): UnwrittenBits | undefined {
    if (!this.#bits.has(resource) || byteLength === 0) return undefined;
    const [first, end] = [Math.floor(offset / 4), Math.ceil((offset + byteLength) / 4)];
    const words = this.#upTo(resource, end).subarray(first >>> 5, Math.ceil(end / 32));
    const own = (at: number): number =>
      (at === 0 ? -1 << (first % 32) : -1) & (at === words.length - 1 ? -1 >>> (31 - ((end - 1) % 32)) : -1);
    return words.some((word, at) => word !== 0 && (word & own(at)) !== 0)
      ? { words, first: first % 32 }
      : undefined;
  }

  /** Follows any command but a launch, whose writes only its checked run can tell. */
  follow(command: Command): void {
    if (command.kind === 'allocate') this.mark(command.range, true);
    if (command.kind === 'write' && 'byteLength' in command.to) {
      const { to, rows: { pitch, width } = { pitch: to.byteLength, width: to.byteLength } } = command;
      for (let at = 0; at < to.byteLength; at += pitch)
        this.mark({ ...to, offset: to.offset + at, byteLength: width }, false);
    }
    if (command.kind !== 'copy') return;
    const { from, to } = command;
    const found = from.offset % 4 === 0 && to.offset % 4 === 0 ? this.bitsOf(from) : undefined;
    const words = found?.words.slice();
    this.mark(to, false);
    if (!found || !words) return;
    const bits = this.#upTo(to.resource, (to.offset + to.byteLength) / 4);
    for (let word = 0; word < Math.floor(to.byteLength / 4); word++) {
      const [source, target] = [found.first + word, to.offset / 4 + word];
      bits[target >>> 5]! |= ((words[source >>> 5]! >>> (source % 32)) & 1) << (target % 32);
    }
  }
}
