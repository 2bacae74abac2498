/** Prices a counted run's events by the model of warp-model.ts. */
import { entryOf, grouped } from '../../profile/collections';
import type { ModelledCost } from '../../profile/line-figures';
import { isAccess } from '../../profile/sites';
import { sectorsOf, executionsAmong, WARP, wavefrontsOf } from '../../profile/warp-model';
import type { LaunchMemory, ProbedKernel } from '../kernel';
import { EVENT, SITE_SHIFT } from './counter';

/** The logged part of one site's work. */
export interface SiteSample {
  events: number;
  requests: number;
  /** By the index of a variable. */
  costs: Map<number, ModelledCost & { ways: number }>;
}

/** The lanes' addresses, by the variable that they lie in. A stray address is moved to where it can be counted. */
function addressesOf(
  request: number[],
  events: Uint32Array,
  site: number,
  memory: LaunchMemory,
): Map<number, (number | undefined)[]> {
  const byVariable = new Map<number, (number | undefined)[]>();
  for (const at of request) {
    const byte = memory.locate(site, [events[at + EVENT.place]!, events[at + EVENT.place + 1]!, 0]);
    if (!byte || !memory.variables[byte.variable]) continue;
    const start = memory.variables[byte.variable]!.storage?.offset ?? 0;
    entryOf(byVariable, byte.variable, () => new Array<undefined>(WARP).fill(undefined))[
      events[at + EVENT.tag]! % WARP
    ] = (start + byte.offset) >>> 0;
  }
  return byVariable;
}

/** The plain reads that share a line with another. Any compiler loads the same place once, as in `x[i] * x[i]`. */
function readsThatMayRepeat({ sites }: ProbedKernel): Set<number> {
  const reads = sites.flatMap(({ kind }, site) => (kind === 'read' ? site : []));
  return new Set(
    grouped(reads, (site) => `${sites[site]!.line} ${sites[site]!.source}`)
      .filter(({ length }) => length > 1)
      .flat(),
  );
}

/** A sample for each of the `counted` sites. */
export function sampleSites(
  events: Uint32Array,
  kernel: ProbedKernel,
  memory: LaunchMemory,
  counted: number[],
): SiteSample[] {
  const samples = counted.map((): SiteSample => ({ events: 0, requests: 0, costs: new Map() }));
  const repeating = readsThatMayRepeat(kernel);
  const firsts = Array.from({ length: events.length / EVENT.length }, (_, event) => event * EVENT.length);
  const threadOf = (at: number): number => events[at + EVENT.tag]! & ((1 << SITE_SHIFT) - 1);
  const numberOf = (at: number): number => events[at + EVENT.tag]! >>> SITE_SHIFT;
  for (const warp of grouped(
    firsts,
    (at) => events[at + EVENT.block]! * WARP + Math.floor(threadOf(at) / WARP),
  )) {
    const reads = new Set<string>();
    const keyOf = (at: number): number => events[at + EVENT.interval]! * counted.length + numberOf(at);
    for (const { passes: request, index: pass } of executionsAmong(
      warp,
      keyOf,
      (at) => threadOf(at) % WARP,
    )) {
      const number = numberOf(request[0]!);
      const [index, sample] = [counted[number]!, samples[number]!];
      const site = kernel.sites[index]!;
      sample.events += request.length;
      sample.requests++;
      if (!isAccess(site) || site.atomic) continue;
      for (const [variable, addresses] of addressesOf(request, events, index, memory)) {
        if (repeating.has(index)) {
          const key = [
            site.source,
            site.line,
            events[request[0]! + EVENT.interval],
            pass,
            variable,
            addresses,
          ].join();
          if (reads.has(key)) continue;
          reads.add(key);
        }
        const modelled = { addresses, byteLength: site.byteLength!, reads: site.kind === 'read' };
        const { actual, ideal, ways } =
          memory.variables[variable]!.space === 'storage'
            ? { ...sectorsOf(modelled), ways: 0 }
            : wavefrontsOf(modelled);
        const cost = entryOf(sample.costs, variable, () => ({ actual: 0, ideal: 0, ways: 0 }));
        cost.actual += actual;
        cost.ideal += ideal;
        cost.ways = Math.max(cost.ways, ways);
      }
    }
  }
  return samples;
}
