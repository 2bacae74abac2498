import { expect, test } from 'vitest';
import { withEveryBlock } from '../../renderer/engine/every-block';
import { tunedShapeOf } from '../../renderer/engine/study-points';
import { WORKLOADS } from '../../core/workloads/catalogue';
import { asked } from './requests';
import { engine, engineWith, run, runPlain } from './runner';

const workload = 'sum-of-squares';
const example16 = { kind: 'workload', workload, variant: 'example-16' };

test('the parts of a profile arrive in turn, and progress only rises', async () => {
  const [parts, fractions] = [[], []];
  const profile = await engine.run(asked({ ...example16, check: true }), {
    onPart: (part) => parts.push([!!part.timing, !!part.timeline, part.traces.length]),
    onProgress: ({ fraction }) => fractions.push(fraction),
  });
  expect(parts).toEqual([
    [true, false, 0],
    [true, false, 1],
    [true, true, 1],
    [true, true, 1],
  ]);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  const { timing, checked } = profile;
  expect(checked).toMatchObject({ launches: 1, blocks: 16, complete: true });
  expect(timing.kernelNs.samples).toBeGreaterThanOrEqual(5);
  expect(timing).toMatchObject({ bytes: 4 * 131_072, cache: 'warm', timer: 'timestamps' });
  for (const figure of [
    'cpuNs',
    'uploadNs',
    'submitNs',
    'readbackNs',
    'ceilingBytesPerSecond',
    'timerStepNs',
  ]) {
    expect(timing[figure], figure).toBeGreaterThan(0);
  }
});

test("a lesson's eight values fold as they would on paper", async () => {
  const data = { kind: 'values', values: [3, 1, 4, 1, 5, 9, 2, 6] };
  const { traces, combination } = await run({ ...example16, data, blocks: 1, threads: 8 });
  const slot = traces[0].variables.findIndex(({ name }) => name === 'partial');
  expect(traces[0].snapshots.map(({ memory }) => [...memory[slot]])).toEqual([
    [9, 1, 16, 1, 25, 81, 4, 36],
    [34, 82, 20, 37, 25, 81, 4, 36],
    [54, 119, 20, 37, 25, 81, 4, 36],
    [173, 119, 20, 37, 25, 81, 4, 36],
  ]);
  expect([...combination.partials]).toEqual([173]);
});

test("each block's share of the total is what its own tree ends on", async () => {
  const profile = await withEveryBlock(engine, await run(example16));
  const slot = profile.traces[0].variables.findIndex(({ name }) => name === 'partial');
  expect(profile.traces.map(({ final }) => final.memory[slot][0])).toEqual([...profile.combination.partials]);
  expect(profile.combination.partials.reduce((a, b) => a + b)).toBe(3730780);
});

test.each(WORKLOADS.flatMap(({ id, variants }) => variants.map((variant) => [id, variant.id])))(
  '%s %s is clocked and traced, with the same output',
  async (workload, variant) => {
    const profile = await run({ workload, variant, n: 3001, clock: 'order' });
    expect(profile.notes.filter(({ level }) => level === 'warning')).toEqual([]);
    expect(profile.traces).toHaveLength(profile.passes.length);
    expect(profile.timeline).toBeDefined();
  },
);

test('a fixed count, a batch and a cold cache are what the profile says', async () => {
  expect((await runPlain({ ...example16, samples: 7, batch: 3 })).timing).toMatchObject({
    kernelNs: { samples: 7 },
    batch: 3,
    stoppedBy: 'count',
  });
  const cold = await runPlain({ ...example16, cache: 'cold' });
  expect([cold.timing.cache, cold.check.ok]).toEqual(['cold', true]);
});

