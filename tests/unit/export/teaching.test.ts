// @vitest-environment jsdom
import { expect, test } from 'vitest';
import { blockColours, colourChoices } from '../../../renderer/views/common/block-colours';
import { THEMES } from '../../../renderer/views/theme';
import { profileOf } from '../analysis/samples';
import { labelFaults, pictureOf, recorded } from './pictures';

test.each([
  { width: 1200, height: 675, least: 19 },
  { width: 600, height: 450, least: 12 },
])(
  'an exported stage of $width points has its line marked, under its sentence',
  async ({ least, ...size }) => {
    const document = await recorded('example-16-cuda.gridfold');
    const lines = { 1: 'temp[t] = sum;', 3: 'temp[t] += temp[t + offset];', 11: 'atomicAdd(total' };
    for (const [stage, line] of Object.entries(lines)) {
      const { svg } = await pictureOf({ document }, { chart: 'tree-code', stage: Number(stage), ...size });
      expect([...svg.querySelectorAll('[data-marked]')].map((row) => row.textContent).join(' ')).toContain(
        line,
      );
      const sentence = [...svg.querySelectorAll('text')].find((text) =>
        /^(All 256 threads|64 of 256 threads|Atomic adds join)/.test(text.textContent),
      );
      expect(Number(sentence.getAttribute('font-size'))).toBeGreaterThanOrEqual(least);
      if (size.width > 600) expect(labelFaults(svg)).toEqual([]);
    }
  },
);

test('the blocks that had no work are grey, and an older file that only counts them offers no such colouring', () => {
  const figures = { pass: 0, idleBlocks: 3, idleThreads: 3 };
  const of = (more) => ({
    ...profileOf({}),
    passes: [{ name: 'main', blocks: [6, 1, 1], threads: [1, 1, 1] }],
    counts: { lines: [], passes: [{ ...figures, ...more }] },
  });
  const { palette, indexOf, legend } = blockColours(
    of({
      idleRuns: [
        [1, 1],
        [4, 5],
      ],
    }),
    'work',
    THEMES.light,
  );
  const grey = [0, 1, 2, 3, 4, 5].filter(
    (block) => palette[indexOf({ pass: 0, block })] === THEMES.light.idle,
  );
  expect(grey).toEqual([1, 4, 5]);
  expect(legend.map(({ label }) => label)).toEqual(['3 had work', '3 had none']);
  expect(colourChoices(of({}))).not.toContain('work');
});
