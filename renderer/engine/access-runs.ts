/** Runs a launch of generated code in one of the light forms of core/observe/addresses.ts. */
import { Failure } from '../../core/profile/errors';
import { footprintProbes, ROW, strayProbes, TOUCH_KINDS } from '../../core/observe/addresses';
import { isAccess } from '../../core/profile/sites';
import type { AddressRange } from '../../core/program/live';
import { launchPositions } from '../../core/program/launches';
import { PROBE_BINDING, type ProbedCode } from '../../core/program/probes';
import type { BufferRange, LaunchCommand } from '../../core/program/program';
import type { MarkedTouch } from '../../core/program/stream-races';
import { encodePass } from '../gpu/stopwatch';
import { download, withBuffers } from '../gpu/transfer';
import { PreparedChain } from './chain';
import type { LoadedProgram } from './program/loaded';

/** A kernel that touches memory in more places takes too long to compile a second time unasked. */
const MOST_GUARDED_SITES = 128;

type ReadWords = (at: number, count: number) => Promise<Uint32Array>;

function probedAt({ program }: LoadedProgram, position: number): ProbedCode {
  const { kernel } = program.commands[position] as LaunchCommand;
  return program.modules[program.kernels[kernel]!.module]!.probed!;
}

/** The probes' buffer has `words` words, and begins with `table`. The memory is left as it is before the launch. */
async function runForm<Result>(
  loaded: LoadedProgram,
  position: number,
  { code, words, table }: { code: string; words: number; table: Uint32Array<ArrayBuffer> },
  read: (words: ReadWords) => Promise<Result>,
): Promise<Result | undefined> {
  const { gpu } = loaded.device;
  try {
    const chain = await PreparedChain.prepare(loaded, {
      first: launchPositions(loaded.program).indexOf(position),
    });
    const { entry, blocks, name } = chain.kernels[0]!;
    return await gpu.checked(`follow the addresses of ${name}`, () =>
      withBuffers(gpu, [4 * words], async ([buffer]) => {
        const extra = { group: 0, binding: PROBE_BINDING, buffer: buffer! };
        const dispatch = await chain.instrumented(0, { code, entry }, [extra]);
        gpu.device.queue.writeBuffer(buffer!, 0, table);
        gpu.submit((encoder) => encodePass(encoder, (pass) => dispatch(pass, blocks)));
        return read(async (at, count) => new Uint32Array(await download(gpu, buffer!, 4 * at, 4 * count)));
      }),
    );
  } catch (error) {
    if (error instanceof Failure && error.kind === 'input') return undefined;
    throw error;
  } finally {
    await loaded.seek(position);
  }
}

/** Tries the next launch, and gives its bits of `STRAY`. Its allocations are put back, and so is `also`. */
export async function straysOf(
  loaded: LoadedProgram,
  position: number,
  mapped: AddressRange[],
  also: BufferRange,
): Promise<number> {
  const probed = probedAt(loaded, position);
  if (probed.sites.filter(isAccess).length > MOST_GUARDED_SITES) return 0;
  const before = await loaded.resources.read(also);
  const table = Uint32Array.of(
    0,
    ...[mapped[0]!, mapped.at(-1)!].flatMap(({ from, to }) => [from, to - from]),
  );
  const form = { code: strayProbes(probed), words: table.length, table };
  const found = await runForm(loaded, position, form, async (read) => (await read(0, 1))[0]);
  loaded.device.gpu.device.queue.writeBuffer(loaded.resources.buffer(also.resource), also.offset, before);
  return found ?? 0;
}

/** What a launch touches of each allocation. Nothing where the device cannot tell. */
export function footprintOf(loaded: LoadedProgram, position: number): Promise<MarkedTouch[] | undefined> {
  const { allocations = [] } = loaded.program.commands[position] as LaunchCommand;
  const rows = allocations.filter(({ freed }) => !freed).sort((a, b) => a.address - b.address);
  // A row of zeros follows, which is found where there is no other.
  const table = new Uint32Array(1 + ROW.words * (rows.length + 1));
  let words = table.length;
  table[0] = rows.length;
  for (const [row, { address, range }] of rows.entries()) {
    table.set([address, range.byteLength], 1 + ROW.words * row);
    for (const kind of TOUCH_KINDS.keys()) {
      table[1 + ROW.words * row + ROW.kindAt(kind)] = words;
      words += Math.ceil(range.byteLength / 32) + 1;
    }
  }
  return runForm(
    loaded,
    position,
    { code: footprintProbes(probedAt(loaded, position)), words, table },
    async (read) => {
      const left = await read(0, table.length);
      const touches: MarkedTouch[] = [];
      for (const [row, { address: start }] of rows.entries()) {
        for (const [index, kind] of TOUCH_KINDS.entries()) {
          const [bitsAt = 0, lowest = 0, end = 0] = left.subarray(1 + ROW.words * row + ROW.kindAt(index));
          if (end === 0) continue;
          const address = ~lowest >>> 0;
          const bits = await read(
            bitsAt + (address >>> 5) - (start >>> 5),
            ((end - 1) >>> 5) - (address >>> 5) + 1,
          );
          const solid = (address | end) % 32 === 0 && bits.every((word) => word === 0xffff_ffff);
          touches.push({ kind, address, byteLength: end - address, bits: solid ? undefined : bits });
        }
      }
      return touches;
    },
  );
}
