import { volume } from '../../../core/profile/launch';
import { INLINE_BYTES, piecesOf, wholeContents } from '../../../core/program/contents';
import type {
  BufferRange,
  Command,
  LaunchCommand,
  Program,
  TextureRegion,
  WriteCommand,
} from '../../../core/program/program';
import { bytesIn, type CommandReading } from '../../../core/wgsl/program-survey';
import { splitAtWords } from '../../gpu/batch';
import { readChunks, timeRead, upload } from '../../gpu/transfer';
import type { OpenDevice } from '../open-device';
import { DeviceKernels, writtenBy, type ReflectedLaunch } from './kernels';
import { matchExpected } from './outputs';
import { DeviceResources, PIECE_BYTES, type ResourcePart, type SavedPart } from './resources';
import { Snapshots } from './snapshots';

/** The work of commands is weighed roughly, as the bytes that the device could copy in the same time. */
const WORK = { command: 2 ** 17, thread: 16, uploadedByte: 8, ms: 2 ** 21 };

/**
 * A submit takes more commands while it is this quick, and never more than this much work. It must hold many launches
 * even of large grids: on an H100, two to a submit took up to a tenth longer, and let the card lower its clocks.
 */
const BATCH = { ms: 100, commands: 256, work: { hardware: 2 ** 35, software: 2 ** 27 } };

/** Among timed commands, the card's speed is verified this often. */
export const AWAKE_MS = 1500;

export interface RunToOptions {
  /** Where given, each command is timed, and its reading is put here at its position. */
  readings?: CommandReading[];
  /** The host's memory for the last command: what a write sends, or where a read arrives. */
  host?: Uint8Array<ArrayBufferLike>;
}

function partOf(place: BufferRange | TextureRegion): ResourcePart {
  return 'byteLength' in place ? place : { resource: place.resource };
}

/** A program on the device, whose memory is always as it is before some command. */
export class LoadedProgram {
  readonly resources: DeviceResources;
  readonly kernels: DeviceKernels;
  private readonly snapshots: Snapshots;
  /** The next command. It is past them all after a failure, which leaves the memory in doubt. */
  private position = 0;
  private held: SavedPart[] = [];
  private batched = { commands: 0, work: 0 };
  private batchCommands = 1;

  private constructor(
    readonly device: OpenDevice,
    readonly program: Program,
  ) {
    this.resources = new DeviceResources(device.gpu, program, device.wake);
    this.kernels = new DeviceKernels(device, program);
    this.snapshots = new Snapshots(device.gpu, program, this.resources);
  }

  /** Releases `previous`, once it has taken the large inputs that both have. */
  static async load(device: OpenDevice, program: Program, previous?: LoadedProgram): Promise<LoadedProgram> {
    const loaded = new LoadedProgram(device, program);
    if (previous) {
      try {
        previous.letGo();
        loaded.resources.adopt(previous.resources, (resource) => previous.snapshots.isUntouched(resource));
      } finally {
        previous.release();
      }
    }
    try {
      for (const kernel of program.kernels.keys()) await loaded.kernels.kernel(kernel);
      await loaded.resources.load();
    } catch (error) {
      loaded.release();
      throw error;
    }
    return loaded;
  }

  /** The position of the command that is to run next. */
  get next(): number {
    return this.position;
  }

  /** Puts the memory as it is before the command at `position`. */
  async seek(position: number): Promise<void> {
    this.letGo();
    const nearest = this.snapshots.nearest(position);
    if (this.position > position || this.position < nearest) {
      this.position = Infinity;
      await this.snapshots.restore(nearest);
      this.position = nearest;
    }
    await this.runTo(position);
  }

  /** Carries out the commands from the next one up to `end`, and waits for them. */
  async runTo(end: number, { readings, host }: RunToOptions = {}): Promise<void> {
    if (this.position >= end) return;
    const { gpu, batch } = this.device;
    const mostWork = BATCH.work[gpu.report.software ? 'software' : 'hardware'];
    try {
      await gpu.checked('run the program', async () => {
        for (; this.position < end; this.position++) {
          const reading = readings && (readings[this.position] = {});
          await this.carryOut(
            this.program.commands[this.position]!,
            reading,
            this.position === end - 1 ? host : undefined,
          );
          const { commands, work } = this.batched;
          if (batch.full || commands >= this.batchCommands || work >= mostWork) await this.flush();
        }
        await this.flush();
      });
    } catch (error) {
      batch.discard();
      this.snapshots.forget();
      this.position = Infinity;
      throw error;
    }
  }

