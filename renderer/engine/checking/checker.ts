/** Checks a program's launches one after another, and gathers what they have. */
import type { JudgedBlocks } from '../../../core/check/flow-faults';
import { checkedKernel, withShadow } from '../../../core/check/kernel';
import type { BlockTrace } from '../../../core/profile/block-trace';
import { entryOf } from '../../../core/profile/collections';
import { judgeLaunch } from '../../../core/check/launch';
import { firstSettings } from '../../../core/check/passes';
import type { LaunchVerdict } from '../../../core/check/races';
import { readReport } from '../../../core/check/report';
import { UnwrittenMemory } from '../../../core/check/unwritten';
import { Failure } from '../../../core/profile/errors';
import { FAULT_IDS, type Coverage, type Fault, type FaultId } from '../../../core/profile/faults';
import { volume } from '../../../core/profile/launch';
import { launchPositions } from '../../../core/program/launches';
import type { Program } from '../../../core/program/program';
import { UnwrittenOutputs } from '../../../core/program/unwritten-outputs';
import type { Gpu } from '../../gpu/gpu';
import type { PreparedChain } from '../chain';
import { probedKernel } from '../recording';
import { LaunchPasses, ShadowBuffer } from './passes';

const ONLY_IN_CUDA: FaultId[] = [
  'misaligned',
  'uninitialized',
  'barrier-divergence',
  'failed-launch',
  'unsynchronized-timer',
  'stream-race',
  'unwritten-output',
];

const LARGE_HEAP_BYTES = 2 ** 22;
const ALL_ROWS = -1;

interface KnownKernel {
  judged: JudgedBlocks;
  /** The allocations that its launches have written so far, which the next will most likely write too. */
  writtenRows: number;
}

