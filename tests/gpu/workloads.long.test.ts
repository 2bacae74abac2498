import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WORKLOADS } from '../../core/workloads/catalogue';
import { engineWith, runPlain } from './runner';

const workload = 'sum-of-squares';
const generator = (name) => ({ kind: 'generator', generator: name });
const typed = (values) => ({ kind: 'values', values });
const sumOfSquares = (values) => String(values.reduce((sum, value) => sum + BigInt(value) ** 2n, 0n));
const plain = engineWith('no-subgroups', 'default-limits');

describe('known results', () => {
  test.each([
    ['single-thread', '1419240', '1419659'],
    ['example-16', '3730780', '3729589'],
    ['chunked', '29887816', '29909398'],
    ['tuned', '29887816', '29909398'],
  ])('%s', async (variant, msvc, glibc) => {
    expect((await runPlain({ workload, variant })).check).toMatchObject({ ok: true, result: msvc });
    const other = await runPlain({ workload, variant, data: generator('glibc') });
    expect(other.check).toMatchObject({ ok: true, result: glibc });
  });

  test('pi', async () => {
    const { check, passes, notes } = await runPlain({ workload: 'pi', variant: 'two-stage' });
    expect(check.reference).toBe('3.14159265358976');
    expect(Math.abs(Number(check.result) - Math.PI)).toBeLessThan(1e-6);
    expect(passes.map(({ blocks, threads }) => [blocks[0], threads[0]])).toEqual([
      [1024, 256],
      [1, 256],
    ]);
    expect(notes.map(({ id }) => id)).toContain('adapted-launch');
  });
});

describe.each(WORKLOADS.flatMap(({ id, variants }) => variants.map((variant) => [id, variant.id, variant])))(
  '%s %s',
  (workload, _, { id: variant, parameters }) => {
    test('agrees with the CPU at any size and launch shape', async () => {
      const shapes = fc.record({
        n: fc.oneof(
          fc.integer({ min: 1, max: 40 }),
          fc.integer({ min: 1, max: workload === 'uneven' ? 200 : 30_000 }),
        ),
        blocks: parameters.includes('blocks')
          ? fc.option(fc.integer({ min: 1, max: 40 }), { nil: undefined })
          : fc.constant(undefined),
        threads: parameters.includes('threads') ? fc.integer({ min: 1, max: 256 }) : fc.constant(undefined),
      });
      const agrees = fc.asyncProperty(shapes, async (shape) => {
        const { check } = await runPlain({ workload, variant, ...shape });
        expect(check).toMatchObject({ ok: true });
      });
      const smallest = { n: 1, blocks: undefined, threads: parameters.includes('threads') ? 1 : undefined };
      await fc.assert(agrees, { seed: 16, numRuns: 8, examples: [[smallest]] });
    });
  },
);

