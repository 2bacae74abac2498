/** Settles the drafts of a probed form's sites (draft-sites.ts) once its graph is final, and numbers those that are kept. */
import { entryOf } from '../../profile/collections';
import { indicesIn } from '../../profile/elements';
import { badInput } from '../../profile/errors';
import { formatCount } from '../../profile/format';
import { isFloat, isHalf, SLOT_BYTES, type Site, type Term } from '../../profile/sites';
import { MOST_SITES, probeName, SlotCounter, type LocalVariable, type ValueType } from '../../program/probes';
import type { CodeBuilder } from './builder';
import { draftsWithin, type DraftSite, type DraftTerm } from './draft-sites';
import {
  loopsOf,
  newValue,
  resolved,
  valuesOf,
  word,
  type Region,
  type SsaBlock,
  type SsaGraph,
  type SsaValue,
} from './graph';
import { isAccess, regionOf, type SpaceFinder } from './pointers';
import { slotOf } from './promote';

function marker(kind: 'loop' | 'flush', { place }: Pick<SsaValue, 'place'>): SsaValue {
  return newValue('probe', 'void', [], {
    place,
    site: { kind, numbers: [], source: place?.source, line: place?.line ?? 1 },
  });
}

function originalOf(site: DraftSite): DraftSite {
  return site.repeats ? originalOf(site.repeats) : site;
}

/** The user's name and type for the numbers that a site touches of one of their variables. */
function describeLocal(
  { variable }: Region,
  site: DraftSite,
  offset: number | undefined,
): Partial<DraftSite> {
  if (!variable) return {};
  const { name, element, shape } = variable;
  const subscripts = (within: number): string => {
    const indices = indicesIn(shape, Math.floor(((offset ?? 0) + within) / (element.byteLength || 1)));
    return shape.map((_, at) => `[${offset === undefined ? '…' : indices[at]}]`).join('');
  };
  // Where a vector fills several elements, each number has its own subscripts.
  const spans = site.byteLength! > element.byteLength;
  const declaredAt = (within: number): ValueType['numbers'][number] | undefined => {
    const known = offset !== undefined || element.numbers.length === 1;
    const found =
      known && element.numbers.find((each) => each.offset === ((offset ?? 0) + within) % element.byteLength);
    return found ? { ...found, part: (spans ? subscripts(within) : '') + (found.part ?? '') } : undefined;
  };
  const numbers = site.numbers.map((number) => {
    const declared = declaredAt(number.offset);
    const named = { ...number, ...(declared?.part && { part: declared.part }) };
    if (site.copy && number.type === 'u32' && isHalf(declared?.type))
      return { ...named, upperPart: declaredAt(number.offset + 2)?.part };
    if (!declared || declared.type === 'bool' || SLOT_BYTES[declared.type] !== SLOT_BYTES[number.type])
      return spans ? named : number;
    const retypes = site.copy || !(isFloat(declared.type) || isFloat(number.type));
    return { ...named, type: retypes ? declared.type : number.type };
  });
  return {
    numbers,
    ...(name &&
      site.kind === 'write' && { name: name + (spans ? '' : subscripts(0)), typeName: element.name }),
  };
}

export class SiteTable {
  readonly sites: Site[] = [];
  private readonly addresses = new Map<Region, LocalVariable>();
  private localBytes = 0;
  private readonly numbers = new Map<DraftSite, number>();
  /** The accesses to our headers' own memory. */
  private readonly hidden = new Set<DraftSite | undefined>();
  /** The variable that an access whose index varies lies in, where that is known. */
  private readonly regions = new Map<DraftSite, Region>();

  /** `shared` are the kernel's shared variables, in the order of `ProbedCode.shared`. */
  constructor(
    private readonly graph: SsaGraph,
    private readonly shared: Region[],
    spacesOf: SpaceFinder,
  ) {
    const values = valuesOf(graph);
    const inMemory = new Set<DraftSite>();
    for (const access of values.filter(isAccess)) {
      if (access.site && !inMemory.has(access.site)) this.place(access.site, access.args[0]!, spacesOf);
      inMemory.add(access.site!);
    }
    const drafts = values.flatMap(({ op, site }) => {
      if (site?.repeats) originalOf(site).overtaken ||= site.overtaken;
      if (!site || op === 'load' || op === 'store' || site.repeats || this.hidden.has(site)) return [];
      if (site.local) this.settleLocal(site, site.local.region, site.local.offset);
      // `promote` has made this read a choice between two variables' values, which is not followed.
      else if (site.kind === 'read' && !inMemory.has(site))
        Object.assign(site, { kind: 'get', overtaken: true, replaceable: undefined });
      return site;
    });
    // A pointer whose variable is not known may lead to any that lies in memory.
    for (const { region } of values.flatMap(({ args }) => args))
      if (region?.space === 'local') this.addressOf(region);
    if (drafts.length > 0) this.number(this.neededAmong(drafts));
  }

