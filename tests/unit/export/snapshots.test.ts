// @vitest-environment jsdom
/** Every chart, drawn from the recordings. The snapshots open as pictures; `vitest -u` writes them afresh. */
import { expect, test } from 'vitest';
import { CHARTS } from '../../../renderer/export/charts';
import { pictureOf, recorded } from './pictures';

const CASES = [
  { chart: 'timeline', file: 'example-16.gridfold' },
  { chart: 'timeline', file: 'example16.csv', theme: 'dark' },
  { chart: 'tree', file: 'example-16.gridfold', stage: 2 },
  { chart: 'tree', file: 'pi.gridfold', theme: 'dark' },
  { chart: 'tree-code', file: 'example-16.gridfold', stage: 2 },
  { chart: 'grid', file: 'example16.csv' },
  { chart: 'accesses', file: 'chunked.gridfold' },
  { chart: 'banks', file: 'example-16.gridfold' },
  { chart: 'trees', file: 'example-16.gridfold', baseline: 'pi.gridfold', stage: 1 },
  { chart: 'durations', file: 'uneven.csv' },
  { chart: 'multiprocessors', file: 'memory-waves.csv' },
  { chart: 'samples', file: 'multiply.gridfold' },
  { chart: 'comparison', file: 'example-16.gridfold', baseline: 'chunked.gridfold' },
  { chart: 'timeline', file: 'example-16-cuda.gridfold' },
  { chart: 'program', file: 'example-16-cuda.gridfold' },
  { chart: 'source', file: 'example-16-cuda.gridfold' },
  { chart: 'ladder', file: 'ladder.gridfold' },
  { chart: 'scaling', file: 'scaling.gridfold' },
  { chart: 'heat-map', file: 'tune.gridfold' },
];

/** The charts that no recording has. Their own tests draw them. */
const UNRECORDED = ['precision', 'error', 'matrices'];

const GEOMETRY = / (x|y|cx|cy|width|height|points|d)="[^"]*"/g;

/** An element a line, with its geometry to a tenth of a pixel. */
function compact(svg: string): string {
  return svg
    .replace(GEOMETRY, (attribute) => attribute.replace(/\d+\.\d+/g, (n) => `${+Number(n).toFixed(1)}`))
    .replace(/></g, '>\n<');
}

test('every chart has a snapshot', () => {
  const drawn = new Set([...CASES.map(({ chart }) => chart), ...UNRECORDED]);
  expect([...drawn].sort()).toEqual(CHARTS.map(({ id }) => id).sort());
});

test.each(CASES)('the $chart of $file', async ({ chart, file, stage, baseline, theme }) => {
  const subject = { document: await recorded(file), baseline: baseline && (await recorded(baseline)), stage };
  const { source } = await pictureOf(subject, { chart, theme, width: 800, height: 480 });
  await expect(compact(source)).toMatchFileSnapshot(`snapshots/${chart}-${file.split('.')[0]}.svg`);
});