export class ProgramChecker {
  private readonly faults = new Map<string, Fault>();
  private readonly leftOut = new Set<string>();
  private readonly covered = { launches: 0, blocks: 0, compileNs: 0, ns: 0, shadowBytes: 0 };
  private readonly kernels = new Map<number, KnownKernel>();
  private readonly unwritten = new UnwrittenMemory();
  /** What launches that were not followed could reach, and which was not all written before them. */
  private readonly assumed = new Set<number>();
  private readonly outputs: UnwrittenOutputs;
  private readonly shadow: ShadowBuffer;
  private readonly positions: readonly number[];
  /** The next command that `unwritten` has yet to follow. */
  private position = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly program: Program,
    /** The first block of each launch that has been recorded, by the launch's number. */
    private readonly recorded: Map<number, BlockTrace>,
  ) {
    this.shadow = new ShadowBuffer(gpu);
    this.positions = launchPositions(program);
    this.outputs = new UnwrittenOutputs(program, (range) => this.unwritten.bitsOf(range));
  }

  /** A launch that is passed over is taken to have written all that it could reach. */
  followUpTo(launch: number): void {
    for (; this.position < (this.positions[launch] ?? this.program.commands.length); this.position++) {
      const command = this.program.commands[this.position]!;
      this.unwritten.follow(command);
      this.outputs.follow(command);
      for (const { range, address } of (command.kind === 'launch' && command.allocations) || []) {
        if (this.unwritten.bitsOf(range)) this.assumed.add(address);
        this.unwritten.mark(range, false);
      }
    }
  }

  /** Makes the first pass, and gives the verdict where `judges` is set. */
  private async run(chain: PreparedChain, judges: boolean): Promise<LaunchVerdict | undefined> {
    const launch = chain.kernels[0]!;
    const { command, blocks } = launch;
    const known = entryOf(this.kernels, command.kernel, () => ({
      judged: new Set<string>(),
      writtenRows: 0,
    }));
    const kernel = checkedKernel(probedKernel(launch));
    // Any allocation of a heap may be written. Where they are large, only those that turn out to be get a shadow.
    const heapBytes = command.allocations?.reduce((sum, { range }) => sum + range.byteLength, 0) ?? 0;
    let rows = !judges ? 0 : heapBytes > LARGE_HEAP_BYTES ? known.writtenRows : ALL_ROWS;
    for (;;) {
      const memory = withShadow(kernel, kernel.probed.memoryOf(command), rows);
      const passes = await LaunchPasses.open(
        { chain, kernel, memory, recorded: judges ? this.recorded.get(chain.first) : undefined },
        this.shadow,
        this.unwritten,
      );
      try {
        const first = await readReport(await passes.run({ kind: 'check' }, firstSettings(passes)));
        if (judges && (first.writtenRows & ~rows) !== 0) {
          known.writtenRows = rows |= first.writtenRows;
          continue;
        }
        await passes.keepWrites();
        this.position++;
        if (!judges) return undefined;
        this.covered.shadowBytes = Math.max(this.covered.shadowBytes, passes.shadowBytes);
        const context = { kernel, memory, blocks: volume(blocks) };
        const { faults, leftOut } = await judgeLaunch(context, passes, first, known.judged);
        return { faults, leftOut: [...leftOut, ...passes.leftOut] };
      } finally {
        passes.close();
        this.covered.compileNs += passes.compileNs;
      }
    }
  }

  /** Launches must be given in order. With `judges` false it is only followed, to learn what it writes. */
  async check(chain: PreparedChain, judges: boolean): Promise<void> {
    const { name, blocks, command, shaderModule } = chain.kernels[0]!;
    const launch = chain.first;
    this.followUpTo(launch);
    this.outputs.launched(command, launch);
    const start = performance.now() - this.covered.compileNs / 1e6;
    let verdict: LaunchVerdict | undefined;
    try {
      if (volume(blocks) > 0)
        verdict = await this.gpu.checked(`check ${name}`, () => this.run(chain, judges));
    } catch (error) {
      if (!(error instanceof Failure && error.kind === 'input')) throw error;
      if (judges) this.skip(`${name} was not checked. ${error.message}`);
      return;
    }
    if (!judges) return;
    this.covered.ns += Math.max(0, (performance.now() - start) * 1e6 - this.covered.compileNs);
    this.covered.launches++;
    this.covered.blocks += volume(blocks);
    for (const sentence of verdict?.leftOut ?? []) this.skip(sentence);
    const assumed = command.allocations?.filter(({ address }) => this.assumed.has(address)) ?? [];
    if (assumed.length > 0) {
      this.skip(
        `Earlier launches were taken to have written all of ${assumed.map((each) => each.name).join(', ')}. Checking every launch follows what they write.`,
      );
    }
    for (const found of verdict?.faults ?? []) {
      const places = found.places.map(({ source = shaderModule.source, line }) => ({ source, line }));
      const fault = { ...found, places, launch, kernel: name };
      const { id, target, accesses, cause, harmless } = fault;
      const key = JSON.stringify([
        name,
        id,
        places,
        target?.variable,
        accesses?.map(({ kind }) => kind),
        accesses?.[0]?.block === accesses?.at(-1)?.block,
        cause,
        harmless,
      ]);
      const known = this.faults.get(key);
      if (!known) this.faults.set(key, fault);
      else known.launches = (known.launches ?? 1) + 1;
    }
  }

  skip(sentence: string): void {
    this.leftOut.add(sentence);
  }

  get result(): { faults: Fault[]; checked: Coverage } {
    const lookedFor = FAULT_IDS.filter((id) =>
      this.program.language === 'cuda' ? id !== 'undefined-result' : !ONLY_IN_CUDA.includes(id),
    );
    const leftOut = [...this.leftOut];
    return {
      faults: [...this.faults.values(), ...this.outputs.faults.values()],
      checked: { ...this.covered, complete: leftOut.length === 0, lookedFor, leftOut },
    };
  }

  release(): void {
    this.shadow.release();
  }
}
