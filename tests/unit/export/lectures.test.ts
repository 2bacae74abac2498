// @vitest-environment jsdom
/** The pictures of one block's work, and the ways in which a lecture or a paper takes them. */
import { JSDOM } from 'jsdom';
import { describe, expect, test } from 'vitest';
import { LEAST_SIZE } from '../../../core/profile/picture-size';
import { explainedStages } from '../../../core/profile/stages';
import { animationOf } from '../../../renderer/export/animation';
import { chartFor, chartsFor } from '../../../renderer/export/charts';
import { exportFile } from '../../../renderer/export/export-file';
import { bankRequest, bankExecutions, worstExecution } from '../../../renderer/views/banks/requests';
import { THEMES } from '../../../renderer/views/theme';
import {
  combined,
  profileOf,
  reduction,
  simulate,
  transpose,
  variable,
  withWrites,
} from '../stages/simulate';
import { waves } from '../timeline/fixtures';
import { exported, labelFaults, pictureOf, recorded } from './pictures';

const CODE = [
  '// A fold',
  '',
  'sum += square(i);',
  'sums[t] = sum;',
  'barrier();',
  'for (…) {',
  '  sums[t] += sums[t + <b>];',
  '  barrier();',
  '}',
];
const source = { name: 'fold.wgsl', code: CODE.join('\n') };
const eight = () => ({ ...combined(reduction(8)), source });

const access = (kind, thread, block = 0) => ({ kind, thread, block, line: 7, interval: 1 });
const faulty = (id, index, accesses, length = 8) => {
  const target = { variable: 'sums', space: 'workgroup', index, length, text: `sums[${index}]` };
  return {
    ...eight(),
    faults: [{ id, launch: 0, count: 1, places: [{ line: 7 }, { line: 7 }], target, accesses }],
  };
};

const counted = () => ({
  ...eight(),
  counts: {
    lines: [
      { pass: 0, line: 3, executions: 131_072, activeShare: 1, sectors: { actual: 131_072, ideal: 16_384 } },
      {
        pass: 0,
        line: 7,
        executions: 4080,
        activeShare: 0.66,
        wavefronts: { actual: 576, ideal: 576, ways: 1 },
      },
    ],
    passes: [{ pass: 0, idleBlocks: 0, idleThreads: 12 }],
  },
});

const listed = {
  ...eight(),
  passes: [],
  traces: [],
  combination: undefined,
  survey: {
    commands: [{ kind: 'launch', kernel: 'fold', ns: 900 }],
    output: { stdout: '<b>Result OK</b>\n', stderr: '', exitCode: 0 },
  },
};

describe('the tree', () => {
  test('starts from its inputs, and marks operations, barriers and the picked thread’s sum', async () => {
    const subject = { document: eight(), stage: 1, selection: { pass: 0, block: 0, thread: 1 } };
    const { svg, texts } = await pictureOf(subject, { chart: 'tree' });
    expect(texts.filter((text) => text === '+')).toHaveLength(4 + 2 + 1 + 2);
    expect(texts.filter((text) => text === 'Σx²')).toHaveLength(8);
    expect(svg.querySelectorAll('[data-barrier]')).toHaveLength(4);
    expect(texts).toEqual(expect.arrayContaining(['input', '164 + 84 = 248']));
  });

  test('gives nothing of later stages away where they are hidden', async () => {
    const at = (hideLater) => pictureOf({ document: eight(), hideLater }, { stage: 2 });
    const [all, hidden] = [await at(false), await at(true)];
    expect(all.texts).toEqual(expect.arrayContaining(['offset 4', 'offset 2', 'atomic add']));
    expect(hidden.texts.filter((text) => /^offset|atomic/.test(text))).toEqual(['offset 4']);
    expect(hidden.svg.querySelector('[data-stage="1"]').innerHTML).toBe(
      all.svg.querySelector('[data-stage="1"]').innerHTML,
    );
  });

  test('stands beside code that has a table of a megabyte on one line', async () => {
    const code = `${source.code}\nconst table = array(${'123, '.repeat(200_000)});`;
    const document = { ...eight(), source: { ...source, code } };
    const { texts } = await pictureOf({ document }, { chart: 'tree-code' });
    const row = (count) => '123, '.repeat(count).trimEnd();
    expect(texts).toEqual(expect.arrayContaining([`const table = array(${row(6)}`, row(10)]));
  });

  test('crosses out the stores that were replaced', async () => {
    const document = withWrites(reduction(8, 'sequential', { stores: true }), [5, 6, 7, 8], () => [0, 7]);
    const { svg, words } = await pictureOf({ document }, { chart: 'tree' });
    expect(svg.querySelector('[data-replaced]').getAttribute('d').match(/M/g)).toHaveLength(3);
    expect(words).toContain('7 was left, from block 2');
  });

  test('stands beside the baseline’s, over the difference of their sources', async () => {
    const baseline = {
      ...combined(reduction(8, 'divergent')),
      source: { ...source, code: source.code.replace('<b>', 'old') },
    };
    const { texts, svg } = await pictureOf({ document: eight(), baseline }, { chart: 'trees', stage: 2 });
    const offsets = [...svg.querySelectorAll('[data-stage="1"] > text')].map((label) => label.textContent);
    expect(offsets).toEqual(['offset 1', 'offset 4']);
    expect(texts).toEqual(expect.arrayContaining(['sums[t] += sums[t + old];', 'sums[t] += sums[t + <b>];']));
    expect(labelFaults(svg)).toEqual([]);
  });
});

