/** The graph of a kernel while it is being made: its blocks, its variables, and accesses to memory. */
import type { Site, SlotType } from '../../profile/sites';
import type { DeviceRefusal } from '../abi';
import type { CodePlace } from '../ir/debug';
import { CodeBuilder } from './builder';
import { draftsWithin, type DraftSite, type DraftTerm } from './draft-sites';
import {
  integerOfSize,
  link,
  newBlock,
  newValue,
  sizeOf,
  word,
  type Region,
  type SsaBlock,
  type SsaGraph,
  type SsaType,
  type SsaValue,
} from './graph';
import { slotOf } from './promote';

/** A longer copy is a loop. */
const MAX_UNROLLED_PARTS = 256;

/** NVIDIA's widest access. */
const MAX_ACCESS_BYTES = 16;

export interface AccessOptions {
  align?: number;
  volatile?: boolean;
  /** For the probed form. A pointer is no `number`, and its `term` lists what it was indexed by. */
  number?: SlotType;
  term?: DraftTerm;
  /** What the address was indexed by. */
  indices?: DraftTerm[];
}

function partOf(part: number, bytes: number): Partial<SsaValue> {
  return bytes === MAX_ACCESS_BYTES ? { part } : {};
}

export class Expansion extends CodeBuilder {
  block = newBlock();
  readonly graph: SsaGraph = [this.block];
  readonly refusals: DeviceRefusal[] = [];
  /** The function of our own headers that the user's line called, while it is being inlined. */
  operation?: string;
  /** Set within a function of our headers that counts as one operation, and so has no sites. */
  quiet = false;
  /** The term of each value that a site gave. */
  readonly results = new Map<SsaValue, DraftTerm>();
  /** The variable of each store so far, where that is plain; and for each read, its own and how many came before it. */
  private readonly stores: (Region | undefined)[] = [];
  private readonly reads = new Map<DraftSite, { region?: Region; after: number }>();
  /** How many barriers the thread has passed. */
  readonly barriers = this.slot('barriers', 4);

  constructor(
    private readonly probed: boolean,
    public override place: CodePlace,
  ) {
    super();
    this.code = this.block.code;
  }

  refuse(message: string): void {
    this.refusals.push({ severity: 'error', message, ...this.place, length: 1 });
  }

  /** Only the probed form has sites. */
  site(facts: Omit<DraftSite, 'line' | 'numbers'> & Partial<Pick<Site, 'numbers'>>): DraftSite | undefined {
    if (!this.probed || this.quiet) return undefined;
    for (const term of draftsWithin(facts.terms)) {
      const read = 'of' in term && this.reads.get(term.of);
      const mayAlias = (region?: Region): boolean =>
        !!read && (!region || !read.region || region === read.region);
      if (read && this.stores.slice(read.after).some(mayAlias)) term.of.overtaken = true;
    }
    return { numbers: [], ...facts, source: this.place.source, line: this.place.line };
  }

  probe(site: DraftSite | undefined, values: SsaValue[] = []): void {
    if (site) this.add('probe', 'void', site.numbers.length > 0 ? values : [], { site });
  }

  newBlock(): SsaBlock {
    this.graph.push(newBlock());
    return this.graph.at(-1)!;
  }

  enter(block: SsaBlock): void {
    this.block = block;
    this.code = block.code;
  }

  jump(to: SsaBlock): void {
    link(this.block, to);
  }

  branch(condition: SsaValue, yes: SsaBlock, no: SsaBlock): void {
    if (yes !== no) {
      Object.assign(this.block, { condition, place: this.place });
      link(this.block, yes);
    }
    link(this.block, no);
  }

  /** A switch, as a binary search. */
  choose(value: SsaValue, cases: { value: SsaValue; target: SsaBlock }[], otherwise: SsaBlock): void {
    const sorted = cases.toSorted((a, b) => Number(a.value.bits! - b.value.bits!));
    if (sorted.length === 0) return this.jump(otherwise);
    const half = sorted.length > 3 ? sorted.length >> 1 : 0;
    const [first, rest] = [half ? this.newBlock() : sorted[0]!.target, this.newBlock()];
    this.branch(this.pure(half ? 'ult' : 'eq', 'i1', [value, sorted[half]!.value]), first, rest);
    this.enter(rest);
    this.choose(value, sorted.slice(half || 1), otherwise);
    if (!half) return;
    this.enter(first);
    this.choose(value, sorted.slice(0, half), otherwise);
  }

  /** Ends the thread. Whatever follows is in a block that nothing reaches. */
  stop(fault: number): void {
    this.add('fault', 'void', [word(fault)]);
    this.enter(this.newBlock());
  }

  /** A pointer to a new local variable. */
  slot(name: string, byteLength: number, align = 8): SsaValue {
    return newValue('address', 'i32', [], { region: { space: 'local', name, byteLength, align } });
  }

  at(pointer: SsaValue, bytes: SsaValue | number): SsaValue {
    return this.binary('offset', pointer, bytes);
  }

  private loadParts(pointer: SsaValue, bytes: number, size: number, rest: Partial<SsaValue>): SsaValue[] {
    return Array.from({ length: bytes / size }, (_, i) =>
      this.add('load', integerOfSize(size), [this.at(pointer, i * size)], { ...rest, ...partOf(i, bytes) }),
    );
  }

  private storeParts(pointer: SsaValue, parts: SsaValue[], rest: Partial<SsaValue>): void {
    parts.forEach((part, i) =>
      this.add('store', 'void', [this.at(pointer, i * sizeOf(part.type)), part], {
        ...rest,
        ...partOf(i, parts.length * sizeOf(part.type)),
      }),
    );
  }

