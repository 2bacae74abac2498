/** What the set-up takes from Debian's packages. */
import { hasProgram, IS_ROOT, run, say } from './project.js';

let listsAreFresh = false;

export function refreshPackageLists() {
  if (IS_ROOT && !listsAreFresh) run('apt-get', ['update', '-qq']);
  listsAreFresh = true;
}

/** Installs packages where this process may; elsewhere it tells the user what to install. */
export function installPackages(need, packages) {
  if (!IS_ROOT || !hasProgram('apt-get')) {
    throw new Error(`${need}. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`);
  }
  say(`${need}; installing ${packages.join(', ')}`);
  refreshPackageLists();
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}
