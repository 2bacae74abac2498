// A tiled product of two 2,048 × 2,048 matrices, in blocks of 1,024 threads.
#include <vector>

constexpr int N = 2048, TILE = 32;

__global__ void product(const float *a, const float *b, float *c) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int first = 0; first < N; first += TILE) {
    left[y][x] = a[row * N + first + x];
    right[y][x] = b[(first + y) * N + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * N + column] = sum;
}

int main() {
  std::vector<float> values(N * N);
  for (int i = 0; i < N * N; i++) values[i] = i % 3;
  float *a, *b, *c;
  for (float **matrix : {&a, &b, &c}) {
    cudaMalloc(matrix, N * N * sizeof(float));
    cudaMemcpy(*matrix, values.data(), N * N * sizeof(float), cudaMemcpyHostToDevice);
  }
  product<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, b, c);
  return cudaDeviceSynchronize();
}
