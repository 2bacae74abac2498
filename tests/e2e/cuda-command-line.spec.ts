/** A `.cu` file through the real command line: Clang in the sandboxed worker, local headers, and exit statuses. */
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './harness';
import { test } from './terminal';

const PROGRAM = `#include "../common/book.h"
#include <scale.h>
__global__ void multiply(int *values) { values[threadIdx.x] *= SCALE * FACTOR; }
int main(int argc, char **argv) {
  int values[512], *device;
  for (int i = 0; i < 512; i++) values[i] = i + atoi(argv[1]);
  HANDLE(cudaMalloc(&device, sizeof values));
  HANDLE(cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice));
  multiply<<<1, 512>>>(device);
  HANDLE(cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost));
  printf("last %d\\n", values[511]);
  return argc > 2 ? *device : 0;
}`;

test('runs, saves and replays a CUDA program, and says what went wrong with one @long', async ({
  gridfold,
  folder,
}) => {
  test.setTimeout(240_000);
  const files = {
    'chapter/main.cu': PROGRAM,
    'chapter/broken.cu': '#include <thrust/sort.h>\nint main() { thrust::sort(0, 0); }',
    'common/book.h': '#define HANDLE(call) if ((call) != cudaSuccess) return 9',
    'include/scale.h': 'const int SCALE = 2;',
  };
  for (const [path, code] of Object.entries(files)) {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), code);
  }
  const command = 'run chapter/main.cu -I include -D FACTOR=5 --samples 1';

  const first = await gridfold.run(`${command} -o saved.gridfold -- 9`);
  expect(first.status, first.stderr).toBe(0);
  expect(first.stdout).toMatch(/^last 5200\n[^]*multiply/);
  expect(readdirSync(join(folder, '.config'), { recursive: true }).join()).toMatch(/[\da-f]{64}/);

  const replayed = await gridfold.json('run saved.gridfold --restrict default-limits --samples 1');
  expect(replayed.program.launches).toMatchObject([{ kernel: 'multiply', threads: [512, 1, 1] }]);

  const crashed = await gridfold.run(`${command} -- 9 crash`);
  expect(crashed.status).toBe(1);
  expect(crashed.stdout).toMatch(/^last 5200\n/);
  expect(crashed.stdout + crashed.stderr).toContain('The host crashed on line 12');

  const refused = await gridfold.run('run chapter/broken.cu');
  expect(refused.status).toBe(2);
  expect(refused.stderr).toMatch(/broken\.cu:2.*does not support Thrust/);
});
