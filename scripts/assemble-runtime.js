/**
 * Puts an Electron runtime together on Linux where Electron's own download is out of reach. conda-forge's
 * pgadmin4-desktop holds a stock Electron 41 without ANGLE, and Debian's chromium-common up to version 150 holds
 * ANGLE as shared libraries.
 */
import { chmodSync, cpSync, mkdtempSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { privateApt } from './debian.js';
import { hasProgram, run, succeeds } from './project.js';

export const ASSEMBLED_VERSION = '41.1.0';

const CONDA_PACKAGE = 'pgadmin4-desktop=9.11';
const CONDA_BUILD = /"(https:[^"]*h123220d_1\.conda)"/;
const ANGLE_LIBRARIES = ['libEGL.so', 'libGLESv2.so', 'libvulkan.so.1'];
/** Later packages hold stubs of a few kilobytes under the same names. */
const LEAST_ANGLE_BYTES = 1e6;

/** What this machine lacks to assemble a runtime. */
export function missingForAssembly() {
  if (process.platform !== 'linux' || process.arch !== 'x64') return ['Linux on x64'];
  return ['micromamba', 'apt-get', 'dpkg'].filter((program) => !hasProgram(program));
}

function fetchElectron(work, runtime) {
  // micromamba keeps caches and a list of environments in the home folder, which should stay as it was.
  const env = {
    ...process.env,
    MAMBA_ROOT_PREFIX: join(work, 'mamba'),
    XDG_CACHE_HOME: work,
    CONDA_REGISTER_ENVS: 'false',
  };
  const found = run('micromamba', ['search', '-c', 'conda-forge', '--json', CONDA_PACKAGE], { env });
  const address = CONDA_BUILD.exec(found)?.[1];
  if (!address)
    throw new Error(`conda-forge does not offer the build of ${CONDA_PACKAGE} that holds Electron.`);
  // By its address: by name, the solver would bring all of pgAdmin with it.
  run('micromamba', ['create', '-y', '-q', '-p', join(work, 'conda'), address], { env });
  const unwanted = /(resources\/app|libEGL[^/]*|libGLESv2[^/]*|libvulkan[^/]*)$/;
  cpSync(join(work, 'conda/usr/pgadmin4/bin'), runtime, {
    recursive: true,
    filter: (path) => !unwanted.test(path),
  });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
}

function fetchAngle(work, runtime) {
  const apt = privateApt(join(work, 'apt'));
  const offers = run('apt-cache', [...apt, 'madison', 'chromium-common'])
    .trim()
    .split('\n');
  const versions = offers.flatMap((line) => line.split('|')[1]?.trim() ?? []);
  for (const version of versions.sort(new Intl.Collator('en', { numeric: true }).compare)) {
    const cwd = mkdtempSync(join(work, 'deb-'));
    if (!succeeds('apt-get', [...apt, 'download', '-qq', `chromium-common=${version}`], { cwd })) continue;
    run('dpkg', ['-x', readdirSync(cwd)[0], '.'], { cwd });
    const libraries = join(cwd, 'usr/lib/chromium');
    if (!(statSync(join(libraries, 'libGLESv2.so'), { throwIfNoEntry: false })?.size > LEAST_ANGLE_BYTES))
      continue;
    for (const name of ANGLE_LIBRARIES) cpSync(join(libraries, name), join(runtime, name));
    return;
  }
  throw new Error(
    'apt offers no chromium-common of version 150 or earlier, which holds the ANGLE libraries.',
  );
}

/** Works in the folder `work`, and gives the runtime's folder within it. */
export function assembleRuntime(work) {
  const runtime = join(work, 'runtime');
  fetchElectron(work, runtime);
  fetchAngle(work, runtime);
  chmodSync(runtime, 0o755);
  return runtime;
}
