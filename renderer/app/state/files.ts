import type { OpenedFile } from '../../../preload/contract';
import { traceEveryBlock } from '../../engine/every-block';
import { asExample } from '../../profile/example';
import type { DataFile } from '../../profile/request';
import type { Recording } from '../../profile/study';
import type { ImportUnit } from '../../profile/units';
import type { Entry } from './history.svelte';
import type { Session } from './session.svelte';

const PROFILE_FILTERS = [{ name: 'Gridfold profile', extensions: ['gridfold'] }];

/** The recording that best shows what a software adapter cannot: blocks that overlap, in waves. */
const WAVES = 'memory-waves.csv';

/** Opens and saves recordings. Nothing here runs a shader that came from a file. */
export class Files {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Takes a file as it comes from a dialog, a drop, a menu or the command line. */
  async open(coming: OpenedFile | Promise<OpenedFile | undefined>, unit?: ImportUnit): Promise<void> {
    const { notices, editor, viewer, setup } = this.#session;
    await notices.attempt('open', async () => {
      const file = await coming;
      if (!file) return;
      const { name, bytes, example } = file;
      if (/\.wgsl$/i.test(name)) return editor.openFile(file);
      const recording = await this.#read({ name, bytes }, unit);
      if (!recording) return;
      notices.dismiss('run');
      setup.putDraftAside();
      const isTrace = recording.origin === 'import' && !/\.gridfold$/i.test(name);
      if (example) viewer.add(asExample(recording, example));
      else viewer.add(recording, isTrace ? { imported: { name, bytes, unit } } : {});
    });
  }

  openWaves(): Promise<void> {
    return this.open(window.gridfold.openExample(WAVES));
  }

  /** Reads an imported trace again, with its times in another unit; none lets the reader choose. */
  async correctUnit(entry: Entry, unit: ImportUnit | undefined): Promise<void> {
    const { notices, viewer } = this.#session;
    const file = entry.provenance.imported!;
    const recording = await notices.attempt('open', () => this.#read(file, unit));
    if (!recording) return;
    entry.provenance = { imported: { ...file, unit } };
    entry.recording = recording;
    viewer.show(entry);
  }

  async pickData(): Promise<DataFile | undefined> {
    const file = await this.#session.notices.attempt('open', () => window.gridfold.openFile('data'));
    return file && { name: file.name, bytes: file.bytes };
  }

  async save(): Promise<void> {
    const { notices, viewer, jobs } = this.#session;
    const { entry } = viewer;
    if (!entry || jobs.busy) return;
    await notices.attempt('save', async () => {
      const name = `${fileStem(entry.recording.title)}.gridfold`;
      const file = await window.gridfold.chooseSaveFile({ name, filters: PROFILE_FILTERS });
      const recording = file && (await this.complete(entry));
      if (!file || !recording) return;
      const { writeGridfold } = await import('../../formats/gridfold');
      await window.gridfold.writeFile({ id: file.id, bytes: writeGridfold(recording) });
      notices.post({ id: 'save', level: 'info', message: `Saved ${file.name}.` });
    });
  }

  /** The recording with every block's stages where the launch is small, since a file cannot trace more later. */
  async complete({ recording, profile, provenance: { run } }: Entry): Promise<Recording | undefined> {
    const { device, jobs } = this.#session;
    if (!profile || run?.engine !== device.engine) return recording;
    return jobs.run('Recording every block', (controls) => {
      // A device that has failed since the run must not cost the user the profile.
      return traceEveryBlock(run.engine, run.request, profile, controls).catch(() => profile);
    });
  }

  #read(
    { name, bytes }: Pick<OpenedFile, 'name' | 'bytes'>,
    unit?: ImportUnit,
  ): Promise<Recording | undefined> {
    return this.#session.jobs.run(`Opening ${name}`, async ({ signal }) => {
      const { openInWorker } = await import('../../formats/open-in-worker');
      return openInWorker({ name, bytes }, { unit, signal });
    });
  }
}

function fileStem(title: string): string {
  return (
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'profile'
  );
}
