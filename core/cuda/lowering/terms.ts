/** LLVM's instructions and our headers' functions as terms, spelt as the user wrote them. */
import { decimalFromBits } from '../../profile/numbers';
import { isHalf, type SlotType } from '../../profile/sites';
import { numberTypeOf } from '../ir/debug';
import type { IrFunction, IrInstruction, IrModule, IrType } from '../ir/syntax';
import { inLibrary } from '../library';
import type { DraftTerm } from './draft-sites';

// prettier-ignore
const OPERATORS: Record<string, string> = {
  add: '+', fadd: '+', sub: '-', fsub: '-', fneg: '-', mul: '*', fmul: '*', udiv: '/', sdiv: '/', fdiv: '/',
  urem: '%', srem: '%', frem: 'fmod', shl: '<<', lshr: '>>', ashr: '>>', and: '&', or: '|', xor: '^',
};
const COMPARISONS: Record<string, string> = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };

/** Other names for one function, and those that carry a type. */
const FUNCTIONS: [RegExp, string][] = [
  [/^(?:f|s|u|ll|ull)?max(?:num)?$/, 'max'],
  [/^(?:f|s|u|ll|ull)?min(?:num)?$/, 'min'],
  [/^(?:f|l|ll)?abs$/, 'abs'],
  [/^(?:to|from)_f32$/, 'convert'],
  [/^raw$/, 'bitcast'],
];

/** The IR's integers have no sign. A pointer is no number, and neither is what is no scalar. */
export function slotTypeOf(type: IrType | string, unsigned = false): SlotType | undefined {
  const name = typeof type === 'string' ? type : type.kind === 'scalar' ? type.name : '';
  const number = name === 'ptr' ? undefined : numberTypeOf(name);
  return number === 'bool' ? 'u8' : unsigned ? (number?.replace('i', 'u') as SlotType) : number;
}

export function constantTerm(type: IrType, bits: bigint): DraftTerm {
  const [low, high] = [bits, bits >> 32n].map((half) => Number(BigInt.asUintN(32, half))) as [number, number];
  const isBit = type.kind === 'scalar' && type.name === 'i1';
  return {
    kind: 'constant',
    text: isBit ? String(low & 1) : decimalFromBits(slotTypeOf(type) ?? 'u32', low, high),
  };
}

function operation(operator: string, type: SlotType, ...operands: DraftTerm[]): DraftTerm {
  return { kind: 'operation', operator, type, operands };
}

/** Clang writes `-x`, `~x`, `!x` and `x--` with an operator of two operands. */
function binaryTerm(opcode: string, type: SlotType, isBit: boolean, [a, b]: DraftTerm[]): DraftTerm {
  const is = (term: DraftTerm | undefined, text: string): boolean =>
    term?.kind === 'constant' && term.text === text;
  if (opcode === 'sub' && is(a, '0')) return operation('-', type, b!);
  if (opcode === 'xor' && is(b, isBit ? '1' : '-1')) return operation(isBit ? '!' : '~', type, a!);
  if (opcode === 'add' && is(b, '-1')) return operation('-', type, a!, { kind: 'constant', text: '1' });
  return operation(OPERATORS[opcode]!, type, a!, ...(b ? [b] : []));
}

/** Of arithmetic, a comparison or a cast. */
export function instructionTerm(
  { opcode, type, operands, flags }: IrInstruction,
  terms: DraftTerm[],
): DraftTerm | undefined {
  const given = operands[0]!.type;
  if (opcode === 'icmp' || opcode === 'fcmp') {
    const predicate = flags.at(-1)!;
    const taken = slotTypeOf(given, opcode === 'icmp' && predicate[0] === 'u');
    return taken && operation(COMPARISONS[predicate.slice(-2)] ?? 'isnan', taken, ...terms);
  }
  const result = slotTypeOf(type, /^(?:udiv|urem|lshr|zext|fptoui)$/.test(opcode));
  if (result && opcode in OPERATORS)
    return binaryTerm(opcode, result, type.kind === 'scalar' && type.name === 'i1', terms);
  const from = slotTypeOf(given, opcode === 'zext' || opcode === 'uitofp');
  const operator = opcode === 'bitcast' ? opcode : 'convert';
  return result && from && { kind: 'operation', operator, type: result, from, operands: terms };
}

/** `max` for `fmaxf` and `llvm.maxnum.f32`, and `exp` for `expf` and `__expf`. */
function functionName(symbol: string): string {
  const name = symbol.replace(/^(?:llvm|libm|wgsl|library|gridfold)\.(?:b?f16_)?|(?:\.[if]\d+)+$|<.*/g, '');
  const bare = name.replace(/^__/, '');
  const plain = [bare.replace(/f$/, ''), bare].find((each) => inLibrary(`libm_${each}f`)) ?? name;
  return FUNCTIONS.find(([names]) => names.test(plain))?.[1] ?? plain;
}

/** Of a call that gives a number, from numbers or from nothing that the flow follows. `from` is the first one's type. */
export function callTerm(symbol: string, type: SlotType, operands: DraftTerm[], from = type): DraftTerm {
  const name = functionName(symbol);
  if (name === 'convert' || name === 'bitcast')
    return { kind: 'operation', operator: name, type, from, operands: operands.slice(0, 1) };
  const sign = isHalf(from) && (OPERATORS[name.replace('_rn', '')] ?? COMPARISONS[name]);
  if (sign) return operation(sign, from, ...operands);
  if (name === 'expect') return operands[0]!;
  if (name === 'fmuladd')
    return operation('+', type, operation('*', type, ...operands.slice(0, 2)), operands[2]!);
  return operands.length > 0 ? operation(name, type, ...operands) : { kind: 'given', name: `${name}()` };
}

/** Whether a function of our headers is one operation: it turns numbers into a number, and involves no other thread. */
export function isOneOperation(of: IrFunction, name: string, module: IrModule): boolean {
  const numbers = [of.result, ...of.parameters.map(({ type }) => type)].every((type) => slotTypeOf(type));
  if (!numbers || of.parameters.length === 0 || /^(?:operator|__gridfold)/.test(name)) return false;
  const reached = new Set([of]);
  for (const { blocks } of reached) {
    for (const { opcode, operands } of blocks.flatMap(({ instructions }) => instructions)) {
      const callee = opcode === 'call' && operands[0]?.kind === 'global' ? operands[0].name : '';
      if (/^gridfold\.(?:warp|barrier|atomic|thread)/.test(callee)) return false;
      if (module.functions.has(callee)) reached.add(module.functions.get(callee)!);
    }
  }
  return true;
}

/** A pointer's term only lists what it was indexed by, or holds the value that `std::min` and `std::max` point to. */
export const INDEX = 'index';
export const POINTEE = 'pointee';

export function indicesOf(pointer: DraftTerm | undefined): DraftTerm[] {
  return pointer?.kind === 'operation' && pointer.operator === INDEX ? pointer.operands : [];
}
