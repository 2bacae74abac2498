/** "Time on NVIDIA" and `--native`, with the stand-in for nvcc and the card. */
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { standIn } from '../unit/native/stand-in';
import { expect } from './harness';
import { isAlive } from './processes';
import { test } from './terminal';
import { button, idle, region } from './window';
import { saved } from './window-editor';

const EXAMPLE = readFileSync('cuda/programs/example-16.cu', 'utf8');

test('the window asks once, lights the stage of the tree, and starts nothing by itself @long', async ({
  launch,
  folder,
}) => {
  test.slow();
  const [path, calls] = [saved(folder, 'sum.cu', EXAMPLE), join(folder, 'calls')];
  const builds = () => readFileSync(calls, 'utf8').match(/"plain"/g)?.length ?? 0;
  const env = { ...standIn('example-16'), STAND_IN_CALLS: calls };
  const { page, questions } = await launch({ args: [path, '--device', 'software'], env });
  const time = async () => {
    await button(page, 'Time on NVIDIA').click();
    await idle(page);
  };
  await idle(page);
  await time();
  expect([await questions(1), builds()]).toEqual([
    [expect.stringMatching(/sum\.cu.*outside any sandbox/s)],
    0,
  ]);

  await time();
  const timeline = region(page, 'Timeline');
  await expect(timeline).toContainText(/stamping cost [\d.]+%/);
  await expect(timeline).toContainText(/To line 17: 9\d%/);
  await expect(region(page, 'Tree')).toContainText(/of the time\s*9\d%/);
  await button(page, 'Next stage').click();
  await expect(timeline).toContainText(/To line 21: 0\.\d%/);
  await time();
  expect([(await questions()).length, builds()]).toEqual([2, 2]);

  saved(folder, 'sum.cu', EXAMPLE.replace('Sixteen', 'Some'));
  await expect(timeline).not.toContainText('stamping cost', { timeout: 120_000 });
  await idle(page);
  expect(builds()).toBe(2);
});

test('--native needs nvcc, and Ctrl+C leaves no process and no folder', async ({ gridfold, folder }) => {
  saved(folder, 'a.cu', 'int main() {}');
  const [ids, TMPDIR] = ['ids', 'tmp'].map((name) => join(folder, name));
  mkdirSync(TMPDIR);
  const line = `run a.cu --native --device software -- hang ${ids}`;
  const missing = await gridfold.begin(line, { env: { ...standIn('shapes'), CUDACXX: join(folder, 'nvcc') } })
    .ended;
  expect(missing).toMatchObject({ status: 3, stderr: expect.stringContaining('nvcc was not found') });

  const { child, ended } = gridfold.begin(line, { env: { ...standIn('shapes'), TMPDIR } });
  await expect
    .poll(() => existsSync(ids) && readFileSync(ids, 'utf8'), { timeout: 120_000 })
    .toEqual(expect.stringMatching(/\d \d/));
  child.kill('SIGINT');
  await ended;
  await expect.poll(() => readFileSync(ids, 'utf8').split(' ').map(Number).filter(isAlive)).toEqual([]);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('gridfold'))).toEqual([]);
});
