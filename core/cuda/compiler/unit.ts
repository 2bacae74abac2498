/** A user's files, made ready for Clang. Every line keeps its number, and every file its name. */
import type { CudaTarget } from '../../profile/request';
import type { Source } from '../../profile/source';
import { codeOnly, includesOf, resolveInclude } from '../headers';
import { applyEdits, offsetBefore, type Edit } from './edits';
import { longMacroEdits } from './limits';
import { asLibrary } from './own-headers';
import { unsupportedFeature } from './unsupported';
import { QuotingMacros, wideningEdits } from './wide-integers';

/** All that decides what the compiler makes. */
export type CudaUnit = Pick<CudaTarget, 'source' | 'headers' | 'cuda'>;

export const MAIN_FILE = '/src/0.cu';

export function sourcesOf({ source, headers = [] }: CudaUnit): Source[] {
  return [source, ...headers];
}

/** Where a pattern is found in a file's code, with lines and columns from 1. */
export function findInCode(
  { code }: Source,
  pattern: RegExp,
): { text: string; line: number; column: number }[] {
  return codeOnly(code)
    .split(/\r\n?|\n/)
    .flatMap((line, index) =>
      [...line.matchAll(pattern)].map((found) => ({
        text: found[0],
        line: index + 1,
        column: found.index + 1,
      })),
    );
}

export const VOID_MAIN = /\bvoid(?=\s+main\s*\()/g;
const LAUNCH = /(?<!operator\s*)(<\s*<\s*<)[^;]*?(>\s*>\s*>)(?=\s*\()/dg;
const COMPUTED_INCLUDE = /^[ \t]*#[ \t]*include[ \t]+(\w+)[ \t]*$/dgm;

/** Spellings that nvcc or Microsoft's compiler takes and Clang does not. Each keeps its length. */
function respellings(code: string): Edit[] {
  const bare = codeOnly(code);
  const brackets = [...bare.matchAll(LAUNCH)].flatMap(({ indices }) => indices!.slice(1));
  return [
    ...brackets.map((span) => {
      const text = bare.slice(...span!);
      return { at: span![0], removed: text.length, text: text.replace(/\s/g, '') + text.replace(/\S/g, '') };
    }),
    ...[...bare.matchAll(VOID_MAIN)].map(({ index }) => ({ at: index, removed: 4, text: 'int ' })),
  ];
}

function defineLine(define: string): string {
  const [, name, value = '1'] = /^([^=]*)(?:=([^]*))?$/.exec(define)!;
  return `#define ${name} ${value}`.replace(/[\r\n]/g, ' ') + '\n';
}

/** Includes a library's header, whose name Windows takes in any case. An unsupported one is refused only where it is used. */
function libraryFile(operand: string): string {
  if (unsupportedFeature(operand.slice(1, -1))) return /mma\.h/.test(operand) ? 'namespace nvcuda {}' : '';
  const lower = /^["<]/.test(operand) ? operand.toLowerCase().replace(/\\+/g, '/') : operand;
  const isMisspelled = `!__has_include(${operand}) && __has_include(${lower})`;
  return asLibrary(`#if ${isMisspelled}\n#include ${lower}\n#else\n#include ${operand}\n#endif\n`);
}

/** One of the user's files, with plain line ends, and what is changed in it for Clang. */
interface PreparedFile {
  name: string;
  code: string;
  edits: Edit[];
}

/**
 * A unit as Clang is given it. Its file system has no `..`, so the files lie side by side under numbers, each
 * `#include` is pointed at its file, and a `#line` gives each its own name back.
 */
export class PreparedUnit {
  /** By their paths for Clang. */
  readonly files: Record<string, string> = {};
  private readonly prepared: PreparedFile[];

  constructor(readonly unit: CudaUnit) {
    const { cuda } = unit;
    const texts = sourcesOf(unit).map(({ code }) => code.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
    const quoting = new QuotingMacros(texts);
    this.prepared = sourcesOf(unit).map((file, index) => {
      const code = texts[index]!;
      const includes = this.includeEdits(file, code);
      const isInclude = ({ at }: Edit): boolean =>
        includes.some((each) => at > each.at && at <= each.at + each.removed!);
      const others = [
        ...respellings(code),
        ...longMacroEdits(code),
        ...quoting.edits(code),
        ...wideningEdits(code),
      ];
      return { name: file.name, code, edits: [...includes, ...others.filter((edit) => !isInclude(edit))] };
    });
    const [main, ...others] = this.prepared.map(
      ({ name, code, edits }) => `#line 1 ${JSON.stringify(name)}\n${applyEdits(code, edits)}\n`,
    );
    const randMax = cuda?.rand === 'msvc' ? '#undef RAND_MAX\n#define RAND_MAX 0x7fff\n' : '';
    const options = randMax + (cuda?.defines ?? []).map(defineLine).join('');
    this.files[MAIN_FILE] =
      `${quoting.copies}#line 1 "-D"\n${applyEdits(options, wideningEdits(options))}${main}`;
    for (const [index, text] of others.entries()) this.files[`/src/${index + 1}.h`] = text;
  }

  /** A header that is not the user's is reached through a file that includes it as a library. */
  private includeEdits(file: Source, code: string): Edit[] {
    const { source, headers = [] } = this.unit;
    const point = (start: number, end: number, header?: Source): Edit => {
      const path = header
        ? `/src/${headers.indexOf(header) + 1}.h`
        : `/src/library-${Object.keys(this.files).length}.h`;
      if (!header) this.files[path] = libraryFile(code.slice(start, end));
      return { at: start, removed: end - start, text: `"${path}"` };
    };
    const includer = file === source ? '' : file.name;
    return [
      ...includesOf(code).map((each) => point(each.start, each.end, resolveInclude(includer, each, headers))),
      ...[...codeOnly(code).matchAll(COMPUTED_INCLUDE)].map(({ indices }) => point(...indices![1]!)),
    ];
  }

  /** The user's line, and the characters before a place in it. Clang counts bytes from 1, in the edited text. */
  locate(name: string, line: number, column: number): { text: string; before: number } {
    const { code, edits } = this.prepared.find((file) => file.name === name) ?? this.prepared[0]!;
    const lines = code.split('\n', line);
    const text = lines[line - 1] ?? '';
    const start = lines.join('\n').length - text.length;
    const own = edits
      .map((edit) => ({ ...edit, at: edit.at - start }))
      .filter(({ at }) => at >= 0 && at <= text.length);
    const bytes = new TextEncoder().encode(applyEdits(text, own)).subarray(0, column - 1);
    return { text, before: offsetBefore(new TextDecoder().decode(bytes).length, own) };
  }
}

export function unitFiles(unit: CudaUnit): Record<string, string> {
  return new PreparedUnit(unit).files;
}
