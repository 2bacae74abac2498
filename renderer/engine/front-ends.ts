/** Turns each kind of request into a plan. */
import { completeRequest } from '../../core/options';
import { badInput, choices, Failure, type Diagnostic } from '../../core/profile/errors';
import type { Profile } from '../../core/profile/profile';
import {
  isCuda,
  type CudaTarget,
  type Measure,
  type ReplayTarget,
  type RunRequest,
  type Target,
  type WgslTarget,
  type WorkloadTarget,
} from '../../core/profile/request';
import type { Source } from '../../core/profile/source';
import type { CallsOnOffer } from '../../core/program/callable';
import { withBlobs } from '../../core/program/contents';
import { findLaunch, launchesIn, sourceOfLaunch } from '../../core/program/launches';
import type { Inspection, Plan } from '../../core/program/plan';
import type { Program } from '../../core/program/program';
import { assemble } from '../../core/workloads/assemble';
import { planBuiltIn } from '../../core/workloads/catalogue';
import { planCustom } from '../../core/workloads/custom/plan';
import type { ShaderPlan } from '../../core/workloads/plan';
import type { Caller } from './cuda/call';
import type { CompileOptions } from './engine';
import { phase, type Job } from './job';
import { refuseLongLaunch } from './pilot';
import { LiveRun } from './program/live';
import { nearestShape } from './study-points';

/** The passes of one shader are one computation, so they are profiled together unless a launch is asked for. */
async function chained(job: Job, { launch }: Measure, shaderPlan: ShaderPlan): Promise<Plan> {
  const plan = assemble(shaderPlan);
  const program = await withBlobs(plan.program, job.latest.program?.blobs);
  return { ...plan, program, chain: launch === undefined ? shaderPlan.passes.length : undefined };
}

function withTunedShape({ device, tuned = [] }: Job, target: WorkloadTarget): ShaderPlan {
  const { workload } = target;
  const plan = planBuiltIn(workload, target, device.capabilities);
  if (target.blocks !== undefined || target.threads !== undefined) return plan;
  const shape = nearestShape(tuned, {
    device: device.gpu.report.name,
    workload,
    variant: plan.variant!,
    n: plan.n ?? 1,
  });
  if (!shape || shape.threads > device.capabilities.maxThreads) return plan;
  const shaped = planBuiltIn(
    workload,
    { ...target, blocks: shape.blocks, threads: shape.threads },
    device.capabilities,
  );
  const message = 'The launch shape is the one that autotuning found best on this device.';
  return { ...shaped, notes: [...shaped.notes, { id: 'tuned-shape', level: 'info', message }] };
}

async function workload(job: Job, { target, measure }: RunRequest<WorkloadTarget>): Promise<Plan> {
  const { device } = job;
  if (target.source) await device.pipelines.module(target.source);
  const plan = withTunedShape(job, target);
  const smaller = (n: number): Plan =>
    assemble(planBuiltIn(target.workload, { ...target, n }, device.capabilities));
  if (!measure.force) await refuseLongLaunch(device, plan, smaller);
  return chained(job, measure, plan);
}

async function wgsl(job: Job, request: RunRequest<WgslTarget>): Promise<Plan> {
  // The compiler knows best what is wrong with a shader, so it speaks before anything else reads one.
  await job.device.pipelines.module(request.target.source);
  return chained(job, request.measure, planCustom(request, job.device.capabilities));
}

/** Clang and the lowering are large, and are loaded only for CUDA. */
function cudaFrontEnd(): Promise<typeof import('./cuda/front-end')> {
  return import('./cuda/front-end');
}

async function hosted(
  job: Job<Profile>,
  { target, measure }: RunRequest<CudaTarget>,
  caller?: Caller,
): Promise<Plan> {
  const { source, headers = [] } = target;
  const { report, watch } = job.device.gpu;
  const live = await LiveRun.start(job.latest, 'cuda', [source, ...headers], {
    force: measure.force,
    thorough: measure.check === true,
  });
  const title = source.name;
  try {
    const { output, notes, faults, callOutput } = await (
      await cudaFrontEnd()
    ).runCuda(target, live, {
      device: report,
      caller,
      checks: measure.check ?? !measure.timingOnly,
      signal: watch.signal,
      deadlineMs: watch.deadlineMs,
      onProgress: (label) => phase(job, label, label === 'Compiling' ? 0 : 0.1, 0.1, label !== 'Compiling'),
      onOutput: (output) =>
        job.onPart({
          kind: 'profile',
          title,
          origin: 'run',
          source,
          survey: { language: 'cuda', commands: [], output },
          passes: [],
          traces: [],
          notes: [],
        }),
    });
    const { survey, notes: cut } = await live.finish();
    const program = Object.assign(live.program, {
      notes: [...notes, ...cut],
      faults: faults.length > 0 ? faults : undefined,
    });
    return { title, program, survey, output, callOutput, notes: [] };
  } finally {
    // The next job must not begin among this one's commands.
    await live.close();
  }
}

