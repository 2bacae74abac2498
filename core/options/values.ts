/** The values that options and the window's fields take. Each parser throws a `Failure` that quotes the text. */
import { badInput } from '../profile/errors';
import type { BlockRef } from '../profile/launch';
import { pictureSizeFault } from '../profile/picture-size';
import { FILLS, type Fill, type FillRange } from '../profile/fills';
import {
  isCuda,
  TENSOR_TYPES,
  type BufferOption,
  type FileName,
  type KernelOptions,
  type TextureOption,
} from '../profile/request';
import { evaluate, evaluateCount } from './expression';

/** Leaves out the fields that were not given, so that the result can be spread over defaults. */
export function given<Fields extends object>(fields: Fields): Fields {
  const isGiven = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : value !== undefined;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isGiven(value))) as Fields;
}

/** `1,024` in a comma list. Nobody writes an item as `024`, so that comma parts thousands. */
function refuseGroupedNumber(text: string): void {
  const grouped = /(?<![\w.])\d{1,3}(,\d{3})*,0\d\d(?![\w.])/.exec(text)?.[0];
  if (grouped === undefined) return;
  throw badInput(
    `Commas part the items of a list, so ${grouped} cannot be one number. Write it with no commas: ${grouped.replaceAll(',', '')}.`,
  );
}

