import { expect, test } from 'vitest';
import { bankConflicts, coalescing, divergence } from '../../../core/profile/stages';
import { reduction, transpose } from './simulate';

test('chunks fetch eight times the sectors that a grid stride does', () => {
  expect(coalescing(reduction(256))[0]).toMatchObject({ variable: 'input', ratio: 1 });
  expect(coalescing(reduction(256, 'sequential', { chunked: true }))[0]).toMatchObject({ line: 3, ratio: 8 });
});

test('bank conflicts come from strides, and padding mends them', () => {
  expect(bankConflicts(reduction(256, 'strided'))[0]).toMatchObject({ line: 7, worst: 8, interval: 3 });
  expect(bankConflicts(reduction(256))[0].ratio).toBe(1);
  expect(bankConflicts(transpose(32, 0))[0]).toMatchObject({ line: 3, ratio: 32 });
  expect(bankConflicts(transpose(32, 1))[0].ratio).toBe(1);
});

test('divergence counts only the warps that packing the threads would save', () => {
  expect(divergence(reduction(256, 'divergent'))[0]).toMatchObject({ line: 7, ratio: 47 / 12 });
  expect(divergence(reduction(256))[0].ratio).toBe(1);
});
