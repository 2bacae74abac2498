/** Runs the passes of one launch's checked run, and owns their buffer (see core/check/layout.ts). */
import { heapTable, type CheckedKernel, type ShadowedMemory } from '../../../core/check/kernel';
import { verdictOn } from '../../../core/check/flow-faults';
import type { CheckVariant } from '../../../core/check/probes';
import type { BlockTrace } from '../../../core/profile/block-trace';
import type { CheckPasses } from '../../../core/check/passes';
import {
  REPORT,
  SETTINGS,
  SETTINGS_WORDS,
  sliceOf,
  blockShiftOf,
  UNKNOWN,
  type CheckSettings,
} from '../../../core/check/layout';
import type { ReadWords } from '../../../core/check/report';
import type { UnwrittenBits, UnwrittenMemory } from '../../../core/check/unwritten';
import { Failure } from '../../../core/profile/errors';
import { formatBytes } from '../../../core/profile/format';
import { volume } from '../../../core/profile/launch';
import type { BufferRange } from '../../../core/program/program';
import type { Gpu } from '../../gpu/gpu';
import type { Dispatch } from '../../gpu/pipelines';
import { encodePass } from '../../gpu/stopwatch';
import { download, storageBuffer } from '../../gpu/transfer';
import type { ExtraBuffer, PreparedChain } from '../chain';
import { record } from '../recording';

/** The pool has a slice for more blocks than a device runs at once, unless that takes more than this. */
const POOL = { slices: { hardware: 4096, software: 64 }, bytes: 2 ** 25 };
/** The most that the buffer takes. More global memory is followed a window at a time. */
const MOST_BYTES = { hardware: 2 ** 31, software: 2 ** 29 };
const LEAST_BYTES = 2 ** 26;
const MOST_WINDOWS = 16;

/** One buffer that serves launch after launch, and grows as they need. */
export class ShadowBuffer {
  /** It shrinks where the device turns out to have less to spare. */
  mostWords: number;
  private buffer?: GPUBuffer;

  constructor(private readonly gpu: Gpu) {
    const { maxStorageBufferBindingSize, maxBufferSize } = gpu.device.limits;
    const most = MOST_BYTES[gpu.report.software ? 'software' : 'hardware'];
    this.mostWords = Math.floor(Math.min(most, maxStorageBufferBindingSize, maxBufferSize) / 4);
  }

  /** Nothing where it must be asked again for less. */
  async reserve(words: number): Promise<GPUBuffer | undefined> {
    if (this.buffer && this.buffer.size >= 4 * words) return this.buffer;
    this.release();
    try {
      this.buffer = await this.gpu.checked('hold the shadow memory', () =>
        storageBuffer(this.gpu, 'shadow', 4 * words),
      );
    } catch (error) {
      if (!(error instanceof Failure && error.kind === 'input') || 2 * words < LEAST_BYTES) throw error;
      this.mostWords = Math.floor(words / 2);
    }
    return this.buffer;
  }

  release(): void {
    this.buffer?.destroy();
    this.buffer = undefined;
  }
}

export interface CheckedLaunch {
  /** Of one launch. */
  chain: PreparedChain;
  kernel: CheckedKernel;
  memory: ShadowedMemory;
  /** Its first block, where the profile has recorded that already. */
  recorded?: BlockTrace;
}

type PassLayout = Pick<CheckSettings, 'poolAt' | 'slices' | 'shadowAt' | 'cells'>;

export class LaunchPasses implements CheckPasses {
  readonly blocks: number;
  windows: number[] = [];
  leftOut: string[] = [];
  /** The bytes of shadow: the pool, the cells of global memory, and the bits of written memory. */
  shadowBytes = 0;
  compileNs = 0;
  private readonly gpu: Gpu;
  private readonly dispatches = new Map<string, Dispatch>();
  /** Each region's unwritten words before the launch, and their place among all the regions'. */
  private readonly unwritten: { bits: UnwrittenBits; at: number }[] = [];
  private startingBits = new Uint32Array();
  private extras: ExtraBuffer[] = [];
  private layout: PassLayout = { poolAt: 0, slices: 1, shadowAt: 0, cells: 0 };

