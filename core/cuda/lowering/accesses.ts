/** Rewrites loads, stores and atomics on pointers as WGSL on words, with their probes. */
import { WARP_SIZE, type LoweringTarget } from '../abi';
import { atomicResult, atomicTemplate, needsLocks, type AtomicKind } from './atomics';
import type { CodeBuilder } from './builder';
import type { DraftSite } from './draft-sites';
import {
  hasEffect,
  keyOf,
  sizeOf,
  valuesOf,
  word,
  type MemorySpace,
  type SsaGraph,
  type SsaValue,
} from './graph';
import type { KernelMemory } from './memory';
import { isAccess, PointerShadows } from './pointers';
import { queuedAddition } from './queued-sums';
import type { SiteTable } from './site-table';

export interface AccessContext {
  memory: KernelMemory;
  sites: SiteTable;
  spacesOf(pointer: SsaValue): MemorySpace[];
  subgroupSize?: LoweringTarget['subgroupSize'];
  /** The atomic additions that are left to the epilogue, each with the number of its queue. */
  queued: Map<SsaValue, number>;
}

interface Target {
  spaces: MemorySpace[];
  /** The word's index where there is one space, and else the pointer. */
  at: SsaValue;
}

export class AccessLowering {
  private readonly targets = new Map<SsaValue, Target>();
  /** Where each site's access begins, and that pointer's origin. */
  private readonly pointers = new Map<DraftSite, [SsaValue, SsaValue]>();
  private readonly carries: boolean;
  /** It moves quads, and stores nothing less in the heap. */
  readonly movesQuads: boolean;
  /** For a load of one word of a quad, the first load of that quad since the last effect. */
  private readonly firstLoads = new Map<SsaValue, SsaValue>();
  private readonly quadsRead = new Map<SsaValue, SsaValue>();
  /** The words of the quad that is being stored. */
  private readonly stored: SsaValue[] = [];

  constructor(
    graph: SsaGraph,
    private readonly context: AccessContext,
  ) {
    const values = valuesOf(graph);
    this.carries = !needsLocks(values);
    const shadows = new PointerShadows(graph);
    for (const value of values.filter(isAccess)) {
      const pointer = value.args[0]!;
      let spaces = context.spacesOf(pointer);
      if (value.op === 'atomic')
        spaces = [...new Set(spaces.map((space) => (space === 'local' ? 'heap' : space)))];
      const isPart = value.op === 'store' && sizeOf(value.args[1]!.type) < 4;
      for (const space of spaces)
        if (space !== 'local' && (isPart || value.volatile || value.op === 'atomic'))
          context.memory.atomic.add(space);
      this.targets.set(value, {
        spaces,
        at: spaces.length === 1 ? shadows.word(pointer, spaces[0]!) : pointer,
      });
      if (value.site && !this.pointers.has(value.site))
        this.pointers.set(value.site, [pointer, shadows.origin(pointer)]);
    }
    shadows.insert();
    const inHeap = values.filter((value) => this.spacesOf(value).includes('heap'));
    this.movesQuads =
      inHeap.some((value) => this.isOfQuad(value)) &&
      inHeap.every((value) => value.op === 'load' || this.isOfQuad(value));
    for (const { code } of this.movesQuads ? graph : []) {
      const loads = new Map<string, SsaValue>();
      for (const value of code) {
        if (hasEffect(value)) loads.clear();
        else if (this.isOfQuad(value)) {
          const pointer = value.args[0]!;
          const [base, bytes] =
            pointer.op === 'offset' && pointer.args[1]!.bits ? pointer.args : [pointer, word(0)];
          const key = `${keyOf(base!)} ${(Number(bytes!.bits) - 4 * value.part!) | 0}`;
          if (!loads.has(key)) loads.set(key, value);
          this.firstLoads.set(value, loads.get(key)!);
        }
      }
    }
  }

  private isOfQuad(access: SsaValue): boolean {
    return access.part !== undefined && !access.site && this.spacesOf(access).join() === 'heap';
  }

  private moveQuad(code: CodeBuilder, access: SsaValue, { at }: Target): SsaValue | undefined {
    const { op, part, args } = access;
    const index = code.binary('lshr', code.binary('add', at, -part!), 2);
    if (op === 'store') {
      if (this.stored.push(args[1]!) < 4) return undefined;
      return void code.effect(`heap[$0] = vec4u($1, $2, $3, $4)`, 'void', index, ...this.stored.splice(0));
    }
    const first = this.firstLoads.get(access)!;
    if (first === access) this.quadsRead.set(first, code.add('read', 'quad', [index], { wgsl: 'heap[$0]' }));
    return code.add('read', 'i32', [this.quadsRead.get(first)!], { wgsl: `$0[${part}]` });
  }

  spacesOf(access: SsaValue): MemorySpace[] {
    return this.targets.get(access)?.spaces ?? [];
  }

  /** Gives what stands for the access's result. */
  lower(code: CodeBuilder, access: SsaValue): SsaValue | undefined {
    const target = this.targets.get(access)!;
    if (this.context.memory.inQuads && this.isOfQuad(access)) return this.moveQuad(code, access, target);
    if (access.op === 'atomic') return this.atomic(code, access, target);
    return access.op === 'load' ? this.load(code, access, target) : this.store(code, access, target);
  }

