/** Puts a step into words. They say what the data flow says, and no more. */
import type { Access } from '../accesses';
import { elementCount, elementName, elementOf } from '../elements';
import { countOf, formatCount } from '../format';
import type { Language } from '../source';
import { WARP } from '../warp-model';
import { bandOf, nameOf, type Move, type Stage, type StageFacts } from './stage';
import { distanceOf, statementsOf } from './statements';

/** Each language's own words. */
export const VOCABULARY = {
  wgsl: { shared: 'workgroup memory', group: 'subgroup' },
  cuda: { shared: 'shared memory', group: 'warp' },
} satisfies Record<Language, Record<string, string>>;

/** A verb in its plain form, and the rest of its clause. */
type VerbPhrase = [verb: string, rest: string];

/** `2 slots`, or `up to 2 slots` where the threads' counts differ. */
function amount(counts: number[], noun: string): string {
  const most = Math.max(...counts);
  return `${counts.every((count) => count === most) ? '' : 'up to '}${countOf(most, noun)}`;
}

/** How many cells each thread reads, or writes. */
function countsPerThread(step: StageFacts, cellsOf: (move: Move) => number[]): number[] {
  const cells = new Map<number | undefined, Set<number>>();
  for (const move of step.moves) {
    const seen = cells.get(move.thread) ?? new Set();
    for (const cell of cellsOf(move)) seen.add(cell);
    cells.set(move.thread, seen);
  }
  return [...cells.values()].map(({ size }) => size);
}

/** `2 slots of sums`, or the cell's own name where the whole step has but one. */
function cellsPhrase(step: StageFacts, side: 'source' | 'target'): string | undefined {
  const { axis } = step[side];
  const cellsOf = ({ from, to }: Move): number[] => (side === 'source' ? from : [to]);
  const cells = [...new Set(step.moves.flatMap(cellsOf))];
  if (cells.length === 0 || axis.kind === 'threads' || axis.kind === 'inputs') return undefined;
  const counts = countsPerThread(step, cellsOf);
  if (axis.kind === 'partials') return amount(counts, 'partial result');
  if (cells.length === 1) return nameOf(axis, cells[0]!);
  const names = [...new Set(cells.map((cell) => bandOf(axis, cell).name))].join(' and ');
  return `${amount(counts, axis.kind === 'memory' ? 'slot' : 'element')} of ${names}`;
}

/** `2 elements of values`. */
function loadsPhrase({ loads, source }: StageFacts, cut: boolean): string | undefined {
  if (!loads || source.axis.kind === 'partials') return undefined;
  const counts = [...loads.counts.values()];
  const elements = cut ? `at least ${countOf(Math.min(...counts), 'element')}` : amount(counts, 'element');
  return `${elements} of ${loads.names.join(' and ')}`;
}

function accessPhrases(step: StageFacts, loads: string | undefined): VerbPhrase[] {
  const read = [
    loads,
    step.atomic && step.source.axis === step.target.axis ? '' : cellsPhrase(step, 'source'),
  ]
    .filter(Boolean)
    .join(' and ');
  const joined = step.kind === 'output' && step.target.axis.kind !== 'buffers';
  const cells = joined ? step.written.join(' and ') : cellsPhrase(step, 'target');
  const kept = step.kind === 'lanes' && step.target.title!.split(':')[0]!;
  const writing: VerbPhrase = kept
    ? ['set', kept]
    : step.atomic
      ? ['update', `${cells} atomically`]
      : ['write', cells!];
  return [...(read ? [['read', read] as VerbPhrase] : []), writing];
}

function comparisonPhrases({ comparisons, source }: StageFacts, distance: number | undefined): VerbPhrase[] {
  const [a, b] = comparisons[0]!.cells;
  if (comparisons.length === 1)
    return [['compare', `${nameOf(source.axis, a)} with ${nameOf(source.axis, b)}`]];
  const cells =
    source.axis.kind === 'threads' ? 'two lanes’ values' : `two slots of ${bandOf(source.axis, a).name}`;
  return [['compare', `${cells}${distance ? `, ${formatCount(distance)} apart` : ''}`]];
}

/** `3 of the 8 pairs are swapped.` */
function outcomeSentence({ comparisons, moves }: StageFacts): string | undefined {
  if (moves.some(({ takesMore }) => takesMore)) return undefined;
  const moved = new Set(moves.flatMap(({ from, to }) => (from.length === 1 ? `${from[0]} ${to}` : [])));
  const counts = comparisons.map(
    ({ cells: [a, b] }) => Number(moved.has(`${a} ${b}`)) + Number(moved.has(`${b} ${a}`)),
  );
  const [swapped, copied] = [2, 1].map((count) => counts.filter((each) => each === count).length) as [
    number,
    number,
  ];
  const share = (count: number): string =>
    counts.length === 1 ? 'The pair' : `${formatCount(count)} of the ${countOf(counts.length, 'pair')}`;
  if (swapped > 0) return `${share(swapped)} ${swapped === 1 ? 'is' : 'are'} swapped.`;
  return copied > 0
    ? `In ${share(copied).toLowerCase()}, one value replaces the other.`
    : 'Each stays where it is.';
}

