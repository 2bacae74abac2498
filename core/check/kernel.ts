/** The checked form of a kernel: its probed form, with the checker's probes appended. */
import access from './runtime/access.wgsl?raw';
import heap from './runtime/heap.wgsl?raw';
import races from './runtime/races.wgsl?raw';
import report from './runtime/report.wgsl?raw';
import { sharedBytesOf, type LaunchMemory, type ProbedKernel, type Region } from '../observe/kernel';
import { siteProbes } from '../observe/site-probes';
import { cached } from '../profile/analysis/cached';
import { entryOf } from '../profile/collections';
import { badInput } from '../profile/errors';
import { formatCount } from '../profile/format';
import { isAccess } from '../profile/sites';
import { Dependence } from './dependence';
import {
  ACCESS,
  ENTRY,
  intervalsOf,
  MAX_BUFFERS,
  NO_SITE,
  REPORT,
  SETTINGS,
  sliceOf,
  stampFormat,
  UNKNOWN,
  type StampFormat,
} from './layout';
import { checkProbes, checkSitesOf, EVENT_ARITY, type CheckSite, type CheckVariant } from './probes';

/** A kernel with more accesses than this is checked from one queue, which compiles far sooner and runs slower. */
const MOST_COPIES = 24;

export interface CheckedKernel {
  probed: ProbedKernel;
  dependence: Dependence;
  /** The places that the report can name. */
  sites: CheckSite[];
  sharedBytes: number;
  /** The fewest bytes that it writes at once, up to 4. */
  grain: number;
  /** Its blocks need a slice of the pool. */
  needsSlice: boolean;
  format: StampFormat;
  code(variant: CheckVariant): string;
}

/** A launch's memory, with its share of the shadow. */
export interface ShadowedMemory extends LaunchMemory {
  /** For each region, its first cell; absent where nothing in it can race. */
  firstCells: (number | undefined)[];
}

/** On a heap, only the allocations in `writtenRows` get cells (see `PassReport`). */
export function withShadow(
  { probed, sites }: CheckedKernel,
  memory: LaunchMemory,
  writtenRows: number,
): ShadowedMemory {
  const stores = sites.filter(({ kind, canRace }) => kind !== 'read' && canRace);
  const needsCells = ({ writable }: Region, row: number): boolean =>
    probed.onHeap
      ? writable &&
        stores.some(({ variable }) => variable === undefined) &&
        ((writtenRows >>> (row % 32)) & 1) !== 0
      : stores.some(({ variable }) => variable === probed.shared.length + row);
  let cells = 0;
  const firstCells = memory.regions.map((region, row) => {
    if (!needsCells(region, row)) return undefined;
    cells += Math.ceil(region.range.byteLength / 4);
    return cells - Math.ceil(region.range.byteLength / 4);
  });
  return { ...memory, firstCells };
}

/** The table that runtime/heap.wgsl searches, given each region's first bit among those of written memory. */
export function heapTable(
  { probed }: CheckedKernel,
  { regions, firstCells }: ShadowedMemory,
  firstBits: (number | undefined)[],
): Uint32Array<ArrayBuffer> {
  const shared = probed.shared.toSorted((a, b) => a.offset - b.offset || a.byteLength - b.byteLength);
  const rows = [
    ...shared.map(({ offset, byteLength }) => [offset, byteLength, 0, 0]),
    ...regions.map(({ address = 0, range, writable }, row) => [
      address,
      writable ? range.byteLength : 0,
      (firstCells[row] ?? -1) + 1,
      firstBits[row] ?? 0,
    ]),
    // The search needs a row even where there is no allocation.
    [UNKNOWN, 0, 0, 0],
  ];
  return Uint32Array.from(rows.flat());
}

