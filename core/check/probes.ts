/** What the checked run does at each site. The functions that its probes call are in runtime/access.wgsl. */
import type { ProbedKernel } from '../observe/kernel';
import type { Observer, SiteProbe } from '../observe/site-probes';
import type { FaultAccess } from '../profile/faults';
import { isAccess, isFloat, isHalf, SLOT_BYTES, wordsOf, type Site, type SlotType } from '../profile/sites';
import type { SourcePlace } from '../profile/source';
import { DISCARDED, OUTSIDE } from '../program/probes';
import type { Dependence } from './dependence';
import { ACCESS } from './layout';

export const EVENT_ARITY = 8;

/** `compare` tells whether racing writes store the same value. `poison` replaces what one site's bad reads give. */
export type CheckVariant = { kind: 'check' } | { kind: 'compare' } | { kind: 'poison'; site: number };

/** A place in the source that the report can name. */
export interface CheckSite extends SourcePlace, Pick<Site, 'variable' | 'align'> {
  /** Its number among the probed form's. */
  index: number;
  kind: FaultAccess['kind'];
  atomic: boolean;
  bytes: number;
  /** Of `ACCESS`, as far as they are known before it runs. */
  flags: number;
  float?: SlotType;
  /** It is this site only where `select` throws the value away. */
  discarded?: boolean;
  /** Its memory has a shadow. */
  canRace?: boolean;
  /** It writes part of a vector, which may touch all of it. */
  component?: boolean;
  /** Its value can be replaced, to see whether the result depends on it. */
  poisonable?: boolean;
}

/** How an access takes part in races, and whether it may tell another thread to go on, or learn that it may. */
function flagsOf({ sites, onHeap, shared }: ProbedKernel, index: number, dependence: Dependence): number {
  const { kind, atomic, split, volatile, variable, operation = '', copy, unused } = sites[index]!;
  const reads = kind === 'read';
  // A volatile read and write that make one update are no flag, and race as plain ones do.
  const halves = (other: number): boolean =>
    reads ? dependence.updates(index, other) : dependence.updates(other, index);
  const signals = volatile && !sites.some((other, at) => other.volatile && other.kind !== kind && halves(at));
  const isAtomic = (atomic && !split) || (onHeap && reads && !volatile && dependence.isGuess(index));
  const hands = (atomic && !split) || (signals && variable === undefined);
  // Without a fence only a flag or a lock is taken to order other memory. A counter that hands out slots is not.
  const fenced = sites.some((each) => each.kind === 'fence' || each.orders === 'storage');
  const flags: [number, unknown][] = [
    [reads ? ACCESS.ATOMIC_READ : ACCESS.ATOMIC_WRITE, true],
    [ACCESS.READ, !isAtomic],
    [ACCESS.GLOBAL, variable !== undefined && variable >= shared.length],
    [ACCESS.ANYWHERE, variable === undefined],
    [ACCESS.LOCKSTEP, volatile],
    [ACCESS.SIGNAL, signals],
    [ACCESS.NEEDS_VALUE, onHeap && kind !== 'write' && !copy && operation !== 'exchange'],
    [
      ACCESS.ACQUIRES,
      hands && kind !== 'write' && !unused && (reads || fenced || operation.includes('exchange')),
    ],
    [ACCESS.RELEASES, hands && !reads],
  ];
  return flags.reduce((all, [flag, holds]) => (holds ? all | flag : all), 0);
}

