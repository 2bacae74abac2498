import { Failure } from '../profile/errors';
import type { Dim3 } from '../profile/launch';
import type { Survey, SurveyedCommand } from '../profile/survey';
import { isListed } from '../program/launches';
import type {
  BufferRange,
  Kernel,
  Program,
  ShaderModule,
  TextureRegion,
  TextureResource,
} from '../program/program';
import { rowsOf, textureBytes } from '../program/texels';
import { reflect, workgroupSize, type Shader } from './reflect';

/** What running a command showed. */
export interface CommandReading {
  ns?: number;
  /** The time is the mean of several launches that shared a pass. */
  shared?: boolean;
  /** The grid that an indirect launch found. */
  blocks?: Dim3;
  matches?: boolean;
}

const shaders = new WeakMap<ShaderModule, Shader>();

export function shaderOf(module: ShaderModule): Shader {
  if (!shaders.has(module)) shaders.set(module, reflect(module.code));
  return shaders.get(module)!;
}

export function bytesIn({ resources }: Program, part: BufferRange | TextureRegion): number {
  return 'byteLength' in part
    ? part.byteLength
    : rowsOf((resources[part.resource] as TextureResource).format, part.size).byteLength;
}

function threadsOf({ modules }: Program, { threads, module, entry, overrides }: Kernel): Dim3 | undefined {
  try {
    return threads ?? workgroupSize(shaderOf(modules[module]!), entry, overrides);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/**
 * Lists a program's commands, with their times where `readings` has them, by command. The resources' starting
 * contents come first, as one write that took `uploadNs`.
 */
export function surveyOf(program: Program, readings: CommandReading[] = [], uploadNs?: number): Survey {
  const { language, sources, kernels, resources } = program;
  const threads = kernels.map((kernel) => threadsOf(program, kernel));
  const commands = program.commands.flatMap((command, position): SurveyedCommand[] => {
    if (!isListed(command)) return [];
    const { kind, place } = command;
    const { ns, blocks, matches } = readings[position] ?? {};
    if (kind !== 'launch')
      return [{ kind, ns, place, bytes: bytesIn(program, kind === 'read' ? command.from : command.to) }];
    const { kernel, blocks: grid } = command;
    return [
      {
        kind,
        ns,
        place,
        kernel: kernels[kernel]!.name,
        blocks: 'resource' in grid ? blocks : grid,
        threads: threads[kernel],
        matches,
      },
    ];
  });
  const bytes = resources.reduce((sum, resource) => {
    if (resource.kind === 'sampler' || !resource.contents) return sum;
    return sum + (resource.kind === 'buffer' ? resource.byteLength : textureBytes(resource));
  }, 0);
  if (bytes > 0) commands.unshift({ kind: 'write', bytes, ns: uploadNs });
  return { language, commands, sources: sources.length > 1 ? sources : undefined, program };
}