  /** The thread's own variables. */
  get locals(): LocalVariable[] {
    return Array.from(this.addresses, ([{ address }, local]) => ({
      ...local,
      ...(address && { pointer: address }),
    }));
  }

  private addressOf(region: Region): number {
    return entryOf(this.addresses, region, () => {
      const { variable, byteLength } = region;
      const offset = this.localBytes;
      this.localBytes += 8 * Math.ceil(byteLength / 8);
      return { name: variable?.name ?? '', offset, byteLength };
    }).offset;
  }

  /** For an access that is still in the graph. */
  private place(site: DraftSite, pointer: SsaValue, spacesOf: SpaceFinder): void {
    const region = regionOf(pointer);
    const slot = site.kind === 'update' ? undefined : slotOf(pointer);
    if (region?.name.includes('__gridfold')) this.hidden.add(site);
    else if (slot && slot.offset >= 0 && slot.offset < slot.region.byteLength) site.local = slot;
    else if (region?.space === 'local' && site.kind !== 'update') {
      this.regions.set(site, region);
      site.indexed = { name: region.variable?.name ?? region.name, byteLength: region.byteLength };
      this.settleLocal(site, region);
    } else {
      if (region?.space === 'shared') this.regions.set(site, region);
      site.variable = region?.space === 'shared' ? this.shared.indexOf(region) : undefined;
      site.replaceable &&= spacesOf(pointer).join() !== 'local';
    }
  }

  private settleLocal(site: DraftSite, region: Region, offset?: number): void {
    Object.assign(site, describeLocal(region, site, offset), {
      address: this.addressOf(region) + (offset ?? 0),
    });
    Object.assign(site, {
      kind: site.kind === 'read' ? 'get' : 'set',
      volatile: undefined,
      replaceable: undefined,
      align: undefined,
    });
  }

  /** A read at a fixed place is a `variable` term and no site. A temporary that nothing reads is left out. */
  private neededAmong(drafts: DraftSite[]): Set<DraftSite> {
    const temporaries = new Map<Region, DraftSite[]>();
    const isTemporary = (site: DraftSite): boolean =>
      site.kind === 'set' && !!site.local && !site.name && !site.local.region.address;
    for (const site of drafts.filter(isTemporary))
      entryOf(temporaries, site.local!.region, () => []).push(site);
    const isIdle = (site: DraftSite): boolean =>
      site.kind === 'set' && !site.indexed && site.numbers.length === 0;
    const needed = new Set(
      drafts.filter((site) => !isTemporary(site) && !isIdle(site) && (site.kind !== 'get' || site.indexed)),
    );
    // A pointer that is kept in a variable is not followed, but what it was indexed by has been used.
    for (const site of drafts.filter((each) => isIdle(each) && each.terms?.length))
      needed.add(Object.assign(site, { kind: 'index', name: undefined }));
    for (const { terms, indices } of needed) {
      for (const term of [...draftsWithin(terms), ...draftsWithin(indices)]) {
        const read = 'of' in term && originalOf(term.of);
        if (!read || this.hidden.has(read)) continue;
        if (read.kind !== 'get' || read.overtaken || term.kind === 'bytes') needed.add(read);
        if (read.kind !== 'get' || !read.local) continue;
        const { region, offset } = read.local;
        const overlaps = ({ local, byteLength }: DraftSite): boolean =>
          local!.offset < offset + read.byteLength! && offset < local!.offset + byteLength!;
        for (const site of temporaries.get(region) ?? [])
          if (!isIdle(site) && overlaps(site)) needed.add(site);
      }
    }
    return needed;
  }

  /** A loop's trips each begin with a flush, and so does a wait for another thread. */
  private markLoops(): Map<SsaBlock, SsaValue[]> {
    const around = new Map<SsaBlock, SsaValue[]>();
    for (const { header, body } of loopsOf(this.graph)) {
      const start = marker('loop', header.code.find(({ place }) => place) ?? header);
      header.code.unshift(start);
      for (const block of body) entryOf(around, block, () => []).push(start);
    }
    const order = new Map(this.graph.map((block, at) => [block, at]));
    for (const block of this.graph) {
      block.code = block.code.flatMap((value) =>
        value.op === 'yield' ? [marker('flush', value), value] : value,
      );
      const reentered = block.predecessors.some((from) => order.get(from)! >= order.get(block)!);
      if (reentered && block.code[0]?.site?.kind !== 'loop') block.code.unshift(marker('flush', block));
    }
    return around;
  }

