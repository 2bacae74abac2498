/** What a host's functions do, read from its optimised IR: which of them launch, and how each uses a pointer. */
import type { Memory } from '../../program/callable';

export interface HostFunction {
  symbol: string;
  /** Its `DISubprogram`. */
  debug?: string;
  /** The IR's names for its parameters. */
  parameters: string[];
  lines: string[];
}

/** The runtime's copies, with the positions of their destination, their source and their `cudaMemcpyKind`. */
const COPIES: [RegExp, to: number, from: number, kind: number][] = [
  [/^cudaMemcpy(?:Async)?$/, 0, 1, 3],
  [/^cudaMemcpy2D(?:Async)?$/, 0, 2, 6],
];
/** By `cudaMemcpyKind`. */
const ENDS: [to: Side, from: Side][] = [
  ['host', 'host'],
  ['device', 'host'],
  ['host', 'device'],
  ['device', 'device'],
];
const HOST_CALLS =
  /^(?:llvm\.mem(?:cpy|move|set)|mem(?:cpy|move|set|cmp)$|fread$|fwrite$|qsort$|cudaHostRegister$)/;

type Side = 'host' | 'device';

/** The operands between a call's or a definition's brackets, each without its type and attributes. */
function operandsAfter(text: string, start: number): string[] {
  const operands = [''];
  for (let [at, depth] = [start, 0]; at < text.length; at++) {
    const character = text[at]!;
    depth += Number('([{'.includes(character)) - Number(')]}'.includes(character));
    if (depth < 0) break;
    if (character === ',' && depth === 0) operands.push('');
    else operands[operands.length - 1] += character;
  }
  return operands.map((operand) => operand.split(' ').at(-1)!);
}

function callIn(line: string): { callee: string; operands: string[] } | undefined {
  const found = /\b(?:call|invoke|define) [^@]*@([\w.$]+)\(/.exec(line);
  return found
    ? { callee: found[1]!, operands: operandsAfter(line, found.index + found[0].length) }
    : undefined;
}

/** The side on which a call of the runtime or the C library takes its operand. */
function sideOf(callee: string, operands: string[], position: number): Side | undefined {
  if (HOST_CALLS.test(callee)) return 'host';
  if (callee.startsWith('cudaMemset')) return 'device';
  if (/^cudaMemcpy(?:To|From)Symbol/.test(callee))
    return operands[4] === '1' || operands[4] === '2' ? 'host' : undefined;
  const [, to, from, kind = -1] = COPIES.find(([name]) => name.test(callee)) ?? [];
  return ENDS[Number(operands[kind])]?.[[to, from].indexOf(position)];
}

export class HostCode {
  readonly functions = new Map<string, HostFunction>();

  constructor(ir: string) {
    for (const text of ir.match(/^define [^]*?^\}/gm) ?? []) {
      const [header = '', ...lines] = text.split('\n').filter((line) => !line.includes('#dbg_'));
      const { callee: symbol, operands: parameters = [] } = callIn(header) ?? {};
      if (symbol)
        this.functions.set(symbol, { symbol, debug: /!dbg (!\d+)/.exec(header)?.[1], parameters, lines });
    }
  }

  callees({ lines }: HostFunction): string[] {
    return lines.flatMap((line) => callIn(line)?.callee ?? []);
  }

  launches(caller: HostFunction): boolean {
    const reached = new Set(this.callees(caller));
    for (const symbol of reached) {
      if (/^cudaLaunch|^__cudaPushCall|cublas\w*gemm/i.test(symbol)) return true;
      const callee = this.functions.get(symbol);
      for (const next of callee ? this.callees(callee) : []) reached.add(next);
    }
    return false;
  }

  /**
   * A pointer's type does not say whose memory it is. It is the host's where the function follows it, or copies it as
   * the host's; where it is also handed on, as to a kernel, it is managed.
   */
  memoryOf(of: HostFunction, parameter: string): Memory {
    const sides = new Set<Side | undefined>();
    this.follow(of, `%${parameter}`, sides, new Set());
    return !sides.has('host') ? 'device' : sides.has('device') ? 'managed' : 'host';
  }

  private follow(of: HostFunction, name: string, sides: Set<Side | undefined>, seen: Set<string>): void {
    const key = `${of.symbol} ${name}`;
    if (seen.has(key)) return;
    seen.add(key);
    for (const line of of.lines.filter((each) => each.includes(name))) {
      const [, result, opcode, rest = ''] = /^ +(?:(%\S+) = )?(\w+) (.*)/.exec(line) ?? [];
      if (!rest.split(/[\s,()[\]]/).includes(name)) continue;
      const call = callIn(line);
      if (opcode === 'load') sides.add('host');
      else if (opcode === 'store') sides.add(rest.includes(`, ptr ${name},`) ? 'host' : 'device');
      else if (/^(?:getelementptr|phi|select)$/.test(opcode!)) this.follow(of, result!, sides, seen);
      else if (call) {
        const callee = this.functions.get(call.callee);
        for (const [position, operand] of call.operands.entries()) {
          if (operand !== name) continue;
          if (callee) this.follow(callee, callee.parameters[position] ?? '...', sides, seen);
          else sides.add(sideOf(call.callee, call.operands, position));
        }
      }
    }
  }
}
