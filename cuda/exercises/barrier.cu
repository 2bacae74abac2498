// Exercise: A missing barrier
// Task: Make each stage of the tree wait for the one before.

const int N = 128;

// One block adds up its values in a tree.
__global__ void sum(const int *values, int *total) {
  __shared__ int partial[N];
  int t = threadIdx.x;
  partial[t] = values[t];
  __syncthreads();
  for (int offset = N / 2; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
  }
  if (t == 0) *total = partial[0];
}

void solve(const int *values, int *total) {
  sum<<<1, N>>>(values, total);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --buffer values=128:random(1,10) --buffer total=1
void expected(const int *values, int *total) {
  for (int i = 0; i < N; i++) *total += values[i];
}

// Hint: A stage reads what other threads wrote in the stage before.
// Hint: Every thread must reach __syncthreads(), so it goes outside the if.
