/**
 * What Clang has compiled, by the hash of its input. It is a folder, since a command's own storage is thrown away and
 * several processes share it. It only saves time, so a failure to read or write it counts as a miss,
 * and so does an entry that no longer matches the checksum at its start.
 */
import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from './replace-file';

const MAX_BYTES = 300 * 2 ** 20;
const KEY = /^[\w-]{1,128}$/;
const CHECKSUM_BYTES = 32;

function checksum(key: string, bytes: Uint8Array): Buffer {
  return createHash('sha256').update(key).update(bytes).digest();
}

export class CompileCache {
  constructor(
    private readonly folder: string,
    private readonly maxBytes = MAX_BYTES,
  ) {}

  async get(key: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
    if (!KEY.test(key)) return undefined;
    const path = join(this.folder, key);
    const now = new Date();
    await utimes(path, now, now).catch(() => undefined);
    const entry = await readFile(path).catch(() => Buffer.alloc(0));
    const bytes = entry.subarray(CHECKSUM_BYTES);
    return checksum(key, bytes).equals(entry.subarray(0, CHECKSUM_BYTES)) ? bytes : undefined;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    if (!KEY.test(key)) return;
    try {
      await mkdir(this.folder, { recursive: true });
      await replaceFile(join(this.folder, key), Buffer.concat([checksum(key, bytes), bytes]));
      await this.#dropLeastRecent();
    } catch {
      // The disk is full or read-only, or another process has dropped an entry first.
    }
  }

  async #dropLeastRecent(): Promise<void> {
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
    const entries = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
    let total = 0;
    for (const { path, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      total += size;
      if (total > this.maxBytes) await rm(path, { force: true });
    }
  }
}
