/** Times two kernels interleaved, so that whatever drifts does so for both. */
import { badInput } from '../errors';
import type { Profile, Timing } from '../profile';
import { median, sorted, summarize } from '../statistics';

const ROUNDS = 15;
/** By the sign test, the true ratio lies between the third lowest and third highest of 15 more than 99 times in 100. */
const ROUNDS_SET_ASIDE = 2;
const ROUND = { ns: 5e7, leastSamples: 3, mostSamples: 64 };

/** The bounds of new ÷ old − 1 that the rounds support. */
export interface Interleaving {
  rounds: number;
  low: number;
  high: number;
}

export interface InterleavedRuns {
  /** Each profile's timing has the samples of all its rounds, and the median of their medians. */
  profiles: [before: Profile, after: Profile];
  interleaving: Interleaving;
}

function pooled(profile: Profile, timings: Timing[]): Profile {
  const samplesNs = timings.flatMap((timing) => timing.samplesNs);
  const kernelNs = {
    ...summarize(samplesNs),
    median: median(timings.map((timing) => timing.kernelNs.median)),
  };
  const dropped = timings.reduce((sum, timing) => sum + timing.dropped, 0);
  return { ...profile, timing: { ...profile.timing!, samplesNs, kernelNs, dropped, stoppedBy: 'count' } };
}

/** Takes a first run of each on this device. `retime` times such a run's launches again, with that many samples. */
export async function interleave(
  profiles: InterleavedRuns['profiles'],
  retime: (profile: Profile, samples: number) => Promise<Timing>,
  onProgress?: (fraction: number) => void,
): Promise<InterleavedRuns> {
  const idle = profiles.find(({ timing }) => !timing);
  if (idle) throw badInput(`${idle.title} launches nothing, so it has no time to compare.`);
  const longest = Math.max(...profiles.map(({ timing }) => timing!.kernelNs.median * timing!.batch));
  const samples = Math.min(ROUND.mostSamples, Math.max(ROUND.leastSamples, Math.round(ROUND.ns / longest)));
  const timings: [Timing[], Timing[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    // Neither always goes first.
    for (const side of round % 2 === 0 ? [0, 1] : [1, 0])
      timings[side]!.push(await retime(profiles[side]!, samples));
    onProgress?.((round + 1) / ROUNDS);
  }
  const changes = sorted(
    timings[0].map(({ kernelNs }, round) => timings[1][round]!.kernelNs.median / kernelNs.median - 1),
  );
  return {
    profiles: [pooled(profiles[0], timings[0]), pooled(profiles[1], timings[1])],
    interleaving: {
      rounds: ROUNDS,
      low: changes[ROUNDS_SET_ASIDE]!,
      high: changes.at(-1 - ROUNDS_SET_ASIDE)!,
    },
  };
}
