/**
 * Keeps a program's memory as it was before some of its launches, so that reaching any launch takes one restore and
 * a short replay, wherever it lies.
 *
 * Buffers are cut into pages, and a texture is one page. A page's version is the position of the last command that
 * may have written it. A snapshot is the version of every page, and snapshots share one copy of each version, so
 * memory that seldom changes is kept once. When they outgrow their budget, every other one is dropped.
 */
import { Failure } from '../../../core/profile/errors';
import type { Program } from '../../../core/program/program';
import type { Gpu } from '../../gpu/gpu';
import type { DeviceResources, ResourcePart, SavedPart } from './resources';

const PAGE_BYTES = 2 ** 22;
const MOST_SNAPSHOTS = 128;

/** The work of taking a snapshot, however small. */
const ROUND_TRIP_WORK = 2 ** 22;

/** Making room for a large snapshot is as slow as an upload, so the next waits for this many times its bytes of work. */
const LARGE = { bytes: 2 ** 26, spacing: 48 };

/** WebGPU does not say how much memory there is. Where the device has less to spare, the budget shrinks. */
export const SNAPSHOT_BYTES = { hardware: 2 ** 31, software: 2 ** 29 };

const INITIAL = -1;

/** The version of a page that interrupted work may have left in any state. It equals no other. */
const UNKNOWN = NaN;

interface Page {
  resource: number;
  index: number;
  version: number;
  copies: Map<number, SavedPart & { bytes: number }>;
}

interface MemorySnapshot {
  position: number;
  /** A page that is absent had not been written. */
  versions: Map<Page, number>;
}

