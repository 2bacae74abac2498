import { sameBlock, volume } from '../../core/profile/launch';
import type { Profile } from '../../core/profile/profile';
import { replayOf } from '../../core/profile/replay';
import type { Engine, JobOptions } from './engine';

/** Each trace is one more launch and its own log, so a launch is small when it has few blocks and is quick. */
const SMALL = { blocks: 64, ns: 2e9, entries: 2e6 };

/** Adds the traces that a small launch lacks, so that a saved profile can show the stages of any block. */
export async function withEveryBlock(
  engine: Pick<Engine, 'trace'>,
  profile: Profile,
  options?: JobOptions,
): Promise<Profile> {
  const count = profile.passes.reduce((sum, { blocks }) => sum + volume(blocks), 0);
  const [sample] = profile.traces;
  const request = replayOf(profile);
  if (!request || !sample || !profile.timing || count > SMALL.blocks) return profile;
  if (count * profile.timing.kernelNs.median > SMALL.ns || count * sample.log.site.length > SMALL.entries)
    return profile;
  const missing = profile.passes
    .flatMap(({ blocks }, pass) => Array.from({ length: volume(blocks) }, (_, block) => ({ pass, block })))
    .filter((ref) => !profile.traces.some((trace) => sameBlock(trace, ref)));
  if (missing.length === 0) return profile;
  const traces = await engine.trace(request, missing, options);
  return { ...profile, traces: [...profile.traces, ...traces] };
}
