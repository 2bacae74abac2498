/** Which entry points of a user's kernel run, and with how many blocks and threads. */
import { evaluateDimensions } from '../../options';
import { badInput, choices } from '../../profile/errors';
import { volume } from '../../profile/launch';
import type { Formula, KernelOptions } from '../../profile/request';
import { refuseUnsupported, workgroupSize, type EntryPoint, type Shader } from '../../wgsl/reflect';
import type { Capabilities, PassPlan } from '../plan';
import { checkCount } from '../shape';
import type { KernelSettings } from './settings';

export interface RequestedPass {
  entry: EntryPoint;
  blocks?: Formula;
}

export function requestedPasses({ entries }: Shader, { passes, blocks }: KernelOptions): RequestedPass[] {
  const names = entries.map(({ name }) => name);
  if (entries.length === 0) {
    throw badInput(
      'The shader has no compute entry point. Mark a function with @compute and @workgroup_size.',
    );
  }
  if (!passes?.length && entries.length > 1) {
    throw badInput(
      `The shader has several entry points: ${names.join(', ')}. Say which to run, in order, in the form or with --pass ENTRY:BLOCKS.`,
    );
  }
  return (passes?.length ? passes : [{ entry: names[0], blocks }]).map((pass) => {
    const entry = entries.find(({ name }) => name === pass.entry);
    if (!entry)
      throw badInput(`The shader has no compute entry point named ${pass.entry}. ${choices(names)}`);
    refuseUnsupported(entry);
    return { entry, blocks: pass.blocks };
  });
}

/** The override that `--threads` stands for: the one that is, by itself, a workgroup size. */
export function threadsOverride(passes: RequestedPass[]): string {
  const sized = passes.find(({ entry }) => !entry.literalSize)?.entry;
  if (!sized) {
    throw badInput(
      `--threads cannot change ${passes[0]!.entry.name}, whose workgroup size is a literal. ` +
        'Edit its @workgroup_size, or make the size an override.',
    );
  }
  if (sized.sizeOverride) return sized.sizeOverride;
  throw badInput(
    `--threads cannot tell how to shape the workgroup of ${sized.name}. Set its overrides with --set.`,
  );
}

export function planPass(
  shader: Shader,
  { entry, blocks }: RequestedPass,
  settings: KernelSettings,
  device: Capabilities,
): PassPlan {
  const given = Object.entries(settings.overrides).filter(([name]) => entry.overrides.includes(name));
  const overrides = Object.fromEntries(given);
  const threads = workgroupSize(shader, entry.name, overrides);
  const threadLimit = "this device's limit for a block (maxComputeInvocationsPerWorkgroup)";
  checkCount(`thread count of ${entry.name}`, volume(threads), device.maxThreads, threadLimit);
  const dimensions = evaluateDimensions(blocks!, settings.scope);
  const blockLimit = "this device's limit for one dimension (maxComputeWorkgroupsPerDimension)";
  checkCount(`block count of ${entry.name}`, Math.max(...dimensions), device.maxBlocks, blockLimit);
  return { entry: entry.name, blocks: dimensions, overrides };
}
