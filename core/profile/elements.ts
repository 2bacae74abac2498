/** The elements of a traced variable: where they lie, their types, and what the user calls them. */
import type { TracedVariable } from './block-trace';
import { badInput } from './errors';
import { countOf } from './format';
import { isFloat, SLOT_BYTES, type SlotType } from './sites';

/** A slot of a variable. It is negative before the variable's start. */
export interface VariableSlot {
  variable: TracedVariable;
  slot: number;
}

export function slotAt(variable: TracedVariable, offset: number): number {
  const size = SLOT_BYTES[variable.scalar];
  return Math.floor((offset < variable.length * size ? offset : offset | 0) / size);
}

/** Whether a slot lies outside its variable. A buffer of length 0 is one whose length was not recorded. */
export function isOutside({ slot, variable }: VariableSlot): boolean {
  return slot < 0 || (slot >= variable.length && (variable.length > 0 || variable.space === 'workgroup'));
}

export function elementOf({ slot, variable }: VariableSlot): number {
  return Math.floor(slot / variable.elementSlots);
}

export function elementCount({ length, elementSlots }: TracedVariable): number {
  return Math.ceil(length / elementSlots);
}

/** The number of an element that begins at a byte of the variable, if one does. */
export function numberWithin(
  variable: TracedVariable,
  offset: number,
): NonNullable<TracedVariable['numbers']>[number] | undefined {
  const { scalar, elementSlots, numbers } = variable;
  const within = offset % (elementSlots * SLOT_BYTES[scalar]);
  if (numbers) return numbers.find((number) => number.offset === within);
  return offset % SLOT_BYTES[scalar] === 0 ? { type: scalar, offset: within } : undefined;
}

/**
 * The type of what is accessed there as `given`. CUDA's instructions do not know an integer's sign, and a `copy` knows
 * only words, so those come from the variable's declaration.
 */
export function typeAt(variable: TracedVariable, offset: number, given: SlotType, copy = false): SlotType {
  const declared = numberWithin(variable, offset)?.type;
  if (!declared || declared === given) return given;
  return copy || (SLOT_BYTES[declared] === SLOT_BYTES[given] && !isFloat(declared) && !isFloat(given))
    ? declared
    : given;
}

/** A flat index as one index per dimension, outermost first. With no shape it stays flat. */
export function indicesIn(shape: readonly number[], flat: number): number[] {
  const indices = [flat];
  for (const side of shape.slice(1).reverse())
    indices.splice(0, 1, Math.floor(indices[0]! / side), indices[0]! % side);
  return indices;
}

/** `partial[3]`, `tile[1][0]`, or the plain name of a variable that is one value. A buffer's index is flat. */
export function elementName(at: VariableSlot): string {
  const { name, shape, space } = at.variable;
  if (shape.length === 0 && elementCount(at.variable) <= 1 && !isOutside(at)) return name;
  const indices = indicesIn(space === 'workgroup' && !isOutside(at) ? shape : [], elementOf(at));
  return name + indices.map((index) => `[${index}]`).join('');
}

/** The same with its part, as in `points[3].y`. */
export function numberName(at: VariableSlot): string {
  const { variable, slot } = at;
  return elementName(at) + (numberWithin(variable, slot * SLOT_BYTES[variable.scalar])?.part ?? '');
}

/** The numbers of `NAME[INDEX]`, or of one `.part` of it, at their offsets in a buffer. Throws where there is none such. */
export function elementNamed(
  variables: TracedVariable[],
  text: string,
): { variable: TracedVariable; numbers: { type: SlotType; offset: number }[] } {
  const [, name, digits = '0', part] =
    /^\*?([^[\]]+?)(?:\[(\d+)\](\..+)?)?$/.exec(text.replace(/\s/g, '')) ?? [];
  if (!name)
    throw badInput(`"${text}" is not an element. Write the array's name and a flat index, such as out[3].`);
  const buffers = variables.filter(({ space }) => space === 'storage');
  const variable = buffers.find((each) => each.name === name);
  if (!variable)
    throw badInput(
      `The launch has no array ${name} in global memory. It has ${buffers.map((each) => each.name).join(', ') || 'none'}.`,
    );
  const { scalar, elementSlots, numbers = [{ type: scalar, offset: 0 }] } = variable;
  if (Number(digits) >= elementCount(variable))
    throw badInput(
      `There is no ${text}: ${name} has ${countOf(elementCount(variable), 'element')}, numbered from 0.`,
    );
  const own = numbers.filter(
    (number) => !part || number.part === part || number.part?.startsWith(`${part}.`),
  );
  if (own.length === 0) throw badInput(`An element of ${name} has no part ${part}.`);
  return {
    variable,
    numbers: own.map(({ type, offset }) => ({
      type,
      offset: Number(digits) * elementSlots * SLOT_BYTES[scalar] + offset,
    })),
  };
}
