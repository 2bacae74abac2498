/**
 * What the compilers know of each place where a kernel does something. A record of a run names these sites and holds
 * the values; together they give the data flow (flow/block-flow.ts), with nothing inferred from the numbers.
 *
 *     sum += x[i] * 2;    is a `read` of x, and then a `set` of sum whose term is
 *                         operation(+, variable sum, operation(*, result of the read, constant 2))
 */
import type { SourcePlace } from './source';

/** The bytes of each kind of number. This `bool` is WGSL's; CUDA's is a `u8`. */
export const SLOT_BYTES = {
  i8: 1,
  u8: 1,
  i16: 2,
  u16: 2,
  f16: 2,
  bf16: 2,
  i32: 4,
  u32: 4,
  f32: 4,
  bool: 4,
  i64: 8,
  u64: 8,
  f64: 8,
};
export type SlotType = keyof typeof SLOT_BYTES;
export type HalfType = 'f16' | 'bf16';

/** How one number was computed from what its thread held. */
export type Term =
  /** In decimal, which holds every digit of 64 bits, and `NaN` and `Infinity`. */
  | { kind: 'constant'; text: string }
  /** It came from outside the flow: an id, an argument, a uniform, a texel, a clock. */
  | { kind: 'given'; name: string }
  /** The thread's latest definition of the number at this address among its own variables. */
  | { kind: 'variable'; type: SlotType; address: number }
  /** A number of the thread's latest visit to a site. */
  | { kind: 'result'; site: number; part: number }
  /** The same bytes as the thread last read at a site, whatever numbers they hold. */
  | { kind: 'bytes'; site: number }
  /** The second operand where the thread last found a `branch` site true, and else the first. */
  | { kind: 'choice'; site: number; part: number; operands: Term[] }
  /**
   * `operator` is spelt as in the source, a function without its type. The operands are taken as `type`, and so is the
   * result, but for a comparison. A `convert` or a `bitcast` takes its operand as `from`.
   */
  | { kind: 'operation'; operator: string; type: SlotType; from?: SlotType; operands: Term[] };

export const SITE_KINDS = [
  /** Of memory that threads can share. A read is probed after it happens, a write or an atomic update before. */
  'read',
  'write',
  'update',
  /** The same for the thread's own variables. Most reads of those are no site, but a `variable` term. */
  'get',
  'set',
  /** Before a shuffle, a vote, a subgroup's operation or a warp's barrier, with the value that the thread offers. */
  'warp',
  /**
   * After the site `of`. For an update: the element before and after. For a warp's operation: the result, and as its
   * place the first thread that took part, their mask, and the thread that was read or else this one's rank.
   */
  'outcome',
  /** A condition, with the way that it went. */
  'branch',
  /** Values leave the flow: they are printed, or stored in a texture. */
  'output',
  /** Values become part of a pointer. */
  'index',
  'barrier',
  'fence',
  /** Statements begin. */
  'line',
  /** A loop begins a trip. */
  'loop',
  /** Nothing happens, but other threads are about to run. */
  'flush',
] as const;

/** A statement, and which call of its function it belongs to. Every call is inlined, and has sites of its own. */
export interface StatementPlace extends SourcePlace {
  call: number;
}

export interface Site extends SourcePlace {
  kind: (typeof SITE_KINDS)[number];
  /**
   * The numbers in the probe's value, each at its byte offset in the access. One of 64 bits takes two words.
   * Where a `copy` moves two 16-bit floats as one word, `upperPart` names the second.
   */
  numbers: { type: SlotType; offset: number; part?: string; upperPart?: string }[];
  /** A term for each number, or one `bytes` or `constant` for all. Absent where the value is too wide to follow. */
  terms?: Term[];
  /** What its place was computed from. */
  indices?: Term[];
  /** The innermost loop that it lies in, by that loop's site. */
  loop?: number;
  /** Statements that run exactly as often as this site. */
  statements?: StatementPlace[];
  /** A probe may keep its arguments in this slot, and put off its work until a site that `flushes`. */
  slot: number;
  flushes?: boolean;

