/** Finds a CUDA file's local headers, in the order that nvcc searches for them. */
import { badInput } from '../profile/errors';
import type { Source } from '../profile/source';

/** More than any teaching program has; a link that leads back to its own folder would give no end of them. */
const MAX_HEADERS = 500;

/** Comments, and string and character literals. */
const NOT_CODE =
  /\/\/(?:\\(?:\r\n?|\n)|[^\r\n])*|\/\*[^]*?\*\/|R"([^\s()\\]*)\([^]*?\)\1"|"(?:\\[^]|[^"\\\r\n])*"|(?<!\d)'(?:\\.|[^'\\\r\n])*'/g;

/** The text with spaces for its comments and literals, so that a pattern finds only code, at its own offset. */
export function codeOnly(code: string): string {
  return code.replace(NOT_CODE, (text) => text.replace(/[^\r\n]/g, ' '));
}

export interface IncludeDirective {
  /** As written, with forward slashes. */
  path: string;
  quoted: boolean;
  /** Where the path stands in the text, with its quotes or brackets. */
  start: number;
  end: number;
}

/** Every `#include`, whether or not a condition leaves it out. */
export function includesOf(code: string): IncludeDirective[] {
  const operand = /[ \t]*("[^"\n]+"|<[^>\n]+>)/y;
  return [...codeOnly(code).matchAll(/^[ \t\uFEFF]*#[ \t]*include\b/gm)].flatMap((directive) => {
    operand.lastIndex = directive.index + directive[0].length;
    const text = operand.exec(code)?.[1];
    if (!text) return [];
    const end = operand.lastIndex;
    const path = text.slice(1, -1).replace(/\\+/g, '/');
    return [{ path, quoted: text.startsWith('"'), start: end - text.length, end }];
  });
}

function isAbsolute(path: string): boolean {
  return /^(?:[a-z]:)?\//i.test(path);
}

export function joinPath(folder: string, path: string): string {
  const whole = isAbsolute(path) || !folder ? path : `${folder.replaceAll('\\', '/')}/${path}`;
  const parts: string[] = [];
  for (const part of whole.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return /^\/*/.exec(whole)![0] + parts.join('/');
}

function beside(file: string, path: string): string {
  return joinPath(file.slice(0, file.lastIndexOf('/') + 1), path);
}

/** A local String.h must not take the place of the C library's string.h. */
function mayDifferInCase(path: string): boolean {
  return !/^(?:\w+|(?:assert|complex|ctype|cuda|errno|float|limits|math|memory|omp|signal|std\w+|string|time)\.h)$/.test(
    path,
  );
}

/** The header that a directive means. `includer` is the name of the file that has it. */
export function resolveInclude(
  includer: string,
  { path, quoted }: IncludeDirective,
  headers: Source[],
): Source | undefined {
  const names = [...(quoted ? [beside(includer, path)] : []), joinPath('', path)];
  const found = (fold: (name: string) => string): Source | undefined =>
    names.flatMap((name) => headers.find((header) => fold(header.name) === fold(name)) ?? [])[0];
  return found(String) ?? (mayDifferInCase(path) ? found((name) => name.toLowerCase()) : undefined);
}

/** Those of `headers` that a file includes, directly or not. */
export function includedBy(file: Source, headers: Source[]): Source[] {
  const reached = new Set([file]);
  for (const { name, code } of reached)
    for (const include of includesOf(code)) reached.add(resolveInclude(name, include, headers) ?? file);
  return [...reached].slice(1);
}

export type FileLanguage = 'cuda' | 'cpp' | 'c';

/** By its name's ending, as nvcc decides. */
export function languageOf({ name }: Pick<Source, 'name'>): FileLanguage {
  return name.endsWith('.c') ? 'c' : /\.(?:c|cc|cpp|cxx)$/i.test(name) ? 'cpp' : 'cuda';
}

/** Of a program's files, those that are compiled by themselves: no header, and none that another includes. */
export function compiledAmong<File extends Source>(files: File[]): File[] {
  const included = new Set(files.flatMap((file) => includedBy(file, files)));
  return files.filter((file) => /\.(?:cu|c|cc|cpp|cxx)$/i.test(file.name) && !included.has(file));
}

/**
 * The headers that a program's `compiled` files include, directly or not. `"x.h"` is sought beside the file that names
 * it and then in `includeFolders`, and `<x.h>` in those folders alone. As on Windows, a name may differ in case. One
 * that is not found is left to the compiler, which has the standard ones, and knows whether a condition leaves it out.
 *
 * `read` is given a path from the source's folder, or one that begins with an include folder, and gives nothing where
 * there is no such file.
 */
export async function collectHeaders(
  compiled: Source[],
  includeFolders: string[],
  read: (path: string, anyCase: boolean) => Promise<Omit<Source, 'name'> | undefined>,
): Promise<Source[]> {
  const texts = new Map<string, Omit<Source, 'name'> | undefined>();
  const includers = compiled.map((file) => ({ path: file.name, file }));
  const files: typeof includers = [];
  for (const includer of includers) {
    for (const { path, quoted } of includesOf(includer.file.code)) {
      const places = includeFolders.map((folder) => ({
        name: joinPath('', path),
        at: joinPath(folder, path),
      }));
      if (quoted) places.unshift({ name: beside(includer.file.name, path), at: beside(includer.path, path) });
      const cases = mayDifferInCase(path) ? [false, true] : [false];
      for (const { name, at, anyCase } of cases.flatMap((anyCase) =>
        places.map((place) => ({ ...place, anyCase })),
      )) {
        const key = `${anyCase} ${at}`;
        if (!texts.has(key)) texts.set(key, await read(at, anyCase));
        const text = texts.get(key);
        if (!text) continue;
        // One file under two spellings must stay one, for its `#pragma once`.
        if (
          files.some(({ file }) => file.name.toLowerCase() === name.toLowerCase() && file.code === text.code)
        )
          break;
        const known = files.find(({ file }) => file.name === name);
        if (known)
          throw badInput(
            `Two different headers are both called ${name}: ${known.path} and ${at}. Rename one.`,
          );
        files.push({ path: at, file: { name, ...text } });
        includers.push(files.at(-1)!);
        break;
      }
    }
    if (files.length > MAX_HEADERS)
      throw badInput(
        `${compiled[0]!.name} includes more than ${MAX_HEADERS} local headers, which is the limit.`,
      );
  }
  return files.map(({ file }) => file);
}
