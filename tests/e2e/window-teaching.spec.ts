/** The lesson, presenting, the figures by line, and textures. */
import { encode } from 'fast-png';
import { expect, test } from './harness';
import { button, field, idle, metric, QUICK, region, run } from './window';
import { marked, saved } from './window-editor';

const INVERT = `// gridfold: --blocks 1 --texture result=2x1
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var result: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(2) var<storage, read_write> points: array<vec3f>;
@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) t: u32) {
  textureStore(result, vec2(t, 0), vec4(1 - textureLoad(picture, vec2(t, 0), 0).rgb, 1));
  points[t].x += 100;
}
`;

test('one key presents the lesson in WGSL, and each line has its figures', async ({ launch, folder }) => {
  const data = { kind: 'values', values: [3, 1, 4, 1, 5, 9, 2, 6] };
  const { page, drop, answerDialog } = await launch({
    settings: { ...QUICK, parameters: { ...QUICK.parameters, n: undefined, blocks: 1, threads: 8, data } },
    size: { width: 1280, height: 720 },
  });
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 173/s);
  await idle(page);
  await expect(page.locator('[data-coverage]')).toContainText('Checked every thread of 1 block');

  const source = region(page, 'Source');
  await button(page, 'Figures by line').click();
  const rows = page.getByRole('table', { name: 'Figures by line' }).locator('tbody tr');
  await expect(rows.filter({ hasText: 'partial[t] = add' }).getByRole('cell').first()).toHaveText('7');
  await expect(source).toContainText('Every block and thread had work');
  await button(page, 'Sectors').click();
  await expect(rows.first()).toContainText(/values\[i\]|atomicAdd/);
  await button(page, 'Line').click();
  await button(page, 'Figures by line').click();
  await source.getByRole('textbox').press('ControlOrMeta+Home');
  await expect(source).toContainText('override THREADS: u32 = 8;');

  await button(page, 'Run').press('p');
  const talk = region(page, 'Presentation');
  await expect(talk.getByRole('application')).toBeFocused();
  await expect(region(page, 'Parameters')).toBeHidden();
  for (const key of ['PageDown', 'ArrowRight', 'PageDown', 'PageUp']) await page.keyboard.press(key);
  await expect(talk).toContainText('Stage 3 of');
  await expect(marked(page, 'stage')).toContainText('partial[t + offset]');
  await expect(marked(page, 'stage')).toBeInViewport();
  expect(
    await marked(page, 'stage').evaluate((line) => parseFloat(getComputedStyle(line).fontSize)),
  ).toBeGreaterThan(16);
  await page.keyboard.press('End');
  await expect(marked(page, 'stage').filter({ hasText: /^\s*addToTotal\(partial/ })).toBeInViewport();
  await page.keyboard.press('Escape');
  await expect(button(page, 'Run')).toBeFocused();

  await drop(saved(folder, 'invert.wgsl', INVERT));
  const points = page.getByRole('group', { name: 'Buffer points' });
  await points.getByLabel('Length').fill('6');
  await points.getByLabel('Contents').selectOption('random');
  await points.getByLabel('Range').fill('7, 5');
  await expect(points.getByRole('alert')).toContainText('holds no value');
  await points.getByLabel('Range').fill('5, 6');
  const pixels = Uint8Array.of(255, 0, 0, 255, 0, 100, 255, 255);
  await answerDialog(saved(folder, 'two.png', encode({ width: 2, height: 1, data: pixels })));
  await page.getByRole('group', { name: 'Texture picture' }).getByLabel('Contents').selectOption('file');
  await expect(region(page, 'Parameters')).toContainText('two.png');
  await field(page, 'Samples').fill('3');
  await run(page);
  await button(page, 'Textures').click();
  const drawn = await page
    .getByRole('img', { name: 'Texture result' })
    .locator('canvas')
    .evaluate((canvas) => [...canvas.getContext('2d').getImageData(0, 0, 2, 1).data]);
  expect(drawn).toEqual([0, 255, 255, 255, 255, 155, 0, 255]);
  await page.keyboard.press('Escape');
  await button(page, 'Buffers').click();
  await expect(page.getByRole('dialog')).toContainText('96 bytes = 6 × vec3f, stride 16');
  await expect(page.getByRole('dialog').getByRole('row').nth(1).getByRole('cell')).toHaveText([
    /^105/,
    /^5/,
    /^5/,
  ]);
});