  /** Carries out the last command again, which must be a write. */
  repeatWrite(options: RunToOptions): Promise<void> {
    return this.runTo(this.position--, options);
  }

  private async flush(): Promise<void> {
    const start = performance.now();
    await this.device.batch.flush();
    const { commands } = this.batched;
    const ms = performance.now() - start;
    if (ms > BATCH.ms) {
      this.batchCommands = Math.ceil(commands / 2) || 1;
      // A few threads can do a great deal, which only their time shows.
      this.snapshots.addWork(this.position, WORK.ms * ms);
    } else this.batchCommands = Math.min(BATCH.commands, Math.max(this.batchCommands, 2 * commands));
    this.batched = { commands: 0, work: 0 };
  }

  private async announce(parts: ResourcePart[], work: number): Promise<void> {
    await this.snapshots.willWrite(this.position, parts, WORK.command + work);
    this.batched.commands++;
    this.batched.work += work;
  }

  private async carryOut(command: Command, reading?: CommandReading, host?: Uint8Array): Promise<void> {
    const { gpu, batch } = this.device;
    // WebGPU's timestamps may run backwards.
    const onTime =
      reading &&
      ((ns: number, sharing = 1): void =>
        void (ns >= 0 && Object.assign(reading, { ns, shared: sharing > 1 })));
    if (reading) await this.device.wake(AWAKE_MS);
    if (command.kind === 'launch') return this.launch(command, reading, onTime);
    if (command.kind === 'write')
      return this.write(command, onTime, host as Uint8Array<ArrayBuffer> | undefined);
    if (command.kind === 'copy') {
      const [from, to] = [this.resources.place(command.from), this.resources.place(command.to)];
      await batch.prepareFor(from.offset, to.offset, command.to.byteLength);
      await this.announce([command.to], command.to.byteLength);
      batch.transfer((encoder) => batch.copy(encoder, from, to, command.to.byteLength), onTime);
    } else if (command.kind === 'read' && reading) {
      const { resource, offset, byteLength } = command.from;
      const buffer = this.resources.buffer(resource);
      await this.flush();
      reading.ns = await (host
        ? readChunks(gpu, buffer, offset, byteLength, (chunk, at) => host.set(chunk, at))
        : timeRead(gpu, buffer, offset, byteLength));
    }
  }

  private async launch(
    command: LaunchCommand,
    reading?: CommandReading,
    onTime?: (ns: number) => void,
  ): Promise<void> {
    const { batch, capabilities } = this.device;
    const { blocks } = command;
    const direct = 'resource' in blocks ? undefined : blocks;
    const launch = await this.kernels.reflect(command);
    const pipeline = await this.kernels.plain(launch, direct);
    await this.snapshots.offer(this.position, () => this.flush());
    await this.announce(
      writtenBy(launch),
      WORK.thread * volume(direct ?? [1, 1, 1]) * volume(launch.threads),
    );
    const grid = direct ?? this.resources.place(blocks as BufferRange);
    if ('buffer' in grid && reading) {
      batch.peek(grid, ([x = 0, y = 0, z = 0]) => {
        // WebGPU runs nothing of an indirect launch that passes the limit.
        reading.blocks = Math.max(x, y, z) > capabilities.maxBlocks ? [0, 0, 0] : [x, y, z];
      });
    }
    const dispatch = pipeline(this.bind(launch, (bytes) => batch.stage(bytes)));
    const uniforms = command.bindings.map((each) => (each.kind === 'uniform' ? each.bytes.join() : each));
    // On a software adapter a pass costs next to nothing beside a launch.
    const repeats = direct && this.program.language === 'cuda' && !this.device.gpu.report.software;
    batch.launch(
      (pass) => dispatch(pass, grid),
      onTime,
      repeats ? JSON.stringify([command.kernel, direct, uniforms]) : undefined,
    );
    if (!command.expected?.length) return;
    if (reading) {
      await this.flush();
      const { differing, rounded } = await matchExpected(this.program, this.resources, launch);
      reading.matches = differing === 0;
      if (reading.matches && !rounded) return;
    }
    // Later launches get what the page's own left, so that racing atomics or other rounding here cannot spoil them.
    for (const { at, contents } of command.expected) {
      if (batch.full) await this.flush();
      await this.write({ kind: 'write', to: at, contents });
    }
  }

