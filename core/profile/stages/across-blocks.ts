/** The last stage of a tree, in which the blocks' results meet. */
import type { BlockTrace, TracedVariable } from '../block-trace';
import { countOf, formatCount, formatDecimal } from '../format';
import type { Profile } from '../profile';
import { shortDecimal } from '../numbers';
import { isFloat } from '../sites';
import { JOINS, type BlockResults } from './block-results';
import { simpleAxis } from './rows';
import type { CellRow, Move, Stage } from './stage';

type Ending = Pick<Stage, 'label' | 'caption' | 'moves' | 'operator'> & { total: string; races?: boolean };

export function totalRow(total: string, name = 'total'): CellRow {
  return { axis: simpleAxis('total', name, 1), values: Float64Array.of(Number(total)), exact: () => total };
}

function moveFrom({ row }: BlockResults, from: number[], total: string, sign = ''): Move {
  const equation = (): string => {
    const terms = (from.length > 4 ? [from[0], from[1], -1, from.at(-1)] : from).map((cell) =>
      cell! < 0 ? '…' : shortDecimal(row.values[cell!]!),
    );
    return !sign || terms.includes('NaN')
      ? ''
      : `${sign === '+' ? terms.join(' + ') : `${sign}(${terms.join(', ')})`} = ${total}`;
  };
  return { from, to: 0, sign, equation };
}

/** `16 blocks`, `256 threads`. */
function contributors({ row, cells }: BlockResults): string {
  return countOf(cells.length, row.axis.bands[0]!.name);
}

/** Results that are joined into one. `joiner` is such as `The CPU adds`. */
function joining(results: BlockResults, total: string, label: string, joiner: string): Ending {
  const { cells, row, operation } = results;
  const { operator, join } = JOINS[operation ?? 'add'] ?? {};
  const alone = cells.length === 1 && row.axis.length === 1;
  const who = alone
    ? `There is only one ${row.axis.bands[0]!.name}`
    : `${joiner} the results of ${contributors(results)}`;
  const terms = cells.map((cell) => row.values[cell]!);
  const expected = join ? terms.reduce(join) : NaN;
  // Floats are rounded at each addition, in an order that is not recorded.
  const exact =
    terms.every(Number.isSafeInteger) && !isFloat(results.variable?.scalar) && Number.isSafeInteger(expected);
  const differs =
    Math.abs(expected - Number(total)) >
    (exact ? 0 : 1e-4 * terms.reduce((sum, term) => sum + Math.abs(term), 0));
  const move = moveFrom(results, cells, total, operator);
  const remark = differs ? ` The results alone give ${formatDecimal(shortDecimal(expected))}.` : '';
  const caption = `${who}: the ${operator === '+' ? 'total' : 'result'} is ${formatDecimal(total)}.${remark}`;
  return {
    label,
    caption,
    total,
    moves: [differs ? { ...move, takesMore: true, equation: () => '' } : move],
    operator,
  };
}

function writers(results: BlockResults): string {
  const { threads, cells } = results;
  return threads > cells.length
    ? `${formatCount(threads)} threads of ${contributors(results)}`
    : contributors(results);
}

/** Stores to one element, of which only the last is left. */
function replacing(results: BlockResults, total: string): Ending {
  const { cells, row, name, threads } = results;
  const isLeft = (cell: number): boolean => shortDecimal(row.values[cell]!) === total;
  const [last, replaced] = [cells.filter(isLeft), cells.filter((cell) => !isLeft(cell))];
  const origin = last.length === 1 ? `, from block ${formatCount(last[0]!)}` : '';
  const how = threads === 2 ? 'one replacing the other' : 'each replacing the one before';
  return {
    label: 'last store',
    caption: `${writers(results)} store to ${name}, ${how}. In the recorded run ${formatDecimal(total)} was left${origin}.`,
    total,
    moves: [
      moveFrom(results, last, total),
      ...(replaced.length > 0 ? [{ ...moveFrom(results, replaced, total), replaced: true }] : []),
    ],
  };
}

function racing(results: BlockResults, total: string): Ending {
  return {
    label: 'race',
    caption:
      `${writers(results)} each read ${results.name} and write it back, and nothing makes them take turns: a race. ` +
      `A block’s cell is what it wrote. In the recorded run ${formatDecimal(total)} was left.`,
    total,
    races: true,
    moves: [moveFrom(results, results.cells, total)],
  };
}

/** Whether the host copies a buffer back between a pass and the next launch. */
function isCopiedBack({ survey, launch = 0 }: Profile, pass: number, { storage }: TracedVariable): boolean {
  let launches = 0;
  return (survey?.program?.commands ?? []).some((command) => {
    if (command.kind === 'launch') launches++;
    if (command.kind !== 'read' || launches !== launch + pass + 1 || !storage) return false;
    const { resource, offset, byteLength } = command.from;
    return resource === storage.resource && offset <= storage.offset && storage.offset < offset + byteLength;
  });
}

/** The host's arithmetic is not recorded, so nothing is drawn for it. `operator` is the one that the block's own tree ends with. */
export function hostSentence(
  profile: Profile,
  pass: number,
  results: BlockResults,
  operator: string | undefined,
): string | undefined {
  const { row, cells, variable, meeting } = results;
  if (meeting !== 'apart' || !variable || !isCopiedBack(profile, pass, variable)) return undefined;
  const sum = cells.reduce((total, cell) => total + row.values[cell]!, 0);
  const derived =
    operator === '+' && !Number.isNaN(sum)
      ? ` Their sum, derived here, is ${formatDecimal(shortDecimal(sum))}.`
      : '';
  return `The host copies back the results of ${contributors(results)}.${derived}`;
}

function endingOf(profile: Profile, results: BlockResults): Ending | undefined {
  const { meeting, total, operation = 'add' } = results;
  if (total === undefined) return undefined;
  if (meeting === 'store') return replacing(results, total);
  if (meeting === 'read-and-store') return racing(results, total);
  if (meeting === 'atomic') {
    const updates = operation === 'add' ? 'adds' : `${operation} operations`;
    return joining(results, total, `atomic ${operation}`, `Atomic ${updates} join`);
  }
  return profile.combination?.by === 'cpu'
    ? joining(results, total, 'CPU', 'The CPU adds')
    : joining(results, total, 'second kernel', 'A second kernel joins');
}

/** Nothing where the results stay apart, as far as is known. */
export function stageAcrossBlocks(
  profile: Profile,
  trace: BlockTrace,
  results: BlockResults,
): Stage | undefined {
  const ending = endingOf(profile, results);
  if (!ending) return undefined;
  const { total, races, caption, ...parts } = ending;
  return {
    ...parts,
    kind: 'combine',
    inOneElement: results.meeting !== 'apart',
    block: { pass: trace.pass, block: trace.block },
    caption: caption[0]!.toUpperCase() + caption.slice(1),
    source: results.row,
    target: totalRow(total, results.name),
    comparisons: [],
    active: new Uint8Array(trace.threads),
    raced: new Set(races ? [0] : []),
    lost: new Set(),
  };
}
