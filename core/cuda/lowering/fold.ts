/** Computes what is constant, and drops operations that change nothing. Every rule is exact. */
import { entryOf } from '../../profile/collections';
import { asFloats, foldReal, isRealOp } from './fold-reals';
import {
  BITS,
  constant,
  resolved,
  signed,
  word,
  type MakeValue,
  type PureOp,
  type SsaOp,
  type SsaValue,
} from './graph';

function compute(op: PureOp, [a, b]: SsaValue[]): bigint | boolean | undefined {
  const [x, y] = [a!.bits!, b?.bits ?? 0n];
  const count = y % BigInt(BITS[a!.type]);
  // prettier-ignore
  switch (op) {
    case 'add': case 'offset': return x + y;
    case 'sub': return x - y;
    case 'mul': return x * y;
    case 'udiv': return x / y;
    case 'urem': return x % y;
    case 'sdiv': return signed(a!) / signed(b!);
    case 'srem': return signed(a!) % signed(b!);
    case 'shl': return x << count;
    case 'lshr': return x >> count;
    case 'ashr': return signed(a!) >> count;
    case 'and': return x & y;
    case 'or': return x | y;
    case 'xor': return x ^ y;
    case 'eq': return x === y;
    case 'ne': return x !== y;
    case 'ult': return x < y;
    case 'ule': return x <= y;
    case 'slt': return signed(a!) < signed(b!);
    case 'sle': return signed(a!) <= signed(b!);
    case 'zext': case 'trunc': case 'bitcast': return x;
    case 'sext': return signed(a!);
    case 'pair': return x | (y << 32n);
    case 'high': return x >> 32n;
    case 'index': return x < y ? x : y - 1n;
    default: return undefined;
  }
}

/** The low 16 bits of a word, or of one that is shifted down by 16, where it was joined from two such halves. */
function halfOfWord(value: SsaValue): SsaValue | undefined {
  const shifted = (each: SsaValue | undefined, op: SsaOp): SsaValue | undefined =>
    each?.op === op && resolved(each.args[1]!).bits === 16n ? resolved(each.args[0]!) : undefined;
  const widened = (each: SsaValue | undefined): SsaValue | undefined =>
    each?.op === 'zext' && each.args[0]!.type === 'i16' ? resolved(each.args[0]!) : undefined;
  const whole = shifted(value, 'lshr') ?? value;
  const [first, second] = whole.op === 'or' ? whole.args.map(resolved) : [];
  const [low, high] = [widened(first), widened(shifted(second, 'shl'))];
  return low && high && (whole === value ? low : high);
}

/** Whether the low word of a 64-bit operation depends on its arguments' low words alone. */
function needsOnlyLowWords({ op, args }: SsaValue): boolean {
  if (op === 'shl') return (resolved(args[1]!).bits ?? 32n) < 32n;
  return ['add', 'sub', 'mul', 'and', 'or', 'xor'].includes(op);
}

/** Computes it in 32 bits, which keeps a 64-bit index cheap. A hash uses each value many times, so `made` keeps them. */
function lowWord(value: SsaValue, make: MakeValue, made: Map<SsaValue, SsaValue>): SsaValue {
  return entryOf(made, value, () => {
    if (!needsOnlyLowWords(value)) return make('trunc', 'i32', [value]);
    const args = value.args.map((arg) => lowWord(resolved(arg), make, made));
    return make(value.op as PureOp, 'i32', args);
  });
}

function foldCast({ op, type, args }: SsaValue, make: MakeValue): SsaValue | undefined {
  const from = args[0]!;
  const [inner, second] = from.args.map(resolved) as [SsaValue, SsaValue];
  if (from.type === type) return from;
  if (op === 'bitcast') return from.op === 'bitcast' ? inner : undefined;
  if (op === 'high') return from.op === 'pair' ? second : from.op === 'zext' ? word(0) : undefined;
  if (from.op === 'zext' || from.op === 'sext') {
    if (op === 'trunc') return make(BITS[inner.type] > BITS[type] ? op : from.op, type, [inner]);
    return from.op === 'zext' || op === 'sext' ? make(from.op, type, [inner]) : undefined;
  }
  if (op !== 'trunc') return undefined;
  if (from.type !== 'i64') return type === 'i16' ? halfOfWord(from) : undefined;
  if (from.op === 'pair') return make('trunc', type, [inner]);
  return type === 'i32' && needsOnlyLowWords(from) ? lowWord(from, make, new Map()) : undefined;
}

function foldSelect({ type, args }: SsaValue, make: MakeValue): SsaValue | undefined {
  const [condition, yes, no] = args as [SsaValue, SsaValue, SsaValue];
  if (condition.op === 'constant') return condition.bits ? yes : no;
  if (yes === no) return yes;
  const floats = asFloats([yes, no]);
  if (floats) return make('fpext', type, [make('select', 'f32', [condition, ...floats])]);
  if (type !== 'i1') return undefined;
  if (yes.bits === 1n) return make('or', type, [condition, no]);
  return no.bits === 0n ? make('and', type, [condition, yes]) : undefined;
}

