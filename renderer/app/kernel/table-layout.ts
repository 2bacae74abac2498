/** How a buffer's flat slots are set out as rows and columns. */
import type { BufferContents } from '../../../core/profile/profile';
import { scalarCount, type DataType } from '../../../core/wgsl/types';
import { firstFields } from '../../../core/wgsl/slots';

export const MOST_COLUMNS = 256;
const MOST_FIELDS = 64;

interface TableLayout {
  corner: string;
  columns: string[];
  rowLabel(row: number): string;
  /** True where a row is just a run of values, whose length the user may choose. */
  flat: boolean;
}

function pathsOf(type: DataType): string[] {
  return firstFields({ name: '', type }, MOST_FIELDS).map(({ path }) => path.replace(/^\./, ''));
}

/** With no shape, a buffer of n × n values is taken for a matrix. */
export function defaultWidth({ length, shape }: BufferContents, n = 0): number {
  if (shape && shape.at(-1)! <= MOST_COLUMNS) return shape.at(-1)!;
  return length === n * n && n <= MOST_COLUMNS ? n : 8;
}

/** A row an element where elements have parts, a row a field for a lone struct, and else `width` values a row. */
export function tableLayout(
  { length }: BufferContents,
  declared: DataType | undefined,
  width: number,
): TableLayout {
  const type =
    declared?.kind === 'struct' && declared.members.length === 1 ? declared.members[0]!.type : declared;
  if (type?.kind === 'array' && type.element.kind !== 'scalar' && scalarCount(type.element) <= MOST_FIELDS) {
    return { corner: 'Element', columns: pathsOf(type.element), rowLabel: String, flat: false };
  }
  if (type?.kind === 'struct' && length === scalarCount(type) && length <= MOST_FIELDS) {
    const paths = pathsOf(type);
    return { corner: 'Field', columns: ['Value'], rowLabel: (row) => paths[row]!, flat: false };
  }
  const columns = Array.from({ length: Math.min(width, length) }, (_, column) => `+${column}`);
  return { corner: 'Index', columns, rowLabel: (row) => String(row * columns.length), flat: true };
}
