import { badInput } from '../profile/errors';
import { Column } from './column';
import { findLayout } from './layout';
import { located } from './located';
import { numeralReader } from './numerals';
import type { TableRow } from './rows';
import { ARRAY_TYPES, fits, misfit, type Arrays, type NumberType } from './scalars';
import { quoted, Table, withoutBrackets } from './table';

const SUMMARY = /^((grand |sub)?totals?|sum|summe|gesamt|somme|average|mean|合计|合計):?$/i;

/** pandas writes a missing value in a single column as `""`, which would pass for an empty row. */
function lineOfLoneGap(text: string, headerLine: number): number {
  if (!/^""$/m.test(text)) return Infinity;
  return text.split('\n').indexOf('""', headerLine) + 1 || Infinity;
}

/** Reads one column of CSV, TSV or plain text. */
export function readTextNumbers(
  text: string,
  wanted: string | undefined,
  type: NumberType,
  onSkipped: (rows: TableRow[]) => void,
): Arrays[NumberType] {
  const { table, headerLine, skipped, column } = findLayout(new Table(withoutBrackets(text)), wanted);
  const readNumeral = numeralReader(table, headerLine);
  const values = new Column<Arrays[NumberType]>(ARRAY_TYPES[type]);
  let line = 0;
  let lastCells: string[] = [];
  /** A column may be shorter than its neighbours, so an empty cell is an error only if a number follows it. */
  let firstGap: number | undefined;

  const take = (cell: string | undefined): void => {
    if (!cell) return void (firstGap ??= line);
    if (firstGap !== undefined) {
      line = firstGap;
      throw badInput('A value is missing. Fill it in, or remove the row.');
    }
    const numeral = readNumeral(cell);
    if (numeral === undefined) throw badInput(`${quoted(cell)} is not a number.`);
    const value = Number(numeral);
    if (!fits(value, type)) throw misfit(cell, value, type);
    values.push(value);
  };

  const loneGap = lineOfLoneGap(table.text, headerLine);
  const widest = table.sample.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  located(
    () => `line ${line}`,
    () =>
      table.forEachRow(headerLine, (row) => {
        ({ line, cells: lastCells } = row);
        if (line > loneGap) firstGap ??= loneGap;
        if (column === 'all') return row.cells.forEach(take);
        if (row.cells.length > widest)
          throw badInput('It has more cells than the rows above. Check its separators.');
        take(row.cells[column]);
      }),
  );
  const summary = firstGap === undefined && lastCells.find((cell) => SUMMARY.test(cell));
  if (summary) {
    throw badInput(
      `line ${line}: ${quoted(summary)} looks like a summary of the rows above. Remove the row, or rename it.`,
    );
  }
  if (skipped.length > 0) onSkipped(skipped);
  return values.finish();
}
