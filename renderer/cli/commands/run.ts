/** The commands that run one program. */
import type { CommandLine } from '../../../core/options';
import { judgeExercise, readExercise } from '../../../core/profile/exercise';
import { errorsOf } from '../../../core/profile/findings';
import { countOf } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import { measuring, type Recorded, type RunRequest } from '../../../core/profile/request';
import { decodeText } from '../../../core/profile/text';
import { surveyOf } from '../../../core/wgsl/program-survey';
import type { CommandLineJob } from '../../../preload/contract';
import { withEveryBlock } from '../../engine/every-block';
import { capturePage } from '../../host/capture';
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

/** An exercise's report ends in its verdict. A teacher's file says what the exercise is. */
function outcomeOf({ line }: CommandLineJob, { target }: RunRequest, profile: Profile): CommandResult {
  const outcome = profileOutcome(profile, line, { echoed: target.kind === 'cuda' });
  if (target.kind !== 'cuda') return outcome;
  const failure = hostFailure(profile) ?? outcome.failure;
  const { against } = target.kernel ?? {};
  const exercise = (against && readExercise(decodeText(against.bytes))) ?? readExercise(target.source.code);
  if (!exercise) return { ...outcome, failure };
  const verdict = judgeExercise(exercise, profile);
  return {
    ...outcome,
    failure,
    json: { ...outcome.json, exercise: { title: exercise.label, ...verdict } },
    write(page) {
      outcome.write(page);
      page.heading(`Exercise: ${exercise.label}`, exercise.task);
      page.paragraph(verdict.message);
    },
  };
}

export const run: Subcommand = async (job): Promise<CommandResult> => {
  const request = await readRequest(job.line);
  const isJudged =
    request.target.kind === 'cuda' && readExercise(request.target.source.code) && !request.measure.timingOnly;
  const { check = true } = request.measure;
  return outcomeOf(job, request, await profileOf(job, isJudged ? measuring(request, { check }) : request));
};

export const check: Subcommand = async (job): Promise<CommandResult> => {
  const request = await readRequest(job.line);
  const profile = await echoing(job, request, (onPart) =>
    engineFor(job).check(request, { ...optionsFor(job), onPart }),
  );
  const errors = errorsOf(profile).length;
  const outcome = outcomeOf(job, request, profile);
  const found = errors > 0 ? `Wrong: the check found ${countOf(errors, 'error')}.` : undefined;
  return { ...outcome, failure: found ?? hostFailure(profile) ?? outcome.failure };
};

/** A capture may be hard to make again, so it is saved even where this device cannot replay it. */
async function keepUnprofiled(line: CommandLine, { title, program }: Recorded): Promise<void> {
  const notes = program.notes ?? [];
  const profile: Profile = {
    kind: 'profile',
    title,
    origin: 'run',
    survey: surveyOf(program),
    passes: [],
    traces: [],
    notes,
  };
  await writeOutputs({ ...line, outputs: line.outputs.filter(isSavedProfile) }, { document: profile });
}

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
  const profile = await profileOf(job, request).catch(async (error) => {
    await keepUnprofiled(line, recorded);
    throw error;
  });
  return profileOutcome(profile, line);
};
