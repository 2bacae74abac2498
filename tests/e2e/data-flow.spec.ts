/** From a value to its cause, and a thread's steps, in the window and on the command line; and files that were saved without the data flow. */
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from './harness';
import { test } from './terminal';
import { labelIn, middleOf, treeOf } from './views';
import { button, idle, QUICK, region, run } from './window';

const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

test('the window explains an element, and says why it cannot @long', async ({ launch }) => {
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

const opened = async (launch, path) => {
  const gridfold = await launch({ settings: QUICK, args: [path], size: { width: 1280, height: 720 } });
  await idle(gridfold.page);
  await run(gridfold.page);
  return { ...gridfold, tree: treeOf(gridfold.page), inspector: region(gridfold.page, 'Inspector') };
};
const marked = (page, kind) => page.locator(`.cm-line[data-mark=${kind}]`);

test('a wrong index gives itself up in three clicks, and its thread steps', async ({ launch }) => {
  const { page, tree, inspector } = await opened(launch, fixture('bugs/wrong-tile-row.cu'));
  await page.mouse.click(...(await middleOf(tree.locator('[data-matrix=P] [data-used]'))));
  await expect(inspector).toContainText(
    '8 elements of M and 5 elements of N (3 of them read more than once)',
  );
  await expect(tree.locator('[data-matrix=N] [data-used]')).toHaveAttribute('data-used', '5');
  await expect(region(page, 'Grid')).toContainText('7 made P[0]');
  await inspector.getByRole('button', { name: 'Ms[0][0] × Ns[0][0] = 4 × 1' }).click();
  await inspector.getByRole('button', { name: /^Ns\[0\]\[0\] = N\[8\]/ }).click();
  await expect(inspector).toContainText('read at N[(ph + ty) × 8 + col] = N[(1 + 0) × 8 + 0]');
  await expect(marked(page, 'stage')).toHaveText(/Ns\[ty\]\[tx\] = N\[\(ph \+ ty\)/);
  await expect(region(page, 'Tree')).toContainText('Phase 2 of 2. The block loads');

  await inspector.getByRole('radio', { name: 'Steps of thread 0' }).check();
  await button(page, 'Next step').click();
  await expect(inspector).toContainText('waits at __syncthreads()');
  await page.keyboard.press('ArrowRight');
  await expect(inspector).toContainText('acc = acc + Ms[0][0] × Ns[0][0] = 14 + 4 × 1 = 18');
  await expect(region(page, 'Tree')).toContainText('Stage 4 of 5');
  await button(page, 'acc').click();
  await inspector.getByTitle('Thread 4: 9').click();
  await expect(inspector.getByRole('list', { name: 'Variables' })).toContainText(/ty\s+int\s+1/);
  for (let step = 0; step < 2; step++) await button(page, 'Previous step').click();
  await expect(inspector).toContainText('Ns[1][0] = N[16] = 2');

  const width = page.getByRole('group', { name: 'Widths' }).getByLabel('N');
  await width.fill('16');
  await width.press('Enter');
  await expect(tree.locator('[data-matrix=N]')).toContainText('4 × 16');
});

test('a maximum of padding leads to its constant in three clicks @long', async ({ launch }) => {
  const { page, tree, inspector } = await opened(launch, fixture('bugs/max-padded-zero.cu'));
  await region(page, 'Tree').getByRole('slider').press('End');
  await page.mouse.click(...(await middleOf(labelIn(tree.locator('[data-stage]').first(), '0'))));
  await expect(inspector).toContainText('since lane < blockDim.x ÷ 32 (16 < 128 ÷ 32) is false');
  await button(page, 'the constant 0, on line 17').click();
  await expect(marked(page, 'stage')).toContainText('best[lane] : 0.0f');
  await expect(inspector).toContainText('Steps of thread 16');
});

test('the first wrong element is one click away, and a slot opens into an earlier launch', async ({
  launch,
  folder,
}) => {
  const path = join(folder, 'twice.wgsl');
  writeFileSync(join(folder, 'right.txt'), '2 4 6 8');
  writeFileSync(
    path,
    `// gridfold: --buffer a=4 --buffer b=4 --pass fill:1 --pass twice:1 --samples 2
@group(0) @binding(0) var<storage, read_write> a: array<u32>;
@group(0) @binding(1) var<storage, read_write> b: array<u32>;
@compute @workgroup_size(4) fn fill(@builtin(local_invocation_index) t: u32) { a[t] = t % 3 + 1; }
@compute @workgroup_size(4) fn twice(@builtin(local_invocation_index) t: u32) { b[t] = 2 * a[t]; }`,
  );
  const { page, tree, inspector, answerDialog } = await opened(launch, path);
  await answerDialog(join(folder, 'right.txt'));
  await page.getByLabel('Expected').last().click();
  await expect(region(page, 'Parameters')).toContainText('right.txt');
  await run(page);
  await button(page, 'Where did b[3] come from?').click();
  await expect(inspector).toContainText('b[3] is 2, and should be 8.');
  await expect(inspector).toContainText(/a\[3\] = t % 3 \+ 1 = 3 % 3 \+ 1\s= 1\s*launch 0/);

  await button(page, 'Close the inspector').click();
  await region(page, 'Tree').getByRole('radio', { name: 'Stages' }).check();
  await tree.press('Enter');
  await inspector.getByRole('button', { name: /from global memory/ }).click();
  await expect(inspector).toContainText(/a\[0\] = t % 3 \+ 1 = 0 % 3 \+ 1\s= 1\s*launch 0/);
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
