import { asExample } from '../../../core/profile/example';
import { formatDim } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import { isProfile } from '../../../core/profile/study';
import { readBlob } from '../../host/files';

/** The shipped recordings of built-in kernels, by workload and variant. */
const RECORDINGS: Record<string, string | undefined> = {
  'sum-of-squares example-16': 'example-16.gridfold',
  'pi two-stage': 'pi.gridfold',
};

function recordingOf({ device, parameters }: Profile): string | undefined {
  if (!device?.software || parameters?.source) return undefined;
  return RECORDINGS[`${parameters?.workload} ${parameters?.variant}`];
}

function launchOf({ passes: [first], parameters, launch = 0 }: Profile): string {
  return first ? `${launch}: ${formatDim(first.blocks)}, ${formatDim(first.threads!)}, ${parameters?.n}` : '';
}

async function load(file: string): Promise<Profile | undefined> {
  const { openInWorker } = await import('../../host/open-in-worker');
  const offered = await window.gridfold.openExample(file);
  const { name, example = name } = offered;
  const document = asExample(await openInWorker({ name, blob: await readBlob(offered) }), example);
  return isProfile(document) ? document : undefined;
}

/** A software adapter runs blocks one after another, so the timeline shows how an H100 ran the same launch. */
export class ReferenceRecordings {
  #loaded = $state.raw<Record<string, Profile | undefined>>({});
  #loading = $state(0);

  /** `shown` gives the profile on screen, once loading a file can no longer disturb its measurement. */
  constructor(shown: () => Profile | undefined) {
    $effect(() => {
      const profile = shown();
      const file = profile && recordingOf(profile);
      if (file && !(file in this.#loaded)) void this.#load(file);
    });
  }

  get busy(): boolean {
    return this.#loading > 0;
  }

  /** A profile with the card's times in place of its own. */
  of(profile: Profile | undefined): Profile | undefined {
    const recording = profile && this.#loaded[recordingOf(profile) ?? ''];
    if (!recording || launchOf(recording) !== launchOf(profile)) return undefined;
    const { origin, device, timing, timeline } = recording;
    return { ...profile, origin, device, timing, timeline };
  }

  async #load(file: string): Promise<void> {
    this.#loaded = { ...this.#loaded, [file]: undefined };
    this.#loading++;
    // The picture is whole without it.
    const recording = await load(file).catch(() => undefined);
    this.#loaded = { ...this.#loaded, [file]: recording };
    this.#loading--;
  }
}
