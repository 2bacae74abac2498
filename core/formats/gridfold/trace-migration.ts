/**
 * Versions 1 and 2 kept a block's accesses and its subgroups' values, and no data flow. This reads such a trace as a
 * log whose sites have no terms, so that its values are shown and no edge is drawn between them.
 */
import { setFloat16 } from '@petamoriken/float16';
import { NOWHERE, type AccessSite, type BlockTrace, type EventLog } from '../../profile/block-trace';
import { SLOT_BYTES, type Site, type SlotType } from '../../profile/sites';
import type { SourcePlace } from '../../profile/source';
import { insist } from '../validation';

export interface AccessTrace extends Omit<BlockTrace, 'sites' | 'log'> {
  sites: AccessSite[];
  accesses: Record<'thread' | 'interval' | 'site' | 'index', Uint32Array> & { value?: Float64Array };
  subgroupSteps: (SourcePlace &
    Record<'thread' | 'leader', Uint32Array> &
    Record<'input' | 'output', Float64Array> & { operation: string; interval: number })[];
}

interface LogEntry extends Record<Exclude<keyof EventLog, 'words'>, number> {
  words: number[];
}

function wordsFor(type: SlotType, value: number): number[] {
  const view = new DataView(new ArrayBuffer(8));
  if (type === 'f64') view.setFloat64(0, value, true);
  else if (type === 'f32') view.setFloat32(0, value, true);
  else if (type === 'f16') setFloat16(view, 0, value, true);
  else view.setBigInt64(0, BigInt(Number.isFinite(value) ? Math.trunc(value) : 0), true);
  return [...new Uint32Array(view.buffer, 0, SLOT_BYTES[type] > 4 ? 2 : 1)];
}

export function withLog({ accesses, subgroupSteps, sites: stored, ...trace }: AccessTrace): BlockTrace {
  const { variables } = trace;
  const columns = [accesses.thread, accesses.interval, accesses.index, accesses.value ?? accesses.site];
  insist(
    columns.every(({ length }) => length === accesses.site.length),
    "the access log's columns differ in length",
  );
  insist(
    stored.every(({ variable }) => variable < variables.length) &&
      accesses.site.every((site) => site < stored.length),
    'an access names no variable or no site',
  );

  // Each site comes twice: with its value, and for the accesses whose value was not recorded.
  const sites = stored.flatMap(({ width, variable, ...site }): Site[] => {
    const type = variables[variable]!.scalar;
    const bare = { ...site, variable, byteLength: width * SLOT_BYTES[type], slot: 0, numbers: [] };
    return [{ ...bare, numbers: [{ type, offset: 0 }] }, bare];
  });
  const entries = Array.from(accesses.site, (site, at): LogEntry => {
    const { variable } = stored[site]!;
    const [{ scalar }, value] = [variables[variable]!, accesses.value?.[at] ?? NaN];
    const known = !Number.isNaN(value);
    const offset = ((accesses.index[at]! | 0) * SLOT_BYTES[scalar]) >>> 0;
    return {
      thread: accesses.thread[at]!,
      interval: accesses.interval[at]!,
      site: 2 * site + Number(!known),
      variable,
      offset,
      words: known ? wordsFor(scalar, value) : [],
    };
  });
  for (const { thread: threads, leader, input, output, interval, ...step } of subgroupSteps) {
    insist(
      [leader, input, output].every(({ length }) => length === threads.length),
      "a subgroup step's columns differ in length",
    );
    const common = {
      ...step,
      slot: 0,
      gathers: 'one' as const,
      numbers: [{ type: 'f64' as const, offset: 0 }],
    };
    const site =
      sites.push({ ...common, kind: 'warp' }, { ...common, kind: 'outcome', of: sites.length }) - 2;
    threads.forEach((thread, lane) => {
      const entry = { thread, interval, variable: NOWHERE, offset: 0 };
      entries.push(
        { ...entry, site, words: wordsFor('f64', input[lane]!) },
        { ...entry, site: site + 1, words: [leader[lane]!, 0, thread, ...wordsFor('f64', output[lane]!)] },
      );
    });
  }
  entries.sort((a, b) => a.interval - b.interval);
  const column = (name: Exclude<keyof EventLog, 'words'>): Uint32Array =>
    Uint32Array.from(entries, (entry) => entry[name]);
  const words = Uint32Array.from(entries.flatMap((entry) => entry.words));
  const log = {
    thread: column('thread'),
    interval: column('interval'),
    site: column('site'),
    variable: column('variable'),
    offset: column('offset'),
    words,
  };
  return { ...trace, sites, log, accessesOnly: true };
}
