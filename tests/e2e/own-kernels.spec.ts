/** A user's kernel in the window: the editor, the form, the buffers and the checks. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project.js';
import { expect, test } from './harness';
import { ENDLESS_KERNEL } from './terminal';
import { button, earlierRuns, field, gpuProcessId, idle, metric, QUICK, region, run } from './window';
import { editor, marked, problems, replace, saved, type } from './window-editor';

const WIDE = { settings: QUICK, size: { width: 1440, height: 900 } };

const SCALE = `struct Params { factor: f32 }
override WG: u32;
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> input: array<i32>;
@group(0) @binding(2) var<storage, read_write> output: array<vec2f>;
@compute @workgroup_size(WG) fn scale(@builtin(global_invocation_id) id: vec3u) {
  output[id.x] = vec2(f32(input[id.x]) * params.factor, f32(id.x));
}
`;

const group = (page, name: string) => page.getByRole('group', { name, exact: true });

test('the editor colours WGSL, places errors, and opens and saves files', async ({ launch, folder }) => {
  const { page, menu, answerDialog } = await launch(WIDE);
  await idle(page);
  await menu('new-kernel');
  const colourOf = (text) =>
    editor(page)
      .getByText(text, { exact: true })
      .first()
      .evaluate((span) => getComputedStyle(span).color);
  const colours = await Promise.all(['override', 'u32', '32', '@group', '//'].map(colourOf));
  expect(new Set(colours).size).toBe(5);

  await type(page, 'Home', '\n');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.type('fn f() {\n/* é😀 */ let a = nope;\n}');
  await expect(problems(page)).toHaveText(/Line 2, column 21\s+error: unresolved value 'nope'/);
  await expect(editor(page).locator('.cm-lintRange-error')).toHaveText('nope');
  await problems(page).getByRole('button').click();
  await page.keyboard.insertText('1');
  await expect(problems(page)).toBeHidden();

  await type(page, 'End', '// gridfold: --threds 16');
  await expect(problems(page)).toContainText('--threds');
  await replace(page, '--threds', '--threads');
  await expect(problems(page)).toBeHidden();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(region(page, 'Summary')).toContainText('64 × 16');
  await idle(page);

  const path = join(folder, 'new.wgsl');
  await answerDialog(path);
  await editor(page).press('ControlOrMeta+s');
  await expect(region(page, 'Editor').getByTitle('new.wgsl', { exact: true })).toBeVisible();
  expect(readFileSync(path, 'utf8')).toMatch(/^fn f\(\) \{\n {2}\/\* é😀 \*\/ let a = 1;\n\}\n/);

  const windows = SCALE.replaceAll('\n', '\r\n');
  await answerDialog(saved(folder, 'windows.wgsl', windows));
  await menu('open');
  await expect(editor(page)).toContainText('struct Params');
  await type(page, 'End', '// end\n');
  await menu('save-kernel');
  await expect.poll(() => readFileSync(join(folder, 'windows.wgsl'), 'utf8')).toBe(`${windows}// end\r\n`);
});

test('a copy of example 16 is still checked, and its missing barrier is pointed at @long', async ({
  launch,
}) => {
  const { page } = await launch(WIDE);
  await idle(page);
  await button(page, 'Edit a copy').click();
  await replace(page, 'offset > 0u', 'offset > 1u');
  await button(page, 'Run').click();
  await expect(metric(page, 'result')).toContainText('Wrong');
  await idle(page);

  await editor(page).press('ControlOrMeta+z');
  await run(page);
  await expect(metric(page, 'result')).toContainText('OK');
  await region(page, 'Tree').getByRole('slider').fill('0');
  await expect(marked(page, 'stage')).toContainText('partial[t] = sum');
  await button(page, 'Next stage').click();
  await expect(marked(page, 'stage')).toContainText('partial[t + offset]');
  await expect(marked(page, 'error')).toHaveCount(0);

  await replace(page, 'workgroupBarrier();', ' ');
  await button(page, 'Run').click();
  await expect(region(page, 'Errors')).toContainText(/Thread \d+.* writes partial/i);
  await expect(marked(page, 'error')).toHaveText([/partial\[t\] = sum/, /partial\[t \+ offset\]/]);
});

