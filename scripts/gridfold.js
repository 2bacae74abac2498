#!/usr/bin/env node
/** The `gridfold` command: sets up whatever is missing, then hands its arguments to the app. */
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { build } from './build.js';
import { installDependencies } from './dependencies.js';
import { ROOT, setUp } from './project.js';
import { executableIn, runtimeFolder } from './runtime.js';
import { sandboxSwitches } from './sandbox.js';

const runtime = await setUp(() => {
  installDependencies();
  build();
  return runtimeFolder();
});

// Editors built on Electron set this in their terminals, and it would turn Electron into plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;
const quiet = process.env.GRIDFOLD_LOG ? [] : ['--log-level=3'];
const args = [...sandboxSwitches(runtime), ...quiet, ROOT, ...afterSeparator(process.argv.slice(2))];
// The channel carries nothing. It closes if this process is killed, and a command then ends too.
const app = spawn(executableIn(runtime), args, { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.kill(signal));
app.on('error', (error) => setUp(() => Promise.reject(error)));
app.on('exit', (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));

/** On Windows, Electron quits at an argument that looks like an address, such as main:64, unless it follows `--`. */
function afterSeparator(words) {
  return process.platform === 'win32' ? ['--', ...words] : words;
}
