/** A `solve` with no `main`, and an exercise, as a user meets them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project.js';
import { expect } from './harness';
import { test } from './terminal';
import { button, field, idle, QUICK, region, run } from './window';
import { editor, replace, saved } from './window-editor';

const BARRIER = readFileSync(join(ROOT, 'cuda/exercises/barrier.cu'), 'utf8');
const MEND = ['partial[t + offset];', 'partial[t + offset]; __syncthreads();'] as const;

const SOLVE = `__global__ void fold(const float *input, float *output, int N) {
  __shared__ float partial[32];
  int t = threadIdx.x, i = blockIdx.x * 32 + t;
  partial[t] = i < N ? input[i] : 0;
  __syncthreads();
  for (int offset = 16; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
    __syncthreads();
  }
  if (t == 0) output[blockIdx.x] = partial[0];
}
extern "C" void solve(const float *input, float *output, int N) { fold<<<(N + 31) / 32, 32>>>(input, output, N); }
`;

test('the form is filled for a solve, and an exercise gives hints and stays solved @long', async ({
  launch,
  folder,
}) => {
  test.setTimeout(600_000);
  const { page, drop, menu, configFolder } = await launch({
    settings: { ...QUICK, opened: {} },
    size: { width: 1280, height: 720 },
  });
  await idle(page);
  await drop(saved(folder, 'fold.cu', SOLVE));
  await expect(field(page, 'N')).toHaveAttribute('placeholder', '64', { timeout: 150_000 });
  await expect(region(page, 'Parameters')).toContainText('Gridfold chose the small sizes');
  await run(page);
  await expect(region(page, 'Tree').getByRole('slider')).toBeVisible();
  await expect(region(page, 'Errors')).toHaveCount(0);

  const input = page.getByRole('group', { name: 'Buffer input' });
  await field(page, 'N').fill('96');
  await input.getByLabel('Length').fill('N');
  await expect(input).toContainText('384 bytes');
  await run(page);
  await expect(region(page, 'Summary')).toContainText('3 × 32');
  await field(page, 'Call').selectOption('fold');
  await expect(field(page, 'Threads')).toBeVisible({ timeout: 150_000 });

  await menu('kernel:exercise:barrier');
  const card = region(page, 'Exercise');
  await expect(card).toContainText('Not yet', { timeout: 150_000 });
  await idle(page);
  await expect(region(page, 'Errors').locator('[data-finding=race]').first()).toContainText(
    '__syncthreads()',
  );
  await editor(page).press('ControlOrMeta+End');
  await expect(editor(page)).toContainText('// Hint:');
  await expect(page.getByText('A stage reads')).toHaveCount(0);
  await button(page, 'Show hint 1 of 2').click();
  await expect(card).toContainText('A stage reads');
  await expect(card).not.toContainText('Every thread must');
  await replace(page, ...MEND);
  await run(page);
  await expect(card).toContainText('Solved');
  await expect(region(page, 'Errors')).toHaveCount(0);
  await button(page, 'Examples').click();
  await expect(button(page, 'A missing barrier ✓')).toBeVisible();
  expect(readFileSync(join(configFolder, 'config.json'), 'utf8')).toContain('A missing barrier');
});

test("a teacher grades with check --against, whatever the student's comments say @long", async ({
  gridfold,
  folder,
}) => {
  test.setTimeout(600_000);
  saved(folder, 'solution.cu', BARRIER.replace(...MEND));
  saved(folder, 'right.cu', BARRIER.replace(...MEND).replaceAll('values', 'numbers'));
  saved(
    folder,
    'idle.cu',
    BARRIER.replace(...MEND)
      .replace('*total = partial[0]', 'printf("OK")')
      .replace('random(1,10)', 'zeros'),
  );
  expect(await gridfold.json('check right.cu --against solution.cu')).toMatchObject({
    ok: true,
    exercise: { title: 'A missing barrier', solved: true },
  });
  const { status, stdout, stderr } = await gridfold.run('check idle.cu --against solution.cu');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/total\[0\] is 0, but solution.cu has \d+/)]);
  expect(stdout).toContain('Not yet');
});
