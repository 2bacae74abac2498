import { expect, test } from 'vitest';
import { capFor, lengthsAgree, tickLength } from '../../../renderer/engine/clocks/ticks';
import { STOP_BIT } from '../../../renderer/wgsl/clocks';

const idle = { tickNs: 290, fixedNs: 8000, resolutionNs: 32 };
const stamps = (ticks, lastEnd = ticks - 2) => ({
  now: STOP_BIT + ticks,
  start: Float64Array.of(0),
  end: Float64Array.of(lastEnd),
});

test("a short pass takes the idle tick, not the pass's time over its ticks", () => {
  expect(tickLength(stamps(24), 15_000, 1000, idle)).toBe(290);
});

test('a long pass measures its own tick, less the fixed cost', () => {
  expect(tickLength(stamps(1000), 318_000, 5000, idle)).toBe(310);
});

test('a ticker that reached its cap is discarded', () => {
  const cap = capFor(100_000, idle);
  expect(cap * idle.tickNs).toBeGreaterThan(200_000);
  expect(() => tickLength(stamps(cap + 1), 600_000, cap, idle)).toThrow(/reached its cap/);
});

test('a ticker that ran after the blocks, or for a small part of the pass, is discarded', () => {
  expect(() => tickLength(stamps(1, 0), 15_000, 1000, idle)).toThrow(/as long as the blocks/);
  expect(() => tickLength(stamps(50), 300_000, 5000, idle)).toThrow(/as long as the blocks/);
});

test('a false last wave disagrees with the plain run, and the cost of stamping does not', () => {
  expect(lengthsAgree({ clockedNs: 160_000, plainNs: 100_000 })).toBe(false);
  expect(lengthsAgree({ clockedNs: 10_900, plainNs: 9000 })).toBe(true);
});
