import { cancelled } from '../gpu/gpu';
import type { DeviceChoice } from '../../core/profile/device';
import { Failure } from '../../core/profile/errors';
import type { Engine, JobOptions } from './engine';
import { restorer, type EngineCall, type FromWorker, type ToWorker } from './messages';

/** How long a cancelled job may take to finish the work in hand, before it is ended by force. */
const GRACE_MS = 1500;

export interface EngineHost {
  choice: DeviceChoice;
  /** Ends the GPU process, which is the only way to stop a kernel. Resolves when a new one can be used. */
  restartGpu(): Promise<void>;
}

type Heard = FromWorker | { type: 'ended' };

/** How a job ended, and what must be replaced before the next. */
interface Ending {
  value?: unknown;
  failure?: Failure;
  replace?: 'worker' | 'gpu';
}

/** A worker, and the one listener that hears it, or hears that it has ended. */
class EngineWorker {
  listener?: (message: Heard) => void;
  ended = false;
  private readonly worker = new Worker(new URL('./worker.ts', import.meta.url), {
    type: 'module',
    name: 'engine',
  });

  constructor() {
    this.worker.onerror = () => this.end();
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.type === 'alive') void navigator.locks.request(data.lock, () => this.end());
      else this.listener?.(data);
    };
  }

  send(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  end(): void {
    this.ended = true;
    this.worker.terminate();
    this.listener?.({ type: 'ended' });
  }
}

/** Follows one job on a worker to its end. */
function follow(worker: EngineWorker, { signal, onProgress, onPart }: JobOptions<unknown>): Promise<Ending> {
  return new Promise((resolve) => {
    let waitingForGpu = false;
    let grace: ReturnType<typeof setTimeout> | undefined;
    const finish = (ending: Ending): void => {
      clearTimeout(grace);
      signal?.removeEventListener('abort', cancel);
      worker.listener = undefined;
      resolve(ending);
    };
    const cancel = (): void => {
      worker.send({ type: 'cancel' });
      grace = setTimeout(
        () => finish({ failure: cancelled(), replace: waitingForGpu ? 'gpu' : 'worker' }),
        GRACE_MS,
      );
    };
    signal?.addEventListener('abort', cancel);

    worker.listener = (message) => {
      if (message.type === 'stopping') waitingForGpu = true;
      else if (message.type === 'progress' && !signal?.aborted) onProgress?.(message.progress);
      else if (message.type === 'part' && !signal?.aborted) onPart?.(message.part);
      else if (message.type === 'done')
        finish({ value: message.value, replace: message.hung ? 'gpu' : undefined });
      else if (message.type === 'failed') {
        const failure = new Failure(message.kind, message.message, message.diagnostics);
        finish({ failure, replace: message.hung ? 'gpu' : message.kind === 'device' ? 'worker' : undefined });
      } else if (message.type === 'ended') {
        // Its kernel may still be running.
        const failure = new Failure(
          'device',
          'The worker that runs kernels ended. Run again to start a new one.',
        );
        finish({ failure, replace: 'gpu' });
      }
    };
  });
}

/** The engine in a worker, which is replaced whenever a job leaves it or the GPU in doubt. */
export function createEngine({ choice, restartGpu }: EngineHost): Engine {
  let worker: EngineWorker | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  const disposal = new AbortController();

  async function perform<Part>(call: EngineCall, options: JobOptions<Part>): Promise<unknown> {
    if (options.signal?.aborted) throw cancelled();
    if (!worker || worker.ended) worker = new EngineWorker();
    worker.send({
      type: 'start',
      call,
      choice,
      options: { tuned: options.tuned, deadlineMs: options.deadlineMs },
    });
    const whole = restorer(call);
    const onPart = (part: unknown): void => {
      const restored = whole(part);
      options.onPart?.(restored as Part);
    };
    const { value, failure, replace } = await follow(worker, { ...options, onPart });
    if (replace) worker.end();
    if (replace === 'gpu') await restartGpu();
    if (failure) throw failure;
    // Parts are dropped once a job is cancelled, so its value cannot be made whole.
    if (options.signal?.aborted) throw cancelled();
    return whole(value);
  }

  /** A cancelled job rejects at once; the next one waits until the device is really free. */
  function enqueue<Value, Part>(call: EngineCall, options: JobOptions<Part> = {}): Promise<Value> {
    const signal = AbortSignal.any([disposal.signal, ...(options.signal ? [options.signal] : [])]);
    const job = queue.then(() => perform(call, { ...options, signal }) as Promise<Value>);
    queue = job.then(() => undefined).catch(() => undefined);
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(cancelled());
      signal.addEventListener('abort', abort);
      job.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    });
  }

  return {
    device: () => enqueue({ method: 'device' }),
    compile: (source, more) => enqueue({ method: 'compile', source, more }),
    calls: (source, more) => enqueue({ method: 'calls', source, more }),
    run: (request, options) => enqueue({ method: 'run', request }, options),
    check: (request, options) => enqueue({ method: 'check', request }, options),
    trace: (request, blocks, options) => enqueue({ method: 'trace', request, blocks }, options),
    explain: (request, element, options) => enqueue({ method: 'explain', request, element }, options),
    study: (request, options) => enqueue({ method: 'study', request }, options),
    dispose() {
      disposal.abort();
      void queue.then(() => worker?.end());
    },
  };
}