describe('the banks', () => {
  const worst = (trace) => bankRequest(bankExecutions(trace)[worstExecution(bankExecutions(trace))]);
  const reading = (indexOf, slots = 1) =>
    simulate(32, [variable('s', 'workgroup', 256, slots)], function* ({ t, read }) {
      read('s', indexOf(t), 1);
      yield 2;
    });

  test.each([
    ['a stride', reduction(256, 'strided'), 8, 8],
    ['a tile’s column', transpose(32, 0), 32, 32],
    ['a padded tile', transpose(32, 1), 1, 1],
    ['a broadcast', reading(() => 0), 1, 1],
    ['wide elements', reading((t) => (t % 4) * 8 + (t >> 2), 4), 4, 16],
  ])('of %s are drawn in as many rows as the model has wavefronts', (_, trace, ways, wavefronts) => {
    const request = worst(trace);
    expect([request.ways, request.actual]).toEqual([ways, wavefronts]);
    expect(new Set(request.words.map(({ wavefront }) => wavefront)).size).toBe(wavefronts);
    expect(request.words.some(({ collides }) => collides)).toBe(ways > 1);
  });

  test('name the conflict as people say it, and mark its banks', async () => {
    const { texts, svg } = await pictureOf({ document: profileOf(transpose(32, 0)) }, { chart: 'banks' });
    expect(texts).toContain('32-way conflict');
    expect(svg.querySelector('[data-collisions]').getAttribute('data-collisions')).toBe('1');
  });
});

const ERRORS = {
  'sums[8] is past the end': faulty('out-of-bounds', 8, [access('write', 7)]),
  'sums[-1] is before the start': faulty('out-of-bounds', -1, [access('read', 0)]),
  'sums[5] is past the end': faulty('out-of-bounds', 5, [access('write', 5)], 0),
  'both meet in sums[4], in no set order': faulty('race', 4, [access('write', 4), access('read', 0)]),
  'both meet in sums[1048575], in no set order': faulty(
    'global-race',
    2 ** 20 - 1,
    [access('write', 1023, 4095), access('write', 0, 1)],
    2 ** 20,
  ),
  'sums[2] never reaches the total': faulty('lost-value', 2, [access('write', 2)]),
};

test.each(Object.keys(ERRORS))('the picture of an error says that %s', async (verdict) => {
  for (const size of [LEAST_SIZE, {}]) {
    const { texts, svg } = await pictureOf({ document: ERRORS[verdict] }, { chart: 'error', ...size });
    expect(texts).toContain(verdict);
    expect(labelFaults(svg)).toEqual([]);
  }
});

test('the source has its figures by each line, and marks those that waste', async () => {
  const { texts, svg, words } = await pictureOf({ document: counted() }, { chart: 'source' });
  const row = (code) => texts.slice(texts.indexOf(code) - 1, texts.indexOf(code) + 4);
  expect(row(CODE[2])).toEqual(['3', CODE[2], '131,072', '100%', '131,072 / 16,384']);
  expect(row(CODE[6].trim())).toEqual(['7', CODE[6].trim(), '4,080', '66%', '576 / 576']);
  expect(
    [...svg.querySelectorAll(`text[fill="${THEMES.light.bad}"]`)].map((text) => text.textContent),
  ).toEqual(['131,072 / 16,384']);
  expect(words).toContain('12 threads had no work');
});

test.each([
  ['source', counted()],
  ['banks', profileOf(transpose(32, 0))],
  ['banks', profileOf(reduction(256, 'strided'))],
  ['program', listed],
])('the %s chart has clear labels at the least size (%#)', async (chart, document) => {
  expect(labelFaults((await pictureOf({ document }, { chart, ...LEAST_SIZE })).svg)).toEqual([]);
});

