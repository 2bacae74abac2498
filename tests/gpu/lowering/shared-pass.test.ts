import { expect, test } from 'vitest';
import { engine } from '../runner';

test('repeats of a launch share a pass and its time, until something comes between', async () => {
  const { batch } = (await engine.job()).device;
  const readings: [ns: number, sharing: number][] = [];
  const passes = new Set<GPUComputePassEncoder>();
  const launch = (repeat?: string) =>
    batch.launch(
      (pass) => void passes.add(pass),
      (...reading) => readings.push(reading),
      repeat,
    );
  for (const repeat of ['a', 'a', 'a', 'b', undefined, undefined, 'b']) launch(repeat);
  batch.transfer(() => undefined);
  launch('b');
  await batch.flush();
  expect(readings.map(([, sharing]) => sharing)).toEqual([3, 3, 3, 1, 1, 1, 1, 1]);
  expect(passes.size).toBe(6);
  expect(readings[2]).toEqual(readings[0]);
});
