/** Which numbers the words of a log's entry hold, and in what types. */
import type { TracedVariable } from '../block-trace';
import { numberWithin, typeAt } from '../elements';
import { isHalf, SLOT_BYTES, type Site, type SlotType } from '../sites';

/** A number of an entry. It lies `shift` bits into its word of the log. */
export type LoggedNumber = Site['numbers'][number] & { word: number; shift?: number };

type TypeFinder = (offset: number) => SlotType | undefined;

/** A word that is only moved is two numbers, where `typeOf` says that 16-bit floats lie in it. */
function asHalves(number: LoggedNumber, typeOf: TypeFinder): LoggedNumber[] {
  const { offset, word, part, upperPart } = number;
  const types = number.type === 'u32' ? [offset, offset + 2].map(typeOf) : [];
  if (types.length === 0 || !types.every(isHalf)) return [number];
  return types.map((type, at) => ({
    type,
    offset: offset + 2 * at,
    word,
    shift: 16 * at,
    part: at ? upperPart : part,
  }));
}

export function withHalves(site: Site, numbers: LoggedNumber[], typeOf: TypeFinder): LoggedNumber[] {
  return site.copy ? numbers.flatMap((number) => asHalves(number, typeOf)) : numbers;
}

/** The numbers of the entry at `firstWord`. Words that are only moved take the types that their variable has there. */
export function loggedNumbers(
  site: Site,
  firstWord: number,
  variable: TracedVariable | undefined,
  offset: number,
): LoggedNumber[] {
  const { numbers, copy, gathers, kind } = site;
  let word = firstWord + (gathers && kind === 'outcome' ? 3 : 0);
  const own = numbers.map((number) => {
    const type = variable && !copy ? typeAt(variable, offset + number.offset, number.type) : number.type;
    const logged = { type, offset: number.offset, part: number.part, upperPart: number.upperPart, word };
    word += SLOT_BYTES[type] > 4 ? 2 : 1;
    return logged;
  });
  if (!copy || !variable) return own;
  return own.flatMap((number, at) => {
    const [type, before] = [0, -4].map(
      (shift) => numberWithin(variable, offset + number.offset + shift)?.type,
    );
    if (at > 0 && before && SLOT_BYTES[before] === 8) return [];
    const fits =
      type && (SLOT_BYTES[type] === SLOT_BYTES[number.type] || (SLOT_BYTES[type] === 8 && own[at + 1]));
    return fits
      ? { ...number, type }
      : asHalves(number, (within) => numberWithin(variable, offset + within)?.type);
  });
}
