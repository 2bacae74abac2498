/** Kernels whose names or long chains of values could trip the lowering. */
import { expect, test } from 'vitest';
import { compile, launch, lower } from './launch';

const module = await compile(`
__global__ void probing(int *out) {
  int probe = threadIdx.x;
  while (probe < 9) probe += 4;
  out[threadIdx.x] = probe;
}
__global__ void named(int *out) {
  int shared_memory = threadIdx.x * 3, subgroupSize = shared_memory + 1;
  out[threadIdx.x] = shared_memory * subgroupSize;
}
__global__ void twoTotals(float *out, unsigned n) {
  atomicAdd(out + __popc(n), 1.0f);
  atomicAdd(out + __clz(n), 2.0f);
}
__global__ void hashedTotal(float *out, unsigned a, unsigned b) {
  for (int i = 0; i < 16; i++) {
    a += (b << 4) ^ (b + 1) ^ (b >> 5);
    b += (a << 4) ^ (a + 1) ^ (a >> 5);
  }
  atomicAdd(out + a % 64, 1.0f);
}
__global__ void xorshift(unsigned *out) {
  unsigned long long x = threadIdx.x + 1;
  for (int i = 0; i < 16; i++) x ^= x << 13, x ^= x >> 7, x ^= x << 17;
  out[threadIdx.x] = x;
}`);

test('a variable called probe hides no probe', async () => {
  const { out } = await launch(module, 'probing', { threads: 4, probed: true });
  expect([...out.slice(0, 4)]).toEqual([12, 9, 10, 11]);
});

test('a variable’s name asks for neither shared memory nor subgroups', async () => {
  expect([...(await launch(module, 'named', { threads: 3 })).out.slice(0, 3)]).toEqual([0, 12, 42]);
  expect(lower(module, 'named', { threads: 3 }).module.code).not.toContain('enable subgroups');
});

test('totals whose addresses differ only in a function have a queue each', () => {
  expect(lower(module, 'twoTotals').module.code.match(/fn queue_\d_add/g)).toHaveLength(2);
});

test('a total whose address is a long hash is queued', () => {
  expect(lower(module, 'hashedTotal').kernel.epilogue).toBeDefined();
});

test('the low word of a long 64-bit hash is right', async () => {
  let x = 2n;
  for (let i = 0; i < 16; i++) {
    x = BigInt.asUintN(64, x ^ (x << 13n));
    x ^= x >> 7n;
    x = BigInt.asUintN(64, x ^ (x << 17n));
  }
  expect((await launch(module, 'xorshift', { threads: 2 })).out[1]).toBe(Number(BigInt.asIntN(32, x)));
});

test.each([
  ['x[t] = t < n ? x[t + 1] : 0.0;', undefined],
  ['x[t] = x[t] > 0 ? x[t] : t < n ? 1.5 : x[0];', undefined],
  ['x[t] += t < n ? x[t + 1] : 0.0;', undefined],
  ['x[t] = min(max(x[t], 0.0), 6.0) * 0.5;', undefined],
  ['x[t] = x[t] * (t < n ? x[t + 1] : 0.1);', ['doubles']],
])('%s emulates %s', async (statement, emulated) => {
  const own = await compile(`__global__ void k(float *x, int n) { int t = threadIdx.x; ${statement} }`);
  expect(lower(own, 'k').kernel.emulated).toEqual(emulated);
});
