import firstOffset from '../../../shaders/common/first-offset.wgsl?raw';
import limbs from '../../../shaders/common/limbs.wgsl?raw';
import type { Source } from '../../profile/source';
import { blockFold, compose } from '../sources';
import type { Parameter, Variant } from '../workload';

const files = import.meta.glob<string>('../../../shaders/sum-of-squares/*.wgsl', {
  query: '?raw',
  import: 'default',
  eager: true,
});

function file(name: string): string {
  return files[`../../../shaders/sum-of-squares/${name}.wgsl`]!;
}

export interface SumVariant extends Variant {
  /** Where the CPU adds the threads' sums, the bytes in each; elsewhere blocks add to one atomic total. */
  threadSumBytes?: number;
  /** The values that a thread takes in one turn of its loop, or in all where it has no loop. */
  valuesPerIteration: number;
  needsSubgroups?: boolean;
}

export function tunedSource(narrow: boolean, subgroups: boolean): Source {
  const arithmetic = narrow ? [file('narrow'), file('total')] : [file('exact'), limbs];
  return compose('tuned', file('tuned'), ...blockFold(subgroups), ...arithmetic);
}

const ANY_SHAPE: Parameter[] = ['n', 'blocks', 'threads', 'data'];

/** A step of Mark Harris's talk "Optimizing Parallel Reduction in CUDA". The first six need a block a tile. */
function step(number: number, id: string, label: string, description: string): SumVariant {
  const kernel = file(`${number}-${id}`);
  const helpers = [file('load'), file('bindings'), file('total')];
  return {
    id,
    label: `${number}. ${label}`,
    description,
    parameters: number < 7 ? ['n', 'threads', 'data'] : ANY_SHAPE,
    defaults: { n: 2 ** 17, threads: 256 },
    source: compose(id, kernel, ...helpers, ...(kernel.includes('firstOffset') ? [firstOffset] : [])),
    valuesPerIteration: number < 4 ? 1 : 2,
    needsSubgroups: number === 8,
  };
}

export const VARIANTS: SumVariant[] = [
  {
    id: 'single-thread',
    label: 'One thread',
    description: 'One thread sums every square, and leaves the rest of the card idle.',
    parameters: ['n', 'data'],
    defaults: { n: 50_000, blocks: 1, threads: 1 },
    source: compose('single-thread', file('single-thread'), file('bindings')),
    threadSumBytes: 8,
    valuesPerIteration: 1,
  },
  {
    id: 'chunked',
    label: 'Chunked',
    description: 'The threads of one block each sum a run of their own, so neighbours read far apart.',
    parameters: ['n', 'threads', 'data'],
    defaults: { n: 2 ** 20, blocks: 1, threads: 256 },
    source: compose('chunked', file('chunked'), file('bindings')),
    threadSumBytes: 4,
    valuesPerIteration: 1,
  },
  {
    id: 'example-16',
    label: 'Example 16',
    description:
      'Sixteen blocks read adjacent values in a grid-stride loop, fold them in a tree, and add atomically.',
    parameters: ANY_SHAPE,
    defaults: { n: 2 ** 17, blocks: 16, threads: 256 },
    source: compose('example-16', file('example-16'), firstOffset, file('bindings'), file('total')),
    valuesPerIteration: 1,
  },
  step(
    1,
    'interleaved',
    'Interleaved, divergent',
    'A thread for each value fills the card, but the tree scatters its busy threads over every warp.',
  ),
  step(
    2,
    'strided',
    'Interleaved, bank conflicts',
    'The first threads take the pairs, so whole warps rest, but their slots collide in shared-memory banks.',
  ),
  step(
    3,
    'sequential',
    'Sequential addressing',
    'The upper half folds onto the lower half, so neighbouring threads use neighbouring banks.',
  ),
  step(
    4,
    'add-on-load',
    'Add on load',
    'Each thread adds two values as it loads them, which halves the number of blocks.',
  ),
  step(
    5,
    'unrolled-warp',
    'Last warp unrolled',
    'The last six stages are written out; their barriers stay, since WGSL promises no lockstep.',
  ),
  step(
    6,
    'unrolled',
    'Fully unrolled',
    'Every stage is written out for a block size known at compile time, so no loop is left.',
  ),
  step(
    7,
    'many-per-thread',
    'Many values a thread',
    'Each thread sums many values first, so few blocks pay for a tree.',
  ),
  step(8, 'subgroup', 'Subgroup add', 'Each warp adds in registers, and one barrier replaces the tree.'),
  {
    id: 'tuned',
    label: 'Tuned',
    description: 'Each thread keeps four 16-byte loads in flight, and the sum is exact for any input.',
    parameters: ANY_SHAPE,
    defaults: { n: 2 ** 20 },
    source: tunedSource(true, true),
    valuesPerIteration: 16,
  },
];
