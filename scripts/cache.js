/** The user's own folder for what the set-up fetches. It outlives `npm ci`, and needs no rights to the install. */
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

function usualFolder() {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const caches = { win32: LOCALAPPDATA, darwin: join(homedir(), 'Library', 'Caches') }[process.platform];
  return join(XDG_CACHE_HOME || caches || join(homedir(), '.cache'), 'gridfold');
}

function canCreate(path) {
  if (!existsSync(path)) return canCreate(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** For a user with no home. Programs are run from it, so it must be nobody else's. */
function temporaryFolder() {
  const uid = process.getuid?.() ?? 0;
  const folder = join(tmpdir(), `gridfold-cache-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (lstatSync(folder).uid === uid) return folder;
  throw new Error(`${folder} belongs to another user. Set XDG_CACHE_HOME to a folder that you may write to.`);
}

export function cachePath(name) {
  const usual = usualFolder();
  return join(existsSync(usual) || canCreate(usual) ? usual : temporaryFolder(), name);
}

/** Has `make` fill a scratch folder and name the result in it, which then appears at `path` whole or not at all. */
export function createWhole(path, make) {
  mkdirSync(dirname(path), { recursive: true });
  const scratch = mkdtempSync(`${path}-`);
  try {
    const made = make(scratch);
    // Another set-up may have finished first.
    if (!existsSync(path)) renameSync(made, path);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
