import { badInput } from '../../profile/errors';
import type { Fill, FillRange } from '../../profile/fills';
import { numberAt, setNumber } from '../../profile/numbers';
import { isFloat, type SlotType } from '../../profile/sites';
import type { Contents } from '../../program/program';
import { randomValues, streamOf } from '../../program/recipes';
import { scalarCount, type BufferType } from '../../wgsl/types';
import { denseScalar, forEachSlot, scalarKinds } from '../../wgsl/slots';

export interface NamedFill {
  name: string;
  fill: Fill;
  range?: FillRange;
}

/** Two buffers of one kernel get different random values, and each gets the same in every run. */
function seedOf(name: string): number {
  return [...name].reduce((seed, letter) => (Math.imul(seed, 31) + letter.codePointAt(0)!) | 0, 1);
}

const scratch = new DataView(new ArrayBuffer(8));

/** Whether a type holds an integer as it is, or a float short of overflowing. */
export function holds(scalar: SlotType, value: number | bigint): boolean {
  const number = Number(value);
  if (!Number.isFinite(number)) return isFloat(scalar);
  setNumber(scratch, 0, scalar, value);
  const held = numberAt(scratch, 0, scalar);
  return isFloat(scalar) ? Number.isFinite(held) : held === number;
}

/** A range must hold a value of each type that it fills. */
export function checkRange(type: BufferType, { name, range }: NamedFill): void {
  if (!range) return;
  const [low, high] = range;
  for (const scalar of scalarKinds(type)) {
    const [least, most] = isFloat(scalar) ? range : [Math.ceil(low), Math.ceil(high) - 1];
    if (least <= most && holds(scalar, least) && holds(scalar, most)) continue;
    throw badInput(
      `${name} holds ${scalar}, which random(${low},${high}) cannot fill. Give a range that has such values, and no others.`,
    );
  }
}

/** The first `count` values of a fill, each for the scalar that will hold it. */
export function fillValues(
  { name, fill, range }: NamedFill,
  count: number,
): (slot: number, scalar: SlotType) => number {
  const drawn = new Int32Array(count);
  streamOf(fill, 0, seedOf(name))(drawn);
  if (fill !== 'random') return (slot) => drawn[slot]!;
  const byScalar: Partial<Record<SlotType, (bits: number) => number>> = {};
  return (slot, scalar) => (byScalar[scalar] ??= randomValues(scalar, range))(drawn[slot]!);
}

/** A buffer's bytes, with each slot in turn given by `valueAt`. */
export function packed(
  type: BufferType,
  valueAt: (slot: number, scalar: SlotType) => number | bigint,
): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(Math.ceil(type.size / 4) * 4));
  let slot = 0;
  forEachSlot(type, type.size, (offset, scalar) => setNumber(view, offset, scalar, valueAt(slot++, scalar)));
  return new Uint8Array(view.buffer);
}

/** A buffer's starting contents: a recipe where it is a plain run of one scalar, and its bytes otherwise. */
export function filled(type: BufferType, option: NamedFill): Contents {
  const count = scalarCount(type);
  const scalar = denseScalar(type);
  if (!scalar) return { kind: 'bytes', bytes: packed(type, fillValues(option, count)) };
  const { name, fill, range } = option;
  return { kind: 'recipe', recipe: fill, first: 0, count, scalar, seed: seedOf(name), range };
}
