/** The whole programs of the differential test, each with what it must print. */
import { KernelGenerator, PRELUDE, WORDS } from './generate';
import { WARP_THREADS, WarpGenerator } from './generate-warps';

const THREADS = 24;

const HARNESS = `
#include <stdio.h>
typedef wide Function(unsigned *, unsigned *);
template <Function f> __global__ void kernel(unsigned *global, wide *hashes) {
  __shared__ unsigned shared[${THREADS}][${WORDS}];
  for (int i = 0; i < ${WORDS}; i++) shared[threadIdx.x][i] = i;
  hashes[threadIdx.x] = f(global + threadIdx.x * ${WORDS}, shared[threadIdx.x]);
}

template <Function f> void compare(int seed) {
  struct Data { wide hashes[${THREADS}]; unsigned words[${THREADS}][${WORDS}]; } host, back, *device;
  for (auto &row : host.words) for (unsigned &word : row) word = rand() % 4 ? rand() * 2654435761u : rand() % 3 - 1;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  kernel<f><<<1, ${THREADS}>>>(device->words[0], device->hashes);
  cudaMemcpy(&back, device, sizeof host, cudaMemcpyDeviceToHost);
  for (int thread = 0; thread < ${THREADS}; thread++) {
    unsigned shared[${WORDS}];
    for (int i = 0; i < ${WORDS}; i++) shared[i] = i;
    host.hashes[thread] = f(host.words[thread], shared);
  }
  printf("%d %s\\n", seed, memcmp(&host, &back, sizeof host) ? "differs" : "agrees");
}
`;

const WARP_HARNESS = `
#include <stdio.h>
typedef unsigned long long wide;
__device__ wide passed(wide *slots, unsigned mask, wide value, unsigned from) {
  slots[threadIdx.x] = value;
  __syncwarp(mask);
  value = slots[from];
  __syncwarp(mask);
  return value;
}

void show(void (*kernel)(wide *)) {
  wide host[${WARP_THREADS}], *device;
  cudaMalloc(&device, sizeof host);
  kernel<<<1, ${WARP_THREADS}>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  for (wide value : host) printf("%llu ", value);
  printf("\\n");
}
`;

const scrambled = (seed: number) => Math.imul(seed, 0x9e37_79b9);

export function threadProgram(seeds: number[]): { code: string; stdout: string } {
  const functions = seeds.map((seed) => {
    const body = new KernelGenerator(scrambled(seed), seed % 3 === 0).body();
    return `BOTH wide f${seed}(unsigned *global, unsigned *shared) ${body}`;
  });
  const main = `int main() { ${seeds.map((seed) => `compare<f${seed}>(${seed});`).join(' ')} }`;
  return {
    code: [PRELUDE, ...functions, HARNESS, main].join('\n'),
    stdout: seeds.map((seed) => `${seed} agrees\n`).join(''),
  };
}

export function warpProgram(seeds: number[]): { code: string; stdout: string } {
  const kernels = seeds.map((seed) => new WarpGenerator(scrambled(seed)).kernel());
  const functions = kernels.map(({ body }, i) => `__global__ void k${seeds[i]}(wide *out) ${body}`);
  const main = `int main() { ${seeds.map((seed) => `show(k${seed});`).join(' ')} }`;
  return {
    code: [WARP_HARNESS, ...functions, main].join('\n'),
    stdout: kernels.map(({ expected }) => `${expected.join(' ')} \n`).join(''),
  };
}
