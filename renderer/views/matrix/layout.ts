/** Where each matrix stands, and how much of it is in view. All have cells of one size, and stay put from stage to stage. */
import { greatest, max, min, range, sum } from 'd3';
import { cached } from '../../../core/profile/analysis/cached';
import { elementAt, type Matrices, type Matrix } from '../../../core/profile/stages/matrices';
import { accessesTo, regionOf, type MatrixMoment, type Region } from './moment';

/** Around each matrix: its name and its column numbers above, and its row numbers to the left. */
export const MARGIN = { top: 27, left: 20, right: 7, bottom: 5 };
const LARGEST_CELL = 44;
/** A lower cell has no room for its value. */
export const LEGIBLE_CELL = 11;
const WIDEST_CELL = 1.5;
/** A matrix of up to this many rows or columns is drawn whole. Of a larger one, twice what a stage touches is. */
const SHOWN = { whole: 20, least: 12, most: 48 };
/** The textbook's arrangement of a product is worth cells that are this much smaller. */
const TEXTBOOK_BONUS = 1.25;

export interface PlacedMatrix {
  matrix: Matrix;
  x: number;
  y: number;
  /** How many are in view. */
  rows: number;
  columns: number;
}

/** A matrix at one stage. `top` and `left` are its first row and column in view. */
export interface ShownMatrix extends PlacedMatrix {
  moment: MatrixMoment;
  top: number;
  left: number;
  /** How often each cell went into what is pointed out. */
  uses: Map<number, number>;
}

export interface MatrixLayout {
  placed: PlacedMatrix[];
  cell: { width: number; height: number };
}

/** Rows of matrices, whose columns are aligned. */
type Arrangement = (Matrix | undefined)[][];

/** A tile at the edge of its matrix hangs over by this many cells, before and after. */
export function overhangOf({ halo }: Matrices, matrix: Matrix): Region {
  const tile = halo?.matrix.source === matrix ? regionOf(halo.matrix, halo.cells) : undefined;
  const [rows, columns] = halo?.shift ?? [0, 0];
  return {
    top: Math.min(0, (tile?.top ?? Infinity) + rows),
    left: Math.min(0, (tile?.left ?? Infinity) + columns),
    bottom: Math.max(matrix.height - 1, (tile?.bottom ?? -Infinity) + rows),
    right: Math.max(matrix.width - 1, (tile?.right ?? -Infinity) + columns),
  };
}

const sizesOf = cached((all: Matrices): Map<Matrix | undefined, [rows: number, columns: number]> => {
  const sizeOf = (matrix: Matrix): [number, number] => {
    const regions = accessesTo(all, matrix).flatMap((own) => regionOf(matrix, own.map(elementAt)) ?? []);
    const shown = (lengthOf: (region: Region) => number): number => {
      const [length, touched] = [lengthOf(overhangOf(all, matrix)), max(regions, lengthOf) ?? 0];
      const wanted = Math.max(SHOWN.least, Math.min(SHOWN.most, 2 * touched));
      return length <= SHOWN.whole ? length : Math.min(length, wanted);
    };
    return [shown(({ top, bottom }) => bottom - top + 1), shown(({ left, right }) => right - left + 1)];
  };
  return new Map(all.matrices.map((matrix) => [matrix, sizeOf(matrix)]));
});

/** For a product: the second factor above the result and the first to its left, so that a row and a column meet in it. */
function asProduct(matrices: Matrix[]): Arrangement | undefined {
  const [inputs, [result, other]] = (['input', 'output'] as const).map((role) =>
    matrices.filter((matrix) => matrix.role === role),
  ) as [Matrix[], Matrix[]];
  if (inputs.length !== 2 || !result || other) return undefined;
  const [a, b] =
    [inputs, inputs.toReversed()].find(
      ([first, second]) =>
        first!.height === result.height && first!.width === second!.height && second!.width === result.width,
    ) ?? [];
  const tileOf = (input: Matrix): Matrix | undefined => matrices.find(({ source }) => source === input);
  const rows = a &&
    b && [
      [undefined, tileOf(b), b],
      [tileOf(a), a, result],
    ];
  return rows?.flat().filter(Boolean).length === matrices.length ? rows : undefined;
}