export function checkSitesOf(kernel: ProbedKernel, dependence: Dependence): CheckSite[] {
  const { sites, onHeap, storedTextures } = kernel;
  const plain = ({ atomic, split }: Site): boolean => !atomic || split === true;
  // WGSL's atomics are of types of their own, so only a variable that is written without one can race.
  const written = new Set(
    sites.flatMap((site) => (site.kind === 'write' && plain(site) ? [site.variable] : [])),
  );
  return sites.flatMap((site, index): CheckSite[] => {
    const {
      source,
      line,
      kind,
      atomic = false,
      variable,
      align,
      numbers,
      vectorBytes,
      byteLength = 0,
    } = site;
    const known = { source, line, index, atomic, variable, align };
    if (kind === 'barrier') return onHeap ? [{ ...known, kind, bytes: 0, flags: 0 }] : [];
    if (site.continues || !(isAccess(site) || site.indexed)) return [];
    const canRace = !site.indexed && !site.ordered && (onHeap || (plain(site) && written.has(variable)));
    const own: CheckSite = {
      ...known,
      kind: kind === 'get' ? 'read' : kind === 'set' ? 'write' : (kind as FaultAccess['kind']),
      bytes: vectorBytes ?? byteLength,
      flags:
        (site.indexed ? ACCESS.OWN : flagsOf(kernel, index, dependence)) | (canRace ? 0 : ACCESS.UNSHADOWED),
      float: numbers.find(({ type }) => isFloat(type))?.type,
      canRace,
      component: vectorBytes !== undefined,
      poisonable: site.replaceable && storedTextures.length === 0,
    };
    return site.discardable ? [own, { ...own, discarded: true, poisonable: false }] : [own];
  });
}

const WORDS = ['value.x', 'value.y', 'value.z', 'value.w'];

/** WGSL for the bits of the float that equals a number of 16 or 32 bits. */
function asFloatBits(type: SlotType, bits: string): string {
  if (type === 'f16') return `bitcast<u32>(unpack2x16float(${bits}).x)`;
  return type === 'bf16' ? `${bits} << 16u` : bits;
}

/** WGSL for whether a probe's value holds a NaN or an infinity. */
function notFinite({ numbers }: Site): string | undefined {
  let word = 0;
  const tests = numbers.flatMap(({ type }) => {
    word += SLOT_BYTES[type] > 4 ? 2 : 1;
    const exponent = { f16: '0x7c00u', bf16: '0x7f80u', f32: '0x7f800000u', f64: '0x7ff00000u' }[
      type as string
    ];
    return exponent ? `((${WORDS[word - 1]} & ${exponent}) == ${exponent})` : [];
  });
  return tests.join(' | ') || undefined;
}

/** WGSL for whether an access whose variable is known lies outside it. */
function outside({ shared }: ProbedKernel, { variable, indexed, byteLength }: Site): string {
  const length = indexed?.byteLength ?? shared[variable!]?.byteLength;
  const flagged = `((place.y & ${OUTSIDE}u) != 0u)`;
  return length === undefined ? flagged : `(${flagged} | !probe_holds(${length}u, place.x, ${byteLength}u))`;
}

