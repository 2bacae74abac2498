/** Processes, as Linux lists them. */
import { readdirSync, readFileSync } from 'node:fs';

/** The id of the user with no rights. */
export const NOBODY = 65534;

const TICKS_PER_SECOND = 100;

function read(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function describe(pid: number) {
  const [state, parent, ...figures] = read(pid, 'stat').split(') ')[1]?.split(' ') ?? [];
  return { pid, state, parent: Number(parent), cpuSeconds: Number(figures[9]) / TICKS_PER_SECOND };
}

export function descendantsOf(ancestor: number) {
  const all = readdirSync('/proc').map(Number).filter(Boolean).map(describe);
  const below = (pid: number) =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(ancestor);
}

/** A zombie has ended, and only waits to be collected. */
export function isAlive(pid: number) {
  return ![undefined, 'Z'].includes(describe(pid).state);
}

/** A figure of the process's status, such as `VmData` or `Seccomp`. */
export function statusOf(pid: number, name: string) {
  return parseInt(read(pid, 'status').split(`\n${name}:`)[1]);
}
