/**
 * Shares out the one address space of the host and the device (see ../abi.ts), and grows the device's buffer.
 *
 * Memory that both sides use lies at the same offset of the host's memory and of the buffer, so that a pointer to it is
 * never translated, wherever it is stored. Device memory keeps clear of those offsets. Only where it has no other room
 * does it take those of pinned memory that no kernel has used.
 */
import { formatBytes } from '../../profile/format';
import type { SourcePlace } from '../../profile/source';
import { DEVICE_BIT, heapOffset, HOST_MEMORY_END, RESERVED, type DeviceGlobal } from '../abi';
import { roundUp } from '../ir/syntax';
import { SpanList, type HeapBlock, type Span } from './blocks';
import { CudaError } from './error-codes';
import { HostStop, type HostProcess } from './process';
import { heapLimit } from './properties';

/** The runtime's functions that give memory which both sides can use. */
export const SHARING_CALLS = ['cudaMallocManaged', 'cudaHostAlloc', 'cudaHostRegister'];

const WASM_PAGE_BYTES = 1 << 16;
/** In a program that allocates managed or pinned memory, `malloc` leaves the addresses below this to that. */
const SHARED_END = 1 << 30;
/** Pinned memory this large, and not asked to be mapped, is placed high, where it leaves no gap in the buffer. */
const STAGING_BYTES = 16 << 20;

const ORDINARY_CARD_BYTES = 16 * 2 ** 30;

/** `cudaMalloc`'s own alignment. As much again is left free after each block, where an overrun harms nothing. */
const ALIGNMENT = 256;

/** The first offset at which another block may follow this one. */
function after(offset: number, byteLength: number): number {
  return roundUp(offset + byteLength, ALIGNMENT) + ALIGNMENT;
}

/** Where the globals lie depends on nothing else, so a saved program can be lowered again. */
export function layOutGlobals(globals: DeviceGlobal[]): { addresses: number[]; end: number } {
  let end = RESERVED.end + ALIGNMENT;
  const addresses = globals.map(({ byteLength, alignment }) => {
    const offset = roundUp(end, alignment);
    end = after(offset, byteLength);
    return DEVICE_BIT + offset;
  });
  return { addresses, end };
}

/** Somewhat more than is needed, since growing copies the buffer: half as much again, but not a great deal. */
function ample(end: number): number {
  return end + roundUp(Math.min(end / 2, 64 << 20), ALIGNMENT);
}

function outOfMemory(byteLength: number, cause: string): CudaError {
  return new CudaError(
    'cudaErrorMemoryAllocation',
    `${formatBytes(byteLength)} more were asked for, and ${cause}`,
  );
}

/** Finds what is in the way between two offsets. */
type Obstacle = (from: number, to: number) => Span | undefined;

function live<Item extends Span>(list: SpanList<Item>, test: (item: Item) => unknown = Boolean): Obstacle {
  return (from, to) => list.within(from, to, (item) => !item.freed && test(item));
}

function firstFit(byteLength: number, from: number, to: number, obstacles: Obstacle[]): number | undefined {
  for (let offset = from; after(offset, byteLength) <= to;) {
    const found = obstacles.map((find) => find(offset - ALIGNMENT, after(offset, byteLength))).find(Boolean);
    if (!found) return offset;
    offset = after(found.offset, found.byteLength);
  }
  return undefined;
}

export class Heap {
  /** In the order of `HostProgram.globals`, once they have been placed. */
  globals: HeapBlock[] = [];
  readonly limit: number;
  freeBytes: number;
  /** The buffer's. */
  byteLength: number;
  /** Set once an allocation fails that an ordinary card has room for. It is the cause if the program or a kernel then fails. */
  refusal?: HostStop;
  private readonly device = new SpanList<HeapBlock>();
  private readonly shared = new SpanList<HeapBlock>();
  /** The host's stack and data, and what `malloc` has taken. */
  private readonly own = new SpanList<Span>();
  private readonly start: number;
  /** Where the search for room goes on, and how far before it tries freed memory. */
  private readonly search = { device: { next: 0, end: 0 }, shared: { next: 0, end: 0 } };
  private readonly registers: boolean;
  /** Whether `malloc` still keeps clear of the others. */
  private makesWay: boolean;

