/** Evaluates each step of a data flow from its recorded operands, with no code of the product's but the formula's shape. */
import { flowOf } from '../../../core/profile/flow/block-flow';
import { formulaOf } from '../../../core/profile/flow/formula';
import { valueText } from '../../../core/profile/flow/node';

const isFloat = (type) => type[0] === 'f';
const bitsOf = (type) => (type === 'bool' ? 32 : Number(type.slice(1)));

function as(type, value) {
  if (isFloat(type)) return type === 'f64' ? Number(value) : Math.fround(Number(value));
  const whole =
    typeof value === 'number' ? BigInt(Number.isFinite(value) ? Math.trunc(value) : 0) : BigInt(value);
  return type[0] === 'i' ? BigInt.asIntN(bitsOf(type), whole) : BigInt.asUintN(bitsOf(type), whole);
}

const numberOf = (text) =>
  /^-?\d+$/.test(text) ? BigInt(text) : text === 'true' ? 1n : text === 'false' ? 0n : Number(text);
const sum = (...terms) => terms.reduce((a, b) => a + b);
const most = (...terms) => terms.reduce((a, b) => (b > a ? b : a));
const least = (...terms) => terms.reduce((a, b) => (b < a ? b : a));
const OPERATIONS = {
  '+': sum,
  '-': (a, b) => (b === undefined ? -a : a - b),
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? undefined : a / b),
  '%': (a, b) => (b === 0n ? undefined : a % b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '~': (a) => ~a,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  ...{ max: most, min: least, abs: (a) => (a < 0 ? -a : a), exp: Math.exp, sqrt: Math.sqrt },
  ...{ subgroupAdd: sum, subgroupInclusiveAdd: sum, subgroupMax: most, subgroupMin: least },
};
const COMPARISONS = {
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '!': (a) => !a,
};

function recorded(node) {
  return valueText(node) === '' ? undefined : isFloat(node.type) ? node.value : BigInt(valueText(node));
}

/** Undefined where it rests on something that was given, or on a function that is not known here. `scale` gathers the largest float. */
function evaluate(formula, scale) {
  if (formula.kind === 'node') return recorded(formula.node);
  if (formula.kind === 'text') return formula.constant ? numberOf(formula.text) : undefined;
  const { operator, type, from } = formula.term;
  const operands = formula.operands.map((operand) => evaluate(operand, scale));
  if (operands.length === 0 || operands.includes(undefined)) return undefined;
  if (operator === 'convert')
    return type === 'bool' ? BigInt(Number(operands[0]) !== 0) : as(type, as(from, operands[0]));
  const taken = operands.map((operand) => as(type, operand));
  if (COMPARISONS[operator]) return BigInt(COMPARISONS[operator](...taken));
  const result = OPERATIONS[operator]?.(...taken);
  if (isFloat(type)) scale.push(...taken.map(Math.abs));
  return result === undefined ? undefined : as(type, result);
}

/** The steps whose operands do not give their recorded value, and how many steps on data could be evaluated and how many not. */
export function unsoundSteps(trace) {
  const verdict = { wrong: [], evaluated: 0, unknown: 0 };
  for (const node of flowOf(trace).nodes) {
    if (node.kind === 'index' || node.kind === 'output' || node.origin === 'outside') continue;
    const formula = formulaOf(node, true);
    const scale = [];
    const value = formula.node === node || node.origin ? undefined : evaluate(formula, scale);
    const own = recorded(node);
    if (node.data) verdict[value === undefined ? 'unknown' : 'evaluated']++;
    if (
      value === undefined ||
      own === undefined ||
      (formula.kind === 'node' && formula.node.size !== node.size)
    )
      continue;
    // A copy keeps its bits, whatever they are taken as. A device may fuse a product and a sum, and round once.
    const right =
      formula.kind === 'node' && !node.term
        ? formula.node.low === node.low && formula.node.high === node.high
        : isFloat(node.type)
          ? Object.is(Number(value), own) ||
            Math.abs(Number(value) - own) <= 1e-5 * Math.max(Math.abs(own), ...scale) ||
            (formula.kind === 'node' && formula.node.low === node.low)
          : as(node.type, value) === own || (formula.kind === 'node' && formula.node.low === node.low);
    if (!right)
      verdict.wrong.push(
        `line ${node.site.line}, thread ${node.thread}: ${node.kind} ${node.name ?? ''} is ${own}, not ${value}`,
      );
  }
  return verdict;
}
