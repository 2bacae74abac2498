/** Finds the Electron runtime, and fetches or assembles one where there is none. */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { ASSEMBLED_VERSION, assembleRuntime, missingForAssembly } from './assemble-runtime.js';
import { cachePath, createWhole } from './cache.js';
import { providePackages } from './debian.js';
import { run, say } from './project.js';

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
  const need = `Electron needs ${[...missing].join(', ')}`;
  if (missing.size > 0) providePackages({ name: 'libraries', need, packages: SYSTEM_PACKAGES });
  return folder;
}

/** Electron's installer unpacks beside itself, where this user may not write, so a copy of it is run. */
function download(manifest, scratch) {
  const copy = join(scratch, 'electron');
  cpSync(dirname(manifest), copy, { recursive: true });
  const NODE_PATH = createRequire(manifest).resolve.paths('@electron/get').join(delimiter);
  const env = { electron_config_cache: join(scratch, 'archive'), ...process.env, NODE_PATH };
  run(process.execPath, [join(copy, 'install.js')], { env, timeout: DOWNLOAD_TIMEOUT_MS });
  return join(copy, 'dist');
}

function assemble(folder, downloadError) {
  const cause = /^\w*Error.*/m.exec(downloadError.message)?.[0] ?? 'no answer';
  const missing = missingForAssembly();
  if (missing.length > 0) {
    throw new Error(
      `Electron could not be downloaded (${cause}), and assembling it needs ${missing.join(', ')}. ` +
        'Set ELECTRON_MIRROR to a mirror that you can reach, or ELECTRON_OVERRIDE_DIST_PATH to a folder ' +
        'that holds Electron 41 or later.',
    );
  }
  say(`the download failed (${cause})`);
  say(`assembling Electron ${ASSEMBLED_VERSION} from conda-forge and Debian in ${folder}`);
  createWhole(folder, assembleRuntime);
  return folder;
}

function findOrFetch() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override && holdsRuntime(override)) return override;
  if (override) throw new Error(`ELECTRON_OVERRIDE_DIST_PATH is ${override}, which holds no ${EXECUTABLE}.`);

  const require = createRequire(import.meta.url);
  const manifest = require.resolve('electron/package.json');
  const { version } = require(manifest);
  const [downloaded, assembled] = [version, ASSEMBLED_VERSION].map((each) => cachePath(`electron-${each}`));
  const found = [join(dirname(manifest), 'dist'), downloaded, assembled].find(holdsRuntime);
  if (found) return found;

  say(`downloading Electron ${version} into ${downloaded}`);
  try {
    createWhole(downloaded, (scratch) => download(manifest, scratch));
    return downloaded;
  } catch (error) {
    return assemble(assembled, error);
  }
}

let folder;

/** The folder of a runtime that works on this machine. */
export function runtimeFolder() {
  return (folder ??= withSystemLibraries(findOrFetch()));
}
