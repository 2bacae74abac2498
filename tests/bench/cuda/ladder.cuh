// The host of the ladder's benchmark. lowered.js puts the steps before it, and defines STEPS as a call for each.
#include <stdio.h>
#include <stdlib.h>

const int COUNT = 1 << 24, LAUNCHES = 100;
int *values;
unsigned long long *total;

__global__ void fill(int *to) { to[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x % 10; }
__global__ void copy(const int *from, int *to) {
  int i = blockIdx.x * 1024 + threadIdx.x;
  for (int j = 0; j < 1024; j += 256) to[i + j] = from[i + j];
}

// The least of many rounds, of which the first wake the card.
template <class Launch> void report(const char *name, Launch launch) {
  cudaEvent_t start, end;
  cudaEventCreate(&start), cudaEventCreate(&end);
  float least = 1e9f, ms;
  for (int round = 0; round < 20; round++) {
    cudaMemset(total, 0, sizeof *total);
    cudaEventRecord(start);
    for (int i = 0; i < LAUNCHES; i++) launch();
    cudaEventRecord(end), cudaEventSynchronize(end), cudaEventElapsedTime(&ms, start, end);
    least = min(least, ms);
  }
  unsigned long long sum;
  cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%s %.2f %llu\n", name, least * 1000 / LAUNCHES, sum);
}

void measure(const char *name, void (*kernel)(const int *, int, unsigned long long *), int blocks, int threads) {
  report(name, [&] { kernel<<<blocks, threads>>>(values, COUNT, total); });
}

int main() {
  cudaMalloc(&values, COUNT * sizeof *values), cudaMalloc(&total, sizeof *total);
  fill<<<COUNT / 256, 256>>>(values);
  report("copy-4MB", [] { copy<<<1024, 256>>>(values, values + (1 << 20)); });
  STEPS
}
