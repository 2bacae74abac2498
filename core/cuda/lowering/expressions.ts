/** A value's WGSL. An integer of up to 32 bits is a `u32` with zeros above it, and one of 64 is a `vec2u`. */
import { isRealOp, realOf } from './fold-reals';
import { BITS, type Builtin, type RealCast, type RealOp, type SsaType, type SsaValue } from './graph';
import { hex } from './memory';
import { FLAT_BLOCK, STATE } from './scheduler';

export function wgslType(type: SsaType): string {
  if (type === 'quad') return 'vec4u';
  return type === 'i1' ? 'bool' : type === 'f32' ? 'f32' : type === 'i64' ? 'vec2u' : 'u32';
}

function wordLiteral(bits: bigint): string {
  return bits < 0x100_0000n ? `${bits}u` : hex(Number(bits));
}

/** WGSL refuses to compute an infinity or a NaN while it compiles. A function's result is no constant to it. */
function opaqueFloat({ bits }: SsaValue): string {
  return `f32_from_bits(${hex(Number(bits))})`;
}

function literal(value: SsaValue): string {
  const { type, bits } = value as Required<SsaValue>;
  if (type === 'i1') return String(bits === 1n);
  if (type === 'i64') return `vec2u(${wordLiteral(bits & 0xffff_ffffn)}, ${wordLiteral(bits >> 32n)})`;
  if (type !== 'f32') return wordLiteral(bits);
  const real = realOf(value);
  if (bits !== 0n && !(Math.abs(real) >= 2 ** -126 && Math.abs(real) < 2 ** 127)) return opaqueFloat(value);
  const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].find(
    (count) => Math.fround(Number(real.toPrecision(count))) === real,
  );
  return `${Number(real.toPrecision(digits))
    .toString()
    .replace(/^-?\d{16,}$/, '$&.0')}f`;
}

function builtinExpression(name: Builtin): string {
  const own: Partial<Record<Builtin, string>> = { block: `(${FLAT_BLOCK})`, resumePoint: `${STATE}.next` };
  return own[name] ?? name.replace('blockIdx', 'block').replace('gridDim', 'blocks');
}

export function leafExpression(leaf: SsaValue): string {
  const { builtin, position } = leaf;
  if (position !== undefined) return `args[${position >> 2}].${'xyzw'[position & 3]}`;
  return builtin ? builtinExpression(builtin) : literal(leaf);
}

const OPERATORS: Partial<Record<string, string>> = {
  ...{ add: '+', offset: '+', sub: '-', mul: '*', udiv: '/', sdiv: '/', urem: '%', srem: '%' },
  ...{ shl: '<<', lshr: '>>', ashr: '>>', and: '&', or: '|', xor: '^' },
  ...{ eq: '==', ne: '!=', ult: '<', ule: '<=', slt: '<', sle: '<=' },
};

const WIDE: Partial<Record<string, string>> = {
  ...{ add: 'i64_add', sub: 'i64_sub', mul: 'i64_mul' },
  ...{ udiv: 'u64_div', sdiv: 'i64_div', urem: 'u64_rem', srem: 'i64_rem' },
  ...{ shl: 'i64_shl($0, $1.x)', lshr: 'u64_shr($0, $1.x)', ashr: 'i64_shr($0, $1.x)' },
  ...{ eq: 'all($0 == $1)', ne: 'any($0 != $1)' },
  ...{ ult: 'u64_lt', slt: 'i64_lt', ule: '!u64_lt($1, $0)', sle: '!i64_lt($1, $0)' },
};

function asSigned(type: SsaType, operand: string): string {
  if (type === 'i1') return `-i32(${operand})`;
  return BITS[type] === 32 ? `i32(${operand})` : `extractBits(i32(${operand}), 0u, ${BITS[type]}u)`;
}

function narrowed(type: SsaType, text: string): string {
  return BITS[type] < 32
    ? `${/^\$\d(?:\.x)?$/.test(text) ? text : `(${text})`} & ${2 ** BITS[type] - 1}u`
    : text;
}

function castTemplate({ op, type, args }: SsaValue): string {
  const from = args[0]!.type;
  if (op === 'bitcast') return `bitcast<${wgslType(type)}>($0)`;
  if (op === 'high') return '$0.y';
  if (op === 'trunc') {
    const low = from === 'i64' ? '$0.x' : '$0';
    return type === 'i1' ? `(${low} & 1u) != 0u` : narrowed(type, low);
  }
  if (op === 'sext')
    return type === 'i64'
      ? `vec2u(vec2i(${asSigned(from, '$0')}) >> vec2u(0u, 31u))`
      : narrowed(type, `u32(${asSigned(from, '$0')})`);
  const extended = from === 'i1' ? 'u32($0)' : '$0';
  return type === 'i64' ? `vec2u(${extended}, 0u)` : extended;
}