  private constructor(private readonly launch: CheckedLaunch) {
    this.gpu = launch.chain.device.gpu;
    this.blocks = volume(launch.chain.kernels[0]!.blocks);
  }

  static async open(
    launch: CheckedLaunch,
    shadow: ShadowBuffer,
    unwritten: UnwrittenMemory,
  ): Promise<LaunchPasses> {
    const passes = new LaunchPasses(launch);
    const table = passes.tableOf(unwritten);
    let buffer: GPUBuffer | undefined;
    while (!buffer) buffer = await shadow.reserve(passes.layOut(shadow.mostWords));
    const { group, binding } = launch.kernel.probed.slot;
    passes.extras = [{ group, binding, buffer }];
    if (table) {
      const rows = storageBuffer(passes.gpu, 'allocations', table.byteLength);
      passes.gpu.device.queue.writeBuffer(rows, 0, table);
      passes.extras.push({ group, binding: binding + 1, buffer: rows, type: 'read-only-storage' });
    }
    return passes;
  }

  private tableOf(unwritten: UnwrittenMemory): Uint32Array<ArrayBuffer> | undefined {
    const { kernel, memory } = this.launch;
    if (!kernel.probed.onHeap) return undefined;
    let words = 0;
    const firstBits = memory.regions.map(({ range, writable }) => {
      const bits = writable ? unwritten.bitsOf(range) : undefined;
      if (!bits) return undefined;
      this.unwritten.push({ bits, at: words });
      words += bits.words.length;
      return 32 * (REPORT.WRITTEN_AT + words - bits.words.length) + bits.first;
    });
    this.startingBits = new Uint32Array(words);
    for (const { bits, at } of this.unwritten)
      this.startingBits.set(
        bits.words.map((word) => ~word),
        at,
      );
    return heapTable(kernel, memory, firstBits);
  }

  /** Fits the shadow into this many words, and gives how many it takes. */
  private layOut(mostWords: number): number {
    const { kernel, memory } = this.launch;
    const slice = kernel.needsSlice ? sliceOf(kernel.sharedBytes).words : 0;
    const most = POOL.slices[this.gpu.report.software ? 'software' : 'hardware'];
    const slices = Math.min(this.blocks, most, Math.floor(POOL.bytes / 4 / (slice || 1)));
    const poolAt = REPORT.WRITTEN_AT + this.startingBits.length;
    const shadowAt = poolAt + slices * slice;
    const shadowed = memory.regions
      .map((region, row) => ({ ...region, firstCell: memory.firstCells[row] }))
      .filter(({ firstCell }) => firstCell !== undefined);
    const endOf = ({ firstCell = 0, range }: (typeof shadowed)[number]): number =>
      firstCell + Math.ceil(range.byteLength / 4);
    const needed = shadowed.length > 0 ? endOf(shadowed.at(-1)!) : 0;
    const cells = Math.min(
      needed,
      Math.max(1, Math.floor((mostWords - SETTINGS_WORDS - shadowAt) / REPORT.CELL_WORDS)),
    );
    this.windows = Array.from(
      { length: Math.min(Math.ceil(needed / cells) || 0, MOST_WINDOWS) },
      (_, window) => window * cells,
    );
    const covered = this.windows.length * cells;
    const names = shadowed.filter((region) => endOf(region) > covered).map(({ name }) => name);
    this.leftOut =
      names.length === 0
        ? []
        : [
            `Races were not looked for in ${formatBytes(4 * (needed - covered))} of ${names.join(', ')}, for want of room for shadow memory.`,
          ];
    this.layout = { poolAt, slices, shadowAt, cells };
    const end = shadowAt + cells * REPORT.CELL_WORDS;
    this.shadowBytes = 4 * (end - REPORT.WRITTEN_AT);
    return SETTINGS_WORDS + end;
  }

