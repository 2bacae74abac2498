/** 16-bit floats are numbers in the data flow and the checks, however they are moved. */
import { beforeAll, describe, expect, test } from 'vitest';
import { explanationOf, stepsOfThread } from '../../../core/profile/flow/listing';
import { flowsOf } from '../../../renderer/cli/report/flow';
import { run } from '../runner';

const code = `#include <cuda_bf16.h>
template <class T, class Pair> __global__ void mix(const T *x, T *out, T scale) {
  __shared__ T s[2];
  int t = threadIdx.x;
  T pack[8];
  *(float4 *)pack = *(const float4 *)&x[8 * t];
  Pair pair = ((const Pair *)x)[t];
  Pair both = __hmul2(pair, __shfl_xor_sync(3, pair, 1));
  s[t] = __hmax(pack[1] * scale, both.y);
  __syncthreads();
  atomicAdd(&out[1], s[1 - t] + __float2half(0.5f));
}
__global__ void count(nv_bfloat16 *total, half *square) {
  atomicAdd(total, nv_bfloat16(1));
  if (blockIdx.x == 0) square[threadIdx.x] = half(2.0f * threadIdx.x) * half(300);
}
int main() {
  half host[16], *x, *out;
  for (int i = 0; i < 16; i++) host[i] = i * 0.25f;
  cudaMalloc(&x, 1024), cudaMalloc(&out, 4), cudaMemset(out, 0, 4), cudaMemcpy(x, host, 32, cudaMemcpyDefault);
  mix<half, half2><<<1, 2>>>(x, out, 0.5);
  count<<<4, 128>>>((nv_bfloat16 *)out, x);
  cudaMemcpy(host, out, 4, cudaMemcpyDefault);
  printf("%g %g", float(*(nv_bfloat16 *)host), float(host[1]));
}`;

const profiled = (more) =>
  run({ source: { name: 'mix.cu', code }, clock: 'order', samples: 1, batch: 1, ...more });

describe('a kernel of halves', () => {
  let profile;
  beforeAll(async () => void (profile = await profiled({ launch: 0, explain: 'out[1]' })), 240_000);

  test('adds atomically beside a bfloat16 in the same word, and is timed as emulated', () => {
    // A bfloat16 has 8 digits, so 256 + 1 is 256.
    expect(profile.survey.output.stdout).toBe('256 2.3125');
    expect(profile.passes[0].emulated).toContain('16-bit arithmetic');
  });

  test('has flows from single elements, through vectors and shuffles', () => {
    expect(flowsOf(profile, profile.traces[0]).filter(({ to }) => to.startsWith('s['))).toMatchObject([
      { to: 's[0]', from: ['x[1]', 'x[3]'], ops: ['*', 'max'], value: 0.1875 },
      { to: 's[1]', from: ['x[9]', 'x[3]', 'x[1]'], ops: ['*', 'max'], value: 1.125 },
    ]);
    expect(explanationOf(profile)).toMatchObject({ value: 2.3125, complete: true });
  });

  test('names each number of a thread', () => {
    const { steps } = stepsOfThread(profile.traces[0], 1);
    expect(Object.assign({}, ...steps.map(({ sets }) => sets))).toMatchObject({
      ...{ scale: 0.5, 'pack[0]': 2, 'pack[1]': 2.25, 'pack[7]': 3.75 },
      ...{ 'pair.x': 0.5, 'pair.y': 0.75, 'both.y': 0.1875 },
    });
  });
});

test('the checks find a sum that stalls and a product that overflows', async () => {
  const { faults } = await profiled({ launch: 1, check: true });
  expect(faults.map(({ id, value }) => [id, value]).sort()).toEqual([
    ['not-finite', 'Infinity'],
    ['rounding', '256'],
  ]);
});
