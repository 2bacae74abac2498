import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url)).replace(/[\\/]$/, '');

/** An installed package has no sources, and comes built. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'electron.vite.config.ts'));

export const IS_ROOT = process.getuid?.() === 0;

/** Standard output belongs to the command that the user asked for, so the set-up speaks on standard error. */
export function say(message) {
  process.stderr.write(`gridfold: ${message}\n`);
}

/** Runs a program to its end and gives its output. */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: 'utf8', maxBuffer: Infinity, ...options });
  if (result.status === 0) return result.stdout;
  const output = result.error?.message ?? `${result.stdout ?? ''}${result.stderr ?? ''}`.trim();
  throw new Error(`${[program, ...args].join(' ')} failed.\n${output}`);
}

export function succeeds(program, args, options = {}) {
  return spawnSync(program, args, { stdio: 'ignore', ...options }).status === 0;
}

/** Whether a program is on the PATH of a Unix system. */
export function hasProgram(name) {
  return succeeds('sh', ['-c', 'command -v "$0"', name]);
}

/** Runs a step of the set-up. If it fails, says why and exits as the app does when it has no usable device. */
export async function setUp(step) {
  try {
    return await step();
  } catch (error) {
    say(error.message);
    process.exit(3);
  }
}
