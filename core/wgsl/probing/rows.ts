/** Recognises a tile that is kept in a flat array, as it must be where an override sizes its rows. */
import { Failure } from '../../profile/errors';
import { evaluateConstant, type Specialised } from '../constants';
import { childrenOf, declarationOf, type Declaration, type Expression, type Node } from '../syntax';
import type { MemoryVariable } from './memory';

/** Narrower arrays are pairs or double buffers, which read better as one row. */
const LEAST_SIDE = 8;

function* indicesInto(
  { module }: Specialised,
  variable: Declaration,
  roots: Iterable<Node>,
): Generator<Expression> {
  const pending = [...roots];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const child of childrenOf(node)) pending.push(child);
    if (node.kind === 'index' && node.base.kind === 'name' && declarationOf(module, node.base) === variable)
      yield node.index;
  }
}

function constantOf(shader: Specialised, expression: Expression): number[] {
  try {
    return [evaluateConstant(shader, expression)];
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

/** The constants that multiply the terms of a sum: 33 for `row * 33 + column`. */
function factorsOf(shader: Specialised, index: Expression): number[] {
  // A set, since a chain of `let`s may name one term very many times.
  const terms = new Set([index]);
  const factors: number[] = [];
  for (const term of terms) {
    if (term.kind === 'group') terms.add(term.inner);
    if (term.kind === 'name' && term.local?.keyword === 'let') terms.add(term.local.value!);
    if (term.kind !== 'binary') continue;
    for (const side of [term.left, term.right]) {
      if (term.operator === '+') terms.add(side);
      if (term.operator === '*') factors.push(...constantOf(shader, side));
    }
  }
  return factors;
}

/** Rows and columns, where every index into a flat workgroup array is `row * K + column` for one K. */
export function tileShapeOf(
  shader: Specialised,
  used: Set<Declaration>,
  { declaration, space, type }: MemoryVariable,
): [number, number] | undefined {
  if (space !== 'workgroup' || type.kind !== 'array' || type.element.kind === 'array') return undefined;
  const factors = Array.from(indicesInto(shader, declaration, used), (index) => factorsOf(shader, index));
  const columns = Math.max(1, ...(factors[0] ?? []));
  const rows = type.count / columns;
  const isTile = Number.isInteger(rows) && Math.min(rows, columns) >= LEAST_SIDE;
  return isTile && factors.every((each) => each.includes(columns)) ? [rows, columns] : undefined;
}
