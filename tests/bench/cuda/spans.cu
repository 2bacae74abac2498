// Kernels whose spans native.ts takes both ways: by gridfold.cuh, and with -DGRIDFOLD_DISABLE by stamps in their PTX.
#include "../../../cuda/gridfold.cuh"

const int THREADS = 256, N = 1 << 26, SAMPLES = 15;

__global__ void example16(const int *values, unsigned long long *total) {
  GRIDFOLD_BLOCK();
  __shared__ int partial[THREADS];
  int t = threadIdx.x, sum = 0;
  for (int i = blockIdx.x * THREADS + t; i < 131072; i += gridDim.x * THREADS) sum += values[i] * values[i];
  partial[t] = sum;
  __syncthreads();
  for (int offset = THREADS / 2; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, (unsigned long long)partial[0]);
}

// Blocks differ in their work, and within each the last warp has the most.
__global__ void uneven(int *out) {
  GRIDFOLD_BLOCK();
  unsigned state = threadIdx.x + 1;
  for (int turn = 0; turn < 100 * (1 + blockIdx.x % 8) * (1 + threadIdx.x / 32); turn++) state ^= state << 13, state ^= state >> 17;
  if (state == 0) *out = 1;
}

__global__ void memoryWaves(const int *values, int *out) {
  GRIDFOLD_BLOCK();
  int sum = 0;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += gridDim.x * THREADS) sum += values[i];
  if (sum != 0) *out = 1;
}

__global__ void product(const int *a, int *out) {
  GRIDFOLD_BLOCK();
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x, sum = 0;
  for (int k = 0; k < 1024; k++) sum += a[row * 1024 + k] * a[k * 1024 + column];
  if (sum != 0) *out = 1;
}

template <class Launch> void record(const char *path, Launch launch) {
  launch();
  gridfold::Recording recording(path, SAMPLES * 4096);
  for (int sample = 0; sample < SAMPLES; sample++) launch(), cudaDeviceSynchronize();
}

int main() {
  int *values, *out;
  cudaMalloc(&values, N * sizeof(int));
  cudaMalloc(&out, sizeof(unsigned long long));
  cudaMemset(values, 0, N * sizeof(int));
  auto multiply = [&] { product<<<dim3(64, 64), dim3(16, 16)>>>(values, out); };
  // This wakes the card.
  for (int turn = 0; turn < 1000; turn++) multiply();
  record("product.csv", multiply);
  record("example16.csv", [&] { example16<<<16, THREADS>>>(values, (unsigned long long *)out); });
  record("uneven.csv", [&] { uneven<<<3000, THREADS>>>(out); });
  record("memoryWaves.csv", [&] { memoryWaves<<<4096, THREADS>>>(values, out); });
}