test('the form launches a kernel that has no comments, and the table shows its buffers @long', async ({
  launch,
  folder,
}) => {
  const { page, drop, answerDialog } = await launch(WIDE);
  await idle(page);
  await drop(saved(folder, 'scale.wgsl', SCALE));
  await expect(editor(page)).toContainText('fn scale');
  await button(page, 'Run').click();
  await expect(page.getByRole('alert')).toContainText('WG has no value');

  const [input, output] = [group(page, 'Buffer input'), group(page, 'Buffer output')];
  const values = { Size: '2000', WG: '8', Blocks: 'n/WG', 'params.factor': '0.5' };
  for (const [label, text] of Object.entries(values)) await field(page, label).fill(text);
  await input.getByLabel('Length').fill('n');
  await input.getByLabel('Contents').selectOption('iota');
  await output.getByLabel('Length').fill('m');
  await expect(output.getByRole('alert')).toContainText('m is not known');
  await output.getByLabel('Length').fill('n');
  await expect(output).toContainText('16,000 bytes = 2,000 × vec2f, stride 8');
  await run(page);
  await expect(region(page, 'Summary')).toContainText('250 × 8');

  await button(page, 'Buffers').click();
  const table = page.getByRole('dialog', { name: 'Buffers' });
  await expect(table.getByRole('columnheader')).toHaveText(['Element', 'x', 'y']);
  await table.getByLabel('Go to').fill('1999');
  await expect(table.getByRole('row').last().getByRole('cell')).toHaveText(['999.5', '1999']);
  await expect(table).toContainText('Elements 1,536 to 1,999 of 2,000');
  await table.getByRole('combobox').selectOption('input');
  await table.getByLabel('Values in a row').fill('3');
  await expect(table.getByRole('row').nth(2).getByRole('cell')).toHaveText(['3', '4', '5']);
  await page.keyboard.press('Escape');

  await field(page, 'Size').fill('2');
  await field(page, 'WG').fill('1');
  await answerDialog(saved(folder, 'in.csv', 'a;b\n1;10\n2;-30\n'));
  await input.getByLabel('Contents').selectOption('file');
  await input.getByLabel('Column').fill('b');
  await answerDialog(saved(folder, 'expected.txt', '5\n0\n-15.01\n1\n'));
  await output.getByLabel('Expected').click();
  await expect(output).toContainText('expected.txt');
  await button(page, 'Run').click();
  await expect(region(page, 'Summary')).toContainText(/Wrong.*is -15, but expected.txt has -15.01/s);
  await field(page, 'Tolerance').fill('0.001');
  await run(page);
  await expect(metric(page, 'result')).toContainText('OK');

  await type(page, 'End', '@compute @workgroup_size(1) fn negate() { output[0] *= -1; }');
  for (const [name, blocks] of [
    ['Pass 1', '2'],
    ['Pass 2', '1'],
  ]) {
    await button(page, 'Add a pass').click();
    await group(page, name).getByLabel('Blocks').fill(blocks);
  }
  await button(page, 'Run').click();
  await expect(region(page, 'Summary')).toContainText(/then 1 × 1.*is -5, but/s);
});

// Electron's compiler is not the one that the GPU tests use, and has refused code that theirs took.
test('Electron clocks and traces every kernel of the corpus @long', async ({ launch }) => {
  const corpus = join(ROOT, 'tests', 'gpu', 'kernels');
  const { page, drop } = await launch(WIDE);
  await idle(page);
  await field(page, 'Clock').selectOption('order');
  for (const name of readdirSync(corpus).filter((each) => /(?<!^half-dot)\.wgsl$/.test(each))) {
    await drop(join(corpus, name));
    await expect(region(page, 'Editor')).toContainText(name);
    await run(page);
    await expect(region(page, 'Summary')).toContainText(name);
    await expect(region(page, 'Timeline')).toContainText('Order clock');
    await expect(page.locator('[data-note=not-instrumented], [data-note=output-differs]'), name).toHaveCount(
      0,
    );
  }
});

test('a kernel that never ends is stopped by the deadline, ten times over @long', async ({
  launch,
  folder,
}) => {
  test.slow();
  const path = saved(folder, 'endless.wgsl', ENDLESS_KERNEL);
  const { app, page, menu } = await launch({ settings: QUICK, args: [path, '--device', 'software'] });
  await idle(page);
  await type(page, 'End', '// unsaved');
  // The window waits 30 s. Its engine takes another deadline with each job.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message?.call?.request?.target.source?.code.includes('== 0u')) message.options.deadlineMs = 2000;
      postMessage.call(this, message, ...rest);
    };
  });

  for (let round = 0; round < 10; round++) {
    const before = await gpuProcessId(app);
    await menu('run');
    await expect.poll(async () => (await gpuProcessId(app)) ?? before, { intervals: [200] }).not.toBe(before);
    await idle(page);
    await expect(page.getByRole('alert')).toContainText('The GPU gave no answer for 2');
  }
  await expect(editor(page)).toContainText('// unsaved');
  await replace(page, '== 0u', '== 1u');
  await run(page);
  await expect(earlierRuns(page)).toHaveCount(1);
});
