import { randomUUID } from 'node:crypto';
import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ChosenFile, OfferedFile, OpenedFile } from '../../preload/contract';
import { badInput } from '../../core/profile/errors';
import { readBytes, writeBytes } from './disk';
import { offer } from './offers';
import type { FileContents } from './replace-file';

const WATCH_INTERVAL_MS = 250;

/** Polls, since editors replace a file as they save it and network disks send no events. Gives the way to stop. */
export function watchPath(path: string, onChange: () => void): () => void {
  watchFile(path, { interval: WATCH_INTERVAL_MS, persistent: false }, onChange);
  return () => unwatchFile(path, onChange);
}

interface Watched {
  path: string;
  stop(): void;
  /** What the page knows the file to hold. */
  known?: Uint8Array;
}

/** The files that the user chose. A page names them by id, so it cannot make up a path. */
export class ChosenFiles {
  readonly #paths = new Map<string, string>();
  #watched?: Watched;

  choose(path: string): ChosenFile {
    const id = [...this.#paths].find(([, known]) => known === path)?.[0] ?? randomUUID();
    this.#paths.set(id, path);
    return { id, name: basename(path) };
  }

  pathOf(id: string): string {
    const path = this.#paths.get(id);
    if (path === undefined) throw badInput('That file was not chosen in this window. Open or save it again.');
    return path;
  }

  async open(path: string): Promise<OfferedFile> {
    return { ...(await offer(path)), ...this.choose(path) };
  }

  async read(id: string): Promise<OpenedFile | undefined> {
    const path = this.pathOf(id);
    return existsSync(path) ? { id, name: basename(path), bytes: await readBytes(path) } : undefined;
  }

  async write(id: string, contents: FileContents): Promise<void> {
    const path = this.pathOf(id);
    const watched = this.#watched;
    if (watched?.path !== path) return writeBytes(path, contents);
    // The page's own save is no change by another program.
    watched.known = contents instanceof Uint8Array ? contents : await buffer(contents);
    return writeBytes(path, watched.known);
  }

  watch(id: string | undefined, onChange: (file: OpenedFile) => void): void {
    this.#watched?.stop();
    this.#watched = undefined;
    if (id === undefined) return;
    const path = this.pathOf(id);
    const watched: Watched = {
      path,
      stop: watchPath(path, async () => {
        // An editor may have removed or emptied the file on its way to writing it.
        const file = await this.read(id).catch(() => undefined);
        if (!file?.bytes.length || this.#watched !== watched) return;
        if (watched.known && Buffer.compare(watched.known, file.bytes) === 0) return;
        watched.known = file.bytes;
        onChange(file);
      }),
    };
    this.#watched = watched;
  }
}
