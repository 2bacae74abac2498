// Each thread sums its own run of neighbouring values, and the CPU adds the threads' sums.
// At any instant the threads of a warp read a whole run apart, so no two share a cache line.

override THREADS: u32 = 256;

@group(0) @binding(2) var<storage, read_write> sums: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) t: u32) {
  let run = (params.n + THREADS - 1u) / THREADS;
  let end = min((t + 1u) * run, params.n);
  var sum = 0u;
  for (var i = t * run; i < end; i++) {
    sum += square(i);
  }
  sums[t] = sum;
}
