/**
 * Devices flush subnormal floats to zero, and NVIDIA keeps them. Keeping them in every kernel would cost it its speed. So
 * small launches are first tried in a form that tells whether any was lost, and undone. One that lost some then runs in
 * exact arithmetic, as do its kernel's later launches of that size.
 */
import { HEAP_BINDING, RESERVED } from '../../../core/cuda/abi';
import type { Note } from '../../../core/profile/errors';
import { volume, type Dim3 } from '../../../core/profile/launch';
import type { FloatForms } from '../../../core/program/live';
import type { BufferRange, LaunchCommand } from '../../../core/program/program';
import type { Pipeline } from '../../gpu/pipelines';
import { writtenBy, type ReflectedLaunch } from './kernels';
import type { LoadedProgram } from './loaded';

/** What is tried unasked. A system that resets a busy GPU must pilot all but the smallest launches first. */
const SMALL = {
  threads: { hardware: 2 ** 24, software: 2 ** 20, resetting: 2 ** 16 },
  bytes: 2 ** 28,
  ms: 1500,
};
/** Exact arithmetic takes about 20 times as long, so a launch that takes longer than this is only reported. */
const EXACT_MS = 250;
const LAUNCHES_A_TRIAL = 128;

/** The runtime's words that a launch moves on. */
const COUNTERS = { offset: RESERVED.clock, byteLength: RESERVED.flushed + 4 - RESERVED.clock };

interface WatchedKernel {
  forms: FloatForms;
  pipelines: Map<string, Pipeline>;
  /** The kernel in exact arithmetic, and the largest launch that has needed it. */
  exact?: { kernel: number; threads: number };
  reported?: boolean;
}

export class SubnormalWatch {
  readonly notes: Note[] = [];
  /** All the time that it has taken, and the part of that which was not compiling. */
  readonly spentMs = { all: 0, running: 0 };
  private readonly kernels = new Map<number, WatchedKernel>();

  constructor(
    private readonly loaded: LoadedProgram,
    /** Tries every launch, whatever its size. */
    private readonly thorough: boolean,
  ) {}

  add(kernel: number, forms: FloatForms): void {
    this.kernels.set(kernel, { forms, pipelines: new Map() });
  }

  private threadsOf({ kernel, blocks }: LaunchCommand): number {
    return volume(blocks as Dim3) * volume(this.loaded.program.kernels[kernel]!.threads!);
  }

  /** The launch at a position, if it may be tried. One that is known to need exact arithmetic is given it. */
  private triable(position: number): LaunchCommand | undefined {
    const { program, device } = this.loaded;
    const command = program.commands[position]!;
    if (command.kind !== 'launch' || program.kernels[command.kernel]!.clockFunction) return undefined;
    const { exact } = this.kernels.get(command.kernel) ?? {};
    if (exact && this.threadsOf(command) <= exact.threads) command.kernel = exact.kernel;
    const system =
      device.gpu.resetNs < Infinity ? 'resetting' : device.gpu.report.software ? 'software' : 'hardware';
    const isSmall =
      this.spentMs.running < SMALL.ms &&
      this.threadsOf(command) <= SMALL.threads[system] &&
      command.allocations!.reduce((sum, { range }) => sum + range.byteLength, 0) <= SMALL.bytes;
    return isSmall || (this.thorough && system !== 'resetting') ? command : undefined;
  }

  private watched({ kernel }: LaunchCommand): WatchedKernel | undefined {
    return this.kernels.get(kernel)?.reported ? undefined : this.kernels.get(kernel);
  }

  private async pipelineOf(launch: ReflectedLaunch): Promise<Pipeline> {
    const { kernels } = this.loaded;
    const blocks = launch.command.blocks as Dim3;
    const watched = this.watched(launch.command);
    if (!watched) return kernels.plain(launch, blocks);
    const { pipelines, forms } = watched;
    const key = `${blocks}`;
    if (!pipelines.has(key))
      pipelines.set(
        key,
        await kernels.link(launch, { ...launch, code: forms('watched').module.code }, [], blocks),
      );
    return pipelines.get(key)!;
  }

