import { badInput } from '../../../core/profile/errors';
import { countOf, formatCapacity, formatCount } from '../../../core/profile/format';
import type { Note } from '../../../core/profile/profile';
import type { Language, Source } from '../../../core/profile/source';
import type { Survey } from '../../../core/profile/survey';
import { hashBlob } from '../../../core/program/blobs';
import { INLINE_BYTES } from '../../../core/program/contents';
import { replayableLaunches } from '../../../core/program/launches';
import type { AddressRange, FloatForms, LiveProgram, SharedContents } from '../../../core/program/live';
import type {
  BufferRange,
  Command,
  Kernel,
  LaunchCommand,
  Program,
  ReadCommand,
  Resource,
  ShaderModule,
  WriteCommand,
} from '../../../core/program/program';
import { surveyOf, type CommandReading } from '../../../core/wgsl/program-survey';
import { readChunks } from '../../gpu/transfer';
import { straysOf } from '../access-runs';
import { runWithPilots } from '../pilot';
import { AWAKE_MS, type LatestProgram, type LoadedProgram } from './loaded';
import { SubnormalWatch } from './subnormals';

/** The most that is kept of what a host writes, with equal writes counted once. */
const MOST_RECORDED_BYTES = 2 ** 32;

/** A host that goes on past this is taken to be in a loop that never ends. */
const MOST_COMMANDS = 500_000;

/** A host that sends nothing for this long is computing, and the card would fall asleep meanwhile. */
const PAUSE_MS = 20;

const SHARED_TIMES: Note = {
  id: 'shared-times',
  level: 'info',
  message: 'Repeats of one launch were timed together, and the list of launches gives each their mean time.',
};

/** Carries out a host's commands as they come, and keeps them as a program. */
export class LiveRun implements LiveProgram {
  readonly program: Program;
  private readonly readings: CommandReading[] = [];
  /** Work on the device is done one piece at a time. Commands that arrive meanwhile share the next submit. */
  private tail: Promise<unknown> = Promise.resolve();
  private open?: { end: number };
  private failure?: { error: unknown };
  private recording: Promise<void> = Promise.resolve();
  private recordedBytes = 0;
  /** The last write of shared bytes to each range. */
  private readonly lastShared = new Map<string, WriteCommand>();
  private sharedBytes?: Uint8Array;
  private work: Promise<unknown> = Promise.resolve();
  /** How many pieces of work have been queued, which tells the card's keeper to stop. */
  private enqueued = 0;
  private closed = false;

  private constructor(
    private readonly loaded: LoadedProgram,
    private readonly mostBytes: number,
    private readonly force: boolean,
    private readonly subnormals: SubnormalWatch,
  ) {
    this.program = loaded.program;
  }

  static async start(
    latest: LatestProgram,
    language: Language,
    sources: Source[],
    { mostBytes = MOST_RECORDED_BYTES, force = false, thorough = false } = {},
  ): Promise<LiveRun> {
    const parts = { modules: [], kernels: [], resources: [], commands: [], blobs: {} };
    const loaded = await latest.load({ id: crypto.randomUUID(), language, sources, ...parts });
    return new LiveRun(loaded, mostBytes, force, new SubnormalWatch(loaded, thorough));
  }

  /** Runs `work` after all that is queued. */
  private enqueue<Value>(work: () => Promise<Value>): Promise<Value> {
    this.open = undefined;
    const result = this.tail.then(() => {
      if (this.failure) throw this.failure.error;
      return work();
    });
    const count = ++this.enqueued;
    this.work = this.tail = result.catch(() => undefined);
    if (!this.loaded.device.gpu.report.software)
      void this.tail.then(() => setTimeout(() => this.keepAwake(count), PAUSE_MS));
    return result;
  }

  /** Keeps the card busy until more work comes, in slices so short that the host's own clock hardly notices. */
  private keepAwake(count: number): void {
    const { device } = this.loaded;
    const idle = (): boolean => count === this.enqueued && !this.closed && !this.failure;
    if (!idle()) return;
    const keep = async (): Promise<void> => {
      while (idle()) {
        await device.wake(AWAKE_MS / 2);
        if (idle()) await device.nudge();
      }
    };
    // Whatever stops it will stop the host's next call too.
    this.tail = keep().catch(() => undefined);
  }

  /** Commands that fail leave the memory in doubt, so every later call fails too. */
  private async runTo(end: number, host?: Uint8Array): Promise<void> {
    try {
      const run = (to: number): Promise<void> => {
        const options = { readings: this.readings, host: to === end ? host : undefined };
        return this.force ? this.loaded.runTo(to, options) : runWithPilots(this.loaded, to, options);
      };
      await this.subnormals.screen(end, run);
      await run(end);
    } catch (error) {
      this.failure = { error };
      throw error;
    }
  }

  private add(command: Command): number {
    if (this.program.commands.length >= MOST_COMMANDS) {
      throw badInput(
        `The program has made ${formatCount(MOST_COMMANDS)} allocations, copies and launches, which is the limit. Look for an endless loop.`,
      );
    }
    return this.program.commands.push(command);
  }

  private queue(command: Command): number {
    const end = this.add(command);
    if (this.open) this.open.end = end;
    else {
      const group = { end };
      this.enqueue(() => {
        if (this.open === group) this.open = undefined;
        return this.runTo(group.end);
      }).catch(() => undefined);
      this.open = group;
    }
    return end - 1;
  }

  addModule(module: ShaderModule): number {
    return this.program.modules.push(module) - 1;
  }

  addKernel(kernel: Kernel, forms?: FloatForms): Promise<number> {
    return this.append(this.program.kernels, kernel, async (index) => {
      await this.loaded.kernels.kernel(index);
      if (forms) this.subnormals.add(index, forms);
    });
  }