  private accessSite(
    kind: 'read' | 'write',
    pointer: SsaValue,
    facts: Partial<DraftSite>,
    { volatile, indices }: AccessOptions,
  ): DraftSite | undefined {
    const region = slotOf(pointer)?.region;
    // A probe would keep `std::min` and its like from becoming a choice between two values.
    const idle = region && facts.numbers?.length === 0 && !facts.terms?.length;
    const site = idle
      ? undefined
      : this.site({ kind, ...facts, ...(volatile && { volatile }), ...(indices?.length && { indices }) });
    if (site && kind === 'read') this.reads.set(site, { region, after: this.stores.length });
    if (site && kind === 'write') this.stores.push(region);
    return site;
  }

  /** A member of a packed struct may straddle words, and so goes in parts. */
  load(pointer: SsaValue, type: SsaType, options: AccessOptions = {}): SsaValue {
    const { align = 4, volatile, number } = options;
    const [byteLength, numbers] = [sizeOf(type), number ? [{ type: number, offset: 0 }] : []];
    const whole = align >= Math.min(4, byteLength);
    const facts = {
      byteLength,
      align: Math.min(options.align ?? 1, byteLength),
      numbers,
      replaceable: whole && !!number,
    };
    const site = this.accessSite('read', pointer, facts, options);
    const value = whole
      ? this.add('load', type, [pointer], { volatile, site })
      : this.join(this.loadParts(pointer, byteLength, align, { volatile, site }), type);
    this.probe(site, [value]);
    if (site && number) this.results.set(value, { kind: 'result', of: site });
    return value;
  }

  /** Gives the term of what was stored. */
  store(pointer: SsaValue, value: SsaValue, options: AccessOptions = {}): DraftTerm | undefined {
    const { align = 4, volatile, number, term } = options;
    const [byteLength, numbers] = [sizeOf(value.type), number ? [{ type: number, offset: 0 }] : []];
    const terms = number ? term && [term] : term && 'operands' in term ? term.operands : undefined;
    const site = this.accessSite(
      'write',
      pointer,
      { byteLength, align: Math.min(options.align ?? 1, byteLength), numbers, terms },
      options,
    );
    this.probe(site, [value]);
    this.storeParts(pointer, align >= Math.min(4, byteLength) ? [value] : this.split(value, align), {
      volatile,
      site,
    });
    return site && number && { kind: 'result', of: site };
  }

  /** Calls `step` for each aligned run of `length` bytes, with its offset and length. */
  private eachRun(length: SsaValue, align: number, step: (offset: SsaValue, bytes: number) => void): void {
    const known = Number(length.bits ?? 1) | align | MAX_ACCESS_BYTES;
    const bytes = known & -known;
    if (length.op === 'constant' && Number(length.bits) <= MAX_UNROLLED_PARTS * Math.min(4, bytes)) {
      for (let offset = 0; offset < Number(length.bits); offset += bytes) step(word(offset), bytes);
      return;
    }
    const counter = this.slot('run', 4);
    const [test, body, after] = [this.newBlock(), this.newBlock(), this.newBlock()];
    this.store(counter, word(0));
    this.jump(test);
    this.enter(test);
    const run = this.load(counter, 'i32');
    this.branch(this.pure('ult', 'i1', [run, this.binary('udiv', length, bytes)]), body, after);
    this.enter(body);
    step(this.binary('mul', run, bytes), bytes);
    this.store(counter, this.binary('add', run, 1));
    this.jump(test);
    this.enter(after);
  }

  /** The facts of a run of bytes that is moved as words. */
  private runOf(byteLength: number, { number = 'u16' }: AccessOptions): Partial<DraftSite> {
    const type = byteLength >= 4 ? 'u32' : byteLength === 2 ? number : 'u8';
    const numbers = Array.from(
      { length: Math.ceil(byteLength / 4) },
      (_, at) => ({ type, offset: 4 * at }) as const,
    );
    return { byteLength, align: byteLength, numbers, copy: true };
  }

  private storeRun(
    to: SsaValue,
    parts: SsaValue[],
    term: DraftTerm | undefined,
    options: AccessOptions,
  ): void {
    const facts = { ...this.runOf(parts.length * sizeOf(parts[0]!.type), options), terms: term && [term] };
    const site = this.accessSite('write', to, facts, options);
    this.probe(site, parts);
    this.storeParts(to, parts, { volatile: options.volatile, site });
  }

  copy(to: SsaValue, from: SsaValue, length: SsaValue, options: AccessOptions): void {
    this.eachRun(length, options.align ?? 1, (offset, bytes) => {
      const source = this.at(from, offset);
      const site = this.accessSite('read', source, this.runOf(bytes, options), options);
      const parts = this.loadParts(source, bytes, Math.min(4, bytes), { volatile: options.volatile, site });
      this.probe(site, parts);
      this.storeRun(this.at(to, offset), parts, site && { kind: 'bytes', of: site }, options);
    });
  }

  fill(to: SsaValue, byte: SsaValue, length: SsaValue, options: AccessOptions): void {
    const repeated = this.binary('mul', this.convert(byte, 'i32'), 0x0101_0101);
    const term: DraftTerm =
      byte.bits === 0n ? { kind: 'constant', text: '0' } : { kind: 'given', name: 'memset()' };
    this.eachRun(length, options.align ?? 1, (offset, bytes) => {
      const part = this.convert(repeated, integerOfSize(Math.min(4, bytes)));
      this.storeRun(this.at(to, offset), Array<SsaValue>(Math.ceil(bytes / 4)).fill(part), term, options);
    });
  }
}