const FLOAT_TEMPLATES: Record<RealOp, string> = {
  ...{ fadd: '$0 + $1', fsub: '$0 - $1', fmul: '$0 * $1', fdiv: 'f32_div', fma: 'fma', fneg: '-$0' },
  ...{ flt: '$0 < $1', fle: '$0 <= $1', feq: '$0 == $1' },
};

function realTemplate(op: RealOp | RealCast, { type, args: [a, b] }: SsaValue): string {
  const real = (of: SsaType): string => (of === 'f32' ? 'f32' : 'f64');
  const integer = (of: SsaType): string => `${op.includes('si') ? 'i' : 'u'}${BITS[of]}`;
  if (op === 'fpext') return 'f64_from_f32';
  if (op === 'fptrunc') return 'f64_to_f32';
  if (op === 'sitofp' || op === 'uitofp')
    return `${real(type)}_from_${integer(a!.type)}${integer(a!.type) === 'i32' ? '(i32($0))' : ''}`;
  if (op === 'fptosi' || op === 'fptoui') {
    const name = `${real(a!.type)}_to_${integer(type)}`;
    return integer(type) === 'i32' ? `u32(${name}($0))` : name;
  }
  if (a!.type === 'i64') return op === 'fma' ? 'libm_fma' : `f64_${op.slice(1)}`;
  // A shader compiler may assume that no float is NaN, and so that any equals itself.
  return op === 'feq' && a === b ? '!f32_is_nan($0)' : FLOAT_TEMPLATES[op];
}

function templateOf(value: SsaValue): string {
  const { op, type, args, callee, wgsl } = value;
  if (wgsl) return wgsl;
  if (callee) return /^libm_(?:ldexp|scalbn)/.test(callee) ? `${callee}($0, i32($1))` : callee;
  if (isRealOp(op)) return realTemplate(op, value);
  if (op === 'select') return 'select($2, $1, $0)';
  if (op === 'pair') return 'vec2u';
  if (op === 'index' || op === 'copy') return '$0';
  if (args.length === 1) return castTemplate(value);
  const [{ type: of }, { bits }] = args as [SsaValue, SsaValue];
  const operator = OPERATORS[op]!;
  if (of === 'i64') return WIDE[op] ?? `$0 ${operator} $1`;
  if (of === 'i1') return op === 'xor' ? (bits ? '!$0' : '$0 != $1') : `$0 ${operator} $1`;
  // WGSL's division by zero gives other results than NVIDIA's.
  if (of === 'i32' && bits === undefined && /^[us](?:div|rem)$/.test(op))
    return `${op[0] === 's' ? 'i' : 'u'}32_${op.slice(1)}`;
  const isShift = op === 'shl' || op === 'lshr' || op === 'ashr';
  // WGSL refuses a constant count that is out of range, and takes any other modulo 32.
  const right = isShift && bits !== undefined ? `${bits % 32n}u` : '$1';
  const unsigned = `$0 ${operator} ${right}`;
  if (!/^(?:s(?:div|rem|lt|le)|ashr)$/.test(op))
    return ['add', 'sub', 'mul', 'shl'].includes(op) ? narrowed(type, unsigned) : unsigned;
  const signed = `${asSigned(of, '$0')} ${operator} ${isShift ? right : asSigned(of, '$1')}`;
  return type === 'i1' ? signed : narrowed(type, `u32(${signed})`);
}

/** What is left of an expression without the contents of its brackets. */
function outermost(text: string): string {
  for (let last = ''; last !== text;) [last, text] = [text, text.replace(/\([^()]*\)|\[[^[\]]*\]/g, '_')];
  return text;
}

/** `operand` gives the WGSL of each argument. */
export function expressionOf(value: SsaValue, operand: (arg: SsaValue) => string): string {
  const { op, args } = value;
  let template = templateOf(value);
  if (/^\w+$/.test(template)) template += `(${args.map((_, i) => `$${i}`).join(', ')})`;
  const isConstant = (op === 'call' || isRealOp(op)) && args.every((arg) => arg.op === 'constant');
  return template.replace(/\$(\d)/g, (_, index: string, at: number) => {
    const arg = args[Number(index)]!;
    const text = isConstant && arg.type === 'f32' ? opaqueFloat(arg) : operand(arg);
    const outer = outermost(text);
    const standsAlone =
      /(?:^|[([,] ?|[ ^]= )$/.test(template.slice(0, at)) && /^(?:$|[),\]])/.test(template.slice(at + 2));
    // A bare `<` among arguments could open a list of types.
    return (standsAlone ? outer.includes(' < ') && template.includes(',') : /^[-!]| /.test(outer))
      ? `(${text})`
      : text;
  });
}
