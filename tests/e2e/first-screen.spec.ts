/** The window as a newcomer finds it, with nothing unfolded. */
import axe from 'axe-core';
import { expect, test } from './harness';
import { layoutFaults } from './layout-faults';
import { plotOf } from './timeline';
import { button, earlierRuns, field, idle, metric, QUICK, region, run } from './window';
import { marked } from './window-editor';

test('the first screen is example 16 in CUDA, first as recorded and then as run, and so is the lesson', async ({
  launch,
}) => {
  test.slow();
  const { page } = await launch({ args: ['--device', 'software'], size: { width: 1280, height: 720 } });
  const [summary, tree, timeline] = ['Summary', 'Tree', 'Timeline'].map((name) => region(page, name));
  await expect(summary).toContainText(/Recording.*H100.*OK\s+3,730,780/s);
  await button(page, 'Next stage').click();
  await idle(page);
  await expect(summary).toContainText(/Example 16\s+OK\s+3,730,780.*on the CPU/s);
  await expect(tree).toContainText('Stage 2 of');
  await expect(marked(page, 'stage')).toContainText('temp[t] += temp[t + offset]');

  expect(await page.locator(':is(button, select, input, summary):visible').count()).toBeLessThanOrEqual(26);
  await expect(page.locator('body')).not.toContainText(/replay clock|solo duration|MSVC|\.wgsl|adapter/i, {
    useInnerText: true,
  });
  const area = async (name) => region(page, name).evaluate((pane) => pane.clientWidth * pane.clientHeight);
  for (const name of ['Source', 'Grid', 'Timeline'])
    expect(await area('Tree')).toBeGreaterThan(await area(name));
  expect(await page.evaluate(layoutFaults)).toEqual([]);
  await page.evaluate(axe.source);
  expect((await page.evaluate(() => window.axe.run())).violations).toEqual([]);

  await expect(timeline).toContainText('Recorded on an NVIDIA H100');
  await button(page, 'This machine’s').click();
  await expect(timeline).not.toContainText('H100');
  await expect(plotOf(page)).toHaveAccessibleName(/^16 blocks\. (Replay|Order) clock/);

  await button(page, 'lesson').press('Enter');
  await idle(page);
  await expect(metric(page, 'result')).toHaveText(/OK\s+173/);
  await button(page, 'Present').click();
  await expect(region(page, 'Presentation').getByRole('application')).toBeFocused();
  await page.keyboard.press('ArrowRight');
  await expect(region(page, 'Presentation')).toContainText('4 of 8 threads each compute temp[i]');
  await expect(marked(page, 'stage')).toContainText('temp[t] += temp[t + offset]');
  await page.keyboard.press('Escape');
  await button(page, 'Edit a copy').click();
  await run(page);
  await expect(region(page, 'Output')).toContainText('GPU sum 173, CPU sum 173: OK');
});

test('what was opened stays open, and the baseline stays pinned until it is unpinned @long', async ({
  launch,
}) => {
  const first = await launch({ settings: { ...QUICK, opened: {} } });
  await idle(first.page);
  await expect(region(first.page, 'Earlier runs')).toHaveCount(0);
  await button(first.page, 'More').click();
  await button(first.page, 'More controls for Timeline').click();
  await button(first.page, 'Pin as the baseline').click();
  await field(first.page, 'Threads').fill('32');
  await run(first.page);
  await first.close();

  const { configFolder } = first;
  const second = await launch({ configFolder });
  await idle(second.page);
  await expect(button(second.page, 'Statistics')).toBeVisible();
  await expect(earlierRuns(second.page)).toHaveText([/4 × 32/, /Baseline/]);
  await expect(second.page.locator('[data-note=baseline]')).toContainText('The median kernel time went from');
  await expect(region(second.page, 'The baseline’s tree')).toContainText('offset 32');
  await second.page.getByRole('button', { name: 'Pin as the baseline', pressed: true }).click();
  await idle(second.page);
  await second.close();

  const { page } = await launch({ configFolder });
  await idle(page);
  await expect(earlierRuns(page)).toHaveCount(1);
});
