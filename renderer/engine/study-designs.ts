/** What each kind of study runs, where the request leaves that open. */
import { exampleOfVariant } from '../../core/cuda/examples';
import { badInput } from '../../core/profile/errors';
import type { RunParameters, RunRequest, WorkloadTarget } from '../../core/profile/request';
import {
  bareName,
  type Axis,
  type AxisName,
  type AxisValue,
  type StudyKind,
  type StudyPoint,
  type StudyRequest,
} from '../../core/profile/study';
import { findVariant, findWorkload } from '../../core/workloads/catalogue';
import { referenceOf, singlePrecisionLoop } from '../../core/workloads/pi/reference';
import type { Capabilities } from '../../core/workloads/plan';
import { variantName, type Workload } from '../../core/workloads/workload';

export interface Design {
  title: string;
  base: RunRequest;
  axes: Axis[];
  /** The time that each point may take for its samples. */
  budgetMs: number;
  /** What this kind of study adds to a point. */
  annotate?(point: RunParameters): Partial<StudyPoint>;
}

function powersOfTwo(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => 2 ** (from + index * step));
}

/** The request's own values for an axis, or else the usual ones. */
function axisOf({ axes }: StudyRequest, name: AxisName, usual: AxisValue[]): Axis {
  return axes.find((axis) => axis.name === name) ?? { name, values: usual };
}

function refuseOtherAxes({ kind, axes }: StudyRequest, allowed: AxisName[]): void {
  const other = axes.find(({ name }) => !allowed.includes(name));
  if (other)
    throw badInput(
      `A ${kind} study varies only ${allowed.join(' and ')}. Give one ${other.name}, or use a sweep.`,
    );
}

function builtIn({ kind, base: { target } }: StudyRequest): { target: WorkloadTarget; workload: Workload } {
  if (target.kind !== 'workload')
    throw badInput(`A ${kind} study needs a built-in workload. Use a sweep for your own kernel.`);
  return { target, workload: findWorkload(target.workload) };
}

/** A size at which launches differ by more than their fixed cost. A user's own data sets its own. */
function studySize(
  { n, data }: WorkloadTarget,
  { ladder }: Workload,
  device: Capabilities,
): number | undefined {
  return (
    n ??
    (data && data.kind !== 'generator' ? undefined : ladder?.n[device.software ? 'software' : 'hardware'])
  );
}

function sweep({ base, axes }: StudyRequest): Design {
  const { target } = base;
  const subject = target.kind === 'workload' ? target.workload : target.source?.name;
  const over = axes.map(({ name }) => bareName(name)).join(' and ');
  return { title: over ? `${subject} over ${over}` : `${subject}`, base, axes, budgetMs: 500 };
}

function ladder(request: StudyRequest, device: Capabilities): Design {
  const { target, workload } = builtIn(request);
  if (!workload.ladder)
    throw badInput(`The ${workload.id} workload has no ladder. Choose sum-of-squares, pi or multiply.`);
  refuseOtherAxes(request, ['variant']);
  return {
    title: `${workload.id}: the optimisation ladder`,
    base: {
      ...request.base,
      target: { ...target, source: undefined, n: studySize(target, workload, device) },
    },
    axes: [axisOf(request, 'variant', workload.ladder.variants)],
    budgetMs: 500,
    annotate({ variant }) {
      const { label, description } = findVariant(workload, variant);
      const inCuda = request.base.measure.native && exampleOfVariant(workload.id, variant!);
      return {
        step: inCuda ? { label: inCuda.label, change: inCuda.description } : { label, change: description },
      };
    },
  };
}

function precision(request: StudyRequest, device: Capabilities): Design {
  const { target } = builtIn(request);
  if (target.workload !== 'pi') throw badInput('Only pi has a choice of precision.');
  refuseOtherAxes(request, ['n', 'precision']);
  const sizes = target.n === undefined ? powersOfTwo(4, device.software ? 22 : 28, 2) : [target.n];
  const loopErrors = new Map<number, number>();
  return {
    title: 'pi: rounding error against n',
    base: { target, measure: { samples: 5, ...request.base.measure } },
    axes: [axisOf(request, 'n', sizes), axisOf(request, 'precision', ['f32', 'extended'])],
    budgetMs: 100,
    annotate({ n = 1 }) {
      if (!loopErrors.has(n)) loopErrors.set(n, Math.abs(singlePrecisionLoop(n) - referenceOf(n).area));
      return { cpuF32Error: loopErrors.get(n) };
    },
  };
}

function tune(request: StudyRequest, device: Capabilities): Design {
  const { target, workload } = builtIn(request);
  const variant = findVariant(workload, target.variant);
  if (!workload.ladder)
    throw badInput(`The work of ${workload.id} grows with its launch, so no shape is the best.`);
  if (!variant.parameters.includes('blocks')) {
    throw badInput(
      `The ${variant.id} variant sets its own blocks. Sweep its threads, or tune another variant.`,
    );
  }
  refuseOtherAxes(request, ['blocks', 'threads']);
  const blocks = device.software ? powersOfTwo(0, 6) : powersOfTwo(7, 15);
  const threads = (device.software ? powersOfTwo(4, 8) : powersOfTwo(6, 10)).filter(
    (count) => count <= device.maxThreads,
  );
  return {
    title: `${workload.id} · ${variantName(variant)}: blocks × threads`,
    base: { ...request.base, target: { ...target, n: studySize(target, workload, device) } },
    axes: [
      axisOf(request, 'blocks', target.blocks === undefined ? blocks : [target.blocks]),
      axisOf(request, 'threads', target.threads === undefined ? threads : [target.threads]),
    ],
    budgetMs: 200,
  };
}

export const DESIGNS: Record<StudyKind, (request: StudyRequest, device: Capabilities) => Design> = {
  sweep,
  ladder,
  precision,
  tune,
};
