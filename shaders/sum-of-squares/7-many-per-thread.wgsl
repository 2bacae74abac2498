// Step 7: each thread sums many values before the tree, whose cost is then paid by a few
// blocks instead of by thousands.

override THREADS: u32 = 256;

var<workgroup> partial: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  let block = id.y * blocks.x + id.x;
  var sum = 0u;
  for (var i = block * 2u * THREADS + t; i < params.n; i += blocks.x * 2u * THREADS) {
    sum += square(i) + load(i + THREADS);
  }
  partial[t] = sum;
  workgroupBarrier();

  fold(t, 512u);
  fold(t, 256u);
  fold(t, 128u);
  fold(t, 64u);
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
