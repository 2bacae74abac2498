/** A value's expression, a thread's steps, and arrays as matrices. */
import { JSDOM } from 'jsdom';
import { describe, expect, test } from 'vitest';
import { entryOf } from '../../../core/profile/collections';
import { ancestryInBlock, ancestryOf, asFoundBy, extended } from '../../../core/profile/flow/ancestry';
import { derivationsOf } from '../../../core/profile/flow/derivation';
import {
  acrossThreads,
  isOutdated,
  lineSteps,
  loopsCutShort,
  nameOf,
  typedValue,
  variablesAfter,
} from '../../../core/profile/flow/thread-steps';
import { replayOf } from '../../../core/profile/replay';
import { explainedStages, stagesOf } from '../../../core/profile/stages';
import { lastStores } from '../../../core/profile/stages/block-results';
import { matricesOf, suitsMatrices } from '../../../core/profile/stages/matrices';
import { stageOfStep } from '../../../core/profile/stages/thread';
import { freshRoot, SVG_NAMESPACE } from '../../../renderer/views/common/svg';
import { THEMES } from '../../../renderer/views/theme';
import { treeChart } from '../../../renderer/views/tree/chart';
import { sourceOf } from '../checking/checked';
import { engine, run } from '../runner';

const FIRST = { pass: 0, block: 0 };
const profiles = new Map();
const profiled = (source, more = {}) =>
  entryOf(profiles, source.code, () => run({ source, clock: 'order', samples: 1, batch: 1, ...more }));
const course = (name) => profiled(sourceOf(`../../fixtures/trees/${name}`));
const wgsl = (options, body, more?) =>
  profiled(
    {
      name: 'k.wgsl',
      code: `// gridfold: ${options}
@group(0) @binding(0) var<storage, read_write> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;
${body}`,
    },
    more,
  );

const product = () =>
  wgsl(
    '--blocks 2x2 --buffer a=48:iota --buffer b=48:iota --buffer c=64 --set p.n=8 --set p.k=6',
    `@group(0) @binding(2) var<storage, read_write> c: array<f32>;
struct Sizes { n: u32, k: u32 }
@group(0) @binding(3) var<uniform> p: Sizes;
fn add(x: f32, y: f32) -> f32 { return x + y; }
@compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0.0; let inside = id.x < p.n;
  var own: array<i32, 3>;
  own[id.x % 3] = -1;
  for (var k = 0u; k < p.k; k++) {
    sum = add(sum, a[id.y * p.k + k] * b[k * p.n + id.x]);
  }
  if (inside) { c[id.y * p.n + id.x] = sum; }
}`,
  );

const folds = () =>
  wgsl(
    '--buffer a=16:iota --buffer b=4 --pass first:4 --pass second:1',
    `var<workgroup> s: array<f32, 4>;
fn fold(t: u32) -> f32 {
  for (var d = 2u; d > 0; d /= 2) { workgroupBarrier(); if (t < d) { s[t] += s[t + d]; } }
  workgroupBarrier();
  return s[0];
}
@compute @workgroup_size(4) fn first(@builtin(local_invocation_index) t: u32, @builtin(workgroup_id) g: vec3u) {
  s[t] = a[4 * g.x + t]; let sum = fold(t); if (t == 0) { b[g.x] = sum; }
}
@compute @workgroup_size(4) fn second(@builtin(local_invocation_index) t: u32) {
  s[t] = b[t]; let sum = fold(t); if (t == 0) { a[0] = sum; }
}`,
    { explain: 'a[0]' },
  );

const written = ({ name, text, numbers, value }) => [name, text, numbers, value].filter(Boolean).join(' = ');
const widths = ({ matrices }) =>
  Object.fromEntries(matrices.map(({ variable, width }) => [variable.name, width]));