test('an allocation can be printed however many others its launch reaches', async () => {
  const names = Array.from({ length: 20 }, (_, at) => `p${at}`);
  const code = `__global__ void fill(${names.map((name) => `int *${name}`)}) {
  ${names.map((name, at) => `*${name} = ${at};`).join(' ')}
}
int main() {
  ${names.map((name) => `int *${name}; cudaMalloc(&${name}, 4);`).join('\n')}
  fill<<<1, 1>>>(${names});
}`;
  const target = { kind: 'cuda', source: { name: 'many.cu', code }, kernel: { print: ['p19'] } };
  const { buffers } = await engine.run(asked({ ...target, samples: 1, batch: 1, timingOnly: true }));
  expect(buffers.map(({ name, values }) => [name, ...values])).toEqual([['p19', 19]]);
});

test('a cancelled run rejects, and the next works', async () => {
  const controller = new AbortController();
  const onProgress = ({ label }) => label === 'Timing' && controller.abort();
  await expect(engine.run(asked(example16), { signal: controller.signal, onProgress })).rejects.toMatchObject(
    {
      kind: 'cancelled',
    },
  );
  expect((await runPlain(example16)).check.ok).toBe(true);
});

test('a device lost in mid-run is reported, and opened afresh for the next', async () => {
  const own = engineWith();
  const onProgress = ({ label }) => label === 'Timing' && own.open.device.gpu.device.destroy();
  await expect(own.run(asked(example16), { onProgress })).rejects.toMatchObject({
    kind: 'device',
    message: expect.stringMatching(/was lost/),
  });
  expect((await runPlain(example16, own)).check.ok).toBe(true);
});

test('a sweep runs every combination, and keeps going past a refusal', async () => {
  const axes = [
    { name: 'n', values: [1000, 50_000] },
    { name: 'threads', values: [64, 2048] },
  ];
  const { points } = await engine.study({ kind: 'sweep', base: asked({ ...example16, samples: 1 }), axes });
  expect(points.map(({ at }) => at)).toEqual([
    [1000, 64],
    [1000, 2048],
    [50_000, 64],
    [50_000, 2048],
  ]);
  expect(points[2].profile.check.result).toBe('1419240');
  expect(points[3].refusal).toMatch(/is 256/);
});

test('every step of the ladder gives the same sum', async () => {
  const { points } = await engine.study({
    kind: 'ladder',
    base: asked({ kind: 'workload', workload, samples: 1 }),
    axes: [],
  });
  expect(points.map(({ profile }) => profile.check.result)).toEqual(Array(12).fill('3730780'));
  expect(new Set(points.map(({ profile }) => profile.source.code)).size).toBe(12);
  expect(points[5].step.label).toBe('3. Sequential addressing');
  expect(points[5].profile.title).toBe('sum-of-squares · 3. Sequential addressing');
});

test("the precision study finds the CPU's single-precision drift", async () => {
  const { points } = await engine.study({
    kind: 'precision',
    base: asked({ kind: 'workload', workload: 'pi', n: 1e6, samples: 1 }),
    axes: [],
  });
  expect((3.14159265358976 - points[0].cpuF32Error).toFixed(6)).toBe('3.141348');
  expect(points[0].profile.check.error).toBeLessThan(1e-6);
  expect(points[1].profile.check.error).toBeLessThan(1e-12);
});

test('a tuned shape is used for like sizes on the same device, unless a shape is given', async () => {
  const axes = [
    { name: 'blocks', values: [3, 5] },
    { name: 'threads', values: [24] },
  ];
  const shape = tunedShapeOf(
    await engine.study({
      kind: 'tune',
      base: asked({ kind: 'workload', workload, n: 1e5, samples: 1 }),
      axes,
    }),
  );
  expect(shape).toMatchObject({ workload, variant: 'tuned', n: 1e5, threads: 24 });
  const threadsWith = async (request, tuned) =>
    (
      await engine.run(
        asked({ kind: 'workload', workload, n: 2e5, samples: 1, timingOnly: true, ...request }),
        { tuned: [tuned] },
      )
    ).passes[0].threads[0];
  expect(await threadsWith({}, shape)).toBe(24);
  expect(await threadsWith({ n: 1e6 }, shape)).toBe(64);
  expect(await threadsWith({ blocks: 2 }, shape)).toBe(64);
  expect(await threadsWith({}, { ...shape, device: 'another' })).toBe(64);
});
