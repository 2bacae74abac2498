/** A CUDA program in the window, from its file to its errors. Each start of the app loads Clang, so there are few. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './harness';
import { button, earlierRuns, field, idle, metric, QUICK, region, run } from './window';
import { editor, marked, problems, saved, type } from './window-editor';

const WINDOW = { settings: QUICK, size: { width: 1280, height: 720 } };

const PROGRAM = `// gridfold: --samples 5
#include <stdio.h>
#include <stdlib.h>
#include "../common/size.h"

__global__ void fill(int *values) { values[threadIdx.x] = SCALE * (threadIdx.x + 1); }

__global__ void fold(int *values) {
  __shared__ int temp[N];
  int t = threadIdx.x;
  temp[t] = values[t];
  __syncthreads();
  for (int offset = N / 2; offset > 0; offset /= 2) {
    if (t < offset) temp[t] += temp[t + offset];
    __syncthreads();
  }
  if (t == 0) values[0] = temp[0];
}

int main(int argc, char **argv) {
  printf("%s, rand %d\\n", argv[1], rand());
  if (argc > 2) for (volatile int spin = 1; spin;) {}
  int *values, sum;
  cudaMalloc(&values, N * sizeof(int));
  fill<<<1, N>>>(values);
  fold<<<1, N>>>(values);
  cudaMemcpy(&sum, values, sizeof sum, cudaMemcpyDeviceToHost);
  printf("sum %d\\n", sum);
}
`;

const output = (page) => region(page, 'Output').getByRole('log');
const pick = (page, kernel: string) =>
  page.getByRole('table', { name: 'Kernels by total time' }).getByRole('button', { name: kernel }).click();

test.slow();

test('a .cu file waits for Run, then shows its output, launches and errors on its own lines', async ({
  launch,
  folder,
}) => {
  for (const name of ['common', 'course']) mkdirSync(join(folder, name));
  saved(folder, 'common/size.h', 'const int N = 8;\n');
  const path = saved(folder, 'course/sum.cu', PROGRAM);
  const { page, menu, questions } = await launch({ ...WINDOW, args: [path] });
  await idle(page);
  await expect(earlierRuns(page)).toHaveCount(0);
  await expect(editor(page).locator('.cm-cuda').first()).toHaveText('__global__');

  await button(page, 'Run').click();
  await idle(page);
  await expect(problems(page)).toContainText(/Line 6, column 59\s+error: .*SCALE/);
  await expect(editor(page).locator('.cm-lintRange-error')).toHaveText('SCALE');
  await field(page, 'Defines').fill('SCALE=2');
  await field(page, 'Arguments').fill('"two words"');
  await field(page, 'rand()').selectOption('msvc');
  await run(page);
  await expect(output(page)).toHaveText(/two words, rand 41\s+sum 72/);
  await expect(metric(page, 'exit')).toContainText('0');
  await expect(problems(page)).toBeHidden();
  expect(await questions()).toHaveLength(1);

  await pick(page, 'fold');
  await expect(region(page, 'Summary')).toContainText('fold · 1 × 8');
  await idle(page);
  await button(page, 'Next stage').click();
  await expect(region(page, 'Tree')).toContainText('temp');
  await expect(marked(page, 'stage')).toContainText('temp[t] += temp[t + offset]');
  await expect(output(page)).toContainText('sum 72');
  await button(page, 'WGSL').click();
  await expect(page.getByRole('textbox', { name: 'WGSL source' })).toBeVisible();
  await button(page, 'WGSL').click();

  saved(folder, 'common/size.h', 'const int N = 4;\n');
  await expect(output(page)).toContainText('sum 20');
  await expect(region(page, 'Summary')).toContainText('fold · 1 × 4');
  await idle(page);
  saved(folder, 'course/sum.cu', PROGRAM.replace('values[threadIdx.x] =', 'values[threadIdx.x + 1] ='));
  await expect(output(page)).toContainText('sum 12');
  await idle(page);

  await expect(region(page, 'Errors').locator('[data-finding=out-of-bounds]')).toHaveCount(0);
  await button(page, 'Check every launch').click();
  const error = region(page, 'Errors').locator('[data-finding=out-of-bounds]');
  await expect(error).toContainText('values[4]');
  await expect(page.locator('[data-coverage]')).toContainText('2 launches');
  await expect(metric(page, 'exit')).toContainText(/but \d errors?/);
  await error.getByRole('button', { name: 'Show me' }).click();
  await expect(region(page, 'Summary')).toContainText('fill · 1 × 4');
  await expect(region(page, 'Tree')).toContainText(/thread 3 writes.*values\[4\] is past the end/s);
  await expect(marked(page, 'error').first()).toContainText('threadIdx.x + 1');
  await idle(page);

  await field(page, 'Arguments').fill('looping for ever');
  await button(page, 'Run').click();
  await expect(output(page)).toContainText('looping, rand');
  await button(page, 'Cancel').click();
  await expect(output(page)).toContainText(/looping, rand 41\s+It was stopped/);

  await type(page, 'End', '// mine');
  await menu('save-kernel');
  await expect.poll(() => readFileSync(path, 'utf8')).toMatch(/\/\/ mine$/);
  expect(await questions()).toHaveLength(1);
});

test('a built-in kernel opens as CUDA @long', async ({ launch }) => {
  const { page } = await launch(WINDOW);
  await idle(page);
  const [sum] = /(?<=GPU )[\d,]+/.exec(await metric(page, 'result').innerText())!;
  await button(page, 'CUDA').click();
  await idle(page);
  await expect(output(page)).toContainText(`GPU sum ${sum.replaceAll(',', '')},`);
  await button(page, 'Edit a copy').click();
  await expect(editor(page)).toContainText('N = 4096, BLOCKS = 4, THREADS = 64;');
  await run(page);
  await expect(output(page)).toContainText(`GPU sum ${sum.replaceAll(',', '')},`);
  await expect(metric(page, 'kernel')).toContainText('on WebGPU');
});
