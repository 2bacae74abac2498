/** Clang's messages, put at the user's own lines. What Gridfold does not support is refused by its name. */
import { includedBy, includesOf, languageOf, resolveInclude } from '../headers';
import { Failure, type Diagnostic } from '../../profile/errors';
import { guessedEncodingMessage } from '../../profile/source';
import { macroName, OPTIONS_FILE, type Remarks, type Warning } from './macros';
import { hasOwnHeader, isUsersFile } from './own-headers';
import { compiledFiles, findInCode, sourcesOf, type CudaUnit, type PreparedUnit } from './unit';
import { refusalOfTorch, unsupportedFeature } from './unsupported';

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
  const space = /^no (?:template|member|type) named '\w+' in namespace '(thrust|cub|nvcuda)'/.exec(
    message,
  )?.[1];
  const name = identifier ?? header ?? (space ? `${space}::${/'(\w+)'/.exec(message)![1]}` : '');
  const feature = unsupportedFeature(space ?? name);
  return feature && `Gridfold does not support ${feature}, which ${name} belongs to.`;
}

/** The unsupported libraries whose headers a unit includes. Such a header is read as empty. */
function absentLibraries({ sources }: PreparedUnit): string[] {
  const features = sources.flatMap((file) =>
    includesOf(file.code)
      .filter((include) => !resolveInclude(file.name, include, sources) && !hasOwnHeader(include.path))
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
    return `${message.replace(/[^?]$/, '$&.')} It may belong to ${absent.join(' or ')}, which Gridfold does not support.`;
  const member = /^no \w+ named '(\w+)' in namespace 'cooperative_groups'$/.exec(message)?.[1];
  if (member)
    return `cooperative_groups::${member} is not declared. If it is CUDA's, Gridfold does not support it.`;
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

/** Why a message may puzzle, where its cause lies outside the line. */
function hintFor(group: Message[], { language, unit, sources }: PreparedUnit): string {
  if (language !== 'cuda' && /^kernel call to non-global|'(?:threadIdx|blockIdx)'/.test(group[0]!.text))
    return '. Only a .cu file may have kernels or launch them: rename this one.';
  const standsIn = sources.some(({ name, code }) =>
    includesOf(code).some((each) => each.path.startsWith('helper_') && !resolveInclude(name, each, sources)),
  );
  if (standsIn && MISSING.exec(group[0]!.text)?.[1])
    return '. Gridfold has only the commonest helpers of NVIDIA’s samples: for the rest, name their Common folder with -I.';
  const option = group.find(({ file, text }) => file === OPTIONS_FILE && text.startsWith('expanded from'));
  const define = option && unit.cuda?.defines?.[option.line - 1];
  return define ? `. -D ${define} replaces the name ${macroName(define)} here.` : '';
}

/** What Clang said of one compiled file. */
export function readDiagnostics(log: string, prepared: PreparedUnit): Remarks {
  const absent = absentLibraries(prepared);
  const diagnostics: Warning[] = [];
  const refusals: Diagnostic[] = [];
  const unusedMacros: string[] = [];
  for (const group of groupMessages(log)) {
    const { kind, text, file, line } = group[0]!;
    const at = group.find((message) => isUsersFile(message.file));
    if (file === OPTIONS_FILE && text.startsWith('macro is not used'))
      unusedMacros.push(macroName(prepared.unit.cuda!.defines![line - 1]!));
    if (kind === 'warning' && at !== group[0]) continue;
    const [, macro, deed] =
      /^macro '(\w+)' has been marked as final and should not be (\w+)/.exec(text) ?? [];
    if (macro) {
      const message = `${macro} is ${deed} here, so -D ${macro} has no effect after this line. Put the line between #ifndef ${macro} and #endif.`;
      diagnostics.push({ severity: 'warning', message, macro, ...placeOf(at!, prepared) });
    }
    if (macro || (text.includes('macro redefined') && group[1]?.file === OPTIONS_FILE)) continue;
    // Clang says only that no function matches, and then in a note that the one there is belongs to the host.
    const callee = /^no matching function for call to '(.*)'/.exec(text)?.[1];
    const caller = group
      .map((note) => /call to __host__ function from (__\w+__) function/.exec(note.text)?.[1])
      .find(Boolean);
    const said =
      callee && caller && group.length <= 3
        ? `reference to __host__ function '${callee}' in ${caller} function`
        : text;
    const refusal = refusalOf(said) ?? refusalOfTorch(said) ?? refusalOfTwins(group, prepared);
    (refusal ? refusals : diagnostics).push({
      severity: kind === 'error' ? 'error' : 'warning',
      message:
        refusal ??
        (file === OPTIONS_FILE
          ? `In a -D option: ${said}`
          : reworded(said, absent) + hintFor(group, prepared)),
      ...(at ? placeOf(at, prepared) : { line: 1, column: 1, length: 1 }),
    });
  }
  // The other errors mostly follow from what is missing.
  return { warnings: refusals.length > 0 ? refusals : diagnostics, unusedMacros };
}

/** The linker names no line, so each message is put where its file first names the symbol. An object has its file's number. */
export function readLinkMessages(log: string, unit: CudaUnit): Diagnostic[] {
  const files = compiledFiles(unit);
  const about = (
    symbol: string,
    object: string,
    message: string,
    severity: Diagnostic['severity'] = 'error',
  ): Diagnostic => {
    const name = /\boperator\b|\w+(?=[(<]|\W*$)/.exec(symbol)?.[0] ?? '';
    const file = files[+object] ?? unit.source;
    const places = [file, ...includedBy(file, unit.headers ?? [])].flatMap((each) =>
      findInCode(each, new RegExp(`\\b${name}\\b`, 'g')).map((found) => ({ ...found, source: each.name })),
    );
    const { source = file.name, line = 1, column = 1 } = places[0] ?? {};
    const place = { ...(source !== unit.source.name && { source }), line, column, length: name.length };
    return { severity, message: `${symbol} ${message}`, ...place };
  };
  const plain = log
    .replace(/__device_stub__/g, '')
    .replace(/__main_(?:argc_argv|void)|__original_main/g, 'main');
  const missing = new Map(
    [...plain.matchAll(/(\d*)\.o\)?: undefined symbol: (.*)/g)]
      .reverse()
      .map((found) => [found[2]!, found[1]!]),
  );
  const linkage = files.some((file) => languageOf(file) === 'c')
    ? ' Between C and C++, it must be extern "C".'
    : '';
  const pairs = /(duplicate symbol|signature mismatch): (.*)\n>>> .*\/src\/(\d+)\.o\n>>> .*\/src\/(\d+)\.o/g;
  return [
    ...[...missing]
      .reverse()
      .map(([symbol, object]) =>
        about(
          symbol,
          object,
          `is declared but never defined. Name, open or drop the file that defines it together with the others.${linkage}`,
        ),
      ),
    ...Array.from(plain.matchAll(pairs), ([, kind, symbol, first, second]) => {
      const both = `${files[+first!]?.name} and ${files[+second!]?.name}`;
      return kind === 'duplicate symbol'
        ? about(
            symbol!,
            second!,
            `is defined in both ${both}. ${symbol === 'main' ? 'Leave one of the files out' : 'Keep one, or make each static'}.`,
          )
        : about(
            symbol!,
            first!,
            `has different types in ${both}, so a call of it stops the host.`,
            'warning',
          );
    }),
  ];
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
