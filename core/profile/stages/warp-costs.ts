/** What a block's recorded accesses would cost, by the model of warp-model.ts. */
import { accessesOf, type Access } from '../accesses';
import { cached } from '../analysis/cached';
import type { AccessSite, BlockTrace, TracedVariable } from '../block-trace';
import { entryOf, grouped } from '../collections';
import type { ModelledCost } from '../line-figures';
import { SLOT_BYTES } from '../sites';
import {
  lanesServedTogether,
  sectorsOf,
  executionsAmong,
  WARP,
  wavefrontsOf,
  type WarpRequest,
} from '../warp-model';

export { SECTOR_BYTES } from '../warp-model';

/** The modelled cost of one source line's accesses to one variable. */
export interface LineCost {
  variable: string;
  line: number;
  /** What the accesses cost, and the least that as many could: sectors, bank cycles or warps. */
  actual: number;
  ideal: number;
  /** The most that one request cost over its ideal, as a factor, and the barrier interval of that request. */
  worst: number;
  interval: number;
}

/** The accesses that the threads of a block make at one execution of one site. */
export interface Execution {
  site: AccessSite;
  variable: TracedVariable;
  interval: number;
  /** By warp. */
  requests: Map<number, Access[]>;
}

export const executionsOf = cached((trace: BlockTrace): Execution[] =>
  grouped(accessesOf(trace), ({ site }) => site).flatMap((accesses) =>
    executionsAmong(
      accesses,
      ({ interval }) => interval,
      ({ thread }) => thread,
    ).map(({ passes }) => {
      const { site, variable, interval } = passes[0]!;
      const warpOf = ({ thread }: Access): number => Math.floor(thread / WARP);
      return {
        site,
        variable,
        interval,
        requests: new Map(grouped(passes, warpOf).map((request) => [warpOf(request[0]!), request])),
      };
    }),
  ),
);

export function slotBytes({ scalar }: TracedVariable): number {
  return SLOT_BYTES[scalar];
}

/** The distinct runs of `bytes` bytes that a request touches. */
export function unitsOf(request: Access[], bytes: number): Set<number> {
  const units = new Set<number>();
  for (const { slot, site, variable } of request) {
    const size = slotBytes(variable);
    const end = (slot + site.width) * size;
    for (let unit = Math.floor((slot * size) / bytes); unit * bytes < end; unit++) units.add(unit);
  }
  return units;
}

function warpRequestOf(request: Access[]): WarpRequest {
  const { site, variable } = request[0]!;
  const addresses = new Array<number | undefined>(WARP).fill(undefined);
  for (const { thread, slot } of request) addresses[thread % WARP] = slot * slotBytes(variable);
  return { addresses, byteLength: site.width * slotBytes(variable), reads: site.kind === 'read' };
}

export function sectorCost(request: Access[]): ReturnType<typeof sectorsOf> {
  return sectorsOf(warpRequestOf(request));
}

/** `groups` are the accesses that are served together: of the whole warp, or of its halves or quarters. */
export function bankWavefronts(request: Access[]): ReturnType<typeof wavefrontsOf> & { groups: Access[][] } {
  const modelled = warpRequestOf(request);
  const lanes = lanesServedTogether(modelled);
  return { ...wavefrontsOf(modelled), groups: grouped(request, ({ thread }) => Math.floor(thread / lanes)) };
}

function warpCost({ requests }: Execution): ModelledCost {
  const lanes = [...requests.values()].reduce((sum, request) => sum + request.length, 0);
  return { actual: requests.size, ideal: Math.ceil(lanes / WARP) };
}

/** Sums costs by line and variable, the most wasteful first. */
function byLine(executions: Execution[], costsOf: (execution: Execution) => ModelledCost[]): LineCost[] {
  const lines = new Map<string, LineCost>();
  for (const execution of executions) {
    const { site, variable, interval } = execution;
    const cost = entryOf(lines, `${site.line} ${site.variable}`, () => {
      return { variable: variable.name, line: site.line, actual: 0, ideal: 0, worst: 1, interval };
    });
    for (const { actual, ideal } of costsOf(execution)) {
      cost.actual += actual;
      cost.ideal += ideal;
      if (actual / ideal > cost.worst) Object.assign(cost, { worst: actual / ideal, interval });
    }
  }
  return [...lines.values()].sort((a, b) => b.actual - b.ideal - (a.actual - a.ideal));
}

function plainExecutions(trace: BlockTrace, space: TracedVariable['space']): Execution[] {
  return executionsOf(trace).filter(({ variable, site }) => variable.space === space && !site.atomic);
}

/** Sectors of storage fetched, against the fewest that would do. Atomics are left out. */
export function coalescing(trace: BlockTrace): LineCost[] {
  return byLine(plainExecutions(trace, 'storage'), ({ requests }) => [...requests.values()].map(sectorCost));
}

/** Cycles of workgroup memory's banks, against the fewest that would do; `worst` is the n of "n-way". */
export function bankConflicts(trace: BlockTrace): LineCost[] {
  return byLine(plainExecutions(trace, 'workgroup'), ({ requests }) =>
    [...requests.values()].map(bankWavefronts),
  );
}

/** Warps that issue an access, against the fewest that could hold its threads. Branches without accesses are unseen. */
export function divergence(trace: BlockTrace): LineCost[] {
  return byLine(executionsOf(trace), (execution) => [warpCost(execution)]);
}
