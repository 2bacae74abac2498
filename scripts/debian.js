/** What the set-up takes from Debian's packages. Root installs them; any other user gets copies in their cache. */
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cachePath, createWhole } from './cache.js';
import { hasProgram, IS_ROOT, run, say } from './project.js';

/** The options with which apt works in `scratch`, on fresh lists, and changes nothing in the system. */
export function privateApt(scratch) {
  for (const folder of ['lists', 'archives'])
    mkdirSync(join(scratch, folder, 'partial'), { recursive: true });
  const settings = [
    `Dir::State::Lists=${join(scratch, 'lists')}`,
    `Dir::Cache=${scratch}`,
    'Debug::NoLocking=1',
  ];
  const options = settings.flatMap((setting) => ['-o', setting]);
  run('apt-get', [...options, 'update', '-qq']);
  return options;
}

const INSTALL = ['install', '-y', '-qq', '--no-install-recommends'];

function unpack(packages, scratch) {
  run('apt-get', [...privateApt(scratch), ...INSTALL, '--download-only', ...packages]);
  const [archives, root] = [join(scratch, 'archives'), join(scratch, 'root')];
  mkdirSync(root);
  for (const name of readdirSync(archives).filter((name) => name.endsWith('.deb'))) {
    run('dpkg', ['-x', join(archives, name), root]);
  }
  return root;
}

function prepend(variable, folders) {
  process.env[variable] = [...folders, ...(process.env[variable] ? [process.env[variable]] : [])].join(':');
}

/** Lets the programs that this process starts find what was unpacked under `root`. */
function useUnpacked(root) {
  const libraries = ['lib', 'usr/lib']
    .map((folder) => join(root, folder))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((folder) => folder.includes('-linux-'));
  prepend('LD_LIBRARY_PATH', libraries);
  prepend('PATH', [join(root, 'usr/bin')]);
  if (existsSync('/usr/share/fonts') || !existsSync(join(root, 'usr/share/fonts'))) return;
  process.env.XDG_DATA_HOME = join(root, 'usr/share');
  if (!existsSync('/etc/fonts')) process.env.FONTCONFIG_PATH = join(root, 'etc/fonts');
}

/**
 * Makes packages usable by the programs that this process starts. `adapt` changes an unpacked copy. Gives the
 * folder that holds their `usr`.
 */
export function providePackages({ name, need, packages, adapt }) {
  if (!hasProgram('apt-get')) {
    throw new Error(`${need}. Install your system's equivalents of Debian's ${packages.join(', ')}.`);
  }
  if (IS_ROOT) {
    say(`${need}; installing ${packages.join(', ')}`);
    run('apt-get', ['update', '-qq']);
    run('apt-get', [...INSTALL, ...packages], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
    return '/';
  }
  const root = cachePath(name);
  if (!existsSync(root)) {
    say(`${need}; unpacking ${packages.join(', ')} into ${root}`);
    createWhole(root, (scratch) => {
      const unpacked = unpack(packages, scratch);
      adapt?.(unpacked);
      return unpacked;
    });
  }
  useUnpacked(root);
  return root;
}
