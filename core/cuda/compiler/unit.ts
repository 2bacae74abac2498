/** A user's files, made ready for Clang. Every line keeps its number, and every file its name. */
import type { CudaTarget } from '../../profile/request';
import type { Source } from '../../profile/source';
import { codeOnly, includedBy, includesOf, languageOf, resolveInclude, type FileLanguage } from '../headers';
import { applyEdits, offsetBefore, type Edit } from './edits';
import { longMacroEdits } from './limits';
import { macroOptions } from './macros';
import { asLibrary, hasOwnHeader, including, INNER_HEADER, isCudaHeader } from './own-headers';
import { standInFor, unsupportedFeature } from './unsupported';
import { QuotingMacros, wideningEdits } from './wide-integers';

/** All that decides what the compiler makes. */
export type CudaUnit = Pick<CudaTarget, 'source' | 'units' | 'headers' | 'cuda' | 'files'>;

export const MAIN_FILE = '/src/0.cu';

const baseName = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** The files that are each compiled by themselves, and then linked. */
export function compiledFiles({ source, units = [] }: CudaUnit): Source[] {
  return [source, ...units];
}

/** A file that is both compiled and included comes once. */
export function sourcesOf(unit: CudaUnit): Source[] {
  const compiled = compiledFiles(unit);
  return [
    ...compiled,
    ...(unit.headers ?? []).filter(({ name }) => !compiled.some((file) => file.name === name)),
  ];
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

/** Without it, `using namespace` would be an error where nothing of the library is used. */
const NAMESPACES: [header: RegExp, declaration: string][] = [
  [/^mma\.h/, 'namespace nvcuda {}'],
  [/^thrust\//, 'namespace thrust {}'],
  [/^cub\//, 'namespace cub {}'],
  [/^cut(?:e|lass)\//, 'namespace cute {} namespace cutlass {}'],
];

/** Includes a library's header, whose name Windows takes in any case. An unsupported one is refused only where it is used. */
export function libraryFile(written: string, language: FileLanguage): string {
  const operand = written.replace(/(?<=^["<]).*(?=.$)/, standInFor);
  const name = operand.slice(1, -1);
  const isAbsent = (unsupportedFeature(name) || INNER_HEADER.test(name)) && !hasOwnHeader(name);
  const needsRuntime = isAbsent || isCudaHeader(name);
  if (needsRuntime && language === 'c') return including(['gridfold_c_runtime.h']);
  const runtime = needsRuntime ? including(['cuda_runtime.h']) : '';
  if (isAbsent) return runtime + (NAMESPACES.find(([header]) => header.test(name))?.[1] ?? '');
  const lower = /^["<]/.test(operand) ? operand.toLowerCase().replace(/\\+/g, '/') : operand;
  const isMisspelled = `!__has_include(${operand}) && __has_include(${lower})`;
  return runtime + asLibrary(`#if ${isMisspelled}\n#include ${lower}\n#else\n#include ${operand}\n#endif\n`);
}

/** One of the user's files, with plain line ends, and what is changed in it for Clang. */
interface PreparedFile {
  name: string;
  code: string;
  edits: Edit[];
}

/**
 * One compiled file, with its headers, as Clang is given it. Clang's file system has no `..`, so the files lie side by
 * side under numbers, each `#include` is pointed at its file, and a `#line` gives each its own name back.
 */
export class PreparedUnit {
  /** By their paths for Clang. */
  readonly files: Record<string, string> = {};
  readonly language: FileLanguage;
  /** The compiled file, and then what it includes. */
  readonly sources: Source[];
  private readonly prepared: PreparedFile[];

  constructor(
    readonly unit: CudaUnit,
    compiled = unit.source,
  ) {
    const { cuda, headers = [] } = unit;
    this.language = languageOf(compiled);
    this.sources = [compiled, ...includedBy(compiled, headers)];
    const isC = this.language === 'c';
    const texts = this.sources.map(({ code }) => code.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
    const quoting = new QuotingMacros(texts, isC);
    this.prepared = this.sources.map((file, index) => {
      const code = texts[index]!;
      const includes = this.includeEdits(file, code);
      const isInclude = ({ at }: Edit): boolean =>
        includes.some((each) => at > each.at && at <= each.at + each.removed!);
      const others = [
        ...respellings(code),
        ...longMacroEdits(code),
        ...quoting.edits(code),
        ...wideningEdits(code, isC),
      ];
      return { name: file.name, code, edits: [...includes, ...others.filter((edit) => !isInclude(edit))] };
    });
    const [main, ...others] = this.prepared.map(
      ({ name, code, edits }) => `#line 1 ${JSON.stringify(name)}\n${applyEdits(code, edits)}\n`,
    );
    const randMax = cuda?.rand === 'msvc' ? '#undef RAND_MAX\n#define RAND_MAX 0x7fff\n' : '';
    const options = randMax + macroOptions(cuda?.defines ?? []);
    this.files[MAIN_FILE] = quoting.copies + applyEdits(options, wideningEdits(options, isC)) + main;
    for (const [index, text] of others.entries()) this.files[`/src/${index + 1}.h`] = text;
  }

  /** A header that is not the user's is reached through a file that includes it as a library. */
  private includeEdits(file: Source, code: string): Edit[] {
    const { headers = [] } = this.unit;
    // One file may have two names, from beside it and from a -I folder, and must stay one for its `#pragma once`.
    const numberOf = ({ name, code }: Source): number =>
      this.sources.findIndex(
        (each, index) => index > 0 && each.code === code && baseName(each.name) === baseName(name),
      );
    const point = (start: number, end: number, header?: Source): Edit => {
      const path = header ? `/src/${numberOf(header)}.h` : `/src/library-${Object.keys(this.files).length}.h`;
      if (!header) this.files[path] = libraryFile(code.slice(start, end), this.language);
      return { at: start, removed: end - start, text: `"${path}"` };
    };
    return [
      ...includesOf(code).map((each) =>
        point(each.start, each.end, resolveInclude(file.name, each, headers)),
      ),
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
