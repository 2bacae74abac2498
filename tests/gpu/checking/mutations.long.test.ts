/** Correct kernels of seeded shapes, each broken in one place; and the limits of the shadow. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { engineWith } from '../runner';
import { checkedWgsl } from './checked';

const reduction = ({
  threads,
  blocks,
  spare,
}) => `// gridfold: --blocks ${blocks} --buffer values=${threads * blocks - spare}:ones --buffer total=1
@group(0) @binding(0) var<storage> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> total: array<atomic<u32>>;
var<workgroup> sums: array<u32, ${threads}>;
@compute @workgroup_size(${threads})
fn main(@builtin(local_invocation_index) t: u32, @builtin(global_invocation_id) id: vec3u) {
  var value = 0u;
  if id.x < arrayLength(&values) { value = values[id.x]; }
  sums[t] = value;
  workgroupBarrier(); // loaded
  for (var gap = ${threads}u / 2; gap > 0; gap /= 2) {
    if t < gap { sums[t] += sums[t + gap]; }
    workgroupBarrier(); // folded
  }
  if t == 0 { atomicAdd(&total[0], sums[0]); }
}`;

const MUTATIONS = [
  ['drop the first barrier', [['workgroupBarrier(); // loaded', '']], 'race', /between the two/],
  ["drop the loop's barrier", [['workgroupBarrier(); // folded', '']], 'race', /sums/],
  ["move the fold's bound", [['t < gap', 't <= gap']], 'race', /no barrier can go between them.*<= for </],
  ["move the input's bound", [['id.x < array', 'id.x <= array']], 'out-of-bounds', /reads values/],
  ['move a slot', [['sums[t] = value', 'sums[t + 1] = value']], 'out-of-bounds', /writes sums/],
  [
    'make the atomic plain',
    [
      ['atomic<u32>', 'u32'],
      ['atomicAdd(&total[0], sums[0])', 'total[0] += sums[0]'],
    ],
    'global-race',
    /atomicAdd/,
  ],
  [
    'split the atomic',
    [['atomicAdd(&total[0], ', 'atomicStore(&total[0], atomicLoad(&total[0]) + ']],
    'global-race',
    /one atomicAdd/,
  ],
  ['stop the fold early', [['gap > 0', 'gap > 1']], 'lost-value', /sums\[1\].*never read/],
  ['start the fold late', [['u / 2; gap', 'u / 4; gap']], 'lost-value', /never read/],
  [
    'repeat the last stage',
    [['if t == 0 {', 'if t == 0 { sums[0] += sums[1];\n']],
    'lost-value',
    /sums\[1\].*more than once/,
  ],
] as const;

const shapes = fc.sample(
  fc.record({
    threads: fc.constantFrom(8, 32, 64, 256),
    blocks: fc.integer({ min: 2, max: 90 }),
    spare: fc.integer({ min: 1, max: 3 }),
  }),
  { seed: 12, numRuns: MUTATIONS.length },
);

test('the reduction is correct as it stands', async () => {
  expect((await checkedWgsl(reduction(shapes[0]))).findings).toEqual([]);
});

test.each(MUTATIONS.map((mutation, at) => [...mutation, shapes[at]]))(
  '%s',
  async (_, edits, id, message, shape) => {
    const { errors } = await checkedWgsl(
      edits.reduce((code, [from, to]) => code.replace(from, to), reduction(shape)),
    );
    expect(errors.find((error) => error.id === id)?.message).toMatch(message);
  },
);

const kernel = (options: string, declarations: string, body: string, threads = 32) => `// gridfold: ${options}
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
${declarations}
@compute @workgroup_size(${threads})
fn main(@builtin(local_invocation_index) t: u32, @builtin(workgroup_id) block: vec3u) {
${body}
}`;

const summary = ({ findings }) => findings.map(({ kind, id }) => `${kind} ${id}`);

test('a race in one block of many is found, where the kernel fills workgroup memory', async () => {
  const body = 'all[select(t, 4095u, block.x == 777)] = t; data[block.x * 32 + t] = t;';
  const profile = await checkedWgsl(
    kernel('--blocks 1000 --buffer data=32000', 'var<workgroup> all: array<u32, 4096>;', body),
    engineWith('default-limits'),
  );
  expect(profile.faults).toMatchObject([
    { id: 'race', blocks: [777, 777], count: 31, target: { text: 'all[4095]' } },
  ]);
  expect(profile.checked.shadowBytes).toBeLessThan(4 * (4 * 32000 + 1000 * 16384));
});

test('a race is found in memory that the shadow holds only in parts', async () => {
  const profile = await checkedWgsl(
    kernel('--blocks 1 --buffer data=2^24+2^20', '', 'data[arrayLength(&data) - 1] = t;'),
    engineWith('default-limits'),
  );
  expect(profile.faults).toMatchObject([{ id: 'global-race', target: { index: 2 ** 24 + 2 ** 20 - 1 } }]);
  expect(profile.checked.complete).toBe(true);
  expect(profile.checked.shadowBytes).toBeLessThan(2 ** 27);
});

test('a lost value in one block is found', async () => {
  const code = reduction({ threads: 16, blocks: 40, spare: 0 }).replace(
    'if t < gap {',
    'if t < gap && (id.x / 16 != 23 || gap != 4 || t != 3) {',
  );
  expect((await checkedWgsl(code)).faults).toMatchObject([
    { id: 'lost-value', blocks: [23, 23], target: { index: 7 } },
  ]);
});

test('a bad read is advice only where the output does not depend on it', async () => {
  const reading = (use: string) =>
    checkedWgsl(
      kernel(
        '--blocks 1 --buffer data=32',
        'const table = array(0u, 0u, 0u, 0u);',
        `let value = table[t];\ndata[t] = 1 + ${use};`,
      ),
    );
  expect(summary(await reading('value * u32(t < 4)'))).toEqual(['advice out-of-bounds']);
  expect(summary(await reading('value * u32(t <= 4)'))).toEqual(['error out-of-bounds']);
});

test('a lock orders what it guards, and nothing else', async () => {
  const locking = (after: string) =>
    checkedWgsl(
      kernel(
        '--blocks 6 --buffer data=2',
        '@group(0) @binding(1) var<storage, read_write> lock: atomic<u32>;',
        `while atomicExchange(&lock, 1u) != 0 {}\ndata[0] += 1;\natomicStore(&lock, 0u);\n${after}`,
        1,
      ),
    );
  expect((await locking('data[1] += 1;')).errors).toMatchObject([{ id: 'global-race', lines: [9] }]);
});

test('a float total made by compare and exchange stalls', async () => {
  const profile = await checkedWgsl(
    kernel(
      '--blocks 1 --buffer data=1',
      '@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;',
      `for (var i = 0; i < 10; i++) { loop {
        let old = atomicLoad(&total);
        let sum = bitcast<f32>(old) + select(1.0, 0x1p24, i == 0);
        if atomicCompareExchangeWeak(&total, old, bitcast<u32>(sum)).exchanged { break; }
      } }`,
      1,
    ),
  );
  expect(profile.faults).toMatchObject([{ id: 'rounding', count: 9, outOf: 10, value: '16777216' }]);
});
