/** Streams, and the log of what was asked of them. All work runs in the order of its calls, whatever its stream. */
import { HOST, MOST_LANES, StreamOrder, type Operation } from '../../program/operations';
import type { Span } from './blocks';
import { CudaError } from './error-codes';
import { HostWatch } from './host-watch';
import type { HostProcess } from './process';
import type { CommandQueue } from './queue';

/** The handles 0 and `cudaStreamLegacy` name the default stream. This is `cudaStreamPerThread`. */
export const PER_THREAD = 2;

export class Streams {
  readonly order = new StreamOrder();
  readonly watch: HostWatch;
  private readonly lanes = new Map<number, number>();
  /** The lanes that neither wait for the default stream nor hold it up. */
  private readonly nonBlocking = new Set<number>();
  private made = 0;

  constructor(
    private readonly host: HostProcess,
    private readonly queue: CommandQueue,
  ) {
    this.watch = new HostWatch(host);
  }

  create(handle: number, blocking: boolean): void {
    const lane = 1 + (this.made++ % MOST_LANES);
    this.lanes.set(handle, lane);
    if (blocking) this.nonBlocking.delete(lane);
    else if (this.made <= MOST_LANES) this.nonBlocking.add(lane);
  }

  /** Without a handle, all of them. */
  destroy(handle?: number): void {
    if (handle === undefined) this.lanes.clear();
    else if (handle === PER_THREAD || !this.lanes.delete(handle)) throw unknown();
  }

  has(handle: number): boolean {
    return handle <= PER_THREAD || this.lanes.has(handle);
  }

  laneOf(handle: number): number {
    if (!this.has(handle)) throw unknown();
    if (handle === PER_THREAD && !this.lanes.has(handle)) this.create(handle, true);
    return this.lanes.get(handle) ?? 0;
  }

  /** The latest operations that new work on a lane must follow; without one, those of every stream. */
  ahead(lane?: number): number[] {
    const meets = (other: number): boolean =>
      lane === undefined || other === lane || (other * lane === 0 && !this.nonBlocking.has(other + lane));
    return [...this.order.latest].flatMap(([other, index]) => (other !== HOST && meets(other) ? index : []));
  }

  private log(given: Omit<Operation, 'position'>): number {
    const operation = { ...given, position: 0 };
    this.queue.inOrder(() => (operation.position = this.queue.commands));
    return this.order.add(operation);
  }

  private logAccesses(): void {
    for (const { touch, place } of this.watch.take())
      this.log({ kind: 'access', stream: HOST, touches: [touch], place });
  }

  /** Call it just before the operation's own command. `shared` is the memory of both sides that it can reach. */
  issue(operation: Omit<Operation, 'position'>, shared: Span[] = []): number {
    const { order } = this;
    const { stream, after = [] } = operation;
    this.logAccesses();
    for (const span of shared) this.watch.widen(span);
    const implied = this.ahead(stream).filter(
      (index) => !order.isAwaited(index) && !order.precedes(index, order.latest.get(stream)),
    );
    return this.log({
      ...operation,
      after: after.length + implied.length > 0 ? [...after, ...implied] : undefined,
    });
  }

  /** The host waits for these operations. */
  wait(operations: number[]): void {
    const isOpen = (index: number): boolean => !this.order.isAwaited(index);
    this.logAccesses();
    const isLast = (index: number): boolean =>
      !operations.some((other) => other > index && this.order.precedes(index, other));
    const after = operations.filter(isOpen).filter(isLast);
    if (after.length > 0) this.log({ kind: 'wait', stream: HOST, after, place: this.host.place() });
    if (!this.ahead().some(isOpen)) this.watch.close();
  }

  /** The log, unless all of it is in one order. */
  finish(): Operation[] | undefined {
    this.logAccesses();
    const { operations } = this.order;
    return operations.some(({ kind, stream }) => stream > 0 || kind === 'access') ? operations : undefined;
  }
}

function unknown(): CudaError {
  return new CudaError(
    'cudaErrorInvalidResourceHandle',
    'the stream was never created, or has been destroyed',
  );
}
