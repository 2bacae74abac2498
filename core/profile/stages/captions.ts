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

/** Some threads and what they do. With `each`, the phrases count what one of them does, and not what all do together. */
function clause(threads: number[], all: number, phrases: VerbPhrase[], each: boolean): string {
  const some = threads.length === all ? 'all' : `${formatCount(threads.length)} of`;
  const alone = threads.length === 1;
  const who = alone ? `thread ${threads[0]}` : `${some} ${countOf(all, 'thread')}${each ? ' each' : ''}`;
  const conjugated = (verb: string): string => (alone ? `${verb.replace(/y$/, 'ie')}s` : verb);
  return `${who} ${phrases.map(([verb, rest]) => `${conjugated(verb)} ${rest}`).join(' and ')}`;
}

/** A statement is worth more than a count of reads and writes, where one holds for all the threads. */
function mainSentence(step: StageFacts, distance: number | undefined): string {
  const { active, comparisons, atomic, exchange, moves, cut } = step;
  const working = [...active.keys()].filter((thread) => active[thread]);
  const loading = [...(step.loads?.counts.keys() ?? [])];
  const loads = loadsPhrase(step, cut);
  const lanes = exchange && !exchange.shuffles ? Math.max(...moves.map(({ from }) => from.length)) : 0;
  const compares = comparisons.length > 0 && moves.every(({ sign }) => !sign);
  const loadsMany = step.loads && Math.max(...step.loads.counts.values()) > 2;
  const silent = compares || exchange?.shuffles === false;
  const { each, example } = silent
    ? {}
    : statementsOf(loadsMany ? { ...step, moves: moves.slice(0, 1) } : step);
  const long = loadsMany || each?.some((text) => text.includes('…]'));
  const stated = each && !long && (atomic || moves.some(({ from, sign }) => from.length > 0 || sign));
  // Where only some of the threads that work have read anything, they get a clause of their own.
  const apart = !stated && loads !== undefined && loading.length !== working.length;
  const both = each && moves.flatMap(({ parts }) => parts).length >= each.length * working.length;
  const verb = moves.every(({ parts }) => parts!.every((part) => part.copies))
    ? 'copy'
    : moves.every(({ sign }) => sign[0] === '=' && sign !== '==')
      ? 'set'
      : 'compute';
  const deeds = each?.map((text) =>
    verb === 'copy'
      ? text.split(' = ').reverse().join(' to ')
      : verb === 'set'
        ? text.replace(' = ', ' to ')
        : text,
  );
  const crossed =
    both &&
    each.length > 1 &&
    verb === 'compute' &&
    moves.length > working.length &&
    step.source.axis === step.target.axis;
  const phrases: VerbPhrase[] = compares
    ? comparisonPhrases(step, distance)
    : stated
      ? [
          [
            verb,
            `${deeds!.join(both ? ' and ' : ' or ')}${crossed ? ', both from the old values' : ''}${atomic ? ' atomically' : ''}${exchange ? `, by ${exchange.operation}` : ''}`,
          ],
        ]
      : [
          ...(exchange
            ? [
                [
                  'call',
                  `${exchange.operation}${lanes > 1 ? ` on the values of ${lanes} lanes,` : ''}`,
                ] as VerbPhrase,
              ]
            : []),
          ...accessPhrases(step, apart ? undefined : loads),
        ];
  const clauses = [
    apart && clause(loading, active.length, [['read', loads]], true),
    clause(working, active.length, phrases, true),
  ].filter(Boolean);
  const unused = exchange && exchange.threads > working.length;
  const text = [clauses.join(', and '), !unused && !step.blockThreads && warpClause(active)]
    .filter(Boolean)
    .join('; ');
  const sample =
    !stated &&
    /^[^=]/.test(moves[0]?.sign ?? '') &&
    (example ?? (each && statementsOf({ ...step, moves: moves.slice(0, 1) }).each?.[0]));
  return [
    `${text[0]!.toUpperCase()}${text.slice(1)}.`,
    compares && outcomeSentence(step),
    sample && `Thread ${moves[0]!.thread} computes ${sample}.`,
    unused &&
      `${formatCount(exchange.threads)} threads make the call; those whose results go unused are not drawn.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `Thread 0 reads 2 elements, one past the end: values[8], of 8.` */
function outsideSentence({ outside = [], loads }: StageFacts): string | undefined {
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
  const sentences = [mainSentence(step, distance), outsideSentence(step), asideSentence(step.asides)];
  return { label: labelOf(step, distance), caption: sentences.filter(Boolean).join(' ') };
}
