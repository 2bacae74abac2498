/** From the command or an edit to a CUDA program's result: `npm run bench -- cuda-start.bench`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project.js';
import { expect } from '../e2e/harness';
import { test } from '../e2e/terminal';
import { button, idle, QUICK, region } from '../e2e/window';
import { report } from './report';

const EXAMPLE = readFileSync(join(ROOT, 'cuda/programs/example-16.cu'), 'utf8');
const WITH_LIBRARY = `#include <iostream>\n#include <vector>\n${EXAMPLE}`.replace(
  '  return gpuSum',
  '  std::cout << std::vector<int>(input, input + N).size() << " values" << std::endl;\n  return gpuSum',
);

const THOUSAND = `#include <stdio.h>
__global__ void count(int *total) { atomicAdd(total, 1); }
int main() {
  int *total, got;
  cudaMalloc(&total, sizeof got);
  cudaMemset(total, 0, sizeof got);
  for (int i = 0; i < 1000; i++) count<<<1, 32>>>(total);
  cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
  printf("%s\\n", got == 32000 ? "Result: OK" : "Wrong");
}`;

const SOLVE = `__global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}
extern "C" void solve(const float *a, const float *b, float *sum, int n) {
  add<<<(n + 255) / 256, 256>>>(a, b, sum, n);
}`;

const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

test('the command line', async ({ gridfold, folder }) => {
  test.setTimeout(300_000);
  /** The times to the program's own result, and to the end of the command, with its profile and checks. */
  async function time(line: string) {
    const before = performance.now();
    const { child, output, ended } = gridfold.begin(line);
    let resultMs;
    child.stdout.on(
      'data',
      () => (resultMs ??= output.stdout.includes(': OK') ? performance.now() - before : undefined),
    );
    expect((await ended).status, output.stderr).toBe(0);
    return `${seconds(resultMs)}; ${seconds(performance.now() - before)} to the end of the profile`;
  }
  await gridfold.run('run pi --n 1000');
  writeFileSync(join(folder, 'example.cu'), EXAMPLE);
  writeFileSync(join(folder, 'thousand.cu'), THOUSAND);
  report(
    'Example 16 in CUDA, from the command to its result, the first time',
    await time('run example.cu'),
    'under 8 s',
  );
  report('The same, cached', await time('run example.cu'), 'under 3 s');
  await gridfold.run('run thousand.cu');
  report('A thousand small launches, cached', await time('run thousand.cu'), 'under 3 s');
});

test('a call', async ({ gridfold, folder }) => {
  test.setTimeout(300_000);
  writeFileSync(join(folder, 'solve.cu'), SOLVE);
  writeFileSync(
    join(folder, 'sum.bin'),
    Float32Array.from({ length: 2 ** 16 }, (_, i) => i + 1),
  );
  const call = 'solve.cu --n 2^16 --buffer a=n:iota --buffer b=n:ones --buffer sum=n --expect sum=@sum.bin';
  await gridfold.run(`check ${call}`);
  for (const command of ['check', 'run', 'run --timing-only']) {
    const before = performance.now();
    expect(await gridfold.json(`${command} ${call}`)).toMatchObject({ ok: true, result: '65536' });
    report(
      `A cached call on 2^16 floats, from gridfold ${command} to its verdict`,
      seconds(performance.now() - before),
      'under 4 s',
    );
  }
});

test('an edit in the window', async ({ launch, folder }) => {
  test.setTimeout(300_000);
  const { page, drop } = await launch({ settings: QUICK });
  await idle(page);
  const programs = [
    ['plain', 'example 16', EXAMPLE, 'under 2 s'],
    ['library', 'it with <iostream> and <vector>', WITH_LIBRARY, 'under 4 s'],
  ];
  for (const [name, what, code, target] of programs) {
    const path = join(folder, `${name}.cu`);
    const save = (edit: number) =>
      writeFileSync(path, code.replace('GPU sum', `${name} edit ${edit}, GPU sum`));
    const shown = (edit: number) =>
      page.getByText(`${name} edit ${edit}, GPU sum 3730780`).first().waitFor({ timeout: 120_000 });
    save(0);
    await drop(path);
    await expect(region(page, 'Editor')).toContainText(`${name}.cu`);
    await button(page, 'Run').click();
    await shown(0);
    const times = [];
    for (let edit = 1; edit <= 3; edit++) {
      await idle(page);
      const before = performance.now();
      save(edit);
      await shown(edit);
      times.push(performance.now() - before);
    }
    report(
      `From saving an edit of ${what} to its result, the median of 3`,
      seconds(times.sort((a, b) => a - b)[1]),
      target,
    );
    await idle(page);
  }
});
