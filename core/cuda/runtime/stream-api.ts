/** The runtime's functions for streams and events. */
import type { CudaContext, CudaEvent } from './context';
import { CudaError } from './error-codes';
import type { HostImports } from './process';
import { PER_THREAD } from './streams';

/** `cudaStreamNonBlocking` and `cudaEventDisableTiming` */
const NON_BLOCKING = 1;
const DISABLE_TIMING = 2;

export function streamApi(context: CudaContext): HostImports {
  const { host, streams, events } = context;
  let [lastHandle, marks] = [PER_THREAD, 0];

  function eventAt(handle: number): CudaEvent {
    const event = events.get(handle);
    if (event) return event;
    throw new CudaError(
      'cudaErrorInvalidResourceHandle',
      'the event was never created, or has been destroyed',
    );
  }

  /** An event that was never recorded stands for no work. */
  function operationsOf(handle: number): number[] {
    const { recorded } = eventAt(handle);
    return recorded ? [recorded.operation] : [];
  }

  /** A query that finds the work done is as good as a wait. */
  function query(operations: number[], reason = ''): void {
    if (!operations.every((index) => streams.order.isAwaited(index)) && !host.link.isIdle())
      throw new CudaError('cudaErrorNotReady', reason);
    context.synchronize(operations);
  }

  /** Between two events with no command, the idle GPU's clock would only have followed the host's. */
  function elapsedMs(...handles: number[]): number {
    const [start, end] = handles.map(eventAt).map(({ timed, recorded }) => (timed ? recorded : undefined));
    if (!start || !end)
      throw new CudaError(
        'cudaErrorInvalidResourceHandle',
        'both events must have been recorded, with timing',
      );
    query(
      [start.operation, end.operation],
      'the events have not both happened: call cudaEventSynchronize first',
    );
    const [first, last] = start.mark <= end.mark ? [start, end] : [end, start];
    const ns = host.link.elapsedNs(first.mark, last.mark);
    const ms = ns > 0 ? ns / 1e6 : last.hostMs - first.hostMs;
    return first === start ? ms : -ms;
  }

  return {
    __cudaTouched: (at, address, byteLength, writes) =>
      streams.watch.touched(at, address, byteLength, writes),
    /** The host keeps reading one word, as it does to wait for a kernel's flag. */
    __cudaPolled() {
      streams.watch.take();
      streams.wait(streams.ahead());
      context.mirrors.toHost();
    },
    ...context.api({
      cudaStreamCreateWithFlags(to, flags) {
        streams.create(++lastHandle, !(flags & NON_BLOCKING));
        host.setWords(to, lastHandle);
        const message =
          'WebGPU has one queue. Streams run in the order of their calls, so their overlap is not measured.';
        host.note('streams', 'info', message);
      },
      cudaStreamDestroy: (stream) => streams.destroy(stream),
      cudaStreamSynchronize: (stream) => context.synchronize(streams.ahead(streams.laneOf(stream))),
      cudaStreamQuery: (stream) => query(streams.ahead(streams.laneOf(stream))),
      cudaStreamWaitEvent: (stream, event) =>
        streams.issue({
          kind: 'wait',
          stream: streams.laneOf(stream),
          after: operationsOf(event),
          place: host.place(),
        }),
      cudaEventCreateWithFlags(to, flags) {
        events.set(++lastHandle, { timed: !(flags & DISABLE_TIMING) });
        host.setWords(to, lastHandle);
      },
      cudaEventDestroy: (event) => eventAt(event) && events.delete(event),
      cudaEventRecord(handle, stream) {
        const event = eventAt(handle);
        const operation = streams.issue({ kind: 'event', stream: streams.laneOf(stream) });
        event.recorded = { operation, mark: marks++, hostMs: host.nowMs() };
        host.link.mark();
        context.faults.timedRightly();
      },
      cudaEventSynchronize: (event) => context.synchronize(operationsOf(event)),
      cudaEventQuery: (event) => query(operationsOf(event)),
      cudaEventElapsedTime: (to, start, end) =>
        host.bytes(to, 4).set(new Uint8Array(Float32Array.of(elapsedMs(start, end)).buffer)),
    }),
  };
}
