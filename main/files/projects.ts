import { readdir } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { compiledAmong } from '../../core/cuda/headers';
import { decodeSource } from '../../core/options/source-text';
import { badInput } from '../../core/profile/errors';
import { isCuda } from '../../core/profile/request';
import { readBytes } from './disk';

const MAX_FILES = 200;

/** What goes with a program's source: the other files to compile, and the folders of all that was opened with it. */
export interface Project {
  unitPaths: string[];
  includeFolders: string[];
}

/** The program that some files and folders make. Where they make none, `path` is simply the first of them. */
export async function projectAmong(chosen: string[]): Promise<Project & { path: string }> {
  const inFolder = async (folder: string): Promise<string[]> =>
    (await readdir(folder)).sort().map((name) => join(folder, name));
  const paths = (await Promise.all(chosen.map((path) => inFolder(path).catch(() => [path])))).flat();
  const sources =
    paths.length > 1 ? paths.filter((name) => isCuda({ name }) || /\.h(?:pp)?$/i.test(name)) : paths;
  if (sources.length > MAX_FILES)
    throw badInput(`That is ${sources.length} source files, and a program may have ${MAX_FILES}.`);
  const read = async (path: string): Promise<{ path: string; name: string; code: string }> => ({
    path,
    name: path.replaceAll(sep, '/'),
    code: (await decodeSource(await readBytes(path))).code,
  });
  const compiled =
    sources.length > 1 ? compiledAmong(await Promise.all(sources.map(read))).map(({ path }) => path) : [];
  const path =
    compiled.find((name) => /\.cu$/i.test(name)) ??
    compiled[0] ??
    sources.find((name) => isCuda({ name })) ??
    chosen[0]!;
  const includeFolders = compiled.length > 0 ? [...new Set(sources.map(dirname))] : [];
  return { path, unitPaths: compiled.filter((other) => other !== path), includeFolders };
}
