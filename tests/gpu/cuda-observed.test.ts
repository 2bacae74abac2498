/** The traced and counted runs and the running clock, on lowered CUDA. */
import { expect, test } from 'vitest';
import { pipelineWithClock } from '../../renderer/engine/clocks/running-clock';
import { encodePass } from '../../renderer/gpu/stopwatch';
import { engineWith, prepared, run } from './runner';

const TWO_LAUNCHES = `__global__ void fold(const double *in, double *out) {
  extern __shared__ double temp[];
  int t = threadIdx.x;
  temp[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int offset = blockDim.x / 2; offset > 0; offset /= 2) {
    if (t < offset)
      temp[t] += temp[t + offset];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = temp[0];
}
__global__ void stamp(unsigned *times) {
  times[blockIdx.x] = clock();
}
int main() {
  static double host[2048];
  for (int i = 0; i < 2048; i++) host[i] = i + 0.5;
  double *values, *partials, *total;
  unsigned *times;
  cudaMalloc(&values, sizeof host);
  cudaMalloc(&partials, 4 * 8);
  cudaMalloc(&total, 8);
  cudaMalloc(&times, 12);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  fold<<<4, 512, 512 * 8>>>(values, partials);
  fold<<<1, 4, 4 * 8>>>(partials, total);
  stamp<<<3, 1>>>(times);
  return cudaDeviceSynchronize();
}`;
const source = { name: 'fold.cu', code: TWO_LAUNCHES };
const sumOfBlock = (block) => 512 * (512 * block + 256);

test('a fold of doubles is traced and counted on its own lines, two threads to an invocation', async () => {
  const { traces, writes, linked, counts } = await run(
    { source, launch: 0, clock: 'order', check: false },
    engineWith('default-limits'),
  );
  const [trace] = traces;
  expect(trace.variables.map(({ name, scalar, length }) => [name, scalar, length])).toEqual([
    ['temp', 'f64', 512],
    ['in', 'f64', 2048],
    ['out', 'f64', 4],
  ]);
  expect(trace.snapshots.map(({ line }) => line)).toEqual([5, ...Array(9).fill(9)]);
  expect(trace.snapshots[0].memory[0][511]).toBe(511.5);
  expect(trace.snapshots[9].memory[0][0]).toBe(sumOfBlock(0));
  expect([...writes[0].value].sort((a, b) => a - b)).toEqual([0, 1, 2, 3].map(sumOfBlock));
  expect([...linked[0].writes.after]).toEqual([2048 * 1024]);
  expect(counts.lines.find(({ line }) => line === 8)).toMatchObject({
    executions: 4 * 511,
    wavefronts: { ways: 1 },
  });
  expect(counts.lines.find(({ line }) => line === 4).sectors).toEqual({
    actual: 512,
    ideal: 512,
    variable: 'in',
  });
  expect(counts.passes[0]).toMatchObject({ bytesRead: 2048 * 8, bytesWritten: 32 });
});

test('with no ticker, a note says that clock() is not time', async () => {
  const { notes } = await run({ source, timingOnly: true });
  expect(notes.find(({ id }) => id === 'device-clock').message).toMatch(/counts events.*not time/);
});

test('a running clock goes on from one launch to the next', async () => {
  const { chain } = await prepared({ source, launch: 'stamp' });
  const [kernel] = chain.kernels;
  const pipeline = await pipelineWithClock(chain.device, kernel, (form, extra) =>
    chain.loaded.kernels.link(kernel, form, extra),
  );
  const { device } = chain.device.gpu;
  const uniform = (bytes) => {
    const buffer = device.createBuffer({
      size: bytes.length,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, bytes);
    return buffer;
  };
  const dispatch = pipeline(chain.loaded.bind(kernel, uniform));
  const times = async () => {
    chain.device.gpu.submit((encoder) => encodePass(encoder, (pass) => dispatch(pass, kernel.blocks)));
    return new Uint32Array(
      await chain.read(kernel.command.allocations.find(({ name }) => name === 'times').range),
    );
  };
  const [first, , third] = [await times(), await times(), await times()];
  expect(Math.min(...third)).toBeGreaterThan(Math.max(...first));
});
