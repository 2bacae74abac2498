/** Judges one launch: turns what its passes found into faults, with more passes to settle what they only suspect. */
import type { Region } from '../observe/kernel';
import { Failure } from '../profile/errors';
import { numberAt } from '../profile/numbers';
import { flowFaults, type JudgedBlocks } from './flow-faults';
import { ENTRY, ownerOf } from './layout';
import { isRace, Sweeper, type CheckPasses } from './passes';
import type { CheckSite } from './probes';
import {
  accessAt,
  gather,
  isBetweenWrites,
  isUpdate,
  raceFaults,
  type CheckContext,
  type LaunchFault,
  type LaunchVerdict,
} from './races';
import type { PassReport, ReportEntry } from './report';

const STALLED_SHARE = 0.1;
const MOST_POISONED_SITES = 8;
/** The bits that stand in for a bad read. Integers stay small, since one may be a loop's bound. */
const POISONS = { integer: [1, 1000], float: [0x3f80_0000, 0xc76a_6000, 0x476a_6000], nan: 0xffff_ffff };

function scanFloats(
  bytes: ArrayBuffer,
  floats: Region['floats'],
  isBad: (value: number) => boolean,
): { count: number; all: number; offset: number; value: number } {
  const view = new DataView(bytes);
  const found = { count: 0, all: 0, offset: Infinity, value: 0 };
  for (const { type, offset, stride, count } of floats) {
    found.all += count;
    for (let at = offset; at < offset + count * stride; at += stride) {
      const value = numberAt(view, at, type);
      if (Number.isFinite(value) || !isBad(value)) continue;
      found.count++;
      if (at < found.offset) Object.assign(found, { offset: at, value });
    }
  }
  return found;
}

function sameBytes(a: ArrayBuffer, b: ArrayBuffer): boolean {
  const other = new Uint8Array(b);
  return new Uint8Array(a).every((byte, at) => byte === other[at]);
}

class LaunchCheck {
  readonly sweeper: Sweeper;

  constructor(
    readonly context: CheckContext,
    readonly passes: CheckPasses,
  ) {
    this.sweeper = new Sweeper(context.kernel, passes);
  }