export function checkProbes(
  kernel: ProbedKernel,
  checked: CheckSite[],
  variant: CheckVariant,
): Observer['probeOf'] {
  const { sites, shared } = kernel;
  const ids = new Map(checked.map(({ index }, id) => [index, id] as const).reverse());
  const severalBarriers = checked.filter(({ kind }) => kind === 'barrier').length > 1;

  /** `id` is that of the access, which for a site that `continues` is an earlier site's. */
  function eventOf(site: Site, id: number): string[] {
    const { flags, bytes, variable } = checked[id]!;
    const isKnown = (flags & ACCESS.ANYWHERE) === 0;
    const discarded = site.discardable && `u32((place.y & ${DISCARDED}u) != 0u)`;
    const stored = site.kind === 'write' && (variable ?? Infinity) >= shared.length && notFinite(site);
    const start = variable === undefined ? 0 : (shared[variable]?.offset ?? 0);
    const dynamic: [number, string | false | undefined][] = [
      [ACCESS.OUTSIDE, isKnown && outside(kernel, site)],
      [ACCESS.DISCARDED, discarded],
      [ACCESS.NOT_FINITE_VALUE, stored],
      [ACCESS.MISALIGNED_ADDRESS, (site.align ?? 1) > 1 && `((place.x + ${start}u) % ${site.align}u != 0u)`],
    ];
    const own =
      site.continues && variant.kind === 'check' ? flags | ACCESS.UNSHADOWED | ACCESS.VALUE_ONLY : flags;
    const head = [
      `${id + own * 2 ** 12}u`,
      ...dynamic.flatMap(([flag, test]) => (test ? `${flag * 2 ** 12}u * u32(${test})` : [])),
      ...(discarded ? [discarded] : []),
    ];
    const words =
      site.numbers.length === 0 || site.vectorBytes
        ? ['probe_me.id', 'probe_block']
        : WORDS.slice(0, wordsOf(site));
    const part = site.numbers[0]?.offset ?? 0;
    const span = variant.kind === 'compare' && !site.vectorBytes ? Math.min(16, bytes - part) : bytes;
    return [
      head.join(' + '),
      `${span}u`,
      flags & ACCESS.GLOBAL ? `probe_run.firstCells[${variable! - shared.length}]` : '0u',
      `${start + (site.continues ? part : 0)}u + place.x${site.vectorBytes ? ' - place.z' : ''}`,
      ...['place.x', 'place.y', 'place.z'],
      ...(variant.kind === 'compare' ? [words.reduce((hash, word) => `probe_mix(${hash}) + ${word}`)] : []),
    ];
  }

  /** After an atomic addition of floats. */
  function additionAt({ of }: Site): SiteProbe | undefined {
    const { operation, numbers, addsFloats } = sites[of!]!;
    const { type } = numbers[0]!;
    if (!addsFloats && !(isFloat(type) && /^(?:add|sub)$/.test(operation!))) return undefined;
    const [before, after] =
      type === 'f64'
        ? ['value.xy', 'value.zw']
        : ['value.x', 'value.y'].map((bits) => `vec2<u32>(0u, ${asFloatBits(type, bits)})`);
    return {
      then: `probe_addition(${ids.get(of!)}u, ${type === 'f64'}, ${before}, ${after}, ${addsFloats ? 'value.z != 0u' : 'true'});`,
    };
  }

  function accessAt(site: Site, index: number): SiteProbe | undefined {
    let first = index;
    while (sites[first]!.continues) first--;
    const id = ids.get(first)!;
    const { canRace, flags } = checked[id]!;
    if (variant.kind === 'compare')
      return site.kind === 'write' && canRace ? { event: eventOf(site, id) } : undefined;
    // A poisoned pass is run only for its output. It needs the writes, which tell what is unwritten, and the one read.
    if (variant.kind === 'poison') {
      if (id !== variant.site)
        return site.kind !== 'read' && kernel.onHeap && canRace ? { event: eventOf(site, id) } : undefined;
      const poison =
        site.numbers[0]!.type === 'f16'
          ? 'pack2x16float(vec2(bitcast<f32>(probe_settings.poison), 0))'
          : `probe_settings.poison${site.numbers[0]!.type === 'bf16' ? ' >> 16u' : ''}`;
      return { event: eventOf(site, id), urgent: true, loaded: `select(bits, ${poison}, probe_faulty)` };
    }
    if (site.continues && !(site.kind === 'write' && notFinite(site))) return undefined;
    const addend = site.addsFloats
      ? 'value.y << 1u'
      : site.numbers[0]?.type === 'f64'
        ? 'value.x | (value.y << 1u)'
        : `value.x << ${isHalf(site.numbers[0]?.type) ? 17 : 1}u`;
    const inGlobal =
      flags & ACCESS.ANYWHERE
        ? 'shared_offset(place.y) == probe_UNKNOWN'
        : `${(flags & ACCESS.GLOBAL) !== 0}`;
    const then =
      site.kind === 'update' && additionAt({ ...site, of: index })
        ? `probe_adding = probe_Addend(place, (${addend}) != 0u, ${inGlobal});`
        : undefined;
    return { event: eventOf(site, id), then };
  }

  return (site, index) => {
    if (isAccess(site) || site.indexed) return accessAt(site, index);
    if (site.kind === 'fence' && site.orders) return { then: 'probe_passed(0u, 0u, 1u);' };
    if (site.kind === 'outcome' && sites[site.of!]!.kind === 'warp')
      return site.gathers ? undefined : { then: 'probe_warpBarrier(place.y);' };
    if (variant.kind !== 'check') return undefined;
    if (site.kind === 'barrier' && severalBarriers) return { then: `probe_arrival(${ids.get(index)}u);` };
    return site.kind === 'outcome' ? additionAt(site) : undefined;
  };
}
