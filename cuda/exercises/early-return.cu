// Exercise: An early return
// Task: Let the last block add only slots that were written.

const int THREADS = 64;

// Each block adds up its values in a tree. The last block has fewer values than threads.
__global__ void sum(const int *values, int n, int *total) {
  __shared__ int partial[THREADS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t;
  if (i >= n) return;
  partial[t] = values[i];
  __syncthreads();
  for (int offset = THREADS / 2; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

void solve(const int *values, int *total, int n) {
  sum<<<(n + THREADS - 1) / THREADS, THREADS>>>(values, n, total);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --set n=100 --buffer values=n:random(1,10) --buffer total=1
void expected(const int *values, int *total, int n) {
  for (int i = 0; i < n; i++) *total += values[i];
}

// Hint: The slot of a thread that returns is still added.
// Hint: Keep every thread, and let those past the end store 0.
