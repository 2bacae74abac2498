import { RESTRICTIONS, type AdapterPreference, type Restriction } from '../profile/device';
import { badInput } from '../profile/errors';
import type { BlockRef } from '../profile/launch';
import { isCuda } from '../profile/request';
import { IMPORT_UNITS, type ImportUnit } from '../profile/units';
import { Arguments, suggestion } from './arguments';
import { dataFilesOf } from './data-files';
import { flagOf, readLaunch, type LaunchOptions } from './launch';
import { parseEncoding } from './source-text';
import { COMMANDS, DEVICES, OUTPUT_ENDINGS, type CommandName, type TargetKind } from './table';
import {
  given,
  parseBlockRef,
  parseThreadRef,
  parseChoice,
  parseCount,
  parseLaunch,
  parseStage,
  parseNonNegative,
  parseSize,
  splitList,
} from './values';

/** Plain data, so that it can cross between processes. Paths are as the user typed them. */
export interface CommandLine {
  command: CommandName | 'help' | 'version';
  /** For `help`: the command that it was asked about. */
  topic?: CommandName;
  /** Every file to read. For `window`, `show` and `compare` these are the operands, in order. */
  paths: string[];
  /** For the commands that run kernels; `runRequestOf` and `studyRequestOf` complete it. */
  launch?: LaunchOptions & { sourcePath?: string; programPath?: string };
  /** Where `compare` runs its files: NEW, as `launch` is OLD. */
  rival?: CommandLine['launch'];
  /** A CUDA program's source files after the first. */
  units?: string[];
  /** Where the files that a CUDA program writes are kept. */
  outputDir?: string;
  /** The `-I` folders of a CUDA program. */
  includes: string[];
  /** Of the source files that are not Unicode. */
  encoding?: string;
  /** For `capture`: the address or file as it was typed, and when to stop. */
  capture?: { target: string; launches?: number; seconds?: number };
  /** For `show`: the launch that the user expects the file to hold. */
  shownLaunch?: number | string;
  json: boolean;
  outputs: string[];
  /** Not checked here: the exporter knows the charts. */
  chart?: string;
  theme?: 'light' | 'dark';
  size?: { width: number; height: number };
  stages?: BlockRef;
  thread?: BlockRef & { thread: number };
  explain?: string;
  /** As the tree's caption numbers it. */
  stage?: number | 'all';
  hideLater?: boolean;
  bare?: boolean;
  title?: string;
  caption?: string;
  /** The names typed after `--print`, apart from any in a kernel's comments. */
  print: string[];
  unit?: ImportUnit;
  /** The variant of a ladder's step. */
  base?: string;
  /** In percent. */
  failAbove?: number;
  deadlineMs?: number;
  device?: AdapterPreference;
  restrictions: Restriction[];
}

/** Each command that runs kernels, with the options that it takes as comma lists. */
export const SWEPT: Partial<Record<CommandLine['command'], RegExp>> = {
  run: /^$/,
  check: /^$/,
  capture: /^$/,
  sweep: /./,
  ladder: /^variant$/,
  tune: /^(blocks|threads)$/,
  precision: /^n$/,
};

/** The longest delay that `setTimeout` can hold. */
const MAX_SECONDS = Math.floor(2 ** 31 / 1000);

function isCommand(word: string | undefined): word is CommandName {
  return word !== undefined && word !== 'window' && Object.hasOwn(COMMANDS, word);
}

export function usageOf(command: CommandName): string {
  return ['gridfold', ...(command === 'window' ? [] : [command]), ...COMMANDS[command].operands].join(' ');
}

