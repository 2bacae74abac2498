import { expect, test } from 'vitest';
import { compare, isRegression } from '../../../core/profile/analysis';
import { profileOf, timingOf } from './samples';

const checked = { launches: 1, blocks: 1, complete: true, lookedFor: ['barrier-divergence'], leftOut: [] };
const fault = { id: 'barrier-divergence', launch: 0, places: [{ line: 7 }], count: 1 };
const array = (...values) => ({
  name: 'y',
  scalar: 'f32',
  length: values.length,
  values: Float64Array.from(values),
});
const run = (ns, name, more = {}) => ({
  ...profileOf({ timing: timingOf(ns) }),
  parameters: { source: { name, code: '' } },
  checked,
  ...more,
});
const exited = (exitCode) => ({
  survey: { language: 'cuda', commands: [], output: { stdout: '', stderr: '', exitCode } },
});

test.each([
  ['is wrong', { check: { ok: false, result: '1', reference: '2', quantity: 'sum' } }, 'result is wrong'],
  ['has an error', { faults: [fault] }, 'check found 1 error'],
  ['fails its own test', exited(1), 'program failed with status 1'],
])('a quicker run that %s is not faster', (_, more, flaw) => {
  const comparison = compare(run(2e6, 'a.cu'), run(1e6, 'a.cu', more));
  expect(comparison).toMatchObject({ verdict: 'none', change: -0.5 });
  expect(comparison.summary).not.toContain('faster');
  expect(comparison.caveats).toContain(`The new run's ${flaw}.`);
});

test('another program, or a smaller size, is not faster; another file with the same results is', () => {
  const old = run(2e6, 'old.wgsl', { buffers: [array(1, 2)] });
  const to = (ns, ...buffers) => compare(old, run(ns, 'new.wgsl', { buffers }));
  expect(to(1e6, array(1, 3))).toMatchObject({ verdict: 'none', otherProgram: true });
  expect(to(1e6, array(0), array(1, 2.0001))).toMatchObject({ verdict: 'faster', otherProgram: false });
  expect(isRegression(to(4e6, array(1, 3)), 10)).toBe(true);

  const builtIn = (ns, workload, n) => run(ns, '', { parameters: { workload, n } });
  const verdicts = [
    ['pi', 8],
    ['multiply', 4],
    ['multiply', 8],
  ].map(([workload, n]) => compare(builtIn(2e6, 'multiply', 8), builtIn(1e6, workload, n)).verdict);
  expect(verdicts).toEqual(['none', 'none', 'faster']);
});

test('two CUDA kernels are one program by the numbers that they print, and not by a word', () => {
  const printing = (ns, name, stdout) => ({
    ...run(ns, `${name}.cu`),
    passes: [{ name, blocks: [1, 1, 1], threads: [32, 1, 1] }],
    survey: { language: 'cuda', commands: [], output: { stdout, stderr: '', exitCode: 0 } },
  });
  const verdicts = ['PASSED', 'sum 72'].map(
    (text) => compare(printing(2e6, 'a', text), printing(1e6, 'b', text)).verdict,
  );
  expect(verdicts).toEqual(['none', 'faster']);
});

test('an error comes and goes wherever its line moves, and only where both runs looked for it', () => {
  const [sound, faulty] = [run(1e6, 'a.cu'), run(1e6, 'a.cu', { faults: [fault] })];
  const change = { id: 'barrier-divergence', kind: 'error', lines: [7] };
  expect(compare(sound, faulty)).toMatchObject({
    came: [change],
    went: [],
    summary: expect.stringContaining('New error: '),
  });
  expect(compare(faulty, sound)).toMatchObject({
    came: [],
    went: [change],
    summary: expect.stringContaining('Error gone: '),
  });
  const moved = run(1e6, 'a.cu', { faults: [{ ...fault, places: [{ line: 9 }] }] });
  expect(compare(faulty, moved)).toMatchObject({ came: [], went: [] });
  const unchecked = compare(faulty, run(1e6, 'a.cu', { checked: undefined }));
  expect(unchecked.went).toEqual([]);
  expect(unchecked.caveats[0]).toContain('errors may remain');
});

test('an infinity among the results does not make any others the same, and bfloat16 is rounded as floats are', () => {
  const areOther = (a, b) =>
    compare(run(2e6, 'old.wgsl', { buffers: [a] }), run(1e6, 'new.wgsl', { buffers: [b] })).otherProgram;
  expect(areOther(array(Infinity, 1, 2), array(7, 8, 9))).toBe(true);
  expect(areOther(array(Infinity, 1, 2), array(Infinity, 1, 2.0001))).toBe(false);
  const halves = (...values) => ({ ...array(...values), scalar: 'bf16' });
  expect(areOther(halves(4096, 1), halves(4096, 1.0078125))).toBe(false);
});
