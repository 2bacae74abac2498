import { expect } from './harness';
import { test } from './site';

test('a view with its own usage replays, as do the other less usual calls', async ({ gridfold, site }) => {
  const { ok, program } = await gridfold.json(`capture ${site.origin}/views.html --samples 2 --timing-only`);
  expect(program.launches.at(-1).kernel).toBe('srgb');
  expect([ok, program.launches.map(({ matches }) => matches)]).toEqual([true, Array(11).fill(true)]);
});
