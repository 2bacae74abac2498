/** What a block's trace says of the lines of its source. */
import { diffArrays } from 'diff';
import { cached } from '../../../core/profile/analysis/cached';
import { elementName } from '../../../core/profile/elements';
import type { FlowNode } from '../../../core/profile/flow/node';
import { isStep, nameOf, typedValue, type LineStep } from '../../../core/profile/flow/thread-steps';
import { countOf } from '../../../core/profile/format';
import type { Finding } from '../../../core/profile/findings';
import type { Stage } from '../../../core/profile/stages';
import { accessesOf, type Access } from '../../../core/profile/accesses';
import { entryOf } from '../../../core/profile/collections';
import type { BlockTrace } from '../../../core/profile/block-trace';
import { callingLine } from './outline';

export interface LineMark {
  line: number;
  kind: 'barrier' | 'stage' | 'thread' | 'finding' | 'error';
  /** Shown after the line's text. */
  remark?: string;
}

const VERBS = { read: 'reads', write: 'writes', update: 'updates' } as const;
const MOST_NAMED = 3;

/** Says whether a place that names this file, or none, is in the text on screen. */
export type IsHere = (source: string | undefined) => boolean;

const accessesByPlace = cached((trace: BlockTrace): Access[][] => {
  const places = new Map<string, Access[]>();
  for (const access of accessesOf(trace))
    entryOf(places, `${access.site.line} ${access.site.source}`, () => []).push(access);
  return [...places.values()];
});

function accessesByLine(trace: BlockTrace, isHere: IsHere): Map<number, Access[]> {
  const here = accessesByPlace(trace).filter(([first]) => isHere(first!.site.source));
  return new Map(here.map((accesses) => [accesses[0]!.site.line, accesses]));
}

/** `reads a[1], a[2]; writes b[1]` */
function describeAccesses(accesses: Access[], name: (access: Access) => string): string {
  const named = new Map<string, Set<string>>();
  for (const access of accesses) entryOf(named, VERBS[access.site.kind], () => new Set()).add(name(access));
  return [...named]
    .map(([verb, names]) => {
      const more = names.size > MOST_NAMED ? ` and ${names.size - MOST_NAMED} more` : '';
      return `${verb} ${[...names].slice(0, MOST_NAMED).join(', ')}${more}`;
    })
    .join('; ');
}

/** The barrier that ends a stage, the line that does its work, and last the kernel's line that leads there. */
export function stageMarks(trace: BlockTrace, stage: Stage, code: string, isHere: IsHere): LineMark[] {
  const { line, file, interval } = stage;
  const snapshot = interval === undefined || !stage.barrier ? undefined : trace.snapshots[interval];
  const barrier = snapshot && isHere(snapshot.source) ? snapshot.line : undefined;
  const working = line !== undefined && isHere(file) ? [line, callingLine(code, line, barrier)] : [];
  return [
    ...(barrier ? [{ line: barrier, kind: 'barrier' as const }] : []),
    ...working.map((at) => ({ line: at, kind: 'stage' as const })),
  ];
}

/** The lines on which a thread touches memory: in one barrier interval, or else in all. */
export function threadMarks(
  trace: BlockTrace,
  thread: number,
  interval: number | undefined,
  isHere: IsHere,
): LineMark[] {
  return [...accessesByLine(trace, isHere)].flatMap(([line, accesses]) => {
    const own = accesses.filter(
      (each) => each.thread === thread && (interval ?? each.interval) === each.interval,
    );
    return own.length === 0 ? [] : [{ line, kind: 'thread', remark: describeAccesses(own, elementName) }];
  });
}

/** The lines that made a value. */
export function valueMarks(nodes: Set<FlowNode>, isHere: IsHere): LineMark[] {
  const sites = new Set(
    [...nodes]
      .filter((node) => node.kind !== 'set' || isStep(node) || node.term?.kind === 'constant')
      .map(({ site }) => site),
  );
  return [...sites].flatMap(({ line, source }) => (isHere(source) ? { line, kind: 'thread' } : []));
}

/** The line at which a thread stands, with what it set there. */
export function stepMarks({ line, source, nodes }: LineStep, isHere: IsHere): LineMark[] {
  const sets = nodes.map((node) =>
    node.kind === 'branch' ? String(node.low !== 0) : `${nameOf(node)} = ${typedValue(node)}`,
  );
  return isHere(source) ? [{ line, kind: 'stage', remark: sets.slice(0, MOST_NAMED).join(', ') }] : [];
}

/** An error's lines as they are on screen. Each side of a race names the other. */
export function errorMarks({ id, title }: Finding, lines: number[]): LineMark[] {
  const isPair = id.endsWith('race') && lines.length === 2;
  return lines.map((line, at) => ({
    line,
    kind: 'error',
    remark: isPair ? `races with line ${lines[1 - at]}` : title,
  }));
}

/** What the block does on a line; nothing where it touches no memory there. */
export function describeLine(trace: BlockTrace, line: number, isHere: IsHere): string | undefined {
  const accesses = accessesByLine(trace, isHere).get(line);
  const barriers = trace.snapshots.filter(
    (snapshot) => snapshot.line === line && isHere(snapshot.source),
  ).length;
  const least = trace.capped ? 'at least ' : '';
  const start = `Line ${line}, in block ${trace.block}`;
  if (!accesses)
    return barriers > 0 ? `${start}: a barrier, passed ${least}${countOf(barriers, 'time')}.` : undefined;
  const threads = new Set(accesses.map(({ thread }) => thread)).size;
  return (
    `${start}: ${describeAccesses(accesses, ({ variable }) => variable.name)} ` +
    `(${least}${countOf(accesses.length, 'access', 'accesses')} by ${countOf(threads, 'thread')}).`
  );
}

/** The first stage that runs a line, or the current one if it does. */
export function stageOfLine(
  trace: BlockTrace,
  stages: Stage[],
  current: number,
  line: number,
  isHere: IsHere,
): number | undefined {
  const intervals = new Set(
    accessesByLine(trace, isHere)
      .get(line)
      ?.map(({ interval }) => interval),
  );
  const runs = (stage: Stage): boolean =>
    (stage.line === line && isHere(stage.file)) ||
    (stage.block.pass === trace.pass &&
      stage.interval !== undefined &&
      (intervals.has(stage.interval) || trace.snapshots[stage.interval]?.line === line));
  const found = stages[current] && runs(stages[current]) ? current : stages.findIndex(runs);
  return found < 0 ? undefined : found;
}

/** Where each line of the text that was run is in the text as edited since. Changed lines are left out. */
export function movedLines(run: string, edited: string): Map<number, number> {
  const moved = new Map<number, number>();
  const [before, after] = [run, edited].map((code) => code.split(/\r\n?|\n/));
  let [from, to] = [1, 1];
  for (const { added, removed, count } of diffArrays(before!, after!, { maxEditLength: 200 }) ?? []) {
    for (let step = 0; !added && !removed && step < count; step++) moved.set(from + step, to + step);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return moved;
}
