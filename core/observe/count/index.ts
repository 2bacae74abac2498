/**
 * The figures by line. A first run counts every thread's executions and marks the memory that it touches. A second
 * logs addresses for the model of warps: all of them where they fit, and otherwise an even sample, which is scaled up.
 */
import { grouped } from '../../profile/collections';
import { countOf, formatCount } from '../../profile/format';
import type { Counts, LineFigures, ModelledCost } from '../../profile/line-figures';
import { isAccess } from '../../profile/sites';
import { WARP } from '../../profile/warp-model';
import type { LaunchMemory, ProbedKernel } from '../kernel';
import {
  counter,
  COUNT_HEADER,
  EVENT,
  layOutCounts,
  MOST_EVENTS,
  TOTAL_SETS,
  type CountLayout,
} from './counter';
import { sampleSites, type SiteSample } from './requests';

/** A sample has at least this many blocks, even if their threads must then log only the start of a long loop. */
const FEWEST_BLOCKS = 8;
const NO_QUOTA = 0xffff_ffff;

/** Writes `header` at the start of the buffer, runs the counted form, and gives a way to read words of it. */
export type CountedRun = (
  header: Uint32Array<ArrayBuffer>,
) => Promise<(first: number, count: number) => Promise<Uint32Array>>;

export interface CountedKernel extends Pick<ProbedKernel, 'code' | 'entry' | 'slot'> {
  byteLength: number;
  count(run: CountedRun, pass: number): Promise<Counts>;
}

interface Sampling {
  stride: number;
  quota: number;
}

function clearRuns(words: Uint32Array, bits: number): [first: number, last: number][] | undefined {
  const runs: [number, number][] = [];
  for (let bit = 0; bit < bits; bit++) {
    if ((words[bit >>> 5]! >>> (bit & 31)) & 1) continue;
    if (runs.at(-1)?.[1] === bit - 1) runs.at(-1)![1] = bit;
    else runs.push([bit, bit]);
  }
  return runs.length > 0 ? runs : undefined;
}

function bitsSet(words: Uint32Array): number {
  let count = 0;
  for (let word of words) {
    if (word === 0xffff_ffff) count += 32;
    else for (; word !== 0; word &= word - 1) count++;
  }
  return count;
}

function totalsOf(words: Uint32Array, { totalsAt, setWords }: CountLayout): Float64Array {
  const totals = new Float64Array(setWords);
  for (let at = 0; at < TOTAL_SETS * setWords; at++) totals[at % setWords]! += words[totalsAt + at]!;
  return totals;
}

/** The first is tried first. The last always fits, whatever the blocks do. */
function samplings(executions: Float64Array, blocks: number, threads: number): Sampling[] {
  const events = executions.reduce((sum, count) => sum + count, 0);
  // An odd stride does not keep to one column of a grid whose width is a power of two.
  const stride = events <= MOST_EVENTS ? 1 : Math.ceil((1.25 * events) / MOST_EVENTS) | 1;
  const few = Math.ceil(blocks / FEWEST_BLOCKS) | 1;
  const perQuota = Math.ceil(blocks / few) * threads * executions.filter((count) => count > 0).length;
  const bounded = { stride: few, quota: Math.max(1, Math.floor(MOST_EVENTS / perQuota)) };
  return stride <= few ? [{ stride, quota: NO_QUOTA }, bounded] : [bounded];
}

function describeSampling({ stride, quota }: Sampling, blocks: number): string {
  const passes =
    quota === NO_QUOTA ? '' : `, and each thread's first ${countOf(quota, 'pass', 'passes')} of a line`;
  return `Lanes, sectors and wavefronts are scaled up from ${formatCount(Math.ceil(blocks / stride))} of ${countOf(blocks, 'block')}${passes}.`;
}