/** `1000000`, `1,000,000`, `1e6` or `2^20`: a whole number from 1. */
export function parseCount(text: string): number {
  const plain = /^\s*\d{1,3}(,\d{3})+\s*$/.test(text) ? text.replaceAll(',', '') : text;
  if (!/^\s*[\d(.+-]/.test(plain))
    throw badInput(`"${text}" is not a count. Write it as 1000000, 1e6 or 2^20.`);
  return evaluateCount(plain);
}

/** Typed 32-bit integers, parted by commas, semicolons or spaces. */
export function parseValues(text: string): number[] {
  refuseGroupedNumber(text);
  const words = text.split(/[\s,;]+/).filter((word) => word !== '');
  if (words.length === 0) throw badInput('There are no values. Type whole numbers, such as 3,1,4,1,5.');
  return words.map((word, index) => {
    const value = evaluate(word.replace('−', '-'));
    if (value !== (value | 0)) {
      throw badInput(`Value ${index + 1}, ${word}, is not a whole number from -2147483648 to 2147483647.`);
    }
    return value | 0;
  });
}

/** Splits at the commas that are outside parentheses: `64,min(n,256)` has two items. */
export function splitList(text: string): string[] {
  refuseGroupedNumber(text);
  const items = [''];
  let depth = 0;
  for (const character of text) {
    if (character === '(') depth++;
    if (character === ')') depth--;
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  if (items.some((item) => item.trim() === ''))
    throw badInput(`"${text}" has an empty item. Remove its comma.`);
  return items.map((item) => item.trim());
}

export function parseChoice<Choice extends string>(text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (choice === undefined) throw badInput(`"${text}" is not one of ${choices.join(', ')}.`);
  return choice;
}

export function parseNonNegative(text: string): number {
  const value = evaluate(text);
  if (value < 0) throw badInput(`${text} is negative. Give a number from 0.`);
  return value;
}

/** `BLOCK` of the first pass, or `PASS:BLOCK`; both count from 0. */
export function parseBlockRef(text: string): BlockRef {
  const [, pass = '0', block] = /^(?:(\d{1,9}):)?(\d{1,10})$/.exec(text) ?? [];
  if (block === undefined) throw badInput(`"${text}" is not a block. Give its id from 0, or PASS:BLOCK.`);
  return { pass: Number(pass), block: Number(block) };
}

export function parseThreadRef(text: string): BlockRef & { thread: number } {
  const [, block, thread] = /^(.+):(\d{1,9})$/.exec(text) ?? [];
  if (!block)
    throw badInput(
      `"${text}" is not a thread. Give its block and its flat id from 0, as 0:5. Did you mean --threads?`,
    );
  return { ...parseBlockRef(block), thread: Number(thread) };
}

/** A launch's number from 0, or a kernel's name. */
export function parseLaunch(text: string): number | string {
  if (/^\d+$/.test(text)) return Number(text);
  if (Number.isNaN(Number(text))) return text;
  throw badInput(`${text} is not a launch. Give its number from 0, or a kernel's name.`);
}

/** `NAME`, `NAME=VALUE` or `NAME(x)=VALUE`. As for nvcc, commas may part several. */
export function parseDefines(text: string): string[] {
  const macro = /^[A-Za-z_]\w*(\([\w\s,.]*\))?(=.*)?$/;
  if (/^\w+(=[\w.+-]*)?(,[A-Za-z_]\w*(=[\w.+-]*)?)+$/.test(text))
    return text.split(',').flatMap(parseDefines);
  if (macro.test(text)) return [text];
  throw badInput(`"${text}" is not of the form NAME or NAME=VALUE.`);
}

/**
 * The values of `TILE=8,16,32`, or nothing where the text is no list. For nvcc `T=float,double` is two macros, so a
 * list of names is one only in a sweep.
 */
export function parseDefineList(text: string, sweeps: boolean): [name: string, values: string[]] | undefined {
  const [, name, list] = /^([A-Za-z_]\w*)=([\w .+-]*(?:,[\w .+-]*)+)$/.exec(text) ?? [];
  const values = name ? splitList(list!) : [];
  return name && (sweeps || !values.slice(1).every((value) => /^[A-Za-z_]\w*$/.test(value)))
    ? [name, values]
    : undefined;
}

export function parseStage(text: string): number | 'all' {
  if (text === 'all') return text;
  // Blocks and launches count from 0, so 0 is taken to mean the first too.
  if (/^\d{1,9}$/.test(text)) return Math.max(1, Number(text));
  throw badInput(`"${text}" is not a stage. Give its number from 1, or all.`);
}

export function parseSize(text: string): { width: number; height: number } {
  const [width = NaN, height = NaN] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  const fault = pictureSizeFault({ width, height });
  if (fault) throw badInput(`"${text}" is not a size. Write it as 1200x700. ${fault}`);
  return { width, height };
}

/** Splits at the first `separator`; `form` shows the user what was wanted. */
export function splitPair(text: string, separator: string, form: string): [string, string] {
  const at = text.indexOf(separator);
  const pair: [string, string] = [text.slice(0, at).trim(), text.slice(at + 1).trim()];
  if (at < 0 || pair.includes('')) throw badInput(`"${text}" is not of the form ${form}.`);
  return pair;
}

export function parseNamedFile(text: string): { name: string; file: FileName } {
  const [name, value] = splitPair(text, '=', 'NAME=@FILE');
  if (!/^@./.test(value)) throw badInput(`"${text}" is not of the form NAME=@FILE.`);
  return { name, file: { name: value.slice(1) } };
}

/** A fill's name, or `random(LOW,HIGH)`. */
export function parseFill(text: string): { fill: Fill; range?: FillRange } {
  const bounds = /^random\s*\((.*)\)$/.exec(text.trim())?.[1];
  if (bounds === undefined) return { fill: parseChoice(text, FILLS) };
  const [low, high, ...more] = splitList(bounds).map((bound) => evaluate(bound));
  if (high === undefined || more.length > 0) throw badInput(`"${text}" is not of the form random(LOW,HIGH).`);
  if (low! >= high)
    throw badInput(`${text} holds no value: it goes from LOW up to, but not including, HIGH.`);
  return { fill: 'random', range: [low!, high] };
}

export function parseBuffer(text: string): BufferOption<FileName> {
  const [name, value] = splitPair(text, '=', 'NAME=COUNT[:FILL] or NAME=@FILE');
  if (value.startsWith('@')) return parseNamedFile(text);
  const type = TENSOR_TYPES.find((each) => value.endsWith(`:${each}`));
  const rest = type ? value.slice(0, value.lastIndexOf(':')) : value;
  const [count, fill] = rest.includes(':') ? splitPair(rest, ':', 'COUNT:FILL') : [rest, 'zeros'];
  return { name, count, ...parseFill(fill), ...(type && { type }) };
}

/** A function as C++ names it, perhaps with namespaces and a template's arguments. */
export function parseFunctionName(text: string): string {
  if (/^[A-Za-z_][\w:]*(?:<[\w:<>, -]*>)?$/.test(text)) return text;
  throw badInput(`"${text}" is not the name of a function, such as solve or reduce<float,256>.`);
}

export function parseAgainst(text: string): Pick<KernelOptions<FileName>, 'against' | 'reference'> {
  if (isCuda({ name: text })) return { against: { name: text } };
  if (!/[./\\]/.test(text)) return { reference: parseFunctionName(text) };
  throw badInput(`${text} is not a .cu file. To compare with a file of numbers, use --expect NAME=@FILE.`);
}

export function parseTexture(text: string): TextureOption<FileName> {
  const [name, value] = splitPair(text, '=', 'NAME=WxH[xD][:FILL] or NAME=@FILE.png');
  if (value.startsWith('@')) return parseNamedFile(text);
  if (!value.includes(':')) return { name, size: value };
  const [size, fill] = splitPair(value, ':', 'WxH:FILL');
  return { name, size, ...parseFill(fill) };
}
