import type { JobOptions, Progress } from '../../engine/engine';

type JobControls = Required<Pick<JobOptions, 'signal' | 'onProgress'>>;

/** The one long task that the toolbar shows and Cancel stops. A new one takes the place of the last. */
export class Jobs {
  progress = $state.raw<Progress>();
  #controller?: AbortController;

  /** Whether times are being measured, when nothing else should use the GPU. */
  get measuring(): boolean {
    return this.progress?.measuring ?? false;
  }

  get busy(): boolean {
    return this.progress !== undefined;
  }

  /** Gives nothing if the job was cancelled or replaced, however the work then ended. */
  async run<Result>(
    label: string,
    work: (controls: JobControls) => Promise<Result>,
  ): Promise<Result | undefined> {
    this.cancel();
    const controller = (this.#controller = new AbortController());
    const { signal } = controller;
    const onProgress = (progress: Progress): void => {
      if (!signal.aborted) this.#advance(progress);
    };
    onProgress({ label, fraction: 0, measuring: false });
    try {
      const result = await work({ signal, onProgress });
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      if (this.#controller === controller) this.#end();
    }
  }

  cancel(): void {
    this.#controller?.abort();
    this.#end();
  }

  #advance(next: Progress): void {
    // Even a moving progress bar is painted by the GPU that is being timed.
    if (next.measuring && this.progress?.measuring && next.label === this.progress.label) return;
    this.progress = next;
  }

  #end(): void {
    this.#controller = undefined;
    this.progress = undefined;
  }
}
