/** Arithmetic in options: `2^20`, `ceil(n/WG)`, `ceil(W/8)xceil(H/8)`. It is parsed, never run as code. */
import jsep from 'jsep';
import { badInput, Failure, messageOf } from '../profile/errors';
import type { Dim3 } from '../profile/launch';

/** The names an expression may use. */
export type Scope = Readonly<Record<string, number | undefined>>;

const MAX_LENGTH = 500;

const OPERATORS = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['^', (a, b) => a ** b],
]);

const FUNCTIONS = new Map<string, (...values: number[]) => number>(
  (['ceil', 'floor', 'round', 'sqrt', 'log2', 'abs', 'min', 'max', 'pow'] as const).map((name) => [
    name,
    Math[name],
  ]),
);

jsep.addBinaryOp('^', 11, true);
// jsep drops parentheses and binds a sign tighter than any operator, so -2^2 and (-2)^2 would be one tree.
jsep.hooks.add('gobble-token', function keepParentheses(env) {
  if (this.char === '(') env.node = { type: 'Compound', body: [this.gobbleGroup()] };
});

function lookUp(name: string, scope: Scope): number {
  const value = Object.hasOwn(scope, name) ? scope[name] : undefined;
  if (value !== undefined) return value;
  if (name === 'n') throw new Error('n has no value. Give it one with --n');
  const known = Object.keys(scope).filter((key) => scope[key] !== undefined);
  throw new Error(`${name} is not known${known.length > 0 ? `. It may use ${known.join(', ')}` : ''}`);
}

/** `params.n` as one name. */
function dottedName(node: jsep.CoreExpression): string {
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression' || node.computed) throw new Error('it is not arithmetic');
  return [node.object, node.property].map((part) => dottedName(part as jsep.CoreExpression)).join('.');
}

function binary({ operator, left, right }: jsep.BinaryExpression, scope: Scope): number {
  const apply = OPERATORS.get(operator);
  if (!apply) throw new Error(`${operator} is not one of ${[...OPERATORS.keys()].join(' ')}`);
  const base = left as jsep.CoreExpression;
  if (operator === '^' && base.type === 'UnaryExpression' && base.operator === '-') {
    return -apply(valueOf(base.argument, scope), valueOf(right, scope));
  }
  return apply(valueOf(left, scope), valueOf(right, scope));
}

function call(node: jsep.CallExpression, scope: Scope): number {
  const name = dottedName(node.callee as jsep.CoreExpression);
  const apply = FUNCTIONS.get(name);
  if (!apply) throw new Error(`${name} is not one of ${[...FUNCTIONS.keys()].join(', ')}`);
  if (name !== 'min' && name !== 'max' && node.arguments.length !== apply.length) {
    throw new Error(`${name} takes ${apply.length === 1 ? 'one value' : 'two values'}`);
  }
  return apply(...node.arguments.map((argument) => valueOf(argument, scope)));
}

function valueOf(tree: jsep.Expression, scope: Scope): number {
  const node = tree as jsep.CoreExpression;
  if (node.type === 'Literal' && (typeof node.value === 'number' || typeof node.value === 'boolean')) {
    return Number(node.value);
  }
  if (node.type === 'UnaryExpression' && '+-'.includes(node.operator)) {
    return (node.operator === '-' ? -1 : 1) * valueOf(node.argument, scope);
  }
  if (node.type === 'BinaryExpression') return binary(node, scope);
  if (node.type === 'CallExpression') return call(node, scope);
  if (node.type === 'Compound' && node.body.length === 1 && node.body[0]) return valueOf(node.body[0], scope);
  return lookUp(dottedName(node), scope);
}

/** Rewrites numbers as people copy them from source code (`0xff`, `64u`, `0.5f`, `1_000`) in plain decimal. */
function plainNumbers(expression: string): string {
  return expression
    .replace(/\b0x([\da-f]+)[ui]?\b/gi, (_, digits: string) => String(parseInt(digits, 16)))
    .replace(/\b(\d[\d_]*(?:e[+-]?\d+)?)[uif]?\b/gi, (_, digits: string) => digits.replaceAll('_', ''));
}

/** Division is real, not whole: round with `ceil` or `floor`. Throws a `Failure` unless the result is finite. */
export function evaluate(expression: string, scope: Scope = {}): number {
  if (expression.length > MAX_LENGTH)
    throw badInput(`An expression may have ${MAX_LENGTH} characters at most.`);
  try {
    const value = valueOf(jsep(plainNumbers(expression).replaceAll('**', '^')), scope);
    if (!Number.isFinite(value)) throw new Error('the result is not a finite number');
    return value;
  } catch (error) {
    throw badInput(`Cannot work out "${expression}": ${messageOf(error)}.`);
  }
}

/** An expression whose result must be a whole number from 1. */
export function evaluateCount(expression: string, scope: Scope = {}): number {
  const value = evaluate(expression, scope);
  const stated = String(value) === expression.trim() ? expression : `"${expression}" gives ${value}, which`;
  if (value < 1) throw badInput(`${stated} is too small: a count starts at 1.`);
  if (value > Number.MAX_SAFE_INTEGER) throw badInput(`${stated} is too large for a count.`);
  if (!Number.isInteger(value)) throw badInput(`${stated} is not a whole number. Round it with ceil(…).`);
  return value;
}

function canEvaluate(expression: string, scope: Scope): boolean {
  try {
    evaluate(expression, scope);
    return true;
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

/** An `x` may also be a letter of a name, so it parts two dimensions only where what precedes it is whole. */
function splitDimensions(text: string, scope: Scope): string[] {
  if (canEvaluate(text, scope)) return [text];
  for (const { index } of text.slice(0, MAX_LENGTH).matchAll(/[x×]/gi)) {
    const first = text.slice(0, index);
    if (canEvaluate(first, scope)) return [first, ...splitDimensions(text.slice(index + 1), scope)];
  }
  return [text];
}

/** Any number of counts, parted by `x`: a buffer's `4x64`. */
export function evaluateShape(text: string, scope: Scope = {}): number[] {
  return splitDimensions(text, scope).map((part) => evaluateCount(part, scope));
}

/** One to three counts, parted by `x`: `64`, `8x8`, `ceil(W/8)xceil(H/8)`. */
export function evaluateDimensions(text: string, scope: Scope = {}): Dim3 {
  const parts = evaluateShape(text, scope);
  if (parts.length > 3) throw badInput(`"${text}" has ${parts.length} dimensions; a launch has 3 at most.`);
  const [x = 1, y = 1, z = 1] = parts;
  return [x, y, z];
}
