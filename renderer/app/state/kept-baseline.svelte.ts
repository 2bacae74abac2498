import { createStore, del, get, set } from 'idb-keyval';
import { messageOf } from '../../../core/profile/errors';
import type { Profile } from '../../../core/profile/profile';
import { openInWorker } from '../../host/open-in-worker';
import { HistoryEntry, type History } from './history.svelte';
import type { Notices } from './notices.svelte';

const KEY = 'baseline';

/** Keeps the pinned run between starts, as a `.gridfold` file, which every later release can open. */
export class KeptBaseline {
  readonly #store = createStore('gridfold-pinned', 'files');
  /** What the store holds, or was last asked to. */
  #kept = $state.raw<Profile>();
  #pending = $state(0);
  readonly #history: History;

  /** `isStill` says that no run is changing the pinned one, or would be disturbed. */
  constructor(history: History, notices: Notices, isStill: () => boolean) {
    this.#history = history;
    const attempt = async (failure: string, work: () => Promise<void>): Promise<void> => {
      this.#pending++;
      await work().catch((error) =>
        notices.post({ id: KEY, level: 'warning', message: `${failure} ${messageOf(error)}` }),
      );
      this.#pending--;
    };
    void attempt('The pinned baseline could not be read.', () => this.#restore());
    $effect(() => {
      if (this.#pending === 0 && this.#isStale && isStill())
        void attempt('The baseline will be forgotten when Gridfold ends.', () => this.#keep());
    });
  }

  get busy(): boolean {
    return this.#pending > 0 || this.#isStale;
  }

  get #isStale(): boolean {
    return this.#history.baseline?.profile !== this.#kept;
  }

  async #restore(): Promise<void> {
    const blob = await get<Blob>(KEY, this.#store);
    if (!blob) return;
    const entry = new HistoryEntry(await openInWorker({ name: 'baseline.gridfold', blob }));
    this.#kept = entry.profile;
    this.#history.entries = [...this.#history.entries, entry];
    this.#history.baseline ??= entry;
  }

  async #keep(): Promise<void> {
    const profile = (this.#kept = this.#history.baseline?.profile);
    if (!profile) return del(KEY, this.#store);
    const { saveGridfold } = await import('../../../core/formats/gridfold');
    // A comparison needs no program, whose data can be gigabytes.
    const survey = profile.survey && { ...profile.survey, program: undefined };
    await set(KEY, await saveGridfold({ ...profile, survey }), this.#store);
  }
}
