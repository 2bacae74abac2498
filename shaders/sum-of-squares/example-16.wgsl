// Example 16: a grid-stride loop, a halving tree in each block, and one atomic add a block.

override THREADS: u32 = 256;

var<workgroup> partial: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) block: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  // Neighbouring threads read neighbouring values, then all step on by the size of the grid.
  var sum = 0u;
  for (var i = block.x * THREADS + t; i < params.n; i += blocks.x * THREADS) {
    sum = add(sum, square(i));
  }
  partial[t] = sum;
  workgroupBarrier();

  // Each stage folds the upper half of the slots onto the lower half.
  for (var offset = firstOffset(THREADS); offset > 0u; offset /= 2u) {
    if (t < offset && t + offset < THREADS) {
      partial[t] = add(partial[t], partial[t + offset]);
    }
    workgroupBarrier();
  }

  if (t == 0u) {
    addToTotal(partial[0]);
  }
  if (carries > 0u) {
    atomicAdd(&total.high, carries);
  }
}

// A sum that passes 2^32 wraps round. Each thread counts its wraps, so that the total loses nothing.
var<private> carries = 0u;

fn add(a: u32, b: u32) -> u32 {
  carries += u32(MAY_CARRY && a + b < a);
  return a + b;
}
