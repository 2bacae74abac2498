/**
 * Electron starts Chromium only once this module has finished loading. A command therefore runs to its end
 * inside the `await` below, and needs no display; Chromium starts in the hidden process that does its work.
 */
import { app } from 'electron';
import { helpText } from '../core/options';
import { messageOf } from '../core/profile/errors';
import { exitStatusOf } from '../preload/exit-status';
import { failureJson } from '../preload/failure-json';
import { asksForJson, readCommandLine } from './arguments';
import { serveCapture } from './capture/serve-capture';
import { finish, finishOnSignals, isFinishing } from './command-line/finish';
import { runCommand } from './command-line/run-command';
import { print } from './command-line/terminal';
import { ROLE } from './hidden/second-process';
import { serveJob } from './hidden/serve-job';
import { openWindow } from './window/open-window';

async function start(): Promise<void> {
  const line = readCommandLine(process.argv, Boolean(process.defaultApp));
  if (line.command === 'window') return openWindow(line);
  app.dock?.hide();
  if (line.command === 'help') print('stdout', helpText(line.topic));
  else if (line.command === 'version') print('stdout', `${app.getVersion()}\n`);
  else return finish(await runCommand(line));
  return finish(0);
}

if (ROLE === 'capture') {
  serveCapture();
} else if (ROLE) {
  serveJob(ROLE === 'probe');
} else {
  const leaveSignalsToChromium = finishOnSignals();
  await start().catch((error) => {
    if (!isFinishing() && asksForJson(process.argv)) print('stdout', failureJson(error));
    if (!isFinishing()) print('stderr', `Error: ${messageOf(error)}\n`);
    return finish(exitStatusOf(error));
  });
  leaveSignalsToChromium();
}