  private readonly words: ReadWords = async (at, count) =>
    new Uint32Array(await download(this.gpu, this.extras[0]!.buffer, 4 * (SETTINGS_WORDS + at), 4 * count));

  private async dispatchOf(variant: CheckVariant): Promise<Dispatch> {
    const { chain, kernel, recorded } = this.launch;
    const key = JSON.stringify(variant);
    if (!this.dispatches.has(key)) {
      const [dispatch] = await Promise.all([
        chain.instrumented(0, { code: kernel.code(variant), entry: kernel.probed.entry }, this.extras),
        // The recorded block is judged while the device compiles.
        recorded &&
          new Promise((resolve) => setTimeout(resolve)).then(() => verdictOn(recorded, kernel, this.blocks)),
      ]);
      this.dispatches.set(key, dispatch);
    }
    return this.dispatches.get(key)!;
  }

  async run(variant: CheckVariant, given: Partial<CheckSettings>): Promise<ReadWords> {
    const { chain, memory } = this.launch;
    const { gpu, layout } = this;
    const { buffer } = this.extras[0]!;
    const start = performance.now();
    const dispatch = await this.dispatchOf(variant);
    this.compileNs += (performance.now() - start) * 1e6;
    const settings: Partial<CheckSettings> = {
      ...layout,
      rows: (this.extras[1]?.buffer.size ?? 0) / 16,
      blockShift: blockShiftOf(this.launch.kernel.format, this.blocks),
      highestKey: UNKNOWN,
      ...given,
    };
    const header = new Uint32Array(SETTINGS_WORDS);
    header.set([
      ...SETTINGS.map((name) => settings[name] ?? 0),
      ...(this.launch.kernel.probed.onHeap ? [] : memory.firstCells.map((cell = 0) => cell)),
    ]);
    const clear = (encoder: GPUCommandEncoder, from: number, to: number): void =>
      encoder.clearBuffer(buffer, 4 * (SETTINGS_WORDS + from), 4 * (to - from));
    gpu.device.queue.writeBuffer(buffer, 0, header);
    gpu.device.queue.writeBuffer(buffer, 4 * (SETTINGS_WORDS + REPORT.WRITTEN_AT), this.startingBits);
    gpu.submit((encoder) => {
      clear(encoder, 0, REPORT.WITNESSES_AT);
      clear(encoder, REPORT.SIGNALS_AT, REPORT.WRITTEN_AT);
      clear(encoder, layout.poolAt, layout.shadowAt + layout.cells * REPORT.CELL_WORDS);
      chain.reset(encoder);
      encodePass(encoder, (pass) => dispatch(pass, chain.kernels[0]!.blocks));
    });
    return this.words;
  }

  async trace(blocks: number[]): Promise<BlockTrace[]> {
    const { chain, recorded } = this.launch;
    const others = blocks.filter((block) => block !== recorded?.block);
    const made = others.length > 0 ? await record(chain, 0, { blocks: others, brief: true }) : undefined;
    this.compileNs += made?.compileNs ?? 0;
    return [...(others.length < blocks.length ? [recorded!] : []), ...(made?.traces ?? [])];
  }

  /** Tells the program's `UnwrittenMemory` what the latest pass wrote. */
  async keepWrites(): Promise<void> {
    if (this.startingBits.length === 0) return;
    const left = await this.words(REPORT.WRITTEN_AT, this.startingBits.length);
    for (const { bits, at } of this.unwritten)
      bits.words.forEach((word, each) => (bits.words[each] = word & ~left[at + each]!));
  }

  read(range: BufferRange): Promise<ArrayBuffer> {
    return this.launch.chain.read(range);
  }

  restore(): void {
    this.gpu.submit(this.launch.chain.reset);
  }

  close(): void {
    this.extras[1]?.buffer.destroy();
  }
}
