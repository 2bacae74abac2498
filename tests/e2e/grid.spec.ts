import type { Page } from '@playwright/test';
import { PNG } from 'pngjs';
import { expect, test } from './harness';
import { plotOf } from './timeline';
import { gridOf, labelIn, middleOf } from './views';
import { button, frames, idle, QUICK, region } from './window';

const size = { width: 1440, height: 900 };

/** The colour on screen a little to the left of a block's number. */
async function colourOf(page: Page, block: string) {
  await frames(page);
  await idle(page);
  const { x, y, height } = await labelIn(gridOf(page), block).first().boundingBox();
  const clip = { x: x - 4, y: y + height / 2, width: 1, height: 1 };
  return [...PNG.sync.read(await page.screenshot({ clip })).data.subarray(0, 3)];
}

test('hover, pick, orbit and zoom, by pointer and by keyboard', async ({ launch }) => {
  const { page } = await launch({ args: ['recordings/example-16.gridfold'], settings: QUICK, size });
  await idle(page);
  const [pane, grid] = [region(page, 'Grid'), gridOf(page)];
  const placeOf = async (label: string) => (await idle(page), middleOf(labelIn(grid, label).first()));
  await expect(labelIn(grid, 'warp 6')).toBeVisible();

  const home = await placeOf('6');
  await page.mouse.move(...home);
  await expect(page.getByRole('tooltip')).toContainText(/Block 6\s*Duration .*Start .*Partial sum 231932/s);
  await page.mouse.click(...home);
  await expect(region(page, 'Tree')).toContainText('Block 6');
  await expect(region(page, 'Timeline')).toContainText('Block 6 selected');

  const [x, y] = await placeOf('warp 2');
  await page.mouse.click(x - 100, y - 3);
  await expect(region(page, 'Selected thread')).toContainText('warp 2');

  await page.mouse.move(...home);
  await page.mouse.down();
  await page.mouse.move(home[0] + 30, home[1], { steps: 3 });
  await page.mouse.up();
  const turned = await placeOf('9');
  await page.mouse.click(...turned);
  await expect(pane).toContainText('Block 9.');
  await button(page, 'Show the whole grid').click();
  expect(await placeOf('9')).not.toEqual(turned);
  expect(await placeOf('6')).toEqual(home);

  const apart = async () => (await placeOf('10'))[0] - (await placeOf('9'))[0];
  const before = await apart();
  await grid.press('+');
  expect((await apart()) / before).toBeCloseTo(1.5, 1);
  await grid.press('0');
  await page.mouse.move(...home);
  await page.mouse.wheel(0, -200);
  await expect.poll(apart).toBeGreaterThan(before * 1.1);

  for (const key of ['ArrowUp', 'ArrowRight', 'Shift+ArrowRight', 'Shift+ArrowDown']) await grid.press(key);
  await expect(region(page, 'Selected thread')).toContainText('Thread 32 global 1,568, warp 1, lane 0');

  for (const key of ['Home', '+', '+', '+', '+']) await grid.press(key);
  await expect(labelIn(grid, '15')).toHaveCount(0);
  await grid.press('End');
  await expect(labelIn(grid, '15')).toHaveCount(1);
});

test('the playhead moves waves through the grid, in any colouring', async ({ launch }) => {
  const { page } = await launch({ args: ['recordings/memory-waves.csv'], settings: QUICK, size });
  await idle(page);
  const pane = region(page, 'Grid');
  const colouring = pane.getByRole('combobox', { name: 'Colour blocks by' });
  const pictures = new Set<string>();
  for (const label of ['Duration', 'Start', 'Multiprocessor']) {
    await colouring.selectOption({ label });
    await expect(labelIn(gridOf(page), label)).toBeVisible();
    const [x, y] = await middleOf(gridOf(page));
    pictures.add((await page.screenshot({ clip: { x, y, width: 40, height: 40 } })).toString('hex'));
  }
  expect(pictures.size).toBe(3);

  await plotOf(page).press('ArrowRight');
  await expect(pane).toContainText('Block 0, running. 3,040 waiting. 1,056 running. 0 done');
  for (let step = 0; step < 19; step++) await plotOf(page).press('ArrowRight');
  await expect(pane).toContainText('Block 0, done. 1,984 waiting. 1,056 running. 1,056 done');
});

test('blocks take their colours from their partial sums, and keep them when WebGL is lost', async ({
  launch,
}) => {
  const { page } = await launch({
    args: ['recordings/example-16.gridfold'],
    settings: { ...QUICK, theme: 'light' },
    size,
    expectedErrors: [/context.lost/i],
  });
  await idle(page);
  const pane = region(page, 'Grid');
  await pane.getByRole('combobox').selectOption('partial');
  await expect(labelIn(gridOf(page), '237,028')).toBeVisible();
  // Block 2 has the least sum, and block 9 one of the largest: viridis runs from green to purple.
  const expectColours = async () => {
    const [[, green, blue], [, lessGreen, moreBlue]] = [await colourOf(page, '2'), await colourOf(page, '9')];
    expect(green).toBeGreaterThan(blue + 50);
    expect(moreBlue).toBeGreaterThan(lessGreen + 30);
  };
  await expectColours();

  const lose = (canvas) => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext();
  await pane.locator('canvas').evaluate(lose);
  await expect(pane).toContainText('has been drawn again');
  await expectColours();

  await page.evaluate(() => ((HTMLCanvasElement.prototype.getContext = () => null), undefined));
  await pane.locator('canvas').dispatchEvent('webglcontextlost');
  await expect(pane).toContainText('WebGL is not available');
  await expect(pane.locator('canvas')).toHaveCount(0);
  await expectColours();
});
