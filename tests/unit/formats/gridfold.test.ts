/**
 * The fixtures were saved by the version of the format that they name, and are never made again:
 *
 *   gridfold run sum-of-squares --variant example-16 --values 3,1,4,1,5,9,2,6 --blocks 2 --threads 4 --samples 5 -o profile-v1.gridfold
 *   gridfold run ../trees/launch-a-level.cu --samples 2 --explain 'a[0]' -o flow-v3.gridfold
 *   gridfold sweep sum-of-squares --variant example-16 --n 16,64 --blocks 2 --threads 8,4096 --samples 5 -o study-v1.gridfold
 */
import fc from 'fast-check';
import { gunzipSync, gzipSync } from 'node:zlib';
import { allAccessesOf } from '../../../core/profile/accesses';
import { explanationOf } from '../../../core/profile/flow/listing';
import { stagesOf } from '../../../core/profile/stages';
import { expect, test } from 'vitest';
import { profileJson } from '../../../renderer/cli/report/profile-json';
import { writeGridfold } from '../../../core/formats/gridfold';
import { profileOf, timelineOf } from '../analysis/samples';
import { reduction } from '../stages/simulate';
import { fixture, open, recorded } from './files';
import { check, checkDamagedBytes, checkDamagedFields, launches } from './properties';

const FLOW = fixture('flow-v3.gridfold');
const PROFILE = fixture('profile-v1.gridfold');
const STUDY = fixture('study-v1.gridfold');
const jsonOf = (file) => JSON.parse(gunzipSync(file).toString());

test('a profile of version 1 opens, with its source, samples, clocks and the stages of every block', () => {
  const profile = open(PROFILE);
  expect(profile.source.code).toContain('@compute');
  expect(profile.timing.samplesNs).toHaveLength(5);
  expect(profile.parameters.data.values).toEqual([3, 1, 4, 1, 5, 9, 2, 6]);
  const memoryOf = (block) =>
    profileJson(
      profile,
      profile.traces.find((trace) => trace.block === block),
    ).stages.map(({ memory }) => Object.values(memory)[0]);
  expect(profileJson(profile)).toMatchObject({
    result: '173',
    ok: true,
    device: { software: true },
    timeline: { blocks: 2 },
  });
  expect(memoryOf(0)).toEqual([
    [9, 1, 16, 1],
    [25, 2, 16, 1],
    [27, 2, 16, 1],
  ]);
  expect(memoryOf(1).at(-1)[0]).toBe(146);
});

test('a file with no data flow keeps every access and its value, and draws no edge between values', () => {
  const profile = open(PROFILE);
  const { accesses } = jsonOf(PROFILE).recording.traces[0];
  expect(allAccessesOf(profile.traces[0])).toHaveLength(accesses.site.differences.length);
  const folds = stagesOf(profile, profile.traces[0]).slice(1, 3);
  expect(folds.map(({ target }) => target.values[0])).toEqual([25, 27]);
  expect(folds.flatMap(({ moves }) => moves.flatMap(({ from, sign }) => [...from, ...sign]))).toEqual([]);
});

test('a profile of version 3 opens, with its later launches and its explained element', () => {
  const profile = open(FLOW);
  expect(stagesOf(profile, { pass: 0, block: 0 }).map(({ target }) => target.values[0])).toEqual([
    10, 28, 64, 136,
  ]);
  expect(explanationOf(profile)).toMatchObject({ value: 10, inputs: ['a[0]', 'a[8]'], ops: { '+': 1 } });
});

test('a study of version 1 opens, with its refused points', () => {
  const { kind, points } = open(STUDY);
  expect(kind).toBe('sweep');
  expect(points).toMatchObject(
    [16, 64].flatMap((n) => [
      { at: [n, 8], profile: { parameters: { n }, check: { ok: true } } },
      { at: [n, 4096], refusal: expect.stringContaining('limit') },
    ]),
  );
});

test('opening and saving again loses no field', () => {
  for (const file of [PROFILE, STUDY]) expect(open(writeGridfold(open(file)))).toEqual(open(file));
  expect(jsonOf(writeGridfold(open(FLOW)))).toEqual(jsonOf(FLOW));
  for (const imported of [
    open(recorded('uneven.csv')),
    open(recorded('example16.csv'), 'cycles'),
    open('block,phase,start,end\n0,a,0,1'),
  ]) {
    expect(open(writeGridfold(imported))).toEqual(imported);
  }
});

