/** Reads what all the blocks of a traced run wrote to global memory. */
import { accessSiteOf, LOCAL, type AccessSite, type LaunchWrites } from '../../profile/block-trace';
import { entryOf, grouped } from '../../profile/collections';
import { typeAt } from '../../profile/elements';
import { numberAt, numberFromBits } from '../../profile/numbers';
import { SLOT_BYTES } from '../../profile/sites';
import type { BufferRange } from '../../program/program';
import { siteOfTag, threadOfTag, UsedVariables, type Recorded } from './decode';
import { COUNTERS, WRITE_WORDS } from './layout';

/** What the slots held afterwards is not read from a stretch longer than this. */
const MOST_BYTES_AFTER = 2 ** 24;

/** `read` gives the device's memory as the traced launch left it. */
export async function decodeWrites(
  recorded: Recorded,
  pass: number,
  read: (range: BufferRange) => Promise<ArrayBuffer>,
): Promise<LaunchWrites> {
  const { words, layout, kernel, memory } = recorded;
  const complete = words[COUNTERS.writes]! < layout.writeRoom;
  const used = new UsedVariables(recorded);
  const sites: AccessSite[] = [];
  const numbers = new Map<number, number>();
  const entries = Array.from({ length: complete ? words[COUNTERS.writes]! : 0 }, (_, entry) => {
    const [tag = 0, x = 0, y = 0, z = 0, low = 0, high = 0, block = 0] = words.subarray(
      layout.writesAt + WRITE_WORDS * entry,
    );
    const [site, byte] = [kernel.sites[siteOfTag(tag)]!, memory.locate(siteOfTag(tag), [x, y, z])];
    if (!byte || byte.variable === LOCAL) return [];
    const [number, variable] = [used.numberOf(byte.variable), memory.variables[byte.variable]!];
    const type = site.numbers[0]
      ? typeAt(variable, byte.offset, site.numbers[0].type, site.copy)
      : variable.scalar;
    return {
      variable,
      type,
      block,
      thread: threadOfTag(tag),
      site: entryOf(
        numbers,
        number * 2 ** 16 + siteOfTag(tag),
        () => sites.push(accessSiteOf(site, number, variable)) - 1,
      ),
      index: Math.floor(byte.offset / SLOT_BYTES[variable.scalar]),
      value: site.numbers[0] ? numberFromBits(type, low, high) : NaN,
      after: NaN,
    };
  }).flat();

  const inside = entries.filter(({ index, variable }) => index >= 0 && index < variable.length);
  for (const own of grouped(inside, ({ variable }) => variable)) {
    const { storage, scalar, length } = own[0]!.variable;
    const size = SLOT_BYTES[scalar];
    const first = size * own.reduce((least, { index }) => Math.min(least, index), Infinity);
    const end = own.reduce((most, { index, type }) => Math.max(most, size * index + SLOT_BYTES[type]), 0);
    const from = first - ((storage!.offset + first) % 4);
    if (end - from > MOST_BYTES_AFTER || end > size * length) continue;
    const view = new DataView(
      await read({ resource: storage!.resource, offset: storage!.offset + from, byteLength: end - from }),
    );
    for (const entry of own) entry.after = numberAt(view, entry.index * size - from, entry.type);
  }
  const column = (name: 'block' | 'thread' | 'site' | 'index'): Uint32Array =>
    Uint32Array.from(entries, (entry) => entry[name]);
  return {
    pass,
    variables: used.all,
    sites,
    block: column('block'),
    thread: column('thread'),
    site: column('site'),
    index: column('index'),
    value: Float64Array.from(entries, ({ value }) => value),
    after: Float64Array.from(entries, ({ after }) => after),
    complete,
  };
}
