import { badInput } from '../profile/errors';
import type { WorkloadTarget } from '../profile/request';
import { multiply } from './multiply';
import { pi } from './pi';
import type { Capabilities, ShaderPlan } from './plan';
import { sumOfSquares } from './sum-of-squares';
import { uneven } from './uneven';
import { type Parameter, type Variant, type Workload } from './workload';

export const WORKLOADS: Workload[] = [sumOfSquares, pi, multiply, uneven];

const DEFAULT_VARIANT = 'tuned';

function find<Item extends { id: string }>(items: Item[], id: string, what: string): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (!item)
    throw badInput(`There is no ${what} "${id}". Choose one of: ${items.map((each) => each.id).join(', ')}.`);
  return item;
}

export function findWorkload(id: string): Workload {
  return find(WORKLOADS, id, 'workload');
}

export function findVariant(workload: Workload, id = DEFAULT_VARIANT): Variant {
  return find(workload.variants, id, `${workload.id} variant`);
}

/** A parameter that a variant does not take is refused, unless it only repeats the variant's own value. */
function refuseStrayParameters(target: WorkloadTarget, workload: Workload, variant: Variant): void {
  const own: Partial<Record<Parameter, unknown>> = { ...variant.defaults, precision: 'f32' };
  for (const name of ['blocks', 'threads', 'data', 'precision'] as const) {
    if (target[name] === undefined || target[name] === own[name] || variant.parameters.includes(name))
      continue;
    const takers = workload.variants
      .filter(({ parameters }) => parameters.includes(name))
      .map(({ id }) => id);
    throw badInput(
      takers.length > 0
        ? `The ${variant.id} variant sets its own ${name}. Leave that out, or choose one of: ${takers.join(', ')}.`
        : `The ${workload.id} workload takes no ${name}. Leave that out.`,
    );
  }
}

/** The plan of a built-in kernel, or of an edited copy of one. */
export function planBuiltIn(id: string, target: WorkloadTarget, device: Capabilities): ShaderPlan {
  const workload = findWorkload(id);
  const variant = findVariant(workload, target.variant);
  refuseStrayParameters(target, workload, variant);
  const plan = { ...workload.plan(target, variant, device), variant: variant.id, bytesGiven: true };
  return target.source ? { ...plan, source: target.source, title: `${plan.title} (edited)` } : plan;
}
