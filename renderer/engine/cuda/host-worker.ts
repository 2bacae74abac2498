/** The thread of a CUDA program's `main`. It runs one program, and is ended from outside where that does not end. */
import type { EngineLink, QueuedCalls } from '../../../core/cuda/runtime/link';
import { runHost } from '../../../core/cuda/runtime/run-host';
import { messageOf } from '../../../core/profile/errors';
import { answerIn, SharedText, WORK, type EngineCalls, type FromHost, type ToHost } from './channel';

/** How far the host may run ahead of the engine. */
const AHEAD_CALLS = 1024;
const AHEAD_BYTES = 64 << 20;
/** A buffer for reads of up to this size is kept. */
const STAGING_BYTES = 16 << 20;

function post(message: FromHost, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function linkTo({ answer, stdout, stderr }: ToHost): EngineLink {
  const { ready, done, value } = answerIn(answer);
  const output = { stdout: new SharedText(stdout), stderr: new SharedText(stderr) };
  const staging = new SharedArrayBuffer(STAGING_BYTES);
  let ahead = { calls: 0, bytes: 0 };
  /** How many calls have given the device work. */
  let given = 0;
  let untimedMs = 0;

  function send(
    method: keyof EngineCalls,
    args: unknown[],
    blocks: boolean,
    transfer?: Transferable[],
  ): void {
    if (WORK.includes(method)) given++;
    post({ method, args, blocks }, transfer);
  }

  const room = (byteLength: number): Uint8Array =>
    new Uint8Array(byteLength > STAGING_BYTES ? new SharedArrayBuffer(byteLength) : staging, 0, byteLength);

  const isIdle = (): boolean => Atomics.load(done, 0) === given;

  function ask<Method extends keyof EngineCalls>(
    method: Method,
    ...args: Parameters<EngineCalls[Method]>
  ): number {
    Atomics.store(ready, 0, 0);
    const [start, before] = [performance.now(), value[1]!];
    send(method, args, true);
    Atomics.wait(ready, 0, 0);
    untimedMs += Math.min(performance.now() - start, value[1]! - before);
    ahead = { calls: 0, bytes: 0 };
    return value[0]!;
  }

  function queued<Method extends keyof QueuedCalls>(
    method: Method,
  ): (...args: Parameters<QueuedCalls[Method]>) => void {
    return (...args) => {
      const buffers = args.flatMap((arg) => (arg instanceof Uint8Array ? [arg.buffer] : []));
      ahead.bytes += buffers[0]?.byteLength ?? 0;
      send(method, args, false, buffers);
      if (++ahead.calls > AHEAD_CALLS || ahead.bytes > AHEAD_BYTES) ask('keepPace');
    };
  }

  return {
    allocate: queued('allocate'),
    write: (offset, byteLength, bytes, about) =>
      queued('write')(offset, byteLength, bytes && new Uint8Array(bytes), about),
    copy: queued('copy'),
    launch: queued('launch'),
    mark: queued('mark'),
    note: queued('note'),
    faults: queued('faults'),
    operations: queued('operations'),
    loadGlobals: (...args) => ask('loadGlobals', ...args),
    writeShared: (...args) => send('writeShared', args, false),
    keepShared: (...args) => ask('keepShared', ...args),
    launchGuarded: (...args) => ask('launchGuarded', ...args),
    grow: (...args) => ask('grow', ...args),
    prepare: (...args) => ask('prepare', ...args),
    elapsedNs: (...args) => ask('elapsedNs', ...args),
    isIdle,
    untimedMs: () => untimedMs,
    idle: () => void (isIdle() || ask('idle')),
    read(offset, byteLength, about) {
      const into = room(byteLength);
      ask('read', offset, into, about);
      return into;
    },
    lookUp(path) {
      const into = room(ask('lookUp', path));
      ask('takeFound', into);
      return into;
    },
    print: (stream, bytes) => output[stream].append(bytes),
    sleep: (ms) => void Atomics.wait(ready, 0, Atomics.load(ready, 0), ms),
  };
}

addEventListener('message', ({ data }: MessageEvent<ToHost>) => {
  try {
    post({ ending: runHost(data.program, linkTo(data)) });
  } catch (error) {
    post({ error: messageOf(error) });
  }
});