  private number(needed: Set<DraftSite>): void {
    const around = this.markLoops();
    const slots = new SlotCounter();
    const depths = new Map<SsaBlock, number>();
    const kept: {
      draft: DraftSite;
      loop?: DraftSite;
      of?: DraftSite;
      slot: Pick<Site, 'slot' | 'flushes'>;
    }[] = [];
    for (const block of this.graph) {
      slots.depth = Math.max(0, ...block.predecessors.map((from) => depths.get(from) ?? 0));
      let counter: DraftSite | undefined;
      for (const value of block.code) {
        const { site, op } = value;
        if (
          !site ||
          op === 'load' ||
          op === 'store' ||
          !(needed.has(site) || site.kind === 'loop' || site.kind === 'flush')
        )
          continue;
        // The statements of one block all run equally often.
        if (site.kind === 'line' && counter) counter.statements!.push(...site.statements!);
        else {
          if (site.kind === 'line') counter = site;
          const loop = around.get(block)?.findLast((start) => start !== value)?.site;
          for (const draft of [site, ...(site.outcome ? [site.outcome] : [])]) {
            this.numbers.set(draft, kept.length);
            kept.push({ draft, loop, of: draft === site ? undefined : site, slot: slots.next(draft) });
          }
        }
      }
      depths.set(block, slots.depth);
    }
    if (kept.length > MOST_SITES)
      throw badInput(
        `With its calls written out, a kernel has more than the ${formatCount(MOST_SITES)} steps that can be followed.`,
      );
    for (const { draft, loop, of, slot } of kept) {
      const links = {
        terms: this.termsOf(draft.terms),
        indices: this.termsOf(draft.indices),
        loop: this.numbers.get(loop!),
        of: this.numbers.get(of!),
      };
      const site = {
        ...draft,
        ...slot,
        ...links,
        outcome: undefined,
        local: undefined,
        overtaken: undefined,
        repeats: undefined,
      };
      this.sites.push(
        Object.fromEntries(
          Object.entries(site).filter(([, field]) => field !== undefined),
        ) as unknown as Site,
      );
    }
  }

  private termsOf(drafts: DraftTerm[] | undefined): Term[] | undefined {
    return drafts?.map((draft) => this.termOf(draft));
  }

  private termOf(draft: DraftTerm): Term {
    if (draft.kind === 'operation') return { ...draft, operands: this.termsOf(draft.operands)! };
    if (!('of' in draft)) return draft;
    const site = this.numbers.get(originalOf(draft.of));
    if (site === undefined) {
      const { address, numbers } = originalOf(draft.of);
      return address !== undefined && numbers[0]
        ? { kind: 'variable', type: numbers[0].type, address }
        : { kind: 'given', name: 'a vote' };
    }
    if (draft.kind === 'choice')
      return { kind: 'choice', site, part: 0, operands: this.termsOf(draft.operands)! };
    return draft.kind === 'bytes' ? { kind: 'bytes', site } : { kind: 'result', site, part: 0 };
  }

  numberOf(site: DraftSite | undefined): number | undefined {
    return site && this.numbers.get(site);
  }

  /** The place of an access, as its probe takes it. */
  placeOf(code: CodeBuilder, site: DraftSite, pointer: SsaValue, origin: SsaValue): SsaValue[] {
    const region = this.regions.get(site);
    return region ? [code.binary('sub', pointer, region.address!)] : site.local ? [] : [pointer, origin];
  }

  /** Calls a site's probe, if the site is kept. */
  call(
    code: CodeBuilder,
    site: DraftSite | undefined,
    place: SsaValue[] = [],
    values: SsaValue[] = [],
  ): void {
    const number = this.numberOf(site);
    if (number === undefined) return;
    const words = values.flatMap((value) =>
      code.split(resolved(value), 4).map((part) => code.convert(part, 'i32')),
    );
    const filled = (given: SsaValue[], count: number): SsaValue[] =>
      Array.from({ length: count }, (_, at) => given[at] ?? word(0));
    code.effect(
      `${probeName(number)}(vec3u($0, $1, $2), vec4u($3, $4, $5, $6))`,
      'void',
      ...filled(place, 3),
      ...filled(words, 4),
    );
  }
}
