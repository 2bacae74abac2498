/** Programs of several launches in the window: the strip, the kernels' table, and what may run unasked. */
import { join } from 'node:path';
import { expect, test } from './harness';
import { button, choose, earlierRuns, idle, metric, QUICK, region, run } from './window';
import { saved } from './window-editor';

const SIZE = { width: 1280, height: 720 };
const strip = (page) => region(page, 'Program').getByRole('slider');
const kernels = (page) => page.getByRole('table', { name: 'Kernels by total time' });

test('a click profiles a launch, and a saved program runs only when asked @long', async ({
  launch,
  folder,
}) => {
  const { page, menu, answerDialog, drop } = await launch({ settings: QUICK, size: SIZE });
  await idle(page);
  await expect(region(page, 'Program')).toHaveCount(0);
  await expect(region(page, 'Output')).toHaveCount(0);

  await choose(page, 'pi', 'two-stage', { Size: '4096', Blocks: '2', Threads: '64' });
  await run(page);
  await expect(region(page, 'Program')).toContainText('Launches 0–1');
  await expect(kernels(page).getByRole('rowheader')).toHaveCount(2);

  await menu('kernel:scan');
  await expect(region(page, 'Program')).toContainText('Launches 0–2');
  await idle(page);
  await strip(page)
    .getByText(/^scanTo/)
    .click();
  await expect(region(page, 'Summary')).toContainText('scanTotals · 1 × 64');
  await idle(page);
  await expect(region(page, 'Grid')).toContainText('1 block of 64 threads');
  await kernels(page).getByRole('button', { name: 'addTotals' }).click();
  await expect(region(page, 'Summary')).toContainText('addTotals · 32 × 64');
  await idle(page);
  await expect(earlierRuns(page)).toHaveCount(3);

  await strip(page).press('ArrowLeft');
  await expect(strip(page)).toHaveAttribute('aria-valuetext', /^Launch 1: scanTotals, 1 × 64 · \d/);
  await expect(region(page, 'Summary')).toContainText('addTotals');
  await strip(page).press('Enter');
  await expect(region(page, 'Summary')).toContainText('scanTotals');
  const path = join(folder, 'scan.gridfold');
  await answerDialog(path);
  await menu('save');
  await expect(page.getByText('Saved scan.gridfold')).toBeVisible();
  await button(page, 'All 3 together').click();
  await expect(region(page, 'Summary')).toContainText('3 passes');

  await drop(path);
  await expect(region(page, 'Summary').getByText('Saved', { exact: true })).toBeVisible();
  await button(page, 'Next launch').click();
  await expect(page.getByText('Launch 2 has not been profiled on this device')).toBeVisible();
  await idle(page);
  await expect(region(page, 'Summary')).toContainText('scanTotals');
  await expect(earlierRuns(page)).toHaveCount(4);
  await run(page);
  await expect(region(page, 'Summary')).toContainText('addTotals · 32 × 64');
  await expect(earlierRuns(page)).toHaveCount(5);
});

test('a list of ten thousand launches has a strip and a table, and no empty views', async ({
  launch,
  folder,
}) => {
  const rows = Array.from(
    { length: 10_000 },
    (_, at) => `${at * 9000},${at % 2 ? 3000 : 1000},${1 + at},1,1,256,1,1,<b>k${at % 2}`,
  );
  const list = saved(
    folder,
    'kernels.csv',
    `Start (ns),Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Name\n${rows.join('\n')}`,
  );
  const { page } = await launch({ settings: QUICK, size: SIZE, args: [list] });
  await idle(page);
  await expect(metric(page, 'launches')).toContainText('10,000');
  await expect(kernels(page).locator('tbody tr')).toHaveText([
    /<b>k1\s*5,000\s*15.0 ms/,
    /<b>k0\s*5,000\s*5.00 ms/,
  ]);
  for (const name of ['Grid', 'Tree', 'Timeline']) await expect(region(page, name)).toHaveCount(0);
  expect(await strip(page).locator('svg *').count()).toBeLessThan(10);

  await strip(page).press('End');
  await expect(strip(page)).toHaveAttribute('aria-valuetext', 'Launch 9999: <b>k1, 10,000 × 256 · 3.00 µs');
  for (let step = 0; step < 18; step++) await strip(page).press('w');
  await expect(strip(page).getByText('<b>k1 · 3.00 µs').first()).toBeVisible();
  await strip(page).press('Enter');
  await expect(page.getByText(/^Launch 9999: .* cannot be profiled/)).toBeVisible();
  await button(page, 'Whole program').click();
  await expect(strip(page).locator('text')).toHaveCount(0);
});
