import { badInput } from '../../core/profile/errors';
import type { Dim3, Pass } from '../../core/profile/launch';
import type { Source } from '../../core/profile/source';
import { launchPositions } from '../../core/program/launches';
import type { BufferRange, LaunchCommand, Program } from '../../core/program/program';
import { constantValues } from '../../core/wgsl/constants';
import type { Slot } from '../../core/wgsl/detach';
import { entryNamed } from '../../core/wgsl/reflect';
import type { Encode } from '../gpu/batch';
import { holdsSame } from '../gpu/compare';
import type { BindingSlot, Dispatch, Pipeline } from '../gpu/pipelines';
import { encodePass } from '../gpu/stopwatch';
import { download, paddedToWords, storageBuffer, wholeWords } from '../gpu/transfer';
import type { OpenDevice } from './open-device';
import { DeviceKernels, writtenBy, type ReflectedLaunch } from './program/kernels';
import type { LoadedProgram } from './program/loaded';
import type { SavedPart } from './program/resources';

const LARGE_BYTES = 2 ** 20;

/** One launch of a chain. An indirect one has the grid that it found. */
export interface BoundKernel extends ReflectedLaunch {
  blocks: Dim3;
}

/** A buffer that an instrumented form adds to its launch's bindings: a storage buffer by default. */
export interface ExtraBuffer extends Slot, Partial<Pick<BindingSlot, 'type' | 'window'>> {
  buffer: GPUBuffer;
}

export interface InstrumentedForm {
  code: string;
  entry: string;
  /**
   * Set it where the form is dispatched with some other grid than the launch's own. Otherwise a grid past the
   * device's limit is looked after.
   */
  ownGrid?: boolean;
}

export interface ChainChoice {
  /** The number of its first launch. */
  first: number;
  /** One by default. */
  count?: number;
  /** A source that runs in place of the program's own of that name. */
  edited?: Source;
}

/** The program with one of its WGSL sources replaced. */
function withEdit(program: Program, edited: Source): Program {
  const modules = program.modules.map((module) =>
    module.source === edited.name ? { ...module, code: edited.code } : module,
  );
  return { ...program, modules };
}

async function gridOf(loaded: LoadedProgram, position: number): Promise<Dim3> {
  const { blocks } = loaded.program.commands[position] as LaunchCommand;
  if (!('resource' in blocks)) return blocks;
  const { gpu, capabilities } = loaded.device;
  await loaded.seek(position);
  const [x = 0, y = 0, z = 0] = new Uint32Array(
    await download(gpu, loaded.resources.buffer(blocks.resource), blocks.offset, 12),
  );
  return Math.max(x, y, z) > capabilities.maxBlocks ? [0, 0, 0] : [x, y, z];
}

/**
 * Consecutive launches, compiled and bound, with the memory as it is before the first. It can be run again and again,
 * plain or instrumented, until its program next seeks.
 */
export class PreparedChain {
  readonly device: OpenDevice;
  private saved: SavedPart[] = [];
  /** Those that a whole run of the chain is not known to leave as they were. */
  private changing: SavedPart[] = [];
  private readonly plain: Dispatch[] = [];
  private readonly bound: GPUBindingResource[][] = [];

  private constructor(
    readonly loaded: LoadedProgram,
    /** The number in the program of its first launch. */
    readonly first: number,
    readonly kernels: BoundKernel[],
    private readonly compiler: DeviceKernels,
    readonly edited?: Source,
  ) {
    this.device = loaded.device;
  }

  static async prepare(
    loaded: LoadedProgram,
    { first, count = 1, edited }: ChainChoice,
  ): Promise<PreparedChain> {
    const { device, program } = loaded;
    const positions = launchPositions(program).slice(first, first + count);
    const between = program.commands.slice(positions[0], positions.at(-1));
    if (positions.length < count || between.some(({ kind }) => kind === 'write' || kind === 'copy')) {
      throw badInput(
        `Launches ${first} to ${first + count - 1} do not follow one another, so they cannot be profiled together.`,
      );
    }
    const compiler = edited ? new DeviceKernels(device, withEdit(program, edited)) : loaded.kernels;
    const kernels: BoundKernel[] = [];
    for (const position of positions) {
      const launch = await compiler.reflect(program.commands[position] as LaunchCommand);
      kernels.push({ ...launch, blocks: await gridOf(loaded, position) });
    }
    await loaded.seek(positions[0]!);

    const chain = new PreparedChain(loaded, first, kernels, compiler, edited);
    const uniforms: GPUBuffer[] = [];
    const place = (bytes: Uint8Array<ArrayBuffer>): GPUBuffer => {
      uniforms.push(storageBuffer(device.gpu, 'uniform', wholeWords(bytes.length)));
      device.gpu.device.queue.writeBuffer(uniforms.at(-1)!, 0, paddedToWords(bytes));
      return uniforms.at(-1)!;
    };
    for (const kernel of kernels) {
      const pipeline = await compiler.plain(kernel, kernel.blocks);
      await device.gpu.checked(`bind the resources of ${kernel.name}`, () => {
        chain.bound.push(loaded.bind(kernel, place));
        chain.plain.push(pipeline(chain.bound.at(-1)!));
      });
    }
    chain.changing = chain.saved = await loaded.hold(kernels.flatMap(writtenBy), uniforms);
    return chain;
  }