function checkOperands(command: CommandName, operands: string[]): void {
  const wanted: string[] = COMMANDS[command].operands;
  if (command === 'window' && operands.length > 1) {
    const commands = Object.keys(COMMANDS).filter(isCommand);
    throw badInput(`There is no command ${operands[0]}. ${suggestion(operands[0]!, commands)}`);
  }
  const missing = wanted.slice(operands.length).find((operand) => !operand.startsWith('['));
  if (missing) throw badInput(`${missing} is missing. Usage: ${usageOf(command)}`);
  if (operands.length > wanted.length) {
    const usage =
      SWEPT[command] && isCuda({ name: operands[0]! })
        ? `Put a program's own arguments after --, as in gridfold run ${operands[0]} -- ${operands[1]}`
        : `Usage: ${usageOf(command)}`;
    throw badInput(`"${operands[wanted.length]}" was not expected. ${usage}`);
  }
}

function parseOutput(path: string): string {
  if (OUTPUT_ENDINGS.some((ending) => path.toLowerCase().endsWith(ending))) return path;
  throw badInput(`The ending of ${path} names no format. Use one of ${OUTPUT_ENDINGS.join(' ')}`);
}

function parseSeconds(text: string): number {
  const seconds = parseNonNegative(text);
  if (seconds === 0) throw badInput('It must be longer than 0 seconds.');
  return Math.min(seconds, MAX_SECONDS);
}

function parseDevice(text: string): AdapterPreference {
  const device = parseChoice(text, DEVICES);
  return device === 'software' ? 'fallback' : device;
}

function kindOf(command: CommandName, target: string): TargetKind {
  if (command === 'capture' || /\.gridfold$/i.test(target)) return 'recorded';
  if (isCuda({ name: target })) return 'cuda';
  if (/\.wgsl$/i.test(target)) return 'wgsl';
  if (!/[.\\/]/.test(target)) return 'built-in';
  const other = /^https?:|\.html?$/i.test(target)
    ? 'record a page, use gridfold capture'
    : 'read a trace, use gridfold show';
  throw badInput(`${target} is not a workload, nor a .wgsl, .cu or .gridfold file. To ${other}.`);
}

function checkKind(command: CommandName, kind: TargetKind): void {
  if (kind === 'built-in' || ['run', 'check', 'capture', 'compare'].includes(command)) return;
  if (kind === 'recorded') throw badInput(`${command} does not take a saved program. Use gridfold run.`);
  if (command !== 'sweep') {
    throw badInput(`${command} takes a built-in workload. For your own kernel, use gridfold sweep.`);
  }
}

function readTarget(args: Arguments, command: CommandName, operands: string[]): CommandLine['launch'] {
  const [target = command === 'precision' ? 'pi' : 'sum-of-squares', ...programArgs] = operands;
  const kind = kindOf(command, target);
  checkKind(command, kind);
  const { parameters, lists } = readLaunch(args, kind, programArgs, command === 'sweep');
  const unswept = lists.find(({ name, values }) => values.length > 1 && !SWEPT[command]?.test(name));
  if (unswept) {
    throw badInput(`${flagOf(unswept.name)} takes one value in ${command}. For a list, use gridfold sweep.`);
  }
  if (kind === 'wgsl' || kind === 'cuda') return { parameters, lists, sourcePath: target };
  const sourcePath = args.one('--source', String);
  if (kind === 'built-in') return { parameters: { workload: target, ...parameters }, lists, sourcePath };
  return { parameters, lists, sourcePath, programPath: command === 'capture' ? undefined : target };
}

/** Nothing where two files are compared as they were saved. */
function readRivals(args: Arguments, operands: string[]): CommandLine['launch'][] {
  const isSource = (name: string): boolean => /\.wgsl$/i.test(name) || isCuda({ name });
  if (!args.has('--rerun') && !operands.some(isSource)) {
    const idle = (['--launch', '--force', '--deadline', '--device', '--restrict'] as const).find((flag) =>
      args.has(flag),
    );
    if (idle) throw badInput(`${idle} has no effect, since compare runs nothing here. Add --rerun.`);
    return [];
  }
  const other = operands.find((name) => !isSource(name) && !/\.gridfold$/i.test(name));
  if (other !== undefined)
    throw badInput(`${other} cannot be run. Only .wgsl, .cu and .gridfold files can be timed interleaved.`);
  if (!args.has('--rerun') && !operands.every(isSource))
    throw badInput('To time a saved program against a source file, add --rerun.');
  return operands.map((operand) => readTarget(args, 'compare', [operand]));
}