/** `6 of 8 warps are idle`; nothing where the block is one warp, or every lane works. */
function warpClause(active: Uint8Array): string | undefined {
  const warps = Math.ceil(active.length / WARP);
  let idle = 0;
  let partial = 0;
  for (let first = 0; first < active.length; first += WARP) {
    const lanes = active.subarray(first, first + WARP);
    if (!lanes.includes(1)) idle++;
    else if (lanes.includes(0)) partial++;
  }
  if (warps === 1 || idle + partial === 0) return undefined;
  const be = (count: number): string => (count === 1 ? 'is' : 'are');
  if (partial === warps) return `${warps === 2 ? 'both' : `all ${warps}`} warps are partly idle`;
  if (idle === 0) return `${partial} of ${warps} warps ${be(partial)} partly idle`;
  return `${idle} of ${warps} warps ${be(idle)} idle${partial > 1 ? `, and ${partial} partly` : ''}`;
}

/** Some threads, and what each of them does. */
function clause(threads: number[], all: number, phrases: VerbPhrase[]): string {
  const some = threads.length === all ? 'all' : `${formatCount(threads.length)} of`;
  const alone = threads.length === 1;
  const who = alone ? `thread ${threads[0]}` : `${some} ${countOf(all, 'thread')} each`;
  const conjugated = (verb: string): string => (alone ? `${verb.replace(/y$/, 'ie')}s` : verb);
  return `${who} ${phrases.map(([verb, rest]) => `${conjugated(verb)} ${rest}`).join(' and ')}`;
}

/** The statements that hold for all the threads, where they are short and say more than a count of reads and writes. */
function statedPhrase(step: StageFacts, each: string[] | undefined, threads: number): VerbPhrase | undefined {
  const { moves, atomic, exchange, source, target } = step;
  if (!each || loadsMany(step) || each.some((text) => text.includes('…]'))) return undefined;
  if (!atomic && moves.every(({ from, sign }) => from.length === 0 && !sign)) return undefined;
  const doesAll = moves.flatMap(({ parts }) => parts).length >= each.length * threads;
  const joined = (deeds: string[], remark = ''): string =>
    `${deeds.join(doesAll ? ' and ' : ' or ')}${remark}${atomic ? ' atomically' : ''}${exchange ? `, by ${exchange.operation}` : ''}`;
  if (moves.every(({ parts }) => parts!.every((part) => part.copies)))
    return ['copy', joined(each.map((text) => text.split(' = ').reverse().join(' to ')))];
  if (moves.every(({ sign }) => sign[0] === '=' && sign !== '=='))
    return ['set', joined(each.map((text) => text.replace(' = ', ' to ')))];
  const crossed = doesAll && each.length > 1 && moves.length > threads && source.axis === target.axis;
  return ['compute', joined(each, crossed ? ', both from the old values' : '')];
}

function loadsMany({ loads }: StageFacts): boolean {
  return !!loads && Math.max(...loads.counts.values()) > 2;
}

function callPhrases({ exchange, moves }: StageFacts): VerbPhrase[] {
  if (!exchange) return [];
  const lanes = exchange.shuffles ? 0 : Math.max(...moves.map(({ from }) => from.length));
  return [['call', `${exchange.operation}${lanes > 1 ? ` on the values of ${lanes} lanes,` : ''}`]];
}

function workingIn({ active }: StageFacts): number[] {
  return [...active.keys()].filter((thread) => active[thread]);
}

/** Who does what, and which warps that leaves idle. With `loadsApart`, the threads that read get a clause of their own. */
function deedSentence(step: StageFacts, phrases: VerbPhrase[], loadsApart?: string): string {
  const { active, exchange, loads, blockThreads } = step;
  const working = workingIn(step);
  const reading =
    loadsApart && `${clause([...loads!.counts.keys()], active.length, [['read', loadsApart]])}, and `;
  const idle = (exchange?.threads ?? 0) <= working.length && !blockThreads && warpClause(active);
  const text = `${reading ?? ''}${clause(working, active.length, phrases)}${idle ? `; ${idle}` : ''}`;
  return `${text[0]!.toUpperCase()}${text.slice(1)}.`;
}

