/** Makes floats and doubles round as those of nvcc's build do, whatever a shader compiler would make of them. */
import type { LoweringTarget } from '../abi';
import { inLibrary } from '../library';
import { rewrite, type CodeBuilder } from './builder';
import { isRealOp, realOf } from './fold-reals';
import {
  isLeaf,
  keyOf,
  loopsOf,
  valuesOf,
  word,
  type PureOp,
  type RealOp,
  type SsaGraph,
  type SsaValue,
} from './graph';
import { simplify } from './simplify';

/** Arithmetic on 16-bit floats is a call, of a function that is named after the operation. */
function arithmeticOf({ op, callee }: SsaValue): string {
  return /^b?f16_(\w+)/.exec(callee ?? '')?.[1] ?? op;
}

function isSum(value: SsaValue): boolean {
  return /^f(?:add|sub)$/.test(arithmeticOf(value));
}

/**
 * Makes one `fma` of a product and a sum, as nvcc does unless something else needs the product. Of two products it takes
 * the first, or the one that is not negated.
 */
export function fuse(graph: SsaGraph): SsaGraph {
  const negates = (value: SsaValue): boolean => arithmeticOf(value) === 'fneg';
  const unsigned = (value: SsaValue): SsaValue => (negates(value) ? value.args[0]! : value);
  const users = valuesOf(graph).filter((value) => !isSum(value) && !negates(value) && value.op !== 'probe');
  const needed = new Set(users.flatMap(({ args }) => args.map(unsigned)));
  const fuses = (term: SsaValue): boolean =>
    arithmeticOf(unsigned(term)) === 'fmul' && !needed.has(unsigned(term));
  const isNegated = (term: SsaValue): boolean => [term, ...term.args].some(negates);
  rewrite(graph, (code, value) => {
    if (!isSum(value) || !value.args.some(fuses)) return value;
    const { type, callee } = value;
    const make = (op: RealOp, args: SsaValue[]): SsaValue =>
      callee ? code.call(callee.replace(/_.*/, `_${op}`), type, ...args) : code.pure(op, type, args);
    const adds = arithmeticOf(value) === 'fadd';
    const [first, second] = value.args as [SsaValue, SsaValue];
    const side = Number(fuses(second) && (!fuses(first) || (adds && isNegated(first) && !isNegated(second))));
    const term = value.args[side]!;
    const operands = [...unsigned(term).args, value.args[1 - side]!];
    const negate = (index: number): unknown => (operands[index] = make('fneg', [operands[index]!]));
    if (negates(term)) negate(0);
    if (!adds) negate(side === 0 ? 2 : 0);
    return make('fma', operands);
  });
  return simplify(graph);
}

/** Whether a device may flush a subnormal that it takes or gives. */
export function mayFlush({ op, args, callee }: SsaValue): boolean {
  const keepsBits =
    op === 'fptosi' || op === 'fptoui' || op === 'fpext' || KEEPS_SUBNORMALS.test(callee ?? '');
  return (isRealOp(op) || op === 'call') && args[0]?.type === 'f32' && !keepsBits;
}

const KEEPS_SUBNORMALS = /^(?:libm_(?:fabs|copysign|fmod|ldexp|scalbn)f|f32_opaque|b?f16_from_f32)$/;

/** Near 0 each of these is a power of its arguments. Any other is a constant there, or looks at their bits. */
const DEGREES: [callee: RegExp, degree: number][] = [
  [/^(?:libm_(?:a?(?:sin|tan)h?|sinpi|expm1|log1p|erf|fmin|fmax|fdim|hypot)f|f32_saturate)$/, 1],
  [/^libm_sqrtf$/, 1 / 2],
  [/^libm_rsqrtf$/, -1 / 2],
  [/^libm_cbrtf$/, 1 / 3],
  [/^libm_(?:floor|ceil|atan2)f$/, 0],
];

/** Tiny arguments are scaled by 2 to this power, which makes normal floats of them. */
const TINY_SCALE = 48;

const OPERATIONS: Record<string, RealOp> = { libm_fmaf: 'fma', f32_fast_div: 'fdiv' };

function operationOf({ op, callee }: SsaValue): string {
  return callee ? (OPERATIONS[callee] ?? callee) : op;
}

