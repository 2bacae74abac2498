/** The bridge's calls for nvcc. A native program runs as the user, so this process decides whether one may start. */
import { dialog, type BrowserWindow } from 'electron';
import type { Nvcc, NativeFile } from '../../core/native/job';
import { reachAt } from '../files/host-reach';
import { runNative } from './run';
import { findToolkit } from './toolkit';

/** `parent` is the folder in which builds get theirs. One program runs at a time. */
export function nativeHandlers(parent: string, allows: (file: NativeFile) => Promise<boolean>): Nvcc {
  let running: { controller: AbortController; ended: Promise<unknown> } | undefined;
  const stopNative = async (): Promise<void> => {
    running?.controller.abort();
    await running?.ended;
  };
  return {
    findNvcc: findToolkit,
    allowNative: allows,
    stopNative,
    async runNative(job) {
      if (!(await allows(job.file))) throw new Error(`${job.file.name} was not allowed to run.`);
      const controller = new AbortController();
      const reach = job.file.address === undefined ? undefined : reachAt(job.file.address);
      const surroundings = reach && {
        folders: [...reach.folders, reach.from],
        input: reach.input?.().then(([, bytes]) => bytes),
      };
      const reply = stopNative().then(() => runNative(job, parent, controller.signal, surroundings));
      running = { controller, ended: reply.catch(() => undefined) };
      return reply;
    },
  };
}

/** Asks the first time for each file, and forgets the answers with the window. */
export function askingOnce(window: () => BrowserWindow): (file: NativeFile) => Promise<boolean> {
  const allowed = new Set<string>();
  return async ({ name, address = name }) => {
    if (allowed.has(address)) return true;
    const { response } = await dialog.showMessageBox(window(), {
      type: 'warning',
      message: `Build ${name} with nvcc, and run it?`,
      detail:
        'It runs three times, outside any sandbox, and can read, change and send whatever you can. Run only a program that you trust.',
      buttons: ['Cancel', 'Run on NVIDIA'],
      defaultId: 0,
      cancelId: 0,
    });
    if (response === 1) allowed.add(address);
    return response === 1;
  };
}
