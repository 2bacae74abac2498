import { createContext } from 'svelte';
import type { Startup } from '../../../preload/contract';
import { asVariant, variantInCuda } from '../../engine/cuda-variants';
import type { AdapterPreference } from '../../../core/profile/device';
import type { RunParameters } from '../../../core/profile/request';
import { Capture } from '../capture/capture.svelte';
import { Launches } from '../program/launches.svelte';
import { Tour } from '../tour/tour.svelte';
import { Checks } from './checks';
import { CrashBackup } from './crash-backup.svelte';
import { Device } from './device.svelte';
import { followCalls } from './calls.svelte';
import { Editor } from './editor.svelte';
import { Examples } from './examples';
import { Files } from './files';
import { Focus } from './focus.svelte';
import { History, type HistoryEntry } from './history.svelte';
import { Jobs } from './jobs.svelte';
import { KeptBaseline } from './kept-baseline.svelte';
import { Notices } from './notices.svelte';
import { Panes } from './panes.svelte';
import { Preferences } from './preferences.svelte';
import { Questions } from './questions.svelte';
import { ReferenceRecordings } from './reference.svelte';
import { Runner } from './runner.svelte';
import { EXAMPLE_16, Setup } from './setup.svelte';
import { Tracer } from './tracer.svelte';
import { Viewer } from './viewer.svelte';

export type DialogId =
  | 'capture'
  | 'devices'
  | 'examples'
  | 'export'
  | 'shortcuts'
  | 'sweep'
  | 'tune'
  | 'precision'
  | 'measurement'
  | 'buffers'
  | 'textures';

/** A launch beyond these is restored at start-up, but waits for Run. */
const LIGHT = { n: 2 ** 24, launches: 200 };

/** The run at start-up takes only this many samples, since sampling for the usual second would delay its picture. */
const OPENING_SAMPLES = 40;

/**
 * The window's state. It makes each part from the parts before it, and no part knows the session. Make it while a
 * component is being set up, since its parts have effects.
 */
export class Session {
  readonly notices = new Notices();
  readonly questions = new Questions();
  readonly setup = new Setup();
  readonly jobs = new Jobs();
  readonly preferences: Preferences;
  readonly device: Device;
  readonly focus: Focus;
  readonly viewer: Viewer;
  readonly panes: Panes;
  readonly runner: Runner;
  readonly tracer: Tracer;
  readonly editor: Editor;
  readonly files: Files;
  readonly launches: Launches;
  readonly checks: Checks;
  readonly capture: Capture;
  readonly examples: Examples;
  readonly tour: Tour;
  readonly #references: ReferenceRecordings;
  readonly #backup: CrashBackup;
  readonly #baseline: KeptBaseline;
  dialog = $state<DialogId>();
  #starting = $state(true);

  constructor(readonly startup: Startup) {
    const { notices, questions, setup, jobs } = this;
    const history = new History();
    const preferences = (this.preferences = new Preferences(startup, notices));
    const device = (this.device = new Device(startup.settings.device, startup.restrictions));
    const focus = (this.focus = new Focus(history, {
      measuring: () => jobs.measuring,
      tracing: () => this.tracer.busy || !!history.shown?.growing,
      reference: () => this.#references.of(history.shown?.profile),
    }));
    const viewer = (this.viewer = new Viewer(history, focus));
    const panes = (this.panes = new Panes({ history, focus, setup, preferences }));
    const runner = (this.runner = new Runner({
      device,
      jobs,
      viewer,
      setup,
      notices,
      questions,
      preferences,
    }));
    const editor = (this.editor = new Editor({ setup, history, device, jobs, runner, notices, questions }));
    followCalls({ setup, device, jobs });
    this.tracer = new Tracer({ history, focus, device, jobs, notices });
    this.files = new Files({ viewer, setup, editor, runner, device, jobs, notices });
    const launches = (this.launches = new Launches({ viewer, setup, runner, device, jobs, notices }));
    this.checks = new Checks({ history, focus, panes, launches, device, jobs, notices });
    this.capture = new Capture({ setup, runner, viewer, jobs, notices });
    this.examples = new Examples({ setup, editor, runner, panes });
    this.tour = new Tour({ setup, runner, history, focus, panes, preferences });
    this.#references = new ReferenceRecordings(() =>
      focus.profile?.timeline && !jobs.measuring ? focus.profile : undefined,
    );
    this.#baseline = new KeptBaseline(history, notices, () => !jobs.measuring && !history.baseline?.growing);
    this.#backup = new CrashBackup(viewer, () => this.idle);
    void this.#resume().finally(() => (this.#starting = false));
  }

  /** Whether the GPU is, or may be, at work. */
  get working(): boolean {
    return this.jobs.busy || this.tracer.busy;
  }

  get idle(): boolean {
    return (
      !this.#starting &&
      !this.working &&
      !this.device.opening &&
      !this.#references.busy &&
      !this.#baseline.busy
    );
  }

  cancel(): void {
    this.jobs.cancel();
    this.tracer.cancel();
  }

  async chooseDevice(preference: AdapterPreference): Promise<void> {
    this.cancel();
    await this.notices.attempt('device', async () => {
      const { needsRestart } = await window.gridfold.chooseDevice(preference);
      this.preferences.update({ device: preference });
      await this.device.open(preference);
      if (needsRestart)
        this.notices.post({ id: 'device', level: 'info', message: 'Restart Gridfold to change cards.' });
    });
  }

  /** Takes up where the last start left off. Only a light, built-in launch runs unasked. */
  async #resume(): Promise<void> {
    const { settings, notices, draft, file } = this.startup;
    for (const note of notices) this.notices.post(note);
    this.setup.load(
      settings.parameters ?? EXAMPLE_16,
      settings.language ?? (settings.parameters ? 'wgsl' : 'cuda'),
    );
    if (draft) await this.editor.restore(draft);
    if (file) return this.files.open(file);
    if (notices.some(({ id }) => id === 'window-restarted') && (await this.#backup.restore())) return;
    const { request } = this.setup;
    if (!request || draft) return;
    if (request.variant === EXAMPLE_16.variant && request.n === undefined)
      request.samples ??= OPENING_SAMPLES;
    const size = Math.max(request.n ?? 0, (request.blocks ?? 0) * (request.threads ?? 256));
    const launches = (request.samples ?? 5) * (request.batch ?? 1);
    if (size > LIGHT.n || launches > LIGHT.launches) return;
    const standIn = await this.#showRecording(request);
    // The user may have begun something else meanwhile.
    if (!this.jobs.busy && this.viewer.entry === standIn)
      await this.runner.runBuiltIn(request, { unasked: true, standIn });
  }

  /** Clang takes seconds to start, so a recording of the same program is shown until this machine's run is whole. */
  async #showRecording(builtIn: RunParameters): Promise<HistoryEntry | undefined> {
    const source = this.setup.inCuda && variantInCuda(builtIn)!.target.source;
    const recording = source && (await this.#references.ofSource(source));
    if (!recording || this.jobs.busy || this.viewer.entry) return undefined;
    const entry = this.viewer.add(asVariant(recording, builtIn), { builtIn });
    // The picture is drawn before the compilers take the processor.
    await new Promise((resolve) =>
      requestAnimationFrame(() => requestIdleCallback(resolve, { timeout: 1000 })),
    );
    return entry;
  }
}

export const [getSession, setSession] = createContext<Session>();
