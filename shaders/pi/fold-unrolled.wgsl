var<workgroup> partial: array<Sum, THREADS>;

struct Ids { @builtin(local_invocation_index) thread: u32 }

// Gives thread 0 the sum over its block. The last six stages are written out, and keep their
// barriers: WGSL does not promise that the threads of a warp run in lockstep.
fn foldBlock(ids: Ids, value: Sum) -> Sum {
  let t = ids.thread;
  partial[t] = value;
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
    return partial[0];
  }
  return Sum();
}

fn fold(t: u32, offset: u32) {
  if (offset < THREADS) {
    if (t < offset && t + offset < THREADS) {
      partial[t] = add(partial[t], partial[t + offset]);
    }
    workgroupBarrier();
  }
}
