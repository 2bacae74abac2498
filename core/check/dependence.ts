/** What the sites' terms say of a kernel before it runs: which reads each value may come from, and how they are used. */
import { entryOf } from '../profile/collections';
import {
  isAccess,
  isFloat,
  loopsAround,
  SLOT_BYTES,
  termsWithin,
  type Site,
  type Term,
} from '../profile/sites';

/** The bits of a float's infinities and of its usual NaN, as constants of either sign's integer. */
const BITS = { infinity: ['2139095040', '4286578688', '-8388608'], nan: ['2143289344'] };

/** Operations that let a value matter even where a few other values would give the same result. */
const PICKS = /^(?:[<>]=?|[=!]=|max|min|clamp|step|isnan)$/;

export class Dependence {
  private readonly definitions: number[];
  private readonly sources = new Map<number, Set<number>>();

  constructor(private readonly sites: Site[]) {
    this.definitions = sites.flatMap(({ kind }, index) => (kind === 'set' ? index : []));
  }

  /** The sites that terms name outright. With `throughNames`, also those that may have defined the variables in them. */
  private named(terms: Term[] | undefined, throughNames: boolean): number[] {
    return termsWithin(terms).flatMap((term) => {
      if (term.kind === 'result' || term.kind === 'bytes') return term.site;
      if (term.kind !== 'variable') return [];
      return this.defining(term.address, SLOT_BYTES[term.type]).filter(
        (site) => throughNames || !this.sites[site]!.name,
      );
    });
  }

  private defining(from: number, byteLength: number): number[] {
    return this.definitions.filter((site) => {
      const { address = 0, indexed, byteLength: own = 0 } = this.sites[site]!;
      return address < from + byteLength && from < address + (indexed?.byteLength ?? own);
    });
  }

  /** The reads that may reach some terms through the thread's variables; or, without `throughNames`, within one statement. */
  private readsIn(terms: Term[] | undefined, throughNames: boolean): Set<number> {
    const reached = new Set(this.named(terms, throughNames));
    for (const index of reached) {
      const { kind, terms: own, address, indexed, byteLength = 0 } = this.sites[index]!;
      if (kind === 'set') for (const site of this.named(own, throughNames)) reached.add(site);
      if (kind === 'get' && throughNames)
        for (const site of this.defining(address ?? -1, indexed?.byteLength ?? byteLength)) reached.add(site);
    }
    return reached;
  }

  /** Whether the value that one site reads may go into what another stores or tests. */
  feeds(read: number, site: number): boolean {
    return entryOf(this.sources, site, () => this.readsIn(this.sites[site]!.terms, true)).has(read);
  }

  /** Whether a read and a write are the two halves of one statement, such as `x[i] += y`. */
  updates(read: number, write: number): boolean {
    return this.readsIn(this.sites[write]!.terms, false).has(read);
  }

  /** Whether its own statement compares what a site reads, or anything prints it. */
  isComparedOrPrinted(read: number): boolean {
    return this.sites.some(({ kind, terms }, site) => {
      if (kind === 'output') return this.feeds(read, site);
      const picks =
        kind === 'branch'
          ? terms
          : termsWithin(terms).filter((term) => term.kind === 'operation' && PICKS.test(term.operator));
      return picks !== undefined && picks.length > 0 && this.readsIn(picks, false).has(read);
    });
  }

  /**
   * `old = *p` before a loop around `atomicCAS(p, old, …)`, and `if (v > *p) atomicMax(p, v)`, read without an atomic on
   * purpose: the atomic that follows corrects a stale value.
   */
  isGuess(read: number): boolean {
    const { sites } = this;
    const { byteLength, variable } = sites[read]!;
    return sites.some((site, update) => {
      if (
        site.kind !== 'update' ||
        site.byteLength !== byteLength ||
        site.variable !== variable ||
        update < read
      )
        return false;
      if (site.operation === 'compare-exchange' && this.readsIn(site.terms?.slice(1), true).has(read))
        return true;
      const between = sites.slice(read + 1, update);
      const tested = between.some(({ kind }, at) => kind === 'branch' && this.feeds(read, read + 1 + at));
      return (
        /^(?:min|max|compare)/.test(site.operation!) &&
        tested &&
        !between.some(({ kind }) => kind === 'barrier') &&
        !this.feeds(read, update)
      );
    });
  }

  /** Whether a site lies in a loop whose body has no barrier. */
  inLoopWithoutBarrier(site: number): boolean {
    const { loop } = this.sites[site]!;
    return (
      loop !== undefined &&
      !this.sites.some(
        ({ kind }, other) => kind === 'barrier' && loopsAround(this.sites, other).includes(loop),
      )
    );
  }

  /** The barriers that a thread may pass between two accesses: those between them in the source, or in a loop of both. */
  barriersBetween(first: number, second: number): Site[] {
    const { sites } = this;
    const common = loopsAround(sites, first).find((loop) => loopsAround(sites, second).includes(loop));
    const isBetween = (index: number): boolean =>
      (index > Math.min(first, second) && index < Math.max(first, second)) ||
      (common !== undefined && loopsAround(sites, index).includes(common));
    return sites.filter(({ orders }, index) => orders && isBetween(index));
  }

  /** A kernel that names infinity or NaN may store it on purpose, as a distance not yet known. */
  names(value: number): boolean {
    const terms = this.sites.flatMap((site) => termsWithin(site.terms));
    const own = Number.isNaN(value) ? ['NaN', ...BITS.nan] : ['Infinity', '-Infinity', ...BITS.infinity];
    const isNaNBits = (term: Term): boolean =>
      term.kind === 'operation' &&
      isFloat(term.type) &&
      /^(?:bitcast|.*_as_.*)$/.test(term.operator) &&
      term.operands.some(
        (each) => each.kind === 'constant' && /^(?:2147483647|4294967295|-1)$/.test(each.text),
      );
    return terms.some(
      (term) =>
        (term.kind === 'constant' && own.includes(term.text)) || (Number.isNaN(value) && isNaNBits(term)),
    );
  }

  /** Whether a block may fold values: through shared memory, by shuffles, or in place in global memory. */
  get mayFold(): boolean {
    const { sites } = this;
    const stores = sites.filter((site) => isAccess(site) && site.kind !== 'read');
    return (
      stores.length > 0 &&
      sites.some(
        ({ kind, gathers, volatile }) =>
          kind === 'barrier' || gathers === 'one' || volatile || kind === 'warp',
      )
    );
  }
}
