/** The accesses to memory among a block's recorded steps. */
import { cached } from './analysis/cached';
import { accessSiteOf, loggedWords, type AccessSite, type BlockTrace } from './block-trace';
import { entryOf } from './collections';
import { isOutside, slotAt, typeAt, type VariableSlot } from './elements';
import { numberFromBits } from './numbers';
import { isAccess } from './sites';

export interface Access extends VariableSlot {
  thread: number;
  interval: number;
  site: AccessSite;
  /** What was read, written, or given to an atomic. NaN where that was not recorded, or is more than one number. */
  value: number;
}

/** By thread, and in each thread's own order. */
export const allAccessesOf = cached(({ log, sites, variables, threads }: BlockTrace): Access[] => {
  const byThread = Array.from({ length: threads }, (): Access[] => []);
  const made = new Map<number, AccessSite>();
  const lengths = sites.map(loggedWords);
  for (let entry = 0, at = 0; entry < log.site.length; at += lengths[log.site[entry++]!]!) {
    const [index, number, offset] = [log.site[entry]!, log.variable[entry]!, log.offset[entry]!];
    const [own, variable] = [sites[index]!, variables[number]];
    if (!variable || !isAccess(own) || own.continues || own.ordered) continue;
    const site = entryOf(made, number * sites.length + index, () => accessSiteOf(own, number, variable));
    const type =
      site.width === 1 && own.numbers[0] && typeAt(variable, offset, own.numbers[0].type, own.copy);
    const value = type ? numberFromBits(type, log.words[at]!, log.words[at + 1]) : NaN;
    const thread = log.thread[entry]!;
    byThread[thread]!.push({
      thread,
      interval: log.interval[entry]!,
      site,
      variable,
      slot: slotAt(variable, offset),
      value,
    });
  }
  return byThread.flat();
});

/** Those that lie within their variables. What the others touch, if anything, is up to the device. */
export function accessesOf(trace: BlockTrace): Access[] {
  return allAccessesOf(trace).filter((access) => !isOutside(access));
}

/** The elements of its variable that an access touches: one, unless it copies a whole array. */
export function elementsOf({ slot, site, variable }: Access): number[] {
  const first = Math.floor(slot / variable.elementSlots);
  const last = Math.floor((slot + site.width - 1) / variable.elementSlots);
  return first === last ? [first] : Array.from({ length: last - first + 1 }, (_, step) => first + step);
}
