/** A user's files as nvcc is given them, and its messages put back at their lines. */
import { includesOf, languageOf, resolveInclude } from '../cuda/headers';
import { Failure, type Diagnostic } from '../profile/errors';
import type { CudaOptions } from '../profile/request';
import type { Source } from '../profile/source';
import type { Project } from './job';

const ENDINGS = { cuda: 'cu', cpp: 'cpp', c: 'c' };

function defineLine(define: string): string {
  const [, name, value = '1'] = /^([^=]*)(?:=([^]*))?$/.exec(define)!;
  return `#define ${name} ${value}`.replace(/[\r\n]/g, ' ') + '\n';
}

/**
 * The files lie side by side under numbers, each `#include` is pointed at its file, and the macros of `-D` are put before
 * each of the `units`. Every line keeps its number.
 */
export function projectOf(
  units: Source[],
  headers: Source[],
  { defines = [], rand }: CudaOptions = {},
): Project {
  const msvcRand = rand === 'msvc';
  const randMax = msvcRand ? '#include <stdlib.h>\n#undef RAND_MAX\n#define RAND_MAX 0x7fff\n' : '';
  const macros = `${randMax}#line 1 "-D"\n${defines.map(defineLine).join('')}`;
  const files = [...units, ...headers].map((file, index) => {
    const compiled = index < units.length;
    const path = `${index}.${compiled ? ENDINGS[languageOf(file)] : 'h'}`;
    let code = file.code.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    for (const include of includesOf(code).reverse()) {
      const header = resolveInclude(file.name, include, headers);
      if (header)
        code = `${code.slice(0, include.start)}"${units.length + headers.indexOf(header)}.h"${code.slice(include.end)}`;
    }
    return {
      path,
      name: file.name,
      compiled,
      code: `${compiled ? `${macros}#line 1 "${path}"\n` : ''}${code}\n`,
    };
  });
  return { files, msvcRand };
}

/** A file of options for the host's compiler, with which `__FILE__` gives the user's names and not the numbers. */
export function fileNameOptions({ files }: Project): string {
  return files
    .map(({ path, name }) => `-fmacro-prefix-map=${path}=${name.replace(/\W/gu, '\\$&')}\n`)
    .join('');
}

/** The user's name for a file that a tool names; none for a library's. */
export function usersName({ files }: Project, path: string): string | undefined {
  return files.find((file) => file.path === path.split('/').at(-1))?.name;
}

/** nvcc's own, the host compiler's, and the line that a template was instantiated from. */
const MESSAGE =
  /^(.+?)(?:\((\d+)\)|:(\d+):(\d+)): (?:fatal |catastrophic )?(error|warning)(?: #[\w-]+)?: (.*)/;
const INSTANTIATED = /instantiation of .* at line (\d+) of (.+)$/;

export function buildFailure(project: Project, log: string): Failure {
  const main = project.files[0]!.name;
  const diagnostics: Diagnostic[] = [];
  const place = (path: string, line: string): Pick<Diagnostic, 'source' | 'line'> | undefined => {
    const source = usersName(project, path);
    return source === undefined ? undefined : { ...(source !== main && { source }), line: Number(line) };
  };
  let unplaced: Diagnostic | undefined;
  for (const row of log.split('\n')) {
    const [, path, edgLine, line = edgLine, column = 1, severity, text] = MESSAGE.exec(row) ?? [];
    const [, fromLine, from] = INSTANTIATED.exec(row) ?? [];
    const caller = from && place(from, fromLine!);
    if (unplaced && caller) unplaced = void Object.assign(unplaced, caller);
    if (!path) continue;
    const own = place(path, line!);
    const message = path === '-D' ? `In a -D option: ${text}` : text!;
    const diagnostic = {
      severity,
      message,
      line: 1,
      column: own ? Number(column) : 1,
      length: 1,
      ...own,
    } as Diagnostic;
    unplaced = own ? undefined : diagnostic;
    if (own || severity === 'error') diagnostics.push(diagnostic);
  }
  const first = diagnostics.find(({ severity }) => severity === 'error');
  const cause = first
    ? `${first.source ?? main}:${first.line}: ${first.message}`
    : log.trim().replace(/\b(\d+)\.(?:cu|cpp|c|h|o)\b/g, (path, index) => project.files[index]?.name ?? path);
  return new Failure('input', `nvcc cannot build ${main}. ${cause}`, diagnostics);
}