test('any profile reads back the same', () => {
  const parts = fc.record({
    title: fc.string({ unit: 'binary' }),
    bars: launches(1),
    // JSON has no negative zero.
    values: fc.float64Array().map((values) => values.map((value) => value + 0)),
    addresses: fc.uint32Array({ minLength: 1 }),
  });
  const property = fc.property(parts, ({ title, bars, values, addresses }) => {
    const trace = reduction(4);
    trace.log.offset = trace.log.offset.map((_, at) => addresses[at % addresses.length]);
    const profile = profileOf({
      title,
      passes: [{ name: title, blocks: [bars.length, 1, 1], threads: [4, 1, 1] }],
      timeline: timelineOf(bars.map(([, , start, end, sm]) => [start / 7, end / 7, sm])),
      traces: [trace],
      buffers: [{ name: 'out', scalar: 'f32', length: values.length, values, printed: true }],
      check: { ok: false, result: 'NaN', reference: '1', quantity: 'sum', error: values[0] },
    });
    expect(open(writeGridfold(profile))).toEqual(profile);
  });
  check(property);
});

test('a data file is kept by its name, without its contents', () => {
  const file = { name: 'mine.csv', column: 'x', bytes: Uint8Array.of(1) };
  const saved = open(writeGridfold(profileOf({ parameters: { data: { kind: 'file', file } } })));
  expect(saved.parameters.data.file).toEqual({ name: 'mine.csv', column: 'x' });
});

test('a file may be plain JSON, with plain lists and fields that this version does not know', () => {
  const json = jsonOf(PROFILE);
  json.recording.timeline.block = [0, 1];
  json.recording.later = { added: true };
  expect(open(json)).toEqual(open(PROFILE));
});

test('a unit does not change a saved profile, and says so', () => {
  const { timeline, notes } = open(PROFILE, 'ms');
  expect(timeline).toEqual(open(PROFILE).timeline);
  expect(notes.at(-1).id).toBe('unit-ignored');
});

test('a file cut at any length is said to be cut short', () => {
  for (let length = 1; length < PROFILE.length; length++) {
    expect(() => open(PROFILE.subarray(0, length)), `${length} bytes`).toThrow(/^file: It is cut short/);
  }
  expect(() => open(gunzipSync(PROFILE).subarray(0, 900))).toThrow(/cut short/);
});

test('a changed bit is never read as another profile', () => {
  // The first ten bytes are gzip's header, which its checksum does not cover.
  const property = fc.property(fc.integer({ min: 10, max: PROFILE.length - 10 }), fc.nat(7), (at, bit) => {
    let profile;
    try {
      profile = open(Uint8Array.from(PROFILE, (byte, place) => (place === at ? byte ^ (1 << bit) : byte)));
    } catch (error) {
      expect(error.message).toMatch(/cut short or damaged/);
      return;
    }
    expect(profile).toEqual(open(PROFILE));
  });
  check(property);
});

test.each([
  [
    'newer',
    (json) => Object.assign(json, { version: 4, recording: 'changed' }),
    /newer Gridfold.*version 4.*Update/,
  ],
  ['of no version', (json) => delete json.version, /no valid format version/],
  ['of another program', (json) => (json.format = 'other'), /not a profile or a trace/],
  ['with a wrong field', (json) => (json.recording.timing.batch = 'x'), /damaged at timing.batch/],
  ['with a short column', (json) => json.recording.timeline.end.pop(), /columns differ in length/],
  ['with a stray block', (json) => (json.recording.traces[0].block = 2), /outside its launch/],
])('a file %s is refused', (_, change, message) => {
  const json = jsonOf(PROFILE);
  change(json);
  expect(() => open(gzipSync(JSON.stringify(json)))).toThrow(message);
});

test('damaged bytes', () => checkDamagedBytes(PROFILE, gunzipSync(PROFILE)));
test('damaged fields of a profile', () => checkDamagedFields(jsonOf(PROFILE), 1500));
test('damaged fields of a data flow', () => checkDamagedFields(jsonOf(FLOW), 400));
test('damaged fields of a study', () => checkDamagedFields(jsonOf(STUDY), 300));
