// Step 2: the same pairs, given to the first threads, so that whole warps rest. Their slots
// now lie a power of two apart, in the same few banks of shared memory.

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
    let slot = 2u * offset * t;
    if (slot + offset < THREADS) {
      partial[slot] += partial[slot + offset];
    }
    workgroupBarrier();
  }

  if (t == 0u) {
    addToTotal(partial[0]);
  }
}
