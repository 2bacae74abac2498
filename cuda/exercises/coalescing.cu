// Exercise: Coalescing
// Task: Make neighbouring threads touch neighbouring values.
// Avoid: uncoalesced

const int N = 16384, THREADS = 128, EACH = 32;

// Each thread adds one to 32 values.
__global__ void increment(const int *in, int *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < EACH; k++) {
    int i = thread * EACH + k;
    out[i] = in[i] + 1;
  }
}

void solve(const int *in, int *out) {
  increment<<<N / EACH / THREADS, THREADS>>>(in, out);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --buffer in=16384:random(1,100) --buffer out=16384
void expected(const int *in, int *out) {
  for (int i = 0; i < N; i++) out[i] = in[i] + 1;
}

// Hint: In one turn of the loop, how far apart are the values of threads 0 and 1?
// Hint: Let each turn cover one whole row of the array, with a value for each thread.
