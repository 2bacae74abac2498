import { range } from 'd3';
import { formatCount } from '../../../core/profile/format';
import { add, addText } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import type { Theme } from '../theme';
import { rectPath } from '../tree/cells';
import { MARGIN, type MatrixLayout, type ShownMatrix } from './layout';

const RULER_SIZE = 8.5;

/** A matrix's name and size, the numbers of its rows and columns, and for a part of a matrix a bar that says which part. */
export function drawMargins(
  group: Element,
  shown: ShownMatrix,
  cell: MatrixLayout['cell'],
  theme: Theme,
): void {
  const { matrix, moment, x, y, top, left, rows, columns } = shown;
  const [width, height] = [columns * cell.width, rows * cell.height];
  const name = fitText(matrix.variable.name, (width + MARGIN.right) / 1.1, 12);
  const size =
    matrix.height > 1
      ? `${formatCount(matrix.height)} × ${formatCount(matrix.width)}`
      : formatCount(matrix.width);
  const [running] = moment.pending.values();
  const about = running
    ? `${running.name?.split('[')[0] ?? 'registers'} so far`
    : matrix.role === 'tile'
      ? 'shared'
      : size;
  const after = 1.1 * textWidth(name, 12) + 5;
  addText(group, x, y - 19, name, { fill: theme.text, size: 12, bold: true });
  if (textWidth(about, 9.5) <= width + MARGIN.right + MARGIN.left - after - 4)
    addText(group, x + after, y - 18.5, about, { fill: theme.muted, size: 9.5 });

  const numbered = (first: number, count: number, length: number, room: number): number[] => {
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(room)));
    return range(Math.max(0, first), Math.min(length, first + count)).filter((at) => at % every === 0);
  };
  const ink = { fill: theme.muted, size: RULER_SIZE };
  const widest = textWidth(String(left + columns - 1), RULER_SIZE) + 4;
  for (const column of numbered(left, columns, matrix.width, widest / cell.width))
    addText(group, x + (column - left + 0.5) * cell.width, y - 6.5, String(column), {
      ...ink,
      anchor: 'middle',
    });
  for (const row of matrix.height > 1 ? numbered(top, rows, matrix.height, 11 / cell.height) : [])
    addText(group, x - 4, y + (row - top + 0.5) * cell.height, String(row), { ...ink, anchor: 'end' });

  const bar = (
    first: number,
    count: number,
    length: number,
    room: number,
    path: (from: number, size: number) => string,
  ): void => {
    if (count >= length) return;
    const part = Math.max(3, (room * count) / length);
    add(group, 'path', { d: path(0, room), fill: theme.gridline });
    add(group, 'path', {
      d: path(((room - part) * Math.max(0, first)) / (length - count), part),
      fill: theme.muted,
    });
  };
  bar(left, columns, matrix.width, width, (from, part) => rectPath(x + from, y + height + 3, part, 2.5));
  bar(top, rows, matrix.height, height, (from, part) => rectPath(x + width + 3, y + from, 2.5, part));
}
