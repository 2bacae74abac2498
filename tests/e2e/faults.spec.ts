/** Each fault is caused in the real window. It must give a plain message, lose nothing, and let the next run work. */
import { mkdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from './harness';
import { ENDLESS_KERNEL, NO_ADAPTER, test } from './terminal';
import { button, choose, earlierRuns, field, idle, metric, QUICK, region, run } from './window';

const SOFTWARE = ['--device', 'software'];

async function nextRunWorks(page) {
  await choose(page, 'sum-of-squares', 'example-16', {
    Size: '50000',
    Blocks: '4',
    Threads: '32',
    Samples: '2',
  });
  await run(page);
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 1,419,240/s);
}

function endProcess(app, type: string) {
  return app.evaluate(({ app }, type) => {
    process.kill(app.getAppMetrics().find((each) => each.type === type).pid, 'SIGKILL');
  }, type);
}

const MID_RUN_FAULTS = {
  'the device is lost': {
    message: 'device was lost',
    cause: ({ page }) =>
      page.workers()[0].evaluate(() => {
        const { createCommandEncoder } = GPUDevice.prototype;
        GPUDevice.prototype.createCommandEncoder = function (descriptor) {
          this.destroy();
          return createCommandEncoder.call(this, descriptor);
        };
      }),
  },
  'the GPU process ends': { message: 'device was lost', cause: ({ app }) => endProcess(app, 'GPU') },
  'the worker ends': {
    message: 'worker that runs kernels ended',
    cause: ({ page }) => page.workers()[0].evaluate(() => void setTimeout(() => self.close())),
  },
};

for (const [name, { message, cause }] of Object.entries(MID_RUN_FAULTS)) {
  test(`${name} in mid-run @long`, async ({ launch }) => {
    const gridfold = await launch({ settings: QUICK });
    const { page } = gridfold;
    await idle(page);
    const before = await metric(page, 'result').innerText();
    await field(page, 'Samples').fill('1e5');
    await button(page, 'Run').click();
    await expect(page.getByText('Timing', { exact: true })).toBeVisible();
    await cause(gridfold);
    await expect(page.getByRole('alert')).toContainText(message);
    expect(await metric(page, 'result').innerText()).toBe(before);
    await nextRunWorks(page);
    await expect(earlierRuns(page)).toHaveCount(2);
  });
}

// Left to itself, Chromium gives the GPU up after its process has ended three times.
test('a kernel that never ends is cancelled from the native menu, four times over @long', async ({
  launch,
  folder,
}) => {
  test.slow();
  const path = join(folder, 'endless.wgsl');
  writeFileSync(path, ENDLESS_KERNEL);
  const { app, page, menu } = await launch({ settings: QUICK, args: [path, ...SOFTWARE] });
  await idle(page);
  const gpu = () => app.evaluate(({ app }) => app.getAppMetrics().find(({ type }) => type === 'GPU'));
  const cpuSeconds = async () => (await gpu())?.cpu.cumulativeCPUUsage ?? 0;
  const polling = { intervals: [200] };

  for (let round = 0; round < 4; round++) {
    await menu('run');
    await page.waitForFunction(() => document.querySelector('[data-frozen=true]'), undefined, {
      polling: 100,
    });
    const [{ pid }, before] = [await gpu(), await cpuSeconds()];
    await expect.poll(cpuSeconds, polling).toBeGreaterThan(before + 0.7);
    await menu('cancel');
    await expect.poll(async () => (await gpu())?.pid ?? pid, polling).not.toBe(pid);
    await idle(page);
  }
  await expect(region(page, 'Editor')).toContainText('atomicLoad');
  await nextRunWorks(page);
});

test('the device refuses an allocation, and the next run works @long', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK });
  await idle(page);
  // A card reports this in an error scope, which the software adapter never does.
  await page.workers()[0].evaluate(() => {
    const { popErrorScope } = GPUDevice.prototype;
    GPUDevice.prototype.popErrorScope = async function () {
      GPUDevice.prototype.popErrorScope = popErrorScope;
      await popErrorScope.call(this);
      return new GPUOutOfMemoryError('No memory is left.');
    };
  });
  await field(page, 'Size').fill('1e5');
  await button(page, 'Run').click();
  await expect(page.getByRole('alert')).toContainText('too little free memory');
  await nextRunWorks(page);
});

