import { replayOf } from '../../../core/profile/replay';
import { badInput } from '../../../core/profile/errors';
import { sameBlock, type BlockRef } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import type { Device } from './device.svelte';
import type { Focus } from './focus.svelte';
import type { History, HistoryEntry } from './history.svelte';
import type { Jobs } from './jobs.svelte';
import type { Notices } from './notices.svelte';

interface Parts {
  history: History;
  focus: Focus;
  device: Device;
  jobs: Jobs;
  notices: Notices;
}

/** Picked blocks whose traces a profile keeps, beside the first of each pass. */
const KEPT_TRACES = 48;

/** Records the selected block on the GPU when the profile has no trace of it, and likewise an element that is to be explained. */
export class Tracer {
  #controller = $state.raw<AbortController>();
  /** The last block that was tried. It is not tried again until it is picked again, so a failure cannot loop. */
  #tried = $state.raw<{ entry: HistoryEntry; launch?: number; block: BlockRef }>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    $effect(() => {
      const wanted = this.#wanted;
      if (wanted && !this.#controller && !parts.jobs.busy) void this.#trace(wanted, parts.focus.selection);
      const { explaining, profile } = parts.focus;
      if (explaining && profile?.explained?.name !== explaining && !this.#controller && !parts.jobs.busy)
        void this.#explain(explaining);
    });
  }

  get busy(): boolean {
    return this.#controller !== undefined || this.#wanted !== undefined;
  }

  cancel(): void {
    this.#controller?.abort();
  }

  get #wanted(): HistoryEntry | undefined {
    const { history, focus, device } = this.#parts;
    const entry = history.shown;
    if (!entry?.profile?.traces.length || !entry.runOn(device.engine)) return undefined;
    const tried = this.#tried;
    if (
      tried?.entry === entry &&
      tried.launch === entry.profile.launch &&
      sameBlock(tried.block, focus.selection)
    )
      return undefined;
    return entry.profile.traces.some((trace) => sameBlock(trace, focus.selection)) ? undefined : entry;
  }

  async #explain(name: string): Promise<void> {
    const { history, focus, device, notices } = this.#parts;
    const entry = history.shown!;
    const asked = entry.profile!;
    const { signal } = (this.#controller = new AbortController());
    await notices.attempt('explain', async () => {
      const request = entry.runOn(device.engine) && replayOf(asked);
      if (!request) throw badInput(`Run it again on this device, and then ${name} can be explained.`);
      const explained = await device.engine.explain(request, name, { signal });
      entry.gain(asked, (profile) => ({ ...profile, explained }));
    });
    if (focus.explaining === name && focus.profile?.explained?.name !== name) focus.explain('');
    this.#controller = undefined;
  }

  async #trace(entry: HistoryEntry, { pass, block }: BlockRef): Promise<void> {
    const { notices } = this.#parts;
    const { engine, request } = entry.provenance.run!;
    const { signal } = (this.#controller = new AbortController());
    const asked = entry.profile!;
    this.#tried = { entry, launch: asked.launch, block: { pass, block } };
    await notices.attempt('trace', async () => {
      const traces = await engine.trace(replayOf(asked) ?? request, [{ pass, block }], { signal });
      entry.gain(asked, (profile) => ({ ...profile, traces: [...recentTraces(profile), ...traces] }));
    });
    if (signal.aborted) notices.dismiss('trace');
    this.#controller = undefined;
  }
}

function recentTraces({ traces }: Profile): Profile['traces'] {
  return traces.filter(({ block }, index) => block === 0 || index > traces.length - KEPT_TRACES);
}
