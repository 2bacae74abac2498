import type { OpenedFile, StoredDraft } from '../../../preload/contract';
import { withProject } from '../../host/project';
import { commentFor } from '../../../core/options';
import type { Diagnostic } from '../../../core/profile/errors';
import { parametersOf, isCuda, type RunParameters } from '../../../core/profile/request';
import type { Source } from '../../../core/profile/source';
import { copyComment, readCopyComment, withCopyComment } from '../kernel/form';
import { withoutBytes } from '../parameters/fields';
import type { Device } from './device.svelte';
import { Draft } from './draft.svelte';
import type { History, HistoryEntry } from './history.svelte';
import type { Jobs } from './jobs.svelte';
import { followFile, readText, saveDraft } from './kernel-file';
import type { Notices } from './notices.svelte';
import type { Questions } from './questions.svelte';
import type { Runner } from './runner.svelte';
import { isBuiltIn, type Setup } from './setup.svelte';

interface Parts {
  setup: Setup;
  history: History;
  device: Device;
  jobs: Jobs;
  runner: Runner;
  notices: Notices;
  questions: Questions;
}

/** Clang is slower, and a Run would have to wait for it. */
const COMPILE_PAUSE_MS = { wgsl: 400, cuda: 1200 };

/** The draft's life: where it comes from, its file, its compiler messages, and its copy against crashes. */
export class Editor {
  readonly #parts: Parts;
  /** The comment of a built-in kernel's copy, as the form last took it in. */
  #comment?: string;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { setup, jobs, notices } = parts;
    $effect(() => {
      const kept = setup.draft?.unsaved ? this.#stored(setup.draft) : undefined;
      window.gridfold.keepDraft(kept).catch(notices.reporter('draft'));
    });
    $effect(() => void window.gridfold.watchFile(setup.draft?.fileId).catch(notices.reporter('watch')));
    $effect(() => {
      const draft = setup.editing;
      // Clang loads with a program's first run, which is also when the user is asked about its headers.
      if (!draft || jobs.busy || (draft.language === 'cuda' && !draft.lastRun)) return undefined;
      const timer = setTimeout(
        (code: string) => this.#compile(draft, code),
        COMPILE_PAUSE_MS[draft.language],
        draft.code,
      );
      return () => clearTimeout(timer);
    });
  }

  /** Brings back text that was unsaved when the window last closed, and says if its file has changed since. */
  async restore(stored: StoredDraft): Promise<void> {
    const draft = this.#begin(stored);
    draft.savedCode = stored.savedCode;
    const { notices } = this.#parts;
    const { fileId } = stored;
    const file = fileId && (await notices.attempt('watch', () => window.gridfold.readAgain(fileId)));
    if (file) await followFile(draft, file, notices, () => this.#takeComment(draft));
  }

  resume(): void {
    const { setup, notices } = this.#parts;
    if (setup.draft) setup.edit(setup.draft);
    notices.dismiss('run');
  }

  /** Puts a text in the editor, unless the user would rather keep the unsaved one that is there. */
  async start(source: Source): Promise<boolean> {
    const allowed = await this.#mayDiscard();
    if (allowed) this.#begin(source);
    return allowed;
  }

  async openFile(opened: OpenedFile): Promise<void> {
    const wasOpen = this.#parts.setup.draft?.fileId === opened.id;
    if (!(await this.#mayDiscard())) return;
    // The question may have ended in saving this very file.
    const file = (wasOpen && (await window.gridfold.readAgain(opened.id))) || opened;
    const { id, name } = file;
    const code = await readText(file, this.#parts.notices);
    const parameters = isCuda({ name }) ? undefined : readCopyComment(code);
    this.#begin({ name, code, fileId: id || undefined, parameters });
    const { companions = [] } = opened;
    const message = `${name} is one program with ${companions.join(', ')}. A change to any of them runs it again.`;
    if (companions.length > 0) this.#parts.notices.post({ id: 'project', level: 'info', message });
  }

  /** Opens an entry's source for editing, with its launch in the form. */
  async copy(entry: HistoryEntry): Promise<void> {
    const { history, device } = this.#parts;
    const { profile, provenance } = entry;
    if (!profile?.source || !(await this.#mayDiscard())) return;
    const request = provenance.run?.request;
    const parameters = request ? parametersOf(request) : (profile.parameters ?? {});
    const { title, survey, launch } = profile;
    const program = request?.target.kind === 'replay' ? request.target.program : survey?.program;
    if (survey?.language === 'cuda') {
      const source = parameters.source ?? survey.sources?.[0] ?? profile.source;
      const headers = survey.sources?.filter(({ name }) => name !== source.name);
      this.#begin({ ...source, parameters }, { headers });
    } else if (program && !parameters.workload && (request?.target.kind === 'replay' || !parameters.source)) {
      const measuredHere = entry.runOn(device.engine) !== undefined;
      const replay = { title, program, launch, survey: measuredHere ? survey : undefined };
      this.#begin({ ...profile.source, parameters }, { replay });
      // An edit of a captured shader is made to be compared with the original.
      if (measuredHere) history.baseline ??= entry;
    } else this.#begin({ ...profile.source, parameters });
  }

  async close(): Promise<void> {
    if (await this.#mayDiscard()) this.#parts.setup.closeDraft();
  }

  /** A copy of a built-in kernel is saved with a comment that gives its launch, its data and so its check. */
  async save(): Promise<void> {
    const { draft, editing, request } = this.#parts.setup;
    if (!draft) return;
    const launch = editing && request ? request : (readCopyComment(draft.code) ?? draft);
    const code = draft.workload ? withCopyComment(draft.code, commentFor(launch)) : draft.code;
    await saveDraft(draft, code, this.#parts);
    this.#comment = copyComment(draft.code);
  }

  onFileChanged(file: OpenedFile): void {
    const { setup, notices } = this.#parts;
    const { draft } = setup;
    if (draft) void followFile(draft, file, notices, () => this.#rerun(draft));
  }

  onHeaderChanged(fileId: string): void {
    const { draft } = this.#parts.setup;
    if (draft?.fileId === fileId && !draft.unsaved) this.#rerun(draft);
  }

  #rerun(draft: Draft): void {
    const { setup, runner } = this.#parts;
    this.#takeComment(draft);
    // A file that was only opened waits for Run, however often it changes.
    if (setup.editing === draft && draft.lastRun) void runner.runForm();
  }

  #begin(start: StoredDraft, origin: Pick<Draft, 'replay' | 'headers'> = {}): Draft {
    const { setup, notices } = this.#parts;
    const { parameters } = start;
    // A copy of a built-in kernel that this version lacks is taken as a user's own.
    const own = { ...start, parameters: { kernel: parameters?.kernel } };
    const draft = Object.assign(new Draft(parameters && isBuiltIn(parameters) ? start : own), origin);
    setup.edit(draft);
    if (parameters) setup.fill(parameters);
    this.#comment = copyComment(draft.code);
    notices.dismiss('run');
    notices.dismiss('changed');
    notices.dismiss('project');
    return draft;
  }

  #stored(draft: Draft): StoredDraft {
    const { editing, request } = this.#parts.setup;
    const { workload, variant, options: kernel, fileId, savedCode } = draft;
    const form = editing && request;
    const parameters = withoutBytes({ ...form, workload, variant, kernel, source: undefined });
    return { ...draft.source, fileId, savedCode, parameters };
  }

  /** Fills the form from a copy's comment, once that has been changed. */
  #takeComment(draft: Draft): void {
    const { setup } = this.#parts;
    const comment = copyComment(draft.code);
    const launch = setup.editing === draft && comment !== this.#comment && readCopyComment(draft.code);
    if (!launch) return;
    this.#comment = comment;
    const { clock, cache, samples, batch }: RunParameters = setup.request ?? {};
    setup.fill({ clock, cache, samples, batch, ...launch });
  }

  async #mayDiscard(): Promise<boolean> {
    const { setup, questions } = this.#parts;
    const { draft } = setup;
    if (!draft?.unsaved) return true;
    const answer = await questions.ask({
      title: 'Discard your changes?',
      message: `${draft.name} has changes that are not saved.`,
      answers: ['Discard', 'Save'],
    });
    if (answer === 'Save') await this.save();
    return answer === 'Discard' || !draft.unsaved;
  }

  async #compile(draft: Draft, code: string): Promise<void> {
    const { device, setup } = this.#parts;
    const { name, language, lastRun } = draft;
    const source = { name, code };
    this.#takeComment(draft);
    const compile = async (): Promise<Diagnostic[]> => {
      if (language === 'wgsl') return device.engine.compile(source);
      if (lastRun?.code === code && lastRun.diagnostics.length > 0) return lastRun.diagnostics;
      return device.engine.compile(
        source,
        await withProject({ source, cuda: setup.request?.cuda }, draft, false),
      );
    };
    // Without a device there are no messages to show; a run says why.
    const diagnostics = await compile().catch(() => []);
    if (draft.code === code) draft.diagnostics = diagnostics;
  }
}
