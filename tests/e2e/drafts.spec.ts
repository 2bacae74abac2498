import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness';
import { button, earlierRuns, idle, metric, QUICK, region, run } from './window';

const kernel = (blocks: number) => `// gridfold: --blocks ${blocks} --buffer output=64
@group(0) @binding(0) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) { output[id.x] = id.x * 111; }
`;

async function append(page, text: string) {
  await region(page, 'Editor').getByRole('textbox').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText(text);
  await expect(region(page, 'Editor')).toContainText('unsaved');
}

test('a kernel file waits for Run, then follows the disk, but never over unsaved text', async ({
  launch,
  folder,
}) => {
  const path = join(folder, 'mine.wgsl');
  writeFileSync(path, kernel(2));
  const { page, menu } = await launch({ settings: QUICK, args: [path] });
  await idle(page);
  await expect(earlierRuns(page)).toHaveCount(0);
  await run(page);
  await expect(region(page, 'Summary')).toContainText('2 × 8');
  await button(page, 'Buffers').click();
  await expect(page.getByRole('dialog')).toContainText(/1,?665/);
  await page.keyboard.press('Escape');

  writeFileSync(path, kernel(3));
  await expect(region(page, 'Summary')).toContainText('3 × 8');
  await idle(page);

  await append(page, '// mine');
  writeFileSync(path, kernel(4));
  await expect(page.getByText('mine.wgsl changed on disk')).toBeVisible();
  await menu('new-kernel');
  await page
    .getByRole('dialog', { name: 'Discard your changes?' })
    .getByRole('button', { name: 'Cancel' })
    .click();
  await menu('save-kernel');
  await expect.poll(() => readFileSync(path, 'utf8')).toBe(`${kernel(3)}// mine`);
  await expect(region(page, 'Editor')).not.toContainText('unsaved');
});

test('an unsaved copy of a built-in kernel comes back unrun, and is still checked', async ({ launch }) => {
  const first = await launch({ settings: QUICK, size: { width: 1440, height: 900 } });
  await idle(first.page);
  await button(first.page, 'Edit a copy').click();
  await append(first.page, '// still here');
  await first.close();

  const { page } = await launch({ configFolder: first.configFolder });
  await idle(page);
  await expect(earlierRuns(page)).toHaveCount(0);
  await append(page, '!');
  await expect(region(page, 'Editor')).toContainText('// still here!');
  await run(page);
  await expect(metric(page, 'result')).toContainText('OK');
});
