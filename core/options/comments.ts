/** A file's own options: `// gridfold: --blocks 64 --buffer input=16384:iota`, on any number of lines. */
import { badInput, Failure } from '../profile/errors';
import {
  splitMeasure,
  type CudaOptions,
  type CudaTarget,
  type DataFile,
  type FileName,
  type KernelOptions,
  type RunParameters,
  type RunRequest,
  type WgslTarget,
  type WorkloadTarget,
} from '../profile/request';
import type { Language } from '../profile/source';
import { decodeText } from '../profile/text';
import { Arguments } from './arguments';
import { mapDataFiles } from './data-files';
import { readLaunch, type LaunchOptions } from './launch';
import { decodeSource, parseEncoding } from './source-text';
import type { TargetKind } from './table';
import { given, parseCount } from './values';

const COMMENT = /^\/\/[ \t]*gridfold:/;
/** Quotes keep spaces within a word, as in a shell. */
const WORD = /(?:'[^']*'|"[^"]*"|[^\s'"])+|['"]/g;

export function wordsOf(text: string): string[] {
  const words = text.match(WORD) ?? [];
  if (words.some((word) => word === '"' || word === "'")) throw badInput('A quote is not closed.');
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
}

/** Words as a shell takes them, with quotes around any that needs them. */
export function asTyped(words: string[] = []): string {
  const quoted = (word: string): string =>
    word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
  return words.map((word) => (/^[^\s'"]+$/.test(word) ? word : quoted(word))).join(' ');
}

/** What opens or closes a comment. In CUDA a string is matched too, since it may hold such marks. */
const MARKS: Record<Language, RegExp> = {
  wgsl: /\/\/|\/\*|\*\//g,
  cuda: /\/\/|\/\*|\*\/|"(?:\\.|[^"\\])*"|'\\?.'/g,
};

/** The `//` comment of each line. Block comments hide theirs, and nest in WGSL alone. */
function lineComments(code: string, language: Language): string[] {
  const marks = new RegExp(MARKS[language]);
  let depth = 0;
  return code.split(/\r\n?|\n/).map((line) => {
    marks.lastIndex = 0;
    for (let match; (match = marks.exec(line));) {
      const { 0: mark, index } = match;
      if (mark === '//' && depth === 0) return line.slice(index).replace(/^\/+/, '//');
      if (mark === '/*') depth = language === 'wgsl' ? depth + 1 : 1;
      else if (mark === '*/') depth = Math.max(0, depth - 1);
      // Within a block comment a quote opens no string.
      else if (depth > 0) marks.lastIndex = index + 1;
    }
    return '';
  });
}

function readWords(words: string[], programArgs: string[], kind: TargetKind): LaunchOptions {
  const args = new Arguments(words);
  if (args.has('-I')) throw badInput('A comment may not name a path. Give -I on the command line.');
  if (args.has('--native'))
    throw badInput('A comment may not ask for --native. Give it on the command line.');
  args.checkPlace('comment');
  args.one('--encoding', parseEncoding);
  const [stray] = [...args.operands, ...(kind === 'cuda' ? [] : programArgs)];
  if (stray !== undefined) {
    throw badInput(`"${stray}" is not an option. Put quotes around a value that has spaces.`);
  }
  return readLaunch(args, kind, programArgs);
}

/** Throws a `Failure` that points at the first comment that cannot be read. */
export function launchInComments(code: string, language: Language = 'wgsl'): LaunchOptions {
  const comments = [...lineComments(code, language).entries()].filter(([, text]) => COMMENT.test(text));
  const isCopy = language === 'wgsl' && comments.some(([, text]) => /[\s:]--workload\b/.test(text));
  const kind = isCopy ? 'built-in' : language;
  const readFirst = (count: number): LaunchOptions | Failure => {
    const [words, programArgs]: [string[], string[]] = [[], []];
    try {
      for (const [, text] of comments.slice(0, count)) {
        const own = wordsOf(text.replace(COMMENT, ''));
        if (own.includes('--')) programArgs.push(...own.splice(own.indexOf('--')).slice(1));
        words.push(...own);
      }
      return readWords(words, programArgs, kind);
    } catch (error) {
      if (error instanceof Failure) return error;
      throw error;
    }
  };
  const launch = readFirst(comments.length);
  if (!(launch instanceof Failure)) return launch;
  // An option may need one on a later line, so only the failure of all the comments together counts.
  const { message } = launch;
  const [index, text] = comments.find((_, at) => {
    const early = readFirst(at + 1);
    return early instanceof Failure && early.message === message;
  })!;
  throw new Failure('input', `The gridfold comment on line ${index + 1}: ${message}`, [
    { severity: 'error', message, line: index + 1, column: 1, length: text.length },
  ]);
}

/** Of a comma list, which is meant for a sweep, this gives the first value. */
export function optionsInComments(code: string, language?: Language): RunParameters {
  return launchInComments(code, language).parameters;
}

/** The comment with which a copy of a workload's shader runs as these parameters say, with the same check. */
export function commentFor({
  workload,
  variant,
  n,
  blocks,
  threads,
  precision,
  data,
}: RunParameters): string {
  const input = {
    values: data?.kind === 'values' ? data.values.join(',') : undefined,
    column: data?.kind === 'file' ? data.file.column : undefined,
    data: data?.kind === 'file' ? data.file.name : data?.kind === 'generator' ? data.generator : undefined,
  };
  // Typed values and a file bring their own size.
  const size = data && data.kind !== 'generator' ? undefined : n;
  const options = Object.entries(given({ workload, variant, n: size, blocks, threads, precision, ...input }));
  return ['// gridfold:', ...options.map(([name, value]) => `--${name} ${asTyped([`${value}`])}`)].join(' ');
}

function mergeByName<Item extends { name: string }>(under: Item[] = [], over: Item[] = []): Item[] {
  return [...new Map([...under, ...over].map((item) => [item.name, item])).values()];
}

function mergeKernels(
  under: KernelOptions<FileName>,
  over: KernelOptions<FileName>,
): KernelOptions<FileName> {
  // Blocks asked for outright resize a comment's one dispatch, and keep its entry point.
  const resized = over.blocks !== undefined && under.passes?.length === 1;
  if (over.blocks !== undefined && !over.passes?.length && (under.passes?.length ?? 0) > 1) {
    throw badInput(
      "The kernel's comments give several passes, so --blocks has no effect. Use --pass instead.",
    );
  }
  return given({
    ...under,
    ...(resized && { passes: [{ entry: under.passes![0]!.entry, blocks: over.blocks! }] }),
    ...(over.passes?.length ? { blocks: undefined } : {}),
    ...given(over),
    buffers: mergeByName(under.buffers, over.buffers),
    textures: mergeByName(under.textures, over.textures),
    set: mergeByName(under.set, over.set),
    expect: mergeByName(under.expect, over.expect),
    print: [...new Set([...(under.print ?? []), ...(over.print ?? [])])],
  });
}

/** Opening a kernel must not be a way to read whatever file its author names. */
function chosenFile(file: FileName): DataFile {
  if ('bytes' in file) return file as DataFile;
  throw badInput(
    `A comment in the kernel names the file ${file.name}, and Gridfold reads only files that you choose. ` +
      'Give it yourself: in the form, or with --buffer, --texture or --expect NAME=@FILE, --against FILE or --data FILE.',
  );
}

function wgslWithComments(target: WgslTarget, comments: RunParameters): WgslTarget {
  const kernel = mergeKernels(comments.kernel ?? {}, target.kernel ?? {});
  const merged = mapDataFiles<FileName, DataFile>({ ...comments, ...given(target), kernel }, chosenFile);
  return { ...merged, kind: 'wgsl', source: target.source };
}

/** A saved copy of a workload's shader runs as that workload. */
function asWorkloadCopy(target: WgslTarget, comments: RunParameters): WorkloadTarget {
  const { kernel: { blocks, ...unsuited } = {}, ...typed } = target;
  if (Object.keys(given(unsuited)).length > 0) {
    throw badInput(
      `A comment makes this a copy of ${comments.workload}, which brings its own buffers. Remove the comment to give your own.`,
    );
  }
  const resized = given({ ...typed, blocks: blocks === undefined ? undefined : parseCount(blocks) });
  const merged = mapDataFiles<FileName, DataFile>({ ...comments, ...resized }, chosenFile);
  return { ...merged, kind: 'workload', workload: comments.workload! };
}

/** The comments of the file that `--against` names. */
function commentsOfAgainst({ name, bytes }: DataFile): RunParameters {
  try {
    return optionsInComments(decodeText(bytes), 'cuda');
  } catch (error) {
    throw error instanceof Failure ? badInput(`${name}: ${error.message}`) : error;
  }
}

/**
 * A student's comments must not ease a teacher's test. So the file of `--against` gives the tolerance, and where it
 * gives the call's data too, the file in hand gives only its own launch and macros.
 */
function commentsThatCount({ source, kernel }: CudaTarget): RunParameters {
  const own = optionsInComments(source.code, 'cuda');
  const other = kernel?.against && commentsOfAgainst(kernel.against);
  if (!other) return own;
  const { n, kernel: call } = other.kernel?.buffers ? other : own;
  const { blocks, threads, shared } = own.kernel ?? {};
  const launch = given({ blocks, threads, shared });
  return { cuda: own.cuda, n, kernel: { ...call, ...launch, tolerance: other.kernel?.tolerance } };
}

function withCudaOptions(under: CudaOptions = {}, over: CudaOptions = {}): CudaOptions {
  const macros = [...(under.defines ?? []), ...(over.defines ?? [])];
  const defines = [...new Map(macros.map((text) => [/^\w*/.exec(text)![0], text])).values()];
  return given({ ...under, ...given(over), defines });
}

function cudaWithComments(target: CudaTarget, comments: RunParameters): CudaTarget {
  const { against, reference } = target.kernel ?? {};
  const under =
    against || reference ? { ...comments.kernel, against: undefined, reference: undefined } : comments.kernel;
  const merged = mergeKernels(under ?? {}, target.kernel ?? {});
  const { kernel } = mapDataFiles<FileName, DataFile>({ kernel: merged }, chosenFile);
  const cuda = withCudaOptions(comments.cuda, target.cuda);
  return given({
    ...target,
    n: target.n ?? comments.n,
    kernel: Object.keys(merged).length > 0 ? kernel : undefined,
    cuda,
  });
}

/** The file of `--against` as a program. It has its own comments, and the macros that were typed. */
export async function referenceTarget(target: CudaTarget): Promise<CudaTarget> {
  const against = target.kernel!.against!;
  const { cuda, kernel } = commentsOfAgainst(against);
  const commented = optionsInComments(target.source.code, 'cuda').cuda?.defines ?? [];
  const defines = target.cuda?.defines?.filter((each) => !commented.includes(each));
  const { call, blocks, threads, shared } = kernel ?? {};
  return {
    kind: 'cuda',
    source: { name: against.name, code: (await decodeSource(against.bytes)).code },
    headers: target.againstHeaders,
    cuda: withCudaOptions(cuda, { ...target.cuda, defines }),
    kernel: { call, blocks, threads, shared },
  };
}

/** Any request, with whatever it leaves out taken from its file's comments. Doing it twice is harmless. */
export function completeRequest(request: RunRequest): RunRequest {
  const { target } = request;
  if (target.kind !== 'cuda' && target.kind !== 'wgsl') return request;
  const comments = target.kind === 'cuda' ? commentsThatCount(target) : optionsInComments(target.source.code);
  const { measure: commented, rest } = splitMeasure(comments);
  const measure = { ...commented, ...given(request.measure) };
  if (target.kind === 'cuda') return { target: cudaWithComments(target, rest), measure };
  return { target: (rest.workload === undefined ? wgslWithComments : asWorkloadCopy)(target, rest), measure };
}
