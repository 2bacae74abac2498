import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
import { badInput } from '../../core/profile/errors';
import { codeOf, writeFailure } from './disk';
import { isWithin } from './headers';

/** Makes the folders on the way to a file one by one, so that a link among them cannot lead the rest elsewhere. */
async function makeWay(root: string, folder: string): Promise<void> {
  if (folder === root) return;
  await makeWay(root, dirname(folder));
  await mkdir(folder, { recursive: true });
  if (!isWithin(root, await realpath(folder)))
    throw new Error(`${folder} is a link that leads out of the folder.`);
}

/** Gives the number that its name got, or nothing where that was free or the file has these bytes already. */
async function writeBeside(path: string, bytes: Uint8Array): Promise<number | undefined> {
  for (let copy: number | undefined; ; copy = (copy ?? 1) + 1) {
    try {
      await writeFile(numbered(path, copy), bytes, { flag: 'wx' });
      return copy;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      if ((await readFile(numbered(path, copy)).catch(() => undefined))?.equals(bytes)) return copy;
    }
  }
}

function numbered(path: string, copy?: number): string {
  return copy ? `${path.slice(0, path.length - extname(path).length)}-${copy}${extname(path)}` : path;
}

/** Puts what a program wrote in a folder, and gives the names that it got there. No file is ever replaced. */
export async function keepFiles(
  folder: string,
  files: { name: string; bytes: Uint8Array }[],
): Promise<string[]> {
  const names: string[] = [];
  for (const { name, bytes } of files) {
    try {
      await mkdir(folder, { recursive: true });
      const root = await realpath(folder);
      const path = resolve(root, name);
      if (path === root || !isWithin(root, path)) throw badInput('it would lie outside the folder.');
      await makeWay(root, dirname(path));
      names.push(numbered(name, await writeBeside(path, bytes)));
    } catch (error) {
      throw writeFailure(join(folder, name), error);
    }
  }
  return names;
}
