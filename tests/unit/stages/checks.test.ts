import { expect, test } from 'vitest';
import { bankConflicts, coalescing, divergence } from '../../../core/profile/stages';
import { reduction, transpose } from './simulate';

const costliest = ([line]) => ({ ...line, ratio: line.actual / line.ideal });

test('chunks fetch eight times the sectors that a grid stride does', () => {
  expect(costliest(coalescing(reduction(256)))).toMatchObject({ variable: 'input', ratio: 1 });
  expect(costliest(coalescing(reduction(256, 'sequential', { chunked: true })))).toMatchObject({
    line: 3,
    ratio: 8,
  });
});

test('bank conflicts come from strides, and padding mends them', () => {
  expect(costliest(bankConflicts(reduction(256, 'strided')))).toMatchObject({
    line: 7,
    worst: 8,
    interval: 3,
  });
  expect(costliest(bankConflicts(reduction(256))).ratio).toBe(1);
  expect(costliest(bankConflicts(transpose(32, 0)))).toMatchObject({ line: 3, ratio: 32 });
  expect(costliest(bankConflicts(transpose(32, 1))).ratio).toBe(1);
});

test('divergence counts only the warps that packing the threads would save', () => {
  expect(costliest(divergence(reduction(256, 'divergent')))).toMatchObject({ line: 7, ratio: 47 / 12 });
  expect(costliest(divergence(reduction(256))).ratio).toBe(1);
});
