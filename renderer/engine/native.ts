/** The step that `--native` adds to a CUDA request: after WebGPU, the same program is built with nvcc and timed on the card. */
import { asVariant, cudaTakes, variantInCuda } from './cuda-variants';
import { compareOutputs, differing, type Agreement } from '../../core/native/agreement';
import type { NativeJob, NativeRecord } from '../../core/native/job';
import { entriesOf } from '../../core/native/log';
import { joined, nativeProfile, sameLaunch, withoutTree } from '../../core/native/profile';
import { buildFailure, projectOf } from '../../core/native/project';
import { completeRequest } from '../../core/options';
import { mapDataFiles } from '../../core/options/data-files';
import { badInput, choices, Failure } from '../../core/profile/errors';
import type { Profile } from '../../core/profile/profile';
import { measuring, parametersOf, type CudaTarget, type RunRequest } from '../../core/profile/request';
import { kernelTotals } from '../../core/profile/survey';
import { findVariant, findWorkload, planBuiltIn } from '../../core/workloads/catalogue';
import { prepareCall, type Caller, type PreparedCall } from './cuda/call';
import { builder } from './cuda/compilers';
import { phase, type Job } from './job';
import { callNvcc } from './nvcc';
import { surveyRequest, type SurveyedProgram } from './survey';

type Profiler = (job: Job<Profile>, surveyed: SurveyedProgram) => Promise<Profile>;

interface WebGpuRun extends Pick<NativeRecord, 'callOutput'> {
  profile: Profile;
}

/** WebGPU's run, or why there is none. */
async function onWebGpu(
  job: Job<Profile>,
  request: RunRequest,
  profiler: Profiler,
): Promise<WebGpuRun | Failure> {
  // Which run's launch is shown is known only at the end.
  const quiet: Job<Profile> = {
    ...job,
    onPart: () => undefined,
    onProgress: (progress) => job.onProgress({ ...progress, fraction: progress.fraction / 2 }),
  };
  let surveyed: SurveyedProgram | undefined;
  try {
    surveyed = await surveyRequest(quiet, request);
    return { profile: await profiler(quiet, surveyed), callOutput: surveyed.plan.callOutput };
  } catch (error) {
    const { hung, report } = job.device.gpu;
    // A kernel that still runs on the card would spoil its times.
    if (!(error instanceof Failure) || error.kind === 'cancelled' || (hung && !report.software)) throw error;
    // Once the program has run, bad input is an option's.
    if (surveyed && error.kind === 'input') throw error;
    return error;
  }
}

async function onNvidia(
  job: Job,
  target: CudaTarget,
  caller: Caller | undefined,
  wanted: Pick<NativeJob, 'launch' | 'stamps'>,
): Promise<NativeRecord> {
  const { signal, deadlineMs } = job.device.gpu.watch;
  const { source, units = [], headers = [], cuda } = caller?.unit ?? target;
  const project = projectOf([source, ...units], headers, cuda);
  const record = await callNvcc(
    'runNative',
    {
      ...wanted,
      file: { name: target.source.name, address: target.files },
      project,
      args: cuda?.args ?? [],
      callInput: caller?.input,
      deadlineMs: Number.isFinite(deadlineMs) ? deadlineMs : undefined,
    },
    signal,
  );
  if ('errors' in record) throw buildFailure(project, record.errors);
  const [unusable] = entriesOf(record.log, 'unusable');
  if (unusable) throw new Failure('device', `The NVIDIA card cannot be used: ${unusable.reason}.`);
  return record;
}

/** A call's buffers and verdict. They have no place in WebGPU's memory. */
async function resultsOf(
  job: Job,
  target: CudaTarget,
  call: PreparedCall,
  { callOutput }: NativeRecord,
): Promise<Partial<Profile>> {
  const { reference } = call;
  const output =
    reference && (await onNvidia(job, target, reference, { launch: -1, stamps: false })).callOutput;
  if (reference && !output)
    throw badInput(`${reference.name} did not return on NVIDIA, so there is nothing to compare with.`);
  const { check, buffers } = await call.finish(callOutput, output && { name: reference!.name, output });
  return {
    check: check && { ...check, wrong: undefined },
    buffers: buffers?.map((each) => ({ ...each, address: undefined })),
  };
}

