import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { installPackages } from './debian.js';
import { hasProgram } from './project.js';

/** On Linux, points DISPLAY at a virtual screen of this process's own. Gives the function that closes it. */
export async function startVirtualDisplay() {
  if (process.platform !== 'linux') return () => {};
  if (!hasProgram('Xvfb')) {
    if (process.env.DISPLAY) return () => {};
    installPackages('With no display, the window needs Xvfb', ['xvfb']);
  }
  const args = ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const stop = () => void server.kill();
  process.once('exit', stop);
  const [number] = await once(server.stdio[3], 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
  delete process.env.WAYLAND_DISPLAY;
  process.env.XDG_SESSION_TYPE = 'x11';
  return stop;
}