test('a profile with no passes has its program for a chart, and refuses the others in words', async () => {
  expect(chartsFor({ document: listed }).map(({ id }) => id)).toEqual(['program']);
  expect(chartFor({ document: listed }).id).toBe('program');
  expect(() => chartFor({ document: listed }, 'banks')).toThrow('no launch. Choose another chart: program.');
});

describe('a heading', () => {
  test('can be edited', async () => {
    const { texts } = await pictureOf(
      { document: waves(4) },
      { title: 'Figure <1>', caption: 'Four blocks.' },
    );
    expect([texts[0], texts[2]]).toEqual(['Figure <1>', 'Four blocks.']);
  });

  test('can be left out, wholly or in part', async () => {
    const document = waves(4);
    expect((await pictureOf({ document }, { caption: '' })).words).not.toContain('A bar for each block');
    const { source: svg } = await pictureOf({ document }, { bare: true });
    for (const words of [document.title, 'A bar for each block', 'blocks of'])
      expect(svg).not.toContain(words);
  });
});

test('every stage makes the pages of one PDF', async () => {
  const host = { pdf: async ({ svg }) => svg };
  const pages = await exportFile({ document: eight() }, { format: 'pdf', stage: 'all' }, host);
  expect(pages.map((page) => /stage (\d) of 6/.exec(page)[1]).join('')).toBe('123456');
});

test.each([
  [{ stage: 0 }, 'numbered 1 to 6'],
  [{ stage: 7 }, 'numbered 1 to 6'],
  [{ stage: 'all' }, 'write every stage to a .pdf or a .gif'],
  [{ stage: 1, chart: 'grid' }, 'has no stages'],
])('a stage that cannot be drawn is refused: %j', async (options, message) => {
  await expect(pictureOf({ document: eight() }, options)).rejects.toThrow(message);
});

test('a GIF folds through every stage, or takes the playhead from the first start to the last end', () => {
  const framesOf = (document, id) =>
    animationOf(chartFor({ document }, id), { document }).frames.map(({ subject }) => subject);
  const held = framesOf(eight(), 'tree').filter(({ progress }) => progress === undefined);
  expect(held.map(({ stage }) => stage)).toEqual([0, 1, 2, 3, 4, 5]);
  const run = waves(4);
  const moments = framesOf(run, 'grid').map(({ playhead }) => playhead);
  expect([moments[0], moments.at(-1)]).toEqual([0, Math.max(...run.timeline.end)]);
  expect(framesOf(run, 'durations')).toHaveLength(1);
});

describe('a report', () => {
  const reportOf = async (document) =>
    new JSDOM(await exported({ document }, { format: 'html' })).window.document;
  const headings = (report) => [...report.querySelectorAll('h2')].map((heading) => heading.textContent);

  test('leads with its errors, then the tree beside its source', async () => {
    const report = await reportOf(ERRORS['sums[8] is past the end']);
    expect(headings(report).slice(0, 2)).toEqual(['Errors', 'Reduction tree']);
    expect(report.querySelector('.error').textContent).toMatch(
      /sums\[t \+ <b>\].*sums\[8\] is past the end/s,
    );
    expect(report.querySelector('#stepper pre .faulty').dataset.line).toBe('7');
    expect(report.querySelectorAll('#stepper figure')[1].dataset.line).toBe('7');
  });

  test('of an explained element steps through all of its tree, and then through each block’s own', async () => {
    const document = await recorded('../tests/fixtures/formats/flow-v3.gridfold');
    const text = await exported({ document, explains: true }, { format: 'html' });
    const report = new JSDOM(text).window.document;
    const captions = (option) =>
      [...report.querySelectorAll(`[data-block="${option}"] figcaption`)].map((each) => each.textContent);
    expect(report.querySelector('option').textContent).toBe('Where a[0] came from');
    expect(captions(0).at(-1)).toMatch(/^Where a\[0\] came from, .* stage (\d+) of \1\./);
    expect(captions(0)).toHaveLength(explainedStages(document).length);
    expect(captions(1)).toHaveLength(4);
    expect(captions(1).at(-1)).toMatch(/^(Block|All blocks).* stage 4 of 4\./);
  });

  test('of a program leads with its commands and output, and shows its textures', async () => {
    const texture = {
      name: 'picture',
      format: 'rgba8unorm',
      size: [1, 1, 1],
      width: 1,
      height: 1,
      pixels: new Uint8Array(4),
    };
    const report = await reportOf({ ...listed, textures: [texture] });
    expect(headings(report)).toEqual(['Program', 'The program’s output', 'Textures', 'fold.wgsl']);
    expect(report.querySelector('.stdout').textContent).toBe('<b>Result OK</b>\n');
    expect(report.querySelector('img').src).toMatch(/^data:image\/png;base64,iVBOR/);
  });
});
