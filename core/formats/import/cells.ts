import { quoted } from '../../data/table';
import { badInput } from '../../profile/errors';
import type { Dim3 } from '../../profile/launch';
import { LIMITS } from '../limits';
import type { ColumnRoles } from './columns';
import type { Role } from './headers';
import { checkId } from './slices';

/** What `csv-export.ts` puts before text that a spreadsheet would run as a formula. */
export const GUARD = /^'(?=['"=+\-@\s])|(?<=[;\t\r\n]["\s]*)'(?=[=+\-@])/g;

/** `gridX` is written `grid x` in a message. */
const inWords = (role: Role): string => role.replace(/[XYZ]$/, (axis) => ` ${axis.toLowerCase()}`);

/** The cells of a block table's current row, by their roles. */
export class RowCells {
  cells: string[] = [];

  constructor(
    private readonly at: ColumnRoles['at'],
    private readonly readNumeral: (cell: string) => string | undefined,
  ) {}

  text(role: Role): string | undefined {
    const column = this.at[role];
    return column === undefined ? undefined : this.cells[column] || undefined;
  }

  name(role: Role): string | undefined {
    return this.text(role)?.replace(GUARD, '').normalize();
  }

  required(role: Role): string {
    const cell = this.text(role);
    if (cell !== undefined) return cell;
    const isLast = this.at[role]! >= this.cells.length;
    throw badInput(
      `The ${inWords(role)} is missing. ${isLast ? 'Is the file cut short?' : 'Fill it in, or remove the row.'}`,
    );
  }

  numeral(role: Role): string {
    const cell = this.required(role);
    const numeral = this.readNumeral(cell);
    // The numerals that are not finite, NaN and Infinity, end in a letter.
    if (numeral !== undefined && numeral.at(-1)! <= '9') return numeral;
    throw badInput(`The ${inWords(role)}, ${quoted(cell)}, is not a number.`);
  }

  optional(role: Role): number | undefined {
    return this.text(role) === undefined ? undefined : Number(this.numeral(role));
  }

  dimensions(prefix: 'grid' | 'threads'): Dim3 | undefined {
    if (this.text(`${prefix}X`) === undefined) return undefined;
    const side = (role: Role): number =>
      Math.max(1, checkId(`${prefix} size`, this.optional(role) ?? 1, LIMITS.bars));
    return [side(`${prefix}X`), side(`${prefix}Y`), side(`${prefix}Z`)];
  }
}
