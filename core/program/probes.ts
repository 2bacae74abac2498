/**
 * The probed form of a kernel: code that computes what the plain form does, and reports each step by calling a probe.
 * Both languages give this one form, with one table of sites. It does not define the probes: the traced, the checked
 * and the counted run each append their own, whose names all begin with `probe_`.
 *
 *     fn probe_start(block: u32, invocation: u32)   First, in uniform control flow, with flat ids.
 *     fn probe_thread(thread: u32, turn: u32)       The invocation begins or resumes this thread, its `turn`th.
 *     fn probe_siteN(place: vec3u, value: vec4u)    The thread is at site N. `Site.kind` says what the two hold.
 *     fn probe_loadedN(bits: u32) -> u32            After a `replaceable` read. The thread goes on with the result.
 *     fn probe_barrier(shared: bool, global: bool)  In uniform control flow, once every thread has arrived or ended.
 *                                                   It may hold barriers of its own.
 *     fn probe_exit()                               The thread has ended.
 *     fn probe_end()                                Last, in uniform control flow.
 *
 * In return the form defines `fn probe_sharedWord(index: u32) -> u32`. One whose pointers lead into a heap also has:
 *
 *     fn shared_offset(pointer: u32) -> u32         The byte offset in shared memory, or NOT_SHARED.
 *     fn heap_address(pointer: u32) -> u32          The address as `Allocation.address` counts it, or NOT_HEAP.
 *
 * The place of an access is (byte offset, outside, detail) where its variable is known, and else (pointer, origin, 0),
 * the origin being the pointer that it was derived from by indexing. `outside` has `OUTSIDE` bits where the form has
 * itself found a subscript out of range, and `DISCARDED` where `select` throws the value away.
 */
import type { SlotType, Site } from '../profile/sites';
import type { SourcePlace } from '../profile/source';

export const NOT_SHARED = 0xffff_ffff;
export const NOT_HEAP = 0xffff_ffff;
export const OUTSIDE = 0xff;
export const DISCARDED = 0x100;

/** A form on a heap leaves group 0's bindings from this one on free. */
export const PROBE_BINDING = 16;

/** A record names a site in 16 bits, and has marks of its own. Inlining can double a kernel at each level of calls. */
export const MOST_SITES = 65_000;

/** A thread passes at most this many sites between two that flush. */
const PROBE_SLOTS = 128;

export function probeName(site: number): string {
  return `probe_site${site}`;
}

export type NumberType = SlotType;

/** A type of the user's language, flattened to its numbers. */
export interface ValueType {
  /** As the user wrote it, such as `float4`. */
  name: string;
  byteLength: number;
  /** `part` leads to a number within the value, as `.x` does. */
  numbers: { type: NumberType; offset: number; part?: string }[];
}

export interface SharedVariable {
  name: string;
  offset: number;
  byteLength: number;
  element: ValueType;
  /** The lengths of nested arrays, outermost first. */
  shape: number[];
  /** Its length was given at the launch. */
  dynamic?: boolean;
}

/** One of a thread's own variables. Each has addresses of its own, whether or not it really lies in memory. */
export interface LocalVariable extends Pick<SharedVariable, 'name' | 'offset' | 'byteLength'> {
  /** Where a pointer to it points, if the kernel has one. */
  pointer?: number;
}

export interface ProbedCode {
  code: string;
  /** What `Site.variable` counts first. */
  shared: SharedVariable[];
  locals: LocalVariable[];
  sites: Site[];
  invocations: number;
  /** The most threads that one invocation carries. */
  threadsPerInvocation: number;
  /** The kernel's closing brace. */
  end: SourcePlace;
}

/** Whether other threads may act on what this one does at a site, so that a probe must not put off its work. */
function synchronizes({ kind, atomic, volatile }: Pick<Site, 'kind' | 'atomic' | 'volatile'>): boolean {
  // An atomic's own site has just flushed, and its outcome only reports what the others can see already.
  if (kind === 'outcome') return false;
  return ['barrier', 'fence', 'warp', 'loop', 'flush'].includes(kind) || atomic === true || volatile === true;
}

/**
 * Gives sites their slots, in the order in which a thread can reach them. `depth` is the most slots that can be taken
 * at the current point, so where paths join it must be set to the greatest of theirs.
 */
export class SlotCounter {
  depth = 0;

  next(site: Pick<Site, 'kind' | 'atomic' | 'volatile'>): Pick<Site, 'slot' | 'flushes'> {
    const slot = this.depth++;
    if (!synchronizes(site) && this.depth < PROBE_SLOTS) return { slot };
    this.depth = 0;
    return { slot, flushes: true };
  }
}
