/** A stage in the words of rows and columns. */
import { cached } from '../../../core/profile/analysis/cached';
import { grouped } from '../../../core/profile/collections';
import { isStore, type MemoryNode } from '../../../core/profile/flow/node';
import { nameOf } from '../../../core/profile/flow/thread-steps';
import { countOf, formatCount } from '../../../core/profile/format';
import { unflatten, type Dim3 } from '../../../core/profile/launch';
import {
  elementAt,
  loadedBy,
  placeIn,
  type Matrices,
  type Matrix,
} from '../../../core/profile/stages/matrices';
import { outsideSentence } from '../../../core/profile/stages/captions';
import { formatPlace } from '../tree/subject';
import { accessesTo, regionOf, usualThread } from './moment';

const list = new Intl.ListFormat('en');

function span(noun: string, first: number, last: number): string {
  return first === last
    ? `${noun} ${formatCount(first)}`
    : `${noun}s ${formatCount(first)}–${formatCount(last)}`;
}

/** `row 2 of Ms`, `rows 0–3, columns 4–7 of M`; or a count, where they fill no rectangle. */
function cellsPhrase(matrix: Matrix, accesses: MemoryNode[]): string {
  const elements = new Set(accesses.map(elementAt));
  const { top, bottom, left, right } = regionOf(matrix, elements)!;
  const [rows, columns, { name }] = [bottom - top + 1, right - left + 1, matrix.variable];
  if (elements.size === 1) return nameOf(accesses[0]!)!;
  if (elements.size < rows * columns) return `${countOf(elements.size, 'element')} of ${name}`;
  const parts = [
    rows < matrix.height && span('row', top, bottom),
    columns < matrix.width && span(matrix.height > 1 ? 'column' : 'element', left, right),
  ].filter(Boolean);
  return `${parts.join(', ') || 'all'} of ${name}`;
}

function loadsAt(all: Matrices, tile: Matrix, stage: number): MemoryNode[] {
  const accesses = accessesTo(all, tile)[stage]!;
  const loads = accesses.filter(isStore).flatMap((write) => loadedBy(write) ?? []);
  return loads.filter(({ variable }) => variable === tile.source?.variable);
}

/** A phase begins with a load of the tiles that follows some other work. There is at most one between two barriers. */
const phaseStarts = cached((all: Matrices): number[] => {
  const loads = all.stages.map((_, at) =>
    all.matrices.some((tile) => tile.source && loadsAt(all, tile, at).length > 0),
  );
  const starts = [...loads.keys()].filter((at) => loads[at] && !loads[at - 1]);
  return grouped(starts, (at) => all.stages[at]!.interval).map(([first]) => first!);
});

/** `Phase 2 of 3.`, where there are several. */
function phaseOf(all: Matrices, stage: number): string | undefined {
  const starts = phaseStarts(all);
  const phase = starts.filter((at) => at <= stage).length;
  if (starts.length < 2 || phase === 0 || all.stages[stage]!.kind === 'output') return undefined;
  return `Phase ${phase}${all.trace.endsAt === undefined ? ` of ${starts.length}` : ''}.`;
}

function haloSentence({ halo }: Matrices): string {
  const { matrix, cells, shift } = halo!;
  const { width, height, variable } = matrix.source ?? matrix;
  const beyond = [...cells].filter((cell) =>
    placeIn(matrix, cell).some(
      (at, axis) => at + shift[axis]! < 0 || at + shift[axis]! >= [height, width][axis]!,
    ),
  );
  const edge = beyond.length > 0 ? `, ${beyond.length} of them beyond the edge of ${variable.name}` : '';
  return `The halo is the ${countOf(cells.size, 'cell')} around those that the block computes${edge}.`;
}

export function threadName(thread: number, shape: Dim3): string {
  return `Thread ${formatPlace(unflatten(thread, shape), shape)}`;
}

export function matrixCaption(all: Matrices, stage: number, shape: Dim3, thread = usualThread(all)): string {
  const { matrices, stages, trace, halo } = all;
  const { moves, caption, block, kind } = stages[stage]!;
  if (block.pass !== trace.pass || kind === 'combine') return caption;
  const phrases = (is: (node: MemoryNode) => boolean): string[] =>
    matrices.flatMap((matrix) => {
      const own = accessesTo(all, matrix)[stage]!.filter(is);
      return own.length > 0 ? cellsPhrase(matrix, own) : [];
    });
  const loads = matrices.flatMap((tile) => {
    const own = tile.source ? loadsAt(all, tile, stage) : [];
    return own.length > 0 ? `${cellsPhrase(tile.source!, own)} into ${tile.variable.name}` : [];
  });
  const stores = phrases((node) => isStore(node) && node.variable.space === 'storage');
  const together = [
    ...(loads.length > 0 ? [`loads ${loads.join(', and ')}`] : []),
    ...(stores.length > 0 ? [`writes ${list.format(stores)}`] : []),
  ];
  const reads = phrases((node) => node.thread === thread && node.kind === 'read' && !node.site.atomic);
  const move = moves.find((each) => each.thread === thread);
  const result = move?.parts![0]!.last;
  const [name, equation] = [result && nameOf(result.named ?? result.node), move?.equation() ?? ''];
  const alone = [
    ...(reads.length > 0 ? [`reads ${list.format(reads)}`] : []),
    ...(name && equation.includes(' = ') ? [`computes ${name} = ${equation}`] : []),
    ...(name && /^[cs]\w+ /.test(equation)
      ? [`${equation} ${equation[0] === 'c' ? 'to' : 'in'} ${name}`]
      : []),
  ];
  const showsHalo = halo && (halo.matrix.source ? loads.length > 0 : stores.length > 0);
  const sentences = [
    phaseOf(all, stage),
    together.length > 0 && `The block ${together.join(' and ')}.`,
    showsHalo && haloSentence(all),
    loads.length === 0 && `${threadName(thread, shape)} ${alone.join(', and ') || 'is idle'}.`,
    outsideSentence(stages[stage]!),
    stages[stage]!.raced.size > 0 && 'Threads race for the cells outlined in red.',
    all.leftOut > 0 && `${countOf(all.leftOut, 'more array is', 'more arrays are')} not drawn.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
