/** The window's parts, as a user finds them. */
import type { Page } from '@playwright/test';
import { expect } from './harness';

/** Waits until nothing runs, loads or waits to be drawn. */
export async function idle(page: Page) {
  await page.waitForFunction(
    () => document.querySelector('[data-idle=true]') && !document.querySelector('[aria-busy=true]'),
    undefined,
    { timeout: 150_000 },
  );
}

/** Waits for a resize or a key to reach the views, which takes them a few frames. */
export async function frames(page: Page) {
  for (let frame = 0; frame < 3; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, label: string) =>
  page.getByRole('region', { name: /^(Launch|Parameters)$/ }).getByLabel(label, { exact: true });
export const metric = (page: Page, id: string) => page.locator(`[data-metric=${id}]`);
export const earlierRuns = (page: Page) => region(page, 'Earlier runs').locator('[aria-current]');

/** Chooses a built-in kernel, and types into the fields named by their labels. */
export async function choose(
  page: Page,
  workload: string,
  variant?: string,
  fields: Record<string, string> = {},
) {
  await page.getByRole('combobox', { name: 'Workload' }).selectOption(workload);
  if (variant) await page.getByRole('combobox', { name: 'Variant' }).selectOption(variant);
  for (const [label, text] of Object.entries(fields)) await field(page, label).fill(text);
}

/** Presses Run, and expects the run to end with no error. */
export async function run(page: Page) {
  await button(page, 'Run').click();
  await idle(page);
  await expect(page.getByRole('alert')).toHaveCount(0);
}

/** The setting of a user who has opened everything that the first screen folds away. */
export const opened = Object.fromEntries(
  ['more', 'tips', 'Source', 'Tree', 'Grid', 'Timeline'].map((part) => [part, true]),
);

/** Settings whose first run is short, for tests that are about something else. */
export const QUICK = {
  opened,
  tourDismissed: true,
  parameters: {
    workload: 'sum-of-squares',
    variant: 'example-16',
    n: 4096,
    blocks: 4,
    threads: 64,
    samples: 5,
  },
};

/** Nothing while the GPU process is being replaced. */
export function gpuProcessId(app): Promise<number | undefined> {
  return app.evaluate(({ app }) => app.getAppMetrics().find(({ type }) => type === 'GPU')?.pid);
}
