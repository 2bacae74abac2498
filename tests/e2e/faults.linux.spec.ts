/** The faults that are caused or observed by Linux's own means. */
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './harness';
import { descendantsOf, isAlive, NOBODY, statusOf } from './processes';
import { ENDLESS_KERNEL, test } from './terminal';
import { button, choose, gpuProcessId, idle, metric, QUICK, region, run } from './window';

/** Starts an endless kernel on the command line, and waits until the GPU process is spinning in it. */
async function hang(gridfold, folder: string) {
  const temporary = join(folder, 'tmp');
  mkdirSync(temporary);
  writeFileSync(join(folder, 'endless.wgsl'), ENDLESS_KERNEL);
  const line = `run ${join(folder, 'endless.wgsl')} --device software --deadline 60`;
  const started = gridfold.begin(line, { detached: true, env: { TMPDIR: temporary } });
  const busiest = () => descendantsOf(started.child.pid).sort((a, b) => b.cpuSeconds - a.cpuSeconds)[0];
  await expect.poll(() => busiest()?.cpuSeconds ?? 0, { intervals: [200] }).toBeGreaterThan(2);
  const family = descendantsOf(started.child.pid).map(({ pid }) => pid);
  const leavesNothing = async () => {
    await expect.poll(() => family.filter(isAlive)).toEqual([]);
    expect(readdirSync(temporary).filter((name) => name.startsWith('gridfold'))).toEqual([]);
  };
  return { ...started, gpu: busiest(), leavesNothing };
}

/**
 * In the main process, has writes behave as on a disk that fills up: one is cut short, and the next fails.
 * Mounting a small disk would need root.
 */
function fillDisk(_, full: boolean) {
  const fs = process.binding('fs');
  const write = (globalThis.writeBuffer ??= fs.writeBuffer);
  let room = 100;
  const writeWhatFits = (file, bytes, offset, length, ...rest) => {
    if (room === 0) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    const fitting = Math.min(length, room);
    room -= fitting;
    return write(file, bytes, offset, fitting, ...rest);
  };
  fs.writeBuffer = full ? writeWhatFits : write;
}

test('Ctrl-C leaves no process and no file behind', async ({ gridfold, folder }) => {
  const { child, ended, leavesNothing } = await hang(gridfold, folder);
  // A terminal signals the whole foreground group.
  process.kill(-child.pid, 'SIGINT');
  expect(await ended).toMatchObject({ status: 130, stdout: '' });
  await leavesNothing();
});

test('a command whose launcher is killed outright takes its hidden process with it', async ({
  gridfold,
  folder,
}) => {
  const { child, leavesNothing } = await hang(gridfold, folder);
  child.kill('SIGKILL');
  await leavesNothing();
});

test('a command whose GPU process ends exits with 3', async ({ gridfold, folder }) => {
  const { gpu, ended, leavesNothing } = await hang(gridfold, folder);
  process.kill(gpu.pid, 'SIGKILL');
  expect(await ended).toMatchObject({ status: 3, stderr: expect.stringContaining('device was lost') });
  await leavesNothing();
});

test('the timeline outlives the GPU process, and the grid gives up WebGL at the second crash @long', async ({
  launch,
}) => {
  const { app, page } = await launch({ settings: QUICK, expectedErrors: [/context.lost/i] });
  await idle(page);
  const [grid, bars] = [region(page, 'Grid'), region(page, 'Timeline').locator('.plot canvas')];
  const pixels = () => bars.evaluate((canvas) => canvas.toDataURL());
  const before = await pixels();
  // Cancel's signal is no crash.
  for (const signal of ['SIGKILL', 'SIGKILL', 'SIGABRT', 'SIGABRT']) {
    await expect(grid.locator('canvas')).toHaveCount(1);
    const [pid, old] = [await gpuProcessId(app), await grid.locator('canvas').elementHandle()];
    process.kill(pid, signal);
    await old.waitForElementState('hidden');
    await expect.poll(async () => (await gpuProcessId(app)) ?? pid).not.toBe(pid);
  }
  await expect(grid).toContainText('WebGL is not available');
  await expect.poll(async () => (await pixels()) === before).toBe(true);
  await run(page);
  await expect(grid.locator('canvas')).toHaveCount(0);
});

// Chromium ends its GPU process when the software adapter is refused memory.
test('an allocation fails in the GPU process, and a smaller run works @long', async ({ launch }) => {
  const { app, page } = await launch({ settings: QUICK, args: ['--device', 'software'] });
  await idle(page);
  const pid = await gpuProcessId(app);
  execFileSync('prlimit', [`--pid=${pid}`, `--data=${statusOf(pid, 'VmData') * 1024 + 400e6}`]);

  await choose(page, 'sum-of-squares', 'tuned', { Size: '2^27' });
  await button(page, 'Run').click();
  const confirm = button(page, 'Run anyway');
  await expect(confirm.or(page.getByRole('alert'))).toBeVisible();
  if (await confirm.isVisible()) await confirm.click();
  await expect(page.getByRole('alert')).toContainText('device was lost');

  await choose(page, 'sum-of-squares', 'tuned', { Size: '50000' });
  await run(page);
  await expect(metric(page, 'result')).toContainText('1,419,240');
});

test('a full disk or an unwritable folder costs neither the old file nor the profile', async ({
  launch,
  folder,
}) => {
  const { app, page, menu, answerDialog } = await launch({ settings: QUICK });
  await idle(page);
  const save = async (path: string) => {
    await answerDialog(path);
    await menu('save');
  };
  const alert = page.getByRole('alert');

  const disk = join(folder, 'disk');
  const path = join(disk, 'run.gridfold');
  mkdirSync(disk);
  writeFileSync(path, 'the old profile');

  await app.evaluate(fillDisk, true);
  await save(path);
  await expect(alert).toContainText('the disk is full');
  await app.evaluate(fillDisk, false);

  // Permissions do not hold root back.
  const actAs = (uid: number) =>
    app.evaluate((_, uid) => process.getuid() === 0 && process.seteuid(uid), uid);
  chmodSync(disk, 0o555);
  await actAs(NOBODY);
  await save(path);
  await expect(alert).toContainText('you may not write there');
  await actAs(0);
  chmodSync(disk, 0o755);
  expect(readFileSync(path, 'utf8')).toBe('the old profile');
  expect(readdirSync(disk)).toEqual(['run.gridfold']);

  await save(path);
  await expect(page.getByText('Saved run.gridfold')).toBeVisible();
  expect(readFileSync(path, 'utf8')).not.toBe('the old profile');
});