  /** A launch's resources, in the order of its bindings. `place` puts an inline uniform on the device. */
  bind(
    { bindings }: ReflectedLaunch,
    place: (bytes: Uint8Array<ArrayBuffer>) => GPUBindingResource,
  ): GPUBindingResource[] {
    return bindings.map(({ declared, given }) => {
      if (given.kind !== 'uniform') {
        return this.resources.bind(
          given,
          'texture' in declared && 'dimension' in declared.texture ? declared.texture.dimension : undefined,
        );
      }
      const bytes = new Uint8Array(
        Math.max(given.bytes.length, 'minBytes' in declared ? declared.minBytes : 0),
      );
      bytes.set(given.bytes);
      return place(bytes);
    });
  }

  /** A small write joins the batch, and is timed on the device. A large one is timed by the host. */
  private async write(
    { to, contents }: WriteCommand,
    onTime?: (ns: number) => void,
    host?: Uint8Array<ArrayBuffer>,
  ): Promise<void> {
    const { gpu, batch } = this.device;
    const { blobs } = this.program;
    const byteLength = bytesIn(this.program, to);
    await this.announce([partOf(to)], WORK.uploadedByte * byteLength);
    if (!('byteLength' in to)) {
      const bytes = await wholeContents(contents, blobs, byteLength);
      await this.flush();
      const start = performance.now();
      this.resources.writeRegion(to, bytes);
      await gpu.idle();
      return onTime?.((performance.now() - start) * 1e6);
    }
    const { buffer, offset } = this.resources.place(to);
    await batch.prepareFor(offset, byteLength);
    const writeSmall = (bytes: Uint8Array<ArrayBuffer>, at: number, listener?: typeof onTime): void => {
      const staged = batch.stage(bytes);
      batch.transfer(
        (encoder) => batch.copy(encoder, staged, { buffer, offset: at }, bytes.length),
        listener,
      );
    };
    if (!contents && !host)
      return batch.transfer((encoder) => batch.clear(encoder, { buffer, offset }, byteLength), onTime);
    if (byteLength <= INLINE_BYTES)
      return writeSmall(host ?? (await wholeContents(contents, blobs, byteLength)), offset, onTime);

    await this.flush();
    let [at, ns] = [offset, 0];
    for await (const piece of host ? [host] : piecesOf(contents!, blobs, PIECE_BYTES)) {
      const { head, body } = splitAtWords(at, piece.length);
      ns += await upload(gpu, buffer, at + head, piece.subarray(head, head + body));
      if (head > 0) writeSmall(piece.subarray(0, head), at);
      if (head + body < piece.length) writeSmall(piece.subarray(head + body), at + head + body);
      at += piece.length;
    }
    onTime?.(ns);
  }

  /**
   * Lets the caller run launches of its own, which may change `parts`. Gives what puts those back as they are
   * now, which the next `seek` does too. `owned` is destroyed then.
   */
  async hold(parts: ResourcePart[], owned: GPUBuffer[]): Promise<SavedPart[]> {
    const { gpu } = this.device;
    const unique = [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()];
    const held: SavedPart[] = [];
    this.held = owned.map((buffer) => ({ restore: () => undefined, destroy: () => buffer.destroy() }));
    const saveOrClear = (encoder: GPUCommandEncoder, part: ResourcePart): SavedPart => {
      if (!('byteLength' in part) || !this.snapshots.isBlank(part)) return this.resources.save(encoder, part);
      const buffer = this.resources.buffer(part.resource);
      return {
        restore: (later) => later.clearBuffer(buffer, part.offset, part.byteLength),
        destroy: () => undefined,
      };
    };
    try {
      await gpu.checked('keep a copy of what the launch changes', () =>
        gpu.submit((encoder) => unique.forEach((part) => held.push(saveOrClear(encoder, part)))),
      );
    } catch (error) {
      for (const copy of held) copy.destroy();
      throw error;
    }
    this.held.push(...held);
    return held;
  }

  private letGo(): void {
    if (this.held.length === 0) return;
    this.device.gpu.submit((encoder) => this.held.forEach(({ restore }) => restore(encoder)));
    for (const copy of this.held.splice(0)) copy.destroy();
  }

  release(): void {
    for (const copy of this.held.splice(0)) copy.destroy();
    this.snapshots.release();
    this.resources.release();
  }
}

/** Keeps the latest program on the device, with its snapshots, for the jobs that come back to it. */
export class LatestProgram {
  private loaded?: LoadedProgram;

  constructor(private readonly device: OpenDevice) {}

  get program(): Program | undefined {
    return this.loaded?.program;
  }

  async load(program: Program): Promise<LoadedProgram> {
    const previous = this.loaded;
    if (previous?.program.id === program.id && previous.program.commands.length === program.commands.length)
      return previous;
    this.loaded = undefined;
    return (this.loaded = await LoadedProgram.load(this.device, program, previous));
  }
}
