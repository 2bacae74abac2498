/** The commands that run one program. */
import { judgeExercise, readExercise, type Exercise, type Judgement } from '../../../core/profile/exercise';
import { errorsOf } from '../../../core/profile/findings';
import { countOf } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import { measuring, type RunRequest } from '../../../core/profile/request';
import { decodeText } from '../../../core/profile/text';
import type { CommandLineJob } from '../../../preload/contract';
import { withEveryBlock } from '../../engine/every-block';
import { capturePage, unreplayedProfile } from '../../host/capture';
import type { CommandResult, Subcommand } from '../command';
import { engineFor, optionsFor } from '../engine';
import { writeOutputs } from '../outputs';
import { readRequest, replayRequestOf } from '../inputs';
import { profileOutcome } from '../report/profile';
import { HostEcho } from '../streams';

const isSavedProfile = (path: string): boolean => /\.gridfold$/i.test(path);

/** Runs a job, and prints a CUDA program's output as it comes. */
async function echoing(
  { line }: CommandLineJob,
  request: RunRequest,
  job: (onPart?: (part: Profile) => void) => Promise<Profile>,
): Promise<Profile> {
  if (request.target.kind !== 'cuda' || line.json) return job();
  const echo = new HostEcho();
  try {
    const profile = await job((part) => echo.print(part.survey?.output));
    echo.print(profile.survey?.output);
    return profile;
  } finally {
    await echo.finish();
  }
}

async function profileOf(job: CommandLineJob, request: RunRequest): Promise<Profile> {
  const [engine, options] = [engineFor(job), optionsFor(job)];
  const profile = await echoing(job, request, (onPart) => engine.run(request, { ...options, onPart }));
  // Opening a saved profile runs nothing, so it must hold its blocks' traces already.
  const saved = job.line.outputs.some(isSavedProfile);
  return saved ? withEveryBlock(engine, profile, options) : profile;
}

function hostFailure({ survey }: Profile): string | undefined {
  const { exitCode, stopped } = survey?.output ?? {};
  if (stopped) return `Wrong: ${stopped}`;
  return exitCode ? `Wrong: the program ended with status ${exitCode}.` : undefined;
}

/** A teacher's file says what the exercise is. */
function exerciseOf({ target }: RunRequest): Exercise | undefined {
  if (target.kind !== 'cuda') return undefined;
  const { against } = target.kernel ?? {};
  return (against && readExercise(decodeText(against.bytes))) ?? readExercise(target.source.code);
}

/** An exercise's report ends in its verdict. */
function outcomeOf(
  { line }: CommandLineJob,
  request: RunRequest,
  profile: Profile,
  verdict?: Judgement,
): CommandResult {
  const isCuda = request.target.kind === 'cuda';
  const report = profileOutcome(profile, line, { echoed: isCuda });
  const outcome = { ...report, failure: (isCuda ? hostFailure(profile) : undefined) ?? report.failure };
  if (!verdict) return outcome;
  const { label, task } = exerciseOf(request)!;
  return {
    ...outcome,
    json: { ...outcome.json, exercise: { title: label, ...verdict } },
    write(page) {
      outcome.write(page);
      page.heading(`Exercise: ${label}`, task);
      page.paragraph(verdict.message);
    },
  };
}

export const run: Subcommand = async (job): Promise<CommandResult> => {
  const request = await readRequest(job.line);
  const exercise = exerciseOf(request);
  const { timingOnly, check = !timingOnly } = request.measure;
  const profile = await profileOf(job, exercise ? measuring(request, { check }) : request);
  return outcomeOf(job, request, profile, exercise && judgeExercise(exercise, profile));
};

export const check: Subcommand = async (job): Promise<CommandResult> => {
  const [request, engine, options] = [await readRequest(job.line), engineFor(job), optionsFor(job)];
  const profile = await echoing(job, request, (onPart) => engine.check(request, { ...options, onPart }));
  const exercise = exerciseOf(request);
  let verdict = exercise && judgeExercise(exercise, profile);
  // Only a profile shows the advice that is to be avoided.
  if (exercise?.avoid.length && verdict?.solved === undefined)
    verdict = judgeExercise(exercise, await engine.run(measuring(request, { check: true }), options));
  const errors = errorsOf(profile).length;
  const outcome = outcomeOf(job, request, profile, verdict);
  const found = errors > 0 ? `Wrong: the check found ${countOf(errors, 'error')}.` : undefined;
  const unsolved = verdict?.solved === false ? 'Wrong: the exercise is not solved.' : undefined;
  return { ...outcome, failure: found ?? hostFailure(profile) ?? outcome.failure ?? unsolved };
};

export const capture: Subcommand = async (job): Promise<CommandResult> => {
  const { line } = job;
  const { target, ...record } = line.capture!;
  const recorded = await capturePage({
    page: { address: target },
    record,
    onStatus: ({ launches }) =>
      void window.gridfold.showProgress({
        label: `Recording: ${countOf(launches, 'launch', 'launches')}`,
        fraction: record.launches ? launches / record.launches : 0,
      }),
  }).result;
  const request = await replayRequestOf(line, recorded);
  let profile: Profile | undefined;
  try {
    profile = await profileOf(job, request);
    return profileOutcome(profile, line);
  } catch (error) {
    // The page may not do the same again, so the recording is kept whatever fails.
    const outputs = line.outputs.filter(isSavedProfile);
    await writeOutputs({ ...line, outputs }, { document: profile ?? unreplayedProfile(recorded) });
    throw error;
  }
};
