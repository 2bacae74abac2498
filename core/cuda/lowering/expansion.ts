/** The graph of a kernel while it is being made: its blocks, its variables, and accesses to memory. */
import type { NumberType, ProbeSite } from '../../program/probes';
import type { DeviceRefusal } from '../abi';
import type { CodePlace } from '../ir/debug';
import { CodeBuilder } from './builder';
import {
  integerOfSize,
  link,
  newBlock,
  newValue,
  sizeOf,
  word,
  type SsaBlock,
  type SsaGraph,
  type SsaType,
  type SsaValue,
} from './graph';

/** A longer copy is a loop. */
const MAX_UNROLLED_PARTS = 256;

/** NVIDIA's widest access. */
const MAX_ACCESS_BYTES = 16;

export interface AccessOptions {
  align?: number;
  volatile?: boolean;
  number?: NumberType;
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
  /** How many barriers the thread has passed. */
  readonly barriers = this.slot('barriers', 4);

  constructor(
    readonly probed: boolean,
    public override place: CodePlace,
  ) {
    super();
    this.code = this.block.code;
  }

  refuse(message: string): void {
    this.refusals.push({ severity: 'error', message, ...this.place, length: 1 });
  }

  /** Only the probed form has sites. */
  site<Kind extends object>(kind: Kind): (Kind & Pick<ProbeSite, 'source' | 'line'>) | undefined {
    return this.probed ? { ...kind, source: this.place.source, line: this.place.line } : undefined;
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

  private accessOf(
    kind: 'read' | 'write',
    type: SsaType,
    { volatile, number }: AccessOptions,
  ): Partial<SsaValue> {
    const site = this.site({ kind, byteLength: sizeOf(type), type: number, ...(volatile && { volatile }) });
    return { volatile, site };
  }

  /** A member of a packed struct may straddle words, and so goes in parts. */
  load(pointer: SsaValue, type: SsaType, options: AccessOptions = {}): SsaValue {
    const { align = 4 } = options;
    const rest = this.accessOf('read', type, options);
    if (align >= Math.min(4, sizeOf(type))) return this.add('load', type, [pointer], rest);
    return this.join(this.loadParts(pointer, sizeOf(type), align, rest), type);
  }

  store(pointer: SsaValue, value: SsaValue, options: AccessOptions = {}): void {
    const { align = 4 } = options;
    const parts = align >= Math.min(4, sizeOf(value.type)) ? [value] : this.split(value, align);
    this.storeParts(pointer, parts, this.accessOf('write', value.type, options));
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

  private copyAccess(kind: 'read' | 'write', byteLength: number, volatile?: boolean): Partial<SsaValue> {
    return { volatile, site: this.site({ kind, byteLength, copy: true, ...(volatile && { volatile }) }) };
  }

  copy(to: SsaValue, from: SsaValue, length: SsaValue, { align = 1, volatile }: AccessOptions): void {
    this.eachRun(length, align, (offset, bytes) => {
      const read = this.copyAccess('read', bytes, volatile);
      const parts = this.loadParts(this.at(from, offset), bytes, Math.min(4, bytes), read);
      this.storeParts(this.at(to, offset), parts, this.copyAccess('write', bytes, volatile));
    });
  }

  fill(to: SsaValue, byte: SsaValue, length: SsaValue, { align = 1, volatile }: AccessOptions): void {
    const repeated = this.binary('mul', this.convert(byte, 'i32'), 0x0101_0101);
    this.eachRun(length, align, (offset, bytes) => {
      const part = this.convert(repeated, integerOfSize(Math.min(4, bytes)));
      const parts = Array<SsaValue>(Math.ceil(bytes / 4)).fill(part);
      this.storeParts(this.at(to, offset), parts, this.copyAccess('write', bytes, volatile));
    });
  }
}
