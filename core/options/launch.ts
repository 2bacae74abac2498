/** Reads the options that say what to run. Command lines and kernel comments share it. */
import { badInput } from '../profile/errors';
import { GENERATORS } from '../profile/fills';
import {
  RANDS,
  RUN_CLOCKS,
  type CudaOptions,
  type DataSource,
  type FileName,
  type KernelOptions,
  type Precision,
  type RunParameters,
} from '../profile/request';
import type { Axis, AxisName, AxisValue } from '../profile/study';
import type { Arguments } from './arguments';
import { dataFilesOf, mapDataFiles } from './data-files';
import type { TargetKind } from './table';
import {
  given,
  parseAgainst,
  parseFunctionName,
  parseDefineList,
  parseDefines,
  parseLaunch,
  parseBlockRef,
  parseThreadRef,
  parseBuffer,
  parseChoice,
  parseCount,
  parseNamedFile,
  parseNonNegative,
  parseTexture,
  parseValues,
  splitList,
  splitPair,
} from './values';

export interface LaunchOptions {
  /** Holds the first value of each list. */
  parameters: RunParameters;
  /** Every option given that could be swept, even where it has one value. */
  lists: Axis[];
}

export function flagOf(axis: AxisName): string {
  return axis.startsWith('define:') ? axis.replace('define:', '-D ') : `--${axis.replace(':', ' ')}`;
}

/** A plain number becomes one, so that a chart can scale it; other arithmetic waits for its kernel. */
function numberOrExpression(text: string): AxisValue {
  if (/^\d+\^\d+$/.test(text)) return parseCount(text);
  return /^-?[\d.]+(e-?\d+)?$/i.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER
    ? Number(text)
    : text;
}

function refuseRepeats(flag: string, items: { name: string }[]): void {
  const repeated = items.find(({ name }, index) => items.findIndex((item) => item.name === name) < index);
  if (repeated) throw badInput(`${flag} names ${repeated.name} twice. Keep one.`);
}

function readLists(args: Arguments, kind: TargetKind, sweeps: boolean): Axis[] {
  const list = (name: Exclude<AxisName, `${string}:${string}`>, parse: (text: string) => AxisValue): Axis[] =>
    args.all(`--${name}`, (text) => ({ name, values: splitList(text).map(parse) }));
  return [
    ...list('n', parseCount),
    ...list('blocks', kind === 'wgsl' || kind === 'cuda' ? numberOrExpression : parseCount),
    ...list('threads', kind === 'cuda' ? numberOrExpression : parseCount),
    ...list('variant', String),
    ...list('precision', (text) => parseChoice(text, ['f32', 'extended'])),
    ...args.all('--set', (text): Axis => {
      const [name, values] = splitPair(text, '=', 'NAME=VALUE');
      return { name: `set:${name}`, values: splitList(values).map(numberOrExpression) };
    }),
    ...args
      .all('-D', (text): Axis[] => {
        const [name, values] = parseDefineList(text, sweeps) ?? [];
        // To the compiler 1.0 is not 1, so a value keeps its spelling.
        const valueOf = (value: string): AxisValue => (String(Number(value)) === value ? +value : value);
        return values ? [{ name: `define:${name}`, values: values.map(valueOf) }] : [];
      })
      .flat(),
  ];
}

function readData(args: Arguments): DataSource<FileName> | undefined {
  const values = args.one('--values', parseValues);
  const name = args.one('--data', String);
  if (values && name) throw badInput('--values and --data both give the input. Keep one.');
  if (values) return { kind: 'values', values };
  if (name === undefined) return undefined;
  const generator = GENERATORS.find((candidate) => candidate === name);
  return generator ? { kind: 'generator', generator } : { kind: 'file', file: { name } };
}

