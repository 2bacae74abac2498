/** Settles a built-in kernel's size and launch shape: what was asked for, within what the device allows. */
import { badInput } from '../profile/errors';
import { formatCount } from '../profile/format';
import type { Note } from '../profile/profile';
import type { WorkloadTarget } from '../profile/request';
import type { Capabilities } from './plan';
import type { Variant } from './workload';

/** The widest block that the unrolled trees cover. */
const MOST_THREADS = 1024;

export function checkCount(what: string, count: number, most: number, limit: string): number {
  if (!Number.isInteger(count) || count < 1) {
    throw badInput(`The ${what} must be a whole number from 1 up, not ${count}.`);
  }
  if (count > most) {
    throw badInput(
      `The ${what} is ${formatCount(count)}, but ${limit} is ${formatCount(most)}. Choose ${formatCount(most)} or less.`,
    );
  }
  return count;
}

export function sizeOf(target: Pick<WorkloadTarget, 'n'>, variant: Variant, most: number): number {
  return checkCount('size', target.n ?? variant.defaults.n, most, "this workload's limit");
}

/** A default that exceeds the device adapts, with a note. */
export function adaptThreads(wanted: number, device: Capabilities, notes: Note[], where = 'a block'): number {
  if (wanted <= device.maxThreads) return wanted;
  notes.push({
    id: 'adapted-launch',
    level: 'info',
    message: `The original launches ${formatCount(wanted)} threads ${where}. This device allows ${formatCount(device.maxThreads)}, so that many are used.`,
  });
  return device.maxThreads;
}

export function threadsOf(
  target: WorkloadTarget,
  variant: Variant,
  device: Capabilities,
  notes: Note[],
  onHardware = 256,
): number {
  if (target.threads === undefined) {
    const fitted = Math.min(device.software ? 64 : onHardware, device.maxThreads);
    return adaptThreads(variant.defaults.threads ?? fitted, device, notes);
  }
  const most = Math.min(device.maxThreads, MOST_THREADS);
  const limit = "this device's limit for a block (maxComputeInvocationsPerWorkgroup)";
  return checkCount('thread count', target.threads, most, limit);
}

/** The blocks asked for, or the variant's own; nothing where they are to be fitted. */
export function blocksOf(target: WorkloadTarget, variant: Variant, device: Capabilities): number | undefined {
  const blocks = target.blocks ?? variant.defaults.blocks;
  const limit = "this device's limit for a dispatch (maxComputeWorkgroupsPerDimension)";
  return blocks === undefined ? undefined : checkCount('block count', blocks, device.maxBlocks, limit);
}

/**
 * Blocks for a grid-stride loop that could use `wanted` of them. WebGPU does not say how many multiprocessors
 * a card has, so hardware gets enough blocks to keep any card busy to the end. A CPU wants few.
 */
export function fittedBlocks(wanted: number, device: Capabilities): number {
  return Math.max(1, Math.min(Math.ceil(wanted), device.software ? 32 : 8192));
}

/** The overrides that the built-in shaders share. */
export function blockOverrides(threads: number, device: Capabilities): Record<string, number> {
  return { THREADS: threads, SUBGROUPS: Math.ceil(threads / device.minSubgroupSize) };
}
