/** LLVM's operations on numbers, as the graph's own. */
import type { CodeBuilder } from './builder';
import { BITS, constant, word, type PureOp, type SsaType, type SsaValue } from './graph';

const SSA_TYPES: Record<string, SsaType> = {
  ...{ void: 'void', i1: 'i1', i8: 'i8', i16: 'i16', i32: 'i32', i64: 'i64' },
  ...{ ptr: 'i32', half: 'i16', bfloat: 'i16', float: 'f32', double: 'i64' },
};

export function ssaTypeOf(scalar: string): SsaType | undefined {
  return SSA_TYPES[scalar];
}

/** C leaves a shift by the whole width undefined. NVIDIA's shifts every bit out, which masks like `(1u << n) - 1` rely on. */
function shift(code: CodeBuilder, op: 'shl' | 'lshr' | 'ashr', value: SsaValue, count: SsaValue): SsaValue {
  const { type } = value;
  const beyond = op === 'ashr' ? code.binary(op, value, BITS[type] - 1) : constant(type, 0);
  const inRange = code.pure('ult', 'i1', [count, constant(type, BITS[type])]);
  return code.pure('select', type, [inRange, code.binary(op, value, count), beyond]);
}

function compareIntegers(code: CodeBuilder, predicate: string, a: SsaValue, b: SsaValue): SsaValue {
  const swapped = predicate[1] === 'g';
  return code.pure(predicate.replace('g', 'l') as PureOp, 'i1', swapped ? [b, a] : [a, b]);
}

/** Each predicate that holds of a NaN, with the one that is its opposite. */
const OPPOSITES: Record<string, string> = {
  une: 'oeq',
  ueq: 'one',
  uge: 'olt',
  ugt: 'ole',
  ule: 'ogt',
  ult: 'oge',
  uno: 'ord',
};

function compareReals(code: CodeBuilder, predicate: string, a: SsaValue, b: SsaValue): SsaValue {
  const compare = (other: string, x = a, y = b): SsaValue => compareReals(code, other, x, y);
  if (predicate in OPPOSITES) return code.not(compare(OPPOSITES[predicate]!));
  if (predicate === 'one') return code.binary('or', compare('olt'), compare('ogt'));
  if (predicate === 'ord') return code.binary('and', compare('oeq', a, a), compare('oeq', b, b));
  if (predicate[1] === 'g') return compare(predicate.replace('g', 'l'), b, a);
  return code.pure(`f${predicate.slice(1) as 'lt' | 'le' | 'eq'}`, 'i1', [a, b]);
}

function fromInteger(code: CodeBuilder, op: 'sitofp' | 'uitofp', value: SsaValue, type: SsaType): SsaValue {
  return code.pure(op, type, [value.type === 'i64' ? value : code.convert(value, 'i32', op === 'sitofp')]);
}

function toInteger(code: CodeBuilder, op: 'fptosi' | 'fptoui', value: SsaValue, type: SsaType): SsaValue {
  return code.convert(code.pure(op, type === 'i64' ? type : 'i32', [value]), type);
}

/** `llvm.is.fpclass`. Its bits ask for two kinds of NaN, then -∞, a normal, a subnormal and -0, then their mirrors. */
export function inClasses(code: CodeBuilder, value: SsaValue, classes: number): SsaValue {
  const [low, high = low!] = code.split(value, 4);
  const [infinity, normal] = value.type === 'f32' ? [0x7f80_0000, 0x80_0000] : [0x7ff0_0000, 0x10_0000];
  const lowBit = value.type === 'f32' ? word(0) : code.convert(code.pure('ne', 'i1', [low!, word(0)]), 'i32');
  const magnitude = code.binary('or', code.binary('and', high, 0x7fff_ffff), lowBit);
  const within = (first: number, end: number): SsaValue =>
    code.pure('ult', 'i1', [code.binary('sub', magnitude, first), word(end - first)]);
  const negative = code.pure('slt', 'i1', [high, word(0)]);
  const kinds = [within(infinity, infinity + 1), within(normal, infinity), within(1, normal), within(0, 1)];
  return kinds.reduce(
    (any, kind, i) => {
      const [ifNegative, ifPositive] = [2 + i, 9 - i].map((bit) => constant('i1', (classes >> bit) & 1));
      const asked =
        ifNegative!.bits === ifPositive!.bits ? ifNegative! : code.binary('xor', negative, ifPositive!);
      return code.binary('or', any, code.binary('and', kind, asked));
    },
    classes & 3 ? within(infinity + 1, 2 ** 31) : constant('i1', 0),
  );
}

export function arithmetic(
  code: CodeBuilder,
  opcode: string,
  predicate: string,
  type: SsaType,
  [a, b]: [SsaValue, SsaValue],
): SsaValue {
  if (opcode === 'shl' || opcode === 'lshr' || opcode === 'ashr') return shift(code, opcode, a, b);
  if (/^(?:f?add|f?sub|f?mul|[usf]div|[us]rem|and|or|xor)$/.test(opcode))
    return code.binary(opcode as PureOp, a, b);

  // prettier-ignore
  switch (opcode) {
    case 'icmp': return compareIntegers(code, predicate, a, b);
    case 'fcmp': return compareReals(code, predicate, a, b);
    case 'fneg': case 'fpext': case 'fptrunc': return code.pure(opcode, type, [a]);
    case 'frem': return code.call(type === 'f32' ? 'libm_fmodf' : 'libm_fmod', type, a, b);
    case 'sitofp': case 'uitofp': return fromInteger(code, opcode, a, type);
    case 'fptosi': case 'fptoui': return toInteger(code, opcode, a, type);
    default: return code.convert(a, type, opcode === 'sext');
  }
}
