// Example 16 in CUDA, recorded by gridfold.cuh: the sum of the squares of 131,072 digits, by 16 blocks of 256.
//
//   nvcc -O3 -arch=native cuda/example16.cu -o example16 && ./example16 && gridfold example16.csv
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "gridfold.cuh"

constexpr int N = 131072, BLOCKS = 16, THREADS = 256;

__global__ void sumOfSquares(const int *values, int n, unsigned long long *total) {
  GRIDFOLD_BLOCK();
  __shared__ unsigned partial[THREADS];
  const int t = threadIdx.x;

  unsigned sum = 0;
  for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS) sum += values[i] * values[i];
  partial[t] = sum;
  __syncthreads();

  for (int offset = THREADS / 2; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(3);
}

// rand() % 10 as the Microsoft C runtime gives it from seed 1, which is also Gridfold's default input.
static std::vector<int> digits(int n) {
  std::vector<int> values(n);
  unsigned state = 1;
  for (int &value : values) {
    state = state * 214013 + 2531011;
    value = (state >> 16 & 0x7fff) % 10;
  }
  return values;
}

int main(int argc, char **argv) {
  const std::vector<int> input = digits(N);
  unsigned long long cpuSum = 0, gpuSum = 0, *total;
  for (int value : input) cpuSum += value * value;

  int *values;
  check(cudaMalloc(&values, N * sizeof(int)));
  check(cudaMalloc(&total, sizeof *total));
  check(cudaMemcpy(values, input.data(), N * sizeof(int), cudaMemcpyHostToDevice));
  sumOfSquares<<<BLOCKS, THREADS>>>(values, N, total); // a warm-up, not recorded
  check(cudaMemset(total, 0, sizeof *total));

  gridfold::Recording recording(argc > 1 ? argv[1] : "example16.csv", BLOCKS);
  sumOfSquares<<<BLOCKS, THREADS>>>(values, N, total);

  check(cudaGetLastError());
  check(cudaMemcpy(&gpuSum, total, sizeof gpuSum, cudaMemcpyDeviceToHost));
  std::printf("GPU sum %llu, CPU sum %llu: %s\n", gpuSum, cpuSum, gpuSum == cpuSum ? "OK" : "Wrong");
  return gpuSum == cpuSum ? 0 : 1;
}
