import { app, dialog, type BrowserWindow, type FileFilter } from 'electron';
import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { ChosenFile, StoredDraft, CallInput, OfferedFile } from '../../preload/contract';
import { badInput } from '../../core/profile/errors';
import type { Config, DraftFile } from '../config/config';
import { ChosenFiles } from '../files/chosen-files';
import { writeBytes } from '../files/disk';
import { findExample } from '../files/examples';
import { keepFiles } from '../files/keep-files';
import { offer } from '../files/offers';
import { projectAmong, type Project } from '../files/projects';
import type { FileContents } from '../files/replace-file';
import { RECORDINGS } from '../paths';

const RECENT_COUNT = 10;

const KERNELS = {
  name: 'CUDA programs and WGSL kernels',
  extensions: ['cu', 'cuh', 'wgsl', 'c', 'cc', 'cpp', 'cxx', 'h', 'hpp'],
};
const FILTERS: Record<CallInput<'openFile'>, FileFilter[]> = {
  any: [
    {
      name: 'Profiles, traces and kernels',
      extensions: ['gridfold', 'csv', 'tsv', 'txt', 'json', 'gz', ...KERNELS.extensions],
    },
    { name: 'Gridfold profiles', extensions: ['gridfold'] },
    KERNELS,
  ],
  kernel: [KERNELS],
  data: [{ name: 'Numbers', extensions: ['csv', 'tsv', 'txt', 'npy', 'bin'] }],
  picture: [{ name: 'PNG pictures', extensions: ['png'] }],
  page: [{ name: 'Web pages', extensions: ['html', 'htm'] }],
};

/** A name that a page suggests, made safe to put in a folder on any system. */
function plainName(name: string): string {
  return name.replace(/[\\/:*?"<>|\p{Cc}]/gu, '-').replace(/^\.+/, '') || 'untitled';
}

/** The window's files: dialogs, the recent list, examples and the draft. */
export class Documents {
  readonly files = new ChosenFiles();

  constructor(
    private readonly window: BrowserWindow,
    private readonly config: Config,
    private readonly drafts: DraftFile,
    private readonly onRecentChange: () => void,
  ) {}

  /** Electron's own choice is Downloads, at every start. */
  get #folder(): string {
    const { folder, recent } = this.config.value;
    const known = [folder, ...recent.map(dirname)].find((each) => each && existsSync(each));
    return known ?? app.getPath('documents');
  }

  set #folder(folder: string) {
    if (folder !== this.config.value.folder) this.config.update(() => ({ folder }));
  }

  async open(path: string): Promise<OfferedFile> {
    if (dirname(path) === RECORDINGS) return this.openExample(basename(path));
    try {
      const companions = this.projectOf(path).unitPaths.map((unit) => basename(unit));
      return { ...(await this.files.open(path)), ...(companions.length > 0 && { companions }) };
    } finally {
      this.#noteRecent(path);
    }
  }

  /** Source files that come together, or in a folder, are one program. Its first .cu file is the one to edit. */
  async openTogether(chosen: string[]): Promise<OfferedFile> {
    const { path, ...project } = await projectAmong(chosen);
    const isProject = project.includeFolders.length > 0;
    if (isProject || this.config.value.projects?.[path])
      this.config.update(({ projects = {}, recent }) => {
        const others = Object.entries(projects).filter(([known]) => known !== path && recent.includes(known));
        return { projects: { ...Object.fromEntries(others), ...(isProject && { [path]: project }) } };
      });
    return this.open(path);
  }

  projectOf(path: string): Project {
    return this.config.value.projects?.[path] ?? { unitPaths: [], includeFolders: [] };
  }

  async openByDialog(kind: CallInput<'openFile'>): Promise<OfferedFile | undefined> {
    const isDocument = kind === 'any' || kind === 'kernel';
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      defaultPath: this.#folder,
      filters: [...FILTERS[kind], { name: 'All files', extensions: ['*'] }],
      properties: isDocument ? ['openFile', 'multiSelections'] : ['openFile'],
    });
    const [path] = filePaths;
    if (!path) return undefined;
    this.#folder = dirname(path);
    return isDocument ? this.openTogether(filePaths) : this.files.open(path);
  }

  /** An example gets no id that could be written to. */
  async openExample(name: string): Promise<OfferedFile> {
    const example = findExample(name);
    return { id: '', name: example.file, ...(await offer(example.path)), example: example.label };
  }

  async chooseSaveFile({ name, filters }: CallInput<'chooseSaveFile'>): Promise<ChosenFile | undefined> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: join(this.#folder, plainName(name)),
      filters,
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (canceled || !filePath) return undefined;
    this.#folder = dirname(filePath);
    // Linux dialogs add no ending. One is added only where it replaces no file that the user was not asked about.
    const ended = `${filePath}.${plainName(filters[0]?.extensions[0] ?? '')}`;
    return this.files.choose(extname(filePath) || !filters[0] || existsSync(ended) ? filePath : ended);
  }

  async write(id: string, contents: FileContents): Promise<void> {
    await this.files.write(id, contents);
    const path = this.files.pathOf(id);
    if (/\.(gridfold|wgsl|cuh?)$/i.test(path)) this.#noteRecent(path);
  }

  async #chooseFolder(): Promise<string | undefined> {
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      defaultPath: this.#folder,
      buttonLabel: 'Save Here',
      properties: ['openDirectory', 'createDirectory'],
    });
    const [folder] = filePaths;
    if (folder) this.#folder = folder;
    return folder;
  }

  async keepFiles(files: CallInput<'keepFiles'>): Promise<string[] | undefined> {
    const folder = await this.#chooseFolder();
    return folder === undefined ? undefined : keepFiles(folder, files);
  }

  async saveToFolder(files: CallInput<'saveToFolder'>): Promise<string | undefined> {
    const folder = await this.#chooseFolder();
    if (!folder) return undefined;
    const targets = files.map(({ name, bytes }) => ({ path: join(folder, plainName(name)), bytes }));
    const taken = targets.find(({ path }) => existsSync(path));
    if (taken) throw badInput(`${taken.path} exists already, so nothing was written. Choose another folder.`);
    for (const { path, bytes } of targets) await writeBytes(path, bytes);
    return basename(folder);
  }

  draft(): StoredDraft | undefined {
    const { draft } = this.drafts.value;
    if (!draft) return undefined;
    const { path, ...text } = draft;
    return { ...text, fileId: path && this.files.choose(path).id };
  }

  keepDraft(draft: StoredDraft | undefined): void {
    if (!draft) return this.drafts.update(() => ({ draft }));
    const { fileId, ...text } = draft;
    this.drafts.update(() => ({ draft: { ...text, path: fileId ? this.files.pathOf(fileId) : undefined } }));
  }

  clearRecent(): void {
    this.config.update(() => ({ recent: [] }));
    app.clearRecentDocuments();
    this.onRecentChange();
  }

  /** Puts a file first in the list, or takes it off if it has gone. */
  #noteRecent(path: string): void {
    const first = existsSync(path) ? [path] : [];
    this.config.update(({ recent, folder }) => ({
      folder: first.map(dirname)[0] ?? folder,
      recent: [...first, ...recent.filter((other) => other !== path)].slice(0, RECENT_COUNT),
    }));
    // For the Dock on macOS and the jump list on Windows.
    if (first.length > 0) app.addRecentDocument(path);
    this.onRecentChange();
  }
}
