/** Calls that need the larger headers, several files, or a kernel's guessed launch. */
import { expect, test } from 'vitest';
import { errorsOf } from '../../core/profile/findings';
import { called, npy, requestFor, valuesOf } from './calls';
import { PATIENT } from './cuda-output';
import { engine } from './runner';

const TENSORS = `#include <torch/extension.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
__global__ void widen(const half *x, float *y, __nv_bfloat16 *z, half by) {
  y[threadIdx.x] = __half2float(x[threadIdx.x] * by);
  if (z) z[threadIdx.x] = __float2bfloat16(y[threadIdx.x]);
}
torch::Tensor forward(const torch::Tensor &x, double by) {
  auto y = torch::empty({x.size(1), x.size(0)}, x.options().dtype(torch::kFloat32));
  widen<<<1, x.numel()>>>((half *)x.data_ptr<at::Half>(), y.data_ptr<float>(), nullptr, __float2half(by));
  return y;
}
`;

const files = {
  't.cu': TENSORS,
  'x.npy': npy('<f2', [1, 2], new Uint16Array([0x3c00, 0x4000])),
  'y.csv': '3\n6\n9',
};

test('a launcher takes a tensor of the type that its file or option gives, and returns result', async () => {
  const filled = await called('run t.cu --buffer x=2x3:iota:float16 --set by=0.5 --print result', files);
  expect(valuesOf(filled, 'result')).toEqual([0, 0.5, 1, 1.5, 2, 2.5]);
  expect(filled.buffers).toMatchObject([{ scalar: 'f16' }, { scalar: 'f32', shape: [3, 2], printed: true }]);
  const read = await called('run t.cu --buffer x=@x.npy --set by=3 --expect result=@y.csv', files);
  expect(valuesOf(read, 'result')).toEqual([3, 6]);
  expect(read.check.reason).toMatch(/^result is 8 bytes.*but y.csv has 12 bytes/);
  const refused = await called('run t.cu --buffer x=1x3 --set by=1 --expect result=@y.csv', files);
  expect([refused.survey.output.exitCode, refused.check.reason]).toEqual([1, 'forward did not return.']);
});

test('a kernel takes halves and bfloats', async () => {
  const launch = '--blocks 1 --threads 2 --buffer x=@x.npy --buffer y=2 --buffer z=2 --set by=1.1';
  const bare = await called(`run t.cu --call widen ${launch}`, files);
  expect([valuesOf(bare, 'y'), valuesOf(bare, 'z')]).toEqual([
    [1.099609375, 2.19921875],
    [1.1015625, 2.203125],
  ]);
});

const TILED = `#define TILE 8
__global__ void product(float *A, float *B, float *C, int width) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int m = 0; m < width / TILE; m++) {
    a[y][x] = A[row * width + m * TILE + x];
    b[y][x] = B[(m * TILE + y) * width + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  C[row * width + column] = sum;
}
#ifdef WITH_TEST
int main() { return 1; }
#endif
`;

test("a bare kernel's small launch fits its tile, and a main that is left out is no main", async () => {
  const profile = await called('check p.cu', { 'p.cu': TILED }, { guess: true });
  expect(profile.survey.commands.find(({ kind }) => kind === 'launch')).toMatchObject({
    blocks: [2, 2, 1],
    threads: [8, 8, 1],
  });
  expect(errorsOf(profile)).toEqual([]);
  expect(await engine.calls({ name: 'p.cu', code: TILED })).toMatchObject({ names: ['product'] });
});

test('a function is found in any file of a program, and gets managed memory if both sides use it', async () => {
  const code = `__global__ void twice(int *v) { v[threadIdx.x] *= 2; }
void both(int *v) { v[0] = 7; twice<<<1, 3>>>(v); cudaDeviceSynchronize(); v[1]++; }`;
  const { target } = requestFor('run main.cpp --call both --buffer v=3:iota', {
    'main.cpp': 'int main() { return 1; }',
  });
  const request = { target: { ...target, units: [{ name: 'both.cu', code }] }, measure: {} };
  const profile = await engine.check(request, PATIENT);
  expect([valuesOf(profile, 'v'), errorsOf(profile)]).toEqual([[14, 3, 4], []]);
});
