/** What a module's kernels share: its variables, their initial bytes, and the functions that pointers may name. */
import type { DeviceGlobal } from '../abi';
import { DebugInfo } from '../ir/debug';
import {
  CONSTANT_SPACE,
  memberOf,
  SHARED_SPACE,
  type IrFunction,
  type IrGlobal,
  type IrInstruction,
  type IrModule,
  type IrOperand,
} from '../ir/syntax';
import { unmangled } from './primitives';

/** The names of globals and functions in an operand. */
function namesIn(operand: IrOperand | undefined): string[] {
  if (operand?.kind === 'global') return [operand.name];
  if (operand?.kind === 'aggregate') return operand.items.flatMap(namesIn);
  return operand?.kind === 'expression' ? operand.instruction.operands.flatMap(namesIn) : [];
}

/** The steps of a `getelementptr`: each index with the bytes of a unit of it, or else a member's fixed offset. */
export function addressSteps({ type, operands }: IrInstruction): { index?: IrOperand; bytes: number }[] {
  return operands.slice(1).map((index, depth) => {
    if (depth === 0) return { index, bytes: type.size };
    const isStruct = type.kind === 'struct';
    const member = memberOf(type, isStruct && index.kind === 'number' ? Number(index.bits) : 0);
    type = member.type;
    return isStruct ? { bytes: member.offset } : { index, bytes: type.size };
  });
}

export class ModuleGlobals {
  readonly debug: DebugInfo;
  /** Those that the host places in the heap. */
  readonly inHeap: IrGlobal[];
  /** A pointer to one of these holds its position from 1. */
  readonly pointedTo: IrFunction[];

  constructor(readonly module: IrModule) {
    this.debug = new DebugInfo(module);
    const globals = [...module.globals.values()];
    this.inHeap = globals.filter(({ addressSpace, initial }) => addressSpace !== SHARED_SPACE && initial);
    const operands = [...module.functions.values()]
      .flatMap(({ blocks }) => blocks.flatMap(({ instructions }) => instructions))
      .flatMap((each) => each.operands.slice(each.opcode === 'call' ? 1 : 0));
    const names = new Set([...operands, ...globals.map(({ initial }) => initial)].flatMap(namesIn));
    this.pointedTo = [...names].flatMap((name) => module.functions.get(name) ?? []);
  }

  functionPointer(name: string): number {
    return this.pointedTo.findIndex((each) => each.name === name) + 1;
  }

  describe(global: IrGlobal): DeviceGlobal {
    const { name: symbol, addressSpace, type, align: alignment } = global;
    const { name = unmangled(symbol), element } = this.debug.variable(global);
    const isLiteral = /^(?:\.str|__const\.|__func__|__PRETTY_FUNCTION__|__FUNCTION__|constinit|_ZT)/.test(
      symbol,
    );
    const kind = isLiteral ? 'literal' : addressSpace === CONSTANT_SPACE ? 'constant' : 'device';
    return { symbol, name, kind, byteLength: type.size, alignment, element };
  }

  /** The positions in `inHeap` of these, and of all that their initial values point to. */
  reachedFrom(globals: IrGlobal[]): number[] {
    const names = new Set(globals.map(({ name }) => name));
    for (const name of names)
      for (const next of namesIn(this.module.globals.get(name)?.initial)) names.add(next);
    return this.inHeap.flatMap(({ name }, index) => (names.has(name) ? index : []));
  }

  private bitsOf(operand: IrOperand, addresses: readonly number[]): bigint {
    if (operand.kind === 'number') return operand.bits;
    if (operand.kind === 'global')
      return BigInt(
        addresses[this.inHeap.findIndex(({ name }) => name === operand.name)] ??
          this.functionPointer(operand.name),
      );
    if (operand.kind !== 'expression') return 0n;
    const { instruction } = operand;
    const [first, second = 0n] = instruction.operands.map((each) => this.bitsOf(each, addresses));
    if (instruction.opcode !== 'getelementptr')
      return instruction.opcode === 'sub' ? first! - second : first! + second;
    return addressSteps(instruction).reduce(
      (sum, { index, bytes }) => sum + BigInt(bytes) * (index ? this.bitsOf(index, addresses) : 1n),
      first!,
    );
  }

  initialBytes(index: number, addresses: readonly number[]): Uint8Array<ArrayBuffer> | undefined {
    const { initial, type } = this.inHeap[index]!;
    if (initial!.kind === 'zero') return undefined;
    const bytes = new Uint8Array(type.size);
    const write = (operand: IrOperand, at: number): void => {
      if (operand.kind === 'aggregate')
        operand.items.forEach((item, i) => write(item, at + memberOf(operand.type, i).offset));
      else if (operand.kind !== 'zero') {
        const bits = this.bitsOf(operand, addresses);
        for (let i = 0; i < operand.type.size; i++) bytes[at + i] = Number((bits >> BigInt(8 * i)) & 255n);
      }
    };
    write(initial!, 0);
    return bytes;
  }
}
