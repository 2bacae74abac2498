/** The form's values reach a built-in kernel's CUDA, which then gives what its WGSL gives. */
import { expect, test } from 'vitest';
import { asVariant, variantInCuda } from '../../renderer/engine/cuda-variants';
import { engine, run } from './runner';

const inCuda = async (form) =>
  asVariant(await engine.run(variantInCuda({ ...form, samples: 1, timingOnly: true })), form);
const sum = (variant, more) => ({ workload: 'sum-of-squares', variant, ...more });
const values = (...values) => ({ data: { kind: 'values', values } });

test.each([
  sum('single-thread', values(3, -1, 4)),
  sum('chunked', { n: 1000, threads: 32, data: { kind: 'generator', generator: 'glibc' } }),
  sum('add-on-load', { n: 1000, threads: 64 }),
  sum('tuned', { n: 1001, blocks: 3, threads: 64 }),
  { workload: 'multiply', variant: 'grid-stride', n: 100, blocks: 5, threads: 32 },
])('$workload $variant', async (form) => {
  const [cuda, wgsl] = [await inCuda(form), await run({ ...form, timingOnly: true })];
  expect(cuda.check).toMatchObject({ ok: true, result: wgsl.check.result, reference: wgsl.check.reference });
  expect(cuda.passes[0]).toMatchObject({ blocks: wgsl.passes[0].blocks, threads: wgsl.passes[0].threads });
  expect(cuda.parameters.n).toBe(wgsl.parameters.n);
});

test('squares that overflow are wrong, although the host’s would overflow alike', async () => {
  const { check } = await inCuda(sum('example-16', { blocks: 1, threads: 2, ...values(2e9, 2e9) }));
  expect(check).toMatchObject({ ok: false, reference: '8000000000000000000' });
});

test('data that a program cannot hold is left to the WGSL', () => {
  expect(variantInCuda(sum('example-16', values(1.5)))).toBeUndefined();
  expect(
    variantInCuda(sum('example-16', { data: { kind: 'file', file: { name: 'a.csv' } } })),
  ).toBeUndefined();
});
