import type { JobOptions } from '../../engine/engine';
import { requestAt, tunedShapeOf } from '../../engine/study-points';
import { Failure, messageOf } from '../../../core/profile/errors';
import { countOf } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import {
  measuring,
  requestOf,
  type DataFile,
  type RunParameters,
  type RunRequest,
} from '../../../core/profile/request';
import {
  isProfile,
  type Axis,
  type GridfoldDocument,
  type StudyKind,
  type StudyPoint,
  type StudyRequest,
} from '../../../core/profile/study';
import { withoutBytes } from '../parameters/fields';
import type { Device } from './device.svelte';
import type { Draft } from './draft.svelte';
import type { HistoryEntry } from './history.svelte';
import type { Jobs } from './jobs.svelte';
import type { Notices } from './notices.svelte';
import type { Preferences } from './preferences.svelte';
import type { Questions } from './questions.svelte';
import type { Setup } from './setup.svelte';
import type { Viewer } from './viewer.svelte';

interface Parts {
  device: Device;
  jobs: Jobs;
  viewer: Viewer;
  setup: Setup;
  notices: Notices;
  questions: Questions;
  preferences: Preferences;
}

type Work = (request: RunRequest, options: JobOptions<GridfoldDocument>) => Promise<GridfoldDocument>;

interface Delivery {
  /** Leaves a launch that would need confirming unrun. */
  unasked?: boolean;
  /** The study that the run is a point of. */
  study?: HistoryEntry;
  /** The entry that takes the result, in place of a new one. */
  into?: HistoryEntry;
  /** Changes each part as it arrives. */
  amend?: (part: Profile) => Profile;
  /** Where a CUDA program's headers are: beside its file, or else in hand. */
  draft?: Pick<Draft, 'fileId' | 'headers'>;
}

/** The last part of a run that did not end, which says so. A program keeps what it had printed. */
function unfinished(part: Profile): Profile {
  const { survey, timing, notes } = part;
  const output = survey?.output;
  if (output && output.exitCode === undefined && !output.stopped)
    return {
      ...part,
      survey: { ...survey, output: { ...output, stopped: 'It was stopped before its end.' } },
    };
  const lost = timing ? 'Its times are whole, but later parts are missing.' : 'No launch was timed.';
  const message = `This run was stopped before its end. ${lost}`;
  return { ...part, notes: [...notes, { id: 'unfinished', level: 'warning', message }] };
}

/** The form's launch shape is for one variant, so a study of other variants or shapes leaves it out. */
function studyBase(kind: StudyKind, axes: Axis[], form: RunParameters<DataFile>): RunParameters<DataFile> {
  const { workload, n, data, precision, cache, samples, batch, clock } = form;
  if (kind === 'precision') return { workload: 'pi' };
  if (kind === 'ladder') return { workload, n, data, precision, cache, samples, batch, clock };
  const ownShapes = kind === 'tune' || axes.some(({ name }) => name === 'variant');
  return ownShapes ? { ...form, blocks: undefined, threads: undefined } : form;
}

/** Runs requests on the engine, and puts their results on screen part by part. */
export class Runner {
  /** The entry that is still gaining parts. */
  growing = $state.raw<HistoryEntry>();
  #latestDelivery?: symbol;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The form's parameters, or else a notice that points at its errors. */
  checkedForm(): RunParameters<DataFile> | undefined {
    const { setup, notices } = this.#parts;
    const { request, errors } = setup;
    if (!request)
      notices.post({ id: 'run', level: 'error', message: `Nothing was run. ${Object.values(errors)[0]}` });
    return request;
  }

  /** What the Run button does. */
  async runForm(): Promise<HistoryEntry | undefined> {
    const { setup, preferences } = this.#parts;
    const form = this.checkedForm();
    if (!form) return undefined;
    const { replay, editing } = setup;
    if (replay) {
      const { launch, ...recorded } = replay;
      return this.runRequest(requestOf({ ...form, launch }, recorded));
    }
    if (!form.source) preferences.update({ parameters: withoutBytes(form) });
    if (!editing) return this.run(form);
    const { launchToProfile: launch, exercise } = editing;
    editing.lastRun = { code: editing.code, diagnostics: [] };
    // The run's own messages, or the editor's after it, replace these.
    if (editing.language === 'cuda') editing.diagnostics = [];
    const entry = await this.run({ ...form, launch, check: exercise && true }, { draft: editing });
    // The program may no longer reach that kernel, which must not fail the next run too.
    if (!entry && editing.diagnostics.length === 0) editing.kernelToProfile = undefined;
    return entry;
  }

  async studyForm(kind: StudyKind, axes: Axis[]): Promise<void> {
    const form = this.checkedForm();
    if (form) await this.study({ kind, axes, base: requestOf(studyBase(kind, axes, form)) });
  }

  run(parameters: RunParameters<DataFile>, delivery?: Delivery): Promise<HistoryEntry | undefined> {
    return this.runRequest(requestOf(parameters), delivery);
  }

