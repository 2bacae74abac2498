// Exercise: A bound
// Task: The result looks right. Keep every thread inside the arrays.

const int THREADS = 32;

// Each thread doubles one value.
__global__ void twice(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

void solve(const int *in, int *out, int n) {
  twice<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, out, n);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --set n=100 --buffer in=n:random(1,100) --buffer out=n
void expected(const int *in, int *out, int n) {
  for (int i = 0; i < n; i++) out[i] = 2 * in[i];
}

// Hint: Count the threads that are launched, and the values.
// Hint: A thread whose i is n or more must do nothing.
