import type { JobOptions } from '../../engine/engine';
import { requestAt, tunedShapeOf } from '../../engine/study-points';
import { asVariant, variantInCuda } from '../../engine/cuda-variants';
import { Failure, messageOf } from '../../../core/profile/errors';
import { countOf } from '../../../core/profile/format';
import {
  measuring,
  requestOf,
  type DataFile,
  type Measure,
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
import { sweepInCuda } from '../tour/sweep-in-cuda';
import { withProject } from '../../host/project';
import type { Device } from './device.svelte';
import type { Draft } from './draft.svelte';
import type { HistoryEntry, Provenance } from './history.svelte';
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

interface Delivery extends Pick<Provenance, 'study' | 'builtIn'> {
  /** Leaves a launch that would need confirming unrun. */
  unasked?: boolean;
  /** A recording of this very run, which stays on screen until the run is whole and then becomes it. */
  standIn?: HistoryEntry;
  /** The entry whose program this is another launch of. */
  launchOf?: HistoryEntry;
  /** Where a CUDA program's headers are: beside its file, or else in hand. */
  draft?: Pick<Draft, 'fileId' | 'headers'>;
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
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The entry that is still gaining parts. */
  get growing(): HistoryEntry | undefined {
    return this.#parts.viewer.history.entries.find(({ growing }) => growing);
  }

  /** The form's parameters, or else a notice that points at its errors. */
  checkedForm(): RunParameters<DataFile> | undefined {
    const { setup, notices } = this.#parts;
    const { request, errors } = setup;
    if (!request)
      notices.post({ id: 'run', level: 'error', message: `Nothing was run. ${Object.values(errors)[0]}` });
    return request;
  }

  /** What the Run button does. `once` has ways of measuring that hold for this run alone, and are not stored. */
  async runForm(once: Measure = {}): Promise<HistoryEntry | undefined> {
    const { setup, preferences } = this.#parts;
    const form = this.checkedForm();
    if (!form) return undefined;
    const { replay, editing } = setup;
    if (replay) {
      const { launch, ...recorded } = replay;
      return this.runRequest(requestOf({ ...form, launch, ...once }, recorded));
    }
    if (!form.source) preferences.update({ parameters: withoutBytes(form), language: setup.language });
    if (!editing) return this.runBuiltIn({ ...form, ...once });
    const { launchToProfile: launch, exercise } = editing;
    editing.lastRun = { code: editing.code, diagnostics: [] };
    // The run's own messages, or the editor's after it, replace these.
    if (editing.language === 'cuda') editing.diagnostics = [];
    const entry = await this.runRequest(requestOf({ ...form, launch, check: exercise && true, ...once }), {
      draft: editing,
    });
    // The program may no longer reach that kernel, which must not fail the next run too.
    if (!entry && editing.diagnostics.length === 0) editing.kernelToProfile = undefined;
    return entry;
  }

  async studyForm(kind: StudyKind, axes: Axis[], once: Measure = {}): Promise<void> {
    const form = this.checkedForm();
    if (form) await this.#study({ kind, axes, base: requestOf({ ...studyBase(kind, axes, form), ...once }) });
  }

  /** Runs a built-in kernel in the form's language. */
  runBuiltIn(form: RunParameters<DataFile>, delivery?: Delivery): Promise<HistoryEntry | undefined> {
    const cuda = this.#parts.setup.language === 'cuda' && variantInCuda(form);
    return cuda
      ? this.runRequest(cuda, { ...delivery, builtIn: form })
      : this.runRequest(requestOf(form), delivery);
  }

  runRequest(first: RunRequest, delivery: Delivery = {}): Promise<HistoryEntry | undefined> {
    const { engine } = this.#parts.device;
    const { draft, unasked = false } = delivery;
    return this.#confirmed(first, unasked, (allowed) =>
      this.#deliver(allowed, delivery, async (request, options) => {
        const { target, measure } = request;
        if (target.kind !== 'cuda' || !draft) return engine.run(request, options);
        return engine.run({ target: await withProject(target, draft), measure }, options);
      }),
    );
  }

  async #study({ kind, base, axes }: StudyRequest): Promise<HistoryEntry | undefined> {
    const { device, preferences, notices, setup } = this.#parts;
    const { engine } = device;
    // The entry keeps the program's other files, for its points to be run again.
    const whole = async ({ target, measure }: RunRequest): Promise<RunRequest> => ({
      target: target.kind === 'cuda' ? await withProject(target, setup.editing) : target,
      measure,
    });
    return this.#confirmed(base, false, async (allowed) =>
      this.#deliver(await whole(allowed), {}, async (request, options) => {
        // CUDA has no reference but its checks, and no bandwidth but what is counted.
        const timingOnly = request.target.kind !== 'cuda' && !request.measure.native;
        const study = await engine.study({ kind, base: measuring(request, { timingOnly }), axes }, options);
        const shape = kind === 'tune' ? tunedShapeOf(study) : undefined;
        if (shape) {
          await preferences.keepTuned(shape);
          if (setup.variant?.id === shape.variant) {
            setup.fields.blocks = setup.fields.threads = '';
            // It was the WGSL that was tuned.
            setup.language = 'wgsl';
          }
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

  sweepInCuda(form: RunParameters<DataFile>, sizes: number[]): Promise<HistoryEntry | undefined> {
    const { engine } = this.#parts.device;
    return this.#confirmed(requestOf(form), false, (request) =>
      this.#deliver(request, { builtIn: form }, ({ measure: { force } }, options) =>
        sweepInCuda(engine, { ...form, force }, sizes, options),
      ),
    );
  }

  /** A study made here holds timings alone, so its point is run in full. Any other, and one run with nvcc, is shown as it is. */
  async openPoint(point: StudyPoint): Promise<void> {
    const { viewer, device } = this.#parts;
    const { entry, study } = viewer;
    if (!entry || !study || !point.profile) return;
    const run = entry.runOn(device.engine);
    if (!run || point.profile.native) return void viewer.add(point.profile, { study: entry });
    // A ladder chooses a size that its request leaves open.
    const n = point.profile.parameters?.n;
    const builtIn = entry.provenance.builtIn && { ...entry.provenance.builtIn, n };
    if (builtIn) return void (await this.runRequest(variantInCuda(builtIn)!, { study: entry, builtIn }));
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
    { study, builtIn, standIn, launchOf }: Delivery,
    work: Work,
  ): Promise<HistoryEntry | undefined> {
    const { jobs, viewer, device, preferences } = this.#parts;
    const { source } = request.target;
    const edit = source && !builtIn ? viewer.history.editOf(source) : undefined;
    // Whatever is run again from an entry must not start a native program.
    const run = { engine: device.engine, request: measuring(request, { native: undefined }) };
    const provenance = { study, builtIn, edit, run };
    const named = (part: GridfoldDocument): GridfoldDocument =>
      builtIn && isProfile(part) ? asVariant(part, builtIn) : part;
    let entry = launchOf ?? standIn;
    const show = (part: GridfoldDocument): void => {
      if (!launchOf) return (entry ??= viewer.add(named(part), provenance)).take(named(part));
      // A launch's first part may hold only the survey, which the entry has already.
      if (!isProfile(part) || part.passes.length === 0) return;
      const isFirst = !launchOf.growing;
      launchOf.takeLaunch(part);
      if (isFirst && launchOf === viewer.entry) viewer.show(launchOf);
    };
    return jobs.run('Starting', async (controls) => {
      const { signal } = controls;
      signal.addEventListener('abort', () => entry?.settle(false));
      const onPart = (part: GridfoldDocument): void => void (signal.aborted || standIn || show(part));
      let whole: GridfoldDocument | undefined;
      try {
        whole = await work(request, { ...controls, onPart, tuned: preferences.tuned });
        if (standIn && !signal.aborted) viewer.replace(standIn, named(whole), provenance);
        onPart(whole);
        return entry;
      } finally {
        if (!signal.aborted) entry?.settle(whole !== undefined);
      }
    });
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