function pathsOf({ sourcePath, programPath, parameters }: NonNullable<CommandLine['launch']>): string[] {
  const dataPaths = dataFilesOf(parameters).map(({ name }) => name);
  return [...new Set([programPath, sourcePath, ...dataPaths])].filter((path) => path !== undefined);
}

function readCapture(args: Arguments, target: string): CommandLine['capture'] {
  const [launches, seconds] = [args.one('--launches', parseCount), args.one('--seconds', parseSeconds)];
  return given({ target, launches, seconds });
}

/** Parses the words after `gridfold`. It reads no file, and throws a `Failure` for bad input. */
export function parseCommandLine(argv: readonly string[]): CommandLine {
  const args = new Arguments(argv);
  const bare = { paths: [], json: false, outputs: [], includes: [], print: [], restrictions: [] };
  if (args.has('--help') || args.operands[0] === 'help') {
    return { ...bare, command: 'help', topic: args.operands.find(isCommand) };
  }
  if (args.has('--version')) return { ...bare, command: 'version' };

  const words = [...args.operands, ...args.trailing];
  const [first, ...rest] = words;
  const [command, all] = isCommand(first) ? [first, rest] : (['window', words] as const);
  // What follows both a CUDA file and `--` is the program's own.
  const runsCuda = SWEPT[command] && isCuda({ name: all[0] ?? '' });
  const named = runsCuda ? all.slice(0, Math.max(1, args.operands.length - 1)) : all;
  const isUnit = (name: string, at: number): boolean =>
    !!runsCuda && at > 0 && at < named.length && isCuda({ name });
  const units = [...new Set(all.filter(isUnit))].filter((name) => name !== all[0]);
  const [operands, typed] = [all, named].map((list) => list.filter((name, at) => !isUnit(name, at))) as [
    string[],
    string[],
  ];
  checkOperands(command, typed);
  args.checkPlace(command);
  const [launch, rival] =
    command === 'compare'
      ? readRivals(args, operands)
      : [SWEPT[command] && readTarget(args, command, operands)];
  return {
    command,
    paths: launch && !rival ? [...pathsOf(launch), ...units] : operands,
    launch,
    rival,
    units: units.length > 0 ? units : undefined,
    outputDir: args.one('--output-dir', String),
    includes: args.all('-I', (text) => text.split(',').filter(Boolean)).flat(),
    encoding: args.one('--encoding', parseEncoding),
    capture: command === 'capture' ? readCapture(args, operands[0]!) : undefined,
    shownLaunch: launch ? undefined : args.one('--launch', parseLaunch),
    json: args.has('--json'),
    outputs: args.all('-o', parseOutput),
    chart: args.one('--chart', String),
    theme: args.one('--theme', (text) => parseChoice(text, ['light', 'dark'])),
    size: args.one('--size', parseSize),
    stages: args.one('--stages', parseBlockRef),
    thread: args.one('--thread', parseThreadRef),
    explain: args.one('--explain', String),
    stage: args.one('--stage', parseStage),
    hideLater: args.has('--hide-later') || undefined,
    title: args.one('--title', String),
    caption: args.one('--caption', String),
    print: args.all('--print', splitList).flat(),
    bare: args.has('--bare') || undefined,
    unit: args.one('--unit', (text) => parseChoice(text.replace(/^[µμ]/, 'u'), IMPORT_UNITS)),
    base: args.one('--base', String),
    failAbove: args.one('--fail-above', (text) => parseNonNegative(text.replace(/%$/, ''))),
    deadlineMs: args.one('--deadline', (text) => 1000 * parseSeconds(text)),
    device: args.one('--device', parseDevice),
    restrictions: args
      .all('--restrict', (text) => splitList(text).map((item) => parseChoice(item, RESTRICTIONS)))
      .flat(),
  };
}
