import { dialog, type BrowserWindow } from 'electron';
import { basename, dirname } from 'node:path';
import type { CallInput, CallOutput } from '../../preload/contract';
import { decodeSource, encodingInComments } from '../../core/options/source-text';
import { badInput } from '../../core/profile/errors';
import type { Source } from '../../core/profile/source';
import { watchPath } from '../files/chosen-files';
import { readBytes } from '../files/disk';
import { findHeaders, readUnits } from '../files/headers';
import { offerReach } from '../files/host-reach';
import type { Documents } from './documents';

const LISTED_HEADERS = 8;

/**
 * What the window's CUDA files include, are linked with and read. The user is asked once for each file that reaches
 * outside its folder.
 */
export class IncludedHeaders {
  /** By the id of the file. A refusal is forgotten, so that the next run can ask again. */
  readonly #answers = new Map<string, Promise<boolean>>();
  /** The paths outside their folders that hosts have been allowed. */
  readonly #allowed = new Set<string>();
  #watched?: { file: string; stops: (() => void)[] };

  constructor(
    private readonly window: BrowserWindow,
    private readonly documents: Documents,
    private readonly onChange: (file: string) => void,
  ) {}

  async read({ file, source, ask = true }: CallInput<'readHeaders'>): Promise<Source[]> {
    const path = this.documents.files.pathOf(file);
    const { unitPaths, includeFolders } = this.documents.projectOf(path);
    const search = {
      path,
      source,
      includeFolders,
      units: await readUnits(path, unitPaths, encodingInComments(source.code)),
    };
    let found = await findHeaders({ ...search, confined: true });
    if (found.outside.length > 0) {
      if (ask && !this.#answers.has(file))
        this.#answers.set(file, this.#ask(`${basename(path)} includes`, found.outside));
      if (await this.#answers.get(file)) found = await findHeaders(search);
      else if (ask) {
        this.#answers.delete(file);
        throw badInput(
          `${basename(path)} includes ${found.outside[0]}, which lies outside its folder and was not read. ` +
            'Run it again to allow that, or copy the header into its folder.',
        );
      }
    }
    this.#watch(file, [...unitPaths, ...found.paths]);
    return found.headers;
  }

  async project({ file, args = [] }: CallInput<'readProject'>): Promise<CallOutput<'readProject'>> {
    const path = this.documents.files.pathOf(file);
    const { unitPaths } = this.documents.projectOf(path);
    const allows = async (wanted: string): Promise<boolean> => {
      if (!this.#allowed.has(wanted) && (await this.#ask(`${basename(path)} opens`, [wanted])))
        this.#allowed.add(wanted);
      return this.#allowed.has(wanted);
    };
    const files = offerReach(path, {
      folders: [path, ...unitPaths].map(dirname),
      args,
      from: dirname(path),
      allows,
    });
    if (unitPaths.length === 0) return { files };
    const { code } = await decodeSource(await readBytes(path));
    return { files, units: await readUnits(path, unitPaths, encodingInComments(code)) };
  }

  /** Stops watching the headers of any file but this one. */
  follow(file: string | undefined): void {
    if (this.#watched && this.#watched.file !== file) this.#watch(this.#watched.file, []);
  }

  #watch(file: string, paths: string[]): void {
    const stops = paths.map((path) => watchPath(path, () => this.onChange(file)));
    for (const stop of this.#watched?.stops ?? []) stop();
    this.#watched = { file, stops };
  }

  async #ask(deed: string, outside: string[]): Promise<boolean> {
    const more = outside.length > LISTED_HEADERS ? [`and ${outside.length - LISTED_HEADERS} more`] : [];
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'question',
      message: `${deed} files from outside its folder. Read them?`,
      detail: [...outside.slice(0, LISTED_HEADERS), ...more].join('\n'),
      buttons: ['Read Them', 'Cancel'],
      cancelId: 1,
    });
    return response === 0;
  }
}
