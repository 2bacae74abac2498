/** Requests that run a profile's own program again, with no front end and no host. */
import { launchesIn, sourceOfLaunch } from '../program/launches';
import type { Profile } from './profile';
import { measuring, type Measure, type ReplayTarget, type RunRequest } from './request';

/** Repeats a profile's launches exactly. None where it has no program. */
export function replayOf(
  { title, survey, launch, passes, source, parameters }: Profile,
  measure?: Measure,
): RunRequest<ReplayTarget> | undefined {
  if (!survey?.program) return undefined;
  return {
    target: { kind: 'replay', title, program: survey.program, survey, chain: passes.length, source },
    measure: { launch, force: parameters?.force, ...measure },
  };
}

/** Takes more samples of a timed profile, in the way that its own were taken. */
export function retimingOf(profile: Profile, samples: number): RunRequest {
  const { batch, cache } = profile.timing!;
  return replayOf(profile, { timingOnly: true, samples, batch, cache })!;
}

/**
 * The request for one launch of a profile's program, or for them all. A built-in or WGSL request is repeated, which
 * keeps its check. A CUDA host is not run again.
 */
export function requestFor(first: RunRequest, profile: Profile, launch?: number): RunRequest {
  const { target } = first;
  if (target.kind === 'workload' || target.kind === 'wgsl') return measuring(first, { launch });
  const { clock, cache, samples, batch, force } = first.measure;
  const { title, survey } = profile;
  const program = target.kind === 'replay' ? target.program : survey!.program!;
  const command = launchesIn(program)[launch ?? profile.launch ?? 0];
  const edited =
    target.kind === 'replay' && command && target.source?.name === sourceOfLaunch(program, command);
  return {
    target: { kind: 'replay', title, program, survey, source: edited ? target.source : undefined },
    measure: { launch, clock, cache, samples, batch, force },
  };
}
