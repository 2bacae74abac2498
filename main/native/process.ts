/** Runs a program outside any sandbox, with no shell, so that it and its children can always be ended. */
import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { HostOutput } from '../../core/profile/survey';

const MOST_CHARACTERS = 2 ** 24;

/** Ends a process group once its input closes, which happens even if Gridfold is killed. It reads only the group's number. */
const WATCHDOG = 'read group; read never; kill -KILL -$group';

export interface ProcessOptions {
  cwd: string;
  argv0?: string;
  env?: Record<string, string>;
  signal: AbortSignal;
  deadlineMs?: number;
  input?: Promise<Uint8Array | undefined>;
}

/** `cut` is true where it passed a limit. Rejects only if it is cancelled or cannot start. */
export function runProcess(
  program: string,
  args: string[],
  options: ProcessOptions,
): Promise<{ output: HostOutput; cut: boolean }> {
  const { cwd, argv0, env, signal, deadlineMs, input } = options;
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    argv0,
    env: { ...process.env, ...env },
    detached: true,
  });
  if (!child.pid) return new Promise((_, reject) => child.once('error', reject));
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watchdog.stdin.write(`${child.pid}\n`);

  // It need not read its input.
  child.stdin.on('error', () => undefined);
  void Promise.resolve(input).then((bytes) => child.stdin.end(bytes));

  const output: HostOutput = { stdout: '', stderr: '' };
  const end = (): void => void watchdog.stdin.end();
  const stop = (reason: string): void => {
    output.stopped ??= reason;
    end();
    // A child that left the group could hold these open for ever.
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  };
  const collect = (name: 'stdout' | 'stderr', stream: Readable): void => {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
      if (output[name].length > MOST_CHARACTERS)
        stop('It printed over 16 million characters, and was stopped.');
    });
  };
  collect('stdout', child.stdout);
  collect('stderr', child.stderr);
  const cancel = (): void => stop('It was cancelled.');
  signal.addEventListener('abort', cancel);
  const late = `It had not ended after ${deadlineMs! / 1000} s, and was stopped. Allow more with --deadline.`;
  const timer = deadlineMs && setTimeout(stop, deadlineMs, late);
  child.once('exit', end);

  return new Promise((resolve, reject) => {
    child.once('close', (exitCode, killedBy) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
      if (signal.aborted) reject(signal.reason);
      else if (output.stopped) resolve({ output, cut: true });
      else
        resolve({
          output: {
            ...output,
            ...(exitCode === null ? { stopped: `It ended with ${killedBy}.` } : { exitCode }),
          },
          cut: false,
        });
    });
  });
}
