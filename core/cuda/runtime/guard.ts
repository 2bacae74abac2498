/**
 * Fails a launch where a card would: at an address far from all memory, or a misaligned one. WebGPU lets those pass, so
 * a launch is first tried in a form that watches for them. That takes a compile, and is done for a kernel's first small
 * launches, and wherever it is given a pointer that leads into no allocation. The checked run finds the rest.
 */
import { volume } from '../../profile/launch';
import { STRAY, type AddressRange } from '../../program/live';
import { DEVICE_BIT, RESERVED } from '../abi';
import type { CudaContext } from './context';
import type { RunningLaunch } from './kernel-reports';
import type { HostLaunch } from './link';
import type { Reach } from './reach';

/** A card maps memory in pages of this size, so it does not notice a small overrun. */
const PAGE_BYTES = 2 << 20;
/** Less is allowed before memory that both sides use, since the host's own lies just below it. */
const HOST_PAGE_BYTES = 4096;
const SMALL = { threads: 1 << 16, bytes: 16 << 20 };
const MOST_TRIED = { ofKernel: 4, all: 32 };

export class Guard {
  /** For each kernel, what has told its tried launches apart. */
  private readonly tried = new Map<number, Set<string>>();
  private left = MOST_TRIED.all;

  constructor(private readonly context: CudaContext) {}

  private isDue(
    { kernel, blocks, argumentBytes, allocations }: HostLaunch,
    threads: number,
    { strays }: Reach,
  ): boolean {
    const tried = this.tried.get(kernel) ?? new Set();
    this.tried.set(kernel, tried);
    const affordable =
      this.context.host.program.checks &&
      this.left > 0 &&
      tried.size < MOST_TRIED.ofKernel &&
      volume(blocks) * threads <= SMALL.threads &&
      allocations.reduce((sum, { range }) => sum + range.byteLength, 0) <= SMALL.bytes;
    const keys = [
      ...(affordable ? [`${blocks} ${argumentBytes}`] : []),
      ...strays.map(({ name, pointer }) => `${name} ${pointer === 0}`),
    ].filter((key) => !tried.has(key));
    for (const key of keys) tried.add(key);
    if (keys.length > 0) this.left--;
    return keys.length > 0;
  }

  private mapped({ shared }: Reach): AddressRange[] {
    const from = DEVICE_BIT + RESERVED.end - PAGE_BYTES;
    const device = { from, to: DEVICE_BIT + this.context.heap.byteLength + PAGE_BYTES };
    const both = { from: Infinity, to: 0 };
    for (const { address, byteLength } of shared) {
      both.from = Math.min(both.from, address - HOST_PAGE_BYTES);
      both.to = Math.max(both.to, address + byteLength + PAGE_BYTES);
    }
    return shared.length > 0 ? [device, both] : [device];
  }

  launch(launch: HostLaunch, running: RunningLaunch, reach: Reach): void {
    const { host, heap, reports } = this.context;
    if (!this.isDue(launch, volume(running.threads), reach)) return host.link.launch(launch);
    host.link.idle();
    const found = host.untimed(() => host.link.launchGuarded(launch, this.mapped(reach)));
    if (!found) return;
    if (heap.refusal) throw heap.refusal;
    const stray = reach.strays.find(({ pointer }) => pointer > 0 && pointer < DEVICE_BIT);
    if (!(found & STRAY.address))
      reports.fail(
        running,
        'cudaErrorMisalignedAddress',
        'uses an address that is not aligned as its type needs',
      );
    else if (stray)
      reports.fail(
        running,
        'cudaErrorIllegalAddress',
        `is given the host's own memory as ${stray.name}, which a kernel cannot reach`,
      );
    else reports.fail(running, 'cudaErrorIllegalAddress', 'uses an address that is far from any allocation');
  }
}
