import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness';
import {
  button,
  choose,
  earlierRuns,
  field,
  frames,
  idle,
  metric,
  opened,
  QUICK,
  region,
  run,
} from './window';

test('a launch shows example 16 in WGSL where that was last run, to be stepped, picked from and exported', async ({
  launch,
  folder,
}) => {
  const { page, answerDialog } = await launch({
    settings: { opened, parameters: { workload: 'sum-of-squares', variant: 'example-16' } },
    size: { width: 1440, height: 900 },
  });
  await idle(page);
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 3,730,780\s*CPU 3,730,780/s);
  await expect(metric(page, 'kernel')).toContainText(/\d .?s\s+± [\d.]+%.*40 samples.*warm cache/s);
  await expect(metric(page, 'bandwidth')).toContainText(/B\/s.*% of the ceiling/s);
  await expect(metric(page, 'cpu')).toContainText('than the kernel');
  await expect(metric(page, 'host')).toContainText(/Submit.*Upload.*Read-back/s);
  await expect(region(page, 'Source')).toContainText('workgroupBarrier');
  await expect(region(page, 'Timeline')).toContainText(/(Replay|Ticker|Order) clock/);

  const tree = region(page, 'Tree');
  await button(page, 'Next stage').click();
  await button(page, 'Next stage').click();
  await expect(tree).toContainText(
    /64 of 256 threads each compute partial\[i\] = partial\[i\] \+ partial\[i \+ 64\]/,
  );
  await expect(region(page, 'Grid')).toContainText(/64 (of 256 threads )?active/);

  await region(page, 'Grid').getByRole('application').press('ArrowRight');
  await idle(page);
  await expect(tree).toContainText(/Block 1\b.*64 of 256 threads/s);
  await region(page, 'Timeline').getByRole('application').press('ArrowDown');
  await idle(page);
  await expect(tree).toContainText(/Block 2\b.*64 of 256 threads/s);
  await expect(region(page, 'Grid')).toContainText(/Block 2\b/);

  await button(page, 'Export').click();
  const dialog = page.getByRole('dialog', { name: 'Export' });
  await dialog.getByLabel('Chart').selectOption('tree');
  await answerDialog(join(folder, 'tree.svg'));
  await dialog.getByRole('button', { name: 'Save…' }).click();
  await expect(dialog).toContainText('Saved tree.svg');
  expect(readFileSync(join(folder, 'tree.svg'), 'utf8')).toMatch(/<svg.*Block 2\b.*64 of 256 threads/is);
});

