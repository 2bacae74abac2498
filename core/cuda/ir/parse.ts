/** Reads a module of LLVM IR as Clang prints it: one definition or instruction a line. */
import { LineReader } from './line-reader';
import { structType, type IrFunction, type IrGlobal, type IrModule, type IrType } from './syntax';

type ReaderOf = (line: string) => LineReader;

function readGlobal(line: string, readerOf: ReaderOf): IrGlobal {
  const reader = readerOf(line);
  const name = reader.name();
  const keywords = reader.keywords();
  const type = reader.type();
  const initial = keywords.includes('external') ? undefined : reader.value(type);
  const addressSpace = Number(
    /^[^[{%]*? addrspace\((\d)\) [\w ]*\b(?:global|constant) /.exec(line)?.[1] ?? 0,
  );
  const align = Number(reader.after('align') ?? type.align);
  return { name, addressSpace, type, align, initial, debug: reader.after('!dbg') };
}

function readFunction(text: string, readerOf: ReaderOf, groups: Map<string, string>): IrFunction {
  // Only a switch takes several lines.
  const [header, ...lines] = text
    .replace(/\[\n[^\]]*\]/g, (cases) => cases.replaceAll('\n', ' '))
    .split('\n');
  const reader = readerOf(header!.replace(/(?:, )?\.\.\.\)/, ')'));
  const kernel = reader.keywords().includes('ptx_kernel');
  const result = reader.type();
  const name = reader.name();
  const parameters = reader.list(() => reader.operand()) as IrFunction['parameters'];
  const attributes = groups.get(/ (#\d+) /.exec(header!)?.[1] ?? '') ?? '';
  const blocks: IrFunction['blocks'] = [];
  const variables = new Map<string, string>();
  for (const line of lines) {
    const label = /^"?([^\s;][^"]*?)"?:/.exec(line)?.[1];
    const [, pointer, variable] = /^ +#dbg_\w+\(.*?%?"?([^ %"]+)"?, (!\d+),/.exec(line) ?? [];
    if (label !== undefined) blocks.push({ label, instructions: [] });
    else if (/^ +#dbg_/.test(line)) variables.set(pointer ?? line, variable ?? '');
    else if (line.startsWith(' ')) blocks.at(-1)!.instructions.push(readerOf(line).instruction());
  }
  return { name, kernel, result, parameters, attributes, debug: reader.after('!dbg'), blocks, variables };
}

function pairs(text: string, pattern: RegExp): Map<string, string> {
  return new Map(Array.from(text.matchAll(pattern), (match) => [match[1]!, match[2]!]));
}

function byName<T extends { name: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.name, item]));
}

export function parseIr(text: string): IrModule {
  const definitions = pairs(text, /^%"?(.*?)"? = type (.*)$/gm);
  const types = new Map<string, IrType>();
  const namedType = (name: string): IrType => {
    const definition = definitions.get(name)!;
    if (!types.has(name))
      types.set(name, definition === 'opaque' ? structType([], false) : readerOf(definition).type(name));
    return types.get(name)!;
  };
  const readerOf: ReaderOf = (line) => new LineReader(line, namedType);
  const groups = pairs(text, /^attributes (#\d+) = (.*)$/gm);
  const globals = text.match(/^@(?!llvm\.).*$/gm) ?? [];
  const functions = text.match(/^define [^]*?^\}/gm) ?? [];
  return {
    globals: byName(globals.map((line) => readGlobal(line, readerOf))),
    functions: byName(functions.map((each) => readFunction(each, readerOf, groups))),
    metadata: pairs(text, /^(!\d+) = (.*)$/gm),
  };
}
