/** A value of any of the IR's types, as its scalars in order. */
import { scalarsOf, type IrType } from '../ir/syntax';
import { ssaTypeOf } from './arithmetic';
import type { DraftTerm } from './draft-sites';
import type { AccessOptions, Expansion } from './expansion';
import { constant, type SsaType, type SsaValue } from './graph';
import { slotTypeOf } from './terms';

export function typeOf(code: Expansion, scalar: string): SsaType {
  const type = ssaTypeOf(scalar);
  if (type) return type;
  const what =
    scalar === 'vector' ? 'A vector type of the compiler’s own' : `An integer of ${scalar.slice(1)} bits`;
  code.refuse(`${what} is not supported in kernels.`);
  return 'i32';
}

export function zeros(type: IrType): SsaValue[] {
  return scalarsOf(type).map(({ name }) => constant(ssaTypeOf(name) ?? 'i32', 0));
}

export function load(code: Expansion, pointer: SsaValue, type: IrType, options?: AccessOptions): SsaValue[] {
  return scalarsOf(type).map(({ name, offset }) =>
    code.load(code.at(pointer, offset), typeOf(code, name), {
      ...options,
      number: slotTypeOf(name),
    }),
  );
}

export function store(
  code: Expansion,
  pointer: SsaValue,
  type: IrType,
  values: SsaValue[],
  terms?: (DraftTerm | undefined)[],
  options?: AccessOptions,
): (DraftTerm | undefined)[] {
  return scalarsOf(type).map(({ name, offset }, i) =>
    code.store(code.at(pointer, offset), values[i]!, {
      ...options,
      number: slotTypeOf(name),
      term: terms?.[i],
    }),
  );
}
