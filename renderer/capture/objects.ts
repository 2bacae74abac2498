/**
 * WebGPU's objects do not say what they were made from, so the hook keeps that from the page's start, whether or not
 * it is recording. It also lets whatever a launch can bind be copied from.
 */
import { observe, withMembers, wrap } from './wrap';

interface PipelineOrigin {
  module: GPUShaderModule;
  entry?: string;
  constants: Record<string, number>;
}

export interface ViewOrigin {
  texture: GPUTexture;
  descriptor: GPUTextureViewDescriptor;
}

type GroupEntry =
  | { kind: 'buffer'; buffer: GPUBuffer; offset: number; size: number; dynamicIndex: number }
  | ({ kind: 'texture' } & ViewOrigin)
  | { kind: 'sampler'; sampler: GPUSampler }
  | { kind: 'external' };

export type Memory = GPUBuffer | GPUTexture;

export const shaderCode = new WeakMap<GPUShaderModule, string>();
export const pipelineOrigins = new WeakMap<GPUComputePipeline, PipelineOrigin>();
export const samplerOrigins = new WeakMap<GPUSampler, GPUSamplerDescriptor>();
/** By binding number. */
export const groupEntries = new WeakMap<GPUBindGroup, Map<number, GroupEntry>>();
/** The render pipelines whose shaders may write to storage. */
export const writingPipelines = new WeakSet<GPURenderPipeline>();

const viewOrigins = new WeakMap<GPUTextureView, ViewOrigin>();
/** The numbers of the bindings that take dynamic offsets, in the order of those offsets. */
const dynamicBindings = new WeakMap<GPUBindGroupLayout, number[]>();
/** The layouts of the groups of a pipeline layout, or of a pipeline that was given one. */
const groupLayouts = new WeakMap<object, (GPUBindGroupLayout | null | undefined)[]>();
/** The usage that the page asked for, which is what it must see. */
const askedUsages = new WeakMap<Memory, number>();

const SAMPLER_MEMBERS = [
  'addressModeU',
  'addressModeV',
  'addressModeW',
  'magFilter',
  'minFilter',
  'mipmapFilter',
  'lodMinClamp',
  'lodMaxClamp',
  'compare',
  'maxAnisotropy',
] as const;
const VIEW_MEMBERS = [
  'format',
  'dimension',
  'aspect',
  'baseMipLevel',
  'mipLevelCount',
  'baseArrayLayer',
  'arrayLayerCount',
  'swizzle',
] as const;

/** A copy, since a page may change its descriptor and use it again. */
function copyOf<Descriptor>(
  descriptor: Descriptor | undefined,
  members: readonly (keyof Descriptor)[],
): Descriptor {
  return Object.fromEntries(members.map((name) => [name, descriptor?.[name] ?? undefined])) as Descriptor;
}

export function viewOf(view: GPUTexture | GPUTextureView): ViewOrigin {
  return view instanceof GPUTexture ? { texture: view, descriptor: {} } : viewOrigins.get(view)!;
}

export function isBindable({ usage }: Pick<GPUBufferDescriptor, 'usage'>): boolean {
  return Boolean(usage & (GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.INDIRECT));
}

function copyableTextureUsage(usage: number): number {
  const bindable = usage & (GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING);
  return bindable ? usage | GPUTextureUsage.COPY_SRC : usage;
}

function entryOf(resource: GPUBindingResource, dynamicIndex: number): GroupEntry {
  if (resource instanceof GPUSampler) return { kind: 'sampler', sampler: resource };
  if (resource instanceof GPUExternalTexture) return { kind: 'external' };
  if (resource instanceof GPUTexture || resource instanceof GPUTextureView)
    return { kind: 'texture', ...viewOf(resource) };
  const {
    buffer,
    offset = 0,
    size,
  }: GPUBufferBinding = resource instanceof GPUBuffer ? { buffer: resource } : resource;
  const start = Math.trunc(offset);
  return {
    kind: 'buffer',
    buffer,
    offset: start,
    size: Math.trunc(size ?? buffer.size - start),
    dynamicIndex,
  };
}

function hideAddedUsage(prototype: Memory): void {
  const { get } = Object.getOwnPropertyDescriptor(prototype, 'usage')!;
  Object.defineProperty(prototype, 'usage', {
    get(this: Memory) {
      return askedUsages.get(this) ?? get!.call(this);
    },
  });
}