test('the renderer ends, and comes back with its runs and unsaved text', async ({ launch }) => {
  const { app, page, menu, configFolder } = await launch({ settings: QUICK });
  await idle(page);
  await button(page, 'Edit a copy').click();
  await region(page, 'Editor').getByRole('textbox').press('ControlOrMeta+Home');
  await page.keyboard.insertText('// not saved\n');
  await expect.poll(() => readFileSync(join(configFolder, 'draft.json'), 'utf8')).toContain('// not saved');

  await endProcess(app, 'Tab');
  // Playwright gives a crashed page up for good, so the main process reads it from here on.
  const text = () =>
    app.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      // A page that ends while it is being asked never answers.
      const silence = new Promise((resolve) => setTimeout(resolve, 2000, ''));
      return Promise.race([
        webContents.executeJavaScript('document.body.innerText').catch(() => ''),
        silence,
      ]);
    });
  await expect.poll(text).toMatch(/The window stopped[^]*unsaved/);
  await expect.poll(text).toContain('4 × 64');
  await menu('run');
  await expect.poll(text).toMatch(/\(edited\)[^]*OK/);
});

test('the WebGL context is lost, and the grid is drawn again @long', async ({ launch }) => {
  const { page } = await launch({ settings: QUICK, expectedErrors: [/context.lost/i] });
  await idle(page);
  const lose = (canvases) =>
    canvases
      .map((canvas) => canvas.getContext('webgl2'))
      .find(Boolean)
      .getExtension('WEBGL_lose_context')
      .loseContext();
  const canvases = region(page, 'Grid').locator('canvas');
  await canvases.evaluateAll(lose);
  await expect(region(page, 'Grid')).toContainText('has been drawn again');
  expect(
    await canvases.evaluateAll((all) =>
      all.some((canvas) => canvas.getContext('webgl2')?.isContextLost() === false),
    ),
  ).toBe(true);
  await nextRunWorks(page);
});

test('with no adapter at all, the window says so and a saved profile opens', async ({
  launch,
  gridfold,
  folder,
}) => {
  await gridfold.json('run sum-of-squares --n 50000 --samples 2 -o saved.gridfold');
  const { page, menu, answerDialog } = await launch({ settings: QUICK, args: NO_ADAPTER.split(' ') });
  await expect(page.getByRole('alert').first()).toContainText('No WebGPU adapter');
  await answerDialog(join(folder, 'saved.gridfold'));
  await menu('open');
  await expect(metric(page, 'result')).toContainText('1,419,240');
});

test('with no timestamps, no subgroups and default limits, the window runs and says so @long', async ({
  launch,
}) => {
  const { page } = await launch({
    settings: QUICK,
    args: ['--restrict', 'no-timestamps,no-subgroups,default-limits'],
  });
  await idle(page);
  await choose(page, 'sum-of-squares', 'tuned', { Size: '50000', Samples: '2' });
  await run(page);
  await expect(metric(page, 'result')).toContainText(/OK.*GPU 1,419,240/s);
  await expect(metric(page, 'kernel')).toContainText('wall time');
});

test('the app is killed during a save, and the old file is whole @long', async ({ launch, folder }) => {
  const disk = join(folder, 'disk');
  const path = join(disk, 'run.gridfold');
  mkdirSync(disk);
  const first = await launch({ settings: QUICK });
  await idle(first.page);
  await first.answerDialog(path);
  await first.menu('save');
  await expect(first.page.getByText('Saved run.gridfold')).toBeVisible();
  const saved = readFileSync(path);

  await first.answerDialog(path);
  const { id } = await first.page.evaluate(() =>
    window.gridfold.chooseSaveFile({ name: 'run.gridfold', filters: [] }),
  );
  const watcher = watch(disk, () => first.app.process().kill('SIGKILL'));
  const killed = once(first.app.process(), 'exit');
  const writing = first.page.evaluate(async (id) => {
    const write = await window.gridfold.beginWrite(id);
    // Large enough that the write is still going on when the signal comes.
    await window.gridfold.writePiece({ id: write, bytes: new Uint8Array(100e6) });
    await window.gridfold.endWrite({ id: write, keep: true });
  }, id);
  await expect(writing).rejects.toThrow(/closed|crashed/);
  await killed;
  watcher.close();
  expect(readFileSync(path).equals(saved)).toBe(true);

  const { page } = await launch({ configFolder: first.configFolder, args: [path] });
  await expect(metric(page, 'result')).toContainText('OK');
  await nextRunWorks(page);
});

test('a second instance hands its file to the first, and a command runs beside both @long', async ({
  launch,
  gridfold,
  folder,
}) => {
  const { page } = await launch({ settings: QUICK, configFolder: join(folder, '.config') });
  await idle(page);
  writeFileSync(join(folder, 'trace.csv'), 'block,start,end\n0,100,400\n1,200,900\n');
  const second = await gridfold.begin('trace.csv --unit ms', { env: { DISPLAY: process.env.DISPLAY } }).ended;
  expect(second).toMatchObject({ status: 0, stderr: expect.stringContaining('open already') });
  await expect(metric(page, 'span')).toContainText('800 ms');
  expect((await gridfold.json('run multiply --n 100 --samples 1')).ok).toBe(true);
  await nextRunWorks(page);
});
