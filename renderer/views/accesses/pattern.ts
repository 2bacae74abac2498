/** A block's accesses to one buffer, as the requests that its warps make. */
import { extent, pairs } from 'd3';
import { cached } from '../../../core/profile/analysis/cached';
import { countOf, formatCount, formatShare } from '../../../core/profile/format';
import { elementOf } from '../../../core/profile/elements';
import { entryOf } from '../../../core/profile/collections';
import { WARP } from '../../../core/profile/warp-model';
import { type Access } from '../../../core/profile/accesses';
import {
  SECTOR_BYTES,
  sectorCost,
  executionsOf,
  type Execution,
} from '../../../core/profile/stages/warp-costs';
import type { Touched } from '../../../core/profile/stages/thread';
import type { BlockTrace, TracedVariable } from '../../../core/profile/block-trace';
import { ascending, runsOf } from '../tree/columns';

export interface Pattern {
  /** `reads of input`. */
  name: string;
  variable: TracedVariable;
  verb: 'reads' | 'writes';
  /** In the order of the kernel's first thread to make them. */
  executions: Execution[];
}

/** What one warp asks for at one execution. */
export interface WarpExecution {
  execution: Execution;
  warp: number;
  accesses: Access[];
}

/** A pattern for each buffer that is read and each that is written, the busiest first. */
export const patternsOf = cached((trace: BlockTrace): Pattern[] => {
  const patterns = new Map<string, Pattern>();
  for (const execution of executionsOf(trace)) {
    const { variable, site } = execution;
    if (variable.space !== 'storage') continue;
    const verb = site.kind === 'read' ? 'reads' : 'writes';
    const name = `${verb} of ${variable.name}`;
    entryOf(patterns, name, (): Pattern => ({ name, variable, verb, executions: [] })).executions.push(
      execution,
    );
  }
  return [...patterns.values()].sort((a, b) => b.executions.length - a.executions.length);
});

export const accessesIn = cached(({ executions }: Pattern): Access[] =>
  executions.flatMap(({ requests }) => [...requests.values()].flat()),
);

/** The request of a thread's warp at an execution, or of the first warp that makes one. */
export function requestOf({ executions }: Pattern, index: number, thread = 0): WarpExecution {
  const execution = executions[Math.min(index, executions.length - 1)]!;
  const own = Math.floor(thread / WARP);
  const warp = execution.requests.has(own) ? own : Math.min(...execution.requests.keys());
  return { execution, warp, accesses: execution.requests.get(warp)! };
}

function describeElements(accesses: Access[], name: string): string {
  const elements = ascending(accesses.map(elementOf));
  if (elements.length === 1) return `${name}[${elements[0]}]`;
  const [least, most] = extent(pairs(elements, (a, b) => b - a)) as [number, number];
  const count = formatCount(elements.length);
  if (most === 1) return `${count} adjacent elements of ${name}`;
  const runs = runsOf(elements);
  if (least === 1 && runs.every(([first, last]) => last - first + 1 === elements.length / runs.length))
    return `${runs.length} runs of ${elements.length / runs.length} adjacent elements of ${name}`;
  return least === most
    ? `${count} elements of ${name}, ${formatCount(least)} apart`
    : `${count} scattered elements of ${name}`;
}

export function describeRequest(
  { variable, verb }: Pattern,
  { execution, warp, accesses }: WarpExecution,
): string {
  const { actual, used } = sectorCost(accesses);
  const who = accesses.length === 1 ? `Thread ${accesses[0]!.thread}` : `Warp ${warp}`;
  return (
    `${who} ${verb} ${describeElements(accesses, variable.name)} on line ${execution.site.line}: ` +
    `${countOf(actual, 'sector')} of ${SECTOR_BYTES} bytes, ${formatShare(used / (actual * SECTOR_BYTES))} used (modelled).`
  );
}

/** `reads input[3], [259], [515] … (32)`. */
export function describeTouched({ variable, kind, elements }: Touched): string {
  const first = elements
    .slice(0, 3)
    .map((element) => `[${element}]`)
    .join(', ');
  return `${kind}s ${variable}${first}${elements.length > 3 ? ` … (${formatCount(elements.length)})` : ''}`;
}
