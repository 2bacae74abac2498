/** Rewrites loads, stores and atomics on pointers as WGSL on words, with their probes. */
import type { ProbeSite } from '../../program/probes';
import { WARP_SIZE, type LoweringTarget } from '../abi';
import { atomicResult, atomicTemplate, needsLocks, type AtomicKind } from './atomics';
import type { CodeBuilder } from './builder';
import {
  hasEffect,
  keyOf,
  sizeOf,
  valuesOf,
  word,
  type MemorySpace,
  type Region,
  type SsaGraph,
  type SsaValue,
} from './graph';
import type { KernelMemory } from './memory';
import { isAccess, PointerShadows, regionOf } from './pointers';
import { queuedAddition } from './queued-sums';

/** The probed form's sites, each numbered when it is first used. */
export class SiteTable {
  private readonly numbers = new Map<ProbeSite, number>();

  has(site: ProbeSite): boolean {
    return this.numbers.has(site);
  }

  number(site: ProbeSite): SsaValue {
    if (!this.has(site)) this.numbers.set(site, this.numbers.size);
    return word(this.numbers.get(site)!);
  }

  get all(): ProbeSite[] {
    return [...this.numbers.keys()];
  }
}

export interface AccessContext {
  memory: KernelMemory;
  sites: SiteTable;
  /** The kernel's shared variables, in the order of `ProbedCode.shared`. */
  shared: Region[];
  spacesOf(pointer: SsaValue): MemorySpace[];
  subgroupSize?: LoweringTarget['subgroupSize'];
  /** The atomic additions that are left to the epilogue, each with the number of its queue. */
  queued: Map<SsaValue, number>;
}

interface Target {
  spaces: MemorySpace[];
  /** The word's index where there is one space, and else the pointer. */
  at: SsaValue;
  origin?: SsaValue;
  region?: Region;
}

export class AccessLowering {
  private readonly targets = new Map<SsaValue, Target>();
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
        ...(value.site && { origin: shadows.origin(pointer), region: regionOf(pointer) }),
      });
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
    const isWatched = this.probe(code, access, target);
    if (access.op === 'atomic') return this.atomic(code, access, target, isWatched);
    const watched = (bits: SsaValue): SsaValue =>
      isWatched ? code.effect('probe_value', 'i32', bits) : bits;
    return access.op === 'load'
      ? this.load(code, access, target, watched)
      : this.store(code, access, target, watched);
  }

  /** Tells whether the access's values are probed too. Those of local variables and of our own headers' are not. */
  private probe(code: CodeBuilder, { site, args }: SsaValue, { spaces, origin, region }: Target): boolean {
    const { sites, shared } = this.context;
    const isLocal = spaces.join() === 'local';
    if (!site || !('byteLength' in site) || region?.name.includes('__gridfold')) return false;
    if (isLocal && (!region || site.copy)) return false;
    if (!sites.has(site)) {
      if (isLocal) site.local = { name: region!.name, byteLength: region!.byteLength };
      if (region?.space === 'shared') site.shared = shared.indexOf(region);
      code.effect('probe_access', 'void', sites.number(site), args[0]!, origin!);
    }
    return !isLocal;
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

  private load(
    code: CodeBuilder,
    access: SsaValue,
    target: Target,
    watched: (bits: SsaValue) => SsaValue,
  ): SsaValue {
    const { type, volatile } = access;
    const text = this.template(target, 'load', [], 'u32', (space) => this.context.memory.load(space));
    // An index that varies would take a local array out of registers.
    const predicable = !volatile && !target.spaces.includes('local');
    const read = (index: number): SsaValue =>
      code.add('read', 'i32', [this.wordOf(code, target, index)], { wgsl: text, volatile, predicable });
    if (sizeOf(type) >= 4)
      return code.join(
        (type === 'i64' ? [0, 1] : [0]).map((index) => watched(read(index))),
        type,
      );
    const part = code.convert(code.binary('lshr', read(0), this.shiftOf(code, access)), type);
    return code.convert(watched(code.convert(part, 'i32')), type);
  }

  private store(
    code: CodeBuilder,
    access: SsaValue,
    target: Target,
    watched: (bits: SsaValue) => SsaValue,
  ): undefined {
    const { memory, subgroupSize: { min, max: lanes } = { min: 0, max: Infinity } } = this.context;
    const value = access.args[1]!;
    const size = sizeOf(value.type);
    if (size >= 4) {
      const text = this.template(target, 'store', ['u32'], undefined, (space) => memory.store(space));
      code
        .split(value, 4)
        .forEach((bits, index) => code.effect(text, 'void', this.wordOf(code, target, index), watched(bits)));
      return;
    }
    const text = this.template(target, 'store_part', ['u32', 'u32'], undefined, (space) =>
      memory.storePart(space),
    );
    const shift = this.shiftOf(code, access);
    const mask = code.binary('shl', word(2 ** (8 * size) - 1), shift);
    const bits = code.binary('and', code.binary('shl', watched(code.convert(value, 'i32')), shift), mask);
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

  private atomic(code: CodeBuilder, access: SsaValue, target: Target, isWatched: boolean): SsaValue {
    const { memory, sites, subgroupSize, queued } = this.context;
    const subgroups = (subgroupSize?.max ?? Infinity) <= WARP_SIZE;
    const type = access.type === 'i64' ? 'i64' : 'i32';
    const kind: AtomicKind = { operation: access.atomic!, number: access.number!, subgroups };
    if (this.carries && type === 'i64' && kind.number !== 'f64')
      kind.unlocked = isWatched ? 'probed' : 'plain';
    const operands = access.args.slice(1).map((operand) => code.convert(operand, type));
    const wgsl = type === 'i64' ? 'vec2u' : 'u32';
    const name = `${kind.operation.replace('-', '_')}_${kind.number}`;
    const text = this.template(
      target,
      name,
      operands.map(() => wgsl),
      wgsl,
      (space) => atomicTemplate(memory, space, kind),
    );
    if (queued.has(access))
      return code.effect(queuedAddition(memory, queued, access, text), 'void', target.at, ...operands);
    const before = code.effect(text, type, this.wordOf(code, target, 0), ...operands);
    if (memory.fenced) code.effect('unfenced ^= $0', 'void', code.convert(before, 'i32'));
    if (isWatched) {
      const after = code.effect(atomicResult(kind), type, before, ...operands);
      const bits = [before, operands.at(-1)!, after].map((each) => code.convert(each, 'i64'));
      code.effect('probe_atomic', 'void', sites.number(access.site!), ...bits);
    }
    return code.convert(before, access.type);
  }
}
