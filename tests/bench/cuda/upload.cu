// Uploads 400 MB and reduces it, as many times as the first argument says.
#include <cstdio>
#include <cstdlib>

__global__ void sum(const int *values, int n, unsigned long long *total) {
  __shared__ int partial[256];
  int own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) own += values[i];
  partial[threadIdx.x] = own;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, (unsigned long long)partial[0]);
}

int main(int, char **argv) {
  const int n = 100000000;
  int *host = (int *)malloc(n * sizeof(int)), *values;
  unsigned long long *total, got = 0;
  for (int i = 0; i < n; i++) host[i] = i % 7;
  cudaMalloc(&values, n * sizeof(int));
  cudaMalloc(&total, sizeof got);
  for (int round = atoi(argv[1]); round > 0; round--) {
    cudaMemcpy(values, host, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(total, 0, sizeof got);
    sum<<<2048, 256>>>(values, n, total);
    cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
  }
  return got != 299999995;
}
