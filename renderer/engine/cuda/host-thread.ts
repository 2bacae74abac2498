/** Starts a host in a worker, serves its calls, passes on its output, and ends it where it does not end itself. */
import { MAX_OUTPUT_BYTES, type HostEnding, type HostProgram } from '../../../core/cuda/runtime/link';
import { badInput } from '../../../core/profile/errors';
import { formatFigure } from '../../../core/profile/format';
import type { HostOutput } from '../../../core/profile/survey';
import type { LiveProgram } from '../../../core/program/live';
import { cancelled } from '../../gpu/gpu';
import {
  ANSWER_BYTES,
  answerIn,
  SharedText,
  WORK,
  type EngineCalls,
  type FromHost,
  type HostCall,
  type ToHost,
} from './channel';

/** How often the output is passed on, while it is short. Each time all of it is sent. */
const OUTPUT_MS = 40;
const OUTPUT_CHARACTERS_A_MS = 10_000;

export type ServedCalls = {
  [Method in keyof EngineCalls]: (
    ...args: Parameters<EngineCalls[Method]>
  ) => ReturnType<EngineCalls[Method]> | Promise<ReturnType<EngineCalls[Method]>>;
} & Pick<LiveProgram, 'settled' | 'untimedMs'>;

export interface HostWatch {
  signal?: AbortSignal;
  /** How long the host may go without printing or calling the runtime. */
  deadlineMs: number;
  onOutput(output: HostOutput): void;
}

export class HostThread {
  /** It starts while the program compiles. */
  private readonly worker = new Worker(new URL('./host-worker.ts', import.meta.url), {
    type: 'module',
    name: 'host',
  });
  private readonly stdout = SharedText.create(MAX_OUTPUT_BYTES);
  private readonly stderr = SharedText.create(MAX_OUTPUT_BYTES);
  private readonly answer = new SharedArrayBuffer(ANSWER_BYTES);
  private readonly shared = answerIn(this.answer);
  private failedToStart?: Error;
  /** Calls are served one at a time, in order. */
  private served: Promise<void> = Promise.resolve();
  private waiting = 0;
  private given = 0;
  private heardMs = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private ended = false;

  constructor() {
    this.worker.onerror = ({ message }) =>
      (this.failedToStart = new Error(message ?? "the host's worker did not start"));
  }

  private output(): HostOutput {
    return { stdout: this.stdout.text, stderr: this.stderr.text };
  }

  private refresh(): boolean {
    return [this.stdout.refresh(), this.stderr.refresh()].includes(true);
  }

  private async serve(calls: ServedCalls, { method, args, blocks }: HostCall): Promise<void> {
    if (this.ended) return;
    const result = await (calls[method] as (...args: unknown[]) => number | undefined)(...args);
    this.waiting--;
    this.heardMs = performance.now();
    const { ready, done, value } = this.shared;
    if (WORK.includes(method)) {
      const given = ++this.given;
      void calls.settled().then(() => Atomics.store(done, 0, given));
    }
    if (!blocks) return;
    value.set([result ?? 0, calls.untimedMs()]);
    Atomics.store(ready, 0, 1);
    Atomics.notify(ready, 0);
  }

  private follow(calls: ServedCalls, { signal, deadlineMs, onOutput }: HostWatch): Promise<HostEnding> {
    return new Promise((resolve, reject) => {
      this.worker.onmessage = ({ data }: MessageEvent<FromHost>) => {
        this.waiting++;
        this.served = this.served.then(() => {
          if ('method' in data) return this.serve(calls, data);
          if ('ending' in data) return resolve(data.ending);
          throw badInput(`The host could not be run (${data.error}).`);
        });
        this.served.catch(reject);
      };
      const look = (): void => {
        if (this.refresh()) {
          this.heardMs = performance.now();
          onOutput(this.output());
        }
        if (signal?.aborted) reject(cancelled());
        if (this.failedToStart) reject(this.failedToStart);
        if (this.waiting === 0 && performance.now() - this.heardMs > deadlineMs) {
          const silence = `${formatFigure(deadlineMs / 1000)} s in which it neither printed nor used the device`;
          const way = 'Look for an endless loop. On the command line, --deadline allows longer.';
          resolve({ stopped: `The host was stopped after ${silence}. ${way}` });
        }
        const characters = this.stdout.text.length + this.stderr.text.length;
        this.timer = setTimeout(look, OUTPUT_MS + characters / OUTPUT_CHARACTERS_A_MS);
      };
      this.heardMs = performance.now();
      look();
    });
  }

  async run(program: HostProgram, calls: ServedCalls, watch: HostWatch): Promise<HostOutput & HostEnding> {
    const start: ToHost = {
      program,
      answer: this.answer,
      stdout: this.stdout.buffer,
      stderr: this.stderr.buffer,
    };
    this.worker.postMessage(start);
    const ending = await this.follow(calls, watch).finally(() => {
      this.end();
      if (this.refresh()) watch.onOutput(this.output());
      // The device must be left alone before the next job has it.
      return this.served.catch(() => undefined);
    });
    return { ...this.output(), ...ending };
  }

  end(): void {
    this.ended = true;
    clearTimeout(this.timer);
    this.worker.terminate();
  }
}
