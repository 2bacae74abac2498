// @vitest-environment jsdom
import { describe, expect, test } from 'vitest';
import { chartFor } from '../../../renderer/export/charts';
import { stepChange } from '../../../renderer/views/charts/ladder-step';
import { crossover } from '../../../renderer/views/charts/scaling';
import { tickLabels } from '../../../renderer/views/charts/study-axes';
import { studyTable } from '../../../renderer/views/charts/study-table';
import { ladder, precision, run, shapes, sizeSweep, studyOf } from '../timeline/fixtures';
import { pictureOf, recorded } from './pictures';

test.each([
  ['ladder', ladder],
  ['scaling', sizeSweep],
  ['heat-map', shapes],
  ['precision', precision],
])('the %s chart is chosen for its kind of study', (id, study) => {
  expect(chartFor({ document: study() }).id).toBe(id);
});

describe('the ladder', () => {
  test('gives each step’s time, bandwidth and speed-up, under the ceiling', async () => {
    const { texts } = await pictureOf({ document: ladder() });
    const figures = ['The best step', '100 µs', '2,000 GB/s', '8.00×', 'ceiling 3,000 GB/s'];
    expect(texts).toEqual(expect.arrayContaining(figures));
  });

  test('gives each step’s launch and its own speed-up, and the rest over a chosen base', async () => {
    const study = await recorded('ladder.gridfold');
    const ns = study.points.map(({ profile }) => profile.timing.kernelNs.median);
    const { headings, rows } = studyTable(study, 3);
    const cell = (row, heading) => rows[row].cells[headings.indexOf(heading)];
    expect([cell(0, 'Launch'), cell(1, 'Launch')]).toEqual(['1 × 1', '1 × 256']);
    expect([cell(0, 'Step'), cell(3, 'Speed-up')]).toEqual(['', '1.00×']);
    expect(parseFloat(cell(5, 'Step'))).toBeCloseTo(ns[4] / ns[5], 1);
    expect(parseFloat(cell(5, 'Speed-up'))).toBeCloseTo(ns[3] / ns[5], 1);

    const { texts, words } = await pictureOf({ document: study, base: 3 });
    expect(texts).toEqual(
      expect.arrayContaining(['Launch', 'Step', 'Speed-up'].map((name) => cell(5, name))),
    );
    expect(words).toContain(`speed-up over “${rows[3].label}”`);
  });

  test('cuts a bar short where it would flatten the others, and says so', async () => {
    const steep = studyOf('ladder', { variant: [1e9, 4e4, 2e4, 1e4] }, (ns) => run(ns));
    expect((await pictureOf({ document: steep })).words).toContain('cut short');
    expect((await pictureOf({ document: ladder() })).words).not.toContain('cut short');
  });

  test('keeps its type from a negative size, at which a viewer would draw it large', async () => {
    const n = Array.from({ length: 300 }, (_, at) => at + 1);
    const document = studyOf('sweep', { n }, (size) => run(1e3 * size));
    const { svg } = await pictureOf({ document }, { chart: 'ladder' });
    const sizes = [...svg.querySelectorAll('text')].map((text) => Number(text.getAttribute('font-size')));
    expect(Math.min(...sizes)).toBe(1);
  });

  test('never calls a wrong result the fastest', async () => {
    const study = ladder();
    study.points[2].profile.check = { ok: false };
    const { words } = await pictureOf({ document: study });
    expect(words).toContain('The fastest is “The better step”');
    expect(words).toContain('The best step (wrong)');
  });

  test('tells what a step changed, in speed and in the source', () => {
    const study = ladder();
    study.points[1].profile.source.code += '// A remark is no change.\n';
    const { verdict, lines } = stepChange(study, study.points[1]);
    expect(verdict).toBe('2.00× faster than the step before.');
    expect(lines.filter(({ kind }) => kind !== 'kept')).toEqual([
      { kind: 'removed', text: 'plain' },
      { kind: 'added', text: 'better' },
    ]);
  });
});

test.each([
  [
    [16, 4096, 2 ** 20],
    ['2⁴', '2¹²', '2²⁰'],
  ],
  [
    [1e3, 1e6],
    ['10³', '10⁶'],
  ],
  [
    [128, 32768],
    ['128', '32,768'],
  ],
  [
    [1e3, 2 ** 20],
    ['1,000', '1,048,576'],
  ],
  [['tuned'], ['tuned']],
])('the ticks %j are written in one way', (values, labels) => {
  expect(tickLabels(values)).toEqual(labels);
});

describe('the crossover', () => {
  test('is marked for the kernel, and again with transfers', async () => {
    const { texts } = await pictureOf({ document: sizeSweep() });
    expect(texts).toContain('The GPU kernel wins from n ≈ 10,000');
    expect(texts).toContain('With transfers it wins from n ≈ 100,000');
  });

  test('is not claimed where the CPU wins the largest size', () => {
    const races = [
      { n: 10, cpu: 5, gpu: 1 },
      { n: 100, cpu: 5, gpu: 9 },
    ];
    expect(crossover(races)).toBeUndefined();
  });
});

test('the heat map names the fastest shape, and marks the refused ones', async () => {
  const { texts, words } = await pictureOf({ document: shapes() });
  expect(words).toContain('128 blocks, 256 threads');
  expect(texts.filter((text) => text === 'refused')).toHaveLength(4);
});

test('the error chart has three lines, and a place for an error of zero', async () => {
  const { texts, source } = await pictureOf({ document: precision() });
  expect(texts).toEqual(
    expect.arrayContaining(['CPU loop, f32', 'GPU tree, f32', 'GPU tree, extended', '0']),
  );
  expect(source).not.toMatch(/NaN|Infinity/);
});

test('the comparison gives both medians and the verdict', async () => {
  const subject = { document: run(1e4).profile, baseline: run(3e4).profile };
  const { words } = await pictureOf(subject, { chart: 'comparison' });
  expect(words).toMatch(/3\.00× faster.*Baseline: median 30\.0 µs.*This run: median 10\.0 µs/);
});