  runRequest(first: RunRequest, delivery: Delivery = {}): Promise<HistoryEntry | undefined> {
    const { engine } = this.#parts.device;
    const { draft, unasked = false } = delivery;
    const file = draft?.fileId;
    return this.#confirmed(first, unasked, (allowed) =>
      this.#deliver(allowed, delivery, async (request, options) => {
        const { target, measure } = request;
        if (target.kind !== 'cuda') return engine.run(request, options);
        const headers = file
          ? await window.gridfold.readHeaders({ file, source: target.source })
          : draft?.headers;
        return engine.run({ target: { ...target, headers }, measure }, options);
      }),
    );
  }

  async study({ kind, base, axes }: StudyRequest): Promise<HistoryEntry | undefined> {
    const { device, preferences, notices, setup } = this.#parts;
    const { engine } = device;
    return this.#confirmed(base, false, (allowed) =>
      this.#deliver(allowed, {}, async (request, options) => {
        const study = await engine.study(
          { kind, base: measuring(request, { timingOnly: true }), axes },
          options,
        );
        const shape = kind === 'tune' ? tunedShapeOf(study) : undefined;
        if (shape) {
          await preferences.keepTuned(shape);
          if (setup.variant?.id === shape.variant) setup.fields.blocks = setup.fields.threads = '';
          notices.post({
            id: 'run',
            level: 'info',
            message:
              `Kept ${countOf(shape.blocks, 'block')} × ${countOf(shape.threads, 'thread')} for ${shape.variant} on this ` +
              'device. Runs of about this size use it while Blocks and Threads are empty.',
          });
        }
        return study;
      }),
    );
  }

  /** A study made here holds timings alone, so its point is run in full. Any other is shown as it was stored. */
  async openPoint(point: StudyPoint): Promise<void> {
    const { viewer, device } = this.#parts;
    const { entry, study } = viewer;
    if (!entry || !study || !point.profile) return;
    const run = entry.runOn(device.engine);
    if (!run) return void viewer.add(point.profile, { study: entry });
    // A ladder chooses a size that its request leaves open.
    const n = point.profile.parameters?.n;
    const { target, measure } = requestAt(run.request, study.axes, point.at);
    const sized = target.kind === 'workload' ? { ...target, n } : target;
    await this.runRequest({ target: sized, measure }, { study: entry });
  }

  /** Does a job, and asks before it does a long launch by force. Any other failure becomes a notice. */
  async #confirmed(
    request: RunRequest,
    unasked: boolean,
    job: (request: RunRequest) => Promise<HistoryEntry | undefined>,
  ): Promise<HistoryEntry | undefined> {
    const { notices, questions, device } = this.#parts;
    if (device.problem) void device.identify();
    for (const id of ['run', 'save', 'launch']) notices.dismiss(id);
    try {
      return await job(request);
    } catch (error) {
      if (!(error instanceof Failure) || error.kind !== 'confirm' || request.measure.force) {
        this.#report(error, request);
        return undefined;
      }
      const question = { title: 'This launch is long', message: error.message, answers: ['Run anyway'] };
      const agreed = !unasked && (await questions.ask(question));
      return agreed ? this.#confirmed(measuring(request, { force: true }), false, job) : undefined;
    }
  }

  async #deliver(
    request: RunRequest,
    { study, into, amend }: Delivery,
    work: Work,
  ): Promise<HistoryEntry | undefined> {
    const { jobs, viewer, device, preferences } = this.#parts;
    const run = { engine: device.engine, request };
    const edit = request.target.source && viewer.history.editOf(request.target.source);
    let entry: HistoryEntry | undefined;
    let latest: GridfoldDocument | undefined;
    let finished: HistoryEntry | undefined;
    const show = (part: GridfoldDocument): void => {
      // A launch's first part may hold only the survey, which the entry has already.
      if (into && isProfile(part) && part.passes.length === 0) return;
      latest = amend && isProfile(part) ? amend(part) : part;
      const isFirst = !entry;
      this.growing = entry ??= into ?? viewer.add(latest, { study, run, edit });
      entry.document = latest;
      if (isFirst && into && into === viewer.entry) viewer.show(into);
    };
    const delivery = (this.#latestDelivery = Symbol());
    this.growing = undefined;
    try {
      finished = await jobs.run('Starting', async (controls) => {
        const onPart = (part: GridfoldDocument): void => void (controls.signal.aborted || show(part));
        onPart(await work(request, { ...controls, onPart, tuned: preferences.tuned }));
        return entry;
      });
      return finished;
    } finally {
      if (!finished && entry?.profile && entry.document === latest)
        entry.document = unfinished(entry.profile);
      if (this.#latestDelivery === delivery) this.growing = undefined;
    }
  }

  #report(error: unknown, { target: { kind, source } }: RunRequest): void {
    const draft = this.#parts.setup.editing;
    const isDrafts = draft && draft.code === source?.code && error instanceof Failure;
    if (isDrafts) {
      draft.diagnostics = error.diagnostics;
      draft.lastRun = { code: draft.code, diagnostics: error.diagnostics };
    }
    // Clang's message runs to many lines, which the editor lists already.
    const listed = isDrafts && kind === 'cuda' && error.diagnostics.length > 0;
    const message = listed ? messageOf(error).split('\n')[0]! : messageOf(error);
    this.#parts.notices.post({ id: 'run', level: 'error', message });
  }
}
