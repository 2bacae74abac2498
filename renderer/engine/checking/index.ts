/** The checked run: of every launch of a program, or of the chain that a profile describes. */
import { isError, type Fault } from '../../../core/profile/faults';
import { countOf, formatNs } from '../../../core/profile/format';
import { sameBlock, type BlockRef } from '../../../core/profile/launch';
import type { Note, Profile } from '../../../core/profile/profile';
import { measuring, type Measure, type RunRequest } from '../../../core/profile/request';
import { launchesOf } from '../../../core/profile/survey';
import { findLaunch, launchPositions, replayableLaunches } from '../../../core/program/launches';
import { PreparedChain } from '../chain';
import { optional, phase, type Job } from '../job';
import { surveyRequest, type SurveyedProgram } from '../survey';
import { record } from '../recording';
import { isAccess } from '../../../core/profile/sites';
import { ProgramChecker } from './checker';
import { streamRaces } from './streams';

const LABEL = 'Checking for errors';
/** Roughly how many times as long as a plain launch its checked run takes, and what each launch costs besides. */
const SLOWDOWN = { hardware: 60, software: 30 };
const LAUNCH_NS = 1e7;
/** Roughly how long the checked form takes to compile, for each place that touches memory. */
const SITE_NS = { hardware: 1e7, software: 4e7 };
/** A profile's launch is checked unasked where that should take no longer than this. */
const UNASKED_NS = 1.5e9;
/** A checked launch may stay silent for this many times its estimate before it counts as hung. */
const PATIENCE = 20;
const TRACED_FAULTS = 4;

interface LaunchSpan {
  /** Launches from here up to `first` are only followed, to learn what they write. */
  from: number;
  first: number;
  end: number;
  force?: boolean;
}

/** Gives the way to estimate how long checking a span of the launches takes. */
function estimator({ profile, loaded }: SurveyedProgram): (first: number, end: number) => number {
  const slowdown = SLOWDOWN[loaded.device.gpu.report.software ? 'software' : 'hardware'];
  const launches = launchesOf(profile.survey);
  return (first, end) =>
    launches.slice(first, end).reduce((sum, { ns = 0 }) => sum + slowdown * ns + LAUNCH_NS, 0);
}

/** Only memory that was allocated unwritten makes earlier launches matter. */
function needsHistory({ plan }: SurveyedProgram): boolean {
  return plan.program.commands.some(({ kind }) => kind === 'allocate');
}

async function checkSpan(
  job: Job,
  surveyed: SurveyedProgram,
  profile: Profile,
  { from, first, end, force }: LaunchSpan,
  onProgress: (fraction: number) => void,
): Promise<Profile> {
  const { loaded, plan } = surveyed;
  const { program, edited } = plan;
  const { watch } = job.device.gpu;
  const { deadlineMs } = watch;
  const last = Math.min(end, replayableLaunches(program));
  const recorded = profile.traces
    .filter(({ block }) => block === 0)
    .map((trace) => [first + trace.pass, trace] as const);
  const checker = new ProgramChecker(job.device.gpu, program, new Map(recorded));
  const estimateNs = estimator(surveyed);
  watch.deadlineMs = Math.max(deadlineMs, (PATIENCE * estimateNs(from, last)) / 1e6);
  let races: Fault[];
  try {
    for (let launch = from; launch < last; launch++) {
      const ns = estimateNs(launch, launch + 1);
      if (force || ns < job.device.gpu.resetNs) {
        await checker.check(await PreparedChain.prepare(loaded, { first: launch, edited }), launch >= first);
      } else if (launch >= first) {
        checker.skip(
          'A launch was not checked, since that would hold the GPU until Windows resets it. Choose a smaller size, or --force.',
        );
      }
      onProgress((launch + 1 - from) / (last - from));
    }
    checker.followUpTo(last);
    races = await streamRaces(loaded, { first, end: last }, (sentence) => checker.skip(sentence));
  } finally {
    watch.deadlineMs = deadlineMs;
    checker.release();
  }
  if (last < end) {
    checker.skip(
      `The last ${countOf(end - last, 'launch was', 'launches were')} not checked, since the data before them was too much to keep.`,
    );
  }
  const stopped = profile.survey?.output?.stopped;
  if (stopped && first === 0 && end === launchPositions(program).length) {
    checker.skip('The program did not run to its end, so any later launches were not checked.');
  }
  const { faults, checked } = checker.result;
  const notes = checked.leftOut.map((message, at): Note => ({
    id: `not-checked${at > 0 ? `-${at + 1}` : ''}`,
    level: 'warning',
    message,
  }));
  return {
    ...profile,
    faults: [...(profile.faults ?? []), ...faults, ...races],
    checked,
    notes: [...profile.notes, ...notes],
  };
}