function hookMemory(onZeroed: (memory: Memory) => void): void {
  const device = GPUDevice.prototype;
  wrap(device, 'createBuffer', ({ args: [descriptor], proceed }) => {
    if (!descriptor || !isBindable(descriptor)) return proceed();
    const buffer = proceed([withMembers(descriptor, { usage: descriptor.usage | GPUBufferUsage.COPY_SRC })]);
    askedUsages.set(buffer, descriptor.usage);
    if (!descriptor.mappedAtCreation) onZeroed(buffer);
    return buffer;
  });
  wrap(device, 'createTexture', ({ args: [descriptor], proceed }) => {
    if (descriptor?.usage === undefined) return proceed();
    const texture = proceed([withMembers(descriptor, { usage: copyableTextureUsage(descriptor.usage) })]);
    askedUsages.set(texture, descriptor.usage);
    onZeroed(texture);
    return texture;
  });
  wrap(GPUCanvasContext.prototype, 'configure', ({ args: [configuration], proceed }) => {
    if (configuration?.usage === undefined) return proceed();
    return proceed([withMembers(configuration, { usage: copyableTextureUsage(configuration.usage) })]);
  });
  hideAddedUsage(GPUBuffer.prototype);
  hideAddedUsage(GPUTexture.prototype);
}

/** Has `note` see each pipeline, whether it is made at once or later. It reads the descriptor at once. */
function observePipelines<Descriptor extends GPUPipelineDescriptorBase, Pipeline extends GPUPipelineBase>(
  method: 'createComputePipeline' | 'createRenderPipeline',
  note: (descriptor: Descriptor, made: Promise<unknown>) => (pipeline: Pipeline) => void,
): void {
  type Maker = Record<string, (descriptor: Descriptor) => Pipeline | Promise<Pipeline>>;
  for (const name of [method, `${method}Async`]) {
    wrap(GPUDevice.prototype as unknown as Maker, name, ({ args: [descriptor], proceed }) => {
      const made = proceed();
      const layouts = groupLayouts.get(Object(descriptor.layout));
      const keep = note(descriptor, Promise.resolve(made));
      const finish = (pipeline: Pipeline): Pipeline => {
        keep(pipeline);
        if (layouts) groupLayouts.set(pipeline, layouts);
        return pipeline;
      };
      return made instanceof GPUComputePipeline || made instanceof GPURenderPipeline
        ? finish(made as Pipeline)
        : (made as Promise<Pipeline>).then(finish);
    });
  }
}

function hookPipelines(onCompiling: (done: Promise<unknown>) => void): void {
  const device = GPUDevice.prototype;
  observe(device, 'createShaderModule', (module, [{ code }]) => shaderCode.set(module, String(code)));
  observe(device, 'createPipelineLayout', (layout, [{ bindGroupLayouts }]) =>
    groupLayouts.set(layout, [...bindGroupLayouts]),
  );
  observePipelines<GPUComputePipelineDescriptor, GPUComputePipeline>(
    'createComputePipeline',
    ({ compute }, made) => {
      const origin = {
        module: compute.module,
        entry: compute.entryPoint,
        constants: { ...compute.constants },
      };
      onCompiling(made);
      return (pipeline) => pipelineOrigins.set(pipeline, origin);
    },
  );
  observePipelines<GPURenderPipelineDescriptor, GPURenderPipeline>('createRenderPipeline', ({ fragment }) => {
    const mayWrite = /read_write|texture_storage/.test((fragment && shaderCode.get(fragment.module)) ?? '');
    return (pipeline) => mayWrite && writingPipelines.add(pipeline);
  });
  // A pipeline gives a new object for a layout that it was made with.
  for (const prototype of [GPUComputePipeline.prototype, GPURenderPipeline.prototype] as GPUPipelineBase[]) {
    observe(prototype, 'getBindGroupLayout', (layout, [index], pipeline) => {
      const original = groupLayouts.get(pipeline)?.[index];
      if (original) dynamicBindings.set(layout, dynamicBindings.get(original) ?? []);
    });
  }
}

interface ObjectListener {
  /** A new buffer or texture that holds zeros. */
  onZeroed(memory: Memory): void;
  onCompiling(done: Promise<unknown>): void;
}

export function hookObjects({ onZeroed, onCompiling }: ObjectListener): void {
  hookMemory(onZeroed);
  hookPipelines(onCompiling);
  const device = GPUDevice.prototype;
  observe(device, 'createSampler', (sampler, [descriptor]) =>
    samplerOrigins.set(sampler, copyOf(descriptor, SAMPLER_MEMBERS)),
  );
  observe(GPUTexture.prototype, 'createView', (view, [descriptor], texture) => {
    viewOrigins.set(view, { texture, descriptor: copyOf(descriptor, VIEW_MEMBERS) });
  });
  observe(device, 'createBindGroupLayout', (layout, [{ entries }]) => {
    const dynamic = [...entries]
      .filter(({ buffer }) => buffer?.hasDynamicOffset)
      .map(({ binding }) => Number(binding));
    dynamicBindings.set(
      layout,
      dynamic.sort((a, b) => a - b),
    );
  });
  observe(device, 'createBindGroup', (group, [{ layout, entries }]) => {
    const dynamic = dynamicBindings.get(layout) ?? [];
    const bound = new Map<number, GroupEntry>();
    for (const { binding, resource } of entries)
      bound.set(Number(binding), entryOf(resource, dynamic.indexOf(Number(binding))));
    groupEntries.set(group, bound);
  });
}
