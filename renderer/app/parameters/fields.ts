/** The parameter form as typed, and its reading as a request. An empty field means the default. */
import { asTyped, mapDataFiles, parseCount, parseValues, wordsOf } from '../../../core/options';
import { badInput, messageOf } from '../../../core/profile/errors';
import type { Generator } from '../../../core/profile/fills';
import type {
  CacheMode,
  CudaOptions,
  DataFile,
  DataSource,
  Precision,
  RunClock,
  RunParameters,
} from '../../../core/profile/request';
import type { Parameter } from '../../../core/workloads/workload';

export interface Fields {
  n: string;
  blocks: string;
  threads: string;
  data: Generator | 'values' | 'file';
  values: string;
  column: string;
  precision: Precision;
  clock: RunClock | 'best';
  cache: CacheMode;
  samples: string;
  batch: string;
  args: string;
  defines: string;
  rand: NonNullable<CudaOptions['rand']> | '';
}

type FieldErrors = Partial<Record<keyof Fields, string>>;

export const LESSON_VALUES = [3, 1, 4, 1, 5, 9, 2, 6];

/** A count as a person would type it: large powers of two as `2^20`. */
export function countText(count: number | undefined): string {
  if (count === undefined) return '';
  const power = Math.round(Math.log2(count));
  return power >= 16 && 2 ** power === count ? `2^${power}` : String(count);
}

export function fieldsOf({
  n,
  blocks,
  threads,
  data,
  precision,
  clock,
  cache,
  samples,
  batch,
  cuda,
}: RunParameters): Fields {
  return {
    n: data && data.kind !== 'generator' ? '' : countText(n),
    blocks: countText(blocks),
    threads: countText(threads),
    data: data?.kind === 'generator' ? data.generator : (data?.kind ?? 'msvc'),
    values: (data?.kind === 'values' ? data.values : LESSON_VALUES).join(', '),
    column: (data?.kind === 'file' && data.file.column) || '',
    precision: precision ?? 'f32',
    clock: clock ?? 'best',
    cache: cache ?? 'warm',
    samples: countText(samples),
    batch: countText(batch),
    args: asTyped(cuda?.args),
    defines: asTyped(cuda?.defines),
    rand: cuda?.rand ?? '',
  };
}

/** A request as the config keeps it. */
export function withoutBytes(request: RunParameters<DataFile>): RunParameters {
  return mapDataFiles(request, ({ name, column }) => ({ name, column }));
}

/** Whether the size is that of the user's own data, and so not theirs to type. */
export function sizedByData({ data }: Fields, takes: Parameter[]): boolean {
  return takes.includes('data') && (data === 'values' || data === 'file');
}

/** A field's value; where it cannot be read, the reason is put among the errors. */
function readField<Value>(
  fields: Fields,
  errors: FieldErrors,
  name: keyof Fields,
  parse: (text: string) => Value,
): Value | undefined {
  try {
    return parse(fields[name]);
  } catch (error) {
    errors[name] = messageOf(error);
    return undefined;
  }
}

export function readFields(
  fields: Fields,
  takes: Parameter[],
  file: DataFile | undefined,
): { request: RunParameters<DataFile>; errors: FieldErrors } {
  const errors: FieldErrors = {};

  function count(name: keyof Fields): number | undefined {
    return fields[name].trim() === '' ? undefined : readField(fields, errors, name, parseCount);
  }

  function data(): DataSource | undefined {
    if (fields.data === 'values')
      return { kind: 'values', values: readField(fields, errors, 'values', parseValues) ?? [] };
    if (fields.data !== 'file') return { kind: 'generator', generator: fields.data };
    if (file) return { kind: 'file', file: { ...file, column: fields.column.trim() || undefined } };
    errors.data = 'Choose a file of numbers, or another source of data.';
    return undefined;
  }

  const request: RunParameters<DataFile> = {
    n: takes.includes('n') && !sizedByData(fields, takes) ? count('n') : undefined,
    blocks: takes.includes('blocks') ? count('blocks') : undefined,
    threads: takes.includes('threads') ? count('threads') : undefined,
    data: takes.includes('data') ? data() : undefined,
    precision: takes.includes('precision') ? fields.precision : undefined,
    clock: fields.clock === 'best' ? undefined : fields.clock,
    cache: fields.cache === 'cold' ? 'cold' : undefined,
    samples: count('samples'),
    batch: count('batch'),
  };
  return { request, errors };
}

/** `N=4`, which may be typed as nvcc takes it: `-DN=4` or `-D N=4`. */
function readDefines(text: string): string[] {
  const defines = wordsOf(text).flatMap((word) => word.replace(/^-D/, '') || []);
  const bad = defines.find((define) => !/^[A-Za-z_]\w*(?:$|[=(])/.test(define));
  if (bad) throw badInput(`"${bad}" is not of the form NAME or NAME=VALUE.`);
  return defines;
}

export function readCudaFields(fields: Fields): { options: CudaOptions; errors: FieldErrors } {
  const errors: FieldErrors = {};
  const words = (name: 'args' | 'defines', parse: (text: string) => string[]): string[] | undefined =>
    fields[name].trim() ? readField(fields, errors, name, parse) : undefined;
  const options = {
    args: words('args', wordsOf),
    defines: words('defines', readDefines),
    rand: fields.rand || undefined,
  };
  return { options, errors };
}
