import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { providePackages } from './debian.js';
import { hasProgram } from './project.js';

/** Xvfb has /usr/bin compiled in as the folder of xkbcomp. With that name emptied, it searches the PATH. */
function unpinKeyboardCompiler(root) {
  const path = join(root, 'usr/bin/Xvfb');
  const program = readFileSync(path);
  const at = program.indexOf('\0/usr/bin\0');
  if (at >= 0) program[at + 1] = 0;
  writeFileSync(path, program);
}

/** Gives the arguments that the provided Xvfb needs. */
function provideXvfb() {
  const need = 'With no display, the window needs Xvfb';
  const root = providePackages({ name: 'xvfb', need, packages: ['xvfb'], adapt: unpinKeyboardCompiler });
  const keyboards = join(root, 'usr/share/X11/xkb');
  return existsSync(keyboards) ? ['-xkbdir', keyboards] : [];
}

/** Whether the tests' windows open on virtual screens, and not on the user's own. */
export function hasVirtualDisplays() {
  return process.platform === 'linux' && (hasProgram('Xvfb') || !process.env.DISPLAY);
}

async function startXvfb(args) {
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const stop = () => void server.kill();
  process.once('exit', stop);
  const [number] = await Promise.race([once(server.stdio[3], 'data'), once(server, 'exit').then(() => [])]);
  if (!number) throw new Error(`Xvfb ${args.join(' ')} did not start.`);
  return { name: `:${String(number).trim()}`, stop };
}

/** Starts virtual screens, lists them in GRIDFOLD_DISPLAYS, and gives the function that closes them. */
export async function startVirtualDisplays(count) {
  if (!hasVirtualDisplays()) return () => {};
  const args = ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  if (!hasProgram('Xvfb')) args.push(...provideXvfb());
  const displays = [];
  while (displays.length < count) displays.push(await startXvfb(args));
  process.env.GRIDFOLD_DISPLAYS = displays.map(({ name }) => name).join();
  delete process.env.WAYLAND_DISPLAY;
  process.env.XDG_SESSION_TYPE = 'x11';
  return () => displays.forEach(({ stop }) => stop());
}
