// Step 4: each thread adds two values as it loads them. Half as many blocks do the work, and
// no thread is idle before it has added once.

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
