export type Dim3 = readonly [x: number, y: number, z: number];

/** One dispatch of a kernel. An imported trace may not know its threads. */
export interface Pass {
  /** The entry point, or an imported kernel's name. */
  name: string;
  blocks: Dim3;
  threads?: Dim3;
  /** The value that each of a WGSL kernel's overrides had, whether it was set or left at its default. */
  overrides?: Record<string, number>;
  /** What a CUDA kernel does that WebGPU lacks, such as `doubles`. Its time is then no guide to NVIDIA's. */
  emulated?: string[];
}

/** All that these emulate, as a phrase. It is empty where they emulate nothing. */
export function emulatedBy(passes: Pass[]): string {
  return new Intl.ListFormat('en-GB').format(new Set(passes.flatMap(({ emulated = [] }) => emulated)));
}

/** A block of a profile: the index of its pass, and its flat id there (x fastest, as in CUDA). */
export interface BlockRef {
  pass: number;
  block: number;
}

export function volume([x, y, z]: Dim3): number {
  return x * y * z;
}

/** The coordinates of a flat block or thread id. */
export function unflatten(id: number, [x, y]: Dim3): Dim3 {
  return [id % x, Math.floor(id / x) % y, Math.floor(id / (x * y))];
}

export function sameBlock(a: BlockRef | undefined, b: BlockRef | undefined): boolean {
  return a !== undefined && b !== undefined && a.pass === b.pass && a.block === b.block;
}
