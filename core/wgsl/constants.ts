/** Evaluates const and override expressions: as much of them as sizes, indices and attributes need. */
import { entryOf } from '../profile/collections';
import { Failure } from '../profile/errors';
import {
  declarationOf,
  dependenciesFirst,
  unaliased,
  type Call,
  type Declaration,
  type Expression,
  type Module,
  type Name,
  type Variable,
} from './syntax';
import { failureAt } from './text';

/** A shader with the values given to its overrides, by their WGSL names. */
export interface Specialised {
  module: Module;
  overrides: Readonly<Record<string, number>>;
}

type Kind = 'int' | 'u32' | 'float';

interface Numeric {
  value: number;
  kind: Kind;
}

/** A scalar, or the components of a vector, an array or a struct. */
type Constant = Numeric | { parts: Constant[]; names?: string[] };

const KINDS: Record<string, Kind> = { i32: 'int', bool: 'int', u32: 'u32', f32: 'float', f16: 'float' };
const SUFFIXES: Record<string, Kind> = { i: 'int', u: 'u32', f: 'float', h: 'float' };

/** JavaScript's own operators cut a number to 32 signed bits, and an integer with no suffix has 64. */
const bitwise =
  (combine: (a: bigint, b: bigint) => bigint) =>
  (a: number, b: number): number =>
    Number.isInteger(a) && Number.isInteger(b) ? Number(combine(BigInt(a), BigInt(b))) : NaN;

const BINARY: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
  '&': bitwise((a, b) => a & b),
  '|': bitwise((a, b) => a | b),
  '^': bitwise((a, b) => a ^ b),
  '&&': (a, b) => a && b,
  '||': (a, b) => a || b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

const FUNCTIONS: Record<string, (...args: number[]) => number> = {
  abs: Math.abs,
  min: Math.min,
  max: Math.max,
  ceil: Math.ceil,
  floor: Math.floor,
  trunc: Math.trunc,
  sqrt: Math.sqrt,
  log2: Math.log2,
  pow: Math.pow,
  exp2: (x) => 2 ** x,
  round: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  clamp: (x, low, high) => Math.min(Math.max(x, low), high),
  select: (otherwise, then, condition) => (condition ? then : otherwise),
  countLeadingZeros: Math.clz32,
  countTrailingZeros: (x) => (x === 0 ? 32 : 31 - Math.clz32(x & -x)),
  countOneBits: (x) => (x >>> 0).toString(2).replaceAll('0', '').length,
  firstLeadingBit: (x) => 31 - Math.clz32(x),
  firstTrailingBit: (x) => 31 - Math.clz32(x & -x),
};

function numeric(value: number, kind: Kind): Numeric {
  return { kind, value: kind === 'float' ? value : kind === 'u32' ? value >>> 0 : Math.trunc(value) };
}

/** A u32 keeps its bits as an i32. */
function converted({ value, kind: from }: Numeric, kind: Kind): Numeric {
  return numeric(from === 'u32' && kind === 'int' ? value | 0 : value, kind);
}

function commonKind(operands: Numeric[]): Kind {
  return (['float', 'u32'] as const).find((kind) => operands.some((each) => each.kind === kind)) ?? 'int';
}

function partsOf(constant: Constant): Constant[] {
  return 'parts' in constant ? constant.parts : [constant];
}

/** Vectors are combined component by component, and a scalar stands for every component. */
function componentwise(operands: Constant[], combine: (...scalars: Numeric[]) => Numeric): Constant {
  if (operands.every((each) => 'value' in each)) return combine(...operands);
  const lists = operands.map(partsOf);
  const length = Math.max(...lists.map((list) => list.length));
  const column = (i: number): Constant[] => lists.map((list) => list[i] ?? list[0]!);
  return { parts: Array.from({ length }, (_, i) => componentwise(column(i), combine)) };
}