  /** `imports` are the names of the runtime's functions that the program can call. */
  constructor(
    private readonly host: HostProcess,
    imports: string[],
  ) {
    const { globals, heapBytes, device } = host.program;
    this.limit = heapLimit(device);
    this.start = layOutGlobals(globals).end;
    this.freeBytes = this.limit - this.start - ALIGNMENT;
    this.byteLength = heapBytes;
    this.search.device = { next: this.start, end: heapBytes };
    this.registers = imports.includes('cudaHostRegister');
    this.makesWay = SHARING_CALLS.some((name) => imports.includes(name));
  }

  /** Call it once the host has its memory. */
  begin(): void {
    this.own.insert({ offset: 0, byteLength: this.host.view.byteLength });
  }

  get blocks(): HeapBlock[] {
    return [...this.device.all, ...this.shared.all];
  }

  /** The first block that has any of these bytes. */
  find(pointer: number, byteLength = 1): HeapBlock | undefined {
    const offset = heapOffset(pointer);
    return (pointer >= DEVICE_BIT ? this.device : this.shared).within(offset, offset + byteLength);
  }

  /** `managed` has the host's address of each `__managed__` variable, by its index. The others go round those. */
  placeGlobals(managed: Map<number, number>): void {
    const { globals } = this.host.program;
    const { addresses } = layOutGlobals(globals);
    for (const [index, address] of managed)
      this.globals[index] = this.adopt('global', address, globals[index]!.byteLength);
    for (const [index, { name, byteLength, element }] of globals.entries()) {
      const [address, offset] = [addresses[index]!, heapOffset(addresses[index]!)];
      this.globals[index] ??= this.shared.within(offset - ALIGNMENT, after(offset, byteLength))
        ? this.allocate('global', byteLength)
        : this.device.insert({ kind: 'global', address, offset, byteLength, onDevice: true });
      Object.assign(this.globals[index], { name, element });
    }
    for (const index of managed.keys()) this.bringToDevice(this.globals[index]!);
  }

  /** Makes a block of some of the host's own memory. */
  adopt(kind: 'global' | 'registered', address: number, byteLength: number, place?: SourcePlace): HeapBlock {
    return this.shared.insert({ kind, address, offset: address, byteLength, place });
  }

  private nextFit(side: 'device' | 'shared', byteLength: number, obstacles: Obstacle[]): number | undefined {
    const { next, end } = this.search[side];
    const limit = side === 'device' ? this.limit : HOST_MEMORY_END;
    const offset =
      firstFit(byteLength, next, Math.min(end, limit), obstacles) ??
      firstFit(byteLength, this.start, limit, obstacles);
    if (offset === undefined) return undefined;
    const past = after(offset, byteLength);
    this.search[side] = { next: past, end: past > end ? ample(past) : end };
    return offset;
  }

  /** An allocation passed a limit of ours. */
  private noRoom(byteLength: number, side: 'device' | 'host'): CudaError {
    const limit = formatBytes(side === 'device' ? this.limit : HOST_MEMORY_END);
    const error = outOfMemory(byteLength, `all ${side} memory must fit in ${limit} here`);
    if (byteLength <= ORDINARY_CARD_BYTES)
      this.refusal ??= this.host.refusal(
        `Gridfold does not support as much ${side} memory as the program needs${this.host.where()}: ${error.message}. Use a smaller size.`,
      );
    return error;
  }

