/** Profiles one launch or chain of a program, by separate runs of it: plain, traced, clocked, counted and checked. */
import type { AskedElement, BlockTrace, ExplainedElement } from '../../core/profile/block-trace';
import { badInput, messageOf } from '../../core/profile/errors';
import { formatNs } from '../../core/profile/format';
import { volume, type BlockRef } from '../../core/profile/launch';
import type { Note, Profile, Timing } from '../../core/profile/profile';
import type { Measure, RunRequest } from '../../core/profile/request';
import { busiestLaunch, findLaunch, launchPositions } from '../../core/program/launches';
import { PreparedChain } from './chain';
import { checkProfiled } from './checking';
import { recordTimeline } from './clocks';
import { readContents } from './contents';
import { compileCounted, countedRun } from './counting';
import { explain } from './explaining';
import { withLinkedLaunches } from './linking';
import { compileTraced, record } from './recording';
import { optional, phase, type Job } from './job';
import { checkExpected, rememberOutputs, type OutputCheck } from './outputs';
import { surveyRequest, type SurveyedProgram } from './survey';
import { checkTimingOptions, timeChain } from './timing';
import { checkBlock, checkThread, tracedRun } from './tracing';

/** An instrumented run may take this many times as long as the plain one. */
const INSTRUMENTED_SLOWDOWN = 4;

/** The chain that a request asks for; none where the program launches nothing. */
export async function chainOf(
  { plan, loaded, profile }: SurveyedProgram,
  { launch }: Measure,
): Promise<PreparedChain | undefined> {
  const { program, chain: count, edited } = plan;
  const usual = (): number | undefined => (count ? 0 : busiestLaunch(program, profile.survey, edited?.name));
  const first = launch === undefined ? usual() : findLaunch(program, launch);
  if (first === undefined) return undefined;
  const chain = await PreparedChain.prepare(loaded, { first, count, edited });
  if (edited && !chain.kernels.some(({ shaderModule }) => shaderModule.source === edited.name)) {
    throw badInput(
      `Launch ${first} does not run ${edited.name}, which is the source that was edited. Pick a launch that does.`,
    );
  }
  return chain;
}

function isWholeProgram({ kernels, loaded }: PreparedChain): boolean {
  return kernels.length === launchPositions(loaded.program).length;
}

/** The program's profile, turned to one of its chains. */
function describing({ plan, profile, inspection }: SurveyedProgram, chain: PreparedChain): Profile {
  const { check, buffers, combination } = inspection;
  const { source: name } = chain.kernels[0]!.shaderModule;
  return {
    ...profile,
    source: plan.edited ?? plan.program.sources.find((source) => source.name === name) ?? profile.source,
    launch: chain.first,
    passes: chain.passes,
    check,
    buffers,
    combination: isWholeProgram(chain) ? combination : undefined,
  };
}

async function plainRun(
  job: Job,
  surveyed: SurveyedProgram,
  chain: PreparedChain,
  measure: Measure,
  budgetMs: number,
): Promise<Profile> {
  const { plan, inspection } = surveyed;
  const profile = describing(surveyed, chain);
  const onProgress = phase(job, 'Timing', 0.2, 0.6, true);
  const { timing, notes } = await timeChain(chain, surveyed.profile.survey, {
    ...measure,
    budgetMs,
    onProgress,
  });
  const expected = await checkExpected(chain);
  const contents = await readContents(chain, plan, measure.timingOnly);
  // The reference and the bytes are those of the whole program.
  const { bytes, cpuNs } = isWholeProgram(chain) ? { ...plan, ...inspection } : ({} as Partial<Timing>);
  const ceilingBytesPerSecond = bytes === undefined ? undefined : await job.device.ceilingBytesPerSecond();
  return {
    ...profile,
    check: expected.check ?? profile.check,
    ...contents,
    timing: { ...timing, bytes, cpuNs, ceilingBytesPerSecond },
    notes: [...profile.notes, ...expected.notes, ...notes],
  };
}

