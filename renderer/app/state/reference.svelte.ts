import type { Profile } from '../../../core/profile/profile';
import type { Source } from '../../../core/profile/source';
import { readRecording, RECORDINGS } from './recordings';

/** Whether two profiles are of one text, launched in one way. */
function isSameLaunch(a: Profile, b: Profile): boolean {
  const [first, second] = [a, b].map(({ source, passes: [pass], parameters, launch = 0, survey }) =>
    JSON.stringify([
      launch,
      pass?.blocks,
      pass?.threads,
      ...(survey?.language === 'cuda'
        ? [source?.code, parameters?.cuda?.defines ?? []]
        : [parameters?.variant, parameters?.n, parameters?.source]),
    ]),
  );
  return first === second;
}

function recordingOf({ device, source }: Profile): string | undefined {
  return device?.software ? RECORDINGS[source?.name ?? ''] : undefined;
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
    if (!recording || !isSameLaunch(recording, profile)) return undefined;
    const { origin, device, timing, timeline } = recording;
    return { ...profile, origin, device, timing, timeline };
  }

  /** The recording of this very text, if one is shipped. */
  async ofSource({ name, code }: Source): Promise<Profile | undefined> {
    const file = RECORDINGS[name];
    if (file) await this.#load(file);
    const recording = this.#loaded[file ?? ''];
    return recording?.source?.code === code ? recording : undefined;
  }

  async #load(file: string): Promise<void> {
    this.#loaded = { ...this.#loaded, [file]: undefined };
    this.#loading++;
    const recording = await readRecording(file);
    this.#loaded = { ...this.#loaded, [file]: recording };
    this.#loading--;
  }
}
