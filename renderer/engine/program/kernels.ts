/** Matches a launch's bindings to what its shader declares, and compiles its pipeline. */
import { QUEUE_BINDING, QUEUE_BYTES } from '../../../core/cuda/abi';
import { badInput, Failure } from '../../../core/profile/errors';
import { formatCount, formatDim } from '../../../core/profile/format';
import { volume, type Dim3 } from '../../../core/profile/launch';
import type {
  Kernel,
  LaunchBinding,
  LaunchCommand,
  Program,
  Resource,
  ShaderModule,
} from '../../../core/program/program';
import { placeOf } from '../../../core/program/source-map';
import { plainFormatOf } from '../../../core/program/texels';
import { shaderOf } from '../../../core/wgsl/program-survey';
import {
  entryNamed,
  workgroupSize,
  type Binding,
  type Shader,
  type Texture,
} from '../../../core/wgsl/reflect';
import { inRows, withGridInRows } from '../../../core/wgsl/rows';
import type { BindingSlot, Pipeline, TextureLayout } from '../../gpu/pipelines';
import { pipelineWithClock } from '../clocks/running-clock';
import type { OpenDevice } from '../open-device';
import type { ResourcePart } from './resources';

/** CUDA's own limit. Some drivers count a grid's blocks in 32 bits, and run none of a larger one without a word. */
const MOST_BLOCKS = 2 ** 31 - 1;

/** What a shader declares, with what a launch gives it. */
export interface MatchedBinding {
  declared: Binding | Texture;
  given: LaunchBinding;
  slot: BindingSlot;
}

/** A launch, as its shader declares it. */
export interface ReflectedLaunch extends Kernel {
  command: LaunchCommand;
  shaderModule: ShaderModule;
  /** The module's WGSL. */
  code: string;
  shader: Shader;
  /** The overrides as a pipeline knows them. */
  constants: Record<string, number>;
  /** The block as the user launched it. */
  threads: Dim3;
  /** The entry point's own, which differs where one invocation carries several threads. */
  workgroupSize: Dim3;
  bindings: MatchedBinding[];
}

function checkGrid(kernel: string, blocks: Dim3): void {
  if (volume(blocks) <= MOST_BLOCKS) return;
  throw badInput(
    `${kernel} is launched with ${formatDim(blocks)} blocks, which is ${formatCount(volume(blocks))} in all. The limit is ${formatCount(MOST_BLOCKS)}: launch fewer.`,
  );
}

function textureLayout({ texture: type }: Texture, resource: Resource, features: string[]): TextureLayout {
  if (type.kind === 'sampler') {
    const { magFilter, minFilter, mipmapFilter } = resource.kind === 'sampler' ? resource.descriptor : {};
    const filters = [magFilter, minFilter, mipmapFilter].includes('linear');
    return { sampler: { type: type.compares ? 'comparison' : filters ? 'filtering' : 'non-filtering' } };
  }
  const viewDimension = type.dimension;
  if (type.kind === 'storage')
    return { storageTexture: { viewDimension, format: type.format, access: type.access } };
  const format = resource.kind === 'texture' ? resource.format : 'rgba8unorm';
  const { bits, kind } = plainFormatOf(format) ?? {};
  const filterable =
    !format.startsWith('depth') &&
    (bits === 32 ? features.includes('float32-filterable') : bits !== 16 || kind === 'float');
  const sampleTypes = {
    f32: filterable ? 'float' : 'unfilterable-float',
    i32: 'sint',
    u32: 'uint',
    depth: 'depth',
  } as const;
  return { texture: { viewDimension, sampleType: sampleTypes[type.scalar] } };
}

export function isWritable({ declared }: MatchedBinding): boolean {
  if ('space' in declared) return declared.writable;
  return declared.texture.kind === 'storage' && declared.texture.access !== 'read-only';
}

/** What a launch may change, in whole words. On a heap that is only the allocations that it can reach. */
export function writtenBy({ command: { allocations }, bindings }: ReflectedLaunch): ResourcePart[] {
  const reached = allocations?.map(({ range }) => range) ?? [];
  const isHeap = (resource: number): boolean =>
    allocations?.length === 0 || reached.some((range) => range.resource === resource);
  const bound = bindings.filter(isWritable).flatMap(({ given }): ResourcePart[] => {
    if (given.kind === 'uniform' || isHeap(given.resource)) return [];
    return [given.kind === 'buffer' ? given : { resource: given.resource }];
  });
  return [...reached, ...bound].flatMap((part) => {
    if (!('byteLength' in part)) return [part];
    const offset = part.offset - (part.offset % 4);
    const byteLength = Math.ceil((part.offset + part.byteLength) / 4) * 4 - offset;
    return byteLength > 0 ? [{ resource: part.resource, offset, byteLength }] : [];
  });
}

type ReflectedKernel = Omit<ReflectedLaunch, 'command' | 'bindings'> & {
  needed: (Binding | Texture)[];
  pipelines: Map<string, Pipeline>;
};

/** A program's kernels, each read and compiled once. */
export class DeviceKernels {
  private readonly known = new Map<number, ReflectedKernel>();

  constructor(
    private readonly device: OpenDevice,
    private readonly program: Program,
  ) {}

