/** Sweeps over a CUDA program's macros, and the counting of operations. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { saveGridfold } from '../../core/formats/gridfold';
import { openFile } from '../../core/formats/open';
import { flopsOf } from '../../core/profile/profile';
import { studyOutcome } from '../../renderer/cli/report/study';
import { picturesFor } from '../../renderer/views/charts/study-charts';
import { studyTable } from '../../renderer/views/charts/study-table';
import { engine, run } from './runner';

const code = readFileSync('tests/fixtures/project/product.cu', 'utf8');

function sweep(values, { text = code, args = [], name = 'TILE', timingOnly = true } = {}) {
  const target = { kind: 'cuda', source: { name: 'product.cu', code: text }, cuda: { args } };
  const base = { target, measure: { samples: 1, batch: 1, check: false, timingOnly } };
  return engine.study(
    { kind: 'sweep', base, axes: [{ name: `define:${name}`, values }] },
    { deadlineMs: 150_000 },
  );
}

test('each value of a macro is built, counted and judged by the program’s own check', async () => {
  const study = await sweep([4, 8, 5, 32], { args: ['check'], timingOnly: false });
  const { json, failure } = studyOutcome(study);
  expect(json.runs.map(({ at, ok, flops }) => [at, ok, flops])).toEqual([
    [{ TILE: 4 }, true, 2 * 16 ** 3],
    [{ TILE: 8 }, true, 2 * 16 ** 3],
    [{ TILE: 5 }, false, 2 * 15 ** 3],
  ]);
  expect(json.runs[0].flopsPerSecond).toBeCloseTo((8192 / json.runs[0].kernelNs.median) * 1e9);
  expect(json.refused).toEqual([
    { at: { TILE: 32 }, reason: expect.stringContaining('the tile is too large') },
  ]);
  expect([4, 8]).toContain(json.best.TILE);
  expect(failure).toMatch(/^Wrong: 1 run/);

  const opened = await openFile({ name: 'a.gridfold', blob: new Blob([await saveGridfold(study)]) });
  expect(studyTable(opened).headings).toEqual(
    expect.arrayContaining(['Bandwidth', 'Arithmetic', 'Result', 'Copied back']),
  );
  expect(studyTable(opened).rows.map(({ label }) => label)).toEqual([
    'TILE = 4',
    'TILE = 8',
    'TILE = 5',
    'TILE = 32',
  ]);
});

test('where the program checks nothing, what it copies back is compared between the points', async () => {
  const study = await sweep([4, 8, 5]);
  expect(study.points.map(({ agrees }) => agrees)).toEqual([undefined, true, false]);
  const { json, warnings } = studyOutcome(study);
  expect(json.best).toBeUndefined();
  expect(warnings).toContainEqual(expect.stringMatching(/^TILE = 5: It copied back other values/));
});

test('a macro that the file overrides, or never uses, is not swept', async () => {
  const text = '#define TILE 4\nint main() { return TILE; }';
  await expect(sweep([4, 8], { text })).rejects.toThrow(/TILE cannot be swept.*line 1 defines.*#ifndef TILE/);
  await expect(sweep([4, 8], { text, name: 'TIEL' })).rejects.toThrow(/never uses TIEL/);
});

test('times of an emulation name no winner', async () => {
  const study = await sweep([4, 8]);
  expect(studyOutcome(study).json.best).toBeDefined();
  study.points[1].profile.passes[0].emulated = ['doubles'];
  expect(studyOutcome(study).json.best).toBeUndefined();
  for (const picture of picturesFor(study)) {
    expect(picture.caption(study)).toContain('emulates doubles');
    expect(picture.caption(study)).not.toContain('The fastest is');
  }
});

test('WGSL’s operations are counted by component, and those on integers are not', async () => {
  const code = `
    @group(0) @binding(0) var<storage, read_write> v: array<vec4f>;
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
      let x = v[id.x * 1u + 0u];
      let scaled = x * (x.x + 1.0);
      v[id.x] = fma(scaled, x, vec4f(dot(x, x))) - sqrt(-x);
    }`;
  const kernel = { blocks: '2', buffers: [{ name: 'v', count: '8', fill: 'iota' }] };
  expect(flopsOf(await run({ source: { name: 'a.wgsl', code }, kernel }))).toBe(8 * (1 + 4 + 7 + 8 + 4));
});
