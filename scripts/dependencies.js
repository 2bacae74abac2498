import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { IS_CHECKOUT, ROOT, run, say } from './project.js';

function isInstalled(name) {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name, 'package.json')));
}

/** In a checkout, installs the packages that are missing. npm has done so for an installed package. */
export function installDependencies() {
  if (!IS_CHECKOUT) return;
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  if (Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) return;
  say('installing packages');
  // No package here needs its install script, and ours would call this again. On Windows npm is a batch file.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--no-global'];
  run('npm', args, { shell: process.platform === 'win32' });
}