describe('exactness', () => {
  test.each([
    ['with', undefined],
    ['without', plain],
  ])('tuned is exact for any i32, %s subgroups', async (_, on) => {
    const extremes = fc.constantFrom(-(2 ** 31), 2 ** 31 - 1, 65_535, 65_536, -1, 0);
    const values = fc.array(fc.oneof(extremes, fc.integer()), { minLength: 1, maxLength: 3000, size: 'max' });
    const exact = fc.asyncProperty(values, fc.constantFrom(1, 7, 64, 250), async (values, threads) => {
      const { check } = await runPlain({ workload, data: typed(values), threads }, on);
      expect(check).toMatchObject({ ok: true, result: sumOfSquares(values) });
    });
    await fc.assert(exact, { seed: 31, numRuns: 20 });
  });

  test('totals pass 2^64', async () => {
    const { check } = await runPlain({ workload, data: typed(Array(100_001).fill(-(2 ** 31))) });
    expect(check).toMatchObject({ ok: true, result: String(100_001n << 62n) });
    const random = await runPlain({ workload, n: 5e6, data: generator('full-range') });
    expect(random.check.ok).toBe(true);
    expect(BigInt(random.check.result)).toBeGreaterThan(2n ** 80n);
  });

  test('the narrow path is taken only where the range proves it safe', async () => {
    const safe = await runPlain({ workload, data: typed([46_340, -46_340]) });
    const unsafe = await runPlain({ workload, data: typed([46_341, -46_341]) });
    expect(safe.source.code).toContain('narrow path');
    expect(unsafe.source.code).toContain('exact path');
    expect([safe.check.result, unsafe.check.result]).toEqual(['4294791200', '4294976562']);
  });

  test.each(['single-thread', 'example-16'])("%s's sums are wider than 32 bits", async (variant) => {
    const values = Array(9000).fill(-65_535);
    const { check } = await runPlain({ workload, variant, data: typed(values) });
    expect(check).toMatchObject({ ok: true, result: sumOfSquares(values) });
  });

  test.each(['chunked', 'sequential'])('%s says that an overflow is why it is wrong', async (variant) => {
    const { check } = await runPlain({ workload, variant, data: typed(Array(9000).fill(60_000)) });
    expect(check.ok).toBe(false);
    expect(check.reason).toMatch(/32-bit partial sum overflowed/);
  });
});

describe('launch shapes', () => {
  test('a default that exceeds the device adapts, with a note', async () => {
    const { passes, notes, check } = await runPlain({ workload: 'multiply', variant: 'grid-stride' });
    expect(passes[0]).toMatchObject({ blocks: [5000, 1, 1], threads: [256, 1, 1] });
    expect(notes[0].message).toMatch(/1,024 threads.*allows 256/);
    expect(check).toMatchObject({ ok: true, result: '99999' });
  });

  test('more blocks than a dimension holds are laid out in rows', async () => {
    const { passes, check } = await runPlain({ workload, variant: 'sequential', n: 140_001, threads: 2 });
    expect(passes[0].blocks).toEqual([35_001, 2, 1]);
    expect(check.ok).toBe(true);
  });

  test.each([
    [{ threads: 1024 }, /maxComputeInvocationsPerWorkgroup\) is 256/],
    [{ blocks: 70_000 }, /maxComputeWorkgroupsPerDimension\) is 65,535/],
    [{ n: 0 }, /whole number from 1/],
    [{ variant: 'single-thread', threads: 2 }, /sets its own threads/],
    [{ variant: 'fastest' }, /Choose one of: single-thread/],
    [{ precision: 'extended' }, /takes no precision/],
    [{ data: typed([1, 2.5]) }, /Value 2 is 2.5/],
    [{ data: typed([1, 2]), n: 3 }, /holds 2 values/],
    [{ stages: { pass: 0, block: 99 } }, /no block 99/],
    [{ cache: 'cold', batch: 4 }, /first launch of a batch/],
  ])('%j is refused', async (request, message) => {
    await expect(runPlain({ workload, ...request })).rejects.toMatchObject({
      kind: 'input',
      message: expect.stringMatching(message),
    });
  });

  test('one thread over 2^30 values needs confirmation', async () => {
    await expect(runPlain({ workload, variant: 'single-thread', n: 2 ** 30 })).rejects.toMatchObject({
      kind: 'confirm',
      message: expect.stringContaining('--force'),
    });
  });
});

test('an edited copy is still checked against its reference', async () => {
  const { source } = await runPlain({ workload, variant: 'example-16' });
  const edit = (from, to) =>
    runPlain({ workload, variant: 'example-16', source: { ...source, code: source.code.replace(from, to) } });
  expect((await edit('var sum = 0u', 'var sum = 1u')).check).toMatchObject({
    ok: false,
    result: String(3730780 + 4096),
    reason: undefined,
  });
  await expect(edit('var sum = 0u', 'var sum = nothing')).rejects.toMatchObject({
    diagnostics: [{ line: 14, column: 13 }],
  });
});
