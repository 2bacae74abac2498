// One thread sums every square, and leaves the rest of the card idle.
// gridfold: --rand msvc
#include <stdio.h>
#include <stdlib.h>

const int N = 50000;

__global__ void sumOfSquares(const int *values, int n, int *total) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += values[i] * values[i];
  *total = sum;
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("%s: up to %d threads a block\n", device.name, device.maxThreadsPerBlock);

  static int input[N];
  long long cpuSum = 0;
  int gpuSum = 0;
  for (int i = 0; i < N; i++) {
    input[i] = rand() % 10;
    cpuSum += input[i] * input[i];
  }

  int *values, *total;
  cudaMalloc(&values, sizeof input);
  cudaMalloc(&total, sizeof gpuSum);
  cudaMemcpy(values, input, sizeof input, cudaMemcpyHostToDevice);

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  sumOfSquares<<<1, 1>>>(values, N, total);
  cudaEventRecord(stop);
  cudaMemcpy(&gpuSum, total, sizeof gpuSum, cudaMemcpyDeviceToHost);

  float ms;
  cudaEventElapsedTime(&ms, start, stop);
  printf("%.3f ms, or %.1f MB/s\n", ms, sizeof input / ms / 1e3);
  printf("GPU sum %d, CPU sum %lld: %s\n", gpuSum, cpuSum, gpuSum == cpuSum ? "OK" : "Wrong");
  return gpuSum != cpuSum;
}
