// One block: thread t takes elements t, t + THREADS, t + 2 × THREADS …

alias Element = f32;

override THREADS: u32 = 256;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) t: u32) {
  for (var i = t; i < params.n; i += THREADS) {
    c[i] = a[i] * b[i];
  }
}
