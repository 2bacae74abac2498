import type { OfferedFile } from '../../../preload/contract';
import { readBlob, readBytes, saveFile } from '../../host/files';
import { withEveryBlock } from '../../engine/every-block';
import { fileNameFor } from '../../export/endings';
import { messageOf } from '../../../core/profile/errors';
import { asExample } from '../../../core/profile/example';
import { isCuda, type DataFile } from '../../../core/profile/request';
import { isProfile, type GridfoldDocument } from '../../../core/profile/study';
import type { ImportUnit } from '../../../core/profile/units';
import { openInWorker } from '../../host/open-in-worker';
import type { Device } from './device.svelte';
import type { Editor } from './editor.svelte';
import type { HistoryEntry } from './history.svelte';
import type { Jobs } from './jobs.svelte';
import type { Notices } from './notices.svelte';
import type { Runner } from './runner.svelte';
import type { Setup } from './setup.svelte';
import type { Viewer } from './viewer.svelte';

interface Parts {
  viewer: Viewer;
  setup: Setup;
  editor: Editor;
  runner: Runner;
  device: Device;
  jobs: Jobs;
  notices: Notices;
}

const PROFILE_FILTERS = [{ name: 'Gridfold profile', extensions: ['gridfold'] }];

const ONLY_DATA = /\.(npy|bin)$/i;
const PERHAPS_DATA = /\.(csv|tsv|txt)$/i;

/** Opens and saves documents. Nothing here runs a shader that came from a file. */
export class Files {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Takes a file as it comes from a dialog, a drop, a menu or the command line. */
  async open(coming: OfferedFile | Promise<OfferedFile | undefined>): Promise<void> {
    const { notices, editor } = this.#parts;
    await notices.attempt('open', async () => {
      const file = await coming;
      if (!file) return;
      const { name } = file;
      if (/\.wgsl$/i.test(name) || isCuda(file))
        await editor.openFile({ ...file, bytes: await readBytes(file) });
      else if (ONLY_DATA.test(name)) await this.#runOn({ name, bytes: await readBytes(file) });
      else await this.#openDocument(file);
    });
  }

  openExample(file: string): Promise<void> {
    return this.open(window.gridfold.openExample(file));
  }

  /** Reads an imported trace again, with its times in another unit; none lets the reader choose. */
  async correctUnit(entry: HistoryEntry, unit: ImportUnit | undefined): Promise<void> {
    const { notices, viewer } = this.#parts;
    const file = entry.provenance.imported!;
    const document = await notices.attempt('open', () => this.#read(file, unit));
    if (!document) return;
    entry.replace(document, { imported: { ...file, unit } });
    viewer.show(entry);
  }

  pickData(kind: 'data' | 'picture' | 'kernel' = 'data'): Promise<DataFile | undefined> {
    return this.#parts.notices.attempt('open', async () => {
      const file = await window.gridfold.openFile(kind);
      return file && { name: file.name, bytes: await readBytes(file) };
    });
  }

  async save(): Promise<void> {
    const { notices, viewer, jobs } = this.#parts;
    const { entry } = viewer;
    if (!entry || jobs.busy) return;
    await notices.attempt('save', async () => {
      const name = fileNameFor([entry.document.title], 'gridfold');
      const file = await window.gridfold.chooseSaveFile({ name, filters: PROFILE_FILTERS });
      const document = file && (await this.complete(entry));
      if (!file || !document) return;
      const { saveGridfold } = await import('../../../core/formats/gridfold');
      const saved = await jobs.run(`Saving ${file.name}`, async ({ signal }) => {
        await saveFile(file.id, await saveGridfold(document), signal);
        return true;
      });
      if (saved) notices.post({ id: 'save', level: 'info', message: `Saved ${file.name}.` });
    });
  }

  /** The document with every block's stages where the launch is small, since a file cannot trace more later. */
  async complete(entry: HistoryEntry): Promise<GridfoldDocument | undefined> {
    const { device, jobs } = this.#parts;
    const { document, profile } = entry;
    const run = entry.runOn(device.engine);
    if (!profile || !run) return document;
    return jobs.run('Recording every block', (controls) => {
      // A device that has failed since the run must not cost the user the profile.
      return withEveryBlock(run.engine, profile, controls).catch(() => profile);
    });
  }

  async #runOn(file: DataFile): Promise<void> {
    this.#parts.notices.dismiss('open');
    this.#parts.setup.useData(file);
    await this.#parts.runner.runForm();
  }

  async #openDocument(file: OfferedFile): Promise<void> {
    const { notices, viewer, setup, jobs } = this.#parts;
    const { name, example, unit } = file;
    const blob = await jobs.run(`Reading ${name}`, ({ signal }) => readBlob(file, signal));
    const document =
      blob && (await this.#read({ name, blob }, unit).catch((error) => this.#refuse(name, blob, error)));
    if (!document) return;
    notices.dismiss('run');
    setup.putDraftAside();
    // A built-in workload is run from the form, which keeps its check.
    const program = isProfile(document) && !document.parameters?.workload && document.survey?.program;
    if (program) setup.chooseProgram({ title: document.title, program, launch: document.launch });
    const isTrace = document.origin === 'import' && !/\.gridfold$/i.test(name);
    if (example) viewer.add(asExample(document, example));
    else viewer.add(document, isTrace ? { imported: { name, blob, unit } } : {});
  }

  /** A table that is no trace may be meant as a kernel's input. */
  #refuse(name: string, blob: Blob, error: unknown): undefined {
    const run = async (): Promise<void> =>
      this.#runOn({ name, bytes: new Uint8Array(await blob.arrayBuffer()) });
    const action = PERHAPS_DATA.test(name) ? { label: 'Sum its squares instead', run } : undefined;
    this.#parts.notices.post({ id: 'open', level: 'error', message: messageOf(error), action });
  }

  #read(file: { name: string; blob: Blob }, unit?: ImportUnit): Promise<GridfoldDocument | undefined> {
    return this.#parts.jobs.run(`Opening ${file.name}`, ({ signal }) => openInWorker(file, { unit, signal }));
  }
}
