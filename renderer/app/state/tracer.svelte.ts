import { replayOf } from '../../../core/profile/replay';
import type { AskedElement, BlockTrace, ExplainedElement } from '../../../core/profile/block-trace';
import { badInput } from '../../../core/profile/errors';
import { ancestryOf, asFoundBy, extended } from '../../../core/profile/flow/ancestry';
import type { MemoryNode } from '../../../core/profile/flow/node';
import { sameBlock, type BlockRef } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { launchesIn } from '../../../core/program/launches';
import type { Selection } from '../../views/chart';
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

/** Records on the GPU what the profile lacks: the selected block, all the steps of a thread, or what a value came from. */
export class Tracer {
  #controller = $state.raw<AbortController>();
  /** The last block that was tried. It is not tried again until it is picked again, so a failure cannot loop. */
  #tried = $state.raw<{ entry: HistoryEntry; launch?: number; block: Selection }>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    $effect(() => {
      const wanted = this.#wanted;
      const { explaining, following, profile, selection } = parts.focus;
      if (this.#controller || parts.jobs.busy) return;
      if (explaining && profile?.explained?.name !== explaining) void this.#explain(explaining);
      else if (following) void this.#follow(following);
      else if (wanted) void this.#trace(wanted, { pass: selection.pass, block: selection.block });
      else if (this.#wantsSteps) void this.#trace(parts.history.shown!, selection);
    });
  }

  /** Whether the profile on screen can be run again on this device. */
  get canRecord(): boolean {
    const { history, device } = this.#parts;
    return !!history.shown?.profile?.survey?.program && !!history.shown.runOn(device.engine);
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
    if (this.#isTried(focus.selection)) return undefined;
    return entry.profile.traces.some((trace) => sameBlock(trace, focus.selection)) ? undefined : entry;
  }

  get #wantsSteps(): boolean {
    const { inspecting, stepper, selection } = this.#parts.focus;
    const isCut = inspecting === 'thread' && !stepper.place?.node && !!stepper.cutLoops?.size;
    return isCut && this.canRecord && !this.#isTried(selection, selection.thread);
  }

  #isTried(block: BlockRef, thread = this.#tried?.block.thread): boolean {
    const [tried, entry] = [this.#tried, this.#parts.history.shown!];
    return (
      tried?.entry === entry &&
      tried.launch === entry.profile!.launch &&
      sameBlock(tried.block, block) &&
      tried.block.thread === thread
    );
  }

  /** Gives the profile with what was recorded; nothing where that failed, or another is on screen by then. */
  async #recordFor(element: AskedElement): Promise<Profile | undefined> {
    const { focus, device, notices } = this.#parts;
    const asked = focus.profile!;
    const { signal } = (this.#controller = new AbortController());
    let explained: ExplainedElement | undefined;
    await notices.attempt('explain', async () => {
      const name = typeof element === 'string' ? element : element.name;
      if (!this.canRecord) throw badInput(`Run it again on this device, and then ${name} can be explained.`);
      explained = await device.engine.explain(replayOf(asked)!, element, { signal });
    });
    if (signal.aborted) notices.dismiss('explain');
    const { profile } = focus;
    return explained && profile?.survey === asked.survey && profile!.launch === asked.launch
      ? { ...profile!, explained }
      : undefined;
  }

  async #explain(name: string): Promise<void> {
    const { history, focus } = this.#parts;
    const { wrong } = focus.profile!.check ?? {};
    // What is expected is what the whole program leaves, under a name that the kernel may not know.
    const profile = await this.#recordFor(
      wrong?.name === name
        ? {
            name,
            resource: wrong.resource,
            numbers: [{ type: wrong.type, offset: wrong.offset, value: Number(wrong.value) }],
            before: launchesIn(focus.profile!.survey!.program!).length,
          }
        : name,
    );
    if (profile) history.shown!.gain(profile, () => profile);
    const root = focus.explaining === name && profile && ancestryOf(profile).roots.at(-1);
    if (root && !focus.keepsTree) focus.selectThreadOf(root);
    if (focus.explaining === name && !profile) {
      if (focus.keepsTree) focus.explaining = undefined;
      else focus.explain('');
    }
    this.#controller = undefined;
  }

  async #follow(read: MemoryNode): Promise<void> {
    const { focus } = this.#parts;
    const { picked } = focus;
    const element = picked && asFoundBy(picked, read);
    const profile = element && (await this.#recordFor(element));
    if (profile && focus.picked === picked) focus.picked = extended(picked, read, ancestryOf(profile));
    if (focus.following === read) focus.following = undefined;
    this.#controller = undefined;
  }

  /** Where `block` names a thread, that thread's loops are recorded whole. */
  async #trace(entry: HistoryEntry, block: Selection): Promise<void> {
    const { notices } = this.#parts;
    const { engine, request } = entry.provenance.run!;
    const { signal } = (this.#controller = new AbortController());
    const asked = entry.profile!;
    this.#tried = { entry, launch: asked.launch, block };
    await notices.attempt('trace', async () => {
      const [trace] = await engine.trace(replayOf(asked) ?? request, [block], { signal });
      entry.gain(asked, (profile) => ({ ...profile, traces: withTrace(profile, trace!) }));
      // Its steps are numbered anew.
      if (block.thread !== undefined) this.#parts.focus.stepper.place = undefined;
    });
    if (signal.aborted) notices.dismiss('trace');
    this.#controller = undefined;
  }
}

/** It takes the place of its block's earlier one, or else of the block that was picked longest ago. */
function withTrace({ traces }: Profile, trace: BlockTrace): BlockTrace[] {
  const at = traces.findIndex((each) => sameBlock(each, trace));
  if (at >= 0) return traces.with(at, trace);
  return [...traces.filter(({ block }, index) => block === 0 || index > traces.length - KEPT_TRACES), trace];
}
