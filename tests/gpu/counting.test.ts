/** The figures by line, and the values that a trace records. */
import { expect, test } from 'vitest';
import { allAccessesOf } from '../../core/profile/accesses';
import { run } from './runner';

const profileOf = (code, parameters = {}) =>
  run({ source: { name: 'k.wgsl', code }, clock: 'order', check: false, ...parameters });
const lineOf = ({ counts, source }, text) =>
  counts.lines.find(({ line }) => source.code.split('\n')[line - 1].includes(text));

const FOLD = `// gridfold: --n 200 --blocks 4 --buffer input=4096:iota --buffer total=1
@group(0) @binding(0) var<storage, read> input: array<i32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<i32>;
var<workgroup> temp: array<i32, 64>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) t: u32) {
  temp[t] = input[id.x * 8u];
  workgroupBarrier();
  for (var s = 1u; s < 64u; s *= 2u) {
    let i = 2u * s * t;
    if i < 64u {
      temp[i] += temp[i + s];
    }
    workgroupBarrier();
  }
  if t == 0u { atomicAdd(&total, temp[0]); }
}`;

test('executions, lanes, sectors and wavefronts are those of the whole launch', async () => {
  const profile = await profileOf(FOLD);
  expect(lineOf(profile, 'temp[t] =')).toMatchObject({
    executions: 256,
    activeShare: 1,
    sectors: { actual: 256, ideal: 32, variable: 'input' },
    wavefronts: { actual: 8, ideal: 8, ways: 1 },
  });
  // Six requests a block at each of three sites. All but the last have two words in a bank.
  expect(lineOf(profile, 'temp[i] +=')).toMatchObject({
    executions: 4 * 63,
    activeShare: 63 / (6 * 32),
    wavefronts: { actual: 4 * 3 * 11, ideal: 4 * 3 * 6, ways: 2, variable: 'temp' },
  });
  expect(lineOf(profile, 'for (').executions).toBe(256 * 7);
  expect(profile.counts.passes).toEqual([
    { pass: 0, idleBlocks: 0, idleThreads: 0, bytesRead: 1024, bytesWritten: 4, flops: 0 },
  ]);
  expect(profile.timing.bytes).toBe(1028);

  const sums = [0, 1, 2, 3].map((block) => 8 * (64 * 64 * block + 2016));
  const [writes] = profile.writes;
  expect(writes.sites[writes.site[0]].operation).toBe('add');
  expect(Array.from(writes.block, (block, at) => [block, writes.value[at]]).sort()).toEqual([
    ...sums.entries(),
  ]);
  expect([...new Set(writes.after)]).toEqual([sums.reduce((a, b) => a + b)]);
});

const map = (blocks, body) => `// gridfold: --blocks ${blocks} --buffer data=100:iota
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  ${body}
}`;

test('blocks and threads with no work are counted', async () => {
  const { counts } = await profileOf(
    map(10, 'if id.x >= 100u { return; }\n data[id.x] = data[id.x] * data[id.x];'),
  );
  expect(counts.passes[0]).toMatchObject({
    idleBlocks: 6,
    idleRuns: [[4, 9]],
    idleThreads: 220,
    bytesRead: 400,
    bytesWritten: 400,
  });
  // The two reads are one load, of 13 sectors, and the store has as many.
  expect(counts.lines.at(-1).sectors.actual).toBe(26);
});

test('a long loop is counted whole, and its sectors are scaled up from a sample that is named', async () => {
  const profile = await profileOf(
    map(
      64,
      'var sum = 0.0;\n for (var i = 0u; i < 2000u; i++) {\n sum += data[id.x % 32u];\n }\n if sum < 0.0 { data[0] = sum; }',
    ),
  );
  expect(lineOf(profile, 'sum +=')).toMatchObject({
    executions: 64 * 32 * 2000,
    sectors: { actual: 64 * 4 * 2000 },
  });
  expect(profile.counts.passes[0].sampled).toMatch(/scaled up from 8 of 64 blocks/);
});

test('a trace keeps values, and an index on either side of its array', async () => {
  const { traces } = await profileOf(
    map(1, 'if id.x == 0u { data[id.x + 100u] = data[7] + 0.5; _ = data[id.x - 1u]; }'),
  );
  const accesses = allAccessesOf(traces[0]);
  expect(accesses.map(({ slot }) => slot)).toEqual([7, 100, -1]);
  expect(accesses.slice(0, 2).map(({ value }) => value)).toEqual([7, 7.5]);
  expect(traces[0].variables[0].length).toBe(100);
});
