import code from '../../shaders/copy-bytes.wgsl?raw';
import type { Gpu } from './gpu';
import type { Pipeline, Pipelines } from './pipelines';
import { encodePass, type TimedPass } from './stopwatch';
import type { Timer } from './timer';
import { download, paddedToWords, storageBuffer, wholeWords } from './transfer';

export interface BufferPlace {
  buffer: GPUBuffer;
  offset: number;
}

export type Encode = (encoder: GPUCommandEncoder) => void;

/** Holds the small data of one submit: its uniforms, small writes and indirect grids. */
const ARENA_BYTES = 2 ** 22;
const ARENA_SPARE_BYTES = 2 ** 20;

/** The most that a copy passes through a scratch buffer at once. */
const SCRATCH_BYTES = 2 ** 24;

function further({ buffer, offset }: BufferPlace, bytes: number): BufferPlace {
  return { buffer, offset: offset + bytes };
}

function copyWords(encoder: GPUCommandEncoder, from: BufferPlace, to: BufferPlace, bytes: number): void {
  encoder.copyBufferToBuffer(from.buffer, from.offset, to.buffer, to.offset, bytes);
}

/** The bytes of a span before its first word boundary, and its whole words after that. */
export function splitAtWords(offset: number, length: number): { head: number; body: number } {
  const head = Math.min(length, wholeWords(offset) - offset);
  return { head, body: 4 * Math.floor((length - head) / 4) };
}

/** Gathers launches and copies into one submit, and times each that is asked to be. */
export class Batch {
  private passes: TimedPass[] = [];
  /** Each is given the start and end of every pass. */
  private listeners: ((stamps: BigInt64Array) => void)[] = [];
  private peeks: { offset: number; receive(words: Uint32Array): void }[] = [];
  private scratch: GPUBuffer[] = [];
  private staged = 0;
  /** The latest pass of launches. */
  private last?: { repeat?: string; pass: TimedPass; bodies: TimedPass['body'][] };
  private readonly arena: GPUBuffer;
  private merger?: Pipeline;

  constructor(
    private readonly gpu: Gpu,
    private readonly pipelines: Pipelines,
    private readonly timer: Timer,
  ) {
    this.arena = storageBuffer(gpu, 'arena', ARENA_BYTES);
  }

  /** Call it with the offsets and length of each copy or clear. Few need the kernel that moves single bytes. */
  async prepareFor(...bytes: number[]): Promise<void> {
    if (bytes.every((count) => count % 4 === 0)) return;
    const types = ['uniform', 'read-only-storage', 'storage'] as const;
    this.merger ??= await this.pipelines.pipeline({
      source: { name: 'copy-bytes.wgsl', code },
      entry: 'main',
      constants: {},
      slots: types.map((type, binding) => ({ group: 0, binding, type })),
    });
  }

  /** Whether it must be flushed before it takes another command. */
  get full(): boolean {
    return this.staged > ARENA_BYTES - ARENA_SPARE_BYTES;
  }

  /** Puts a few bytes on the device until the next flush. */
  stage(bytes: Uint8Array<ArrayBuffer>): Required<GPUBufferBinding> {
    const { queue, limits } = this.gpu.device;
    const [offset, alignment] = [this.staged, limits.minUniformBufferOffsetAlignment];
    queue.writeBuffer(this.arena, offset, paddedToWords(bytes));
    this.staged += Math.ceil(bytes.length / alignment) * alignment;
    return { buffer: this.arena, offset, size: wholeWords(bytes.length) };
  }

  /** A buffer that lasts until the next flush. */
  scratchSpace(size: number): BufferPlace {
    this.scratch.push(storageBuffer(this.gpu, 'scratch', wholeWords(size)));
    return { buffer: this.scratch.at(-1)!, offset: 0 };
  }

  /**
   * A pass adds some microseconds to what it times. So launches that follow each other with the same `repeat` share
   * one, and each is told their mean time and their number.
   */
  launch(body: TimedPass['body'], onTime?: (ns: number, sharing: number) => void, repeat?: string): void {
    if (repeat === undefined || this.last?.repeat !== repeat || this.last.pass !== this.passes.at(-1)) {
      const bodies: TimedPass['body'][] = [];
      this.last = { repeat, bodies, pass: { body: (pass) => bodies.forEach((each) => each(pass)) } };
      this.passes.push(this.last.pass);
    }
    const { bodies } = this.last;
    const end = 2 * this.passes.length - 1;
    bodies.push(body);
    if (onTime)
      this.listeners.push((stamps) =>
        onTime(Number(stamps[end]! - stamps[end - 1]!) / bodies.length, bodies.length),
      );
  }

