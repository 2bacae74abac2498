/** Sends large copies to the device through shared memory, and tells the engine which of them repeat the one before. */
import type { CommandDetails } from './link';
import { changedRange } from './mirrors';
import type { HostProcess } from './process';

const LARGE_BYTES = 4 << 20;
const MOST_KEPT_BYTES = 1 << 30;

export class Uploads {
  /** What was last sent to each range, the most recent last. */
  private readonly kept = new Map<string, Uint8Array<SharedArrayBuffer>>();

  constructor(private readonly host: HostProcess) {}

  /** The engine keeps a program's data by its hash, and comparing is many times as quick as hashing. */
  write(offset: number, bytes: Uint8Array, about: CommandDetails): void {
    const { host, kept } = this;
    if (bytes.length < LARGE_BYTES) return host.link.write(offset, bytes.length, bytes, about);
    const range = `${offset} ${bytes.length}`;
    const last = kept.get(range);
    const shared = last ?? new Uint8Array(new SharedArrayBuffer(bytes.length));
    const [from, to] = last ? (host.untimed(() => changedRange(bytes, last)) ?? [0, 0]) : [0, bytes.length];
    host.untimed(() => shared.set(bytes.subarray(from, to), from));
    kept.delete(range);
    kept.set(range, shared);
    let total = [...kept.values()].reduce((sum, { length }) => sum + length, 0);
    for (const [old, { length }] of kept) if (total > MOST_KEPT_BYTES && kept.delete(old)) total -= length;
    host.discount(host.link.writeShared(offset, shared, from === to, about));
  }
}
