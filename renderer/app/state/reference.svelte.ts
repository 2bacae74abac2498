import { asExample } from '../../../core/profile/example';
import type { Profile } from '../../../core/profile/profile';
import type { Source } from '../../../core/profile/source';
import { isProfile } from '../../../core/profile/study';
import type { Startup } from '../../../preload/contract';
import { readBlob } from '../../host/files';
import { openInWorker } from '../../host/open-in-worker';

/** The shipped recordings, by the name of the source that they ran. */
const RECORDINGS: Record<string, string | undefined> = {
  'example-16.cu': 'example-16-cuda.gridfold',
  'example-16.wgsl': 'example-16.gridfold',
  'two-stage.wgsl': 'pi.gridfold',
};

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

const readings = new Map<string, Promise<Profile | undefined>>();

/** Ends once a worker has the file. The picture is whole without a recording, so a failure gives none. */
async function beginReading(file: string): Promise<void> {
  if (readings.has(file)) return;
  const handedOver = Promise.withResolvers<void>();
  const read = async (): Promise<Profile | undefined> => {
    const offered = await window.gridfold.openExample(file);
    const { name, example = name } = offered;
    const opened = openInWorker({ name, blob: await readBlob(offered) });
    handedOver.resolve();
    const document = asExample(await opened, example);
    return isProfile(document) ? document : undefined;
  };
  readings.set(
    file,
    read().catch(() => undefined),
  );
  await Promise.race([handedOver.promise, readings.get(file)]);
}

/** Where the window will open on example 16 in CUDA, its recording is read while the window is built. */
export async function preloadRecording({ file, draft, settings }: Startup): Promise<void> {
  const { parameters, language } = settings;
  const isExample16 = !parameters || (language === 'cuda' && parameters.variant === 'example-16');
  if (isExample16 && !file && !draft) await beginReading(RECORDINGS['example-16.cu']!);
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
    await beginReading(file);
    const recording = await readings.get(file);
    this.#loaded = { ...this.#loaded, [file]: recording };
    this.#loading--;
  }
}