/** The runs that follow the plain one, in order. Each adds its part to the profile. */
function instrumentedRuns(
  job: Job,
  surveyed: SurveyedProgram,
  chain: PreparedChain,
  measure: Measure,
): ((profile: Profile) => Promise<Profile>)[] {
  const { plan } = surveyed;
  let checkOutputs: OutputCheck;
  return [
    async (profile) => {
      // The plain run ends on one whole chain, whose output is still in memory.
      checkOutputs = await rememberOutputs(chain);
      phase(job, 'Tracing', 0.6, 0.7);
      // A form that does not compile fails again in its own run, which says so.
      await Promise.allSettled([compileTraced(chain), compileCounted(chain, profile.timing!)]);
      return tracedRun(chain, plan, profile, checkOutputs, measure);
    },
    async (profile) => {
      if (measure.native) return profile;
      const { timeline, notes } = await recordTimeline(chain, {
        clock: measure.clock,
        plainNs: profile.timing!.kernelNs.median,
        checkOutputs,
        onProgress: phase(job, 'Clocking the blocks', 0.7, 0.93, true),
      });
      phase(job, 'Counting each line', 0.93, 1);
      return { ...profile, timeline, notes: [...profile.notes, ...notes] };
    },
    async (profile) => {
      const counted = await countedRun(chain, profile, !plan.bytesGiven);
      const linked = await optional('The next launch could not be traced.', counted.notes, () =>
        withLinkedLaunches(chain, counted),
      );
      if (!measure.explain) return linked ?? counted;
      phase(job, `Explaining ${measure.explain}`, 0.94, 1);
      const explained = await explain((await chainOf(surveyed, measure))!, measure.explain);
      return { ...(linked ?? counted), explained };
    },
    (profile) => checkProfiled(job, surveyed, profile, measure),
  ];
}

function withNote(profile: Profile, note: Note): Profile {
  return { ...profile, notes: [...profile.notes, note] };
}

export async function runRequest(job: Job<Profile>, request: RunRequest, budgetMs = 1000): Promise<Profile> {
  checkTimingOptions(request.measure);
  const profiler = (own: Job<Profile>, surveyed: SurveyedProgram): Promise<Profile> =>
    profileSurveyed(own, surveyed, request.measure, budgetMs);
  if (request.measure.native) return (await import('./native')).runNatively(job, request, profiler);
  return profiler(job, await surveyRequest(job, request));
}

async function profileSurveyed(
  job: Job<Profile>,
  surveyed: SurveyedProgram,
  measure: Measure,
  budgetMs: number,
): Promise<Profile> {
  const { gpu } = job.device;
  const chain = await chainOf(surveyed, measure);
  if (!chain) return surveyed.profile;
  if (chain.kernels.some(({ blocks }) => volume(blocks) === 0)) {
    const message = `Launch ${chain.first} has no blocks, so there is nothing to profile.`;
    return withNote(
      { ...describing(surveyed, chain), passes: [] },
      { id: 'empty-launch', level: 'info', message },
    );
  }
  if (measure.stages) checkBlock(chain.kernels, measure.stages);
  if (measure.thread) checkThread(chain.kernels, measure.thread);

  const what = `run ${chain.kernels[0]!.shaderModule.source}`;
  const plain = await gpu.checked(what, () => plainRun(job, surveyed, chain, measure, budgetMs));
  if (measure.timingOnly) return plain;
  const plainNs = plain.timing!.kernelNs.median;
  if (!measure.force && plainNs * INSTRUMENTED_SLOWDOWN > gpu.resetNs) {
    const message = `The timeline, stages and checks were left out: their runs can take several times the kernel's ${formatNs(plainNs)}, and Windows resets a GPU that is busy for ${formatNs(gpu.resetNs)}. Choose a smaller size, or --force.`;
    return withNote(plain, { id: 'not-instrumented', level: 'warning', message });
  }

  let profile = plain;
  for (const instrumentedRun of instrumentedRuns(job, surveyed, chain, measure)) {
    job.onPart(profile);
    try {
      profile = await gpu.checked(what, () => instrumentedRun(profile));
    } catch (error) {
      // A check that was asked for must not end as if it had found nothing.
      if (!gpu.cutShort || measure.check || measure.explain) throw error;
      const message = `The profile is incomplete, and the launch was not checked for errors. Its plain run ended, but a later one did not: ${messageOf(error)}`;
      return withNote(profile, { id: 'not-instrumented', level: 'warning', message });
    }
  }
  return profile;
}

async function chainAgain(job: Job, request: RunRequest): Promise<PreparedChain> {
  const chain = await chainOf(
    await surveyRequest({ ...job, onPart: () => undefined }, request),
    request.measure,
  );
  if (!chain) throw badInput('The program launches nothing, so it has no blocks.');
  return chain;
}

export async function explainRequest(
  job: Job,
  request: RunRequest,
  element: AskedElement,
): Promise<ExplainedElement> {
  const chain = await chainAgain(job, request);
  phase(job, 'Explaining', 0.2, 1);
  return explain(chain, element);
}

/** A block that names a thread has that thread's loops recorded whole. */
export async function traceRequest(
  job: Job,
  request: RunRequest,
  blocks: (BlockRef & { thread?: number })[],
): Promise<BlockTrace[]> {
  const chain = await chainAgain(job, request);
  const onProgress = phase(job, 'Tracing', 0.2, 1);
  for (const ref of blocks) checkBlock(chain.kernels, ref);
  const traces: BlockTrace[] = [];
  for (const ref of blocks) {
    traces.push(...(await record(chain, ref.pass, { blocks: [ref.block], focus: ref.thread })).traces);
    onProgress(traces.length / blocks.length);
  }
  return traces;
}
