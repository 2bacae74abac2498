/** Gridfold's processes, as Linux lists them. */
import { readdirSync, readFileSync } from 'node:fs';

function read(pid: string, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The living processes whose command lines hold `mark`, such as a folder that only one test uses. */
export function processesWith(mark: string) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && read(name, 'cmdline').includes(mark))
    .map((pid) => ({
      pid: Number(pid),
      type: /--type=([\w-]+)/.exec(read(pid, 'cmdline'))?.[1],
      status: read(pid, 'status'),
      /** In hundredths of a second. */
      cpuTime: Number(read(pid, 'stat').split(') ')[1]?.split(' ')[11]),
    }));
}
