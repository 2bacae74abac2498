// Exercise: A lost value
// Task: Get all twelve values into the total.

const int N = 12;

// One block of twelve threads adds up its values in a tree.
__global__ void sum(const int *values, int *total) {
  __shared__ int partial[N];
  int t = threadIdx.x;
  partial[t] = values[t];
  __syncthreads();
  for (int offset = N / 2; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
    __syncthreads();
  }
  if (t == 0) *total = partial[0];
}

void solve(const int *values, int *total) {
  sum<<<1, N>>>(values, total);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --buffer values=12:random(1,10) --buffer total=1
void expected(const int *values, int *total) {
  for (int i = 0; i < N; i++) *total += values[i];
}

// Hint: Follow the offsets: 6, 3, 1. Which slot is never added?
// Hint: Start from a power of two, and add only the slots that exist.