export class Snapshots {
  /** The pages that have been written, by resource. */
  private readonly pages = new Map<number, Page[]>();
  private taken: MemorySnapshot[] = [{ position: 0, versions: new Map() }];
  private budget: number;
  private bytes = 0;
  /** The fewest commands between two snapshots. */
  private stride = 1;
  /** The furthest command that has been run, and how much work it would be to replay up to it. */
  private frontier = 0;
  private work = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly program: Program,
    private readonly resources: DeviceResources,
  ) {
    this.budget = SNAPSHOT_BYTES[gpu.report.software ? 'software' : 'hardware'];
  }

  private get written(): Page[] {
    return [...this.pages.values()].flat();
  }

  private pagesOf(part: ResourcePart): Page[] {
    const { resource } = part;
    const [first, end] = 'byteLength' in part ? [part.offset, part.offset + part.byteLength] : [0, 1];
    if (!this.pages.has(resource)) this.pages.set(resource, []);
    const known = this.pages.get(resource)!;
    const pages: Page[] = [];
    for (let index = Math.floor(first / PAGE_BYTES); index * PAGE_BYTES < end; index++) {
      pages.push((known[index] ??= { resource, index, version: INITIAL, copies: new Map() }));
    }
    return pages;
  }

  private partOf({ resource, index }: Page): ResourcePart {
    if (this.program.resources[resource]!.kind === 'texture') return { resource };
    const offset = index * PAGE_BYTES;
    return {
      resource,
      offset,
      byteLength: Math.min(PAGE_BYTES, this.resources.sizeOf({ resource }) - offset),
    };
  }

  private bytesOf(pages: Page[]): number {
    return pages.reduce((sum, page) => sum + this.resources.sizeOf(this.partOf(page)), 0);
  }

  private startsBlank({ resource }: Page): boolean {
    const described = this.program.resources[resource]!;
    return described.kind === 'buffer' && !described.contents;
  }

  isUntouched(resource: number): boolean {
    return this.pages.get(resource)?.every(({ version }) => version === INITIAL) ?? true;
  }

  /** Whether a part still holds the zeros that it started with. */
  isBlank(part: ResourcePart): boolean {
    return this.pagesOf(part).every((page) => page.version === INITIAL && this.startsBlank(page));
  }

  /** Copies the pages as they are now, if the budget and the device have room. */
  private async keep(pages: Page[]): Promise<boolean> {
    const bytes = this.bytesOf(pages);
    if (this.bytes + bytes > this.budget) return false;
    const saved: SavedPart[] = [];
    try {
      await this.gpu.checked('keep a snapshot', () =>
        this.gpu.submit((encoder) => {
          for (const page of pages) saved.push(this.resources.save(encoder, this.partOf(page)));
        }),
      );
    } catch (error) {
      for (const copy of saved) copy.destroy();
      if (!(error instanceof Failure && error.kind === 'input')) throw error;
      this.budget = this.bytes / 2;
      this.thin();
      return false;
    }
    pages.forEach((page, at) =>
      page.copies.set(page.version, { ...saved[at]!, bytes: this.bytesOf([page]) }),
    );
    this.bytes += bytes;
    return true;
  }

  /** Drops every other snapshot, and the copies that only those needed. */
  private thin(): void {
    this.stride *= 2;
    this.taken = this.taken.filter((_, index) => index % 2 === 0);
    for (const page of this.written) {
      for (const [version, copy] of page.copies) {
        if (this.taken.some(({ versions }) => (versions.get(page) ?? INITIAL) === version)) continue;
        copy.destroy();
        page.copies.delete(version);
        this.bytes -= copy.bytes;
      }
    }
  }

  /** Call it before a launch. `flush` must finish the commands before it. */
  async offer(position: number, flush: () => Promise<void>): Promise<void> {
    const due = (): boolean => position - this.taken.at(-1)!.position >= this.stride;
    if (position < this.frontier || this.work < ROUND_TRIP_WORK || !due()) return;
    const unsaved = (): Page[] =>
      this.written.filter(({ version, copies }) => version !== INITIAL && !copies.has(version));
    const bytes = this.bytesOf(unsaved());
    // A snapshot must save more work than it is.
    if (this.work < bytes + ROUND_TRIP_WORK || bytes > this.budget) return;
    const crowded = (): boolean =>
      this.taken.length >= MOST_SNAPSHOTS || this.bytes + this.bytesOf(unsaved()) > this.budget;
    if (crowded() && this.taken.length > 2) this.thin();
    if (crowded() || !due()) return;
    await flush();
    if (!(await this.keep(unsaved()))) return;
    this.taken.push({ position, versions: new Map(this.written.map((page) => [page, page.version])) });
    this.work = -LARGE.spacing * Math.max(0, bytes - LARGE.bytes);
  }

  /** Call it before each command, with what it may write and its work, in bytes that could be copied in its time. */
  async willWrite(position: number, parts: ResourcePart[], work: number): Promise<void> {
    const pages = [...new Set(parts.flatMap((part) => this.pagesOf(part)))];
    // No command has touched these, so they can be copied without waiting for any.
    const original = pages.filter(
      (page) => page.version === INITIAL && !this.startsBlank(page) && !page.copies.has(INITIAL),
    );
    if (original.length > 0) await this.keep(original);
    for (const page of pages) page.version = position;
    this.addWork(position, work);
    this.frontier = Math.max(this.frontier, position + 1);
  }

  /** Counts work that the commands before `position` turned out to be. */
  addWork(position: number, work: number): void {
    if (position + 1 >= this.frontier) this.work += work;
  }

  /** Call it when commands were announced that may not have run. */
  forget(): void {
    for (const page of this.written) if (page.version !== INITIAL) page.version = UNKNOWN;
  }

  /** The position of the last snapshot that is not after `position`. */
  nearest(position: number): number {
    return this.taken.findLast((snapshot) => snapshot.position <= position)!.position;
  }

  /** Copies back only the pages that differ. */
  async restore(position: number): Promise<void> {
    const { versions } = this.taken.find((snapshot) => snapshot.position === position)!;
    const wanted = (page: Page): number => versions.get(page) ?? INITIAL;
    const stale = (): Page[] => this.written.filter((page) => page.version !== wanted(page));
    const lost = stale().filter((page) => !page.copies.has(wanted(page)) && !this.startsBlank(page));
    for (const resource of new Set(lost.map((page) => page.resource))) {
      const pages = this.pages.get(resource)!;
      pages.forEach((page) => (page.version = UNKNOWN));
      await this.resources.refill(resource);
      pages.forEach((page) => (page.version = INITIAL));
    }
    this.gpu.submit((encoder) => {
      for (const page of stale()) {
        const [copy, part] = [page.copies.get(wanted(page)), this.partOf(page)];
        // A page is longer than its copy where the buffer has grown since.
        if ('byteLength' in part && part.byteLength !== copy?.bytes) {
          encoder.clearBuffer(this.resources.buffer(part.resource), part.offset, part.byteLength);
        }
        copy?.restore(encoder);
        page.version = wanted(page);
      }
    });
  }

  release(): void {
    for (const { copies } of this.written) for (const copy of copies.values()) copy.destroy();
  }
}