function readKernel(args: Arguments, lists: Axis[], kind: TargetKind): KernelOptions<FileName> {
  const first = (axis: AxisName): string | undefined =>
    lists.find(({ name }) => name === axis)?.values[0]?.toString();
  const set = lists
    .filter(({ name }) => name.startsWith('set:'))
    .map(({ name, values }) => ({ name: name.slice('set:'.length), value: String(values[0]) }));
  const buffers = args.all('--buffer', parseBuffer);
  const textures = args.all('--texture', parseTexture);
  const expect = args.all('--expect', parseNamedFile);
  refuseRepeats('--set', set);
  refuseRepeats('--buffer', buffers);
  refuseRepeats('--texture', textures);
  refuseRepeats('--expect', expect);
  if (args.has('--pass') && args.has('--blocks')) {
    throw badInput('--pass gives each dispatch its blocks, so --blocks has no effect. Keep one.');
  }
  return given({
    blocks: first('blocks'),
    threads: kind === 'cuda' ? first('threads') : undefined,
    shared: args.one('--shared', String),
    call: args.one('--call', parseFunctionName),
    ...args.one('--against', parseAgainst),
    buffers,
    textures,
    set,
    passes: args.all('--pass', (text) => {
      const [entry, blocks] = splitPair(text, ':', 'ENTRY:BLOCKS');
      return { entry, blocks };
    }),
    print: [...new Set(args.all('--print', splitList).flat())],
    expect,
    tolerance: args.one('--tolerance', parseNonNegative),
    bytes: args.one('--bytes', String),
  });
}

function readCheck(args: Arguments): boolean | undefined {
  if (!args.has('--check')) return args.has('--no-check') ? false : undefined;
  if (args.has('--no-check') || args.has('--timing-only')) {
    throw badInput('--check asks for the checks that --no-check and --timing-only leave out. Keep one.');
  }
  return true;
}

function readCuda(args: Arguments, programArgs: string[], sweeps: boolean): CudaOptions {
  const firstDefines = (text: string): string[] => {
    const [name, values] = parseDefineList(text, sweeps) ?? [];
    return values ? [`${name}=${values[0]}`] : parseDefines(text);
  };
  return given({
    defines: args.all('-D', firstDefines).flat(),
    args: programArgs,
    rand: args.one('--rand', (text) => parseChoice(text, RANDS)),
  });
}

function withColumn(parameters: RunParameters, column: string | undefined): RunParameters {
  if (column === undefined) return parameters;
  if (dataFilesOf(parameters).length > 0) return mapDataFiles(parameters, (file) => ({ ...file, column }));
  throw badInput(
    '--column chooses a column of a data file, and none is given. Add one with --data or --buffer.',
  );
}

/** `programArgs` are a CUDA program's own arguments. */
export function readLaunch(
  args: Arguments,
  kind: TargetKind,
  programArgs: string[] = [],
  sweeps = false,
): LaunchOptions {
  args.checkTarget(kind);
  const own = kind === 'wgsl' || kind === 'cuda';
  const lists = readLists(args, kind, sweeps);
  const first = (axis: AxisName): AxisValue | undefined => lists.find(({ name }) => name === axis)?.values[0];
  const parameters = given<RunParameters>({
    workload: args.one('--workload', String),
    variant: first('variant') as string | undefined,
    kernel: own ? readKernel(args, lists, kind) : undefined,
    cuda: kind === 'cuda' ? readCuda(args, programArgs, sweeps) : undefined,
    launch: args.one('--launch', parseLaunch),
    n: first('n') as number | undefined,
    blocks: own ? undefined : (first('blocks') as number | undefined),
    threads: kind === 'cuda' ? undefined : (first('threads') as number | undefined),
    data: readData(args),
    precision: first('precision') as Precision | undefined,
    clock: args.one('--clock', (text) => parseChoice(text, RUN_CLOCKS)),
    samples: args.one('--samples', parseCount),
    batch: args.one('--batch', parseCount),
    cache: args.one('--cache', (text) => parseChoice(text, ['warm', 'cold'])),
    stages: args.one('--stages', parseBlockRef),
    thread: args.one('--thread', parseThreadRef),
    explain: args.one('--explain', String),
    check: readCheck(args),
    timingOnly: args.has('--timing-only') || undefined,
    force: args.has('--force') || undefined,
    native: args.has('--native') || undefined,
  });
  if (parameters.timingOnly && (parameters.clock ?? parameters.stages)) {
    throw badInput('--timing-only leaves out the timeline and the stages. Drop it, or --clock and --stages.');
  }
  if (parameters.timingOnly && (parameters.thread ?? parameters.explain)) {
    throw badInput('--timing-only leaves out the data flow. Drop it, or --explain and --thread.');
  }
  return { parameters: withColumn(parameters, args.one('--column', String)), lists };
}
