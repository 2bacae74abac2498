/** Reads the recordings that stand in for a card's times, each once. */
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

const readings = new Map<string, Promise<Profile | undefined>>();

/** Ends once a worker has the file. The picture is whole without a recording, so a failure gives none. */
async function beginReading(file: string): Promise<void> {
  if (readings.has(file)) return;
  const handedOver = Promise.withResolvers<undefined>();
  const read = async (): Promise<Profile | undefined> => {
    const offered = await window.gridfold.openExample(file);
    const { name, example = name } = offered;
    const opened = openInWorker({ name, blob: await readBlob(offered) });
    handedOver.resolve(undefined);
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

export async function readRecording(file: string): Promise<Profile | undefined> {
  await beginReading(file);
  return readings.get(file);
}
