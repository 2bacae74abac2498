/** Keeps a CUDA draft's form in step with its text, by asking the compiler what can be called. */
import { untrack } from 'svelte';
import { withProject } from '../../host/project';
import type { Device } from './device.svelte';
import type { Draft } from './draft.svelte';
import type { Jobs } from './jobs.svelte';
import type { Setup } from './setup.svelte';

/** The first form comes at once. After that the compiler waits for a pause in the typing. */
const PAUSE_MS = 1200;

export function followCalls({ setup, device, jobs }: { setup: Setup; device: Device; jobs: Jobs }): void {
  async function find(draft: Draft, call: string | undefined): Promise<void> {
    const { source } = draft;
    const more = await withProject({ source, cuda: setup.request?.cuda }, draft, false);
    // The chosen function may have been renamed.
    const calls = await device.engine.calls(source, { ...more, kernel: { call } }).catch(async (error) => {
      if (call === undefined) throw error;
      const others = await device.engine.calls(source, more);
      draft.options = { ...draft.options, call: undefined };
      return others;
    });
    if (draft.code === source.code) draft.calls = calls ?? null;
  }

  const call = $derived(setup.editing?.options.call);
  $effect(() => {
    const draft = setup.editing;
    if (draft?.language !== 'cuda' || jobs.busy) return undefined;
    const [name] = [call, draft.code, setup.fields.defines];
    const isAwaited = untrack(() => draft.calls === undefined || (name && name !== draft.calls?.chosen.name));
    // While the text does not compile the form stays as it was, and the editor says why.
    const timer = setTimeout(() => find(draft, name).catch(() => undefined), isAwaited ? 0 : PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
