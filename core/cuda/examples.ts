/** The CUDA programs that come with Gridfold. Each is one file, which nvcc compiles too. */
import type { Source } from '../profile/source';

const FILES = import.meta.glob<string>('../../cuda/{programs,ladder}/*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** A built-in variant that an example is the CUDA of. */
export interface VariantLink {
  workload: string;
  variant: string;
  /** The kernel to profile, where the example has one for each of several variants. */
  launch?: string;
}

export interface CudaExample {
  /** Its source is called `ID.cu`, and the command line knows it as `example:ID.cu`. */
  id: string;
  label: string;
  description: string;
  source: Source;
  variants: VariantLink[];
}

/** The ladder's steps share a `main`, which is put in place so that each can be edited and saved alone. */
function textOf(path: string): string {
  const code = FILES[`../../cuda/${path}`]!;
  return code.replace('#include "main.cuh"\n', () => textOf('ladder/main.cuh'));
}

/** A file's first line describes it. */
function example(path: string, label: string, variants: VariantLink[]): CudaExample {
  const id = path.replace(/^.*\//, '');
  const code = textOf(`${path}.cu`);
  return {
    id,
    label,
    description: /^\/\/ (.*)/.exec(code)![1]!,
    source: { name: `${id}.cu`, code },
    variants,
  };
}

function sum(path: string, label: string, variant: string): CudaExample {
  return example(path, label, [{ workload: 'sum-of-squares', variant }]);
}

export const CUDA_EXAMPLES: CudaExample[] = [
  sum('programs/one-thread', 'One thread', 'single-thread'),
  sum('programs/chunked', 'Chunked', 'chunked'),
  sum('programs/example-16', 'Example 16', 'example-16'),
  example(
    'programs/pi',
    'Pi',
    ['two-stage', 'unrolled-tail', 'tuned'].map((variant) => ({ workload: 'pi', variant })),
  ),
  example('programs/multiply', 'Multiply', [
    { workload: 'multiply', variant: 'single-thread', launch: 'oneThread' },
    { workload: 'multiply', variant: 'single-block', launch: 'oneBlock' },
    { workload: 'multiply', variant: 'grid-stride', launch: 'gridStride' },
    { workload: 'multiply', variant: 'tuned', launch: 'fourAtOnce' },
  ]),
  example('programs/uneven', 'Uneven', [{ workload: 'uneven', variant: 'tuned' }]),
  sum('ladder/1-interleaved', '1. Interleaved, divergent', 'interleaved'),
  sum('ladder/2-strided', '2. Interleaved, bank conflicts', 'strided'),
  sum('ladder/3-sequential', '3. Sequential addressing', 'sequential'),
  sum('ladder/4-add-on-load', '4. Add on load', 'add-on-load'),
  sum('ladder/5-unrolled-warp', '5. Last warp unrolled', 'unrolled-warp'),
  sum('ladder/6-unrolled', '6. Fully unrolled', 'unrolled'),
  sum('ladder/7-many-per-thread', '7. Many values a thread', 'many-per-thread'),
  sum('ladder/8-shuffle', '8. Warp shuffles', 'subgroup'),
  sum('ladder/9-tuned', 'Tuned sum', 'tuned'),
];

/** What a new CUDA program starts as. */
export const CUDA_STARTER: Source = { name: 'program.cu', code: textOf('programs/starter.cu') };

/** The switches with which pi's one file becomes its other variants. */
const PI_DEFINES: Record<string, string> = { 'unrolled-tail': 'UNROLLED_TAIL', tuned: 'STRIPS_A_TURN 8' };

export function exampleOfVariant(workload: string, variant: string): CudaExample | undefined {
  return CUDA_EXAMPLES.find(({ variants }) =>
    variants.some((each) => each.workload === workload && each.variant === variant),
  );
}

/** A built-in variant as CUDA, with the launch to profile where the program has several. */
export function cudaOfVariant(
  workload: string,
  variant: string,
): { source: Source; launch?: string } | undefined {
  for (const { source, variants } of CUDA_EXAMPLES) {
    const link = variants.find((each) => each.workload === workload && each.variant === variant);
    if (!link) continue;
    const define = workload === 'pi' && PI_DEFINES[variant];
    const code = define ? source.code.replace('#ifndef', `#define ${define}\n#ifndef`) : source.code;
    return { source: { ...source, code }, launch: link.launch };
  }
  return undefined;
}
