// Exercise: A launch that never ran
// Task: Nothing is negated. Get the kernel to run.

// Each thread negates one value.
__global__ void negate(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = -in[i];
}

void solve(const int *in, int *out, int n) {
  negate<<<1, n>>>(in, out, n);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --set n=2000 --buffer in=n:random(1,100) --buffer out=n
void expected(const int *in, int *out, int n) {
  for (int i = 0; i < n; i++) out[i] = -in[i];
}

// Hint: A block may have 1,024 threads at most.
// Hint: Launch blocks of 256 threads, and round their number up.