function binary(operator: string, left: Constant, right: Constant): Constant {
  return componentwise([left, right], (a, b) => {
    const kind = operator === '<<' || operator === '>>' ? a.kind : commonKind([a, b]);
    // A product that wraps round may have more digits than a double holds.
    if (operator === '*' && kind === 'u32') return numeric(Math.imul(a.value, b.value), kind);
    const result = BINARY[operator]!(a.value, b.value);
    return numeric(Number(result), typeof result === 'boolean' ? 'int' : kind);
  });
}

function vector(name: string, args: Constant[], kind: Kind | undefined): Constant {
  const given = args.flatMap(partsOf);
  const parts = Array.from({ length: Number(name[3]) }, (_, i) => given[i] ?? given[0] ?? numeric(0, 'int'));
  return componentwise([{ parts }], (part) => converted(part, kind ?? part.kind));
}

export function isFloatLiteral(text: string): boolean {
  return /^0x/i.test(text) ? /[.p]/i.test(text) : /^[\d.]/.test(text) && /[.efh]/i.test(text);
}

function literal(text: string): Numeric {
  if (text === 'true' || text === 'false') return numeric(Number(text === 'true'), 'int');
  if (!isFloatLiteral(text))
    return numeric(Number(text.replace(/[iu]$/, '')), text.endsWith('u') ? 'u32' : 'int');
  const [, whole, fraction = '', exponent = '0'] =
    /^0x([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+))?/i.exec(text) ?? [];
  if (whole === undefined) return numeric(parseFloat(text), 'float');
  return numeric(parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length), 'float');
}

/** The position of a vector's component, such as 2 for `z` or `b`. */
export function componentIndex(letter: string): number {
  return 'xyzwrgba'.indexOf(letter) % 4;
}

export function isConstant(declaration?: Declaration): declaration is Variable {
  return declaration?.kind === 'variable' && ['const', 'override'].includes(declaration.keyword);
}

class Evaluator {
  readonly #known = new Map<Variable, Constant | Failure | undefined>();

  constructor(readonly shader: Specialised) {}

  scalar(expression: Expression): Numeric {
    const constant = this.evaluate(expression);
    if ('parts' in constant) throw this.#unknown(expression);
    return constant;
  }

  variable(variable: Variable): Constant {
    const { module } = this.shader;
    const needed = dependenciesFirst(
      module,
      [variable],
      (each) => this.#known.has(each) || !isConstant(each),
    );
    for (const each of needed) this.#known.set(each, undefined);
    for (const each of needed) {
      try {
        this.#known.set(each, this.#define(each));
      } catch (error) {
        // It matters only if the value is used: an override that is given needs no default.
        if (!(error instanceof Failure)) throw error;
        this.#known.set(each, error);
      }
    }
    const known =
      this.#known.get(variable) ?? failureAt(module.code, variable, `${variable.name} is defined by itself.`);
    if (known instanceof Failure) throw known;
    return known;
  }

