// Exercise: A plain total
// Task: Keep one block's sum from replacing another's.

const int THREADS = 32;

// Each block adds up its values in a tree, and then adds its sum to the total.
__global__ void sum(const int *values, int *total) {
  __shared__ int partial[THREADS];
  int t = threadIdx.x;
  partial[t] = values[blockIdx.x * THREADS + t];
  __syncthreads();
  for (int offset = THREADS / 2; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
    __syncthreads();
  }
  if (t == 0) *total += partial[0];
}

void solve(const int *values, int *total, int n) {
  sum<<<n / THREADS, THREADS>>>(values, total);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --set n=512 --buffer values=n:random(1,10) --buffer total=1
void expected(const int *values, int *total, int n) {
  for (int i = 0; i < n; i++) *total += values[i];
}

// Hint: A += reads and then writes, and blocks run at the same time.
// Hint: atomicAdd does both as one step.
