import { statSync } from 'node:fs';
import { join } from 'node:path';
import { hasProgram, IS_ROOT, say, succeeds } from './project.js';

const SETUID = 0o4000;

/**
 * Chromium's sandbox on Linux needs either user namespaces or a setuid helper, and refuses root. Without them
 * Electron aborts before any script runs, so the launcher has to decide.
 */
export function sandboxSwitches(runtime) {
  if (process.platform !== 'linux') return [];
  if (IS_ROOT) return ['--no-sandbox'];
  const helper = join(runtime, 'chrome-sandbox');
  const { uid, mode } = statSync(helper, { throwIfNoEntry: false }) ?? {};
  if ((uid === 0 && mode & SETUID) || !hasProgram('unshare') || succeeds('unshare', ['-Ur', 'true']))
    return [];
  say(
    `this system allows no user namespaces, so Chromium's sandbox is off. To turn it on: sudo chown root "${helper}" && sudo chmod 4755 "${helper}"`,
  );
  return ['--no-sandbox'];
}