  allocate(kind: 'device' | 'global', byteLength: number, place?: SourcePlace): HeapBlock {
    const roomy = [live(this.device), live(this.shared), ...(this.registers ? [live(this.own)] : [])];
    const tight = [live(this.device), live(this.shared, ({ onDevice }) => onDevice)];
    let offset: number | undefined;
    for (const obstacles of [roomy, tight]) {
      offset = this.nextFit('device', byteLength, obstacles);
      if (offset !== undefined && this.cover(after(offset, byteLength))) {
        this.freeBytes -= after(0, byteLength);
        return this.device.insert({
          kind,
          address: DEVICE_BIT + offset,
          offset,
          byteLength,
          place,
          onDevice: true,
        });
      }
      this.search.device.end = this.byteLength;
    }
    throw offset === undefined
      ? this.noRoom(byteLength, 'device')
      : outOfMemory(byteLength, 'the device is full');
  }

  allocateShared(kind: 'managed' | 'pinned', byteLength: number, mapped: boolean): HeapBlock {
    const onHost = [live(this.own), live(this.shared)];
    const onBoth = [...onHost, live(this.device)];
    const top = Math.min(this.limit, SHARED_END);
    const high = !mapped && byteLength >= STAGING_BYTES;
    const offset =
      (high ? firstFit(byteLength, roundUp(top / 2, ALIGNMENT), top, onBoth) : undefined) ??
      this.nextFit('shared', byteLength, onBoth) ??
      this.nextFit('shared', byteLength, onHost);
    if (offset === undefined) throw this.noRoom(byteLength, 'host');
    const block: HeapBlock = { kind, address: offset, offset, byteLength, place: this.host.place() };
    if (kind === 'managed' && !this.tryOnDevice(block)) throw this.noRoom(byteLength, 'device');
    this.growHost(offset + byteLength);
    return this.shared.insert(block);
  }

  free(block: HeapBlock): void {
    block.freed = true;
    if (block.onDevice) this.freeBytes += after(0, block.byteLength);
    if (block.kind === 'registered') this.shared.remove(block);
  }

  private tryOnDevice(block: HeapBlock): boolean {
    const { offset, byteLength } = block;
    const end = after(offset, byteLength);
    if (offset < RESERVED.end || end > this.limit || live(this.device)(offset, offset + byteLength))
      return false;
    if (!this.cover(end)) return false;
    this.freeBytes -= after(0, byteLength);
    return (block.onDevice = true);
  }

  /** Stops the host where the buffer has no room at the block's address. */
  bringToDevice(block: HeapBlock, launchedAt?: SourcePlace): void {
    if (block.onDevice || this.tryOnDevice(block)) return;
    const { host } = this;
    throw new HostStop(
      `A kernel may use ${block.name ?? `the host's memory that was pinned${host.where(block.place)}`}, and the device has no room for that. Such memory and device memory must together fit in ${formatBytes(this.limit)} here.`,
      launchedAt ?? { line: 1 },
    );
  }

  private cover(end: number): boolean {
    if (end <= this.byteLength) return true;
    const { host } = this;
    const grown = [Math.min(this.limit, ample(end)), end].find((byteLength) =>
      host.untimed(() => host.link.grow(byteLength)),
    );
    this.byteLength = grown ?? this.byteLength;
    return grown !== undefined;
  }

  private growHost(end: number): void {
    const { memory } = this.host.exports;
    if (end > memory.buffer.byteLength)
      memory.grow(Math.ceil((end - memory.buffer.byteLength) / WASM_PAGE_BYTES));
  }

  /**
   * More memory for `malloc`, or nothing where there is no room. What may be registered lies just past the buffer's end.
   * Two calls in a row give adjacent memory, which `malloc` relies on.
   */
  sbrk(byteLength: number): number | undefined {
    const end = this.host.view.byteLength;
    const floor = this.registers ? roundUp(this.byteLength, WASM_PAGE_BYTES) : SHARED_END;
    this.makesWay &&= floor + byteLength <= HOST_MEMORY_END;
    const offset = this.makesWay ? Math.max(end, floor) : end;
    if (offset + byteLength > HOST_MEMORY_END) return undefined;
    this.growHost(offset + byteLength);
    const last = this.own.all.at(-1)!;
    if (last.offset + last.byteLength === offset) last.byteLength += byteLength;
    else this.own.insert({ offset, byteLength });
    return offset;
  }
}
