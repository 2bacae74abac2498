/** Clang runs in two workers, so that a program's halves compile at once and Cancel need not wait for either. */
import { buildHalf, compileCache, type Half, type HalfBuilder } from '../../../core/cuda/compiler/clang';
import { COMPILE_DEADLINE_MS } from '../../../core/cuda/compiler/limits';
import { badInput, Failure } from '../../../core/profile/errors';
import { formatFigure } from '../../../core/profile/format';
import { cancelled } from '../../gpu/gpu';
import { SERVED_CACHE, type CompilerAnswer, type CompilerCall } from './compiler-calls';

/** Under Node there is no page, and Clang runs on the caller's thread. */
const IN_PAGE = 'location' in globalThis;
if (IN_PAGE) compileCache.store = SERVED_CACHE;

/** A cancelled compile has this long to end, since the next run will most likely need its worker. */
const CANCELLED_MS = 5000;
const WATCH_MS = 500;

/** They are kept, since Clang grows faster as it is used. */
const workers = new Map<Half, Worker>();

const threadOf = (half: Half): Half => (half === 'device' ? half : 'host');

function workerFor(half: Half): Worker {
  const worker =
    workers.get(half) ??
    new Worker(new URL('./compiler-worker.ts', import.meta.url), {
      type: 'module',
      name: `${half} compiler`,
    });
  workers.set(half, worker);
  return worker;
}

/** Each worker has one call at a time, so that ending it loses no other. */
const queues = new Map<Half, Promise<unknown>>();

function compileInWorker(
  call: CompilerCall,
  deadlineMs: number,
  signal?: AbortSignal,
): ReturnType<HalfBuilder> {
  const worker = workerFor(threadOf(call.half));
  const { port1, port2 } = new MessageChannel();
  let timer: ReturnType<typeof setInterval> | undefined;
  return new Promise<Uint8Array<ArrayBuffer>>((resolve, reject) => {
    const end = (message: string): void => {
      worker.terminate();
      workers.delete(threadOf(call.half));
      reject(badInput(message));
    };
    const watch = (file: string, startMs: number): void => {
      if (performance.now() - startMs < (signal?.aborted ? CANCELLED_MS : deadlineMs)) return;
      end(
        `${file} was still compiling after ${formatFigure(deadlineMs / 1000)} s. Look for a macro, ` +
          'template or constant that grows without end, or allow more time with --deadline.',
      );
    };
    port1.onmessage = ({ data }: MessageEvent<CompilerAnswer>) => {
      clearInterval(timer);
      if ('file' in data) {
        if (data.file && signal?.aborted && data.file !== call.unit.source.name)
          end('The compile was cancelled.');
        else if (data.file) timer = setInterval(watch, WATCH_MS, data.file, performance.now());
      } else if ('bytes' in data) resolve(data.bytes);
      else reject(new Failure('input', data.message, data.diagnostics));
    };
    worker.onerror = () => end('Clang could not be started. Run again, or install Gridfold afresh.');
    worker.postMessage(call, [port2]);
  }).finally(() => {
    clearInterval(timer);
    port1.close();
  });
}

/** `deadlineMs` can only lengthen the time that is allowed. */
export function builder(signal?: AbortSignal, deadlineMs = 0): HalfBuilder {
  if (!IN_PAGE) return buildHalf;
  return (half, { source, units, headers, cuda }) =>
    new Promise((resolve, reject) => {
      const call: CompilerCall = { half, unit: { source, units, headers, cuda } };
      const start = (): unknown =>
        signal?.aborted
          ? reject(cancelled())
          : compileInWorker(call, Math.max(deadlineMs, COMPILE_DEADLINE_MS), signal).then(resolve, reject);
      const thread = threadOf(half);
      queues.set(thread, Promise.resolve(queues.get(thread)).then(start).catch(reject));
      signal?.addEventListener('abort', () => reject(cancelled()));
    });
}
