import { badInput, Failure, messageOf, type Diagnostic } from '../../core/profile/errors';
import type { Dim3 } from '../../core/profile/launch';
import type { Source } from '../../core/profile/source';
import { preprocessorAdvice } from '../../core/program/preprocessor';
import { firstParagraph, type Gpu } from './gpu';

const KEPT = 64;

export type TextureLayout = Pick<GPUBindGroupLayoutEntry, 'texture' | 'storageTexture' | 'sampler'>;

export interface BindingSlot {
  group: number;
  binding: number;
  type: GPUBufferBindingType | TextureLayout;
  /** Where set, the binding is a window of this many bytes that each dispatch places anew. */
  window?: number;
}

export interface PipelineSpec {
  source: Source;
  entry: string;
  constants: Record<string, number>;
  slots: BindingSlot[];
  /** An entry point that follows each dispatch with one workgroup, and a buffer in group 0 that only the two use. */
  epilogue?: { entry: string; binding: number; byteLength: number };
}

/** A grid, or the place in a buffer where the GPU finds one. */
export type DispatchSize = Dim3 | { buffer: GPUBuffer; offset: number };

/** Encodes one dispatch. `offset` places the window of the one slot that may have one. */
export type Dispatch = (pass: GPUComputePassEncoder, blocks: DispatchSize, offset?: number) => void;

/** A compiled entry point. It binds one resource to each of its slots. */
export type Pipeline = (resources: GPUBindingResource[]) => Dispatch;

function kept<Value>(cache: Map<string, Value>, key: string, value: Value): Value {
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > KEPT) cache.delete(cache.keys().next().value!);
  return value;
}

function groupsOf(slots: BindingSlot[]): BindingSlot[][] {
  const length = Math.max(-1, ...slots.map(({ group }) => group)) + 1;
  return Array.from({ length }, (_, group) => slots.filter((slot) => slot.group === group));
}

/** A note, such as the chain of causes of a uniformity error, joins the message that it follows. */
function diagnosticsOf(code: string, messages: readonly GPUCompilationMessage[]): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const { type, message, lineNum, linePos, length } of messages) {
    const [line, column, last] = [Math.max(lineNum, 1), Math.max(linePos, 1), diagnostics.at(-1)];
    const lacking = /^extension '(\w+)' is not allowed/.exec(message)?.[1];
    const text = lacking
      ? `this device does not have the extension ${lacking}. Choose another device.`
      : ((type === 'error' ? preprocessorAdvice(code, line) : undefined) ?? message);
    if (type !== 'info') diagnostics.push({ severity: type, message: text, line, column, length });
    else if (last) last.message += `\n  line ${line}: ${message}`;
  }
  return diagnostics;
}

function compileFailure({ name }: Source, diagnostics: Diagnostic[]): Failure {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const lines = errors.map(({ line, column, message }) => `${name}:${line}:${column}: ${message}`);
  return new Failure('input', lines.join('\n'), diagnostics);
}

/** Compiles shaders, and keeps the latest. */
export class Pipelines {
  private readonly modules = new Map<string, { module: GPUShaderModule; diagnostics: Diagnostic[] }>();
  private readonly linked = new Map<string, Pipeline>();
  /** Every epilogue leaves it as it found it, so all share one. */
  private scratch?: GPUBuffer;

  constructor(private readonly gpu: Gpu) {}

  private async compile(code: string): Promise<{ module: GPUShaderModule; diagnostics: Diagnostic[] }> {
    const known = this.modules.get(code);
    if (known) return known;
    const { device } = this.gpu;
    // The compiler's messages say it better than the validation error does.
    device.pushErrorScope('validation');
    // Without this, Metal may reorder sums and assume that no float is NaN. Other back ends ignore it.
    const descriptor = { code, strictMath: true };
    const module = device.createShaderModule(descriptor);
    device.popErrorScope().catch(() => null);
    const { messages } = await this.gpu.wait(module.getCompilationInfo(), 'compiler');
    const diagnostics = diagnosticsOf(code, messages);
    return kept(this.modules, code, { module, diagnostics });
  }

  async diagnostics({ code }: Source): Promise<Diagnostic[]> {
    return (await this.compile(code)).diagnostics;
  }

  /** Throws the compiler's errors, each at its line and column. */
  async module(source: Source): Promise<GPUShaderModule> {
    const { module, diagnostics } = await this.compile(source.code);
    if (diagnostics.some(({ severity }) => severity === 'error')) throw compileFailure(source, diagnostics);
    return module;
  }

  async pipeline(spec: PipelineSpec): Promise<Pipeline> {
    const key = JSON.stringify(spec);
    return kept(this.linked, key, this.linked.get(key) ?? (await this.link(spec)));
  }

  private async link({ source, entry, constants, slots: given, epilogue }: PipelineSpec): Promise<Pipeline> {
    const { gpu } = this;
    const { device } = gpu;
    const module = await this.module(source);
    const slots: BindingSlot[] = epilogue
      ? [...given, { group: 0, binding: epilogue.binding, type: 'storage' }]
      : given;
    const groups = groupsOf(slots);
    const layouts: GPUBindGroupLayout[] = [];
    const [pipeline, after] = await gpu.checked(`run ${source.name}`, () => {
      if (epilogue)
        this.scratch ??= device.createBuffer({ size: epilogue.byteLength, usage: GPUBufferUsage.STORAGE });
      for (const group of groups) {
        const entries = group.map(({ binding, type, window }) => ({
          binding,
          visibility: GPUShaderStage.COMPUTE,
          ...(typeof type === 'string' ? { buffer: { type, hasDynamicOffset: window !== undefined } } : type),
        }));
        layouts.push(device.createBindGroupLayout({ entries }));
      }
      const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
      const compiled = [entry, ...(epilogue ? [epilogue.entry] : [])].map((entryPoint) =>
        device.createComputePipelineAsync({ layout, compute: { module, entryPoint, constants } }),
      );
      return gpu.wait(
        Promise.all(compiled).catch((error: unknown) => {
          throw badInput(`The device could not run ${source.name}: ${firstParagraph(messageOf(error))}`);
        }),
        'compiler',
      );
    });

    return (resources) => {
      const bound = groups.map((group, index) => ({
        windowed: group.some(({ window }) => window !== undefined),
        group: device.createBindGroup({
          layout: layouts[index]!,
          entries: group.map((slot) => {
            const resource = given.includes(slot) ? resources[given.indexOf(slot)]! : this.scratch!;
            const windowed = { buffer: resource as GPUBuffer, size: slot.window };
            return { binding: slot.binding, resource: resource instanceof GPUBuffer ? windowed : resource };
          }),
        }),
      }));
      return (pass, blocks, offset = 0) => {
        pass.setPipeline(pipeline!);
        bound.forEach(({ group, windowed }, index) =>
          pass.setBindGroup(index, group, windowed ? [offset] : []),
        );
        if ('buffer' in blocks) pass.dispatchWorkgroupsIndirect(blocks.buffer, blocks.offset);
        else pass.dispatchWorkgroups(...blocks);
        if (!after) return;
        pass.setPipeline(after);
        pass.dispatchWorkgroups(1);
      };
    };
  }
}
