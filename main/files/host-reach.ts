/**
 * Decides what a CUDA program's host may read, and serves it: what lies in or below its sources' folders once links
 * are followed, the files that its arguments name, and piped input. The page only passes the host's paths on.
 */
import { randomUUID } from 'node:crypto';
import { createReadStream, fstatSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isatty } from 'node:tty';
import { FOUND, INPUT_PATH, MAX_READ_BYTES } from '../../core/cuda/runtime/found';
import { isWithin } from './headers';

export const REACH_PATH = '/reach/';

export interface Reach {
  /** Of the program's sources. A relative path is sought in each. */
  folders: string[];
  /** The program's arguments, as the user gave them, and the folder from which they name files. */
  args: string[];
  from: string;
  /** Has the last word on a file that only an argument brings within reach. */
  allows?(path: string): Promise<boolean>;
  input?(): Promise<Answer>;
}

type Answer = [kind: number, contents?: Uint8Array];

/** A path with its links followed, as far as it exists. */
async function followed(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    path === dirname(path) ? path : join(await followed(dirname(path)), basename(path)),
  );
}

async function contentsOf(path: string): Promise<Answer> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) return [FOUND.missing];
  if (stats.isDirectory()) {
    const entries = await readdir(path, { withFileTypes: true });
    return [
      FOUND.folder,
      Buffer.from(entries.map((each) => each.name + (each.isDirectory() ? '/' : '')).join('\0')),
    ];
  }
  // Reading a device or a named pipe may never end.
  if (!stats.isFile()) return [FOUND.refused];
  return stats.size > MAX_READ_BYTES ? [FOUND.tooLarge] : [FOUND.file, await readFile(path)];
}

async function find({ folders, args, from, allows, input }: Reach, wanted: string): Promise<Answer> {
  if (wanted === INPUT_PATH) return input?.() ?? [FOUND.file];
  const roots = await Promise.all(folders.map(followed));
  const isInside = (path: string): boolean => roots.some((root) => isWithin(root, path));
  const typed = resolve(from, wanted);
  // As in --input=a.txt, or -i a.txt,b.txt.
  const words = args.flatMap((arg) => [arg, arg.slice(arg.indexOf('=') + 1), ...arg.split(/[=,]/)]);
  const isNamed = words.some((word) => word && resolve(from, word) === typed);
  const places = roots.map((root) => resolve(root, wanted));
  let answer: Answer = [FOUND.refused];
  for (const path of isNamed ? [typed, ...places] : [...places, typed]) {
    // A path that is plainly outside is not even looked at: on Windows that could sign the user in to another machine.
    const isNear = isInside(path) || folders.some((folder) => isWithin(folder, path));
    const inside = isNear && isInside(await followed(path));
    if (!inside && !(isNamed && path === typed && ((await allows?.(path)) ?? true))) {
      if (isNear) return [FOUND.refused];
      continue;
    }
    answer = await contentsOf(path);
    if (answer[0] === FOUND.folder && !inside) return [FOUND.refused];
    if (answer[0] !== FOUND.missing) break;
  }
  return answer;
}

const reaches = new Map<string, Reach>();
const addresses = new Map<string, string>();

/** Gives the address, relative to the page, at which a source's host is answered. It replaces that source's last reach. */
export function offerReach(sourcePath: string, reach: Reach): string {
  const address = addresses.get(sourcePath) ?? REACH_PATH + randomUUID();
  addresses.set(sourcePath, address);
  reaches.set(address, reach);
  return address;
}

export function reachAt(address: string): Reach | undefined {
  return reaches.get(address);
}

export async function answerHost({
  pathname,
  searchParams,
}: URL): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const reach = reaches.get(pathname);
  if (!reach) return undefined;
  const [kind, contents = new Uint8Array()] = await find(reach, searchParams.get('path') ?? '').catch(
    (): Answer => [FOUND.refused],
  );
  return Buffer.concat([Uint8Array.of(kind), contents]);
}

/** A program that starts Gridfold often leaves it a socket to which it never writes. A shell gives a pipe or a file. */
const SILENT_SOCKET_MS = 1000;

async function readInput(silentMs: number): Promise<Answer> {
  if (isatty(0)) return [FOUND.file];
  const pieces: Buffer[] = [];
  let length = 0;
  return new Promise((settle) => {
    const empty = (): void => settle([FOUND.file]);
    const silence = setTimeout(empty, fstatSync(0).isSocket() ? SILENT_SOCKET_MS : silentMs);
    const stream = createReadStream('', { fd: 0, autoClose: false });
    stream.on('data', (piece) => {
      clearTimeout(silence);
      pieces.push(piece as Buffer);
      if ((length += piece.length) <= MAX_READ_BYTES) return;
      stream.pause();
      settle([FOUND.tooLarge]);
    });
    stream.on('end', () => settle([FOUND.file, Buffer.concat(pieces)])).on('error', empty);
  });
}

let piped: Promise<Answer> | undefined;

/** This process's standard input, which every run of a sweep gets anew. It is empty if nothing comes for `silentMs`. */
export function pipedInput(silentMs = 30_000): Promise<Answer> {
  return (piped ??= readInput(silentMs));
}