/** Checks every launch, or the one that the request names. The profile has the survey, and describes no launch. */
export async function checkRequest(job: Job<Profile>, request: RunRequest): Promise<Profile> {
  const surveyed = await surveyRequest(job, measuring(request, { check: true }));
  const { launch, force } = request.measure;
  const { plan, profile, inspection } = surveyed;
  const { program } = plan;
  const first = launch === undefined ? 0 : findLaunch(program, launch);
  const all = launchPositions(program).length;
  const end = launch === undefined ? all : Math.min(all, first + (plan.chain ?? 1));
  const span = { from: needsHistory(surveyed) ? 0 : first, first, end, force };
  const described = { ...profile, source: plan.edited ?? profile.source, check: inspection.check };
  return checkSpan(job, surveyed, described, span, phase(job, LABEL, 0.2, 1));
}

/** Traces the blocks in which errors first happened, so that each can be drawn. */
async function withFaultyBlocks({ loaded, plan }: SurveyedProgram, profile: Profile): Promise<Profile> {
  const { launch: first = 0, passes, faults = [] } = profile;
  const wanted: BlockRef[] = [];
  for (const { launch, accesses } of faults.toSorted((a, b) => Number(isError(b)) - Number(isError(a)))) {
    const ref = accesses && { pass: launch - first, block: accesses[0]!.block };
    if (ref && ![...profile.traces, ...wanted].some((each) => sameBlock(each, ref))) wanted.push(ref);
  }
  if (wanted.length === 0 || profile.traces.length === 0) return profile;
  const chain = await PreparedChain.prepare(loaded, { first, count: passes.length, edited: plan.edited });
  const [traces, notes] = [[...profile.traces], [...profile.notes]];
  for (const ref of wanted.slice(0, TRACED_FAULTS)) {
    const recorded = await optional(`Block ${ref.block} could not be traced.`, notes, () =>
      record(chain, ref.pass, { blocks: [ref.block] }),
    );
    traces.push(...(recorded?.traces ?? []));
  }
  return { ...profile, traces, notes };
}

/** Checks a profile's own launches, or notes why not. It ends any chain that the caller has prepared. */
export async function checkProfiled(
  job: Job,
  surveyed: SurveyedProgram,
  profile: Profile,
  { check: asked, force }: Measure,
): Promise<Profile> {
  if (asked === false) return profile;
  const { launch: first = 0, passes } = profile;
  const end = first + passes.length;
  const sites = passes.map(
    (_, pass) => profile.traces.find((trace) => trace.pass === pass)?.sites.filter(isAccess).length ?? 0,
  );
  const compileNs =
    SITE_NS[job.device.gpu.report.software ? 'software' : 'hardware'] * sites.reduce((a, b) => a + b, 0);
  const estimateNs = estimator(surveyed);
  const ns = compileNs + estimateNs(first, end);
  if (!asked && ns > UNASKED_NS) {
    const message = `This launch was not checked for errors, since that would take roughly ${formatNs(ns)}. Choose Check now, or give --check.`;
    return { ...profile, notes: [...profile.notes, { id: 'check-offered', level: 'info', message }] };
  }
  const follows =
    needsHistory(surveyed) &&
    (asked ||
      compileNs * Math.min(first + 1, surveyed.plan.program.kernels.length) + estimateNs(0, end) <=
        UNASKED_NS);
  const span = { from: follows ? 0 : first, first, end, force };
  return withFaultyBlocks(
    surveyed,
    await checkSpan(job, surveyed, profile, span, phase(job, LABEL, 0.95, 1)),
  );
}