/** What `--against` expects. The run that gives it is not shown. */
async function referenceOutput(
  job: Job<Profile>,
  { force }: Measure,
  reference: Caller & { name: string },
): Promise<{ name: string; output: Uint8Array<ArrayBuffer> }> {
  const { name, deviceUnit: target } = reference;
  const quiet = { ...job, onPart: () => undefined };
  const { callOutput, output, program } = await hosted(
    quiet,
    { target, measure: { force } },
    reference,
  ).catch((error) => {
    throw error instanceof Failure && error.kind === 'input'
      ? badInput(`--against: ${error.message}`)
      : error;
  });
  const refused = program.faults?.find(({ id }) => id === 'failed-launch');
  if (callOutput && !refused) return { name, output: callOutput };
  const cause = refused
    ? `A launch of ${refused.kernel} failed: ${refused.reason}.`
    : (output!.stopped ?? output!.stderr.trim());
  throw badInput(
    `${name} gave no results to compare with. ${cause || `It ended with status ${output!.exitCode}.`}`,
  );
}

async function cuda(job: Job<Profile>, request: RunRequest<CudaTarget>): Promise<Plan> {
  const { target, measure } = request;
  const { prepareCall, builder } = await cudaFrontEnd();
  const { signal, deadlineMs } = job.device.gpu.watch;
  phase(job, 'Compiling', 0, 0.1);
  const call = await prepareCall(target, builder(signal, deadlineMs), job.device.capabilities);
  if (!call) return { ...(await hosted(job, request)), printed: target.kernel?.print };
  const expected = call.reference && (await referenceOutput(job, measure, call.reference));
  const plan = await hosted(job, request, call);
  const inspect = (): Promise<Inspection> => call.finish(plan.callOutput, expected, measure.timingOnly);
  return { ...plan, n: target.n, notes: call.notes, inspect };
}

export async function callsOf(source: Source, more?: CompileOptions): Promise<CallsOnOffer | undefined> {
  const { callsIn, builder } = await cudaFrontEnd();
  const { target } = completeRequest({ target: { ...more, kind: 'cuda', source }, measure: {} });
  return callsIn(target as CudaTarget, builder());
}

/** An edited source by the name of the one that it replaces: its own, the launch's, or the only one. None if unchanged. */
function editOf(
  program: Program,
  { target: { source }, measure: { launch } }: RunRequest<ReplayTarget>,
): Source | undefined {
  if (!source || program.sources.some(({ name, code }) => name === source.name && code === source.code))
    return undefined;
  const editable = [...new Set(program.modules.flatMap((module) => (module.map ? [] : [module.source])))];
  if (editable.length === 0)
    throw badInput(
      `The program was not written in WGSL, so ${source.name} cannot take the place of a part of it. Run the edited file itself.`,
    );
  if (editable.includes(source.name)) return source;
  if (launch !== undefined)
    return { ...source, name: sourceOfLaunch(program, launchesIn(program)[findLaunch(program, launch)]!) };
  if (editable.length === 1) return { ...source, name: editable[0]! };
  throw badInput(
    `The program has no source named ${source.name}. ${choices(editable)} Name the launch that should run it, with --launch.`,
  );
}

async function replay(job: Job, request: RunRequest<ReplayTarget>): Promise<Plan> {
  const { title, program: saved, survey, chain, kernel } = request.target;
  // CUDA is lowered within one device's limits.
  const program = saved.deviceIr ? (await cudaFrontEnd()).relower(saved, job.device.gpu.report) : saved;
  const edited = editOf(program, request);
  return {
    title: edited ? `${title.replace(/ \(edited\)$/, '')} (edited)` : title,
    program,
    survey: program === saved ? survey : undefined,
    output: survey?.output,
    chain,
    edited,
    printed: kernel?.print,
    notes: [],
  };
}

type FrontEnd<Of extends Target> = (job: Job<Profile>, request: RunRequest<Of>) => Promise<Plan>;

const FRONT_ENDS: { [Kind in Target['kind']]: FrontEnd<Extract<Target, { kind: Kind }>> } = {
  workload,
  wgsl,
  cuda,
  replay,
};

export function planOf(job: Job<Profile>, request: RunRequest): Promise<Plan> {
  return (FRONT_ENDS[request.target.kind] as FrontEnd<Target>)(job, request);
}

export async function diagnosticsOf(
  { device }: Job,
  source: Source,
  more?: CompileOptions,
): Promise<Diagnostic[]> {
  return isCuda(source)
    ? (await cudaFrontEnd()).cudaDiagnostics({ ...more, source })
    : device.pipelines.diagnostics(source);
}
