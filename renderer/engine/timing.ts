/** The plain run: the kernel as it was written, timed again and again. */
import type { TimedPass } from '../gpu/stopwatch';
import { timeRead, withBuffers } from '../gpu/transfer';
import { badInput, Failure } from '../../core/profile/errors';
import { formatCount, formatNs } from '../../core/profile/format';
import type { Note, Timing } from '../../core/profile/profile';
import type { Measure } from '../../core/profile/request';
import { median, summarize } from '../../core/profile/statistics';
import { commandsBefore, transferNs, type Survey } from '../../core/profile/survey';
import { checkCount } from '../../core/workloads/shape';
import { SMALL_TRANSFER_BYTES } from './program/resources';
import type { PreparedChain } from './chain';
import { takeSamples } from './sampling';

/** A sample spans at least this many of the timer's steps, so that rounding costs at most 1%. */
const STEPS_A_SAMPLE = 100;
const MOST_BATCH = 4096;

/** A read-back of more reads than this is not repeated. */
const FEW_READS = 16;

/** Writing this much evicts any cache: an H100's holds 50 MB, a Radeon's up to 128 MB. */
const EVICTION_BYTES = { hardware: 2 ** 28, software: 2 ** 26 };

export interface TimingOptions extends Pick<Measure, 'samples' | 'batch' | 'cache'> {
  budgetMs: number;
  onProgress(fraction: number): void;
}

export function checkTimingOptions({ samples, batch, cache }: Measure): void {
  if (samples !== undefined) checkCount('number of samples', samples, 100_000, 'the limit');
  if (batch !== undefined) checkCount('batch', batch, MOST_BATCH, 'the limit');
  if (cache === 'cold' && (batch ?? 1) > 1) {
    throw badInput(
      'Only the first launch of a batch finds the cache cold. Leave out the batch, or use a warm cache.',
    );
  }
}

export function sampleOf(chain: PreparedChain, batch: number, eviction?: GPUBuffer): TimedPass {
  return {
    before(encoder) {
      chain.resetChanged(encoder);
      if (eviction) encoder.clearBuffer(eviction);
    },
    body(pass) {
      for (let repeat = 0; repeat < batch; repeat++) chain.dispatch(pass);
    },
  };
}

/** The fewest launches that the timer can resolve. */
async function fitBatch(chain: PreparedChain): Promise<number> {
  const { timer } = chain.device;
  const wantedNs = STEPS_A_SAMPLE * timer.resolutionNs;
  // Even an empty pass is long enough for a fine timer.
  if (timer.emptyPassNs >= wantedNs) return 1;
  let batch = 1;
  while (batch < MOST_BATCH) {
    const ns = Math.min(...(await timer.time([sampleOf(chain, batch), sampleOf(chain, batch)])));
    if (ns >= wantedNs) break;
    batch = Math.min(MOST_BATCH, batch * (ns < wantedNs / 8 ? 8 : 2));
  }
  return batch;
}

/** The median wall time of `work` in ns. `before` is not timed. */
async function wallNs(repeats: number, work: () => unknown, before: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < repeats) {
    await before();
    const start = performance.now();
    await work();
    times.push((performance.now() - start) * 1e6);
  }
  return median(times);
}

/** A chain's upload is the writes since the launch before it, and its read-back the reads until the launch after. */
async function timeHostSide(
  chain: PreparedChain,
  survey: Survey,
  kernelNs: number,
): Promise<Pick<Timing, 'submitNs' | 'uploadNs' | 'readbackNs'>> {
  const { gpu } = chain.device;
  const { program, resources } = chain.loaded;
  const idle = (): Promise<unknown> => gpu.idle();
  const submitNs = await wallNs(
    kernelNs < 2e7 ? 3 : 1,
    () => gpu.submit((encoder) => chain.runUpTo(encoder)),
    idle,
  );

  const next = chain.first + chain.kernels.length;
  const reads = commandsBefore(program.commands, next).flatMap((command) =>
    command.kind === 'read' ? [command.from] : [],
  );
  const readAll = async (): Promise<void> => {
    for (const { resource, offset, byteLength } of reads)
      await timeRead(gpu, resources.buffer(resource), offset, byteLength);
  };
  const small =
    reads.length > 0 &&
    reads.length <= FEW_READS &&
    reads.reduce((sum, { byteLength }) => sum + byteLength, 0) < SMALL_TRANSFER_BYTES;
  return {
    submitNs,
    uploadNs: transferNs(survey, 'write', chain.first),
    readbackNs: small ? await wallNs(3, readAll, idle) : transferNs(survey, 'read', next),
  };
}

function notesOn(timing: Timing, resolutionNs: number, batchChosen: boolean): Note[] {
  const notes: Note[] = [];
  if (timing.timer === 'wall') {
    const message =
      'This device gives no timestamps, so times are wall times: they include submitting the work and waiting for it.';
    notes.push({ id: 'wall-time', level: 'warning', message });
  }
  if (timing.batch > 1 && !batchChosen) {
    const message = `One launch is too short for a timer that resolves ${formatNs(resolutionNs)}. Each sample times ${formatCount(timing.batch)} launches, with no reset between them, and is divided by that.`;
    notes.push({ id: 'batched', level: 'info', message });
  }
  if (timing.kernelNs.median * timing.batch < (STEPS_A_SAMPLE / 10) * resolutionNs) {
    const message = `A sample spans only a few steps of a timer that resolves ${formatNs(resolutionNs)}, so the time is rough. A warm cache allows batches.`;
    notes.push({ id: 'coarse-timer', level: 'warning', message });
  }
  return notes;
}

/** It leaves the output of one whole chain in memory. */
export async function timeChain(
  chain: PreparedChain,
  survey: Survey,
  options: TimingOptions,
): Promise<{ timing: Timing; notes: Note[] }> {
  const { gpu, timer } = chain.device;
  const { cache = 'warm', budgetMs, samples: count, onProgress } = options;
  await chain.findChanging();
  await chain.device.wake();
  const batch = options.batch ?? (cache === 'cold' ? 1 : await fitBatch(chain));
  const evictionBytes = Math.min(
    EVICTION_BYTES[gpu.report.software ? 'software' : 'hardware'],
    gpu.device.limits.maxBufferSize,
  );

  const samples = await withBuffers(gpu, cache === 'cold' ? [evictionBytes] : [], ([eviction]) => {
    const sample = sampleOf(chain, batch, eviction);
    const take = async (size: number): Promise<number[]> =>
      (await timer.time(Array<TimedPass>(size).fill(sample))).map((ns) => ns / batch);
    const sampler = { take, nowMs: () => performance.now(), onProgress };
    return chain.device.whileAwake(() => takeSamples(sampler, { budgetMs, count }));
  });
  if (samples.samplesNs.length === 0) {
    throw new Failure(
      'device',
      "The device's timer read zero for every sample. Use a larger size or batch, or --restrict no-timestamps.",
    );
  }

  const kernelNs = summarize(samples.samplesNs);
  const timing: Timing = {
    timer: timer.kind,
    cache,
    kernelNs,
    ...samples,
    batch,
    timerStepNs: timer.stepNs,
    emptyPassNs: timer.emptyPassNs,
    ...(await timeHostSide(chain, survey, kernelNs.median)),
  };
  return { timing, notes: notesOn(timing, timer.resolutionNs, options.batch !== undefined) };
}
