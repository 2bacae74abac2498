// @vitest-environment jsdom
import { JSDOM } from 'jsdom';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { chartsFor } from '../../../renderer/export/charts';
import { fileNameFor, formatOf } from '../../../renderer/export/endings';
import { exportStages } from '../../../renderer/export/export-file';
import { LEAST_SIZE } from '../../../core/profile/picture-size';
import { wrapText } from '../../../renderer/views/common/text';
import { profileOf, timelineOf, timingOf } from '../analysis/samples';
import { combined, reduction } from '../stages/simulate';
import { ladder, precision, shapes, sizeSweep, twoPasses, waves } from '../timeline/fixtures';
import { exported, labelFaults, pictureOf, recorded } from './pictures';

const MARKUP = `</text></title></style><script>alert(1)</script><img src=x onerror=alert(1)> & "'`;

function withMarkup() {
  const profile = twoPasses();
  profile.passes[1].name = MARKUP;
  return {
    ...profile,
    title: `${MARKUP}\u0000\ud800`,
    device: { name: MARKUP },
    source: { name: MARKUP, code: MARKUP },
    notes: [{ id: 'note', level: 'info', message: MARKUP }],
  };
}

const SUBJECTS = {
  waves: { document: waves(4096) },
  'two passes': { document: twoPasses() },
  'a baseline': { document: { ...waves(64, 16), timing: timingOf(6e4) }, baseline: twoPasses() },
  'a deep zoom': { document: waves(2e4), range: [200_000, 200_200] },
  'one block of no length': { document: profileOf({ timeline: timelineOf([[0, 0]]) }) },
  'long names': { document: withMarkup() },
  'a ladder': { document: ladder() },
  'a sweep': { document: sizeSweep() },
  'launch shapes': { document: shapes() },
  precision: { document: precision() },
};

describe.each([LEAST_SIZE, { width: 1200, height: 400 }, { width: 1200, height: 675 }])('at %o', (size) => {
  test.each(Object.keys(SUBJECTS))('the charts of %s stand alone, with clear labels', async (name) => {
    const subject = SUBJECTS[name];
    const charts = chartsFor(subject).filter(({ id }) => id !== 'grid');
    expect(charts.length).toBeGreaterThan(0);
    for (const { id } of charts) {
      const { svg, source } = await pictureOf(subject, { chart: id, ...size });
      expect(labelFaults(svg), id).toEqual([]);
      expect(source, id).not.toMatch(/href=|url\(|<style|<script|NaN|Infinity|(width|height)="-/);
    }
  });
});

test.each(readdirSync('recordings').filter((name) => name.endsWith('.gridfold')))(
  'the charts of %s have clear labels in a paper’s column',
  async (name) => {
    const subject = { document: await recorded(name) };
    const charts = chartsFor(subject).filter(
      ({ id }) => !['grid', 'tree', 'tree-code', 'accesses'].includes(id),
    );
    expect(charts.length).toBeGreaterThan(0);
    for (const { id } of charts) {
      const { svg } = await pictureOf(subject, { chart: id, width: 600, height: 450 });
      expect(labelFaults(svg), id).toEqual([]);
    }
  },
);

describe('names from users’ files', () => {
  test('stay text in an SVG', async () => {
    const { svg, words } = await pictureOf({ document: withMarkup() });
    expect(svg.querySelector('script, img')).toBeNull();
    expect(words).toContain(MARKUP);
  });

  test('stay text in a report', async () => {
    const { document } = new JSDOM(await exported({ document: withMarkup() }, { format: 'html' })).window;
    expect(document.querySelector('script, img')).toBeNull();
    for (const part of ['head title', 'h1', 'pre', 'li:last-child', 'svg']) {
      const texts = [...document.querySelectorAll(part)].map((element) => element.textContent);
      expect(texts.join(), part).toContain(part === 'svg' ? '<script>' : MARKUP);
    }
  });

  test('make a plain file name', () => {
    expect(fileNameFor(['../Größe: a/b', 'tree'], 'svg')).toBe('größe-a-b-tree.svg');
    expect(fileNameFor(['???'], 'trace.json')).toBe('gridfold.trace.json');
  });
});

test('a ladder’s report has its runs and each step’s difference', async () => {
  const { document } = new JSDOM(await exported({ document: ladder() }, { format: 'html' })).window;
  expect(document.querySelectorAll('tbody tr')).toHaveLength(3);
  expect([...document.querySelectorAll('.added')].map((line) => line.textContent)).toEqual([
    '+ better',
    '+ best',
  ]);
});

test('the tree gives a different picture for each stage, named in order', async () => {
  const files = await exportStages({ document: combined(reduction(8)) }, { format: 'svg' }, undefined);
  const names = files.map(({ name }) => name);
  expect(names.slice(0, 2)).toEqual(['simulated-stage-01.svg', 'simulated-stage-02.svg']);
  files.forEach(({ bytes }, stage) =>
    expect(new TextDecoder().decode(bytes)).toContain(`stage ${stage + 1} of ${files.length}`),
  );
});

test('the tree stands still from slide to slide, however long each caption is', async () => {
  const files = await exportStages(
    { document: combined(reduction(8)) },
    { format: 'svg', width: 700 },
    undefined,
  );
  const places = files.map(({ bytes }) => /translate\(.*?\)/.exec(new TextDecoder().decode(bytes))[0]);
  expect(new Set(places).size).toBe(1);
});

test('a caption never parts a figure from its unit', () => {
  expect(wrapText('It took 254 µs in 3 stages', 65)).toEqual(['It took', '254 µs in 3', 'stages']);
});

test('a file’s ending chooses its format', () => {
  expect(['a.SVG', 'a.b.trace.json'].map(formatOf)).toEqual(['svg', 'trace.json']);
  expect(() => formatOf('a.json')).toThrow('End its name with one of: .svg');
});

test.each([
  [waves(4), { chart: 'samples' }, 'Choose another chart: timeline'],
  [waves(4), { chart: 'sweep' }, 'not a sweep'],
  [waves(4), { width: 10 }, '480 to 4,000 points wide'],
  [waves(4), { width: NaN }, '480 to 4,000 points wide'],
  [ladder(), { chart: 'timeline' }, 'Choose another chart: ladder'],
  [ladder(), { format: 'trace.json' }, 'Export one of its runs'],
])('what cannot be exported is refused, with the way out (%#)', async (document, options, message) => {
  await expect(exported({ document }, { format: 'svg', ...options })).rejects.toThrow(message);
});

test('the check of labels sees one that is clipped, and two that overlap', async () => {
  const { svg } = await pictureOf({ document: ladder() });
  const [title, device] = svg.querySelectorAll('text');
  device.setAttribute('y', title.getAttribute('y'));
  title.setAttribute('x', '-5');
  expect(labelFaults(svg)).toEqual([expect.stringContaining('clipped'), expect.stringContaining('overlaps')]);
});