  #define(variable: Variable): Constant {
    const { module, overrides } = this.shader;
    const { name, type, value, keyword } = variable;
    const given = keyword === 'override' && Object.hasOwn(overrides, name) ? overrides[name] : undefined;
    if (given === undefined && !value) {
      throw failureAt(
        module.code,
        variable,
        `the override ${name} has no value. Give it one: --set ${name}=VALUE.`,
      );
    }
    const kind = this.#innerKindOf(type);
    const constant =
      given === undefined
        ? this.evaluate(value!)
        : numeric(given, kind ?? (value ? this.scalar(value).kind : 'float'));
    return kind ? componentwise([constant], (part) => numeric(part.value, kind)) : constant;
  }

  evaluate(expression: Expression): Constant {
    switch (expression.kind) {
      case 'literal':
        return literal(expression.text);
      case 'group':
        return this.evaluate(expression.inner);
      case 'name':
        return this.#name(expression);
      case 'call':
        return this.#call(expression);
      case 'unary': {
        const { operator, operand } = expression;
        return componentwise([this.evaluate(operand)], ({ value, kind }) =>
          numeric(operator === '-' ? -value : operator === '~' ? -value - 1 : Number(!value), kind),
        );
      }
      case 'binary':
        return binary(expression.operator, this.evaluate(expression.left), this.evaluate(expression.right));
      case 'index':
      case 'member': {
        const base = this.evaluate(expression.base);
        if ('value' in base) throw this.#unknown(expression);
        const indices =
          expression.kind === 'index'
            ? [this.scalar(expression.index).value]
            : base.names
              ? [base.names.indexOf(expression.member)]
              : [...expression.member].map(componentIndex);
        const parts = indices.flatMap((index) => base.parts[index] ?? []);
        if (parts.length < indices.length) throw this.#unknown(expression);
        return parts.length === 1 ? parts[0]! : { parts };
      }
    }
  }

  #name(name: Name): Constant {
    const declaration = declarationOf(this.shader.module, name);
    if (!isConstant(declaration)) throw this.#unknown(name);
    return this.variable(declaration);
  }

  #call(call: Call): Constant {
    const callee = unaliased(this.shader.module, call.callee);
    const { name } = callee;
    const args = call.args.map((argument) => this.evaluate(argument));
    const kind = this.#kindOf(callee);
    if (kind) return componentwise([args[0] ?? numeric(0, kind)], (scalar) => converted(scalar, kind));
    const declaration = declarationOf(this.shader.module, callee);
    if (declaration?.kind === 'struct')
      return { parts: args, names: declaration.members.map((member) => member.name) };
    if (declaration) throw this.#unknown(call);
    const inner = this.#innerKindOf(callee);
    if (name === 'array')
      return inner ? componentwise([{ parts: args }], (part) => converted(part, inner)) : { parts: args };
    if (/^vec[234]/.test(name)) return vector(name, args, inner);
    if (name === 'dot' && args.length === 2)
      return partsOf(binary('*', args[0]!, args[1]!)).reduce((sum, term) => binary('+', sum, term));
    if (!Object.hasOwn(FUNCTIONS, name)) throw this.#unknown(call);
    return componentwise(args, (...operands) =>
      numeric(FUNCTIONS[name]!(...operands.map(({ value }) => value)), commonKind(operands)),
    );
  }

  #kindOf(type: Expression | undefined): Kind | undefined {
    if (type?.kind !== 'name') return undefined;
    const { name } = unaliased(this.shader.module, type);
    return Object.hasOwn(KINDS, name) ? KINDS[name] : undefined;
  }

  /** Of a scalar, or of the numbers in a vector or an array. */
  #innerKindOf(type: Expression | undefined): Kind | undefined {
    if (type?.kind !== 'name') return undefined;
    const { name, template } = unaliased(this.shader.module, type);
    if (!/^(?:vec[234]\w?|array)$/.test(name)) return this.#kindOf(type);
    return template[0] ? this.#innerKindOf(template[0]) : name === 'array' ? undefined : SUFFIXES[name[4]!];
  }

  #unknown(expression: Expression): Failure {
    const { code } = this.shader.module;
    const text = code.slice(expression.start, expression.end);
    return failureAt(
      code,
      expression,
      `Gridfold cannot work out the value of ${text}. Write it as plain arithmetic.`,
    );
  }
}

export function evaluateConstant(shader: Specialised, expression: Expression): number {
  return new Evaluator(shader).scalar(expression).value;
}

const evaluators = new WeakMap<Specialised, Evaluator>();

/** The scalars of a constant, in order; nothing where they cannot be worked out. */
export function constantScalars(shader: Specialised, expression: Expression): number[] | undefined {
  const scalars = (constant: Constant): number[] =>
    'value' in constant ? [constant.value] : constant.parts.flatMap(scalars);
  try {
    return scalars(entryOf(evaluators, shader, () => new Evaluator(shader)).evaluate(expression));
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/**
 * Looks up the value of a const, or of an override: the one given, or else its default. It gives none for a composite,
 * or for one that cannot be worked out from these overrides.
 */
export function constantValues(shader: Specialised): (name: string) => number | undefined {
  const evaluator = new Evaluator(shader);
  return (name) => {
    try {
      const constant = evaluator.variable(shader.module.declarations.get(name) as Variable);
      return 'value' in constant ? constant.value : undefined;
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  };
}
