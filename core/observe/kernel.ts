/** A kernel's probed form (program/probes.ts), with what the traced, checked and counted runs need to know of it. */
import type { TracedVariable } from '../profile/block-trace';
import type { FaultCause, FaultTarget } from '../profile/faults';
import type { SlotType } from '../profile/sites';
import type { Language, SourcePlace } from '../profile/source';
import type { ProbedCode } from '../program/probes';
import type { BufferRange, LaunchCommand, ShaderModule } from '../program/program';

/** The three words that say where an access was. */
export type Place = readonly [number, number, number];

/** A byte of a variable. The offset may lie outside it, on either side. */
export interface VariableByte {
  variable: number;
  offset: number;
}

/** A buffer or an allocation that a launch can reach. */
export interface Region {
  name: string;
  range: BufferRange;
  writable: boolean;
  /** On a heap: what a pointer to its first byte holds. */
  address?: number;
  /** Where it holds floats: each group lies at `offset`, and again every `stride` bytes. */
  floats: { type: SlotType; offset: number; stride: number; count: number }[];
}

export interface LocatedElement {
  target?: FaultTarget;
  cause?: FaultCause;
  region?: Region;
}

/** The memory that one launch gives a kernel. */
export interface LaunchMemory {
  /** The shared ones, and then the buffers. */
  variables: TracedVariable[];
  /** The buffers, in the order of their variables. Uniforms, which have none, come last. */
  regions: Region[];
  /** The variable is `LOCAL` for the thread's own memory. Nothing where the access belongs to no variable of the user's. */
  locate(site: number, place: Place): VariableByte | undefined;
  /** An access as an error names it. */
  describe(site: number, place: Place): LocatedElement;
  elementAt(byte: VariableByte): FaultTarget;
}

export interface ProbedKernel extends ProbedCode {
  language: Language;
  entry: string;
  threads: number;
  /** A binding that is free for an observer's buffer. On a heap the next is free too. */
  slot: { group: number; binding: number };
  /** Its accesses go through pointers, whose variables are known only at run time. */
  onHeap: boolean;
  /** The textures that it can write, whose accesses have no sites. */
  storedTextures: string[];
  memoryOf(launch: Pick<LaunchCommand, 'bindings' | 'allocations'>): LaunchMemory;
}

export function sharedBytesOf({ shared }: Pick<ProbedCode, 'shared'>): number {
  return Math.max(0, ...shared.map(({ offset, byteLength }) => offset + byteLength));
}

/** A place as a profile keeps it: without the name of the kernel's own file. */
export function withinModule<Placed extends SourcePlace>(placed: Placed, module: ShaderModule): Placed {
  const { source, ...rest } = placed;
  return source === undefined || source === module.source ? (rest as Placed) : placed;
}
