import fc from 'fast-check';
import { expect, test } from 'vitest';
import { barsOf, open } from './files';
import { check, checkDamagedBytes, checkDamagedFields, launches } from './properties';

const LOG = {
  label: 'two kernels',
  times: [
    {},
    { cpu_times: [0.05, 0.3], copy_in_times: [0.05, 0.06] },
    {
      kernel_name: 'spin',
      block_count: 2,
      thread_count: 256,
      block_times: [0.1, 0.15, 0.11, 0.16],
      block_smids: [4, 7],
    },
    { block_count: [1, 1, 1], thread_count: [8, 4], block_times: [0.2, 0.25], block_smids: [7] },
  ],
};

test('each kernel is a pass, and host records are left out', () => {
  const profile = open(LOG);
  expect(profile.title).toBe('file: two kernels');
  expect(profile.passes).toEqual([
    { name: 'spin', blocks: [2, 1, 1], threads: [256, 1, 1] },
    { name: 'launch 1', blocks: [1, 1, 1], threads: [8, 4, 1] },
  ]);
  expect(barsOf(profile)).toEqual([
    [0, 0, 0, 5e7, 4],
    [0, 1, 1e7, 6e7, 7],
    [1, 0, 1e8, 1.5e8, 7],
  ]);
});

test('a log gives back the bars written in it', () => {
  const property = fc.property(launches(), fc.nat(1e12), (bars, origin) => {
    const kernels = [...new Set(bars.map(([pass]) => pass))].map((pass) => {
      const own = bars.filter((bar) => bar[0] === pass);
      return {
        block_count: own.length,
        block_times: own.flatMap(([, , start, end]) => [(origin + start) / 1e9, (origin + end) / 1e9]),
        block_smids: own.map((bar) => bar[4]),
      };
    });
    expect(barsOf(open({ times: [{}, ...kernels] }))).toEqual(bars);
  });
  check(property);
});

test.each([
  [{ block_count: 2, block_times: [0, 1] }, /kernel 1: Its 2 blocks need two block_times/],
  [{ block_times: [0, 1], block_smids: [] }, /one of block_smids each/],
  [{ block_times: [0, null] }, /damaged at block_times/],
  [{ block_times: [1, 0] }, /Block 0 ends before it starts/],
  [{ cpu_times: [0, 1] }, /no blocks/],
])('%j is refused', (item, message) => expect(() => open({ times: [{}, item] })).toThrow(message));

test('damaged bytes', () => checkDamagedBytes(JSON.stringify(LOG)));
test('damaged fields', () => checkDamagedFields(LOG));
