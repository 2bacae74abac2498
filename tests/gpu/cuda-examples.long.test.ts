/** The CUDA programs that come with Gridfold. */
import { expect, test } from 'vitest';
import { CUDA_EXAMPLES, cudaOfVariant } from '../../core/cuda/examples';
import { WORKLOADS } from '../../core/workloads/catalogue';
import { outputOf } from './cuda-output';

const sum = (total: number) => `GPU sum ${total}, CPU sum ${total}: OK`;
const KNOWN = {
  'one-thread': sum(1419240),
  chunked: sum(29887816),
  '9-tuned': sum(29887816),
  pi: /GPU pi 3\.14159\d+, CPU pi 3\.14159265358976: OK/,
  multiply: /^(.*99999 of 99999 right: OK\n){4}$/,
  uneven: '0 states differ',
};

test.each(CUDA_EXAMPLES)('$id gives its known result', async ({ id, source }) => {
  expect(await outputOf(source)).toMatch(KNOWN[id] ?? sum(3730780));
});

test('every built-in variant links to its CUDA', () => {
  const unlinked = WORKLOADS.flatMap(({ id, variants }) =>
    variants.filter((variant) => !cudaOfVariant(id, variant.id)),
  );
  expect(unlinked).toEqual([]);
});
