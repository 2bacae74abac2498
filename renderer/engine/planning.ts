import { badInput } from '../profile/errors';
import type { DataFile, FileName, RunParameters, RunRequest, TunedShape } from '../profile/request';
import { planBuiltIn } from '../workloads/catalogue';
import { planCustom } from '../workloads/custom/plan';
import type { Plan } from '../workloads/plan';
import type { Session } from './session';

/** A tuned shape serves sizes within this factor of the one it was tuned at. */
const TUNED_REACH = 4;

function nearestShape(
  shapes: TunedShape[],
  device: string,
  request: RunRequest,
  { variant, n = 1 }: Plan,
): TunedShape | undefined {
  const distance = (shape: TunedShape): number => Math.max(shape.n / n, n / shape.n);
  return shapes
    .filter(
      (shape) => shape.device === device && shape.workload === request.workload && shape.variant === variant,
    )
    .filter((shape) => distance(shape) <= TUNED_REACH)
    .sort((a, b) => distance(a) - distance(b))[0];
}

export async function planOf(session: Session, request: RunRequest, tuned: TunedShape[] = []): Promise<Plan> {
  const { capabilities, programs, gpu } = session;
  // The compiler knows best what is wrong with a shader, so it speaks before anything else reads one.
  if (request.source) await programs.module(request.source);
  if (request.workload === undefined) {
    if (!request.source) throw badInput('Name a workload or a .wgsl file to run.');
    return planCustom(request, capabilities);
  }

  const plan = planBuiltIn(request.workload, request, capabilities);
  const open = request.blocks === undefined && request.threads === undefined;
  const shape = open ? nearestShape(tuned, gpu.report.name, request, plan) : undefined;
  if (!shape || shape.threads > capabilities.maxThreads) return plan;
  const { blocks, threads } = shape;
  const shaped = planBuiltIn(request.workload, { ...request, blocks, threads }, capabilities);
  const message = 'The launch shape is the one that autotuning found best on this device.';
  return { ...shaped, notes: [...shaped.notes, { id: 'tuned-shape', level: 'info', message }] };
}

function nameOf({ name, column }: DataFile): FileName {
  return { name, column };
}

/** The request as a profile keeps it. */
export function parametersOf(request: RunRequest, plan: Plan): RunParameters {
  const { data, kernel } = request;
  return {
    ...request,
    variant: plan.variant,
    n: plan.n,
    data: data?.kind === 'file' ? { kind: 'file', file: nameOf(data.file) } : data,
    kernel: kernel && {
      ...kernel,
      buffers: kernel.buffers?.map((each) => ('file' in each ? { ...each, file: nameOf(each.file) } : each)),
      expect: kernel.expect?.map((each) => ({ ...each, file: nameOf(each.file) })),
    },
  };
}