  addResource(resource: Resource): Promise<number> {
    return this.append(this.program.resources, resource, async () => {
      await this.loaded.resources.load();
      // A host sets its memory up before it starts any clock of its own.
      await this.loaded.device.wake();
    });
  }

  /** A part that the device refuses does not join the program. */
  private append<Part>(
    parts: Part[],
    part: Part,
    load: (index: number) => Promise<unknown>,
  ): Promise<number> {
    return this.enqueue(async () => {
      const index = parts.push(part) - 1;
      try {
        await load(index);
      } catch (error) {
        parts.pop();
        throw error;
      }
      return index;
    });
  }

  grow(resource: number, byteLength: number): Promise<void> {
    return this.enqueue(() => this.loaded.resources.grow(resource, byteLength));
  }

  submit(command: Parameters<LiveProgram['submit']>[0]): number {
    return this.queue(command);
  }

  async submitGuarded(command: LaunchCommand, mapped: AddressRange[], also: BufferRange): Promise<number> {
    await this.idle();
    const end = this.add(command);
    const found = await this.enqueue(() => straysOf(this.loaded, end - 1, mapped, also));
    this.enqueue(() => this.runTo(end)).catch(() => undefined);
    return found;
  }

  async write(
    target: Omit<WriteCommand, 'kind' | 'contents'>,
    bytes?: Uint8Array<ArrayBuffer>,
  ): Promise<void> {
    if (this.failure) throw this.failure.error;
    const command: WriteCommand = { ...target, kind: 'write' };
    if (!bytes) return void this.queue(command);
    if (bytes.length <= INLINE_BYTES) {
      this.recordedBytes += bytes.length;
      return void this.queue({ ...command, contents: { kind: 'bytes', bytes } });
    }
    const end = this.add(command);
    await this.enqueue(() => this.runTo(end, bytes));
    // The host goes on while the bytes are hashed, but only one write waits for that.
    await this.recording;
    this.recording = this.record(command, end - 1, bytes);
  }

  writeShared(target: Omit<WriteCommand, 'kind' | 'contents'>, bytes: Uint8Array): Promise<void> {
    const end = this.add({ ...target, kind: 'write' });
    this.sharedBytes = bytes;
    return this.enqueue(() => this.runTo(end, bytes));
  }

  async keepShared(contents: SharedContents): Promise<number> {
    const { sharedBytes: bytes, program, loaded, readings } = this;
    const position = program.commands.length - 1;
    const command = program.commands[position] as WriteCommand;
    if (contents === 'amended') await this.enqueue(() => loaded.repeatWrite({ readings, host: bytes }));
    const range = JSON.stringify(command.to);
    const last = this.lastShared.get(range);
    this.lastShared.set(range, command);
    if (contents === 'repeated')
      this.recording = this.recording.then(() => void (command.contents = last!.contents));
    else {
      await this.recording;
      // A blob cannot be made from shared memory.
      this.recording = this.record(command, position, new Uint8Array(bytes!));
    }
    return readings[position]!.ns! / 1e6;
  }

  private async record(
    command: WriteCommand,
    position: number,
    bytes: Uint8Array<ArrayBuffer>,
  ): Promise<void> {
    const { program } = this;
    if (program.cutAt !== undefined) return;
    const blob = new Blob([bytes]);
    // The browser may have no room for a blob, which it tells only when the blob is read.
    const hash = await hashBlob(blob).catch(() => undefined);
    if (hash && !program.blobs[hash] && this.recordedBytes + blob.size <= this.mostBytes) {
      program.blobs[hash] = blob;
      this.recordedBytes += blob.size;
    }
    if (hash && program.blobs[hash]) command.contents = { kind: 'blob', hash };
    else program.cutAt = position;
  }

  async read(from: BufferRange, into: Uint8Array, about?: Omit<ReadCommand, 'kind' | 'from'>): Promise<void> {
    if (about) {
      const end = this.add({ kind: 'read', from, ...about });
      return this.enqueue(() => this.runTo(end, into));
    }
    const { device, resources } = this.loaded;
    await this.enqueue(() =>
      readChunks(device.gpu, resources.buffer(from.resource), from.offset, from.byteLength, (chunk, at) =>
        into.set(chunk, at),
      ),
    );
  }

  idle(): Promise<void> {
    return this.enqueue(() => Promise.resolve());
  }

  untimedMs(): number {
    return this.subnormals.spentMs.all;
  }

  settled(): Promise<unknown> {
    return this.work;
  }

  async elapsedNs(first: number, end: number): Promise<number> {
    await this.idle();
    return this.readings.slice(first, end).reduce((sum, { ns = 0 }) => sum + ns, 0);
  }

  /** Waits for the work in hand, however it ends, and starts no more of its own. */
  async close(): Promise<void> {
    this.closed = true;
    await this.tail;
  }

  /** Waits for the last commands, and gives the survey of all of them. */
  async finish(): Promise<{ survey: Survey; notes: Note[] }> {
    await this.close();
    await this.idle();
    await this.recording;
    const { program } = this;
    const message = `The program wrote more to the device than could be kept (the limit is ${formatCapacity(this.mostBytes)} of distinct data). It ran whole, but only its first ${countOf(replayableLaunches(program), 'launch', 'launches')} can be profiled or checked.`;
    return {
      survey: surveyOf(program, this.readings, this.loaded.resources.uploadNs),
      notes: [
        ...this.subnormals.notes,
        ...(this.readings.some((reading) => reading?.shared) ? [SHARED_TIMES] : []),
        ...(program.cutAt === undefined ? [] : [{ id: 'recording-cut', level: 'warning', message } as const]),
      ],
    };
  }
}
