/** Gridfold starts itself again for work that needs a Chromium of its own. This is both ends of that. */
import { app } from 'electron';
import { spawn, spawnSync, type ChildProcess, type Serializable } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromiumSwitches } from '../arguments';
import type { Mode } from '../devices/switches';
import { CONFIG_FOLDER } from '../paths';

const WINDOWS = process.platform === 'win32';
const ROLE_VARIABLE = 'GRIDFOLD_HIDDEN';
const SWITCHES_VARIABLE = 'GRIDFOLD_TYPED_SWITCHES';

/** These would clash with the process that was given them, or with the switches on trial. */
const NOT_INHERITED = /^--(inspect|remote-debugging|ozone|user-data-dir)/;

/** A `probe` looks for a hardware adapter before it takes a job. */
type ProcessRole = 'job' | 'probe' | 'capture';

/** Absent in the process that the user started. */
export const ROLE = process.env[ROLE_VARIABLE] as ProcessRole | undefined;

/** What the user typed for Chromium. A second process's own command line also holds what Gridfold chose for it. */
const TYPED_SWITCHES: string[] = ROLE
  ? JSON.parse(process.env[SWITCHES_VARIABLE] ?? '[]')
  : chromiumSwitches(process.argv).filter((word) => !NOT_INHERITED.test(word));

export interface ProcessOptions {
  mode: Mode;
  switches: string[];
  env?: Record<string, string>;
}

const running = new Set<{ stop(): Promise<void> }>();

export async function stopSecondProcesses(): Promise<void> {
  await Promise.all([...running].map((second) => second.stop()));
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 5 });
}

export class SecondProcess<Request extends Serializable, Answer> {
  /** Its profile, which is thrown away with it. */
  readonly folder = mkdtempSync(join(tmpdir(), 'gridfold-'));
  /** Settles with the reason, once the process has gone. */
  readonly ended: Promise<string>;
  /** Files elsewhere that it has begun, and would leave behind if it were stopped. */
  protected readonly scratchFiles: string[] = [];
  readonly #child: ChildProcess;

  constructor(role: ProcessRole, { mode, switches, env }: ProcessOptions) {
    const args = [
      ...(mode === 'headless' && process.platform === 'linux' ? ['--ozone-platform=headless'] : []),
      ...switches,
      ...TYPED_SWITCHES,
      `--user-data-dir=${this.folder}`,
      ...(process.defaultApp ? [app.getAppPath()] : []),
    ];
    const log = process.env.GRIDFOLD_LOG ? process.stderr : 'ignore';
    this.#child = spawn(process.execPath, args, {
      env: {
        ...process.env,
        ...env,
        [ROLE_VARIABLE]: role,
        [SWITCHES_VARIABLE]: JSON.stringify(TYPED_SWITCHES),
        GRIDFOLD_CONFIG_DIR: CONFIG_FOLDER,
      },
      // A CUDA program's host may read what is piped in.
      stdio: [role === 'capture' ? 'ignore' : 'inherit', log, log, 'ipc'],
      // A group of its own, so that its GPU process can be ended with it.
      detached: !WINDOWS,
    });
    running.add(this);
    this.ended = new Promise((resolve) => {
      this.#child.once('exit', (status, signal) => resolve(signal ?? `exit status ${status}`));
      this.#child.on('error', ({ message }) => resolve(message));
    });
  }

  send(request: Request): void {
    if (this.#child.connected) this.#child.send(request);
  }

  onMessage(listener: (answer: Answer) => void): void {
    this.#child.on('message', listener);
  }

  async stop(): Promise<void> {
    const { pid } = this.#child;
    try {
      if (pid && WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
      else if (pid) process.kill(-pid, 'SIGKILL');
    } catch {
      // The whole group has gone already.
    }
    await this.ended;
    running.delete(this);
    for (const path of [this.folder, ...this.scratchFiles]) remove(path);
  }
}

export function tellParent(answer: Serializable): void {
  if (process.connected) process.send?.(answer);
}

/** In a second process: ends it, and removes its profile, if the one that started it is killed before it can. */
export function endWithParent(): void {
  const folder = app.getPath('userData');
  process.once('disconnect', () => {
    try {
      remove(folder);
    } finally {
      if (WINDOWS) app.exit();
      else process.kill(-process.pid, 'SIGKILL');
    }
  });
}
