// Step 5: the last six stages are written out. CUDA once dropped their barriers too, trusting
// a warp to run in lockstep. WGSL promises no such thing, so the barriers stay.

override THREADS: u32 = 256;

var<workgroup> partial: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  let block = id.y * blocks.x + id.x;
  let i = block * 2u * THREADS + t;
  partial[t] = load(i) + load(i + THREADS);
  workgroupBarrier();

  for (var offset = firstOffset(THREADS); offset > 32u; offset /= 2u) {
    fold(t, offset);
  }
  fold(t, 32u);
  fold(t, 16u);
  fold(t, 8u);
  fold(t, 4u);
  fold(t, 2u);
  fold(t, 1u);

  if (t == 0u) {
    addToTotal(partial[0]);
  }
}

// With a constant offset, the compiler drops the stages that a small block does not need.
fn fold(t: u32, offset: u32) {
  if (offset < THREADS) {
    if (t < offset && t + offset < THREADS) {
      partial[t] += partial[t + offset];
    }
    workgroupBarrier();
  }
}
