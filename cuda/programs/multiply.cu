// c[i] = a[i] * b[i], by one thread, by one block, by a whole grid, and four values at a time.
#include <stdio.h>

const int N = 99999, BLOCKS = 5000, THREADS = 1024;

__global__ void oneThread(const float *a, const float *b, float *c, int n) {
  for (int i = 0; i < n; i++) c[i] = a[i] * b[i];
}

__global__ void oneBlock(const float *a, const float *b, float *c, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] * b[i];
}

__global__ void gridStride(const float *a, const float *b, float *c, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    c[i] = a[i] * b[i];
}

__global__ void fourAtOnce(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    float4 x = ((const float4 *)a)[i], y = ((const float4 *)b)[i];
    ((float4 *)c)[i] = make_float4(x.x * y.x, x.y * y.y, x.z * y.z, x.w * y.w);
  }
  int rest = n / 4 * 4 + i;
  if (rest < n) c[rest] = a[rest] * b[rest];
}

float input[N], output[N], *a, *b, *c;

template <class Kernel> bool run(const char *name, Kernel kernel, int blocks, int threads) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaMemset(c, 0, sizeof output);
  cudaEventRecord(start);
  kernel<<<blocks, threads>>>(a, b, c, N);
  cudaEventRecord(stop);
  cudaMemcpy(output, c, sizeof output, cudaMemcpyDeviceToHost);

  float ms;
  cudaEventElapsedTime(&ms, start, stop);
  int right = 0;
  for (int i = 0; i < N; i++) right += output[i] == input[i] * input[i];
  printf("%-12s %8.3f ms, %d of %d right: %s\n", name, ms, right, N, right == N ? "OK" : "Wrong");
  return right == N;
}

int main() {
  for (int i = 0; i < N; i++) input[i] = i + 1;
  cudaMalloc(&a, sizeof input);
  cudaMalloc(&b, sizeof input);
  cudaMalloc(&c, sizeof output);
  cudaMemcpy(a, input, sizeof input, cudaMemcpyHostToDevice);
  cudaMemcpy(b, input, sizeof input, cudaMemcpyHostToDevice);

  bool ok = run("One thread", oneThread, 1, 1);
  ok &= run("One block", oneBlock, 1, THREADS);
  ok &= run("Grid stride", gridStride, BLOCKS, THREADS);
  ok &= run("Four at once", fourAtOnce, (N + 1023) / 1024, 256);
  return !ok;
}
