/** Reads the recordings that stand in for a card's times, each once. */
import { entryOf } from '../../../core/profile/collections';
import { asExample } from '../../../core/profile/example';
import type { Profile } from '../../../core/profile/profile';
import { isProfile } from '../../../core/profile/study';
import type { Startup } from '../../../preload/contract';
import { readBlob } from '../../host/files';
import { openInWorker } from '../../host/open-in-worker';

/** The shipped recordings, by the name of the source that they ran. */
export const RECORDINGS: Record<string, string | undefined> = {
  'example-16.cu': 'example-16-cuda.gridfold',
  'example-16.wgsl': 'example-16.gridfold',
  'two-stage.wgsl': 'pi.gridfold',
};

/** A file that a worker has, and what will come of it. */
interface Reading {
  profile: Promise<Profile | undefined>;
}

const readings = new Map<string, Promise<Reading | undefined>>();

async function handToWorker(file: string): Promise<Reading> {
  const offered = await window.gridfold.openExample(file);
  const { name, example = name } = offered;
  const profile = openInWorker({ name, blob: await readBlob(offered) })
    .then((opened) => asExample(opened, example))
    .then((document) => (isProfile(document) ? document : undefined));
  return { profile: profile.catch(() => undefined) };
}

/** The picture is whole without a recording, so a failure gives none. */
function beginReading(file: string): Promise<Reading | undefined> {
  return entryOf(readings, file, () => handToWorker(file).catch(() => undefined));
}

/** Where the window will open on example 16 in CUDA, its recording is read while the window is built. */
export async function preloadRecording({ file, draft, settings }: Startup): Promise<void> {
  const { parameters, language } = settings;
  const isExample16 = !parameters || (language === 'cuda' && parameters.variant === 'example-16');
  if (isExample16 && !file && !draft) await beginReading(RECORDINGS['example-16.cu']!);
}

export async function readRecording(file: string): Promise<Profile | undefined> {
  return (await beginReading(file))?.profile;
}
