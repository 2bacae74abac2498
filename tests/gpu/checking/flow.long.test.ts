/** The faults that only the data flow shows. */
import { expect, test } from 'vitest';
import { checked, sourceOf } from './checked';

const found = async (source, cuda?) =>
  (await checked({ source, cuda })).findings
    .filter(({ show }) => show?.fault)
    .map(({ id, kind, lines, message }) => ({ id, kind, lines, message }));
const edited = (path, from, to) => {
  const source = sourceOf(`../../fixtures/${path}`);
  expect(source.code).toContain(from);
  return { ...source, code: source.code.replaceAll(from, to) };
};

test.each([
  ['unset-accumulator.cu', 'uninitialized', 'error', [8], /part of acc on line 8/],
  ['short-warp-shuffle.cu', 'inactive-lane', 'error', [6], /Thread 32 takes a value by __shfl_down_sync/],
  ['pow-negative.wgsl', 'undefined-result', 'error', [10], /gives pow\(\) the argument -10/],
  ['sum-narrowed.cu', 'overflow', 'advice', [14], /converts 3,200,000,000 to an int/],
  ['float4-offset.cu', 'misaligned', 'error', [8], /multiple of 16 bytes/],
  [
    'storage-barrier-war.wgsl',
    'race',
    'error',
    expect.arrayContaining([9]),
    /storageBarrier\(\) orders only storage buffers/,
  ],
])('%s has %s', async (name, id, kind, lines, message) => {
  expect(await found(sourceOf(`../../fixtures/bugs/${name}`))).toContainEqual({
    id,
    kind,
    lines,
    message: expect.stringMatching(message),
  });
});

test.each([
  [
    'butterfly.cu',
    '#define FIRST 16',
    '#define FIRST 8',
    /v, which thread 16 offers .* lacks 16 of the warp's 32/,
  ],
  ['shuffle.cu', '= 16;', '= 8;', /lacks 16 of the warp's 32/],
  [
    'in-global.cu',
    'gap < N;',
    'gap < N / 2;',
    /values\[8\], which thread 1 writes .* lacks 8 of the block's 16/,
  ],
])('%s loses values with %s as %s', async (name, from, to, message) => {
  expect(await found(edited(`trees/${name}`, from, to))).toMatchObject([
    { id: 'lost-value', message: expect.stringMatching(message) },
  ]);
});

test('wrapped indices and wrong masks are errors, and their right forms are not', async () => {
  const { findings, survey } = await checked({
    source: sourceOf('../../fixtures/bugs/lanes-and-indices.cu'),
  });
  const errors = findings.filter(({ kind }) => kind === 'error').sort((a, b) => a.lines[0] - b.lines[0]);
  expect(errors.map(({ id, lines, message }) => [id, ...lines, message])).toEqual([
    ['out-of-bounds', 3, expect.stringMatching(/in\[0\] on line 3, by an unsigned index that has wrapped/)],
    ['out-of-bounds', 4, expect.stringContaining('has wrapped')],
    ['out-of-bounds', 9, expect.stringMatching(/s\[0\] on line 9, by an unsigned index/)],
    ['inactive-lane', 11, expect.stringMatching(/Thread 16 calls __shfl_sync .* lacks its lane/)],
    ['inactive-lane', 13, expect.stringContaining('outside its mask')],
  ]);
  expect(survey.output.stdout).toBe('700 700 0 0');
});

test('a verdict does not depend on names or on spacing', async () => {
  const fold = (name, gap) => `// gridfold: --blocks 1 --buffer x=16:iota
    @group(0) @binding(0) var<storage, read_write> x: array<u32>; var<workgroup> ${name}: array<u32, 16>;
    @compute @workgroup_size(16) fn main(@builtin(local_invocation_index) t: u32) {
      ${name}[t] = x[t];
      for (var h = 8u; h > 0; h /= 2) { workgroupBarrier(); if t < h { ${name}[t]${gap}+=${gap}${name}[t + h]; } }
      workgroupBarrier();
      if t == 0 { ${name}[0] += ${name}[1]; x[0] = ${name}[0]; }
    }`;
  for (const code of [fold('s', ' '), fold('luminance', '\n')])
    expect(await found({ name: 'k.wgsl', code })).toMatchObject([
      { id: 'lost-value', message: expect.stringContaining('more than once') },
    ]);
});
