import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { expect, test } from './harness';
import { layoutFaults } from './layout-faults';
import { button, earlierRuns, field, frames, idle, metric, opened, QUICK, region, run } from './window';

async function expectAccessible(page: Page) {
  await frames(page);
  await idle(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

for (const theme of ['light', 'dark']) {
  test(`the ${theme} window and its dialogs pass axe, and fit 1024 × 700${theme === 'dark' ? ' @long' : ''}`, async ({
    launch,
  }) => {
    const { page, menu } = await launch({
      settings: { theme, opened, language: 'wgsl' },
      size: { width: 1024, height: 700 },
    });
    await expectAccessible(page);
    expect(await page.evaluate(layoutFaults)).toEqual([]);
    for (const dialog of ['capture', 'devices', 'examples', 'sweep', 'shortcuts', 'export']) {
      await menu(dialog);
      await expect(page.getByRole('dialog')).toBeVisible();
      await expectAccessible(page);
      await page.keyboard.press('Escape');
      await expect(page.getByRole('dialog')).toHaveCount(0);
    }
    await button(page, 'Pin as the baseline').click();
    await field(page, 'Threads').fill('128');
    await field(page, 'Samples').fill('5');
    await run(page);
    await expectAccessible(page);
    expect(await page.evaluate(layoutFaults)).toEqual([]);
    await page.getByRole('button', { name: 'Pin as the baseline', pressed: true }).click();
    await menu('example:uneven.csv');
    await expect(metric(page, 'span')).toBeVisible();
    await expectAccessible(page);
    await menu('example:ladder.gridfold');
    await expect(page.getByRole('main')).toContainText('Sequential addressing');
    await expectAccessible(page);
    expect(await page.evaluate(layoutFaults)).toEqual([]);
    await menu('example:example-16.gridfold');
    await expect(metric(page, 'result')).toBeVisible();
    await menu('new-kernel');
    await expect(region(page, 'Editor')).toBeVisible();
    await expectAccessible(page);
    expect(await page.evaluate(layoutFaults)).toEqual([]);
  });
}

test('keys open the shortcut sheet, and fill the window with a pane', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK });
  await idle(page);
  await button(page, 'Run').press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(button(page, 'Run')).toBeFocused();

  const timeline = region(page, 'Timeline');
  const windowHeight = await page.evaluate(() => innerHeight);
  await timeline.getByRole('button').last().press('f');
  await expect.poll(async () => (await timeline.boundingBox())!.height).toBe(windowHeight);
  await page.keyboard.press('Escape');
  await expect.poll(async () => (await timeline.boundingBox())!.height).toBeLessThan(windowHeight);
});

test('Tab reaches every view, and leaves it again @long', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK, size: { width: 1440, height: 900 } });
  await idle(page);
  await button(page, 'Run').focus();
  const visited = new Set();
  for (let presses = 0; presses < 120; presses++) {
    await page.keyboard.press('Tab');
    const place = await page.evaluate(() => {
      const focused = document.activeElement!;
      return focused.matches('header .primary') ? 'Run' : focused.closest('section')?.ariaLabel;
    });
    visited.add(place);
    if (place === 'Run') break;
  }
  const places = [
    'Launch',
    'Summary',
    'Parameters',
    'Findings',
    'Earlier runs',
    'Source',
    'Tree',
    'Grid',
    'Timeline',
    'Run',
  ];
  expect([...visited].filter((place) => places.includes(place))).toEqual(places);
});

test('the tree folds with motion, unless the system asks for less @long', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK });
  await idle(page);
  await page.evaluate(() => {
    const watch = new MutationObserver(() => (window.moved ||= !!document.querySelector('[data-ghost]')));
    watch.observe(document.body, { subtree: true, childList: true });
  });
  for (const reducedMotion of ['reduce', 'no-preference'] as const) {
    await page.emulateMedia({ reducedMotion });
    await frames(page);
    await button(page, 'Next stage').click();
    await frames(page);
    expect(await page.evaluate(() => window.moved)).toBe(reducedMotion !== 'reduce');
  }
});

test('the tour runs each program, and stays dismissed @long', async ({ launch }) => {
  test.slow();
  const first = await launch({
    settings: { ...QUICK, tourDismissed: false },
    args: ['--device', 'software'],
  });
  const { page } = first;
  await idle(page);
  await field(page, 'Size').fill('777');
  await button(page, 'Take the tour').click();
  const steps = [
    ['1,419,240', 'sum += values[i] * values[i];'],
    ['29,887,816', 'sum += values[i] * values[i];'],
    ['3,730,780', 'sum += values[i] * values[i];'],
    ['3.14159', 'partial[threadIdx.x] = sum;'],
    ['99,999', 'c[i] = a[i] * b[i];'],
  ];
  for (const [result, line] of steps) {
    await idle(page);
    await expect(metric(page, 'result')).toContainText(new RegExp(`OK.*${result}`, 's'));
    await expect(page.locator('.pointed')).toBeVisible();
    const mark = page.locator('.cm-line:is([data-mark=stage], [data-mark=finding])');
    await expect(mark).toContainText(line);
    await expect(mark).toBeInViewport();
    if (result === '3,730,780') await expect(region(page, 'Tree')).toContainText('on line 15');
    if (result === '99,999')
      await expect(region(page, 'Grid')).toContainText(/391 had work.*4,609 had none/s);
    await expect(page.getByRole('textbox', { name: 'CUDA source' })).toContainText('__global__');
    if (result === '99,999')
      await expect(region(page, 'Guided tour')).toContainText(/of 5,000 blocks and .* had no work/);
    await region(page, 'Guided tour').getByRole('button', { name: 'Next' }).click();
  }
  await expect(earlierRuns(page).first()).toContainText(/in CUDA\s*5 runs/, { timeout: 300_000 });
  await idle(page);
  await button(page, 'See it on an H100').click();
  await expect(page.getByRole('main')).toContainText('H100');
  await expect(page.getByText('Kernels run on the software adapter')).toHaveCount(0);
  await button(page, 'Finish').click();
  await expect(page.getByRole('combobox', { name: 'Variant' })).toHaveValue('example-16');
  await expect(field(page, 'Size')).toHaveValue('777');
  await expect(field(page, 'Threads')).toHaveValue('64');
  await first.close();

  const second = await launch({ configFolder: first.configFolder });
  await expect(region(second.page, 'Parameters')).toBeVisible();
  await idle(second.page);
  await expect(button(second.page, 'Take the tour')).toHaveCount(0);
});
