import type { Gpu } from './gpu';
import { download } from './transfer';

/** A compute pass to be timed, and untimed work that comes before it. */
export interface TimedPass {
  before?: (encoder: GPUCommandEncoder) => void;
  body: (pass: GPUComputePassEncoder) => void;
}

/** Runs passes in order, and gives each one's start and end in ns. */
export type Stopwatch = (passes: TimedPass[]) => Promise<BigInt64Array>;

/** A query set holds 4,096 timestamps. */
const PASSES_A_SUBMIT = 2048;

/** What browsers round timestamps to, as a guard against timing attacks. */
const COARSE_STEP = 65_536n;

export function encodePass(
  encoder: GPUCommandEncoder,
  body: TimedPass['body'],
  timestampWrites?: GPUComputePassTimestampWrites,
): void {
  const pass = encoder.beginComputePass({ timestampWrites });
  body(pass);
  pass.end();
}

export function timestampStopwatch(gpu: Gpu): Stopwatch {
  const count = 2 * PASSES_A_SUBMIT;
  const querySet = gpu.device.createQuerySet({ type: 'timestamp', count });
  const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
  const resolved = gpu.device.createBuffer({ size: 8 * count, usage });
  return async (passes) => {
    const stamps = new BigInt64Array(2 * passes.length);
    for (let from = 0; from < passes.length; from += PASSES_A_SUBMIT) {
      const some = passes.slice(from, from + PASSES_A_SUBMIT);
      gpu.submit((encoder) => {
        some.forEach(({ before, body }, index) => {
          before?.(encoder);
          encodePass(encoder, body, {
            querySet,
            beginningOfPassWriteIndex: 2 * index,
            endOfPassWriteIndex: 2 * index + 1,
          });
        });
        encoder.resolveQuerySet(querySet, 0, 2 * some.length, resolved, 0);
      });
      stamps.set(new BigInt64Array(await download(gpu, resolved, 0, 16 * some.length)), 2 * from);
    }
    return stamps;
  };
}

export function coarsened(stopwatch: Stopwatch): Stopwatch {
  return async (passes) => (await stopwatch(passes)).map((stamp) => stamp - (stamp % COARSE_STEP));
}

/** The host's clock, from submitting a pass to hearing that it is done. */
export function wallStopwatch(gpu: Gpu): Stopwatch {
  const now = (): bigint => BigInt(Math.round(performance.now() * 1e6));
  return async (passes) => {
    const stamps: bigint[] = [];
    for (const { before, body } of passes) {
      if (before) gpu.submit(before);
      await gpu.idle();
      stamps.push(now());
      gpu.submit((encoder) => encodePass(encoder, body));
      await gpu.idle();
      stamps.push(now());
    }
    return BigInt64Array.from(stamps);
  };
}
