import { readNumbers } from '../../data/numbers';
import { badInput } from '../../profile/errors';
import { countOf, formatCount } from '../../profile/format';
import type { Generator } from '../../profile/fills';
import type { Note } from '../../profile/profile';
import type { DataSource, WorkloadTarget } from '../../profile/request';
import { bytesOf } from '../../program/contents';
import type { Contents, Recipe } from '../../program/program';
import { recipePieces } from '../../program/recipes';
import { PIECE, type IndexRange } from '../pieces';
import { sizeOf } from '../shape';
import type { Variant } from '../workload';

const MOST_VALUES = 2 ** 32;

export interface SumInput {
  n: number;
  /** No value's magnitude is larger. */
  largest: number;
  /** Identifies generated values; a user's own have none. */
  key?: string;
  contents(span: IndexRange): Contents;
  pieces(): Iterable<Int32Array>;
}

function generated(generator: Generator, n: number): SumInput {
  const contents = ({ from, count }: IndexRange): Recipe => ({
    kind: 'recipe',
    recipe: generator,
    first: from,
    count,
    scalar: 'i32',
  });
  return {
    n,
    largest: generator === 'full-range' ? 2 ** 31 : 9,
    key: `${generator} ${n}`,
    contents,
    pieces: () => recipePieces(contents({ from: 0, count: n }), PIECE),
  };
}

function typedValues(values: number[]): Int32Array<ArrayBuffer> {
  const wrong = values.findIndex((value) => value !== (value | 0));
  if (wrong >= 0) {
    throw badInput(
      `Value ${wrong + 1} is ${values[wrong]}. Values must be whole numbers from -2,147,483,648 to 2,147,483,647.`,
    );
  }
  return Int32Array.from(values);
}

/** A user's own values: all of them, or the first `n`. */
function given(
  data: Exclude<DataSource, { kind: 'generator' }>,
  target: WorkloadTarget,
  variant: Variant,
  notes: Note[],
): SumInput {
  const all =
    data.kind === 'values'
      ? typedValues(data.values)
      : (readNumbers(data.file, 'i32', notes) as Int32Array<ArrayBuffer>);
  if (all.length === 0) throw badInput('There are no values to sum. Give at least one.');
  const n = sizeOf({ n: target.n ?? all.length }, variant, MOST_VALUES);
  if (n > all.length) {
    throw badInput(
      `The size is ${formatCount(n)}, but the data holds ${countOf(all.length, 'value')}. Leave the size out to use them all.`,
    );
  }
  let largest = 0;
  for (let i = 0; i < n; i++) largest = Math.max(largest, Math.abs(all[i]!));
  return {
    n,
    largest,
    contents: ({ from, count }) => bytesOf(all.subarray(from, from + count)),
    *pieces() {
      for (let from = 0; from < n; from += PIECE) yield all.subarray(from, Math.min(from + PIECE, n));
    },
  };
}

export function inputOf(target: WorkloadTarget, variant: Variant, notes: Note[]): SumInput {
  const data = target.data ?? { kind: 'generator', generator: 'msvc' };
  return data.kind === 'generator'
    ? generated(data.generator, sizeOf(target, variant, MOST_VALUES))
    : given(data, target, variant, notes);
}
