/** One traced run of one of a chain's kernels. */
import { heapKernel } from '../../core/observe/heap-kernel';
import type { ProbedKernel } from '../../core/observe/kernel';
import { HEADER_WORDS, planTrace, tracedCode, type TraceRequest } from '../../core/observe/trace';
import type { BlockTrace, LaunchWrites } from '../../core/profile/block-trace';
import { entryOf } from '../../core/profile/collections';
import { volume } from '../../core/profile/launch';
import type { ShaderModule } from '../../core/program/program';
import { probeWgsl } from '../../core/wgsl/probing';
import { encodePass } from '../gpu/stopwatch';
import { download, withBuffers } from '../gpu/transfer';
import type { BoundKernel, PreparedChain } from './chain';

const probedKernels = new WeakMap<ShaderModule, Map<string, ProbedKernel>>();

export function probedKernel({ shaderModule, shader, entry, overrides, threads }: BoundKernel): ProbedKernel {
  return entryOf(
    entryOf(probedKernels, shaderModule, () => new Map<string, ProbedKernel>()),
    JSON.stringify([entry, overrides, threads]),
    () =>
      shaderModule.probed
        ? heapKernel(shaderModule, entry, volume(threads))
        : probeWgsl(shaderModule, shader, { entry, overrides }),
  );
}

/** Compiles the first pass's traced form ahead of its run. */
export async function compileTraced(chain: PreparedChain): Promise<void> {
  const probed = probedKernel(chain.kernels[0]!);
  await chain.compile(0, { code: tracedCode(probed), entry: probed.entry }, [probed.slot]);
}

export interface Recording {
  /** Empty where they were asked for whole, and did not fit. */
  traces: BlockTrace[];
  /** Where the request asked for them. */
  writes?: LaunchWrites;
  compileNs: number;
}

/** Runs the whole chain, and leaves its output in memory. What is recorded is numbered as pass `pass`. */
export function record(
  chain: PreparedChain,
  index: number,
  request: TraceRequest,
  pass = index,
): Promise<Recording> {
  const { gpu } = chain.device;
  const kernel = chain.kernels[index]!;
  const probed = probedKernel(kernel);
  const run = planTrace(probed, probed.memoryOf(kernel.command), request);
  return gpu.checked('trace the kernel', () =>
    withBuffers(gpu, [run.byteLength], async ([log]) => {
      const start = performance.now();
      const form = { code: tracedCode(probed), entry: probed.entry };
      const dispatch = await chain.instrumented(index, form, [{ ...probed.slot, buffer: log! }]);
      const compileNs = (performance.now() - start) * 1e6;
      gpu.device.queue.writeBuffer(log!, 0, run.header);
      gpu.submit((encoder) => {
        chain.runUpTo(encoder, index);
        encodePass(encoder, (each) => dispatch(each, kernel.blocks));
      });
      const header = await download(gpu, log!, 0, 4 * HEADER_WORDS);
      if (request.whole === true && !run.isWhole(header)) return { traces: [], compileNs };
      const bytes = await download(gpu, log!, 0, run.usedBytes(header));
      const writes = request.writes ? await run.writes(bytes, pass, (range) => chain.read(range)) : undefined;
      chain.finishAfter(index);
      return { traces: run.traces(bytes, pass), writes, compileNs };
    }),
  );
}
