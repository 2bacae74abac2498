/** Whole programs beside what their nvcc build printed on an H100 or an H200. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare } from '../../../core/profile/analysis';
import { errorsOf } from '../../../core/profile/findings';
import { summaryOf } from '../../../core/profile/summary';
import { asked } from '../requests';
import { engine } from '../runner';

const fixture = (name: string) =>
  readFileSync(new URL(`../../fixtures/lowering/${name}`, import.meta.url), 'utf8');

const request = (code: string, more = {}) =>
  asked({
    kind: 'cuda',
    source: { name: 'test.cu', code },
    timingOnly: true,
    samples: 1,
    batch: 1,
    ...more,
  });

const printed = async (code: string) => (await engine.run(request(code))).survey!.output!.stdout;

test.each([
  ['floats', []],
  ['sums', []],
  // Signed overflow is undefined.
  ['convert', ['a + b > a:', 'a * 2 / 2:']],
  // The last digits of these are those of NVIDIA's own approximations.
  ['maths', ['__fdividef(', '__logf(']],
  // These are races.
  ['warps', ['same word:', 'plain ++:']],
])('%s.cu prints what it does on NVIDIA', async (name, open: string[]) => {
  const settled = (text: string) =>
    text.split('\n').filter((line) => !open.some((start) => line.startsWith(start)));
  expect(settled(await printed(fixture(`${name}.cu`)))).toEqual(settled(fixture(`${name}.out`)));
});

test('doubles are fused where nvcc fuses them', async () => {
  // The second figure is a float's, which a software adapter's fma rounds twice.
  const doubles = (text: string) => text.replace(/ \S+$/gm, '');
  const code = fixture('fuse.cu').replace(/name<float><<<.*?;/, '');
  expect(doubles(await printed(code))).toBe(doubles(fixture('fuse.out')));
});

test('a chain of 200 else if runs', async () => {
  const arms = Array.from({ length: 200 }, (_, i) => `if (x[t] < ${3 * i}) x[t] += x[64] + ${i};`);
  const code = `#include <stdio.h>
    __device__ int x[65];
    __global__ void chain(int t) { t += threadIdx.x; x[t] = 300 * t; ${arms.join('\nelse ')} printf("%d ", x[t]); }
    int main() { chain<<<1, 3>>>(0); cudaDeviceSynchronize(); }`;
  expect(await printed(code)).toBe('1 401 600 ');
});

describe('a value that turns subnormal after many launches', () => {
  const code = `#include <stdio.h>
    __global__ void halve(float *x) { if (blockIdx.x + threadIdx.x == 0) *x = *x / (*x + *x) * *x; }
    __global__ void fade(float *x) { if (blockIdx.x + threadIdx.x == 0) *x *= 0.5f; }
    int main() {
      float x = 1, *device;
      cudaMalloc(&device, 4), cudaMemcpy(device, &x, 4, cudaMemcpyHostToDevice);
      for (int i = 0; i < 70; i++) halve<<<1, 2>>>(device), fade<<<1, 2>>>(device);
      cudaMemcpy(&x, device, 4, cudaMemcpyDeviceToHost);
      printf("%a", x);
    }`;

  test('is kept, and only the launches that meet it are timed as emulated', async () => {
    const early = await engine.run(request(code, { launch: 0 }));
    const late = await engine.run(request(code, { launch: 138, timingOnly: false, check: true }));
    expect(late.survey!.output!.stdout).toBe('0x1p-140');
    expect(errorsOf(late)).toEqual([]);
    const time = (profile) =>
      summaryOf(profile)
        .find(({ id }) => id === 'kernel')!
        .details.join(' ');
    expect(time(early)).not.toContain('emulates');
    expect(time(late)).toContain('emulates subnormals, so no guide to NVIDIA’s time');
    expect(compare(early, early).emulated).toBeUndefined();
    expect(compare(early, late)).toMatchObject({
      headline: expect.stringMatching(/ in emulation$/),
      caveats: expect.arrayContaining([expect.stringContaining('does not tell which is faster on NVIDIA')]),
    });
  });

  test('is found by check in a launch that is too large to be tried unasked', async () => {
    const large = code.replace('x = 1,', 'x = 0x1p-126f,').replace(/for .*/, 'fade<<<4097, 256>>>(device);');
    const { notes } = await engine.check(request(large));
    expect(notes.map(({ id }) => id)).toContainEqual(expect.stringMatching(/^(?:subnormals|flushed):fade$/));
  });
});
