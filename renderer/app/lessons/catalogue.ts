/** Every text that Gridfold can open in the editor, in the groups of the Examples menu. */
import { CUDA_EXAMPLES, CUDA_STARTER } from '../../../core/cuda/examples';
import { EXERCISES } from '../../../core/cuda/exercises';
import { EXAMPLES, STARTER, type ExampleKernel } from '../../../core/workloads/custom/examples';

export interface ShippedText extends ExampleKernel {
  group: 'CUDA Programs' | 'CUDA Ladder' | 'CUDA Exercises' | 'WGSL Kernels';
}

export const STARTERS = { wgsl: STARTER, cuda: CUDA_STARTER };

const LADDER_STEP = /^\d-/;

export const SHIPPED: ShippedText[] = [
  ...CUDA_EXAMPLES.map((example): ShippedText => {
    const group = LADDER_STEP.test(example.id) ? 'CUDA Ladder' : 'CUDA Programs';
    return { ...example, id: example.source.name, group };
  }),
  ...EXERCISES.map(({ id, label, task, source }): ShippedText => {
    return { id: `exercise:${id}`, label, description: task, source, group: 'CUDA Exercises' };
  }),
  ...EXAMPLES.map((example): ShippedText => ({ ...example, group: 'WGSL Kernels' })),
];
