/** The packed app, outside the checkout, in a folder with spaces and non-ASCII letters. */
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { chmodSync, chownSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { toolScript } from '../../scripts/build.js';
import { IS_ROOT, ROOT, run, succeeds } from '../../scripts/project.js';
import { runtimeFolder } from '../../scripts/runtime.js';
import { expect, test } from './harness';
import { descendantsOf, NOBODY, statusOf } from './processes';
import { start } from './terminal';
import { metric } from './window';

const FUSE_STATES = { 48: false, 49: true };

const RACY_TOTAL = `#include <stdio.h>
#include <launch.h>
__global__ void square(int *values) {
  int t = threadIdx.x;
  values[t] = t * t;
  values[THREADS] += t;
}
int main() {
  int *values;
  cudaMallocManaged(&values, (THREADS + 1) * sizeof(int));
  values[THREADS] = 0;
  square<<<1, THREADS>>>(values);
  cudaDeviceSynchronize();
  printf("values[7] = %d\\n", values[7]);
}
`;

function homeIn(folder: string) {
  const home = join(folder, 'hōme of 用户');
  mkdirSync(home);
  return home;
}

/** Runs a CUDA file and checks a faulty one on the command line, and runs example 16 in the window. `inspect` is given the process while its window is open. */
async function expectWorking(program: string, options, inspect?) {
  const env = { ...process.env, GRIDFOLD_CONFIG_DIR: join(options.cwd, 'config'), ...options.env };
  const json = async (line: string, expectedStatus: number) => {
    const { status, stdout, stderr } = await start(program, line.split(' '), { ...options, env }).ended;
    expect(status, stderr).toBe(expectedStatus);
    return JSON.parse(stdout);
  };
  mkdirSync(join(options.cwd, 'include'));
  writeFileSync(join(options.cwd, 'include', 'launch.h'), '#define THREADS 8\n');
  writeFileSync(join(options.cwd, 'total.cu'), RACY_TOTAL);
  const ran = await json('run total.cu -I include --samples 2 --json', 0);
  expect(ran.program).toMatchObject({ stdout: 'values[7] = 49\n', launches: [{ threads: [8, 1, 1] }] });
  const { findings } = await json('check total.cu -I include --json', 1);
  expect(findings).toContainEqual(expect.objectContaining({ id: 'global-race', lines: [6] }));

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

test('the tarball from npm pack works with no more than Clang beside it @long', async ({ folder }) => {
  const home = homeIn(folder);
  const [{ filename, unpackedSize }] = JSON.parse(run('npm', ['pack', '--json', '--pack-destination', home]));
  run('tar', ['-xf', filename], { cwd: home });
  // Clang is a dependency, which npm would put beside the package, and is not packed a second time.
  expect(unpackedSize).toBeLessThan(20e6);
  mkdirSync(join(home, 'node_modules'));
  symlinkSync(join(ROOT, 'node_modules', '@yowasp'), join(home, 'node_modules', '@yowasp'));
  const env = { ELECTRON_OVERRIDE_DIST_PATH: runtimeFolder() };
  await expectWorking(join(home, 'package', manifest.bin.gridfold), { cwd: home, env });
});

test('the packaged app has its fuses set, and runs sandboxed for a user who is not root @long', async ({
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