function exactly(code: CodeBuilder, value: SsaValue): SsaValue {
  const { type, callee, args } = value;
  if (!callee || callee in OPERATIONS) return code.call(`exact_${operationOf(value)}`, type, ...args);
  const degree = DEGREES.find(([pattern]) => pattern.test(callee))?.[1];
  if (degree === undefined) return value;
  const isTiny = args
    .map((arg) => code.call('f32_is_tiny', 'i1', arg))
    .reduce((a, b) => code.binary('and', a, b));
  const scaled = (real: SsaValue, power: number): SsaValue =>
    code.call('libm_ldexpf', type, real, code.pure('select', 'i32', [isTiny, word(power), word(0)]));
  return scaled(code.call(callee, type, ...args.map((arg) => scaled(arg, TINY_SCALE))), -degree * TINY_SCALE);
}

/**
 * Tells which arguments must be hidden from a shader compiler, which treats floats as real numbers. It takes `x * 0` and
 * `x - x` for 0 even of a NaN, regroups products and sums where that saves work, and splits an `fma` to share its
 * product. Hiding costs an instruction, so a sum that only takes in one new term after another is left alone.
 */
function hider(graph: SsaGraph): (value: SsaValue, index: number) => boolean {
  const values = valuesOf(graph);
  const products = new Set(values.filter(({ op }) => op === 'fmul').map(productKey));
  const uses = new Map<SsaValue, number>();
  for (const arg of values.flatMap(({ args }) => args)) uses.set(arg, (uses.get(arg) ?? 0) + 1);
  const loops = new Map(
    loopsOf(graph).flatMap(({ header, body }) => valuesOf([...body]).map((value) => [value, header])),
  );
  return (value, index) => {
    const { op, args, callee } = value;
    const arg = args[index]!;
    const inner = arg.op === 'fneg' ? arg.args[0]! : arg;
    const isNew = (term: SsaValue): boolean => !isLeaf(term) && loops.get(term) === loops.get(value);
    if (arg.op === 'constant') return realOf(arg) === 0 || !Number.isFinite(realOf(arg));
    if (index === 0 && (op === 'fsub' || op === 'fdiv') && arg === args[1]) return true;
    if (index === 0 && callee && products.has(productKey(value))) return true;
    if (op === 'fdiv') return false;
    if (op === 'fmul' || (!isSum(value) && index < 2)) {
      const scalesConstant =
        args[1 - index]!.op === 'constant' && inner.args.some((each) => each.op === 'constant');
      return (
        inner.op === 'fmul' || (op === 'fmul' && inner.op === 'phi') || (scalesConstant && isRealOp(inner.op))
      );
    }
    if (!isSum(inner) && inner.op !== 'fma' && inner.op !== 'phi') return false;
    const other = args[1 - index]!;
    return (
      op === 'fsub' ||
      (op === 'fadd' ? !isNew(other) || uses.get(other) !== 1 : !args.slice(0, 2).some(isNew))
    );
  };
}

function productKey({ args }: SsaValue): string {
  return args.slice(0, 2).map(keyOf).sort().join();
}

/** Tells the host where the device's result may not be NVIDIA's for want of subnormals. */
function watch(code: CodeBuilder, value: SsaValue, result: SsaValue): void {
  const { type, args } = value;
  const name = `flushes_${type === 'i1' ? 'comparison' : operationOf(value)}`;
  const signs = inLibrary(name)
    ? [code.call(name, 'i1', ...(type === 'f32' ? [result] : []), ...args)]
    : args.map((arg) => code.call('f32_is_subnormal', 'i1', arg));
  for (const sign of signs) code.effect('flushed |= $0', 'void', sign);
}

/** Chooses the code of each operation on floats. It comes once constants are folded, which it would hide. */
export function lowerFloats(graph: SsaGraph, { floats, software }: LoweringTarget): void {
  const hides = hider(graph);
  const natively = (code: CodeBuilder, value: SsaValue): SsaValue => {
    const { op, type, callee, args } = value;
    const isExplicit = callee === 'libm_fmaf';
    if (isExplicit && software) return code.call('exact_fma', type, ...args);
    if (!isExplicit && (callee || op === 'fneg' || type !== 'f32'))
      return code.pure(op as PureOp, type, args, callee);
    const hidden = args.map((arg, index) => (hides(value, index) ? code.call('f32_opaque', type, arg) : arg));
    return code.pure(isExplicit ? 'fma' : (op as PureOp), type, hidden);
  };
  rewrite(graph, (code, value) => {
    if (!mayFlush(value)) return value;
    const result = floats === 'exact' ? exactly(code, value) : natively(code, value);
    if (floats === 'watched') watch(code, value, result);
    return result;
  });
}
