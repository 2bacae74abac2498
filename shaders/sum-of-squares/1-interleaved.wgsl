// Step 1: every second, fourth, eighth … thread adds its neighbour. Each warp keeps a few
// threads busy while the rest of it waits, and % is slow.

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

  for (var offset = 1u; offset < THREADS; offset *= 2u) {
    if (t % (2u * offset) == 0u && t + offset < THREADS) {
      partial[t] += partial[t + offset];
    }
    workgroupBarrier();
  }

  if (t == 0u) {
    addToTotal(partial[0]);
  }
}
