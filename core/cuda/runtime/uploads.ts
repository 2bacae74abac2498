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
    host.link.idle();
    const sentMs = host.untimed(() => this.send(offset, bytes, shared, !last, about));
    host.charge(sentMs);
    kept.delete(range);
    kept.set(range, shared);
    let total = [...kept.values()].reduce((sum, { length }) => sum + length, 0);
    for (const [old, { length }] of kept) if (total > MOST_KEPT_BYTES && kept.delete(old)) total -= length;
  }

  /** What was sent last time is sent again while it is compared, and a second time if it has changed. */
  private send(
    offset: number,
    bytes: Uint8Array,
    shared: Uint8Array<SharedArrayBuffer>,
    isFirst: boolean,
    about: CommandDetails,
  ): number {
    const { link } = this.host;
    if (isFirst) shared.set(bytes);
    link.writeShared(offset, shared, about);
    if (isFirst) return link.keepShared('new');
    const changed = changedRange(bytes, shared);
    if (changed) shared.set(bytes.subarray(...changed), changed[0]);
    return link.keepShared(changed ? 'amended' : 'repeated');
  }
}
