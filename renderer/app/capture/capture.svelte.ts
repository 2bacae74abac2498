import type { CaptureStatus, RecordingLimits } from '../../../preload/capture';
import { Failure } from '../../../core/profile/errors';
import type { PageCapture } from '../../host/capture';
import type { Jobs } from '../state/jobs.svelte';
import type { Notices } from '../state/notices.svelte';
import type { Runner } from '../state/runner.svelte';
import type { Setup } from '../state/setup.svelte';
import type { Viewer } from '../state/viewer.svelte';

interface Parts {
  setup: Setup;
  runner: Runner;
  viewer: Viewer;
  jobs: Jobs;
  notices: Notices;
}

interface CaptureChoice {
  page: { address: string } | { fileId: string };
  /** What the user knows the page by. */
  name: string;
  /** Whether recording begins as the page loads, or waits for Record. */
  fromLoad: boolean;
  limits: RecordingLimits;
}

/** A web page that is open to be recorded. What it did becomes the program that Run replays. */
export class Capture {
  choice = $state.raw<CaptureChoice>();
  /** Absent while no page is open. */
  status = $state.raw<CaptureStatus>();
  #page?: PageCapture;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async open(choice: CaptureChoice): Promise<void> {
    const { setup, runner, viewer, jobs, notices } = this.#parts;
    jobs.cancel();
    this.choice = choice;
    this.status = { phase: 'loading', usesWebGpu: false, launches: 0, bytes: 0 };
    const captured = await notices.attempt('capture', async () => {
      const { capturePage } = await import('../../host/capture');
      this.#page = capturePage({
        page: choice.page,
        record: choice.fromLoad ? choice.limits : undefined,
        onStatus: (status) => (this.status &&= status),
      });
      return this.#page.result.catch((error) => {
        if (!(error instanceof Failure && error.kind === 'cancelled')) throw error;
      });
    });
    this.status = this.#page = undefined;
    if (!captured) return;
    const before = viewer.entry;
    setup.chooseProgram(captured);
    await runner.runForm();
    if (viewer.entry !== before || jobs.busy) return;
    // The replay failed or was cancelled.
    const { unreplayedProfile } = await import('../../host/capture');
    viewer.add(unreplayedProfile(captured), { unreplayed: true });
  }

  async record(reload: boolean): Promise<void> {
    await this.#parts.notices.attempt('capture', async () => this.#page?.record(this.choice!.limits, reload));
  }

  stop(): void {
    this.#page?.stop();
  }

  cancel(): void {
    this.#page?.cancel();
  }
}
