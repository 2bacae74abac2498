/** Explaining an element, in the window and on the command line; and files that were saved without the data flow. */
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from './harness';
import { test } from './terminal';
import { button, idle, QUICK, region } from './window';

const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

test('the window explains an element, and says why it cannot', async ({ launch }) => {
  const { page, drop } = await launch({ settings: QUICK, size: { width: 1280, height: 720 } });
  await idle(page);
  await drop(fixture('trees/kogge-stone.cu'));
  await expect(region(page, 'Editor')).toContainText('kogge-stone.cu');
  await button(page, 'Run').click();
  const tree = region(page, 'Tree');
  const field = tree.getByRole('searchbox', { name: 'Explain an element' });
  await expect(field).toHaveAttribute('placeholder', 'Explain Y[7]');
  await idle(page);
  await field.fill('Y[3]');
  await field.press('Enter');
  await expect(tree).toContainText('Thread 3 copies XY[3] to Y[3].');
  await expect(tree).toContainText('Stage 4 of 4');

  await field.fill('Y[99]');
  await field.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Y has 8 elements');
  await expect(tree).toContainText('copy X[i] to XY[i]');
});

test('an older file offers to run again, which records its edges', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK, args: [fixture('formats/profile-v1.gridfold')] });
  await idle(page);
  const tree = region(page, 'Tree');
  await expect(tree).toContainText('saved without the data flow');
  await button(page, 'Run again').click();
  await expect(tree).toContainText('All 4 threads each compute partial[i] = values[i]²');
  await expect(tree).not.toContainText('saved without');
});

test('the command line gives flows, an explanation and a thread’s steps, and a file keeps them', async ({
  gridfold,
  folder,
}) => {
  copyFileSync(fixture('trees/kogge-stone.cu'), join(folder, 'scan.cu'));
  const asked = '--stages 0 --explain Y[3] --thread 0:3 --json';
  const { flows, explain, thread } = JSON.parse(
    (await gridfold.run(`run scan.cu --samples 2 ${asked} -o scan.gridfold`)).stdout,
  );
  expect(flows).toHaveLength(8 + 7 + 6 + 4 + 8);
  expect(explain).toMatchObject({ name: 'Y[3]', value: 11, complete: true, ops: { '+': 3 } });
  expect(thread).toMatchObject({ block: 0, thread: 3, complete: true });
  expect(JSON.parse((await gridfold.run(`show scan.gridfold ${asked}`)).stdout)).toMatchObject({
    flows,
    explain,
    thread,
  });
});