  #site({ site }: ReportEntry): CheckSite {
    return this.context.kernel.sites[site]!;
  }

  async races(entries: ReportEntry[]): Promise<LaunchFault[]> {
    const { kernel } = this.context;
    const races = entries.filter(isRace);
    if (kernel.sites.some(({ discarded, canRace }) => discarded && canRace)) {
      const again = await this.sweeper.sweep({ kind: 'check' }, { withDiscarded: 1 });
      races.push(
        ...again.filter(
          (entry) =>
            isRace(entry) && [entry.site, entry.otherSite!].some((site) => kernel.sites[site]!.discarded),
        ),
      );
    }
    const compares = races.some(
      (entry) => isBetweenWrites(entry, kernel) && !isUpdate(this.#site(entry), races, kernel),
    );
    return raceFaults(
      races,
      compares ? await this.sweeper.sweep({ kind: 'compare' }, {}) : undefined,
      this.context,
    );
  }

  faultOf(id: LaunchFault['id'], entry: ReportEntry): LaunchFault {
    const { count, threads, blocks, first } = entry;
    const site = this.#site(entry);
    const { target, cause } = this.context.memory.describe(site.index, first.place);
    return {
      id,
      places: [{ source: site.source, line: site.line }],
      count,
      target,
      accesses: [accessAt(site, first)],
      threads,
      blocks,
      cause,
    };
  }

  async #outputs(): Promise<ArrayBuffer[]> {
    const outputs: ArrayBuffer[] = [];
    for (const { range, writable } of this.context.memory.regions)
      if (writable) outputs.push(await this.passes.read(range));
    return outputs;
  }

  async #leaves(outputs: ArrayBuffer[]): Promise<boolean> {
    return (await this.#outputs()).every((bytes, at) => sameBytes(bytes, outputs[at]!));
  }

  /** The sites whose bad reads are discarded: the launch leaves the same output, whatever values they are given. */
  async discardedSites(entries: ReportEntry[]): Promise<Set<number>> {
    const { kernel } = this.context;
    const sites = [...new Set(entries.map(({ site }) => site))].filter(
      (site) =>
        kernel.sites[site]!.poisonable && !kernel.dependence.isComparedOrPrinted(kernel.sites[site]!.index),
    );
    const discarded = new Set<number>();
    if (sites.length === 0) return discarded;
    await this.passes.run({ kind: 'check' }, {});
    const outputs = await this.#outputs();
    this.passes.restore();
    if (await this.#leaves(outputs)) return discarded;
    for (const site of sites.slice(0, MOST_POISONED_SITES)) {
      // Only CUDA's bad reads can give a NaN: WGSL's give zero, or another element.
      const floats = [...POISONS.float, ...(kernel.probed.language === 'cuda' ? [POISONS.nan] : [])];
      let same = true;
      for (const poison of kernel.sites[site]!.float ? floats : POISONS.integer) {
        same &&= await this.passes.run({ kind: 'poison', site }, { poison }).then(
          () => this.#leaves(outputs),
          (error: unknown) => {
            // The compiler refuses a poisoned value on which a barrier depends, and such a value is not discarded.
            if (error instanceof Failure && error.kind === 'input') return false;
            throw error;
          },
        );
      }
      if (same) discarded.add(site);
    }
    return discarded;
  }

  /** Reads out of bounds and of unwritten memory, and writes out of bounds. */
  async badAccesses(entries: ReportEntry[]): Promise<LaunchFault[]> {
    const raced = new Set(entries.filter(isRace).flatMap(({ site, otherSite }) => [site, otherSite]));
    const outside = entries.filter(
      ({ kind }) => kind === ENTRY.OUT_OF_BOUNDS || kind === ENTRY.DISCARDED_OUT_OF_BOUNDS,
    );
    // A read that comes before the write that it races with finds nothing written.
    const unwritten = entries.filter(({ kind, site }) => kind === ENTRY.UNINITIALIZED && !raced.has(site));
    // A write out of bounds is an error already, and would hide what the reads that feed it do.
    const writesOutside = outside.some((entry) => this.#site(entry).kind !== 'read');
    const discarded = await this.discardedSites(writesOutside ? [] : [...outside, ...unwritten]);
    const faults = new Map<string, LaunchFault>();
    for (const entry of [...outside, ...unwritten]) {
      const fault = this.faultOf(outside.includes(entry) ? 'out-of-bounds' : 'uninitialized', entry);
      if (fault.id === 'uninitialized') {
        const exited = entries.some(
          ({ kind, blocks }) =>
            kind === ENTRY.EARLY_EXIT && blocks[0] <= entry.first.block && entry.first.block <= blocks[1],
        );
        fault.cause = exited && fault.target?.space === 'workgroup' ? 'early-return' : undefined;
      }
      if (entry.kind === ENTRY.DISCARDED_OUT_OF_BOUNDS || discarded.has(entry.site))
        fault.harmless = 'discarded';
      const key = JSON.stringify([
        fault.id,
        fault.places,
        fault.target?.variable,
        fault.accesses![0]!.kind,
        fault.harmless,
      ]);
      gather(faults, key, fault);
    }
    return [...faults.values()];
  }

  misalignments(entries: ReportEntry[]): LaunchFault[] {
    const faults = new Map<string, LaunchFault>();
    for (const entry of entries.filter(({ kind }) => kind === ENTRY.MISALIGNED)) {
      const { align, index } = this.#site(entry);
      const offset = this.context.memory.locate(index, entry.first.place)?.offset ?? 0;
      const fault = { ...this.faultOf('misaligned', entry), alignment: { needed: align!, offset } };
      gather(faults, JSON.stringify([fault.places, fault.target?.variable]), fault);
    }
    return [...faults.values()];
  }

  divergences(entries: ReportEntry[]): LaunchFault[] {
    const { sites, format } = this.context.kernel;
    const faults = new Map<string, LaunchFault>();
    for (const { site, otherSite, first, count, threads, blocks } of entries.filter(
      ({ kind }) => kind === ENTRY.DIVERGENCE,
    )) {
      const accesses = [
        accessAt(sites[site]!, first),
        accessAt(sites[otherSite!]!, {
          ...first,
          ...ownerOf(first.other, format, { between: false, block: first.block, blocks: 1 }),
        }),
      ].sort((a, b) => a.line - b.line);
      const places = accesses.map(({ source, line }) => ({ source, line }));
      const fault: LaunchFault = { id: 'barrier-divergence', places, count, accesses, threads, blocks };
      const key = JSON.stringify(places);
      gather(faults, key, fault);
    }
    return [...faults.values()];
  }

  rounding(entries: ReportEntry[]): LaunchFault[] {
    return entries
      .filter(
        ({ kind, count, additions }) => kind === ENTRY.STALLED_ADDITION && count >= STALLED_SHARE * additions,
      )
      .map((entry) => {
        // Of a double, only the upper word is known.
        const view = new DataView(Uint32Array.of(0, entry.first.other).buffer);
        const value =
          this.#site(entry).float === 'f64'
            ? view.getFloat64(0, true).toPrecision(5)
            : String(view.getFloat32(4, true));
        return { ...this.faultOf('rounding', entry), outOf: entry.additions, value };
      });
  }

  /** A store of NaN or infinity counts where it is still there at the end, and no input had one. */
  async notFinite(entries: ReportEntry[]): Promise<LaunchFault[]> {
    const { memory, kernel } = this.context;
    const stores = entries.filter(({ kind }) => kind === ENTRY.NOT_FINITE);
    if (stores.length === 0) return [];
    this.passes.restore();
    for (const { range, floats } of memory.regions) {
      if (floats.length > 0 && scanFloats(await this.passes.read(range), floats, () => true).count > 0)
        return [];
    }
    await this.passes.run({ kind: 'check' }, {});
    const [meantNaN, meantInfinity] = [NaN, Infinity].map((value) => kernel.dependence.names(value));
    const faults = new Map<Region, LaunchFault>();
    for (const entry of stores) {
      const { float = 'f32', bytes, index } = this.#site(entry);
      const { region } = memory.describe(index, entry.first.place);
      if (!region || faults.has(region)) continue;
      const floats =
        region.floats.length > 0
          ? region.floats
          : [{ type: float, offset: 0, stride: bytes, count: Math.floor(region.range.byteLength / bytes) }];
      const { count, all, offset, value } = scanFloats(
        await this.passes.read(region.range),
        floats,
        (each) => !(Number.isNaN(each) ? meantNaN : meantInfinity),
      );
      if (count === 0) continue;
      faults.set(region, {
        ...this.faultOf('not-finite', entry),
        count,
        outOf: all,
        target: memory.elementAt({
          variable: kernel.probed.shared.length + memory.regions.indexOf(region),
          offset,
        }),
        value: String(value),
      });
    }
    return [...faults.values()];
  }
}

/** `first` is the report of a `check` pass with `firstSettings`, which has just been made. */
export async function judgeLaunch(
  context: CheckContext,
  passes: CheckPasses,
  first: PassReport,
  judged: JudgedBlocks,
): Promise<LaunchVerdict> {
  const check = new LaunchCheck(context, passes);
  const entries = await check.sweeper.sweep({ kind: 'check' }, {}, first);
  const faults = [
    ...check.misalignments(entries),
    ...(await check.badAccesses(entries)),
    ...check.divergences(entries),
    ...(await check.races(entries)),
    ...(await check.notFinite(entries)),
    ...check.rounding(entries),
  ];
  const fromFlow = await flowFaults(context, passes, first, judged, faults);
  const textures = context.kernel.probed.storedTextures.map(
    (name) => `Accesses to the texture ${name} were not checked.`,
  );
  return {
    faults: [...faults, ...fromFlow.faults],
    leftOut: [...textures, ...check.sweeper.leftOut, ...fromFlow.leftOut],
  };
}