/** The WGSL that every checked kernel gains. All of its names begin with `probe_`. */
function runtimeOf(
  { probed, sites, sharedBytes, grain, needsSlice, format }: Omit<CheckedKernel, 'code'>,
  variant: CheckVariant,
): string {
  const { slot, threadsPerInvocation, invocations, shared, onHeap } = probed;
  const constants = {
    ...ACCESS,
    ...ENTRY,
    ...REPORT,
    NO_SITE,
    UNKNOWN,
    SLICE_WORDS: sliceOf(sharedBytes).words,
    SLICE_BIT_WORDS: sliceOf(sharedBytes).bitWords,
    GRAIN: grain,
    SITE_BITS: format.siteBits,
    THREAD_BITS: format.threadBits,
    STEP_BITS: format.stepBits,
    RELEASE_BITS: format.releaseBits,
    INTERVALS: intervalsOf(format),
    TABLE_BINDING: slot.binding + 1,
    TURNS: threadsPerInvocation,
    HEAP_ROWS: shared.length,
    HAS_SHARED: sharedBytes > 0,
  };
  const wide = sites.some(({ bytes, canRace }) => canRace && bytes > 4);
  const given = 'site: u32, flags: u32, base: u32, offset: u32, bytes: u32';
  return [
    ...Object.entries(constants).map(
      ([name, value]) => `const probe_${name} = ${value}${typeof value === 'number' ? 'u' : ''};`,
    ),
    `struct probe_Settings { ${SETTINGS.map((name) => `${name}: u32`).join(', ')} }`,
    `struct probe_Run { settings: probe_Settings, firstCells: array<u32, ${MAX_BUFFERS}>, words: array<atomic<u32>> }`,
    `@group(${slot.group}) @binding(${slot.binding}) var<storage, read_write> probe_run: probe_Run;`,
    report,
    races,
    access,
    onHeap
      ? heap
      : 'fn probe_land(known: probe_Landing, bytes: u32, place: vec3<u32>) -> probe_Landing { return known; }',
    `fn probe_shadow(${given}) -> u32 { return probe_cell${wide ? 's' : ''}(site, flags, base, offset, bytes); }`,
    `fn probe_event(head: u32, bytes: u32, base: u32, offset: u32, x: u32, y: u32, z: u32, hash: u32) {
      let place = vec3<u32>(x, y, z);
      probe_${variant.kind}Access(head & probe_NO_SITE, probe_land(probe_known(head >> 12u, base, offset), bytes, place), bytes, place, hash);
    }`,
    `fn probe_start(block: u32, invocation: u32) {
      probe_begin(block);
      probe_invocation = invocation;
      ${needsSlice ? `probe_take_slice(invocation, ${invocations}u);` : ''}
    }`,
    `fn probe_end() { ${needsSlice ? 'probe_vacate(probe_invocation);' : ''} probe_finish(); }`,
  ].join('\n');
}

/** Throws a `Failure` that names what cannot be checked. */
export const checkedKernel = cached((probed: ProbedKernel): CheckedKernel => {
  const dependence = new Dependence(probed.sites);
  const sites = checkSitesOf(probed, dependence);
  if (sites.length >= NO_SITE)
    throw badInput(
      `It touches memory in more than the ${formatCount(NO_SITE - 1)} places that can be followed.`,
    );
  const stores = sites.filter(({ kind, canRace }) => kind !== 'read' && canRace);
  const sharedBytes = sharedBytesOf(probed);
  const hasSteps = probed.sites.some(
    (site) => (isAccess(site) && site.volatile) || (site.kind === 'warp' && !site.gathers),
  );
  const handsOver = [ACCESS.ACQUIRES, ACCESS.RELEASES].every((flag) =>
    sites.some(({ flags }) => flags & flag),
  );
  const writesShared =
    probed.onHeap || stores.some(({ variable = Infinity }) => variable < probed.shared.length);
  const traits = {
    probed,
    dependence,
    sites,
    sharedBytes,
    grain: Math.min(4, ...stores.map(({ bytes }) => bytes & -bytes)),
    needsSlice:
      (sharedBytes > 0 && writesShared) || sites.filter(({ kind }) => kind === 'barrier').length > 1,
    format: stampFormat(sites.length, probed.threads, hasSteps, handsOver),
  };
  const codes = new Map<string, string>();
  return {
    ...traits,
    code: (variant) =>
      entryOf(codes, JSON.stringify(variant), () => {
        const observer = {
          arity: EVENT_ARITY,
          mostCopies: MOST_COPIES,
          probeOf: checkProbes(probed, sites, variant),
        };
        return [probed.code, runtimeOf(traits, variant), siteProbes(probed.sites, observer)].join('\n');
      }),
  };
});
