import { Failure, messageOf } from '../../core/profile/errors';
import { DirectEngine } from './direct';
import type { JobOptions } from './engine';
import { abridger, type EngineCall, type FromWorker, type ToWorker } from './messages';

let engine: DirectEngine | undefined;
let current: AbortController | undefined;

function post(message: FromWorker): void {
  postMessage(message);
}

function perform(engine: DirectEngine, call: EngineCall, options: JobOptions<unknown>): Promise<unknown> {
  switch (call.method) {
    case 'device':
      return engine.device();
    case 'compile':
    case 'calls':
      return engine[call.method](call.source, call.more);
    case 'run':
    case 'check':
      return engine[call.method](call.request, options);
    case 'trace':
      return engine.trace(call.request, call.blocks, options);
    case 'explain':
      return engine.explain(call.request, call.element, options);
    case 'study':
      return engine.study(call.request, options);
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof RangeError && /call stack/i.test(error.message)) {
    return new Failure(
      'input',
      'The source is nested too deeply for Gridfold to read. Split its longest expression or chain of calls.',
    );
  }
  return error instanceof RangeError && /alloc/i.test(error.message)
    ? new Failure('input', 'There is too little host memory for this run. Choose a smaller size.')
    : new Failure('device', `The run failed (${messageOf(error)}). Run again to open the device afresh.`);
}

async function start({ call, choice, options }: Extract<ToWorker, { type: 'start' }>): Promise<void> {
  engine ??= new DirectEngine(navigator.gpu, choice);
  current = new AbortController();
  const abridged = abridger(call);
  try {
    const value = await perform(engine, call, {
      ...options,
      signal: current.signal,
      onProgress: (progress) => post({ type: 'progress', progress }),
      onPart: (part) => post({ type: 'part', part: abridged(part) }),
    });
    post({ type: 'done', value: abridged(value), hung: engine.hung });
  } catch (error) {
    const { kind, message, diagnostics } = failureOf(error);
    post({ type: 'failed', kind, message, diagnostics, hung: engine.hung });
  }
}

addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === 'start') return void start(data);
  current?.abort();
  post({ type: 'stopping' });
});

// No event tells a page that its worker has ended, but the worker's locks are then released.
const lock = `gridfold-engine-${crypto.randomUUID()}`;
void navigator.locks.request(lock, () => {
  post({ type: 'alive', lock });
  return new Promise(() => undefined);
});
