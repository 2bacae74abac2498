/** One thread's way through its kernel: its statements, the steps that a debugger would stop at, and its variables. */
import { cached } from '../analysis/cached';
import type { BlockTrace } from '../block-trace';
import { numberName } from '../elements';
import { innerLoops } from '../sites';
import type { SourcePlace } from '../source';
import { flowOf } from './block-flow';
import { isStore, slotOf, valueText, type FlowNode, type MemoryNode } from './node';

/** What a thread did on one line, at one visit; or a barrier that it passed. */
export interface LineStep extends SourcePlace {
  interval: number;
  /** What it set, and the conditions that it tested. */
  nodes: FlowNode[];
  barrier?: string;
}

/** A step sets a variable of the user's or an element of memory. Temporaries are written into the step that uses them. */
export function isStep(node: FlowNode): boolean {
  return isStore(node) || node.name !== undefined;
}

/** An element of a thread's own array, whose index the compiler could not know, is named by its flat index. */
export function nameOf(node: FlowNode): string | undefined {
  const { variable, name, site, offset } = node;
  if (variable) return numberName(slotOf(node as MemoryNode));
  if (!site.indexed || !name || site.address === undefined) return name;
  const index = Math.floor((offset - site.address) / site.byteLength!);
  const isWhole = site.numbers.length > 1 || name.endsWith('[…]');
  return isWhole ? name.replace(/(?:\[…\])+/, (all) => `[${all.length > 3 ? 'flat ' : ''}${index}]`) : name;
}

/** A number as its variable's type has it. */
export function typedValue(node: FlowNode): string {
  return node.type === 'bool' || node.site.typeName === 'bool'
    ? String(node.low !== 0)
    : valueText(node) || '?';
}

const nodesByThread = cached((trace: BlockTrace): FlowNode[][] => {
  const threads = Array.from({ length: trace.threads }, (): FlowNode[] => []);
  for (const node of flowOf(trace).nodes) threads[node.thread]!.push(node);
  return threads;
});

export function nodesOfThread(trace: BlockTrace, thread: number): FlowNode[] {
  return nodesByThread(trace)[thread] ?? [];
}

/** The loops that a thread went on with where its record is cut, by their sites. */
export function loopsCutShort({ log, sites }: BlockTrace, thread: number): Set<number> {
  return new Set(
    log.site.filter((site, entry) => log.thread[entry] === thread && sites[site]!.kind === 'loop'),
  );
}

const loopOf = cached(
  ({ sites }: BlockTrace) => new Map(innerLoops(sites).map((loop, at) => [sites[at], loop])),
);

/** Whether a definition lies in one of those loops, which a step has left: the variable has changed since, unseen. */
export function isOutdated({ trace, site }: FlowNode, step: LineStep, cut: Set<number>): boolean {
  const loop = loopOf(trace).get(site)!;
  return cut.has(loop) && step.nodes.every((node) => loopOf(trace).get(node.site) !== loop);
}

/** Each statement's nodes: a condition, a number that was set, or the numbers of a vector or a struct. */
export function statementsOfThread(trace: BlockTrace, thread: number): FlowNode[][] {
  const statements: FlowNode[][] = [];
  for (const node of nodesOfThread(trace, thread)) {
    if (!isStep(node) && node.kind !== 'branch') continue;
    const own = statements.at(-1) ?? [];
    const goesOn =
      node.kind !== 'branch' &&
      own[0]?.kind === node.kind &&
      (node.site.continues || (own[0].site === node.site && own.length < node.site.numbers.length));
    if (goesOn) own.push(node);
    else statements.push([node]);
  }
  return statements;
}

/** The statements of one line make one step, until one of them comes round again. */
export function lineSteps(trace: BlockTrace, thread: number): LineStep[] {
  const steps: LineStep[] = [];
  let interval = 0;
  for (const nodes of statementsOfThread(trace, thread)) {
    const [{ site, interval: reached }] = nodes as [FlowNode];
    for (; interval < reached; interval++) {
      const snapshot = trace.snapshots[interval];
      const barrier = snapshot?.barrier ? `${snapshot.barrier}()` : 'a barrier';
      if (snapshot)
        steps.push({ source: snapshot.source, line: snapshot.line, interval, nodes: [], barrier });
    }
    const last = steps.at(-1);
    const sameLine = last?.line === site.line && last.source === site.source && !last.barrier;
    if (sameLine && last.nodes.every((node) => node.site !== site)) last.nodes.push(...nodes);
    else steps.push({ source: site.source, line: site.line, interval, nodes });
  }
  return steps;
}

/** The step that a node is in, or goes into. */
export function stepOf(steps: LineStep[], { id }: FlowNode): number {
  const step = steps.findIndex(({ nodes }) => (nodes.at(-1)?.id ?? -1) >= id);
  return step < 0 ? steps.length - 1 : step;
}

/**
 * The definition that each number of the thread's variables has after a step. The record has no scopes, so a variable
 * stays once set, until a later one has its name and was set on the same line, as in a second call of its function.
 */
export function variablesAfter(steps: LineStep[], index: number): FlowNode[] {
  const byAddress = new Map<number, FlowNode>();
  for (let at = 0; at <= index; at++) {
    for (const node of steps[at]!.nodes) {
      if (node.kind !== 'set' || (at < index && node.name!.includes('()'))) continue;
      if (node.site.numbers.length > 0) byAddress.set(node.offset, node);
      else
        for (const address of byAddress.keys())
          if (address >= node.offset && address < node.offset + node.size) byAddress.delete(address);
    }
  }
  const latest = new Map<string, FlowNode>();
  const keyOf = (node: FlowNode): string =>
    `${nameOf(node)} ${node.site.line} ${node.site.indexed ? node.offset : ''}`;
  for (const node of byAddress.values())
    if (node.id > (latest.get(keyOf(node))?.id ?? -1)) latest.set(keyOf(node), node);
  return [...latest.values()];
}

/** The same definition in each thread of the block: its visit of that number to that statement between two barriers. */
export function acrossThreads(definition: FlowNode): (FlowNode | undefined)[] {
  const { trace, site, interval, name } = definition;
  const visitsOf = (nodes: FlowNode[]): FlowNode[] =>
    nodes.filter((node) => node.site === site && node.interval === interval && node.name === name);
  const visit = visitsOf(nodesOfThread(trace, definition.thread)).indexOf(definition);
  return nodesByThread(trace).map((nodes) => visitsOf(nodes)[visit]);
}
