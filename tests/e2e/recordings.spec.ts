import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness';
import { button, earlierRuns, idle, metric, QUICK, region } from './window';

test('a failed save loses nothing, and the saved profile opens from the recent files @long', async ({
  launch,
  folder,
}) => {
  const first = await launch({ settings: QUICK });
  await idle(first.page);
  const result = await metric(first.page, 'result').innerText();

  writeFileSync(join(folder, 'not-a-folder'), '');
  await first.answerDialog(join(folder, 'not-a-folder', 'run.gridfold'));
  await button(first.page, 'Save').click();
  await expect(first.page.getByRole('alert')).toContainText('run.gridfold');

  const path = join(folder, 'run.gridfold');
  await first.answerDialog(path);
  await first.menu('save');
  await expect(first.page.getByText('Saved run.gridfold')).toBeVisible();
  await expect(first.page.getByRole('alert')).toHaveCount(0);
  await first.close();

  const { page, menu, drop } = await launch({ configFolder: first.configFolder });
  await idle(page);
  await menu('recent:0');
  await expect(region(page, 'Summary').getByText('Saved', { exact: true })).toBeVisible();
  expect(await metric(page, 'result').innerText()).toBe(result);

  writeFileSync(join(folder, 'cut.gridfold'), readFileSync(path).subarray(0, 200));
  await drop(join(folder, 'cut.gridfold'));
  await expect(page.getByRole('alert').filter({ hasText: 'cut.gridfold' })).toBeVisible();
  expect(await metric(page, 'result').innerText()).toBe(result);
});

test('a trace named at launch opens in place of a run, and its unit can be corrected', async ({
  launch,
  folder,
}) => {
  const path = join(folder, '<b>trace.csv'.replace(/[<>]/g, process.platform === 'win32' ? '' : '$&'));
  writeFileSync(path, 'block,start,end\n0,100,400\n1,200,900\n');
  const { page } = await launch({ settings: QUICK, args: [path] });
  await idle(page);
  await expect(earlierRuns(page)).toHaveCount(1);
  await expect(region(page, 'Summary').getByText('Imported', { exact: true })).toBeVisible();
  await expect(region(page, 'Summary').locator('b')).toHaveCount(0);

  await page.getByLabel('Unit of the file').selectOption('us');
  await expect(metric(page, 'span')).toContainText('800 µs');
  await page.getByLabel('Unit of the file').selectOption('ms');
  await expect(metric(page, 'span')).toContainText('800 ms');
});

test('H100 recordings are a click away, labelled, with findings that show their evidence', async ({
  launch,
}) => {
  const { page, menu } = await launch({ settings: QUICK, args: ['--device', 'software'] });
  await idle(page);
  await button(page, 'See an H100’s timeline').click();
  await expect(metric(page, 'span')).toContainText('119 µs');
  await expect(metric(page, 'blocks')).toContainText('at most 1,056 in flight');
  await expect(region(page, 'Summary').getByText('Recording', { exact: true })).toBeVisible();
  await expect(page.locator('[data-finding=stragglers]')).toHaveCount(0);

  await button(page, 'Examples').click();
  await page.getByRole('button', { name: 'Uneven work, hardware clocks' }).click();
  await expect(metric(page, 'span')).toContainText('940 µs');
  await page.locator('[data-finding=stragglers]').getByRole('button', { name: 'Show me' }).click();
  await expect(region(page, 'Timeline').getByLabel('Sort by')).toHaveValue('duration');
  await expect(page.locator('.pointed').getByRole('region', { name: 'Timeline' })).toBeVisible();
  await expect(region(page, 'Grid')).toContainText('Block 969');

  await menu('example:chunked.gridfold');
  await expect(metric(page, 'result')).toContainText('GPU 29,887,816');
  await expect(region(page, 'Findings').getByRole('button', { name: 'Show me' })).toHaveCount(1);
  await page.locator('[data-finding=uncoalesced] summary').click();
  await button(page, 'Show me').click();
  await expect(page.locator('.pointed').getByRole('region', { name: 'Tree' })).toContainText('4,096 apart');
});

test('a file of several megabytes arrives whole', async ({ launch, folder }) => {
  const path = join(folder, 'large.csv');
  const rows = Array.from({ length: 150_000 }, (_, block) => `${block},${10 * block},${10 * block + 25}`);
  writeFileSync(path, `block,start_ns,end_ns\n${rows.join('\n')}`);
  const { page } = await launch({ args: [path], settings: QUICK });
  await expect(metric(page, 'blocks')).toContainText('150,000');
  await expect(metric(page, 'blocks')).toContainText('at most 3 in flight');
  await expect(metric(page, 'span')).toContainText('1.50 ms');
});
