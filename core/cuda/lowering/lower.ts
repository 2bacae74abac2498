/** Lowers one kernel for one launch's block on one device, by running the passes in their order. */
import type { ProbedCode } from '../../program/probes';
import type { LoweredKernel } from '../abi';
import { CLOCK_FUNCTION, EffectLowering } from './effects';
import { KernelExpander } from './expand';
import { endOf } from './kernel-function';
import { fuse, lowerFloats } from './floats';
import { flowOf } from './flow';
import { limitsOf, planBlock, reasonForRounds, type LoweringJob, type RoundsReason } from './form';
import { isWarpOp, valuesOf, type Region, type SsaGraph, type SsaValue } from './graph';
import { describeShared, layOutMemory } from './layout';
import { markScheduling } from './lockstep';
import { writeModule, type WrittenModule } from './module';
import { emulatedIn, notesOn, traitsOf, type KernelTraits } from './notes';
import { spaceFinder } from './pointers';
import { promote } from './promote';
import { EPILOGUE, epilogueOf, findQueuedSums } from './queued-sums';
import type { BlockPlan } from './scheduler';
import { simplify } from './simplify';
import { SiteTable } from './site-table';
import { structure, type StructuredStatement } from './structure';
import { withUniformBarriers } from './uniformity';
import { unroll } from './unroll';
import { lowerWaits } from './waits';

interface Form
  extends WrittenModule, BlockPlan, Pick<ProbedCode, 'sites' | 'shared' | 'locals'>, KernelTraits {
  reason?: RoundsReason;
}

function waits(value: SsaValue): boolean {
  return value.op === 'barrier' || value.op === 'yield' || isWarpOp(value);
}

/** The kernel in SSA form, while it still has CUDA's pointers, barriers and warps. */
function buildGraph(
  job: LoweringJob,
  plan: BlockPlan,
): { graph: SsaGraph; regions: Region[]; reason?: RoundsReason } {
  const { globals, kernel, target, afterPass } = job;
  const source = globals.module.functions.get(kernel.symbol)!;
  const { code, regions } = new KernelExpander(globals, source, target.threads, plan.probed);
  let graph = promote(code.graph);
  afterPass?.('promote', graph);
  graph = fuse(graph);
  afterPass?.('fuse', graph);
  markScheduling(graph, spaceFinder(graph));
  afterPass?.('lockstep', graph);
  const reason = reasonForRounds(graph, plan, target);
  // Prints are ordered by their places in the source, and each copy of a wait would lengthen every round.
  if (!plan.probed && !target.floats)
    graph = unroll(graph, (value) => value.op === 'print' || (reason !== undefined && waits(value)));
  afterPass?.('unroll', graph);
  return { graph, regions, reason };
}

function lowerForm(job: LoweringJob, probed: boolean): Form {
  const { globals, kernel, target, afterPass } = job;
  const plan = planBlock(target, probed);
  const built = buildGraph(job, plan);
  let { graph, reason } = built;
  const values = valuesOf(graph);

  const memory = layOutMemory(graph, built.regions, job, plan.threadsPerInvocation);
  const shared = built.regions.filter(({ space }) => space === 'shared');
  const variables = probed ? shared.map((region) => describeShared(globals, graph, region)) : [];
  const spacesOf = spaceFinder(graph);
  const sites = new SiteTable(graph, shared, spacesOf);
  const queued = probed ? new Map<SsaValue, number>() : findQueuedSums(graph, spacesOf);
  const traits = traitsOf(values, spacesOf, queued);
  const effects = new EffectLowering(graph, {
    memory,
    sites,
    spacesOf,
    queued,
    subgroupSize: target.subgroupSize,
  });
  effects.run();
  graph = simplify(graph);
  afterPass?.('effects', graph);
  lowerFloats(graph, target);
  afterPass?.('floats', graph);

  const direct = (): StructuredStatement[] | undefined =>
    withUniformBarriers(structure(flowOf(graph)), probed);
  if (!reason && values.some(({ op }) => op === 'barrier') && !direct()) reason = 'barriers';
  const { heapBarriers, ranks } = effects;
  lowerWaits(graph, {
    resumable: reason !== undefined,
    threads: plan.threads,
    memory,
    sites,
    heapBarriers,
    ranks,
  });
  afterPass?.('waits', graph);

  const rounds = reason && {
    warps: values.some(isWarpOp),
    shuffles: values.some(({ op }) => op === 'shuffle'),
    passesThroughHeap: heapBarriers.size > 0,
  };
  const sharedLimit = limitsOf(target).maxComputeWorkgroupStorageSize;
  const written = writeModule(reason ? structure(flowOf(graph)) : direct()!, {
    ...{ kernel, plan, memory, rounds, sharedLimit },
    epilogue: queued.size > 0 ? epilogueOf(queued) : undefined,
    watched: target.floats === 'watched',
  });
  return {
    ...written,
    ...plan,
    ...traits,
    reason,
    sites: sites.sites,
    locals: sites.locals,
    shared: variables,
  };
}

function probedCode(job: LoweringJob): ProbedCode {
  const { globals, kernel } = job;
  const { code, sites, shared, locals, invocations, threadsPerInvocation } = lowerForm(job, true);
  const { source, line } = endOf(globals, globals.module.functions.get(kernel.symbol)!) ?? kernel.place;
  return { code, sites, shared, locals, invocations, threadsPerInvocation, end: { source, line } };
}

export function lowerKernel(job: LoweringJob): LoweredKernel {
  const { kernel, target } = job;
  const plain = lowerForm(job, false);
  const emulated = emulatedIn(kernel, plain, target);
  const lines = plain.lines.map(({ place }) => (place ? { source: place.source, line: place.line } : null));
  return {
    module: {
      source: kernel.place.source!,
      code: plain.code,
      map: { lines, names: plain.names },
      // A watched form only ever stands in for the plain one.
      probed: target.floats === 'watched' ? undefined : probedCode(job),
    },
    kernel: {
      name: kernel.name,
      entry: 'main',
      overrides: {},
      threads: target.threads,
      ...(plain.readsClock && { clockFunction: CLOCK_FUNCTION }),
      ...(plain.queuesSums && { epilogue: EPILOGUE }),
      ...(emulated.length > 0 && { emulated }),
    },
    hasFloats: plain.hasFloats,
    notes: notesOn(kernel, plain, target),
  };
}
