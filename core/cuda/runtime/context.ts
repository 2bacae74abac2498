/** What CUDA calls a context: the device's memory, the last error, and what a wait for the device entails. */
import { isShared, type HeapBlock } from './blocks';
import { codeOf, CudaError, type CudaErrorName } from './error-codes';
import type { Heap } from './heap';
import { HostFaults } from './host-faults';
import { KernelReports } from './kernel-reports';
import { Mirrors } from './mirrors';
import { Repacker } from './printf';
import type { HostImports, HostProcess } from './process';
import type { CommandQueue } from './queue';
import { Streams } from './streams';

export interface CudaEvent {
  timed: boolean;
  /** Where it was last recorded among the operations and the marks, and when by the host's clock. */
  recorded?: { operation: number; mark: number; hostMs: number };
}

export class CudaContext {
  readonly mirrors: Mirrors;
  readonly streams: Streams;
  readonly repacker: Repacker;
  readonly reports: KernelReports;
  readonly faults: HostFaults;
  readonly events = new Map<number, CudaEvent>();
  lastError: CudaErrorName = 'cudaSuccess';
  /** A kernel failed, so every call fails until the device is reset. */
  sticky?: CudaErrorName;

  constructor(
    readonly host: HostProcess,
    readonly queue: CommandQueue,
    readonly heap: Heap,
  ) {
    this.mirrors = new Mirrors(host, queue);
    this.streams = new Streams(host, queue);
    this.repacker = new Repacker(host);
    this.faults = new HostFaults(host);
    this.reports = new KernelReports(host, heap, this.repacker, this.faults);
  }

  /** Gives the program's variables their first values. */
  loadGlobals(again: boolean): void {
    const { globals } = this.heap;
    const addresses = globals.map(({ address }) => address);
    this.host.untimed(() => this.host.link.loadGlobals(addresses, again));
    for (const block of globals) if (isShared(block)) this.mirrors.load(block);
  }

  free(block: HeapBlock): void {
    this.queue.release();
    this.mirrors.forget(block);
    this.heap.free(block);
  }

  /** Does what follows a wait, and throws where a kernel has failed. A read that comes next is itself the wait. */
  catchUp(): void {
    this.reports.print();
    this.sticky ??= this.reports.fault;
    if (this.sticky) throw new CudaError(this.sticky, 'a kernel failed');
    this.mirrors.toHost();
  }

  /** The host waits for these operations: by default, for all. The device here then finishes all in any case. */
  synchronize(operations = this.streams.ahead()): void {
    this.streams.wait(operations);
    this.faults.timedRightly();
    this.host.link.idle();
    this.catchUp();
  }

  /** Makes functions that throw a `CudaError` into the runtime's, which return a code and remember it. */
  api(functions: HostImports): HostImports {
    const guard = (name: string, work: HostImports[string], args: number[]): number => {
      if (this.sticky) return codeOf((this.lastError = this.sticky));
      try {
        work(...args);
        return 0;
      } catch (error) {
        if (!(error instanceof CudaError)) throw error;
        if (!this.sticky && error.message)
          this.host.note(
            'failed-call',
            'warning',
            `${name}${this.host.where()} gave ${error.code}: ${error.message}.`,
          );
        if (error.code !== 'cudaErrorNotReady') this.lastError = error.code;
        return codeOf(error.code);
      }
    };
    return Object.fromEntries(
      Object.entries(functions).map(([name, work]) => [name, (...args: number[]) => guard(name, work, args)]),
    );
  }
}
