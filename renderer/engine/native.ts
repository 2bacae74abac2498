/** The step that `--native` adds to a CUDA request: after WebGPU, the same program is built with nvcc and timed on the card. */
import { compareOutputs } from '../../core/native/agreement';
import type { NativeJob } from '../../core/native/job';
import { entriesOf } from '../../core/native/log';
import { joined, nativeProfile, sameLaunch, withoutTree } from '../../core/native/profile';
import { buildFailure, projectOf } from '../../core/native/project';
import { mapDataFiles } from '../../core/options/data-files';
import { badInput, choices, Failure } from '../../core/profile/errors';
import type { Profile } from '../../core/profile/profile';
import { parametersOf, type Measure, type RunRequest } from '../../core/profile/request';
import { kernelTotals } from '../../core/profile/survey';
import { phase, type Job } from './job';
import { callNvcc } from './nvcc';
import { surveyRequest, type SurveyedProgram } from './survey';

type Profiler = (job: Job<Profile>, surveyed: SurveyedProgram) => Promise<Profile>;

/** WebGPU's profile, or why it has none. */
async function onWebGpu(
  job: Job<Profile>,
  request: RunRequest,
  profiler: Profiler,
): Promise<Profile | Failure> {
  // Which run's output and launch are shown is known only at the end.
  const quiet: Job<Profile> = {
    ...job,
    onPart: () => undefined,
    onProgress: (progress) => job.onProgress({ ...progress, fraction: progress.fraction / 2 }),
  };
  let surveyed: SurveyedProgram | undefined;
  try {
    surveyed = await surveyRequest(quiet, request);
    return await profiler(quiet, surveyed);
  } catch (error) {
    const { hung, report } = job.device.gpu;
    // A kernel that still runs on the card would spoil its times.
    if (!(error instanceof Failure) || error.kind === 'cancelled' || (hung && !report.software)) throw error;
    // Once the program has run, bad input is an option's.
    if (surveyed && error.kind === 'input') throw error;
    return error;
  }
}

function asked({ launch }: Measure): NativeJob['launch'] {
  return typeof launch === 'string' ? { kernel: launch, nth: 0 } : launch;
}

export async function runNatively(
  job: Job<Profile>,
  request: RunRequest,
  profiler: Profiler,
): Promise<Profile> {
  const { target, measure } = request;
  if (target.kind !== 'cuda') throw badInput('--native builds CUDA with nvcc, so it needs a .cu file.');
  const { signal, deadlineMs } = job.device.gpu.watch;
  const toolkit = await callNvcc('findNvcc', undefined, signal);
  if ('missing' in toolkit) throw new Failure('device', toolkit.missing);
  const { source, units = [], headers = [], cuda } = target;
  const file = { name: source.name, address: target.files };
  if (!(await callNvcc('allowNative', file, signal)))
    throw new Failure('cancelled', `${file.name} was not run.`);

  const webGpu = await onWebGpu(job, request, profiler);
  const refused = webGpu instanceof Failure;
  const project = projectOf([source, ...units], headers, cuda);
  phase(job, 'Building and running with nvcc', 0.5, 1, true);
  const record = await callNvcc(
    'runNative',
    {
      file,
      project,
      args: cuda?.args ?? [],
      launch: (refused ? undefined : sameLaunch(webGpu)) ?? asked(measure),
      stamps: !measure.timingOnly,
      deadlineMs: Number.isFinite(deadlineMs) ? deadlineMs : undefined,
    },
    signal,
  );
  if ('errors' in record) throw buildFailure(project, record.errors);
  const [unusable] = entriesOf(record.log, 'unusable');
  if (unusable) throw new Failure('device', `The ${toolkit.card} cannot be used: ${unusable.reason}.`);

  const parameters = mapDataFiles(parametersOf(request), ({ name, column }) => ({ name, column }));
  const profile = nativeProfile(record, toolkit, { title: source.name, source, parameters });
  if (refused) {
    const kernels = kernelTotals(profile.survey!).map(({ kernel }) => kernel);
    if (measure.launch !== undefined && profile.launch === undefined)
      throw badInput(`The program has no launch ${measure.launch}. ${choices(kernels)}`);
    return withoutTree(profile, webGpu.message.split('\n')[0]!);
  }
  const { agrees, notes } = compareOutputs(webGpu.survey!.output!, record.output, record.timedOutput);
  return joined(webGpu, {
    ...profile,
    native: { ...profile.native, agrees },
    notes: [...notes, ...profile.notes],
  });
}
