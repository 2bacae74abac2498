/** What a CUDA host's allocations and large uploads cost: `npm run bench -- runtime.bench`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../e2e/terminal';
import { report } from './report';

const PROGRAM = `#include <stdio.h>
#include <time.h>
#include <initializer_list>
template <class Work> double seconds(Work work) {
  clock_t start = clock();
  work(), cudaDeviceSynchronize();
  return double(clock() - start) / CLOCKS_PER_SEC;
}
int main() {
  void *device;
  for (int count : {3000, 3000, 30000}) {
    printf("%f ", seconds([&] { for (int i = 0; i < count; i++) cudaMalloc(&device, 64); }));
    cudaDeviceReset();
  }
  const size_t bytes = 400e6;
  char *from = (char *)malloc(bytes), *to = (char *)malloc(bytes);
  memset(from, 1, bytes), memset(to, 2, bytes), cudaMalloc(&device, bytes);
  printf("%f ", seconds([&] { memcpy(to, from, bytes); }));
  for (int round = 0; round < 5; round++)
    printf("%f ", seconds([&] { cudaMemcpy(device, to, bytes, cudaMemcpyHostToDevice); }));
}`;

test('allocations and uploads, by the clock of the host', async ({ gridfold, folder }) => {
  writeFileSync(join(folder, 'costs.cu'), PROGRAM);
  const { program } = await gridfold.json('run costs.cu --timing-only');
  const [, few, many, copy, ...uploads] = program.stdout.trim().split(' ').map(Number);
  report('30,000 allocations', `${(many / few).toFixed(1)}× the time of 3,000`, 'at most 12×');
  const median = uploads.sort((a, b) => a - b)[2];
  report('An upload of 400 MB, in a loop', `${median.toFixed(2)} s, ${(median / copy).toFixed(1)}× a memcpy`);
});