test('the form reads counts, typed values and files, and shows its errors in place @long', async ({
  launch,
  folder,
}) => {
  const { page, answerDialog, drop } = await launch({ settings: QUICK });
  await idle(page);

  await field(page, 'Size').fill('lots');
  await expect(field(page, 'Size')).toHaveAccessibleDescription(/"lots" is not a count/);
  await button(page, 'Run').click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Nothing was run');

  await field(page, 'Size').fill('5e4');
  await field(page, 'Data').selectOption('glibc');
  await run(page);
  await expect(metric(page, 'result')).toContainText('GPU 1,419,659');

  await field(page, 'Threads').fill('2^12');
  await field(page, 'Threads').press('Enter');
  await expect(page.getByRole('alert')).toContainText(/4,096/);

  await field(page, 'Threads').fill('8');
  await field(page, 'Data').selectOption('values');
  await field(page, 'Values').fill('3, 1, 4, 1, 5, 9, 2, 6');
  await run(page);
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 173/s);

  await field(page, 'Values').fill('2000000000, 2000000000');
  await run(page);
  await expect(metric(page, 'result')).toContainText('Wrong');
  await expect(page.locator('[data-note=wrong]')).toContainText(/32.bit/);

  writeFileSync(join(folder, 'data.csv'), 'a,b\n1,10\n2,20\n');
  await field(page, 'Data').selectOption('file');
  await answerDialog(join(folder, 'data.csv'));
  await field(page, 'File').click();
  await expect(field(page, 'File')).toHaveText('data.csv');
  await field(page, 'Column').fill('b');
  await field(page, 'Cache').selectOption('cold');
  await run(page);
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 500/s);
  await expect(metric(page, 'kernel')).toContainText(/5 samples.*cold cache/s);

  await choose(page, 'pi', 'two-stage', { Batch: '3' });
  await field(page, 'Cache').selectOption('warm');
  writeFileSync(join(folder, 'three.txt'), '1\n2\n3\n');
  await drop(join(folder, 'three.txt'));
  await button(page, 'Sum its squares instead').click();
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 14\s*CPU/s);
  await expect(metric(page, 'kernel')).toContainText('5 samples of 3');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a later launch restores the form, theme and panes, but leaves a heavy launch unrun @long', async ({
  launch,
}) => {
  const first = await launch({ settings: { ...QUICK, theme: 'light' } });
  await idle(first.page);
  await choose(first.page, 'multiply', 'single-block', { Size: '1000' });
  await run(first.page);
  await button(first.page, 'Use the dark theme').click();
  const splitter = { name: 'Height of the timeline' };
  await first.page.getByRole('separator', splitter).press('ArrowUp');
  const place = await first.page.getByRole('separator', splitter).getAttribute('aria-valuenow');
  await first.close();

  const second = await launch({ configFolder: first.configFolder });
  await idle(second.page);
  await expect(metric(second.page, 'result')).toContainText(/OK.*1,000 of 1,000/s);
  await expect(second.page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(second.page.getByRole('separator', splitter)).toHaveAttribute('aria-valuenow', place!);
  await second.close();

  const heavy = { workload: 'uneven', n: 2 ** 25 };
  const { page, menu } = await launch({ settings: { ...QUICK, parameters: heavy } });
  await idle(page);
  await expect(page.getByText('Nothing has run yet')).toBeVisible();
  await expect(field(page, 'Size')).toHaveValue('2^25');

  await button(page, 'Run').click();
  const question = page.getByRole('dialog', { name: 'This launch is long' });
  await question.getByRole('button', { name: 'Cancel' }).click();
  await idle(page);
  await expect(earlierRuns(page)).toHaveCount(0);

  await button(page, 'Run').click();
  await button(page, 'Run anyway').click();
  await expect(page.locator('[data-frozen=true]')).toBeAttached();
  await menu('cancel');
  await idle(page);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('quick Runs and Cancels, and changes during a run, leave a working window', async ({ launch }) => {
  const { page, menu } = await launch({ settings: QUICK });
  await idle(page);
  await field(page, 'Samples').fill('1e5');
  for (let round = 0; round < 5; round++) {
    await button(page, 'Run').dblclick();
    await button(page, 'Cancel').click();
  }
  await button(page, 'Run').click();
  await expect(page.locator('[data-frozen=true]')).toBeAttached();
  await menu('cancel');
  await idle(page);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(page.locator('[data-frozen=false]')).toBeAttached();

  await choose(page, 'sum-of-squares', 'example-16', { Size: '50000', Samples: '' });
  await button(page, 'Run').click();
  await choose(page, 'pi', 'two-stage', { Size: '77' });
  await idle(page);
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 1,419,240/s);
  await expect(field(page, 'Size')).toHaveValue('77');
});

/** Lists every drawing on a canvas, and every change to an SVG picture, from now on. */
function listDrawing() {
  window.drawings = [];
  const calls = [
    [CanvasRenderingContext2D, 'fillRect'],
    [CanvasRenderingContext2D, 'clearRect'],
    [WebGL2RenderingContext, 'clear'],
  ];
  for (const [{ prototype }, name] of calls) {
    const draw = prototype[name];
    prototype[name] = function (...args) {
      window.drawings.push(name);
      return draw.apply(this, args);
    };
  }
  const changes = new MutationObserver(([{ target }]) =>
    window.drawings.push(target.outerHTML.slice(0, 200)),
  );
  for (const picture of document.querySelectorAll('[role=application] svg'))
    changes.observe(picture, { subtree: true, childList: true, attributeFilter: ['transform', 'd', 'x'] });
}

test('the views do not draw while samples are taken, and catch up afterwards', async ({ launch }) => {
  const { page, menu } = await launch({ settings: QUICK });
  await idle(page);
  await choose(page, 'sum-of-squares', 'example-16', { Size: '2^20', Samples: '1e5' });
  await button(page, 'Run').click();
  await expect(page.locator('[data-frozen=true]')).toBeAttached();
  await page.evaluate(listDrawing);
  for (const pane of ['Tree', 'Grid', 'Timeline']) {
    const view = region(page, pane).getByRole('application').first();
    await view.hover();
    await view.press('ArrowRight');
    await view.press('w');
  }
  await frames(page);
  expect(await page.evaluate(() => [...window.drawings, ...document.getAnimations()])).toEqual([]);
  await menu('cancel');
  await expect.poll(() => page.evaluate(() => window.drawings.length)).toBeGreaterThan(0);
});

test('a pinned run is the baseline of the next @long', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK });
  await idle(page);
  await button(page, 'Pin as the baseline').click();
  await field(page, 'Size').fill('2^22');
  await run(page);
  await expect(page.locator('[data-note=baseline]')).toContainText(/Slower than the baseline.*sizes differ/s);
  await field(page, 'Size').fill('2^18');
  await run(page);
  await button(page, 'Time both interleaved.').click();
  await expect(page.locator('[data-note=baseline]')).toContainText(/Slower than the baseline.*in 15 rounds/s);

  await earlierRuns(page).last().click();
  await expect(region(page, 'Summary')).toContainText('n = 4,096');
  await expect(page.locator('[data-note=baseline]')).toHaveCount(0);
});

test('the device page sets CUDA’s terms beside WebGPU’s', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK });
  await idle(page);
  await page.getByRole('button', { name: /^Device:/ }).click();
  const dialog = page.getByRole('dialog', { name: 'Devices' });
  await expect(dialog.getByRole('radio', { checked: true })).toHaveCount(1);
  await expect(dialog.getByRole('row', { name: /maxThreadsPerBlock/ })).toContainText(
    /maxComputeInvocationsPerWorkgroup\s*\d/,
  );
  await expect(dialog.getByRole('row', { name: /multiProcessorCount/ })).toContainText('not revealed');
});
