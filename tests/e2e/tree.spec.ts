import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness';
import { layoutFaults } from './layout-faults';
import { gridOf, labelIn, middleOf, treeOf } from './views';
import { button, choose, idle, QUICK, region, run } from './window';

const size = { width: 1440, height: 900 };
const LESSON = {
  ...QUICK,
  parameters: {
    ...QUICK.parameters,
    n: undefined,
    data: { kind: 'values', values: [3, 1, 4, 1, 5, 9, 2, 6] },
    blocks: 1,
    threads: 8,
  },
};

test('eight values fold to their total: step, play, scrub, point and pick', async ({ launch }) => {
  const { page } = await launch({ settings: LESSON, size });
  await idle(page);
  const [pane, tree] = [region(page, 'Tree'), treeOf(page)];
  const scrubber = pane.getByRole('slider', { name: 'Stage' });
  const row = (stage: number) => tree.locator(`[data-stage="${stage}"]`);
  await expect(row(0).locator('> g > g:last-child text')).toHaveText([
    '9',
    '1',
    '16',
    '1',
    '25',
    '81',
    '4',
    '36',
  ]);
  await expect(labelIn(row(0), 'x²')).toHaveCount(8);

  await button(page, 'Next stage').click();
  await expect(pane).toContainText('4 of 8 threads each compute partial[i] = partial[i] + partial[i + 4].');
  await expect(region(page, 'Grid')).toContainText('4 active. 4 idle');
  await button(page, 'Previous stage').click();
  await expect(scrubber).toHaveAttribute('aria-valuetext', 'Stage 1 of 6');

  await button(page, 'Play each stage').click();
  await expect(pane).toContainText('the total is 173.');
  await button(page, 'Play each stage').click();
  await button(page, 'Pause').click();
  await expect(button(page, 'Play each stage')).toBeVisible();
  await expect(scrubber).not.toHaveValue('5');

  await scrubber.fill('2');
  await expect(pane).toContainText('2 of 8 threads each compute partial[i] = partial[i] + partial[i + 2].');
  const slot = await middleOf(labelIn(row(1), '82'));
  await page.mouse.move(...slot);
  await expect(page.getByRole('tooltip')).toContainText(/partial\[1\] = 82.*thread 1.*1 \+ 81 = 82/s);
  await expect(gridOf(page).locator('[data-hover] path')).not.toHaveCount(0);

  await page.mouse.click(...slot);
  await expect(scrubber).toHaveValue('1');
  await expect(region(page, 'Selected thread')).toContainText(
    /Thread 1 .*warp 0, lane 1.*Now 1 \+ 81 = 82.*Partial sum 1.*reads values\[1\].*partial\[1\] → \[0\] → block 0 → total/s,
  );

  await pane.getByLabel('Hide later').check();
  await expect(labelIn(tree, '119')).toHaveCount(0);
  await tree.press('ArrowRight');
  await expect(labelIn(tree, '82 + 37 = 119')).toBeVisible();
  await expect(labelIn(tree, '173')).toHaveCount(0);
});

test('the keyboard steps and picks, and a step is animated unless motion is reduced', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK, size });
  await idle(page);
  const [pane, tree, card] = [region(page, 'Tree'), treeOf(page), region(page, 'Selected thread')];
  const ghostsAfter = (key: string) =>
    tree.evaluate(async (figure, key) => {
      figure.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      await Promise.resolve();
      return figure.querySelectorAll('[data-ghost]').length;
    }, key);

  await page.emulateMedia({ reducedMotion: 'no-preference' });
  expect(await ghostsAfter('ArrowRight')).toBeGreaterThan(0);
  await expect(tree.locator('[data-ghost]')).toHaveCount(0);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await tree.press('End');
  await expect(pane).toContainText('Atomic adds join the results of 4 blocks');
  await expect.poll(() => ghostsAfter('ArrowLeft')).toBe(0);

  for (const key of ['Home', 'ArrowDown', 'ArrowDown', 'PageDown']) await tree.press(key);
  await expect(pane).toContainText('Stage 1 of 9');
  await expect(card).toContainText(/Thread 33 global 33, warp 1, lane 1.*values\[33\], \[289\], \[545\]/s);
  await tree.press('Backspace');
  await expect(card).toHaveCount(0);

  await tree.press('f');
  await expect.poll(async () => (await tree.boundingBox()).width).toBe(size.width);
});

