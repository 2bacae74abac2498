/** The terms of WGSL's operators, constructors and built-in functions, number by number. */
import type { Term } from '../../profile/sites';
import { firstScalar, scalarCount, type DataType } from '../types';
import { LOCAL_UNIT, scalarsOf } from './memory';
import type { Value } from './sites';

/** A value whose type and terms are known. */
export type Followed = Required<Value>;

/** Built-in functions of vectors in which a component of the result rests on more than the same of each argument. */
const MIXING = /^(?:cross|normalize|reflect|refract|faceForward|unpack.*)$/;

function operation(operator: string, type: DataType, operands: Term[]): Term {
  return { kind: 'operation', operator, type: firstScalar(type).scalar, operands };
}

/** A scalar stands for every component. */
function component({ terms }: Followed, at: number): Term {
  return terms[terms.length === 1 ? 0 : at]!;
}

function each(type: DataType, termAt: (at: number) => Term): Term[] {
  return Array.from({ length: scalarCount(type) }, (_, at) => termAt(at));
}

/** A vector on the left of a matrix is a row, and one on the right a column. */
function matrixProduct(left: Followed, right: Followed, type: DataType): Term[] {
  const inner = left.type.kind === 'matrix' ? left.type.count : scalarCount(left.type);
  const rows = left.terms.length / inner;
  return each(type, (at) => {
    const [row, column] = [at % rows, Math.floor(at / rows)];
    const products = Array.from({ length: inner }, (_, k) =>
      operation('*', type, [left.terms[k * rows + row]!, right.terms[column * inner + k]!]),
    );
    return products.reduce((sum, product) => operation('+', type, [sum, product]));
  });
}

export function isMatrixProduct(operator: string, types: (DataType | undefined)[]): boolean {
  return (
    operator === '*' &&
    types.some((type) => type?.kind === 'matrix') &&
    types.every((type) => type?.kind !== 'scalar')
  );
}

/** `taken` is the type in which the operands are combined, which for a comparison is not the result's. */
export function operatorTerms(
  operator: string,
  operands: Followed[],
  type: DataType,
  taken: DataType,
): Term[] {
  if (
    isMatrixProduct(
      operator,
      operands.map((operand) => operand.type),
    )
  )
    return matrixProduct(operands[0]!, operands[1]!, type);
  return each(type, (at) =>
    operation(
      operator,
      taken,
      operands.map((operand) => component(operand, at)),
    ),
  );
}

export function constructorTerms(operands: Followed[], type: DataType): Term[] {
  const given = operands.flatMap(({ terms, type: from }) =>
    scalarsOf(LOCAL_UNIT, from).map(({ type: scalar }, at) => ({ term: terms[at]!, scalar })),
  );
  return scalarsOf(LOCAL_UNIT, type).map(({ type: scalar }, at): Term => {
    const { term, scalar: from } = given[at] ?? given[0]!;
    return from === scalar
      ? term
      : { kind: 'operation', operator: 'convert', type: scalar, from, operands: [term] };
  });
}

/** Whether each of an argument's terms goes into just one of the result's. */
export function isComponentwise(name: string, argument: DataType, result: DataType): boolean {
  const count = scalarCount(result);
  return count === 1 || (!MIXING.test(name) && result.kind !== 'struct' && scalarCount(argument) === count);
}

export function functionTerms(name: string, operands: Followed[], type: DataType): Term[] {
  const [first] = operands as [Followed];
  const count = scalarCount(type);
  if (name === 'transpose' && type.kind === 'matrix') {
    const rows = count / type.count;
    return each(type, (at) => first.terms[(at % rows) * type.count + Math.floor(at / rows)]!);
  }
  const alike = operands.every(({ terms }) => terms.length === count || terms.length === 1);
  const operandsAt = (at: number): Term[] => {
    if (type.kind === 'struct') return [component(first, at % first.terms.length)];
    return alike && !MIXING.test(name)
      ? operands.map((operand) => component(operand, at))
      : operands.flatMap(({ terms }) => terms);
  };
  const from = name === 'bitcast' && { from: firstScalar(first.type).scalar };
  return each(type, (at) => ({ ...operation(name, type, operandsAt(at)), ...from }));
}
