/** Folds operations on floats and doubles. Every rule is exact. */
import {
  constant,
  resolved,
  signed,
  type MakeValue,
  type PureOp,
  type RealCast,
  type RealOp,
  type SsaOp,
  type SsaValue,
} from './graph';

const view = new DataView(new ArrayBuffer(8));

function floatConstant(value: number): SsaValue {
  view.setFloat32(0, value);
  return constant('f32', view.getUint32(0));
}

function doubleConstant(value: number): SsaValue {
  view.setFloat64(0, value);
  return constant('i64', view.getBigUint64(0));
}

/** The number that a constant float or double stands for. */
export function realOf({ type, bits }: SsaValue): number {
  view.setBigUint64(0, bits!);
  return type === 'f32' ? view.getFloat32(4) : view.getFloat64(0);
}

type Computation = (a: number, b: number) => number | boolean;

/** Each gives the same float whether it works on floats or on their doubles, which have over twice the digits. */
const ARITHMETIC: Record<Exclude<RealOp, 'fma'>, Computation> = {
  fadd: (a, b) => a + b,
  fsub: (a, b) => a - b,
  fmul: (a, b) => a * b,
  fdiv: (a, b) => a / b,
  fneg: (a) => -a,
  flt: (a, b) => a < b,
  fle: (a, b) => a <= b,
  feq: (a, b) => a === b,
};

/** Functions of doubles that round nothing, so that floats give a float. */
const GIVE_FLOATS = new Set<string | undefined>(['libm_fmax', 'libm_fmin', 'libm_fabs']);

const CASTS: RealCast[] = ['sitofp', 'uitofp', 'fptosi', 'fptoui', 'fpext', 'fptrunc'];

export function isRealOp(op: SsaOp): op is RealOp | RealCast {
  return op in ARITHMETIC || op === 'fma' || CASTS.includes(op as RealCast);
}

function compute({ op, type, callee, args }: SsaValue): number | boolean | undefined {
  const [a, b = a] = args as [SsaValue, SsaValue?];
  if (op === 'fpext' || op === 'fptrunc') return realOf(a);
  if (callee === 'libm_sqrt') return Math.sqrt(realOf(a));
  if (op in ARITHMETIC) return ARITHMETIC[op as keyof typeof ARITHMETIC](realOf(a), realOf(b));
  const roundsTwice = a.type === 'i64' && type === 'f32';
  if (roundsTwice || (op !== 'sitofp' && op !== 'uitofp')) return undefined;
  return Number(op === 'sitofp' ? signed(a) : a.bits);
}

/** The float that a double was widened from, or is equal to. */
function asFloat(double: SsaValue): SsaValue | undefined {
  if (double.op === 'fpext') return resolved(double.args[0]!);
  const isExact = double.op === 'constant' && Math.fround(realOf(double)) === realOf(double);
  return isExact ? floatConstant(realOf(double)) : undefined;
}

/** The floats that doubles were widened from or are equal to, where that holds for all and one was widened. */
export function asFloats(values: SsaValue[]): SsaValue[] | undefined {
  const doubles = values.map(resolved);
  const floats = doubles.some(({ op }) => op === 'fpext') ? doubles.map(asFloat) : undefined;
  return floats?.every((each) => each !== undefined) ? floats : undefined;
}

/** An operation on doubles that are all floats, as one on those floats. */
function inFloats({ op, type, callee, args }: SsaValue, make: MakeValue): SsaValue | undefined {
  const floats = op in ARITHMETIC || callee === 'libm_sqrt' ? asFloats(args) : undefined;
  return floats && make(op as PureOp, type === 'i1' ? type : 'f32', floats, callee && 'libm_sqrtf');
}

export function foldReal(value: SsaValue, make: MakeValue): SsaValue | undefined {
  const { op, type, args } = value;
  const [a, b] = args as [SsaValue, SsaValue];
  if (args.length > 0 && args.every((arg) => arg.op === 'constant')) {
    const result = compute(value);
    if (typeof result === 'number') return type === 'f32' ? floatConstant(result) : doubleConstant(result);
    return result === undefined ? undefined : constant('i1', result);
  }
  const floats = GIVE_FLOATS.has(value.callee) && asFloats(args);
  if (floats) return make('fpext', type, [make('call', 'f32', floats, `${value.callee}f`)]);
  if (op === 'fptrunc') return asFloat(a) ?? inFloats(a, make);
  if (op === 'fdiv' && type === 'f32' && b.op === 'constant') {
    const power = Math.log2(Math.abs(realOf(b)));
    if (Number.isInteger(power) && Math.abs(power) < 126)
      return make('fmul', type, [a, floatConstant(1 / realOf(b))]);
  }
  return type === 'i1' ? inFloats(value, make) : undefined;
}
