// Step 3: the upper half of the slots folds onto the lower half. Neighbouring threads use
// neighbouring slots, so no two meet in a bank.

override THREADS: u32 = 256;

var<workgroup> partial: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  let block = id.y * blocks.x + id.x;
  partial[t] = load(block * THREADS + t);
  workgroupBarrier();

  for (var offset = firstOffset(THREADS); offset > 0u; offset /= 2u) {
    if (t < offset && t + offset < THREADS) {
      partial[t] += partial[t + offset];
    }
    workgroupBarrier();
  }

  if (t == 0u) {
    addToTotal(partial[0]);
  }
}
