/** How the host's worker and the engine talk: calls go by message, and answers and output through shared memory. */
import type {
  BlockingCalls,
  CommandDetails,
  HostEnding,
  HostProgram,
  QueuedCalls,
} from '../../../core/cuda/runtime/link';

/** A file's length is not known beforehand, so it comes in two steps. */
export interface FileCalls {
  /** Gives the length of the answer. */
  lookUp(path: string): number;
  takeFound(into: Uint8Array): void;
}

export interface EngineCalls extends QueuedCalls, BlockingCalls, FileCalls {
  /** `into` is shared memory. */
  read(offset: number, into: Uint8Array, about?: CommandDetails): void;
  /** Is answered once the calls before it have been taken up. */
  keepPace(): void;
}

/** The calls that leave the device with work to do. */
export const WORK: (keyof EngineCalls)[] = ['write', 'copy', 'launch', 'launchGuarded'];

export interface HostCall {
  method: keyof EngineCalls;
  args: unknown[];
  /** The host waits for the answer. */
  blocks: boolean;
}

export type FromHost = HostCall | { ending: HostEnding } | { error: string };

export interface ToHost {
  program: HostProgram;
  answer: SharedArrayBuffer;
  stdout: SharedArrayBuffer;
  stderr: SharedArrayBuffer;
}

/**
 * A flag that is set when the answer is there; how many calls of `WORK` the device has finished; and the answer, followed
 * by `LiveProgram.untimedMs`.
 */
export function answerIn(buffer: SharedArrayBuffer): {
  ready: Int32Array;
  done: Int32Array;
  value: Float64Array;
} {
  const [ready, done] = [new Int32Array(buffer, 0, 1), new Int32Array(buffer, 4, 1)];
  return { ready, done, value: new Float64Array(buffer, 8, 2) };
}

export const ANSWER_BYTES = 24;

/** Text that the host appends to. The engine can read it at any time, even while the host is stuck in a loop. */
export class SharedText {
  private readonly length: Int32Array;
  private readonly bytes: Uint8Array;
  private readonly decoder = new TextDecoder();
  private decoded = 0;
  text = '';

  static create(capacity: number): SharedText {
    return new SharedText(new SharedArrayBuffer(4 + capacity));
  }

  constructor(readonly buffer: SharedArrayBuffer) {
    this.length = new Int32Array(buffer, 0, 1);
    this.bytes = new Uint8Array(buffer, 4);
  }

  /** Gives false where not all of it fits. */
  append(bytes: Uint8Array): boolean {
    const at = this.length[0]!;
    const kept = bytes.subarray(0, this.bytes.length - at);
    this.bytes.set(kept, at);
    Atomics.store(this.length, 0, at + kept.length);
    return kept.length === bytes.length;
  }

  /** Brings `text` up to date, and gives whether there was more. */
  refresh(): boolean {
    const fresh = this.bytes.slice(this.decoded, Atomics.load(this.length, 0));
    this.decoded += fresh.length;
    this.text += this.decoder.decode(fresh, { stream: true });
    return fresh.length > 0;
  }
}
