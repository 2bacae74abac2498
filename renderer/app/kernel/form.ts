/** What the form for a user's kernel offers, by reflection, and how it changes the kernel's options. */
import { optionsInComments } from '../../../core/options';
import { Failure, type Diagnostic } from '../../../core/profile/errors';
import type {
  BufferOption,
  FileName,
  KernelOptions,
  RunParameters,
  TextureOption,
} from '../../../core/profile/request';
import type { Language } from '../../../core/profile/source';
import type { Callable } from '../../../core/program/callable';
import { reflect, type Binding, type Shader, type Texture } from '../../../core/wgsl/reflect';
import { firstFields } from '../../../core/wgsl/slots';
import type { DeclaredBuffer } from '../../../core/workloads/custom/files';

/** A longer run of fields is better filled from a file. */
const MOST_FIELDS = 32;

export interface Settable {
  name: string;
  type: string;
  /** Its value when it is not set; absent where it must be. */
  fallback?: string;
}

/** A WGSL binding, or a CUDA function's pointer or tensor. */
export type FormBuffer = DeclaredBuffer & { writable: boolean; isTensor?: boolean };

export interface ReflectedKernel {
  shader: Shader;
  comments: Omit<RunParameters, 'kernel'> & { kernel: KernelOptions<FileName> };
  /** Overrides, then the fields of parameter buffers. */
  settables: Settable[];
  /** The buffers that are filled as a whole. */
  buffers: Binding[];
  /** Without the samplers, which have nothing to set. */
  textures: Texture[];
}

/** A uniform or a read-only struct that is small enough to be set field by field. */
function isParameters(binding: Binding): boolean {
  const { writable, space, type, minBytes } = binding;
  const fixed = !writable && type.size >= minBytes && (space === 'uniform' || type.kind !== 'array');
  return fixed && firstFields(binding, MOST_FIELDS + 1).length <= MOST_FIELDS;
}

/** Nothing while the text cannot be read. */
export function readKernel(code: string): ReflectedKernel | undefined {
  try {
    const shader = reflect(code);
    const comments = optionsInComments(code);
    const bindings = shader.bindings.filter(({ name }) =>
      shader.entries.some((entry) => entry.bindings.includes(name)),
    );
    const overrides = shader.overrides.map(({ name, scalar, required, default: value }) => ({
      name,
      type: `override of ${scalar}`,
      fallback: required ? undefined : String(value ?? 'derived'),
    }));
    const fields = bindings
      .filter(isParameters)
      .flatMap((binding) => firstFields(binding, MOST_FIELDS))
      .map(({ path, scalar }) => ({ name: path, type: scalar, fallback: '0' }));
    const textures = shader.entries.flatMap((entry) => entry.textures);
    return {
      shader,
      comments: { ...comments, kernel: comments.kernel ?? {} },
      settables: [...overrides, ...fields],
      buffers: bindings.filter((binding) => !isParameters(binding)),
      textures: textures.filter(
        (each) => each.texture.kind !== 'sampler' && named(textures, each.name) === each,
      ),
    };
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** A file's `// gridfold:` options, and what is wrong with them, which the compiler does not say. */
export function readComments(
  code: string,
  language?: Language,
): { options: RunParameters; problems: Diagnostic[] } {
  try {
    return { options: optionsInComments(code, language), problems: [] };
  } catch (error) {
    if (error instanceof Failure) return { options: {}, problems: error.diagnostics };
    throw error;
  }
}

/** The line that says which built-in kernel a file is a copy of, and how it is launched. */
const COPY_COMMENT = /^\/\/[ \t]*gridfold:.*--workload\b.*/m;

export function copyComment(code: string): string | undefined {
  return COPY_COMMENT.exec(code)?.[0];
}

export function readCopyComment(code: string): RunParameters | undefined {
  const { options } = readComments(code);
  return options.workload ? options : undefined;
}

export function withCopyComment(code: string, comment: string): string {
  const ending = code.includes('\r\n') ? '\r\n' : '\n';
  return COPY_COMMENT.test(code) ? code.replace(COPY_COMMENT, () => comment) : comment + ending + code;
}

export function named<Item extends { name: string }>(
  items: Item[] | undefined,
  name: string,
): Item | undefined {
  return items?.find((item) => item.name === name);
}

/** The list with the item of this name replaced, or removed. */
export function withNamed<Item extends { name: string }>(
  items: Item[] = [],
  name: string,
  item: Item | undefined,
): Item[] {
  return [...items.filter((each) => each.name !== name), ...(item ? [item] : [])];
}

/** A buffer whose contents alone were chosen in the form keeps the length that its comment gives. */
function withCount(option: BufferOption, commented: BufferOption<FileName> | undefined): BufferOption {
  if ('file' in option || option.count || !commented || 'file' in commented) return option;
  return { ...option, count: commented.count };
}

/** The same for a texture. */
function withSize(option: TextureOption, commented: TextureOption<FileName> | undefined): TextureOption {
  if ('file' in option || option.size || !commented || 'file' in commented) return option;
  return { ...option, size: commented.size };
}

/**
 * The options less those for things that the text no longer has. The form keeps them all, so that a name retyped
 * or an edit undone finds its values again.
 */
export function optionsThatApply(code: string, options: KernelOptions): KernelOptions {
  const kernel = readKernel(code);
  if (!kernel) return options;
  const { shader, comments, settables, buffers, textures } = kernel;
  const chained = shader.entries.length > 1;
  return {
    ...options,
    blocks: chained ? undefined : options.blocks,
    passes: options.passes?.filter(({ entry }) => chained && named(shader.entries, entry)),
    set: options.set?.filter(({ name }) => named(settables, name)),
    buffers: options.buffers
      ?.filter(({ name }) => named(buffers, name))
      .map((option) => withCount(option, named(comments.kernel.buffers, option.name))),
    textures: options.textures
      ?.filter(({ name }) => named(textures, name))
      .map((option) => withSize(option, named(comments.kernel.textures, option.name))),
    expect: options.expect?.filter(({ name }) => named(buffers, name)),
    print: options.print?.filter((name) => named(shader.bindings, name)),
  };
}

/** The same for a call of a CUDA function, which gets small sizes for whatever is left empty. */
export function callOptionsThatApply(
  code: string,
  options: KernelOptions,
  callable?: Callable,
): KernelOptions {
  const commented = readComments(code, 'cuda').options.kernel;
  const takes =
    (...kinds: string[]) =>
    ({ name }: { name: string }): boolean =>
      !callable || kinds.includes(named(callable.arguments, name)?.kind ?? (callable.result ? 'result' : ''));
  return {
    ...options,
    ...(callable &&
      callable.role !== 'kernel' && { blocks: undefined, threads: undefined, shared: undefined }),
    set: options.set?.filter(takes('value')),
    buffers: options.buffers
      ?.filter(takes('buffer', 'tensor'))
      .map((option) => withCount(option, named(commented?.buffers, option.name))),
    expect: options.expect?.filter(takes('buffer', 'tensor', 'result')),
    print: undefined,
    guess: true,
  };
}
