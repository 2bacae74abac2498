/** Lowers one kernel for one launch's block on one device, by running the passes in their order. */
import type { ProbedCode } from '../../program/probes';
import { WARP_SIZE, type LoweredKernel } from '../abi';
import { SiteTable } from './accesses';
import { CLOCK_FUNCTION, EffectLowering } from './effects';
import { endOf, KernelExpander } from './expand';
import { flowOf } from './flow';
import { limitsOf, planBlock, reasonForRounds, type LoweringJob, type RoundsReason } from './form';
import { isWarpOp, valuesOf, type Region, type SsaGraph, type SsaValue } from './graph';
import { describeShared, layOutMemory } from './layout';
import { markScheduling } from './lockstep';
import { writeModule, type WrittenModule } from './module';
import { notesOn, type KernelTraits } from './notes';
import { spaceFinder } from './pointers';
import { promote } from './promote';
import type { BlockPlan } from './scheduler';
import { simplify } from './simplify';
import { structure } from './structure';
import { barriersAreUniform } from './uniformity';
import { unroll } from './unroll';
import { lowerWaits } from './waits';

interface Form extends WrittenModule, BlockPlan, Pick<ProbedCode, 'sites' | 'shared'> {
  traits: KernelTraits;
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
  markScheduling(graph, spaceFinder(graph));
  afterPass?.('lockstep', graph);
  const reason = reasonForRounds(graph, plan, target);
  // Prints are ordered by their places in the source, and each copy of a wait would lengthen every round.
  if (!plan.probed)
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

  const memory = layOutMemory(graph, built.regions, job, plan.turns);
  const shared = built.regions.filter(({ space }) => space === 'shared');
  const variables = probed ? shared.map((region) => describeShared(globals, graph, region)) : [];
  const sites = new SiteTable();
  const subgroups = (target.subgroupSize?.max ?? Infinity) <= WARP_SIZE;
  const effects = new EffectLowering(graph, {
    memory,
    sites,
    shared,
    spacesOf: spaceFinder(graph),
    subgroups,
  });
  effects.run();
  graph = simplify(graph);
  afterPass?.('effects', graph);

  if (!reason && values.some(({ op }) => op === 'barrier') && !barriersAreUniform(structure(flowOf(graph))))
    reason = 'barriers';
  const { heapBarriers, ranks } = effects;
  lowerWaits(graph, { resumable: reason !== undefined, sites, heapBarriers, ranks });
  afterPass?.('waits', graph);

  const rounds = reason && {
    warps: values.some(isWarpOp),
    shuffles: values.some(({ op }) => op === 'shuffle'),
    passesThroughHeap: heapBarriers.size > 0,
  };
  const sharedLimit = limitsOf(target).maxComputeWorkgroupStorageSize;
  const written = writeModule(structure(flowOf(graph)), { kernel, plan, memory, rounds, sharedLimit });
  return {
    ...written,
    ...plan,
    sites: sites.all,
    shared: variables,
    traits: { values, reason, turns: plan.turns },
  };
}

export function lowerKernel(job: LoweringJob): LoweredKernel {
  const { globals, kernel, target } = job;
  const plain = lowerForm(job, false);
  const { code, sites, shared, invocations, turns } = lowerForm(job, true);
  const { source, line } = endOf(globals, globals.module.functions.get(kernel.symbol)!) ?? kernel.place;
  const lines = plain.lines.map(({ place }) => (place ? { source: place.source, line: place.line } : null));
  return {
    module: {
      source: kernel.place.source!,
      code: plain.code,
      map: { lines, names: plain.names },
      probed: { code, sites, shared, invocations, turns, end: { source, line } },
    },
    kernel: {
      name: kernel.name,
      entry: 'main',
      overrides: {},
      threads: target.threads,
      ...(plain.traits.values.some(({ op }) => op === 'clock') && { clockFunction: CLOCK_FUNCTION }),
    },
    notes: notesOn(kernel, plain.traits),
  };
}
