/** Light forms of generated code (see program/probes.ts), which watch nothing but the addresses that a launch uses. */
import { SHARED_BASE, WRAPPED } from '../cuda/abi';
import { isAccess, type Site } from '../profile/sites';
import type { Touch } from '../program/operations';
import { STRAY } from '../program/live';
import { NOT_HEAP, NOT_SHARED, PROBE_BINDING, type ProbedCode } from '../program/probes';
import { sharedBytesOf } from './kernel';
import { siteProbes, type Observer } from './site-probes';

/** A card gives a block somewhat more shared memory than it asks for. */
const SHARED_SLACK = 1024;

const IDLE_PROBES = `
fn probe_thread(thread: u32, turn: u32) {}
fn probe_barrier(orders_shared: bool, orders_global: bool) {}
fn probe_exit() { probe_flush(); }
@group(0) @binding(${PROBE_BINDING}) var<storage, read_write> probe_words: array<atomic<u32>>;
fn probe_word(at: u32) -> u32 { return atomicLoad(&probe_words[at]); }`;

function withProbes({ code, sites }: ProbedCode, observer: Observer, probes: string): string {
  return [code, IDLE_PROBES, probes, siteProbes(sites, observer)].join('\n');
}

function beginsAccess(site: Site): boolean {
  return isAccess(site) && !site.continues;
}

/**
 * Leaves in the first word the bits of `STRAY` for what would fail on a card. The next four words are the start and
 * length of each of the two ranges that hold global memory.
 */
export function strayProbes(probed: ProbedCode): string {
  const probeOf: Observer['probeOf'] = (site) => {
    if (!beginsAccess(site)) return undefined;
    const start = probed.shared[site.variable ?? -1]?.offset;
    const place =
      start === undefined ? ['place.x', 'place.y'] : [`${SHARED_BASE + start}u + place.x`, `${SHARED_BASE}u`];
    return { event: [`${(site.align ?? 1) - 1}u`, ...place] };
  };
  return withProbes(
    probed,
    { arity: 3, mostCopies: Infinity, probeOf },
    `var<private> probe_strays: u32;
var<private> probe_mapped: vec4u;
fn probe_start(block: u32, invocation: u32) {
  probe_mapped = vec4u(probe_word(1u), probe_word(2u), probe_word(3u), probe_word(4u));
}
fn probe_event(low_bits: u32, pointer: u32, origin: u32) {
  // A card's pointers into shared memory have 32 bits too, so there a wrapped index is no fault.
  let offset = (shared_offset(origin) + pointer - origin + ${SHARED_SLACK}u) % ${WRAPPED}u;
  let in_shared = shared_offset(origin) != ${NOT_SHARED}u;
  let in_heap = heap_address(origin) != ${NOT_HEAP}u;
  let outside = (in_shared & (offset >= ${sharedBytesOf(probed) + 2 * SHARED_SLACK}u)) | (in_heap & all(pointer - probe_mapped.xz >= probe_mapped.yw));
  probe_strays |= select(0u, ${STRAY.address}u, outside) | select(0u, ${STRAY.alignment}u, (pointer & low_bits) != 0u);
}
fn probe_end() { if probe_strays != 0u { atomicOr(&probe_words[0], probe_strays); } }`,
  );
}

export const TOUCH_KINDS: Touch['kind'][] = ['read', 'write', 'update'];

/**
 * The words of `footprintProbes`: the number of rows, the rows by address, and then the bits. A row is an allocation: its
 * address and length, and for each kind of touch the word where its bits begin, the complement of the lowest address
 * touched, and the address after the highest. Bit n is for the byte n after the allocation's address rounded down to 32.
 */
export const ROW = { words: 2 + 3 * TOUCH_KINDS.length, kindAt: (kind: number): number => 2 + 3 * kind };

/** Marks each byte of global memory that a launch touches. What is volatile counts as atomic. */
export function footprintProbes(probed: ProbedCode): string {
  const kindOf = ({ kind, atomic, volatile }: Site): number =>
    TOUCH_KINDS.indexOf(atomic || volatile ? 'update' : (kind as Touch['kind']));
  const probeOf: Observer['probeOf'] = (site) =>
    beginsAccess(site) && site.variable === undefined
      ? { event: [`${ROW.kindAt(kindOf(site))}u`, `${site.byteLength}u`, 'place.x'] }
      : undefined;
  return withProbes(
    probed,
    { arity: 3, mostCopies: 16, probeOf },
    `fn probe_start(block: u32, invocation: u32) {}
fn probe_raise(at: u32, to: u32) { if probe_word(at) < to { atomicMax(&probe_words[at], to); } }
fn probe_event(kind_at: u32, bytes: u32, pointer: u32) {
  var row = 1u;
  for (var rows = probe_word(0u); rows > 1u; rows -= rows / 2u) {
    let middle = row + rows / 2u * ${ROW.words}u;
    row = select(row, middle, probe_word(middle) <= pointer);
  }
  let start = probe_word(row);
  if pointer - start >= probe_word(row + 1u) { return; }
  let end = min(pointer + bytes, start + probe_word(row + 1u));
  probe_raise(row + kind_at + 1u, ~pointer);
  probe_raise(row + kind_at + 2u, end);
  for (var at = pointer; at < end; at = (at | 31u) + 1u) {
    let bits = (0xffffffffu >> (32u - min(end - at, 32u))) << (at % 32u);
    atomicOr(&probe_words[probe_word(row + kind_at) + at / 32u - start / 32u], bits);
  }
}
fn probe_end() {}`,
  );
}