  /** Runs the next launches and undoes them. Gives each one's time, and whether a subnormal had been lost by its end. */
  private async trial(commands: LaunchCommand[]): Promise<{ ms: number; flushed: boolean }[]> {
    const { loaded } = this;
    const { batch } = loaded.device;
    const launches = await Promise.all(commands.map((command) => loaded.kernels.reflect(command)));
    const pipelines: Pipeline[] = [];
    for (const launch of launches) pipelines.push(await this.pipelineOf(launch));
    const start = performance.now();
    const heap = commands[0]!.bindings.find(({ binding }) => binding === HEAP_BINDING) as BufferRange;
    const counters = loaded.resources.place({ ...heap, ...COUNTERS });
    await loaded.hold(launches.flatMap(writtenBy), []);
    const kept = batch.scratchSpace(COUNTERS.byteLength);
    const readings = launches.map(() => ({ ms: 0, flushed: false }));
    batch.transfer((encoder) => batch.copy(encoder, counters, kept, COUNTERS.byteLength));
    launches.forEach((launch, index) => {
      const dispatch = pipelines[index]!(loaded.bind(launch, (bytes) => batch.stage(bytes)));
      const reading = readings[index]!;
      batch.launch(
        (pass) => dispatch(pass, launch.command.blocks as Dim3),
        (ns) => (reading.ms = ns / 1e6),
      );
      batch.peek({ ...counters, offset: RESERVED.flushed }, ([flag]) => (reading.flushed = flag !== 0));
    });
    batch.transfer((encoder) => batch.copy(encoder, kept, counters, COUNTERS.byteLength));
    await batch.flush();
    await loaded.seek(loaded.next);
    await loaded.device.gpu.idle();
    this.spentMs.running += performance.now() - start;
    return readings;
  }

  private async keepSubnormals(command: LaunchCommand, ms: number): Promise<void> {
    const { program, kernels } = this.loaded;
    const watched = this.watched(command)!;
    if (ms > EXACT_MS) {
      const { name } = program.kernels[command.kernel]!;
      const message = `${name} meets floats below 1.2e-38. NVIDIA keeps them, and this device flushed them to zero, so its results may differ. A smaller launch would run in exact arithmetic.`;
      watched.reported = true;
      return void this.notes.push({ id: `flushed:${name}`, level: 'warning', message });
    }
    const { module, kernel, notes } = watched.forms('exact');
    const index =
      watched.exact?.kernel ??
      program.kernels.push({ ...kernel, module: program.modules.push(module) - 1 }) - 1;
    if (!watched.exact) this.notes.push(...notes.filter(({ id }) => id.startsWith('subnormals')));
    watched.exact = { kernel: index, threads: this.threadsOf(command) };
    command.kernel = index;
    await kernels.plain(await kernels.reflect(command), command.blocks as Dim3);
  }

  /** Gives each launch before `end` the arithmetic that it needs. `runTo` carries out the commands before a position. */
  async screen(end: number, runTo: (position: number) => Promise<void>): Promise<void> {
    const { gpu } = this.loaded.device;
    for (let position = this.loaded.next; position < end && this.kernels.size > 0;) {
      const commands: LaunchCommand[] = [];
      for (
        let next;
        position + commands.length < end && commands.length < LAUNCHES_A_TRIAL;
        commands.push(next)
      ) {
        next = this.triable(position + commands.length);
        if (!next || !this.watched(commands[0] ?? next)) break;
      }
      if (commands.length === 0) position++;
      else {
        await runTo(position);
        const start = performance.now();
        const readings = await gpu.checked('run the program', () => this.trial(commands));
        const first = readings.findIndex(({ flushed }) => flushed);
        // The flag of a kernel that is not watched was set by a stray write.
        if (first >= 0 && this.watched(commands[first]!))
          await this.keepSubnormals(commands[first]!, readings[first]!.ms);
        position += first < 0 ? commands.length : first + 1;
        this.spentMs.all += performance.now() - start;
      }
    }
  }
}