  /** Calls a site's probe, with its place if it has one. */
  probe(code: CodeBuilder, site: DraftSite | undefined, values: SsaValue[]): void {
    const { sites } = this.context;
    const pointers = site && this.pointers.get(site);
    sites.call(code, site, pointers && sites.placeOf(code, site, ...pointers), values);
  }

  /** The words that a load gives. Its probe must have run before it can replace them. */
  private loaded(code: CodeBuilder, { site }: SsaValue, words: SsaValue[]): SsaValue[] {
    const number = this.context.sites.numberOf(site);
    if (number === undefined || !site!.replaceable) return words;
    this.probe(code, site, words);
    return words.map((bits) => code.effect(`probe_loaded${number}`, 'i32', bits));
  }

  private wordOf(code: CodeBuilder, { spaces, at }: Target, index: number): SsaValue {
    const [space, other] = spaces;
    if (other) return code.binary('add', at, 4 * index);
    const position = code.binary('add', at, index);
    return space === 'heap' ? position : code.binary('index', position, this.context.memory.words[space!]);
  }

  private template(
    { spaces }: Target,
    name: string,
    operands: string[],
    result: string | undefined,
    of: (space: MemorySpace) => string,
  ): string {
    return spaces.length === 1
      ? of(spaces[0]!)
      : this.context.memory.anywhere(name, spaces, operands, result, of);
  }

  /** Where in its word a value of one or two bytes begins. */
  private shiftOf(code: CodeBuilder, { args }: SsaValue): SsaValue {
    return code.binary('mul', code.binary('and', args[0]!, 3), 8);
  }

  private load(code: CodeBuilder, access: SsaValue, target: Target): SsaValue {
    const { type, volatile } = access;
    const text = this.template(target, 'load', [], 'u32', (space) => this.context.memory.load(space));
    // An index that varies would take a local array out of registers.
    const predicable = !volatile && !target.spaces.includes('local');
    const read = (index: number): SsaValue =>
      code.add('read', 'i32', [this.wordOf(code, target, index)], { wgsl: text, volatile, predicable });
    if (sizeOf(type) >= 4)
      return code.join(this.loaded(code, access, (type === 'i64' ? [0, 1] : [0]).map(read)), type);
    const part = code.convert(code.binary('lshr', read(0), this.shiftOf(code, access)), type);
    return code.convert(this.loaded(code, access, [code.convert(part, 'i32')])[0]!, type);
  }

  private store(code: CodeBuilder, access: SsaValue, target: Target): undefined {
    const { memory, subgroupSize: { min, max: lanes } = { min: 0, max: Infinity } } = this.context;
    const value = access.args[1]!;
    const size = sizeOf(value.type);
    if (size >= 4) {
      const text = this.template(target, 'store', ['u32'], undefined, (space) => memory.store(space));
      code
        .split(value, 4)
        .forEach((bits, index) => code.effect(text, 'void', this.wordOf(code, target, index), bits));
      return;
    }
    const text = this.template(target, 'store_part', ['u32', 'u32'], undefined, (space) =>
      memory.storePart(space),
    );
    const shift = this.shiftOf(code, access);
    const mask = code.binary('shl', word(2 ** (8 * size) - 1), shift);
    const bits = code.binary('and', code.binary('shl', code.convert(value, 'i32'), shift), mask);
    const operands = [this.wordOf(code, target, 0), mask, bits];
    if (
      min === lanes &&
      lanes <= WARP_SIZE &&
      !access.site &&
      !memory.fenced &&
      target.spaces.join() === 'heap'
    )
      code.effect(memory.storeTogether(size, lanes), 'void', ...operands, access.args[0]!);
    else code.effect(text, 'void', ...operands);
  }

  private atomic(code: CodeBuilder, access: SsaValue, target: Target): SsaValue {
    const { memory, sites, subgroupSize, queued } = this.context;
    const subgroups = (subgroupSize?.max ?? Infinity) <= WARP_SIZE;
    const isWatched = sites.numberOf(access.site) !== undefined;
    const type = access.type === 'i64' ? 'i64' : 'i32';
    const kind: AtomicKind = { operation: access.atomic!, number: access.number!, subgroups };
    if (this.carries && type === 'i64' && kind.number !== 'f64')
      kind.unlocked = isWatched ? 'probed' : 'plain';
    const operands = access.args.slice(1).map((operand) => code.convert(operand, type));
    const given = access.type === 'i16' ? [this.shiftOf(code, access), ...operands] : operands;
    const wgsl = type === 'i64' ? 'vec2u' : 'u32';
    const name = `${kind.operation.replace('-', '_')}_${kind.number}`;
    const text = this.template(
      target,
      name,
      given.map(() => wgsl),
      wgsl,
      (space) => atomicTemplate(memory, space, kind),
    );
    if (queued.has(access))
      return code.effect(queuedAddition(memory, queued, access, text), 'void', target.at, ...operands);
    this.probe(code, access.site, operands.slice(-1));
    const before = code.effect(text, type, this.wordOf(code, target, 0), ...given);
    if (memory.fenced) code.effect('unfenced ^= $0', 'void', code.convert(before, 'i32'));
    if (isWatched) {
      const after = code.effect(atomicResult(kind), type, before, ...operands);
      sites.call(code, access.site!.outcome, [], [before, after]);
    }
    return code.convert(before, access.type);
  }
}
