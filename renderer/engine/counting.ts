/** The counted run: figures for each source line, over every thread of the launch. */
import { formatNs } from '../../core/profile/format';
import { volume } from '../../core/profile/launch';
import type { Counts } from '../../core/profile/line-figures';
import type { Profile, Timing } from '../../core/profile/profile';
import { instrumentCount, type CountedKernel, type CountedRun } from '../../core/observe/count';
import { encodePass } from '../gpu/stopwatch';
import { download, withBuffers } from '../gpu/transfer';
import type { BoundKernel, PreparedChain } from './chain';
import { optional } from './job';
import { probedKernel } from './recording';

/** Counting can slow a kernel tenfold on a software adapter, and a hundredfold on a GPU. */
const MOST_NS = { hardware: 2e7, software: 3e8 };
const MOST_PASSES = 16;

function mostNsOn({ device }: PreparedChain): number {
  return MOST_NS[device.gpu.report.software ? 'software' : 'hardware'];
}

function isCounted(chain: PreparedChain, { kernelNs }: Timing): boolean {
  return kernelNs.median <= mostNsOn(chain) && chain.kernels.length <= MOST_PASSES;
}

function countedForm(kernel: BoundKernel): CountedKernel {
  const probed = probedKernel(kernel);
  return instrumentCount(probed, probed.memoryOf(kernel.command), volume(kernel.blocks));
}

/** Compiles the first pass's counted form ahead of its run, if there is to be one. */
export async function compileCounted(chain: PreparedChain, timing: Timing): Promise<void> {
  if (!isCounted(chain, timing)) return;
  const counted = countedForm(chain.kernels[0]!);
  await chain.compile(0, counted, [counted.slot]);
}

function countPass(chain: PreparedChain, index: number): Promise<Counts> {
  const { gpu } = chain.device;
  const kernel = chain.kernels[index]!;
  const counted = countedForm(kernel);
  return gpu.checked('count the lines', () =>
    withBuffers(gpu, [counted.byteLength], async ([log]) => {
      const dispatch = await chain.instrumented(index, counted, [{ ...counted.slot, buffer: log! }]);
      const run: CountedRun = async (header) => {
        gpu.device.queue.writeBuffer(log!, 0, header);
        gpu.submit((encoder) => {
          chain.runUpTo(encoder, index);
          encodePass(encoder, (pass) => dispatch(pass, kernel.blocks));
        });
        await gpu.idle();
        return async (first, count) => new Uint32Array(await download(gpu, log!, 4 * first, 4 * count));
      };
      return counted.count(run, index);
    }),
  );
}

/** With `measureBytes`, the kernel's bandwidth is taken from the bytes that it touched. */
export async function countedRun(
  chain: PreparedChain,
  profile: Profile,
  measureBytes: boolean,
): Promise<Profile> {
  const timing = profile.timing!;
  const notes = [...profile.notes];
  if (!isCounted(chain, timing)) {
    const message = `There are no figures by line: they are counted for up to ${MOST_PASSES} passes that take up to ${formatNs(mostNsOn(chain))} on this device.`;
    return { ...profile, notes: [...notes, { id: 'not-counted', level: 'info', message }] };
  }
  const counts = await optional('The lines could not be counted.', notes, async (): Promise<Counts> => {
    const parts: Counts[] = [];
    for (const index of chain.kernels.keys()) parts.push(await countPass(chain, index));
    return { lines: parts.flatMap(({ lines }) => lines), passes: parts.flatMap(({ passes }) => passes) };
  });
  // What a kernel moves through textures is not seen.
  const hasTextures = chain.kernels.some(({ bindings }) =>
    bindings.some(({ given }) => given.kind === 'texture'),
  );
  if (!counts || !measureBytes || hasTextures) return { ...profile, counts, notes };
  const bytes =
    counts.passes.reduce((sum, { bytesRead, bytesWritten }) => sum + bytesRead + bytesWritten, 0) ||
    undefined;
  const ceilingBytesPerSecond = bytes && (await chain.device.ceilingBytesPerSecond());
  return { ...profile, counts, notes, timing: { ...timing, bytes, ceilingBytesPerSecond } };
}