/** Inputs, each before its tile, and then outputs: in one row, with an input a row, or wrapped. */
function arrangementsOf(matrices: Matrix[]): Arrangement[] {
  const withTiles = (input: Matrix): Matrix[] => [
    input,
    ...matrices.filter(({ source }) => source === input),
  ];
  const loads = matrices.filter(({ role }) => role === 'input').map(withTiles);
  const rest = matrices.filter((matrix) => !loads.flat().includes(matrix));
  const row = [
    ...loads.flat(),
    ...rest.sort((a, b) => Number(a.role === 'output') - Number(b.role === 'output')),
  ];
  const wrapped = (count: number): Arrangement =>
    range(0, row.length, count).map((at) => row.slice(at, at + count));
  const stacked = loads.map((own, at) => (at === loads.length - 1 ? [...own, ...rest] : own));
  return [[row], ...(stacked.length > 1 ? [stacked] : []), ...[3, 2, 1].map(wrapped)];
}

export function layOutMatrices(all: Matrices, width: number, height: number): MatrixLayout {
  const sizes = sizesOf(all);
  const margin = { x: MARGIN.left + MARGIN.right, y: MARGIN.top + MARGIN.bottom };
  const place = (arrangement: Arrangement): MatrixLayout => {
    const heights = arrangement.map((row) => max(row, (matrix) => sizes.get(matrix)?.[0]) ?? 0);
    const widths = range(max(arrangement, (row) => row.length)!).map(
      (column) => max(arrangement, (row) => sizes.get(row[column])?.[1]) ?? 0,
    );
    const taken = (counts: number[], size: number, gap: number): number =>
      sum(counts, (count) => count && count * size + gap);
    const across = (width - taken(widths, 0, margin.x)) / sum(widths);
    const down = Math.max(
      0.5,
      min([LARGEST_CELL, across, (height - taken(heights, 0, margin.y)) / sum(heights)])!,
    );
    const cell = {
      width: Math.max(down, Math.min(across, down < LEGIBLE_CELL ? 0 : down * WIDEST_CELL, LARGEST_CELL)),
      height: down,
    };
    const left = (width - taken(widths, cell.width, margin.x)) / 2 + MARGIN.left;
    const top = (height - taken(heights, cell.height, margin.y)) / 2 + MARGIN.top;
    const placed = arrangement.flatMap((row, at) =>
      row.flatMap((matrix, column): PlacedMatrix[] => {
        if (!matrix) return [];
        const [rows, columns] = sizes.get(matrix)!;
        // A tile stands close to its matrix.
        const slack = row[column + 1] === matrix.source ? widths[column]! - columns : 0;
        const x =
          left +
          taken(widths.slice(0, column), cell.width, margin.x) +
          (matrix.source ? slack * cell.width : 0);
        return [{ matrix, rows, columns, x, y: top + taken(heights.slice(0, at), cell.height, margin.y) }];
      }),
    );
    return { placed, cell };
  };
  const product = asProduct(all.matrices);
  // Another arrangement must be clearly better than one that comes before it.
  const layouts = [...(product ? [product] : []), ...arrangementsOf(all.matrices)].map(place);
  const worth = (layout: MatrixLayout): number =>
    layout.cell.height *
    (product && layout === layouts[0] && layout.cell.height >= LEGIBLE_CELL
      ? TEXTBOOK_BONUS
      : 1 - 0.03 * layouts.indexOf(layout));
  return greatest(layouts, worth)!;
}

/** The first row or column in view: a page of the matrix that has the start of a stretch, and if it can all of it. */
export function firstShown(
  [least, most]: [number, number],
  count: number,
  [from, to]: [number, number],
): number {
  const page = Math.floor(from / count) * count;
  return Math.max(least, Math.min(most + 1 - count, to < page + count && from >= 0 ? page : from));
}
