/** The tree must be true of the kernel that ran. Each case edits example 16, as Edit a copy does. */
import { describe, expect, test } from 'vitest';
import { stagesOf } from '../../core/profile/stages';
import { blockPartials } from '../../core/profile/stages/block-results';
import { nameOf } from '../../core/profile/stages/stage';
import { threadEquation } from '../../renderer/views/tree/arithmetic';
import { run } from './runner';

const FIRST = { pass: 0, block: 0 };
const EIGHT = [3, 1, 4, 1, 5, 9, 2, 6];
const EXAMPLE = { workload: 'sum-of-squares', variant: 'example-16', clock: 'order', samples: 1 };
const lesson = await run({ ...EXAMPLE, data: { kind: 'values', values: EIGHT }, blocks: 1, threads: 8 });

async function edited(edits: [from: string | RegExp, to: string][], blocks = 1, threads = 8, values = EIGHT) {
  const code = edits.reduce((text, [from, to]) => {
    expect(text).toMatch(from);
    return text.replace(from, to);
  }, lesson.source.code);
  const source = { ...lesson.source, code };
  const profile = await run({ ...EXAMPLE, source, data: { kind: 'values', values }, blocks, threads });
  return { profile, stages: stagesOf(profile, FIRST) };
}

const ADD_TO_TOTAL = /fn addToTotal.*?\n\}/s;
const CARRIES = /atomicAdd\(&total\.high, carries\);/;

describe('example 16', () => {
  test('goes from its inputs through their squares to the total, with each operation and barrier', () => {
    const stages = stagesOf(lesson, FIRST);
    expect([...stages[0].source.values]).toEqual(EIGHT);
    expect(stages.map(({ moves }) => moves[0].sign)).toEqual(['x²', '+', '+', '+', '+', '+']);
    expect(stages.filter(({ barrier }) => barrier === 'workgroupBarrier()')).toEqual(stages.slice(0, 4));
    expect([0, 1, 2, 3].map((stage) => threadEquation(stages, stage, 1))).toEqual([
      '1² = 1',
      '1 + 81 = 82',
      '82 + 37 = 119',
      'idle',
    ]);
  });

  test('with a plain += is a race, and claims no atomics', async () => {
    const { stages } = await edited(
      [
        ['low: atomic<u32>, high: atomic<u32>', 'low: u32, high: u32'],
        [ADD_TO_TOTAL, 'fn addToTotal(sum: u32) { total.low += sum; }'],
        [CARRIES, ''],
      ],
      16,
      256,
    );
    expect(stages.at(-1)).toMatchObject({ label: 'race', raced: new Set([0]) });
    expect(stages.at(-1).operator).toBeUndefined();
    expect(stages.at(-1).caption).toMatch(/^16 blocks each read total and write it back/);
    expect(stages.map(({ label, caption }) => label + caption).join()).not.toMatch(/atomic/i);
  });

  test('with a store shows one block’s result replacing the other’s', async () => {
    const { profile, stages } = await edited(
      [[ADD_TO_TOTAL, 'fn addToTotal(sum: u32) { atomicStore(&total.low, sum); }']],
      2,
      4,
    );
    const { source, target, moves, caption } = stages.at(-1);
    const [kept, replaced] = moves;
    expect([...source.values]).toEqual([27, 146]);
    expect([...blockPartials(profile)]).toEqual([27, 146]);
    expect([kept, replaced].map(({ from }) => source.values[from[0]]).sort()).toEqual([146, 27]);
    expect([target.values[0], replaced.replaced]).toEqual([source.values[kept.from[0]], true]);
    expect(caption).toContain('2 blocks store to total, one replacing the other');
  });

  test('shows a write past the end, by a thread that is not idle', async () => {
    const [load] = (await edited([['partial[t] = sum', 'partial[t + 1u] = sum']])).stages;
    const { to } = load.moves.find(({ thread }) => thread === 7);
    expect([load.active[7], nameOf(load.target.axis, to)]).toEqual([1, 'partial[8]']);
    expect(load.caption).toContain('Thread 7 writes past the end: partial[8], of 8 elements.');
  });

  test('shows a read past the end', async () => {
    const [load] = (await edited([['i < params.n', 'i <= params.n']])).stages;
    expect(load.moves[0].from.map((cell) => nameOf(load.source.axis, cell))).toEqual([
      'values[0]',
      'values[8]',
    ]);
    expect(load.caption).toContain('Thread 0 reads 2 elements, one past the end: values[8], of 8 elements.');
  });

  test('tells apart the threads that have nothing to read', async () => {
    const [load] = (await edited([], 1, 8, EIGHT.slice(0, 5))).stages;
    expect(load.caption).toBe('All 8 threads each compute partial[i] = values[i]² or partial[i] = 0.');
  });
});

describe('a user’s own reduction', () => {
  const kernel = (options: string, join: string, more = '') => `
    // gridfold: --buffer input=32:iota ${options}
    @group(0) @binding(0) var<storage, read> input: array<u32>;
    var<workgroup> slots: array<u32, 8>;
    fn fold(t: u32, value: u32) {
      slots[t] = value;
      for (var offset = 4u; offset > 0; offset /= 2) {
        workgroupBarrier();
        if (t < offset) { slots[t] = max(slots[t], slots[t + offset]); }
      }
      workgroupBarrier();
    }
    @compute @workgroup_size(8)
    fn first(@builtin(local_invocation_index) t: u32, @builtin(workgroup_id) block: vec3u) {
      fold(t, input[block.x * 8 + t]);
      if (t == 0) { ${join} }
    }
    ${more}`;
  const stagesFor = async (code: string) =>
    stagesOf(await run({ source: { name: 'own.wgsl', code }, clock: 'order', samples: 1 }), FIRST);

  test('goes on through its atomic', async () => {
    const result = '@group(0) @binding(1) var<storage, read_write> largest: atomic<u32>;';
    const stages = await stagesFor(kernel('--blocks 4', 'atomicMax(&largest, slots[0]);', result));
    expect([...stages.at(-1).source.values]).toEqual([7, 15, 23, 31]);
    expect(stages.at(-1)).toMatchObject({ label: 'atomic max', operator: 'max' });
    expect(threadEquation(stages, 1, 2)).toBe('max(2, 6) = 6');
  });

  test('goes on through its second launch', async () => {
    const second = `
      @group(0) @binding(1) var<storage, read_write> parts: array<u32, 4>;
      @group(0) @binding(2) var<storage, read_write> largest: u32;
      @compute @workgroup_size(8)
      fn second(@builtin(local_invocation_index) t: u32) {
        fold(t, parts[t % 4]);
        if (t == 0) { largest = slots[0]; }
      }`;
    const stages = await stagesFor(
      kernel('--pass first:4 --pass second:1', 'parts[block.x] = slots[0];', second),
    );
    expect(stages.map(({ block }) => block.pass).join('')).toBe('0000011111');
    expect(stages[5].source).toBe(stages[4].target);
    expect([...stages[5].source.values]).toEqual([7, 15, 23, 31]);
    expect(stages.at(-1).caption).toMatch(/^In the second kernel, .* The total is 31\.$/);
  });
});
