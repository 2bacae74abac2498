import { test } from '@playwright/test';

/** Adds a row to the table that `npm run bench` ends with. A benchmark reports its figures, and judges none. */
export function report(what: string, figure: string, target = '') {
  test.info().annotations.push({ type: 'figure', description: JSON.stringify([what, figure, target]) });
}
