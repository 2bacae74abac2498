/** Finds a data file's header, and the column to read. */
import { badInput } from '../profile/errors';
import { formatCount } from '../profile/format';
import type { Note } from '../profile/profile';
import { isNumeral } from './numerals';
import { isComment, quoted, Table } from './table';
import type { TableRow } from './rows';

/** As `--column`: every cell, row by row, as for a matrix. */
const ALL = 'all';
const MISSING = /^(#.*|n\/?a|null|nil|none|missing|unknown|error|tbd|-+|\?)$/i;
/** `1O`, `1.2.3`, `~5` or `3 kg` in the first row is a slip, not a title; a date is a title. */
const DAMAGED_NUMBER =
  /^(?!\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})(about |approx\.? |ca\.? |[~<>≈"(\p{Sc}] ?)?[+-]?\p{Nd}\S*( \S{1,3})?$/u;
const UNIT =
  /^([([].*[)\]]|-*|%|°?[CFK]|[nuµμ\uFFFDmckMG]?(s|g|m|l|B|V|A|W|J|Hz|Pa)(\/[sh])?|min|h|cycles|bytes|count|units?|EUR|USD|\p{Sc})$/u;
const DECIMAL_COMMA = /^[+-]?\d+(,\d+(e[+-]?\d+)?)?$/i;
const NAMES_LISTED = 12;
const ROWS_QUOTED = 4;

export interface Layout {
  table: Table;
  /** The line of the header or the title; 0 if there is none. */
  headerLine: number;
  /** The rows down to that line, which hold no values. */
  skipped: TableRow[];
  column: number | typeof ALL;
}

const folded = (name: string): string => name.trim().normalize().toLowerCase();

/** A letter that was saved in Windows-1252 arrives as U+FFFD, which stands for any that is not ASCII. */
function isNamed(cell: string, wanted: string): boolean {
  const legacy = (name: string): string => folded(name).replace(/\P{ASCII}+/gu, '\uFFFD');
  return cell.includes('\uFFFD') ? legacy(cell) === legacy(wanted) : folded(cell) === folded(wanted);
}

/** The columns that hold a number in the later half of the rows, since the earlier ones may be a title. */
function numericColumns(rows: TableRow[]): number[] {
  const withNumbers = rows.filter(({ cells }) => cells.some(isNumeral));
  const later = withNumbers.slice(Math.floor(withNumbers.length / 2));
  const counts: number[] = [];
  for (const { cells } of later)
    cells.forEach((cell, at) => (counts[at] = (counts[at] ?? 0) + Number(isNumeral(cell))));
  return [...counts.keys()].filter((column) => counts[column]! > 0);
}

const looksLikeData = (cell: string): boolean => MISSING.test(cell) || DAMAGED_NUMBER.test(cell);

/** pandas heads unnamed columns with their numbers, after an empty cell for its index. */
function isIndexHeader({ cells }: TableRow): boolean {
  return cells.length > 1 && cells.every((cell, at) => cell === (at === 0 ? '' : String(at - 1)));
}

export function isHeader(row: TableRow): boolean {
  return isIndexHeader(row) || (!row.cells.some(isNumeral) && !row.cells.every(looksLikeData));
}

/**
 * Which of the rows above the first whole row of numbers heads them. Every row after it must hold values, apart from
 * one of units. It is the first that names the wanted column, or that has a word over each of several columns and no
 * empty line after it; failing those, the last row of words.
 */
function headerAmong(
  lead: TableRow[],
  data: TableRow[],
  numeric: number[],
  wanted?: string,
): TableRow | undefined {
  const valueCells = ({ cells }: TableRow): string[] => numeric.flatMap((column) => cells[column] || []);
  const isDamaged = (row: TableRow): boolean =>
    valueCells(row).length > 0 && valueCells(row).every(looksLikeData) && !isIndexHeader(row);
  const end = lead.findIndex(isDamaged);
  const words = (end < 0 ? lead : lead.slice(0, end)).filter(isHeader);
  const [first, second = first] = data as [TableRow, TableRow?];
  const spacing = Math.max(1, second.line - first.line);
  const columns = [...first.cells.keys()].filter((column) => first.cells[column] !== '');
  const headsAll = ({ cells, line }: TableRow, at: number): boolean =>
    columns.length > 1 &&
    columns.every((column) => column === 0 || cells[column]) &&
    (words[at + 1]?.line ?? line) - line <= spacing;
  const header =
    lead.find(
      (row) => isHeader(row) && row.cells.some((cell) => wanted !== undefined && isNamed(cell, wanted)),
    ) ??
    words.find(headsAll) ??
    words.at(-1);
  const next = header && words.includes(header) ? words[words.indexOf(header) + 1] : undefined;
  const units = next === lead[lead.indexOf(header!) + 1] && next && valueCells(next);
  return units && units.length > 0 && units.every((cell) => UNIT.test(cell)) ? next : header;
}

/** NumPy writes its header as a comment. */
function findHeader(
  table: Table,
  rows: TableRow[],
  numeric: number[],
  wanted?: string,
): TableRow | undefined {
  const filled = ({ cells }: TableRow): number => numeric.filter((column) => isNumeral(cells[column])).length;
  const fullest = Math.max(...rows.map(filled));
  const start = rows.findIndex((row) => filled(row) === fullest);
  const data = rows.slice(start);
  const above = ({ line }: TableRow): boolean => line < data[0]!.line;
  const header = headerAmong(rows.filter(above), data, numeric, wanted);
  const comment = table.sample.filter(above).findLast(isComment);
  if (!comment || (header && header.line > comment.line)) return header;
  if (rows.some(({ line }) => line > (header?.line ?? 0) && line < comment.line)) return header;
  const cells = comment.cells.with(0, comment.cells[0]!.slice(1).trim());
  return (
    header ?? {
      line: comment.line,
      cells: table.delimiter === ' ' && cells[0] === '' ? cells.slice(1) : cells,
    }
  );
}

/** A header may have two rows, as with units below the names. The one that holds the wanted name counts. */
function namesOf(rows: TableRow[], header: TableRow | undefined, wanted: string | undefined): string[] {
  if (!header) return [];
  const above = rows.find(
    ({ line, cells }) => line === header.line - 1 && cells.length >= header.cells.length,
  );
  const holdsWanted = (row: TableRow | undefined): row is TableRow =>
    wanted !== undefined && !!row?.cells.some((cell) => isNamed(cell, wanted));
  return ([header, above].find(holdsWanted) ?? header).cells;
}

function describeColumns(names: string[], numeric: number[]): string {
  const listed = numeric.slice(0, NAMES_LISTED).map((at) => (names[at] ? quoted(names[at]) : String(at + 1)));
  return listed.join(', ') + (numeric.length > NAMES_LISTED ? ', …' : '');
}

function findColumn(wanted: string, names: string[], numeric: number[]): Layout['column'] {
  const exact = [...names.keys()].filter((at) => names[at] === wanted);
  const matches = exact.length > 0 ? exact : [...names.keys()].filter((at) => isNamed(names[at]!, wanted));
  if (matches.length > 1)
    throw badInput(`Several columns are named ${quoted(wanted)}. Choose by number, from 1.`);
  if (matches.length === 1) return matches[0]!;
  if (wanted === ALL) return ALL;
  if (numeric.includes(Number(wanted) - 1)) return Number(wanted) - 1;
  // --column applies to every file of a run, and a file with one column leaves nothing to choose.
  if (numeric.length === 1 && numeric[0] === 0 && names.length <= 1) return 0;
  throw badInput(
    `There is no column ${quoted(wanted)}. Those with numbers are ${describeColumns(names, numeric)}.`,
  );
}

/** One column of `1,5` and two columns of `1` and `5` are the same text. */
function mayBeDecimalCommas(table: Table, header: TableRow | undefined): boolean {
  if (table.delimiter !== ',' || (header?.cells.length ?? 1) > 1) return false;
  const data = new Table(table.text, ';').sample.filter(({ line }) => line > (header?.line ?? 0));
  return data.every(({ cells }) => DECIMAL_COMMA.test(cells[0]!));
}

export function findLayout(table: Table, wanted: string | undefined): Layout {
  const rows = table.sample.filter((row) => !isComment(row));
  const numeric = numericColumns(rows);
  if (numeric.length === 0) {
    const [first] = rows;
    throw badInput(
      first ? `It holds no numbers: line ${first.line} is ${quoted(first.cells.join(' '))}.` : 'It is empty.',
    );
  }
  const header = findHeader(table, rows, numeric, wanted);
  const names = namesOf(rows, header, wanted);
  const data = rows.filter(({ line }) => line > (header?.line ?? 0));
  const layout = { table, headerLine: header?.line ?? 0, skipped: rows.slice(0, rows.length - data.length) };

  const decimalCommas = numeric.length === 2 && mayBeDecimalCommas(table, header);
  const ragged = data.some(({ cells }) => cells.length === 1);
  if (decimalCommas && header && (wanted === undefined ? ragged : wanted === names[0])) {
    return { ...layout, table: new Table(table.text, ';'), column: 0 };
  }
  if (wanted !== undefined) return { ...layout, column: findColumn(wanted, names, numeric) };

  const named = numeric.filter((column) => column > 0 || names.length < 2 || names[0] !== '');
  if (named.length === 1) return { ...layout, column: named[0]! };
  if (data.length === 1 && names.length < 2 && !(decimalCommas && header)) return { ...layout, column: ALL };
  const otherwise = decimalCommas
    ? ' If its commas are decimal commas, give the column a header and choose it by that name.'
    : '';
  throw badInput(
    `It has ${numeric.length} columns of numbers: ${describeColumns(names, numeric)}. ` +
      `Choose one with --column, or read them row by row with --column ${ALL}.${otherwise}`,
  );
}

/** A word in place of a value cannot always be told from a header, so the user is told which rows were passed over. */
export function skippedNote(name: string, rows: TableRow[]): Note {
  const listed = rows
    .slice(-ROWS_QUOTED)
    .map(({ line, cells }) => `line ${line}, ${quoted(cells.join(', '))}`);
  const earlier =
    rows.length > listed.length ? [`${formatCount(rows.length - listed.length)} earlier rows`] : [];
  const role = rows.length > 1 ? 'a title and a header' : 'its header';
  const message = `Read as ${role}, and not as values, in ${name}: ${[...earlier, ...listed].join('; ')}.`;
  return { id: 'rows-skipped', level: rows.length > 1 ? 'warning' : 'info', message };
}
