/** A site's arithmetic on floats, counted as the source has it. Functions such as `exp`, comparisons and casts are none. */
import { isFloat, termsWithin, type Site, type Term } from '../../profile/sites';

function flopsOfOperation({ operator, operands: { length } }: Term & { kind: 'operation' }): number {
  if (operator === 'fma') return 2;
  // Its operands are the components of both vectors.
  if (operator === 'dot') return length - 1;
  return length === 2 && /^[-+*/]$/.test(operator) ? 1 : 0;
}

export function flopsAt({ kind, terms, operation, numbers }: Site): number {
  // A scalar that goes into every component of a vector is computed once.
  const distinct = new Map(
    termsWithin(terms).flatMap((term) =>
      term.kind === 'operation' && isFloat(term.type)
        ? [[JSON.stringify(term), flopsOfOperation(term)] as const]
        : [],
    ),
  );
  const addsAtomically = kind === 'update' && operation === 'add' && isFloat(numbers[0]?.type);
  return [...distinct.values()].reduce((sum, flops) => sum + flops, Number(addsAtomically));
}
