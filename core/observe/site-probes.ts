/**
 * Defines the probe of every site, for an observer that does its work in one WGSL function, `probe_event`.
 *
 * Compilers copy a function into each of its callers, and take time and memory in the square of a shader's branches.
 * So only a short kernel calls `probe_event` from each site. In a long one a site just leaves its arguments in its
 * slot, which takes no branch, and the sites that flush hand them on from one loop.
 */
import type { Site } from '../profile/sites';
import { probeName } from '../program/probes';

export interface SiteProbe {
  /** The arguments of `probe_event`, as WGSL over `place` and `value`. Those left out or absent hold anything. */
  event?: (string | undefined)[];
  /** WGSL for whether the event is wanted at all. */
  when?: string;
  /** The event must not be put off. */
  urgent?: boolean;
  /** Statements. At a site that flushes, or its outcome, they run after every event so far. */
  then?: string;
  /** For a `replaceable` read: WGSL over `bits` for what the thread goes on with. */
  loaded?: string;
}

export interface Observer {
  /** How many u32 arguments `probe_event` takes. */
  arity: number;
  /** The most copies of `probe_event` that are worth their speed. */
  mostCopies: number;
  probeOf(site: Site, index: number): SiteProbe | undefined;
}

/** With this few events, each site can afford a branch, which saves the stores of one that is not wanted. */
const MOST_GUARDS = 96;

/** A bit for each slot says that it is waiting. */
function queue(arity: number, slots: number): string {
  const args = Array.from({ length: arity }, (_, at) => `probe_slots[first + ${at}u]`);
  const masks = Array.from({ length: Math.ceil(slots / 32) }, (_, at) => `probe_waiting${at}`);
  // The first mask that has a bit gives it up. This takes no branch, since each flush is a copy of it.
  const taking = masks.map(
    (mask, at) => `let takes${at} = (slot == ${slots}u) & (${mask} != 0u);
    slot += u32(takes${at}) * (firstTrailingBit(${mask}) + ${32 * at}u - ${slots}u);
    ${mask} &= ${mask} - u32(takes${at});`,
  );
  return `var<private> probe_slots: array<u32, ${slots * arity}>;
${masks.map((mask) => `var<private> ${mask}: u32;`).join('\n')}
fn probe_flush() {
  while (${masks.join(' | ')}) != 0u {
    var slot = ${slots}u;
    ${taking.join('\n    ')}
    let first = ${arity}u * slot;
    probe_event(${args.join(', ')});
  }
}`;
}

/** It also defines `probe_flush()`, which the observer must call as a thread ends. */
export function siteProbes(sites: Site[], { arity, mostCopies, probeOf }: Observer): string {
  const probes = sites.map((site, index) => probeOf(site, index) ?? {});
  const copies = probes.filter(({ event }) => event).length;
  const queued = copies > Math.max(mostCopies, sites.filter(({ flushes }) => flushes).length);
  const functions = sites.map(({ slot, flushes, replaceable }, index) => {
    const { event, when, urgent, then = '', loaded = 'bits' } = probes[index]!;
    let body = '';
    if (event && queued) {
      const kept = event.map((arg, at) => (arg ? `probe_slots[${slot * arity + at}] = ${arg}; ` : ''));
      body =
        when && copies <= MOST_GUARDS
          ? `if ${when} { ${kept.join('')}probe_waiting${slot >> 5} |= ${2 ** (slot % 32)}u; }`
          : `${kept.join('')}probe_waiting${slot >> 5} |= u32(${when ?? 1}) << ${slot % 32}u;`;
    } else if (event) {
      const call = `probe_event(${Array.from({ length: arity }, (_, at) => event[at] ?? '0u').join(', ')});`;
      body = when ? `if ${when} { ${call} }` : call;
    }
    const probe = `fn ${probeName(index)}(place: vec3<u32>, value: vec4<u32>) { ${body}${queued && (flushes || urgent) ? ' probe_flush();' : ''} ${then} }`;
    return replaceable ? `${probe}\nfn probe_loaded${index}(bits: u32) -> u32 { return ${loaded}; }` : probe;
  });
  return [
    queued
      ? queue(arity, 1 + sites.reduce((most, { slot }) => Math.max(most, slot), 0))
      : 'fn probe_flush() {}',
    ...functions,
  ].join('\n');
}
