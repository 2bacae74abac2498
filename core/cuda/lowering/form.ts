/** Chooses how a block's threads run: how many an invocation carries, and whether they must run in rounds. */
import { volume } from '../../profile/launch';
import { WARP_SIZE, type DeviceKernel, type LoweringTarget } from '../abi';
import { roundUp } from '../ir/syntax';
import type { ModuleGlobals } from './globals';
import { isWarpOp, valuesOf, type SsaGraph } from './graph';
import { meetsAcrossBranches, ordersMemory } from './lockstep';
import type { BlockPlan } from './scheduler';

const DEFAULT_LIMITS = {
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupStorageSize: 16_384,
};

export interface LoweringJob {
  globals: ModuleGlobals;
  kernel: DeviceKernel;
  target: LoweringTarget;
  /** Sees the graph after each pass. Tests verify it there. */
  afterPass?: (pass: string, graph: SsaGraph) => void;
}

/** Why a kernel takes the resumable form. */
export type RoundsReason = 'spins' | 'size' | 'warps' | 'barriers';

export function limitsOf({ limits }: LoweringTarget): typeof DEFAULT_LIMITS {
  return { ...DEFAULT_LIMITS, ...limits };
}

/** An invocation's threads are a whole number of warps apart, so that a warp's lanes stay side by side. */
export function planBlock(target: LoweringTarget, probed: boolean): BlockPlan {
  const limits = limitsOf(target);
  const threads = volume(target.threads);
  const threadsPerInvocation = Math.ceil(
    threads / Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
  );
  return {
    threads,
    threadsPerInvocation,
    invocations: threadsPerInvocation === 1 ? threads : roundUp(threads / threadsPerInvocation, WARP_SIZE),
    probed,
  };
}

/** For a graph whose scheduling is marked. Whether WGSL accepts its barriers shows only once it is structured. */
export function reasonForRounds(
  graph: SsaGraph,
  { threadsPerInvocation, probed }: BlockPlan,
  { subgroupSize }: LoweringTarget,
): RoundsReason | undefined {
  const values = valuesOf(graph);
  const has = (op: string): boolean => values.some((value) => value.op === op);
  if (has('yield')) return 'spins';
  if (has('barrier') && threadsPerInvocation > 1) return 'size';
  // Probes keep their own records between lanes, which only real barriers order.
  const warpsAreSubgroups =
    subgroupSize?.min === WARP_SIZE &&
    subgroupSize.max === WARP_SIZE &&
    !(probed && values.some(ordersMemory));
  return values.some(isWarpOp) && (!warpsAreSubgroups || meetsAcrossBranches(graph)) ? 'warps' : undefined;
}
