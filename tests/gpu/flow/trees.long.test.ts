/** Course kernels, each held against its code: every row, edge and caption. */
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { explanationOf, stepsOfThread } from '../../../core/profile/flow/listing';
import { explainedStages, stagesOf } from '../../../core/profile/stages';
import { flowsOf } from '../../../renderer/cli/report/flow';
import { fullValue } from '../../../renderer/views/tree/values';
import { sourceOf } from '../checking/checked';
import { run } from '../runner';
import { unsoundSteps } from './evaluate';

const FIRST = { pass: 0, block: 0 };
const profiled = (source, more = {}) => run({ source, clock: 'order', samples: 1, batch: 1, ...more });
const tree = (name) => sourceOf(`../../fixtures/trees/${name}`);
const bug = (name) => sourceOf(`../../fixtures/bugs/${name}`);

/** A `*` marks a move that also takes what has no cell. Floats get four digits, on which all devices agree. */
function drawn(stages) {
  return stages
    .map(({ label, caption, moves, comparisons, target }) => {
      const values = Array.from(target.values, (value, cell) =>
        Number.isInteger(value) || Number.isNaN(value)
          ? fullValue(target, cell) || '_'
          : value.toPrecision(4),
      );
      const edges = moves.map(
        ({ from, to, sign, takesMore }) => `${from}${takesMore ? '*' : ''}>${to}${sign && `(${sign})`}`,
      );
      const pairs = comparisons.map(({ cells }) => cells.join('?'));
      return `${label}${target.title ? ` [${target.title}]` : ''}: ${caption}\n  ${[...pairs, ...edges].join(' ')}\n  ${values.join(' ')}\n`;
    })
    .join('');
}

test.each(
  readdirSync(new URL('../../fixtures/trees', import.meta.url)).filter((name) => /\.(cu|wgsl)$/.test(name)),
)('%s', async (name) => {
  const profile = await profiled(tree(name), { check: true });
  expect(profile.faults).toEqual([]);
  expect(unsoundSteps(profile.traces[0]).wrong).toEqual([]);
  await expect(drawn(stagesOf(profile, FIRST))).toMatchFileSnapshot(`../../fixtures/trees/${name}.txt`);
});

describe('an explanation', () => {
  const explained = async (source, explain, more = {}) => {
    const profile = await profiled(source, { explain, ...more });
    return { profile, ...explanationOf(profile) };
  };

  test('of a scan has its inputs, operations and steps, and the block has its flows', async () => {
    const { profile, steps, ...rest } = await explained(tree('kogge-stone.cu'), 'Y[3]');
    expect(rest).toMatchObject({ value: 11, complete: true, ops: { '+': 3 } });
    expect(rest.inputs.sort()).toEqual(['X[0]', 'X[1]', 'X[2]', 'X[3]']);
    expect(steps.every(({ from }, at) => from.every((earlier) => earlier < at))).toBe(true);
    expect(explainedStages(profile).map(({ moves }) => moves.length)).toEqual([4, 2, 1, 1]);
    // Slot 2 is 8 by then, from a write that has no part in it.
    expect([...explainedStages(profile)[1].target.values.subarray(0, 4)]).toEqual([NaN, 4, NaN, 7]);
    expect(flowsOf(profile, profile.traces[0])).toContainEqual(
      expect.objectContaining({
        stage: 3,
        thread: 3,
        to: 'XY[3]',
        from: ['XY[3]', 'XY[1]'],
        ops: ['+'],
        value: 11,
      }),
    );
    const { complete, steps: own } = stepsOfThread(profile.traces[0], 3);
    expect([complete, own.at(-1).sets]).toEqual([true, { 'Y[3]': 11 }]);
  });

  test('goes back through launches and blocks', async () => {
    const { value, inputs, ops, steps, profile } = await explained(tree('launch-a-level.cu'), 'a[0]', {
      launch: 3,
    });
    expect([value, inputs.length, ops]).toEqual([136, 16, { '+': 15 }]);
    expect([...new Set(steps.map(({ launch }) => launch))].sort()).toEqual([0, 1, 2, 3]);
    expect(explainedStages(profile).map(({ moves }) => moves.length)).toEqual([8, 4, 2, 1]);
  });

  test('goes through the atomics of every block', async () => {
    expect(await explained(tree('histogram.cu'), 'hist[3]')).toMatchObject({
      value: 11,
      complete: true,
      ops: { '+': 13 },
    });
  });

  test('of an atomic total ends in its value', async () => {
    const { profile } = await explained(tree('histogram.cu'), 'hist[3]');
    expect([...explainedStages(profile).at(-1).target.values]).toEqual([11]);
  });

  test('of a maximum of padding leads to the constant', async () => {
    const profile = await profiled(bug('max-padded-zero.cu'));
    const { name } = profile.writes[0].variables[profile.writes[0].sites[0].variable];
    expect((await explained(bug('max-padded-zero.cu'), `${name}[0]`)).origin).toMatchObject({
      line: 17,
      text: 'the constant 0',
    });
  });

  test('of a product shows the rows that a wrong index takes', async () => {
    const { inputs } = await explained(bug('wrong-tile-row.cu'), 'P[0]');
    expect(inputs.filter((name) => name.startsWith('N'))).toHaveLength(5);
  });

  test.each([
    ['Z[0]', /no array Z .* It has X, Y/],
    ['Y[8]', /Y has 8 elements/],
    ['Y[i]', /is not an element/],
  ])('of %s is refused', async (name, message) => {
    await expect(explained(tree('kogge-stone.cu'), name)).rejects.toThrow(message);
  });
});

test('a block that also clears a great many elements keeps its stages', async () => {
  const code = `// gridfold: --blocks 1 --buffer values=256:iota --buffer cleared=65536
    @group(0) @binding(0) var<storage, read_write> values: array<u32>;
    @group(0) @binding(1) var<storage, read_write> cleared: array<vec4u>;
    @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) t: u32) {
      for (var k = 0u; k < 160u; k++) { cleared[k * 256u + t] = vec4u(); }
      values[t] = values[t] * 2u;
    }`;
  const profile = await profiled({ name: 'clear.wgsl', code }, { check: false });
  expect(stagesOf(profile, FIRST).at(-1).caption).toContain('The block also writes cleared.');
});
