/** The `gridfold` command as a script meets it: another folder, no display. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project.js';
import { test as base, expect } from './harness';

/** Has Chromium offer WebGPU no adapter at all. */
export const NO_ADAPTER = '--device software --disable-gpu --disable-software-rasterizer';

export const ENDLESS_KERNEL = `// gridfold: --blocks 1 --buffer flag=1
@group(0) @binding(0) var<storage, read_write> flag: array<atomic<u32>>;
@compute @workgroup_size(1)
fn main() { while (atomicLoad(&flag[0]) == 0u) {} }
`;

/** Starts a program, and gathers what it prints until it has ended. */
export function start(program: string, args: string[], options) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, output, ended };
}

function terminalIn(folder: string) {
  const env = {
    ...process.env,
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
    FORCE_COLOR: undefined,
    GRIDFOLD_CONFIG_DIR: join(folder, '.config'),
  };
  /** `line` is split at spaces. */
  const begin = (line: string, options = {}) =>
    start(process.execPath, [join(ROOT, 'scripts', 'gridfold.js'), ...line.split(' ').filter(Boolean)], {
      cwd: folder,
      ...options,
      env: { ...env, ...options.env },
    });
  const run = (line: string) => begin(line).ended;
  const json = async (line: string, expectedStatus = 0) => {
    const { status, stdout, stderr } = await run(`${line} --json`);
    expect(status, stderr).toBe(expectedStatus);
    expect(stderr).toMatch(/^((Warning: |Wrote |Wrong: |Regression: ).*\n)*$/);
    return JSON.parse(stdout);
  };
  return { begin, run, json };
}

export const test = base.extend<{ gridfold: ReturnType<typeof terminalIn> }>({
  gridfold: ({ folder }, use) => use(terminalIn(folder)),
});