  /** Of an access: its bytes, and the alignment that NVIDIA's hardware asks of it. */
  byteLength?: number;
  align?: number;
  /** Its variable, where the compiler knows it: the shared ones are counted first, and then the bound buffers. */
  variable?: number;
  /** For `get` and `set`: the address among the thread's own variables, to which an `indexed` site adds its place. */
  address?: number;
  indexed?: { name: string; byteLength: number };
  /** What a `set` defines: the user's variable or part of one, or `f()` for a function's result. A temporary has none. */
  name?: string;
  /** The user's name for the type of that variable. */
  typeName?: string;
  /** It holds further numbers of the access before it, which did not fit in one probe. */
  continues?: boolean;
  /** It moves bytes, padding and all, and its numbers are only words. */
  copy?: boolean;
  atomic?: boolean;
  volatile?: boolean;
  /** An atomic's kind, such as `add` or `compare-exchange`, or the user's name for a barrier or a warp's operation. */
  operation?: string;
  of?: number;
  /** For a warp's operation: whose offers make a thread's result. With none it only keeps the lanes in step. */
  gathers?: 'one' | 'all' | 'inclusive' | 'exclusive';
  /** For its outcome: the mask is the caller's own, with a bit for each thread from the first. */
  masked?: boolean;
  /** For a WGSL barrier: the memory that it orders. */
  orders?: 'workgroup' | 'storage';

  /** A read whose value `probe_loadedN` may replace. */
  replaceable?: boolean;
  /** A read that lies in an operand of `select`. */
  discardable?: boolean;
  /** The load of `workgroupUniformLoad`, which lies between barriers of its own. */
  ordered?: boolean;
  /** A write to part of a vector of this many bytes, which WGSL lets touch all of it. Its place's `z` is where in it. */
  vectorBytes?: number;
  /** Half of `atomicStore(p, atomicLoad(p) + v)`, which together are no atomic. */
  split?: boolean;
  /** An update whose result nothing takes. */
  unused?: boolean;
  /** A compare and exchange that adds floats. Its second number is the addend. */
  addsFloats?: boolean;
}

export function isAccess({ kind }: Pick<Site, 'kind'>): boolean {
  return kind === 'read' || kind === 'write' || kind === 'update';
}

export function wordsOf({ numbers }: Pick<Site, 'numbers'>): number {
  return numbers.reduce((words, { type }) => words + (SLOT_BYTES[type] > 4 ? 2 : 1), 0);
}

export function isHalf(type: SlotType | undefined): type is HalfType {
  return type === 'f16' || type === 'bf16';
}

export function isFloat(type: SlotType | undefined): type is HalfType | 'f32' | 'f64' {
  return isHalf(type) || type === 'f32' || type === 'f64';
}

/** These terms and all that lie within them. */
export function termsWithin(terms: Term[] = []): Term[] {
  const all = [...terms];
  for (const term of all) if ('operands' in term) all.push(...term.operands);
  return all;
}

/** The loops around a site, from the innermost. A loop's own site lies in it. */
export function loopsAround(sites: Site[], index: number): number[] {
  const loops = sites[index]!.kind === 'loop' ? [index] : [];
  for (let loop = sites[index]!.loop; loop !== undefined; loop = sites[loop]!.loop) loops.push(loop);
  return loops;
}

/** For each site, the outermost loop around it that has no barrier inside; -1 where there is none. */
export function innerLoops(sites: Site[]): number[] {
  const withBarriers = new Set(
    sites.flatMap(({ kind }, index) => (kind === 'barrier' ? loopsAround(sites, index) : [])),
  );
  return sites.map((_, index) => loopsAround(sites, index).findLast((loop) => !withBarriers.has(loop)) ?? -1);
}
