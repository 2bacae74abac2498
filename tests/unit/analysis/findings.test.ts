import { describe, expect, test } from 'vitest';
import { findings } from '../../../core/profile/findings';
import { open, recorded } from '../formats/files';
import { reduction, simulate, transpose, variable } from '../stages/simulate';
import { profileOf, timelineOf, timingOf } from './samples';

const idsOf = (profile) => findings(profile).map(({ id }) => id);
const found = (profile, id) => findings(profile).find((finding) => finding.id === id);

const timed = (...timing) => profileOf({ timing: timingOf(...timing) });
const clocked = (bars, more?) => profileOf({ timeline: timelineOf(bars, more) });
const traced = (trace, more?) => profileOf({ traces: [trace], ...more });
const launched = (blocks, more?) =>
  profileOf({ passes: [{ name: 'main', blocks: [blocks, 1, 1], threads: [256, 1, 1] }], ...more });
const streaming = (bytes, more?) => timed(1e6, 0.01, { bytes, ceilingBytesPerSecond: 3e12, ...more });

/** Equal blocks on a device with 100 places. */
const waves = (blocks) =>
  Array.from({ length: blocks }, (_, block) =>
    [0, 1000].map((time) => time + 1000 * Math.floor(block / 100)),
  );
const oneSlow = [...waves(99), [0, 9000]];

const CASES = {
  'unaligned-clocks': [
    open(recorded('example16.csv'), 'cycles'),
    open(recorded('example16.csv')),
    /11,701 cycles/,
  ],
  'too-few-blocks': [launched(1), launched(1024), /1 block\..*64 multiprocessors/],
  'tail-wave': [clocked(waves(210)), clocked(waves(300)), /2\.10 waves.*33%.*multiple of 100/],
  stragglers: [
    open(recorded('uneven.csv')),
    open(recorded('memory-waves.csv')),
    /of 3,000 blocks.*block 969/,
  ],
  uncoalesced: [
    traced(reduction(256, 'sequential', { chunked: true })),
    traced(reduction(256)),
    /line 3.*8\.00 times.*32 lanes/,
  ],
  divergence: [traced(reduction(256, 'divergent')), traced(reduction(256)), /line 7.*32 lanes/],
  'bank-conflicts': [traced(transpose(32, 0)), traced(transpose(32, 1)), /line 3.*32\.0 times.*32 banks/],
  'launch-bound': [timed(9000), timed(1e6), /9\.00 µs.*nothing takes 8\.00 µs/],
  'transfer-bound': [streaming(1e6, { uploadNs: 5e6 }), streaming(1e6, { uploadNs: 5e5 }), /5\.00 times/],
  'near-peak': [streaming(2.7e9), streaming(1.5e9), /90% of/],
  noisy: [timed(1e6, 0.3), timed(1e6, 0.01), /noise is 22%.*50 samples/],
};
const MODELLED = ['too-few-blocks', 'uncoalesced', 'divergence', 'bank-conflicts'];

describe.each(Object.entries(CASES))('%s', (id, [having, lacking, evidence]) => {
  test('is found, with its evidence, and says if it rests on a model', () => {
    const { message, modelled } = found(having, id);
    expect(message).toMatch(evidence);
    expect([modelled, /Modelled/.test(message)]).toEqual([MODELLED.includes(id), MODELLED.includes(id)]);
  });

  test('is not found where it does not hold', () => expect(idsOf(lacking)).not.toContain(id));
});

test.each([
  ['example16.csv', ['too-few-blocks']],
  ['memory-waves.csv', []],
  ['uneven.csv', ['stragglers']],
])('the H100 trace %s has %j', (name, ids) => expect(idsOf(open(recorded(name)))).toEqual(ids));

test('nothing is drawn from a clock that cannot support it', () => {
  const disagreeing = { clock: 'ticker', agreement: { ratio: 1.4, agrees: false } };
  const order = { clock: 'order', unit: 'steps' };
  expect(idsOf(clocked(oneSlow))).toEqual(['stragglers']);
  for (const clock of [disagreeing, order, { resolution: 4000 }]) {
    expect([...idsOf(clocked(oneSlow, clock)), ...idsOf(clocked(waves(210), clock))]).toEqual([]);
  }
  expect(idsOf(clocked(waves(210), { clock: 'replay' }))).toEqual([]);
  expect(idsOf(clocked(waves(210), { unit: 'cycles', unaligned: true }))).toEqual(['unaligned-clocks']);
});

test("the last wave that the ticker's own block causes is not reported", () => {
  expect(idsOf(clocked(waves(101)))).toEqual(['tail-wave']);
  expect(idsOf(clocked(waves(101), { clock: 'ticker' }))).toEqual([]);
  expect(found(clocked(waves(110), { clock: 'ticker' }), 'tail-wave').message).toContain('multiple of 101');
});

test('work spread from 1 to 8 units has stragglers, as a replay shows them', () => {
  let time = 0;
  const bars = Array.from({ length: 64 }, (_, block) => [time, (time += 1000 * (1 + (block % 8)))]);
  expect(found(clocked(bars, { clock: 'replay' }), 'stragglers').message).toMatch(/^Run alone, 24 of 64/);
});

test('a ragged end after full waves is blamed on the spread of the work, not on the waves', () => {
  const ragged = waves(300).map(([start, end], block) => [
    start,
    block < 200 ? end : start + 400 + 18 * (block % 100),
  ]);
  const spread = waves(100).map(([start], block) => [start, 1000 + 23 * block]);
  expect(idsOf(clocked(ragged))).not.toContain('tail-wave');
  expect(found(clocked(spread), 'stragglers').message).toContain('at least 2 times');
});

test("one lane storing its warp's sum is not divergence", () => {
  const trace = simulate(256, [variable('sums', 'workgroup', 8)], function* ({ t, write }) {
    if (t % 32 === 0) write('sums', t / 32, t, 1);
    yield 2;
  });
  expect(idsOf(traced(trace))).toEqual([]);
});

test('a slow submit does not make a long kernel launch-bound', () => {
  expect(idsOf(timed(55_000, 0.01, { submitNs: 90_000 }))).toEqual([]);
});

test('few blocks are no fault where there is no more work, or they fill the device', () => {
  expect(idsOf(launched(4, { parameters: { n: 1024 } }))).toEqual([]);
  expect(idsOf(launched(16, { device: { name: 'CPU', software: true } }))).toEqual([]);
  expect(found(open(recorded('example16.csv')), 'too-few-blocks').modelled).toBe(false);
});

test('a wrong result is not praised for its speed', () => {
  expect(idsOf({ ...streaming(2.7e9), check: { ok: false } })).toEqual([]);
});

test('a finding points at what shows it', () => {
  expect(found(CASES.stragglers[0], 'stragglers').show).toMatchObject({
    pane: 'timeline',
    selection: { block: 969 },
  });
  expect(found(CASES['tail-wave'][0], 'tail-wave').show.range).toEqual([1000, 3000]);
  expect(found(CASES.uncoalesced[0], 'uncoalesced').show).toMatchObject({
    treeMode: 'accesses',
    markedLines: [3],
  });
});