describe('an expression', () => {
  test('lists the terms of a running sum, and opens each across a barrier to its index', async () => {
    const { traces } = await course('tiled-product.cu');
    const write = lastStores(traces[0]).find(({ thread }) => thread === 6);
    const [top] = derivationsOf(ancestryInBlock([write], 0));
    expect(written(top)).toBe(
      'P[10] = Ms[1][0] × Ns[0][2] + Ms[1][1] × Ns[1][2] + … + Ms[1][3] × Ns[3][2] = 3 × 2 + 4 × 3 + … + 0 × 2 = 39',
    );
    expect(top.terms().map(({ kind }) => kind)).toEqual([...Array(8).fill('value'), 'index']);
    const slot = top.terms()[5].terms()[1];
    expect([written(slot), slot.remark, slot.node.thread]).toEqual(['Ns[1][2] = N[42] = 0', 'an input', 6]);
    const [index] = slot.terms();
    expect(written(index)).toBe('N[(ph × 4 + ty) × 8 + col] = N[(1 × 4 + 1) × 8 + 2]');
    expect(index.terms().map(written)).toContain('col = blockIdx.x × 4 + tx = 0 × 4 + 2 = 2');
  });

  test('sees through a helper’s parameters', async () => {
    const { traces } = await product();
    const [top] = derivationsOf(
      ancestryInBlock([lastStores(traces[0]).find(({ thread }) => thread === 1)], 0),
    );
    expect(written(top)).toBe(
      'c[1] = a[0] × b[1] + a[1] × b[9] + … + a[5] × b[41] = 0 × 1 + 1 × 9 + … + 5 × 41 = 455',
    );
  });

  test('follows a read into the launch before', async () => {
    const profile = await folds();
    const own = ancestryInBlock(lastStores(profile.traces[1]), 1);
    const lastLeaf = (term) =>
      term.terms?.().findLast(({ kind }) => kind === 'value')
        ? lastLeaf(term.terms().findLast(({ kind }) => kind === 'value'))
        : term;
    const { unfollowed } = lastLeaf(derivationsOf(own)[0]);
    expect(nameOf(unfollowed)).toBe('b[3]');
    const explained = await engine.explain(replayOf(profile), asFoundBy(own, unfollowed));
    const whole = extended(own, unfollowed, ancestryOf({ ...profile, explained }));
    expect(whole.inputs.map(nameOf).sort()).toEqual(['a[12]', 'a[13]', 'a[14]', 'a[15]']);
    expect(written(lastLeaf(derivationsOf(whole)[0]))).toBe('s[3] = a[15] = 15');
  });

  test('is drawn with every block that made it', async () => {
    const stages = explainedStages(await folds());
    expect([...new Set(stages.map(({ part }) => part))]).toEqual([
      ...[0, 1, 2, 3].map((block) => `launch 0, block ${block}`),
      'launch 1, block 0',
    ]);
    expect([...stages.at(-1).target.values]).toEqual([120]);
  });
});

describe('a thread', () => {
  const variables = (steps, index) =>
    variablesAfter(steps, index).map(
      (node) => `${nameOf(node)}: ${node.site.typeName} = ${typedValue(node)}`,
    );

  test('steps by line, stops at barriers, and takes the tree along', async () => {
    const profile = await course('tiled-product.cu');
    const [trace] = profile.traces;
    const steps = lineSteps(trace, 6);
    const phase = [10, 11, 12, 13, 14, 14, 14, 14, 14, 15];
    expect(steps.map(({ line }) => line)).toEqual([7, 8, 9, ...phase, ...phase, 10, 17]);
    expect(steps.map((step) => stageOfStep(stagesOf(profile, FIRST), trace, 6, step)).join('')).toBe(
      '0000000111111222233333344',
    );
    expect(variables(steps, 8).join(', ')).toBe(
      'tx: int = 2, ty: int = 1, row: int = 1, col: int = 2, acc: float = 18, ph: int = 0, k: int = 2',
    );
    const acc = variablesAfter(steps, 10).find(({ name }) => name === 'acc');
    expect(acrossThreads(acc).map(({ value }) => value)).toEqual([
      ...stagesOf(profile, FIRST)[1].target.values,
    ]);
  });

  test('of WGSL has its variables in their types', async () => {
    const steps = lineSteps((await product()).traces[0], 2);
    expect(variables(steps, steps.length - 1)).toEqual(
      expect.arrayContaining([
        'id.x: vec3u = 2',
        'inside: bool = true',
        'own[2]: i32 = -1',
        'sum: f32 = 470',
      ]),
    );
  });

  test('whose loop was cut is recorded whole when asked', async () => {
    const profile = await wgsl(
      '--blocks 1 --buffer a=256 --buffer b=1',
      `@compute @workgroup_size(256) fn main(@builtin(local_invocation_index) t: u32) {
  var sum = b[0];
  for (var k = 0; k < 1000; k++) { sum += 1; }
  a[t] = sum;
}`,
    );
    const [whole] = await engine.trace(replayOf(profile), [{ ...FIRST, thread: 9 }]);
    const outdated = (trace) => {
      const [steps, cut] = [lineSteps(trace, 9), loopsCutShort(trace, 9)];
      return variablesAfter(steps, steps.length - 1)
        .filter((node) => isOutdated(node, steps.at(-1), cut))
        .map(nameOf);
    };
    expect([outdated(profile.traces[0]), outdated(whole)]).toEqual([['sum', 'k'], []]);
    expect(lineSteps(whole, 9)).toHaveLength(2 + 1001 + 1);
  });
});

