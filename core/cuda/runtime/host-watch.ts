/**
 * Notes what the host reads and writes of managed and pinned memory while work that can reach it is unfinished.
 * Such a host is compiled to call `__gridfold_watch` of cuda_runtime_api.h at each load and store. That lengthens a run of
 * adjacent accesses by itself, and calls `touched` only to begin one.
 */
import type { SourcePlace } from '../../profile/source';
import type { Touch } from '../../program/operations';
import type { Span } from './blocks';
import type { HostProcess } from './process';

/** `struct __cudaWatched`: the first watched address and the length, and then runs of four words. */
const RUNS = { at: 8, count: 8, bytes: 16 };
/** The most runs that are noted between two calls of the runtime, and in all. */
const MOST_NOTED = { between: 256, all: 20_000 };

export interface HostAccess {
  touch: Touch;
  place?: SourcePlace;
}

export class HostWatch {
  /** The address of the struct, which the host gives at its first load or store. */
  at = 0;
  private window?: [from: number, to: number];
  private noted: HostAccess[] = [];
  private left = MOST_NOTED.all;

  constructor(private readonly host: HostProcess) {}

  private show(): void {
    const [from, to] = (this.noted.length < Math.min(MOST_NOTED.between, this.left) && this.window) || [0, 0];
    if (this.at) this.host.setWords(this.at, from, to - from);
  }

  widen({ offset, byteLength }: Span): void {
    const [from, to] = this.window ?? [Infinity, 0];
    this.window = [Math.min(from, offset), Math.max(to, offset + byteLength)];
    this.show();
  }

  close(): void {
    this.window = undefined;
    this.show();
  }

  private runAt(index: number): number {
    return this.at + RUNS.at + RUNS.bytes * (index % RUNS.count);
  }

  private endRun(index: number): void {
    const access = this.noted[index];
    if (!access) return;
    const [from, to] = [this.host.word(this.runAt(index)), this.host.word(this.runAt(index) + 4)];
    Object.assign(access.touch, { address: from, byteLength: to - from });
    this.host.setWords(this.runAt(index), 0, 0, 0, 0);
  }

  touched(at: number, address: number, byteLength: number, writes: number): void {
    this.at = at;
    if (this.window) {
      this.endRun(this.noted.length - RUNS.count);
      this.host.setWords(this.runAt(this.noted.length), address, address + byteLength, writes, 0);
      const touch: Touch = { kind: writes ? 'write' : 'read', address, byteLength };
      this.noted.push({ touch, place: this.host.place() });
    }
    this.show();
  }

  /** The accesses since it was last called. */
  take(): HostAccess[] {
    const { noted } = this;
    if (noted.length === 0) return [];
    for (let back = 1; back <= RUNS.count; back++) this.endRun(noted.length - back);
    this.left -= noted.length;
    this.noted = [];
    this.show();
    return noted;
  }
}