  /** The launches as a profile describes them. */
  get passes(): Pass[] {
    return this.kernels.map(
      ({ name, blocks, threads, shader, shaderModule, entry, overrides: set, emulated }) => {
        const used = shaderModule.map ? [] : entryNamed(shader, entry).overrides;
        const valueOf = constantValues({ module: shader.module, overrides: set });
        const values = used.map((override) => [override, valueOf(override)] as const);
        const overrides = Object.fromEntries(
          values.filter((pair): pair is [string, number] => pair[1] !== undefined),
        );
        return {
          name,
          blocks,
          threads,
          ...(used.length > 0 && { overrides }),
          ...(emulated && { emulated }),
        };
      },
    );
  }

  /** Puts back everything that the chain can change. */
  readonly reset: Encode = (encoder) => this.saved.forEach(({ restore }) => restore(encoder));

  /** Enough of a reset after a whole plain run. */
  readonly resetChanged: Encode = (encoder) => this.changing.forEach(({ restore }) => restore(encoder));

  /**
   * On a heap a kernel could write even its inputs. Copying those back before each timed run would fill the cache with
   * lines for the kernel to write out, so one run finds which large allocations really change.
   */
  async findChanging(): Promise<void> {
    const { gpu, pipelines } = this.device;
    const large = this.saved.filter(({ kept }) => kept && kept.copy.size >= LARGE_BYTES);
    if (large.length === 0 || !this.kernels.some(({ command }) => command.allocations)) return;
    gpu.submit((encoder) => this.runUpTo(encoder));
    for (const part of large) {
      const same = await holdsSame(gpu, pipelines, part.kept!.copy, part.kept!.from);
      if (same) this.changing = this.changing.filter((other) => other !== part);
    }
  }

  /** Reads once all submitted work is done. */
  read({ resource, offset, byteLength }: BufferRange): Promise<ArrayBuffer> {
    return download(this.device.gpu, this.loaded.resources.buffer(resource), offset, byteLength);
  }

  /** Dispatches the plain kernels from `from` up to `to`: by default, the whole chain. */
  dispatch(pass: GPUComputePassEncoder, from = 0, to = this.kernels.length): void {
    for (let index = from; index < to; index++) this.plain[index]!(pass, this.kernels[index]!.blocks);
  }

  /** Resets the memory and runs the plain kernels before `index`: by default, all of them. */
  runUpTo(encoder: GPUCommandEncoder, index = this.kernels.length): void {
    this.reset(encoder);
    if (index > 0) encodePass(encoder, (pass) => this.dispatch(pass, 0, index));
  }

  /** Runs the plain kernels after `index`. */
  finishAfter(index: number): void {
    this.device.gpu.submit((encoder) => encodePass(encoder, (pass) => this.dispatch(pass, index + 1)));
  }

  /** Compiles another form of a kernel, and binds it to the launch's resources and to the extra buffers. */
  async instrumented(index: number, form: InstrumentedForm, extras: ExtraBuffer[]): Promise<Dispatch> {
    const pipeline = await this.compile(index, form, extras);
    return pipeline([...this.bound[index]!, ...extras.map(({ buffer }) => buffer)]);
  }

  /** The device keeps what it has compiled, so several forms can be compiled side by side, ahead of their runs. */
  async compile(
    index: number,
    form: InstrumentedForm,
    extras: Omit<ExtraBuffer, 'buffer'>[],
  ): Promise<Pipeline> {
    const kernel = this.kernels[index]!;
    const slots = extras.map(({ group, binding, type = 'storage', window }): BindingSlot => ({
      group,
      binding,
      type,
      window,
    }));
    const isStorage = ({ type }: BindingSlot): boolean => type === 'storage' || type === 'read-only-storage';
    const most = this.device.gpu.device.limits.maxStorageBuffersPerShaderStage;
    const used = kernel.bindings.filter(({ slot }) => isStorage(slot)).length;
    const needed = slots.filter(isStorage).length;
    if (used + needed > most) {
      throw badInput(
        `Recording needs ${needed === 1 ? 'a storage buffer' : `${needed} storage buffers`}, and the kernel uses ${used === most ? 'all' : `${used} of the`} ${most} that this device allows (maxStorageBuffersPerShaderStage).`,
      );
    }
    return this.compiler.link(kernel, form, slots, form.ownGrid ? undefined : kernel.blocks);
  }
}
