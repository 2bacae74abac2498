/**
 * Memory that both the host and kernels use: managed, pinned or registered. WebGPU has none, so each side has a copy.
 * The host's changes go over before a launch, and the kernels' come back at a wait.
 *
 * Changes are found by comparing, which is too slow to do at each of many launches. So launches that follow one another
 * with no wait are held, and all that the host has changed meanwhile goes over before the first of them. No correct
 * program can tell, since a launch that has not been waited for may not touch what the host writes.
 */
import type { SourcePlace } from '../../profile/source';
import type { HeapBlock } from './blocks';
import type { HostProcess } from './process';
import type { CommandQueue } from './queue';

/** How many bytes at the start are equal, to a multiple of 32. Wide words and few branches keep up with memory. */
function equalBytes(a: Uint8Array, b: Uint8Array): number {
  const x = new BigInt64Array(a.buffer, a.byteOffset, a.length >> 3);
  const y = new BigInt64Array(b.buffer, b.byteOffset, x.length);
  let at = 0;
  while (
    at + 4 <= x.length &&
    x[at] === y[at] &&
    x[at + 1] === y[at + 1] &&
    x[at + 2] === y[at + 2] &&
    x[at + 3] === y[at + 3]
  )
    at += 4;
  return 8 * at;
}

/** The first byte that differs and the one after the last, or nothing. */
export function changedRange(a: Uint8Array, b: Uint8Array): [number, number] | undefined {
  let [from, to] = [0, a.length];
  if (a.byteOffset % 8 === 0) from = equalBytes(a, b);
  while (from < to && a[from] === b[from]) from++;
  while (from < to && a[to - 1] === b[to - 1]) to--;
  return from < to ? [from, to] : undefined;
}

export class Mirrors {
  /** What both sides held when they were last made equal. */
  private readonly agreed = new Map<HeapBlock, Uint8Array<ArrayBuffer>>();
  /** Those that a kernel may have changed since. */
  private readonly launched = new Set<HeapBlock>();
  /** Those that held launches can reach, each with the first such launch's place. */
  private readonly due = new Map<HeapBlock, SourcePlace | undefined>();

  constructor(
    private readonly host: HostProcess,
    private readonly queue: CommandQueue,
  ) {}

  /** Whether the host's copy may be out of date. */
  isStale(block: HeapBlock): boolean {
    return this.launched.has(block) || this.due.has(block);
  }

  forget(block: HeapBlock): void {
    this.agreed.delete(block);
    this.launched.delete(block);
  }

  /** Before a launch that can reach these blocks. */
  toDevice(blocks: HeapBlock[], place?: SourcePlace): void {
    if (this.due.size === 0 && !blocks.some((block) => this.launched.has(block))) {
      for (const block of blocks) this.push(block, place);
      return;
    }
    for (const block of blocks) if (!this.due.has(block)) this.due.set(block, place);
    this.queue.hold(() => {
      for (const [block, first] of this.due) this.push(block, first);
      this.due.clear();
    });
  }

  private push(block: HeapBlock, place?: SourcePlace): void {
    const { offset, byteLength } = block;
    const bytes = this.host.bytes(offset, byteLength);
    const agreed = this.agreed.get(block);
    const changed: [number, number] | undefined = agreed
      ? this.host.untimed(() => changedRange(bytes, agreed))
      : [0, byteLength];
    if (changed) {
      // What lies between the host's changes must not replace what a kernel has written there since.
      if (this.launched.has(block)) this.pull(block, place);
      const fresh = bytes.subarray(...changed);
      this.host.link.write(offset + changed[0], fresh.length, fresh, { place });
      if (agreed) agreed.set(fresh, changed[0]);
      else this.agreed.set(block, fresh.slice());
    }
    this.launched.add(block);
  }

  /** Of every kind, by default. */
  toHost(kind?: HeapBlock['kind']): void {
    this.queue.release();
    for (const block of this.launched)
      if (block.kind === (kind ?? block.kind)) this.pull(block, this.host.place());
  }

  /** Bytes that the host has changed in the meantime stay as it left them. */
  private pull(block: HeapBlock, place?: SourcePlace): void {
    const fresh = this.host.link.read(block.offset, block.byteLength, { place });
    const [bytes, agreed] = [this.host.bytes(block.offset, block.byteLength), this.agreed.get(block)!];
    const [from, to] = changedRange(bytes, agreed) ?? [0, 0];
    for (let at = from; at < to; at++) if (bytes[at] === agreed[at]) bytes[at] = fresh[at]!;
    bytes.set(fresh.subarray(0, from));
    bytes.set(fresh.subarray(to), to);
    agreed.set(fresh);
    this.launched.delete(block);
  }

  /** Gives the host a `__managed__` variable's first value, which only the device's half has. */
  load(block: HeapBlock): void {
    const fresh = this.host.link.read(block.offset, block.byteLength).slice();
    this.host.bytes(block.offset, block.byteLength).set(fresh);
    this.agreed.set(block, fresh);
    this.launched.delete(block);
  }
}