/** How many of a value's low bits may be set. It looks only a few operations deep. */
function widthOf(value: SsaValue, depth = 6): number {
  const { op, type, bits, builtin, args } = resolved(value);
  if (bits !== undefined) return bits ? bits.toString(2).length : 0;
  if (builtin) return builtin === 'thread' ? 10 : 31;
  const widths = (): number[] => args.map((arg) => widthOf(arg, depth - 1));
  const rules: Partial<Record<SsaOp, (a: number, b: number) => number>> = {
    ...{ zext: (a) => a, trunc: (a) => a, lshr: (a) => a, urem: (a) => a },
    ...{ and: Math.min, or: Math.max, xor: Math.max },
    ...{ add: (a, b) => Math.max(a, b) + 1, mul: (a, b) => a + b },
    sext: (a) => (a < BITS[args[0]!.type] ? a : Infinity),
    udiv: (a) => (args[1]!.op === 'constant' ? a : Infinity),
  };
  return Math.min(
    BITS[type],
    (depth > 0 ? rules[op]?.(...(widths() as [number, number])) : undefined) ?? Infinity,
  );
}

const UNSIGNED: Partial<Record<SsaOp, PureOp>> = { sdiv: 'udiv', srem: 'urem', slt: 'ult', sle: 'ule' };

/** A 64-bit operation as one of 32 bits, where its arguments and its result are proved to fit. */
function narrowed(value: SsaValue, make: MakeValue): SsaValue | undefined {
  const { op, type, args } = value;
  const low = (): SsaValue[] => args.map((arg) => make('trunc', 'i32', [arg]));
  const isInt = (arg: SsaValue): boolean => arg.op === 'sext' || widthOf(arg) < 32;
  if (type === 'i1' && args.every(isInt)) return make(op as PureOp, type, low());
  if (args.some((arg) => widthOf(arg) > 32)) return undefined;
  const unsigned = UNSIGNED[op] ?? (op as PureOp);
  if (type === 'i1') return make(unsigned, type, low());
  const fits = unsigned === 'udiv' || unsigned === 'urem' || (op !== 'lshr' && widthOf(value) <= 32);
  return fits ? make('zext', type, [make(unsigned, 'i32', low())]) : undefined;
}

function foldBinary(value: SsaValue, make: MakeValue): SsaValue | undefined {
  const { op, type, args } = value;
  if (['add', 'mul', 'and', 'or', 'xor', 'eq', 'ne'].includes(op) && args[0]!.op === 'constant')
    args.reverse();
  const [a, b] = args as [SsaValue, SsaValue];
  const [inner, second] = a.args.map(resolved) as [SsaValue, SsaValue];
  const ones = (1n << BigInt(BITS[a.type])) - 1n;
  if (op === 'pair') {
    const whole = a.op === 'trunc' && b.op === 'high' && inner === resolved(b.args[0]!);
    return whole ? inner : undefined;
  }
  if (b.op !== 'constant') return op === 'offset' && a.bits === 0n ? b : undefined;
  if (b.bits === 0n) {
    if (['add', 'sub', 'or', 'xor', 'shl', 'lshr', 'ashr', 'offset'].includes(op)) return a;
    if (op === 'mul' || op === 'and') return b;
    if ((op === 'ne' || op === 'eq') && a.op === 'zext' && inner.type === 'i1')
      return make('xor', 'i1', [inner, constant('i1', op === 'eq')]);
  }
  if (b.bits === 1n && ['mul', 'udiv', 'sdiv'].includes(op)) return a;
  if ((op === 'sdiv' || op === 'srem') && args.every((arg) => widthOf(arg) < BITS[type]))
    return make(UNSIGNED[op]!, type, args);
  if (b.bits === 1n && op === 'urem') return constant(type, 0);
  if (b.bits === ones && (op === 'and' || op === 'or')) return op === 'and' ? a : b;
  if (op === a.op && second?.op === 'constant' && ['add', 'mul', 'xor', 'and', 'offset'].includes(op))
    return make(op as PureOp, type, [inner, make(op as PureOp, type, [second, b])]);
  if (type !== 'i64') return undefined;
  if (op === 'lshr' && b.bits === 32n) return make('zext', type, [make('high', 'i32', [a])]);
  const power = b.bits!.toString(2).length - 1;
  if (b.bits !== 1n << BigInt(power)) return undefined;
  if (op === 'udiv') return make('lshr', type, [a, constant(type, power)]);
  return op === 'urem' ? make('and', type, [a, constant(type, b.bits - 1n)]) : undefined;
}

/** A simpler value that equals a pure one, whose arguments must be resolved. */
export function fold(value: SsaValue, make: MakeValue): SsaValue | undefined {
  const { op, type, args } = value;
  if (value.callee === 'countOneBits' && args[0]!.op === 'constant')
    return word(args[0]!.bits!.toString(2).replaceAll('0', '').length);
  if (op === 'call' || isRealOp(op)) return foldReal(value, make);
  if (op === 'select') return foldSelect(value, make);
  // WGSL refuses to divide by a constant 0. On NVIDIA the quotient is all ones, and the remainder is the dividend.
  if (/^[us](?:div|rem)$/.test(op) && args[1]!.bits === 0n)
    return op.endsWith('div') ? constant(type, -1) : args[0];
  const result = args.every((arg) => arg.op === 'constant') ? compute(op as PureOp, args) : undefined;
  if (result !== undefined) return constant(type, result);
  if (args.length === 1) return foldCast(value, make);
  return foldBinary(value, make) ?? (args[0]!.type === 'i64' ? narrowed(value, make) : undefined);
}