  /** Only passes have timestamps, so copies are timed from the end of one empty pass to the start of another. */
  transfer(before: Encode, onTime?: (ns: number) => void): void {
    const { body } = this.timer.emptyPass;
    if (onTime) this.passes.push({ body });
    const at = 2 * this.passes.length;
    this.passes.push({ before, body });
    if (onTime) this.listeners.push((stamps) => onTime(Number(stamps[at]! - stamps[at - 1]!)));
  }

  /** Gives `receive`, at the flush, the three words that lie at a place at this point of the batch. */
  peek(from: BufferPlace, receive: (words: Uint32Array) => void): void {
    const to = this.stage(new Uint8Array(12));
    this.transfer((encoder) => copyWords(encoder, from, to, 12));
    this.peeks.push({ offset: to.offset, receive });
  }

  /** Encodes a copy of any bytes. WebGPU itself copies only whole words, and only between two buffers. */
  copy(encoder: GPUCommandEncoder, from: BufferPlace, to: BufferPlace, length: number): void {
    if ((from.offset - to.offset) % 4 !== 0) return this.merge(encoder, from, to, length);
    const { head, body } = splitAtWords(to.offset, length);
    this.merge(encoder, from, to, head);
    const through = from.buffer === to.buffer && body > 0 && this.scratchSpace(Math.min(body, SCRATCH_BYTES));
    for (let at = head; at < head + body; at += SCRATCH_BYTES) {
      const bytes = Math.min(SCRATCH_BYTES, head + body - at);
      if (through) copyWords(encoder, further(from, at), through, bytes);
      copyWords(encoder, through || further(from, at), further(to, at), bytes);
    }
    this.merge(encoder, further(from, head + body), further(to, head + body), length - head - body);
  }

  clear(encoder: GPUCommandEncoder, to: BufferPlace, length: number): void {
    const { head, body } = splitAtWords(to.offset, length);
    if (body > 0) encoder.clearBuffer(to.buffer, to.offset + head, body);
    if (body === length) return;
    const zeros = this.stage(new Uint8Array(4));
    this.merge(encoder, zeros, to, head);
    this.merge(encoder, zeros, further(to, head + body), length - head - body);
  }

  /** Copies the words around both spans to scratch buffers, moves the bytes with a kernel, and copies back. */
  private merge(encoder: GPUCommandEncoder, from: BufferPlace, to: BufferPlace, length: number): void {
    if (length === 0) return;
    const room = Math.min(length, SCRATCH_BYTES) + 4;
    const [source, merged] = [this.scratchSpace(room), this.scratchSpace(room)];
    const [fromLead, toLead] = [from.offset % 4, to.offset % 4];
    for (let at = 0; at < length; at += SCRATCH_BYTES) {
      const bytes = Math.min(SCRATCH_BYTES, length - at);
      const [around, size] = [further(to, at - toLead), wholeWords(toLead + bytes)];
      copyWords(encoder, further(from, at - fromLead), source, wholeWords(fromLead + bytes));
      copyWords(encoder, around, merged, size);
      const span = this.stage(new Uint8Array(Uint32Array.of(fromLead, toLead, bytes, 0).buffer));
      const dispatch = this.merger!([span, source.buffer, merged.buffer]);
      encodePass(encoder, (pass) => dispatch(pass, [Math.ceil(size / 4 / 128), 1, 1]));
      copyWords(encoder, merged, around, size);
    }
  }

  /** Submits what has gathered, and waits for it. */
  async flush(): Promise<void> {
    const { passes, listeners, peeks } = this;
    try {
      if (listeners.length > 0) {
        const stamps = await this.timer.stopwatch(passes);
        for (const listener of listeners) listener(stamps);
      } else if (passes.length > 0) {
        this.gpu.submit((encoder) => {
          for (const { before, body } of passes) {
            before?.(encoder);
            encodePass(encoder, body);
          }
        });
        await this.gpu.idle();
      }
      const arena = peeks.length > 0 && (await download(this.gpu, this.arena, 0, this.staged));
      if (arena) for (const { offset, receive } of peeks) receive(new Uint32Array(arena, offset, 3));
    } finally {
      this.discard();
    }
  }

  discard(): void {
    for (const buffer of this.scratch) buffer.destroy();
    [this.passes, this.listeners, this.peeks, this.scratch, this.staged] = [[], [], [], [], 0];
  }
}