test('a block picked from the results is recorded, and folds to that result', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK, size });
  await idle(page);
  const tree = treeOf(page);
  const result = tree.locator('[data-stage="7"] > g > g:last-child text').nth(2);
  const sum = await result.textContent();
  await expect(labelIn(tree, `= ${sum}`)).toHaveCount(0);
  await page.mouse.click(...(await middleOf(result)));
  await expect(region(page, 'Grid')).toContainText('Block 2.');
  await expect(labelIn(tree, `= ${sum}`)).toHaveCount(1);
});

test('each kernel shows its own pairing and its own elements @long', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK, size });
  await idle(page);
  const pane = region(page, 'Tree');
  await pane.getByRole('radio', { name: 'Elements' }).check();
  await expect(pane).toContainText('Warp 0 reads 32 adjacent elements of values');

  const fields = { Size: '4096', Threads: '64' };
  await choose(page, 'sum-of-squares', 'chunked', fields);
  await run(page);
  await expect(pane).toContainText('Warp 0 reads 32 elements of values, 64 apart');

  await choose(page, 'sum-of-squares', 'interleaved', { ...fields, Size: '256' });
  await run(page);
  await button(page, 'Next stage').click();
  await expect(pane).toContainText(
    '32 of 64 threads each compute partial[i] = partial[i] + partial[i + 1]; both warps are partly idle.',
  );
});

test('a bank conflict opens its picture, and its cure stands beside it in a small window', async ({
  launch,
}) => {
  const parameters = { workload: 'sum-of-squares', variant: 'strided', n: 512, threads: 256, samples: 2 };
  const { page } = await launch({ settings: { ...QUICK, parameters }, size: { width: 1024, height: 700 } });
  await idle(page);
  const finding = page.locator('[data-finding=bank-conflicts]');
  await finding.evaluate((details) => (details.open = true));
  await finding.getByRole('button', { name: 'Show me' }).click();
  await expect(labelIn(treeOf(page), '8-way conflict')).toBeVisible();
  expect(await page.evaluate(layoutFaults)).toEqual([]);

  await page.getByRole('button', { name: /^Pin/ }).click();
  await choose(page, 'sum-of-squares', 'sequential');
  await run(page);
  await button(page, 'Next stage').click();
  await expect(region(page, 'The baseline’s tree').locator('[data-stage="1"] > text')).toHaveText('offset 1');
  await expect(treeOf(page).locator('[data-stage="1"] > text')).toHaveText('offset 128');
  const difference = page.getByRole('group', { name: 'Difference from the baseline' });
  await expect(difference.locator('.added').first()).toContainText('offset');
  await idle(page);
  expect(await page.evaluate(layoutFaults)).toEqual([]);
});

test('a scan draws its own pattern, and without a barrier two threads meeting in one slot', async ({
  launch,
  folder,
}) => {
  const path = join(folder, 'scan.wgsl');
  const lines = [
    '// gridfold: --blocks 1 --buffer sums=8 --samples 2',
    '@group(0) @binding(0) var<storage, read_write> sums: array<u32>;',
    'var<workgroup> slots: array<u32, 8>;',
    '@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) t: u32) {',
    '  slots[t] = t + 1;',
    '  for (var offset = 1u; offset < 8; offset *= 2) {',
    '    workgroupBarrier();',
    '    var left = 0u;',
    '    if (t >= offset) { left = slots[t - offset]; }',
    '    workgroupBarrier(); // between',
    '    if (t >= offset) { slots[t] += left; }',
    '  }',
    '  sums[t] = slots[t];',
    '}',
  ];
  writeFileSync(path, lines.join('\n'));
  const { page } = await launch({ args: [path], settings: QUICK, size });
  await idle(page);
  await run(page);
  const pane = region(page, 'Tree');
  await pane.getByRole('slider').fill('2');
  await expect(pane).toContainText('6 of 8 threads each compute slots[i] = slots[i] + slots[i − 2].');
  await expect(labelIn(treeOf(page), '36')).not.toHaveCount(0);

  writeFileSync(path, readFileSync(path, 'utf8').replace('workgroupBarrier(); // between', ''));
  await page.locator('[data-finding=race]').getByRole('button', { name: 'Show me' }).click();
  await expect(region(page, 'The error, close up')).toContainText(
    /thread \d writes, line 11.*thread \d reads, line 9.*both meet in slots\[\d\]/s,
  );
  await expect(pane.getByRole('slider')).not.toHaveValue('2');
});