/** A call's results must agree too, within its tolerance. */
async function agreementOf(
  { profile, callOutput: output }: WebGpuRun,
  record: NativeRecord,
  call?: PreparedCall,
): Promise<Agreement> {
  const printed = compareOutputs(profile.survey!.output!, record.output, record.timedOutput);
  if (!printed.agrees || !call || !output || !record.callOutput) return printed;
  const check = await call.compare(record.callOutput, { name: 'WebGPU', output });
  return check?.ok === false ? differing(check.reason ?? '') : printed;
}

async function runCuda(
  job: Job<Profile>,
  request: RunRequest<CudaTarget>,
  profiler: Profiler,
): Promise<Profile> {
  const { target, measure } = request;
  const { source } = target;
  const { signal, deadlineMs } = job.device.gpu.watch;
  const toolkit = await callNvcc('findNvcc', undefined, signal);
  if ('missing' in toolkit) throw new Failure('device', toolkit.missing);
  if (!(await callNvcc('allowNative', { name: source.name, address: target.files }, signal)))
    throw new Failure('cancelled', `${source.name} was not run.`);
  phase(job, 'Compiling', 0, 0.05);
  const call = await prepareCall(target, builder(signal, deadlineMs));
  if (
    call &&
    [...call.callable.arguments, call.callable.result].some((each) => each?.kind.startsWith('tensor'))
  )
    throw badInput(`${call.callable.name} takes tensors, and --native does not link PyTorch.`);

  const webGpu = await onWebGpu(job, request, profiler);
  const refused = webGpu instanceof Failure;
  phase(job, 'Building and running with nvcc', 0.5, 1, true);
  const asked = typeof measure.launch === 'string' ? { kernel: measure.launch, nth: 0 } : measure.launch;
  const launch = (refused ? undefined : sameLaunch(webGpu.profile)) ?? asked;
  const record = await onNvidia(job, target, call, { launch, stamps: !measure.timingOnly });
  const parameters = mapDataFiles(parametersOf(request), ({ name, column }) => ({ name, column }));
  const profile = {
    ...nativeProfile(record, toolkit, { title: source.name, source, parameters }),
    ...(call && (await resultsOf(job, target, call, record))),
  };
  if (!refused) return joined(webGpu.profile, profile, await agreementOf(webGpu, record, call));
  if (asked !== undefined && record.launch === undefined) {
    const kernels = kernelTotals(profile.survey!).map(({ kernel }) => kernel);
    throw badInput(`The program has no launch ${measure.launch}. ${choices(kernels)}`);
  }
  return withoutTree(profile, webGpu.message.split('\n')[0]!);
}

/** A built-in kernel runs as its shipped CUDA program. */
export async function runNatively(
  job: Job<Profile>,
  request: RunRequest,
  profiler: Profiler,
): Promise<Profile> {
  const { target, measure } = request;
  if (target.kind === 'cuda') return runCuda(job, { target, measure }, profiler);
  if (target.kind !== 'workload') throw badInput('--native builds CUDA with nvcc, so it needs a .cu file.');
  const variant = findVariant(findWorkload(target.workload), target.variant);
  const form = { ...parametersOf(request), variant: variant.id };
  // The file's own count of blocks suits only its own size.
  if (target.n && variant.parameters.includes('blocks') && cudaTakes(form, 'blocks')) {
    const card = { ...job.device.capabilities, software: false, subgroups: true };
    form.blocks ??= planBuiltIn(target.workload, target, card).passes[0]!.blocks[0];
  }
  const inCuda = variantInCuda(form);
  if (!inCuda)
    throw badInput(`With these options, ${form.variant} runs only as WGSL, which nvcc cannot build.`);
  return asVariant(
    await runNatively(job, completeRequest(measuring(inCuda, { native: true })), profiler),
    form,
  );
}
