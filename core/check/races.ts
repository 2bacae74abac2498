/** Turns the report's races into faults: one for each pair of lines, with the cause where it can be told. */
import type { LaunchMemory } from '../observe/kernel';
import type { Fault, FaultAccess, FaultCause, IdRange } from '../profile/faults';
import type { CheckedKernel } from './kernel';
import { ENTRY, ownerOf } from './layout';
import { isRace } from './passes';
import type { CheckSite } from './probes';
import type { ReportEntry } from './report';

export type LaunchFault = Omit<Fault, 'launch'>;

export interface LaunchVerdict {
  faults: LaunchFault[];
  leftOut: string[];
}

export interface CheckContext {
  kernel: CheckedKernel;
  memory: LaunchMemory;
  blocks: number;
}

export function accessAt(
  { kind, atomic, source, line }: CheckSite,
  who: Pick<FaultAccess, 'block' | 'thread' | 'interval'>,
): FaultAccess {
  const { block, thread, interval } = who;
  return {
    kind,
    atomic: atomic || undefined,
    source,
    line,
    block,
    thread,
    interval,
  };
}

function otherSiteOf({ otherSite }: ReportEntry, { sites }: CheckedKernel): CheckSite {
  return sites[otherSite!]!;
}

export function isBetweenWrites(entry: ReportEntry, kernel: CheckedKernel): boolean {
  return kernel.sites[entry.site]!.kind === 'write' && otherSiteOf(entry, kernel).kind === 'write';
}

/** Adds a fault's cases to those with the same key, whose first case stands for all. */
export function gather(faults: Map<string, LaunchFault>, key: string, fault: LaunchFault): void {
  const known = faults.get(key);
  const joined = (a?: IdRange, b?: IdRange): IdRange | undefined =>
    a && b && [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
  faults.set(
    key,
    known
      ? {
          ...known,
          count: known.count + fault.count,
          threads: joined(known.threads, fault.threads),
          blocks: joined(known.blocks, fault.blocks),
        }
      : fault,
  );
}

/** Whether a write stores what it has made of a read that it races with, as `total += x` does. */
export function isUpdate(write: CheckSite, races: ReportEntry[], kernel: CheckedKernel): boolean {
  return races.some((entry) => {
    const sides = [kernel.sites[entry.site]!, otherSiteOf(entry, kernel)];
    return (
      sides.includes(write) &&
      sides.some(({ kind, index }) => kind === 'read' && kernel.dependence.feeds(index, write.index))
    );
  });
}

function causeOf(
  entry: ReportEntry,
  [write, other]: [CheckSite, CheckSite],
  all: ReportEntry[],
  { kernel, memory }: CheckContext,
): FaultCause | undefined {
  const { dependence } = kernel;
  const overwritten = all.some(
    (each) =>
      isBetweenWrites(each, kernel) && kernel.sites[each.site] === write && each.otherSite === each.site,
  );
  if (overwritten && (write.atomic || isUpdate(write, all, kernel))) return 'plain-update';
  if (write.component && other.component) return 'vector-component';
  if (entry.kind === ENTRY.RACE_BETWEEN_BLOCKS) return 'between-blocks';
  const space = memory.describe(kernel.sites[entry.site]!.index, entry.first.place).target?.space;
  const apart = write !== other && !dependence.updates(other.index, write.index);
  if (apart && dependence.barriersBetween(write.index, other.index).some(({ orders }) => orders !== space))
    return 'wrong-barrier';
  return other.kind === 'read' && [write, other].every(({ index }) => dependence.inLoopWithoutBarrier(index))
    ? 'loop-without-barrier'
    : undefined;
}

/** `differing` holds the entries of a pass that compared what racing writes stored, where one was made. */
export function raceFaults(
  entries: ReportEntry[],
  differing: ReportEntry[] | undefined,
  context: CheckContext,
): LaunchFault[] {
  const { kernel, memory } = context;
  const races = entries.filter(isRace);
  const sitesOf = (entry: ReportEntry): CheckSite[] => [
    kernel.sites[entry.site]!,
    otherSiteOf(entry, kernel),
  ];
  // A pass within blocks cannot tell their stamps apart, so where blocks race it may blame the wrong threads.
  const amongBlocks = new Set(
    races
      .filter(({ kind }) => kind === ENTRY.RACE_BETWEEN_BLOCKS)
      .flatMap(sitesOf)
      .filter(({ kind }) => kind !== 'read'),
  );
  const isSure = (entry: ReportEntry): boolean =>
    entry.kind === ENTRY.RACE_BETWEEN_BLOCKS || !sitesOf(entry).some((site) => amongBlocks.has(site));
  const isDiscarded = (entry: ReportEntry): boolean => sitesOf(entry).some(({ discarded }) => discarded);
  const alsoRead = (site: CheckSite): boolean =>
    races.some(
      (each) =>
        sitesOf(each).includes(site) &&
        sitesOf(each).some(({ kind }) => kind !== 'write') &&
        !isDiscarded(each),
    );
  const differs = (site: CheckSite, { kind }: ReportEntry): boolean =>
    differing?.some(
      (each) =>
        kernel.sites[each.site] === site &&
        (kind === ENTRY.RACE_BETWEEN_BLOCKS || each.kind === ENTRY.DIFFERENT_IN_BLOCK),
    ) ?? true;

  const faults = new Map<string, LaunchFault>();
  for (const entry of races.filter(isSure)) {
    const { first, count, kind } = entry;
    const { target } = memory.describe(kernel.sites[entry.site]!.index, first.place);
    const between = kind === ENTRY.RACE_BETWEEN_BLOCKS;
    const owner = ownerOf(first.other, kernel.format, {
      between,
      block: first.block,
      blocks: context.blocks,
    });
    const sides = sitesOf(entry)
      .map((site, at) => ({
        site,
        who: at === 0 ? first : owner && { ...owner, interval: between ? undefined : first.interval },
      }))
      .sort(
        (a, b) =>
          Number(a.site.kind === 'read') - Number(b.site.kind === 'read') ||
          a.site.line - b.site.line ||
          (a.who && b.who ? a.who.block - b.who.block || a.who.thread - b.who.thread : 0),
      );
    const sites = sides.map(({ site }) => site);
    const accesses = sides.flatMap(({ site, who }) => (who ? [accessAt(site, who)] : []));
    const sameValue =
      isBetweenWrites(entry, kernel) && !sites.some((site) => differs(site, entry) || alsoRead(site));
    const fault: LaunchFault = {
      id: target?.space === 'workgroup' ? 'race' : 'global-race',
      places: sites.map(({ source, line }) => ({ source, line })),
      count,
      target,
      accesses,
      threads: [
        Math.min(entry.threads[0], ...accesses.map(({ thread }) => thread)),
        Math.max(entry.threads[1], ...accesses.map(({ thread }) => thread)),
      ],
      blocks: [
        Math.min(entry.blocks[0], ...accesses.map(({ block }) => block)),
        Math.max(entry.blocks[1], ...accesses.map(({ block }) => block)),
      ],
      cause: causeOf(entry, sites as [CheckSite, CheckSite], races, context),
      harmless: isDiscarded(entry) ? 'discarded' : sameValue ? 'same-value' : undefined,
    };
    const key = JSON.stringify([
      target?.variable,
      fault.places,
      sites.map((site) => site.kind),
      between,
      fault.harmless,
    ]);
    gather(faults, key, fault);
  }
  return [...faults.values()];
}
