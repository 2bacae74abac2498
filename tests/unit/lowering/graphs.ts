/** Reads the text that `printGraph` writes, so that a test can give one pass a graph of its own making. */
import {
  argument,
  builtin,
  constant,
  newBlock,
  newValue,
  word,
  type Builtin,
  type Region,
  type SsaGraph,
  type SsaOp,
  type SsaType,
  type SsaValue,
} from '../../../core/cuda/lowering/graph';
import { printGraph } from '../../../core/cuda/lowering/print';
import { verifyGraph } from '../../../core/cuda/lowering/verify';

function detailsOf(op: string, [first, second]: string[]): object {
  if (op === 'atomic') return { atomic: first, number: second };
  if (first === 'volatile' && op !== 'sync') return { volatile: true };
  return first ? { [op === 'call' ? 'callee' : op === 'fence' ? 'scope' : 'step']: first } : {};
}

/** `&shared` is an array in shared memory, and any other name a local variable of 16 bytes. */
export function readGraph(text: string): SsaGraph {
  const sections = text
    .trim()
    .split(/^\s*b\d+:/m)
    .slice(1);
  const graph = sections.map(newBlock);
  const blocksIn = (line: string) =>
    (line.match(/\bb\d+/g) ?? []).map((label) => graph[Number(label.slice(1))]!);
  const named = new Map<string, SsaValue>();
  const operand = (each: string): SsaValue => {
    const [type, number] = each.split(' ');
    if (type === 'f32') return constant(type, new Uint32Array(Float32Array.of(Number(number)).buffer)[0]!);
    if (number) return constant(type as SsaType, BigInt(number));
    if (/^-?\d/.test(each)) return word(Number(each));
    if (each.startsWith('argument')) return argument(Number(each.slice(8)));
    if (!/^[%&]/.test(each)) return builtin(each as Builtin);
    const name = each.slice(1);
    const region: Region = { space: name === 'shared' ? name : 'local', name, byteLength: 16, align: 4 };
    if (!named.has(each)) named.set(each, newValue('address', 'i32', [], each[0] === '&' ? { region } : {}));
    return named.get(each)!;
  };
  sections.forEach((section, index) => {
    const block = graph[index]!;
    const [heading, ...lines] = section.trimEnd().split(/\n\s*/);
    const end = lines.pop()!;
    for (const line of lines) {
      const [, result, type = 'void', operation, rest] = /^(?:(%\w+) = (\w+) )?(\S+) ?(.*)$/.exec(line)!;
      const [op, ...details] = operation!.split('.');
      const args = rest ? rest.split(', ').map(operand) : [];
      const value = newValue(op as SsaOp, type as SsaType, args, detailsOf(op!, details));
      (op === 'phi' ? block.phis : block.code).push(result ? Object.assign(operand(result), value) : value);
    }
    block.predecessors = blocksIn(heading!);
    block.successors = blocksIn(end);
    if (end.startsWith('branch')) block.condition = operand(end.slice(7, end.indexOf(',')));
  });
  return graph;
}

/** What a pass makes of a graph. Both are verified. */
export function after(pass: (graph: SsaGraph) => unknown, text: string): string {
  const graph = readGraph(text);
  verifyGraph('reading', graph);
  const result = (pass(graph) as SsaGraph | undefined) ?? graph;
  verifyGraph(pass.name, result);
  return printGraph(result);
}

/** A graph's text as `printGraph` spaces and numbers it. */
export function graph(text: string): string {
  return printGraph(readGraph(text));
}
