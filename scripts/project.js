import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url)).replace(/[\\/]$/, '');

/** A failure of the set-up, whose message names what is missing. */
export class SetupError extends Error {}

/** Standard output belongs to the command that the user asked for, so the set-up speaks on standard error. */
export function say(message) {
  process.stderr.write(`gridfold: ${message}\n`);
}

/** Runs a program to its end and gives its output. */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: 'utf8', maxBuffer: Infinity, ...options });
  if (result.status === 0) return result.stdout;
  const output = result.error?.message ?? `${result.stdout ?? ''}${result.stderr ?? ''}`.trim();
  throw new SetupError(`${[program, ...args].join(' ')} failed.\n${output}`);
}

export function succeeds(program, args, options = {}) {
  return spawnSync(program, args, { stdio: 'ignore', ...options }).status === 0;
}

/** Whether a program is on the PATH of a Unix system. */
export function hasProgram(name) {
  return succeeds('sh', ['-c', 'command -v "$0"', name]);
}

export const IS_ROOT = process.getuid?.() === 0;
