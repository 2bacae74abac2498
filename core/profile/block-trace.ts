import type { BlockRef, Pass } from './launch';
import { SLOT_BYTES, wordsOf, type Site, type SlotType } from './sites';
import type { SourcePlace } from './source';

/** WGSL's scalars. */
export type Scalar = 'i32' | 'u32' | 'f32' | 'f16' | 'bool';

/**
 * A workgroup variable or a storage buffer, seen as a flat run of scalar slots. A slot's index is its byte offset over
 * the scalar's size, so `values[3]` of an `array<vec4i>` is slots 12 to 15.
 */
export interface TracedVariable {
  name: string;
  space: 'workgroup' | 'storage';
  /** The type of its narrowest number. */
  scalar: SlotType;
  /** Its number of slots in this run. Version 1 of the file has 0 where that was set at run time. */
  length: number;
  /** The slots in one element of its innermost array: 1 for `array<u32>`, 4 for `array<vec4f>`. */
  elementSlots: number;
  /** The lengths of nested arrays, outermost first: `[16, 17]` for a padded tile. */
  shape: number[];
  /** The numbers of one element, where that is more than a scalar. `part` leads to each, as `.x` does. */
  numbers?: { type: SlotType; offset: number; part?: string }[];
  /** Where a workgroup variable begins in its block's memory. CUDA's `extern` arrays all begin at one place. */
  address?: number;
  /** Where a buffer's first slot lies: a resource of the program, and a byte in it. Launches may name one buffer differently. */
  storage?: { resource: number; offset: number };
}

/** In a log's `variable` column: the thread's own variables, and no memory at all. */
export const LOCAL = 0xffff_fffe;
export const NOWHERE = 0xffff_ffff;

/**
 * The sites that a block's threads passed, an entry of each column a visit. A write comes before every read that saw
 * it, and each thread's visits are in its own order. An entry for a `loop` says that the rest of it was not recorded.
 */
export interface EventLog {
  thread: Uint32Array;
  /** How many barriers the block had passed: interval k ends with snapshot k. */
  interval: Uint32Array;
  /** An index into the trace's `sites`. */
  site: Uint32Array;
  /** An index into the trace's `variables`. */
  variable: Uint32Array;
  /** In bytes. It may lie past its variable's end, and `offset | 0` is negative for one before it. */
  offset: Uint32Array;
  /** The words of every entry, one after another (see `loggedWords`). */
  words: Uint32Array;
}

/** The outcome of a warp's operation has the three words of its place before those of its value. */
export function loggedWords(site: Site): number {
  return wordsOf(site) + (site.gathers && site.kind === 'outcome' ? 3 : 0);
}

/** Workgroup memory after a barrier. */
export interface Snapshot extends SourcePlace {
  /** The user's name for the barrier. */
  barrier?: string;
  /** In the order of the trace's `variables`; empty for a storage buffer. */
  memory: Float64Array[];
}

/** What one block did, as recorded on the GPU by the traced run. */
export interface BlockTrace extends BlockRef {
  threads: number;
  variables: TracedVariable[];
  sites: Site[];
  log: EventLog;
  /** One after each barrier. */
  snapshots: Snapshot[];
  /** Workgroup memory once the block's last thread has ended; its line is the entry point's last. */
  final: Snapshot;
  /** Says what was left out, where a long loop passed a cap. */
  capped?: string;
  /** The first interval that is not in the log, where the block went on. */
  endsAt?: number;
  /** It was saved before the data flow was recorded: its sites have no terms. */
  accessesOnly?: boolean;
}

/** A place in the source that reads or writes one variable. */
export interface AccessSite extends SourcePlace {
  /** An index into the trace's `variables`. */
  variable: number;
  /** `update` is an atomic read-modify-write. */
  kind: 'read' | 'write' | 'update';
  atomic: boolean;
  /** Of an update, such as `add`, `max` or `compare-exchange`. */
  operation?: string;
  /** How many adjacent slots it touches. */
  width: number;
}

/** What a site does to a variable. One whose pointer leads to several variables is an access site of each. */
export function accessSiteOf(site: Site, variable: number, { scalar }: TracedVariable): AccessSite {
  const { source, line, atomic = false, operation, byteLength = 1 } = site;
  const kind = site.kind as AccessSite['kind'];
  const width = Math.ceil(byteLength / SLOT_BYTES[scalar]);
  return { variable, kind, atomic, line, width, ...(source && { source }), ...(operation && { operation }) };
}

/**
 * What all the blocks of one pass wrote to global memory, an entry of each column a write or an atomic update. Each
 * thread's entries are in its own order. The columns are empty where the pass made too many to keep.
 */
export interface LaunchWrites {
  pass: number;
  variables: TracedVariable[];
  sites: AccessSite[];
  block: Uint32Array;
  thread: Uint32Array;
  site: Uint32Array;
  /** The first slot touched. */
  index: Uint32Array;
  value: Float64Array;
  /** What the slot held once the pass had ended. */
  after: Float64Array;
  complete: boolean;
}

/** Some blocks of one of a program's launches. Their `pass` counts from the profile's first launch. */
export interface RecordedLaunch {
  /** Its number in the program. */
  launch: number;
  pass: Pass;
  traces: BlockTrace[];
  writes?: LaunchWrites;
  /** Some blocks that were asked for are missing, for want of room. */
  partial?: boolean;
}

/** What was recorded to explain one element, as the profiled launch left it. */
export interface ExplainedElement {
  /** As it was asked for, such as `Y[3]`. */
  name: string;
  resource: number;
  /** Its numbers, at their offsets in the resource. */
  numbers: { type: SlotType; offset: number; value: number }[];
  /** It is explained as this launch found it instead. The number after the last stands for the program's end. */
  before?: number;
  /** The launches that had a part in it, in their order. */
  launches: RecordedLaunch[];
}

/** An element to explain: by the profiled launch's name for it, or by its place. */
export type AskedElement = string | Omit<ExplainedElement, 'launches'>;