describe('matrices', () => {
  const drawn = (subject) => {
    const svg = new JSDOM().window.document.createElementNS(SVG_NAMESPACE, 'svg');
    svg.setAttribute('xmlns', SVG_NAMESPACE);
    treeChart.draw(freshRoot(svg), subject, { width: 800, height: 500, theme: THEMES.light });
    return svg;
  };
  const mark = (subject, name, kind) => drawn(subject).querySelector(`[data-matrix=${name}] [data-${kind}]`);

  test('of a tiled product have the tile move by phase, and the thread’s row and column', async () => {
    const document = await course('tiled-product.cu');
    expect(widths(matricesOf(document, FIRST))).toEqual({ M: 8, Ms: 4, N: 8, Ns: 4, P: 8 });
    const subject = (stage) => ({ document, stage, selection: { ...FIRST, thread: 6 } });
    expect(treeChart.caption(subject(2))).toContain(
      'Phase 2 of 2. The block loads rows 0–3, columns 4–7 of M into Ms, and rows 4–7, columns 0–3 of N into Ns.',
    );
    expect(treeChart.caption(subject(1))).toContain('Thread (2, 1) reads row 1 of Ms and column 2 of Ns');
    const box = (stage, name) =>
      mark(subject(stage), name, 'region')
        .getAttribute('d')
        .match(/[\d.]+/g)
        .map(Number);
    const [[x, y, width], [mx, my], [nx, ny, , height], [nx2, ny2]] = [
      box(0, 'M'),
      box(2, 'M'),
      box(0, 'N'),
      box(2, 'N'),
    ];
    expect(
      [mx - x - width, my - y, nx2 - nx, ny2 - ny - height].map((gap) => Math.abs(gap) < 0.1),
    ).not.toContain(false);
    const used = (name) => Number(mark(subject(3), name, 'used').getAttribute('data-used'));
    expect(['M', 'Ms', 'N', 'Ns', 'P'].map(used)).toEqual([8, 4, 8, 4, 1]);
    expect(matricesOf(document, FIRST).halo).toBeUndefined();
  });

  test.each(['tiled-product', 'stencil'])('of %s.cu look as they did', async (name) => {
    const svg = drawn({ document: await course(`${name}.cu`), stage: 1 });
    await expect(svg.outerHTML.replaceAll('><', '>\n<')).toMatchFileSnapshot(
      `../../fixtures/trees/${name}.svg`,
    );
  });

  test('of a stencil have its halo', async () => {
    const document = await course('stencil.cu');
    const { cells, shift } = matricesOf(document, FIRST).halo;
    const edge = (cell) => [Math.floor(cell / 6), cell % 6].some((at) => at === 0 || at === 5);
    expect([cells.size, [...cells].every(edge), shift]).toEqual([20, true, [-1, -1]]);
    expect(treeChart.caption({ document, stage: 0 })).toContain('11 of them beyond the edge of in');
  });

  test('take their widths from a uniform in the index, or from the user', async () => {
    const profile = await product();
    expect(widths(matricesOf(profile, FIRST))).toEqual({ a: 6, b: 8, c: 8 });
    expect(widths(matricesOf(profile, FIRST, { a: 12 }))).toEqual({ a: 12, b: 8, c: 8 });
    expect([suitsMatrices(profile, FIRST), suitsMatrices(await folds(), FIRST)]).toEqual([true, false]);
  });
});

test('a race outlines every slot that its lines race for', async () => {
  const profile = await wgsl(
    '--blocks 1 --buffer a=8:iota --buffer b=8',
    `var<workgroup> s: array<f32, 8>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) t: u32) {
  s[t] = a[t];
  if (t < 3) { b[t] = s[t + 4]; }
}`,
    { check: true },
  );
  expect([...stagesOf(profile, FIRST)[0].raced]).toEqual([4, 5, 6]);
});