/** Comparisons; or else a statement that holds for every thread; or else counts of reads and writes, with an example. */
function mainSentences(step: StageFacts, distance: number | undefined): (string | undefined)[] {
  const { comparisons, exchange, moves, cut } = step;
  const working = workingIn(step).length;
  const loads = loadsPhrase(step, cut);
  const loadsApart = step.loads?.counts.size === working ? undefined : loads;
  if (comparisons.length > 0 && moves.every(({ sign }) => !sign))
    return [deedSentence(step, comparisonPhrases(step, distance), loadsApart), outcomeSentence(step)];

  const firstAlone = { ...step, moves: moves.slice(0, 1) };
  const { each, example } =
    exchange?.shuffles === false ? {} : statementsOf(loadsMany(step) ? firstAlone : step);
  const stated = statedPhrase(step, each, working);
  if (stated) return [deedSentence(step, [stated])];

  const counted = [...callPhrases(step), ...accessPhrases(step, loadsApart ? undefined : loads)];
  const computes = /^[^=]/.test(moves[0]?.sign ?? '');
  const sample = computes ? (example ?? (each && statementsOf(firstAlone).each?.[0])) : undefined;
  return [
    deedSentence(step, counted, loadsApart),
    sample && `Thread ${moves[0]!.thread} computes ${sample}.`,
  ];
}

function unusedSentence(step: StageFacts): string | undefined {
  const { threads = 0 } = step.exchange ?? {};
  return threads > workingIn(step).length
    ? `${formatCount(threads)} threads make the call; those whose results go unused are not drawn.`
    : undefined;
}

/** `Thread 0 reads 2 elements, one past the end: values[8], of 8.` */
export function outsideSentence({
  outside = [],
  loads,
}: Pick<StageFacts, 'outside' | 'loads'>): string | undefined {
  const [first] = outside;
  if (!first) return undefined;
  const { thread, site, variable, slot } = first;
  const alike = outside.filter((access) => access.variable === variable && access.site.kind === site.kind);
  const threads = new Set(alike.map((access) => access.thread)).size;
  const verb = site.kind === 'read' ? 'read' : 'write';
  const where = slot < 0 ? 'before the start' : 'past the end';
  const example = `${elementName(first)}, of ${countOf(elementCount(variable), 'element')}`;
  if (threads > 1)
    return `${countOf(threads, 'thread')} ${verb} ${where}: thread ${thread} ${verb}s ${example}.`;
  const loaded = site.kind === 'read' && variable.space === 'storage' ? (loads?.counts.get(thread) ?? 0) : 0;
  const strays = new Set(alike.map(elementOf)).size;
  const share = loaded > strays ? ` ${countOf(loaded, 'element')}, ${strays === 1 ? 'one' : strays}` : '';
  return `Thread ${thread} ${verb}s${share} ${where}: ${example}.`;
}

function asideSentence(asides: Access[] = []): string | undefined {
  const [first] = asides;
  if (!first) return undefined;
  if (asides.length === 1) return `Thread ${first.thread} also writes ${elementName(first)}.`;
  return `The block also writes ${[...new Set(asides.map(({ variable }) => variable.name))].join(' and ')}.`;
}

function labelOf(step: StageFacts, distance: number | undefined): string {
  const { exchange, comparisons, moves, kind, source, target } = step;
  const lanes = moves.flatMap(({ from, to }) => from.map((cell) => cell ^ to)).filter(Boolean);
  if (
    exchange?.shuffles &&
    /xor/i.test(exchange.operation) &&
    source.axis === target.axis &&
    new Set(lanes).size === 1
  )
    return `xor ${lanes[0]}`;
  if (exchange && !exchange.shuffles) return exchange.operation;
  const word = exchange ? 'shuffle' : comparisons.length > 0 ? 'compare' : '';
  if (distance) return `${word || 'offset'} ${formatCount(distance)}`;
  if (word) return word;
  if (kind === 'output') return target.axis.kind === 'partials' ? 'result' : 'store';
  if (step.atomic) return 'atomic';
  if (
    (source.axis.kind === 'memory' || source.axis === target.axis) &&
    moves.some(({ from }) => from.length > 0)
  )
    return kind === 'lanes' && moves.every(({ sign }) => !sign) ? 'read' : `line ${step.line}`;
  return step.loads ? 'load' : kind === 'lanes' ? 'set' : 'write';
}

export function wordsFor(step: StageFacts): Pick<Stage, 'label' | 'caption'> {
  const distance = distanceOf(step);
  const sentences = [
    ...mainSentences(step, distance),
    unusedSentence(step),
    outsideSentence(step),
    asideSentence(step.asides),
  ];
  return { label: labelOf(step, distance), caption: sentences.filter(Boolean).join(' ') };
}