function linesOf(
  kernel: ProbedKernel,
  memory: LaunchMemory,
  counted: number[],
  executions: Float64Array,
  samples: SiteSample[],
  pass: number,
): LineFigures[] {
  const places = counted.flatMap((index, number) => {
    const site = kernel.sites[index]!;
    const own = [
      ...(site.statements ?? []),
      ...(isAccess(site) ? [{ source: site.source, line: site.line, call: -1 }] : []),
    ];
    return executions[number] ? own.map((place) => ({ ...place, number })) : [];
  });
  const lines = grouped(places, ({ source, line }) => `${line} ${source}`).map((own): LineFigures => {
    const { source, line } = own[0]!;
    const sites = own.filter(({ call }) => call < 0).map(({ number }) => number);
    const statements = own.filter(({ call }) => call >= 0);
    // In each call of its function, a line has run as often as its busiest statement.
    const busiest = grouped(statements.length > 0 ? statements : own, ({ call }) => call).map((inCall) =>
      inCall.map(({ number }) => number).reduce((a, b) => (executions[b]! > executions[a]! ? b : a)),
    );
    const total = (figure: (number: number) => number): number =>
      busiest.reduce((sum, each) => sum + figure(each), 0);
    const [events, requests] = [
      total((each) => samples[each]!.events),
      total((each) => samples[each]!.requests),
    ];

    const costIn = (
      space: 'storage' | 'workgroup',
    ): (ModelledCost & { variable: string; ways: number }) | undefined => {
      const costs = sites.flatMap((site) => {
        const scale = executions[site]! / samples[site]!.events;
        return [...samples[site]!.costs]
          .filter(([variable]) => memory.variables[variable]!.space === space)
          .map(([variable, { actual, ideal, ways }]) => ({
            variable,
            actual: actual * scale,
            ideal: ideal * scale,
            ways,
          }));
      });
      const [worst] = costs.sort((a, b) => b.actual - b.ideal - (a.actual - a.ideal));
      const sum = (field: keyof ModelledCost): number =>
        Math.round(costs.reduce((total, cost) => total + cost[field], 0));
      const ways = Math.max(...costs.map((cost) => cost.ways));
      return (
        worst && {
          actual: sum('actual'),
          ideal: sum('ideal'),
          variable: memory.variables[worst.variable]!.name,
          ways,
        }
      );
    };
    const [sectors, wavefronts] = [costIn('storage'), costIn('workgroup')];
    return {
      ...(source && { source }),
      line,
      pass,
      executions: total((each) => executions[each]!),
      ...(requests > 0 && { activeShare: events / (requests * WARP) }),
      ...(sectors && {
        sectors: { actual: sectors.actual, ideal: sectors.ideal, variable: sectors.variable },
      }),
      ...(wavefronts && { wavefronts }),
    };
  });
  return lines.sort((a, b) => (a.source ?? '').localeCompare(b.source ?? '') || a.line - b.line);
}

export function instrumentCount(kernel: ProbedKernel, memory: LaunchMemory, blocks: number): CountedKernel {
  const layout = layOutCounts(kernel, memory, blocks);
  const { counted, operationsAt, blocksAt, marksAt, markWords, markShift, eventsAt } = layout;

  async function sample(
    run: CountedRun,
    executions: Float64Array,
  ): Promise<{ samples: SiteSample[]; sampling: Sampling }> {
    const choices = samplings(executions, blocks, kernel.threads);
    for (;;) {
      const sampling = choices.shift()!;
      const read = await run(Uint32Array.of(sampling.stride, sampling.quota, 0));
      const [logged = 0] = await read(COUNT_HEADER.entries, 1);
      if (logged > MOST_EVENTS && choices.length > 0) continue;
      return {
        samples: sampleSites(
          await read(eventsAt, EVENT.length * Math.min(logged, MOST_EVENTS)),
          kernel,
          memory,
          counted,
        ),
        sampling,
      };
    }
  }

  return {
    code: kernel.code + counter(kernel, layout),
    entry: kernel.entry,
    slot: kernel.slot,
    byteLength: 4 * (eventsAt + EVENT.length * MOST_EVENTS),
    async count(run, pass) {
      const words = await (await run(Uint32Array.of(0)))(0, eventsAt);
      const totals = totalsOf(words, layout);
      const executions = totals.subarray(0, -1);
      const { samples, sampling } = await sample(run, executions);
      const bytesMarked = (first: number): number =>
        bitsSet(words.subarray(first, first + markWords)) * 2 ** (markShift + 2);
      const whole = samples.every(({ events }, site) => events >= executions[site]!);
      const figures = {
        pass,
        idleBlocks: blocks - bitsSet(words.subarray(blocksAt, marksAt)),
        idleRuns: clearRuns(words.subarray(blocksAt, marksAt), blocks),
        idleThreads: blocks * kernel.threads - totals.at(-1)!,
        bytesRead: bytesMarked(marksAt),
        bytesWritten: bytesMarked(marksAt + markWords),
        flops: words
          .subarray(operationsAt, blocksAt)
          .reduce((sum, word, at) => sum + word * 2 ** (32 * (at % 2)), 0),
        ...(!whole && { sampled: describeSampling(sampling, blocks) }),
      };
      return { lines: linesOf(kernel, memory, counted, executions, samples, pass), passes: [figures] };
    },
  };
}
