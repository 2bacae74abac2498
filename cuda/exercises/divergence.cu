// Exercise: Divergent warps
// Task: Give the additions to consecutive threads.
// Avoid: divergence

const int N = 256;

// One block adds up its values in a tree of neighbouring pairs.
__global__ void sum(const int *values, int *total) {
  __shared__ int partial[N];
  int t = threadIdx.x;
  partial[t] = values[t];
  __syncthreads();
  for (int stride = 1; stride < N; stride *= 2) {
    if (t % (2 * stride) == 0) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) *total = partial[0];
}

void solve(const int *values, int *total) {
  sum<<<1, N>>>(values, total);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --buffer values=256:random(1,10) --buffer total=1
void expected(const int *values, int *total) {
  for (int i = 0; i < N; i++) *total += values[i];
}

// Hint: A warp takes as long for one working thread as for 32.
// Hint: Fold the upper half onto the lower, so that the threads below the stride work.
