/** Reads a CUDA program's other files, and their headers. The main process follows the includes, so a page names no path. */
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { collectHeaders } from '../../core/cuda/headers';
import { decodeSource, encodingInComments } from '../../core/options/source-text';
import { badInput } from '../../core/profile/errors';
import { formatBytes } from '../../core/profile/format';
import type { Source } from '../../core/profile/source';
import { readBytes } from './disk';

const MAX_HEADER_BYTES = 16e6;

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The path as it is spelled on disk, where that differs only in the case of its letters. */
async function inAnyCase(path: string): Promise<string> {
  if (path === dirname(path) || (await stat(path).catch(() => undefined))) return path;
  const folder = await inAnyCase(dirname(path));
  const wanted = basename(path).toLowerCase();
  const names = await readdir(folder).catch(() => []);
  const alike = names.filter((name) => name.toLowerCase() === wanted);
  if (alike.length < 2 || alike.includes(basename(path)))
    return join(folder, alike.length === 1 ? alike[0]! : basename(path));
  throw badInput(`${path} could be ${alike.join(' or ')}. Spell it as one of them.`);
}

async function readText(path: string, encoding?: string): Promise<Omit<Source, 'name'>> {
  const { code, guessedEncoding } = await decodeSource(await readBytes(path), encoding);
  return { code, ...(guessedEncoding && { guessedEncoding }) };
}

/** The files that are compiled with the source at `path`, each named by its way from there. */
export async function readUnits(path: string, unitPaths: string[], encoding?: string): Promise<Source[]> {
  const units = new Map<string, Source>();
  for (const unit of unitPaths) {
    const text = await readText(unit, encoding);
    const way = relative(await realpath(dirname(path)), await realpath(dirname(unit)));
    const name = join(way, basename(unit)).replaceAll(sep, '/');
    // A pattern such as ./*.cu may name a file again.
    if (name !== basename(path)) units.set(name, { name, ...text });
  }
  return [...units.values()];
}

export interface HeaderSearch {
  /** The source's own file. */
  path: string;
  source: Source;
  units?: Source[];
  includeFolders?: string[];
  /** Of the headers that are not Unicode. */
  encoding?: string;
  /** Leaves out the headers that lie outside the source's folder and the include folders, links followed. */
  confined?: boolean;
}

export interface FoundHeaders {
  headers: Source[];
  /** The files that were read. */
  paths: string[];
  /** The files that a confined search left out. */
  outside: string[];
}

export async function findHeaders({
  path,
  source,
  units = [],
  includeFolders = [],
  encoding = encodingInComments(source.code),
  confined,
}: HeaderSearch): Promise<FoundHeaders> {
  const folder = await realpath(dirname(path)).catch(() => dirname(path));
  const paths: string[] = [];
  const outside: string[] = [];
  const roots = [
    folder,
    ...(await Promise.all(includeFolders.map((each) => realpath(each).catch(() => each)))),
  ];
  const isInside = (file: string): boolean => roots.some((root) => isWithin(root, file));
  const read = async (name: string, anyCase: boolean): Promise<Omit<Source, 'name'> | undefined> => {
    let header = resolve(folder, name);
    // Even looking for a file on another Windows machine signs the user in to it.
    if (confined && header.startsWith('\\\\') && !isInside(header)) return void outside.push(header);
    if (anyCase) header = await inAnyCase(header);
    const stats = await stat(header).catch(() => undefined);
    if (!stats?.isFile()) return undefined;
    if (confined && !isInside(await realpath(header))) return void outside.push(header);
    if (stats.size > MAX_HEADER_BYTES)
      throw badInput(`${header} is larger than a header may be, which is ${formatBytes(MAX_HEADER_BYTES)}.`);
    paths.push(header);
    return readText(header, encoding);
  };
  const folders = includeFolders.map((typed) => resolve(typed).replaceAll(sep, '/'));
  return {
    headers: await collectHeaders([source, ...units], folders, read),
    paths,
    outside: [...new Set(outside)],
  };
}
