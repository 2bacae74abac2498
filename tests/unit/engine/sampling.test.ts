import { expect, test } from 'vitest';
import { takeSamples } from '../../../renderer/engine/sampling';

/** Samples of made-up lengths, on a clock that each moves on by `costMs`. */
async function sample(nsOf, rule, costMs = 1) {
  let taken = 0;
  const sampler = {
    take: async (count) => Array.from({ length: count }, () => nsOf(taken++)),
    nowMs: () => taken * costMs,
    onProgress: () => undefined,
  };
  return { ...(await takeSamples(sampler, { budgetMs: 1000, ...rule })), elapsedMs: taken * costMs };
}

test('steady times settle early, without the warm-up among them', async () => {
  const { stoppedBy, samplesNs, elapsedMs } = await sample((i) => (i < 10 ? 9000 : 1000 + (i % 3)));
  expect(stoppedBy).toBe('settled');
  expect(Math.max(...samplesNs)).toBe(1002);
  expect(elapsedMs).toBeLessThan(500);
});

test('noisy times use up the budget', async () => {
  const { stoppedBy, elapsedMs } = await sample((i) => 1000 + ((i * 7919) % 1000));
  expect(stoppedBy).toBe('budget');
  expect(elapsedMs).toBeGreaterThan(1000);
  expect(elapsedMs).toBeLessThan(1200);
});

test('a slow kernel still gets five samples', async () => {
  expect((await sample(() => 2e9, {}, 2000)).samplesNs).toHaveLength(5);
});

test('zero and negative samples are dropped, counted and made up for', async () => {
  const { samplesNs, dropped } = await sample((i) => [500, 0, 500, -20][i % 4], { count: 40 });
  expect(samplesNs).toEqual(Array(40).fill(500));
  expect(Math.abs(dropped - 40)).toBeLessThanOrEqual(1);
});

test('a timer that only reads zero does not sample for ever', async () => {
  expect((await sample(() => 0, { count: 5 })).samplesNs).toEqual([]);
});
