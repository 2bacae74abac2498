/** The packed app, outside the checkout, in a folder with spaces and non-ASCII letters. */
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { chmodSync, chownSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { toolScript } from '../../scripts/build.js';
import { IS_ROOT, run, succeeds } from '../../scripts/project.js';
import { runtimeFolder } from '../../scripts/runtime.js';
import { expect, test } from './harness';
import { descendantsOf, NOBODY, statusOf } from './processes';
import { start } from './terminal';
import { metric } from './window';

const FUSE_STATES = { 48: false, 49: true };

function homeIn(folder: string) {
  const home = join(folder, 'hōme of 用户');
  mkdirSync(home);
  return home;
}

/** Runs example 16 on the command line and in the window. `inspect` is given the process while its window is open. */
async function expectWorking(program: string, options, inspect?) {
  const env = { ...process.env, GRIDFOLD_CONFIG_DIR: join(options.cwd, 'config'), ...options.env };
  const line = 'run sum-of-squares --variant example-16 --samples 2 --json'.split(' ');
  const { status, stdout, stderr } = await start(program, line, { ...options, env }).ended;
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).result).toBe('3730780');

  // The fuses refuse the --inspect that Playwright's own launcher needs.
  const { child, output, ended } = start(program, ['--remote-debugging-port=0'], { ...options, env });
  try {
    await expect.poll(() => output.stderr).toMatch(/ws:.*\n/);
    const address = `http://${new URL(/ws:.*/.exec(output.stderr)[0]).host}`;
    // Playwright can wait for ever on a page that it meets before that has loaded. The page starts the worker.
    await expect.poll(async () => (await fetch(`${address}/json/list`)).text()).toContain('"worker"');
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    await expect(metric(context.pages()[0], 'result')).toContainText('3,730,780');
    inspect?.(child.pid, output);
  } finally {
    child.kill();
    await ended;
  }
}

test('the tarball from npm pack works by itself', async ({ folder }) => {
  const home = homeIn(folder);
  const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', '--pack-destination', home]));
  run('tar', ['-xf', filename], { cwd: home });
  const env = { ELECTRON_OVERRIDE_DIST_PATH: runtimeFolder() };
  await expectWorking(join(home, 'package', manifest.bin.gridfold), { cwd: home, env });
});

test('the packaged app has its fuses set, and runs sandboxed for a user who is not root', async ({
  folder,
}) => {
  const home = homeIn(folder);
  run(process.execPath, [toolScript('electron-builder'), '--dir', `-c.directories.output=${home}`]);
  const program = join(home, 'linux-unpacked', 'gridfold');

  const wire = await getCurrentFuseWire(`${program}-bin`);
  const fuses = Object.fromEntries(
    Object.entries(wire).map(([index, state]) => [FuseV1Options[index], FUSE_STATES[state]]),
  );
  expect(fuses).toMatchObject({
    RunAsNode: false,
    EnableNodeOptionsEnvironmentVariable: false,
    EnableNodeCliInspectArguments: false,
    EnableEmbeddedAsarIntegrityValidation: true,
    OnlyLoadAppFromAsar: true,
    GrantFileProtocolExtraPrivileges: false,
  });

  const user = IS_ROOT ? { uid: NOBODY, gid: NOBODY } : {};
  if (IS_ROOT) {
    chmodSync(folder, 0o755);
    chownSync(home, NOBODY, NOBODY);
  }
  await expectWorking(program, { ...user, cwd: home, env: { HOME: home } }, (pid, { stderr }) => {
    if (!succeeds('unshare', ['-Ur', 'true'], user)) return expect(stderr).toContain('sandbox is off');
    const filters = (each) => statusOf(each, 'Seccomp_filters');
    expect(descendantsOf(pid).some((child) => filters(child.pid) > filters(pid))).toBe(true);
  });
});