  /** The compiler's errors in generated code are put on the user's line. */
  private async compile(module: ShaderModule): Promise<void> {
    try {
      await this.device.pipelines.module({ name: module.source, code: module.code });
    } catch (error) {
      const found =
        error instanceof Failure && error.diagnostics.find(({ severity }) => severity === 'error');
      if (!found || !module.map) throw error;
      const place = placeOf(module, found.line);
      const message = `This device refused the WGSL that was generated here: ${found.message.split('\n')[0]}`;
      throw new Failure('input', `${place.source}:${place.line}: ${message}`, [
        { severity: 'error', message, ...place, column: 1, length: 0 },
      ]);
    }
  }

  async kernel(index: number): Promise<ReflectedKernel> {
    const known = this.known.get(index);
    if (known) return known;
    const kernel = this.program.kernels[index]!;
    const shaderModule = this.program.modules[kernel.module]!;
    await this.compile(shaderModule);
    const shader = shaderOf(shaderModule);
    const entry = entryNamed(shader, kernel.entry);
    const set = shader.overrides.filter(
      ({ name }) => entry.overrides.includes(name) && Object.hasOwn(kernel.overrides, name),
    );
    const size = workgroupSize(shader, kernel.entry, kernel.overrides);
    const isGiven = ({ name, binding }: Binding): boolean =>
      entry.bindings.includes(name) && !(kernel.epilogue && binding === QUEUE_BINDING);
    const reflected = {
      ...kernel,
      shaderModule,
      code: shaderModule.code,
      shader,
      // A pipeline knows an override by its id where it has one.
      constants: Object.fromEntries(set.map(({ name, id }) => [id ?? name, kernel.overrides[name]!])),
      threads: kernel.threads ?? size,
      workgroupSize: size,
      needed: [...shader.bindings.filter(isGiven), ...entry.textures],
      pipelines: new Map(),
    };
    this.known.set(index, reflected);
    return reflected;
  }

  async reflect(command: LaunchCommand): Promise<ReflectedLaunch> {
    const kernel = await this.kernel(command.kernel);
    const givenFor = ({ group, binding }: Binding | Texture): LaunchBinding | undefined =>
      command.bindings.find((each) => each.group === group && each.binding === binding);
    // A probed form may use bindings that the plain one does not.
    const probed = kernel.shaderModule.probed ? kernel.shader.bindings.filter(givenFor) : [];
    const bindings = [...new Set([...kernel.needed, ...probed])].map((declared): MatchedBinding => {
      const { name, line, group, binding } = declared;
      const given = givenFor(declared);
      if (!given || 'space' in declared !== (given.kind === 'buffer' || given.kind === 'uniform')) {
        const place = placeOf(kernel.shaderModule, line);
        throw badInput(
          `${place.source}:${place.line}: the launch of ${kernel.name} has nothing of that kind for ${name} at group ${group}, binding ${binding}.`,
        );
      }
      const type =
        'space' in declared
          ? declared.space === 'uniform'
            ? 'uniform'
            : declared.writable
              ? 'storage'
              : 'read-only-storage'
          : textureLayout(
              declared,
              this.program.resources[(given as { resource: number }).resource]!,
              this.device.gpu.report.features,
            );
      return { declared, given, slot: { group, binding, type } };
    });
    if (!('resource' in command.blocks)) checkGrid(kernel.name, command.blocks);
    return { ...kernel, command, bindings };
  }

  /** The launch's own pipeline. Give its grid where that is known, since it may pass the device's limit. */
  async plain(launch: ReflectedLaunch, blocks?: Dim3): Promise<Pipeline> {
    const { pipelines } = this.known.get(launch.command.kernel)!;
    const { code, entry, clockFunction } = launch;
    const clocked = clockFunction &&
      blocks &&
      !this.device.gpu.report.software && { code, entry, clockFunction, blocks };
    const key = JSON.stringify([
      launch.bindings.map(({ slot }) => slot),
      (clocked || this.passesLimit(blocks)) && blocks,
    ]);
    if (!pipelines.has(key)) {
      const pipeline = clocked
        ? pipelineWithClock(this.device, clocked, (form, extra) => this.link(launch, form, extra))
        : this.link(launch, launch, [], blocks);
      pipelines.set(key, await pipeline);
    }
    return pipelines.get(key)!;
  }

  private passesLimit(blocks?: Dim3): blocks is Dim3 {
    return blocks !== undefined && Math.max(...blocks) > this.device.capabilities.maxBlocks;
  }

  /** Compiles some form of a launch's kernel, with slots of its own after the launch's. */
  async link(
    launch: ReflectedLaunch,
    form: { code: string; entry: string },
    extra: BindingSlot[],
    blocks?: Dim3,
  ): Promise<Pipeline> {
    const {
      epilogue,
      shaderModule: { source },
    } = launch;
    const wrapped = this.passesLimit(blocks) && withGridInRows(form.code, form.entry, blocks);
    const { code, entry } = wrapped || form;
    const pipeline = await this.device.pipelines.pipeline({
      source: { name: form === launch ? source : `${source}, instrumented`, code },
      entry,
      constants: launch.constants,
      slots: [...launch.bindings.map(({ slot }) => slot), ...extra],
      // The probed form has none.
      epilogue:
        epilogue && code.includes(`fn ${epilogue}(`)
          ? { entry: epilogue, binding: QUEUE_BINDING, byteLength: QUEUE_BYTES }
          : undefined,
    });
    if (!wrapped) return pipeline;
    const rows = inRows(volume(blocks), this.device.capabilities);
    return (resources) => {
      const dispatch = pipeline(resources);
      return (pass, _, offset) => dispatch(pass, rows, offset);
    };
  }
}
