import type { WorkloadTarget } from '../profile/request';
import type { Source } from '../profile/source';
import type { Capabilities, ShaderPlan } from './plan';

export type Parameter = 'n' | 'blocks' | 'threads' | 'data' | 'precision';

export interface Variant {
  id: string;
  label: string;
  /** One sentence on what it does; in a ladder, on what it changes from the step before. */
  description: string;
  /** The parameters that it takes. */
  parameters: Parameter[];
  /** Blocks or threads are absent where they are fitted to the size and the device. */
  defaults: { n: number; blocks?: number; threads?: number };
  /** The shader as it runs with default parameters on a device with subgroups. A profile has the one that ran. */
  source: Source;
}

/** A built-in program. To add one, write a module that exports this and list it in `catalogue.ts`. */
export interface Workload {
  id: string;
  label: string;
  description: string;
  /** What `n` counts. */
  sizeLabel: string;
  variants: Variant[];
  /** The variants that lead from the plainest to the fastest, and the size at which to compare them. */
  ladder?: { variants: string[]; n: { hardware: number; software: number } };
  plan(target: WorkloadTarget, variant: Variant, device: Capabilities): ShaderPlan;
}

/** A variant's name in a title: the label by which it was picked, or its id where that says the same. */
export function variantName({ id, label }: Variant): string {
  return label.toLowerCase().replaceAll(' ', '-').startsWith(id) ? id : label;
}
