/** A block's accesses to workgroup memory, as the requests that its warps make of the banks. */
import { greatest, greatestIndex } from 'd3';
import { cached } from '../../../core/profile/analysis/cached';
import type { BlockTrace } from '../../../core/profile/block-trace';
import { countOf } from '../../../core/profile/format';
import { entryOf } from '../../../core/profile/collections';
import { type Access } from '../../../core/profile/accesses';
import {
  bankWavefronts,
  executionsOf,
  unitsOf,
  type Execution,
} from '../../../core/profile/stages/warp-costs';
import { BANK_BYTES, BANKS, WARP } from '../../../core/profile/warp-model';

/** A word that a bank serves, and the lanes that want it. */
export interface ServedWord {
  bank: number;
  /** The wavefront in which it is served, from 0. */
  wavefront: number;
  threads: number[];
  /** Whether its bank has other words to serve to the same group of lanes. */
  collides: boolean;
}

export interface BankRequest {
  execution: Execution;
  warp: number;
  words: ServedWord[];
  /** The n of "n-way conflict"; 1 where there is none. */
  ways: number;
  /** Wavefronts: those that it takes, and those that would do. */
  actual: number;
  ideal: number;
}

/** The block's plain accesses to workgroup memory, barrier by barrier. */
export const bankExecutions = cached((trace: BlockTrace): Execution[] =>
  executionsOf(trace)
    .filter(({ variable, site }) => variable.space === 'workgroup' && !site.atomic)
    .sort((a, b) => a.interval - b.interval),
);

const worstWarp = cached(({ requests }: Execution) => {
  const costs = [...requests].map(([warp, accesses]) => ({ warp, ways: bankWavefronts(accesses).ways }));
  return greatest(costs, ({ ways }) => ways)!;
});

/** The index of the execution with the worst conflict: on a line, where any is on it. */
export function worstExecution(executions: Execution[], line?: number): number {
  return (
    greatestIndex(
      executions,
      (execution) => worstWarp(execution).ways + (execution.site.line === line ? WARP : 0),
    ) ?? 0
  );
}

/** Each bank serves one word in a wavefront. Lanes that are not served together take their wavefronts in turn. */
function servedWords(groups: Access[][]): ServedWord[] {
  const served: ServedWord[] = [];
  for (const group of groups) {
    const first = Math.max(-1, ...served.map(({ wavefront }) => wavefront)) + 1;
    const banks = new Map<number, Map<number, number[]>>();
    for (const access of group) {
      for (const word of unitsOf([access], BANK_BYTES)) {
        entryOf(
          entryOf(banks, word % BANKS, () => new Map<number, number[]>()),
          word,
          () => [],
        ).push(access.thread);
      }
    }
    for (const [bank, words] of banks) {
      for (const [depth, threads] of [...words.values()].entries())
        served.push({ bank, wavefront: first + depth, threads, collides: words.size > 1 });
    }
  }
  return served;
}

/** The request of a thread's warp at an execution, or else of the warp with the worst conflict. */
export function bankRequest(execution: Execution, thread?: number): BankRequest {
  const own = thread === undefined ? -1 : Math.floor(thread / WARP);
  const warp = execution.requests.has(own) ? own : worstWarp(execution).warp;
  const { groups, ...cost } = bankWavefronts(execution.requests.get(warp)!);
  return { execution, warp, words: servedWords(groups), ...cost };
}

/** `8-way conflict`, `No conflict`. */
export function conflictName({ ways }: BankRequest): string {
  return ways > 1 ? `${ways}-way conflict` : 'No conflict';
}

export function describeBankRequest(request: BankRequest): string {
  const { execution, warp, words, ways, actual, ideal } = request;
  const { site, variable } = execution;
  const shared = words.some(({ threads }) => threads.length > 1) ? ' Lanes that want one word share it.' : '';
  const cost =
    ways > 1
      ? `a bank must serve ${ways} different words in turn, which takes ${countOf(actual, 'wavefront')} where ${ideal} would do`
      : `no bank is asked for two words at once, so it takes ${countOf(actual, 'wavefront')}`;
  const verb = site.kind === 'read' ? 'reads' : 'writes';
  return `${conflictName(request)}. Warp ${warp} ${verb} ${variable.name} on line ${site.line}: ${cost} (modelled).${shared}`;
}
