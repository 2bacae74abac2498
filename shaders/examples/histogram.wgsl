// Histogram: how many values fall in each of BINS equal
// parts of [0, 1).
//
// If every thread added straight to the result, the whole
// grid would queue for the same few words. Each block
// counts in its own workgroup memory instead, and adds to
// the result only once a bin.
//
// gridfold: --n 2^14 --blocks 16 --print counts
// gridfold: --buffer values=n:random --buffer counts=BINS

override THREADS: u32 = 64;
override BINS: u32 = 16;

@group(0) @binding(0) var<storage> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;

// Workgroup memory starts as zeros.
var<workgroup> bins: array<atomic<u32>, BINS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  for (var i = id.x; i < arrayLength(&values); i += blocks.x * THREADS) {
    let bin = min(u32(values[i] * f32(BINS)), BINS - 1u);
    atomicAdd(&bins[bin], 1u);
  }
  workgroupBarrier();

  for (var bin = t; bin < BINS; bin += THREADS) {
    atomicAdd(&counts[bin], atomicLoad(&bins[bin]));
  }
}
