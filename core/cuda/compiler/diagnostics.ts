/** Clang's messages, put at the user's own lines. What Gridfold does not support is refused by its name. */
import { includesOf, resolveInclude } from '../headers';
import { Failure, type Diagnostic } from '../../profile/errors';
import { guessedEncodingMessage } from '../../profile/source';
import { isUsersFile } from './own-headers';
import { findInCode, PreparedUnit, sourcesOf, type CudaUnit } from './unit';
import { unsupportedFeature } from './unsupported';

const MISSING =
  /^(?:use of undeclared identifier|unknown type name|no template named|variable has incomplete type) '(?:struct )?([^']+)'|^'([^']+)' file not found/;

function refusalOf(message: string): string | undefined {
  const kernel = /^reference to __global__ function '(.*)' in __(?:global|device)__ function/.exec(
    message,
  )?.[1];
  if (kernel) return `Gridfold does not support dynamic parallelism: a kernel cannot launch ${kernel}.`;
  const call = /^reference to __host__ function '(cuda[A-Z]\w+).*' in __(?:global|device)__/.exec(
    message,
  )?.[1];
  if (call) return `Gridfold does not support dynamic parallelism: a kernel cannot call ${call}.`;
  const [, identifier, header] = MISSING.exec(message) ?? [];
  const name = identifier ?? header ?? '';
  const feature = unsupportedFeature(name);
  return feature && `Gridfold does not support ${feature}, which ${name} belongs to.`;
}

/** The unsupported libraries whose headers a unit includes. Such a header is read as empty. */
function absentLibraries(unit: CudaUnit): string[] {
  const features = sourcesOf(unit).flatMap((file) =>
    includesOf(file.code)
      .filter(
        (include) => !resolveInclude(file === unit.source ? '' : file.name, include, unit.headers ?? []),
      )
      .flatMap(({ path }) => unsupportedFeature(path) ?? []),
  );
  return [...new Set(features)];
}

function reworded(message: string, absent: string[]): string {
  const [, identifier = '', header] = MISSING.exec(message) ?? [];
  if (header)
    return `${header} was not found. Put it beside the file that includes it, or name its folder with -I.`;
  if (
    absent.length > 0 &&
    /^(?:use of undeclared|unknown type|no (?:template|member|type) named|expected namespace)/.test(message)
  )
    return `${message}. It may belong to ${absent.join(' or ')}, which Gridfold does not support.`;
  const isOurs = /^cuda[A-Z]/.test(identifier) && !message.includes('did you mean');
  return isOurs ? `${identifier} is not declared. If it is CUDA's, Gridfold does not support it.` : message;
}

interface Message {
  file: string;
  line: number;
  /** In bytes from 1, or 0 where it is unknown. */
  column: number;
  kind: string;
  text: string;
}

/** Each error or warning, followed by its notes and by the lines that included its file. */
function groupMessages(log: string): Message[][] {
  const groups: Message[][] = [];
  let includers: Message[] = [];
  for (const row of log.split('\n')) {
    const includer = /^In file included from (.*):(\d+):$/.exec(row);
    if (includer)
      includers.unshift({ file: includer[1]!, line: +includer[2]!, column: 0, kind: 'note', text: '' });
    const [, file, line, column, kind, text] =
      /^(.*?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.*)/.exec(row) ?? [];
    if (!kind) continue;
    const message = {
      file: file!,
      line: +line!,
      column: +column!,
      kind,
      text: text!.replaceAll('__narrow_', ''),
    };
    if (kind === 'note')
      groups.at(-1)?.splice(1 + groups.at(-1)!.filter((m) => m.text && m.kind === 'note').length, 0, message);
    else groups.push([message, ...includers]);
    includers = [];
  }
  return groups;
}

function placeOf(
  { file, line, column }: Message,
  prepared: PreparedUnit,
): Omit<Diagnostic, 'severity' | 'message'> {
  const { text, before: start } = prepared.locate(file, line, column);
  // Of a line that includes a file Clang gives no column.
  const before = column > 0 ? start : Math.max(0, text.search(/["<]/));
  const length = /^(?:\w+|"[^"]*"|<[\w./]+>)/.exec(text.slice(before))?.[0].length ?? 1;
  return { ...(file !== prepared.unit.source.name && { source: file }), line, column: before + 1, length };
}

/** The two are one type here, so a function or template that the user declares for each is declared twice. */
function refusalOfTwins(group: Message[], prepared: PreparedUnit): string | undefined {
  if (!/redefinition|redeclared|differ only|duplicate explicit/.test(group[0]!.text)) return undefined;
  const lines = group.filter(({ file, text }) => text && isUsersFile(file));
  const text = lines.map(({ file, line }) => prepared.locate(file, line, 1).text).join('\n');
  const rest = text.replace(/\blong\s+long\b/g, '');
  if (rest === text || !/\b(?:long|s?size_t|u?int64_t|ptrdiff_t)\b/.test(rest)) return undefined;
  return 'Gridfold does not support overloads on both long and long long, which are one 64-bit type here. Keep one of the two.';
}

export function readDiagnostics(log: string, unit: CudaUnit): Diagnostic[] {
  const prepared = new PreparedUnit(unit);
  const absent = absentLibraries(unit);
  const diagnostics: Diagnostic[] = [];
  const refusals: Diagnostic[] = [];
  for (const group of groupMessages(log)) {
    const { kind, text, file } = group[0]!;
    const at = group.find((message) => isUsersFile(message.file));
    if (kind === 'warning' && at !== group[0]) continue;
    // Clang says only that no function matches, and then in a note that the one there is belongs to the host.
    const callee = /^no matching function for call to '(.*)'/.exec(text)?.[1];
    const caller = group
      .map((note) => /call to __host__ function from (__\w+__) function/.exec(note.text)?.[1])
      .find(Boolean);
    const said =
      callee && caller && group.length <= 3
        ? `reference to __host__ function '${callee}' in ${caller} function`
        : text;
    const refusal = refusalOf(said) ?? refusalOfTwins(group, prepared);
    (refusal ? refusals : diagnostics).push({
      severity: kind === 'error' ? 'error' : 'warning',
      message: refusal ?? (file === '-D' ? `In a -D option: ${said}` : reworded(said, absent)),
      ...(at ? placeOf(at, prepared) : { line: 1, column: 1, length: 1 }),
    });
  }
  // The other errors mostly follow from what is missing.
  return refusals.length > 0 ? refusals : diagnostics;
}

/** The linker names no line, so each missing function is put where the file first names it. */
export function readLinkErrors(log: string, { source }: CudaUnit): Diagnostic[] {
  const missing = new Set([...log.matchAll(/undefined symbol: (.*)/g)].map((found) => found[1]!));
  return [...missing].map((symbol) => {
    const name = /(\w+)(?:[(<]|$)/.exec(symbol)?.[1] ?? symbol;
    const { line = 1, column = 1 } = findInCode(source, new RegExp(`\\b${name}\\b`, 'g'))[0] ?? {};
    const message = `${symbol} is declared but never defined. Gridfold compiles one file: #include the one that defines it.`;
    return { severity: 'error', message, line, column, length: name.length };
  });
}

/** `log` is what to say where no error has a place. */
export function compileFailure(unit: CudaUnit, diagnostics: Diagnostic[], log = ''): Failure {
  const { source } = unit;
  const first = diagnostics.find(({ severity }) => severity === 'error');
  const cause = first ? `${first.source ?? source.name}:${first.line}: ${first.message}` : log.trim();
  const file = sourcesOf(unit).find(({ name }) => name === (first?.source ?? source.name));
  const line = file?.code.split(/\r\n?|\n/)[(first?.line ?? 0) - 1] ?? '';
  const doubt = file?.guessedEncoding && /\P{ASCII}/u.test(line) ? `\n${guessedEncodingMessage(file)}` : '';
  return new Failure('input', `${source.name} does not compile. ${cause}${doubt}`, diagnostics);
}
