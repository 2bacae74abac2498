// Step 8: each subgroup (a warp) adds its threads' sums in registers. One slot a subgroup and
// one barrier replace the tree.

enable subgroups;

override THREADS: u32 = 256;

override SUBGROUPS: u32 = 64;

var<workgroup> partial: array<u32, SUBGROUPS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
  @builtin(subgroup_id) subgroup: u32,
  @builtin(num_subgroups) subgroups: u32,
) {
  let block = id.y * blocks.x + id.x;
  var sum = 0u;
  for (var i = block * 2u * THREADS + t; i < params.n; i += blocks.x * 2u * THREADS) {
    sum += square(i) + load(i + THREADS);
  }
  sum = subgroupAdd(sum);
  if (subgroupElect()) {
    partial[subgroup] = sum;
  }
  workgroupBarrier();

  if (t == 0u) {
    for (var slot = 1u; slot < subgroups; slot++) {
      partial[0] += partial[slot];
    }
    addToTotal(partial[0]);
  }
}
