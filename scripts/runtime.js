/** Finds the Electron runtime, and fetches or assembles one where there is none. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ASSEMBLED_VERSION, assembleRuntime, missingForAssembly } from './assemble-runtime.js';
import { installPackages } from './debian.js';
import { say, succeeds } from './project.js';

const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron';
const SYSTEM_PACKAGES = [
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libxnvctrl0',
  'fonts-dejavu-core',
];
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

const ASSEMBLED = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'gridfold',
  `electron-${ASSEMBLED_VERSION}`,
);

export function executableIn(folder) {
  return join(folder, EXECUTABLE);
}

function holdsRuntime(folder) {
  return existsSync(executableIn(folder));
}

function withSystemLibraries(folder) {
  if (process.platform !== 'linux') return folder;
  const files = [EXECUTABLE, 'libGLESv2.so'].map((name) => join(folder, name));
  const linked = spawnSync('ldd', files, { encoding: 'utf8' }).stdout ?? '';
  const missing = new Set([...linked.matchAll(/(\S+) => not found/g)].map(([, name]) => name));
  if (missing.size > 0) installPackages(`Electron needs ${[...missing].join(', ')}`, SYSTEM_PACKAGES);
  return folder;
}

function findOrFetch() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override && holdsRuntime(override)) return override;
  if (override) throw new Error(`ELECTRON_OVERRIDE_DIST_PATH is ${override}, which holds no ${EXECUTABLE}.`);

  const electron = dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  const official = join(electron, 'dist');
  const found = [official, ASSEMBLED].find(holdsRuntime);
  if (found) return found;

  say('downloading Electron');
  succeeds(process.execPath, [join(electron, 'install.js')], { timeout: DOWNLOAD_TIMEOUT_MS });
  if (holdsRuntime(official)) return official;

  const missing = missingForAssembly();
  if (missing.length > 0) {
    throw new Error(
      `Electron could not be downloaded into ${official}, and assembling it needs ${missing.join(', ')}. ` +
        'Set ELECTRON_MIRROR to a mirror that you can reach, or ELECTRON_OVERRIDE_DIST_PATH to a folder ' +
        'that holds Electron 41 or later.',
    );
  }
  say(
    `the download failed; assembling Electron ${ASSEMBLED_VERSION} from conda-forge and Debian in ${ASSEMBLED}`,
  );
  assembleRuntime(ASSEMBLED);
  return ASSEMBLED;
}

let folder;

/** The folder of a runtime that works on this machine. */
export function runtimeFolder() {
  return (folder ??= withSystemLibraries(findOrFetch()));
}
