var<workgroup> partial: array<Sum, THREADS>;

struct Ids { @builtin(local_invocation_index) thread: u32 }

// Gives thread 0 the sum over its block: each stage folds the upper half of the slots onto the lower.
fn foldBlock(ids: Ids, value: Sum) -> Sum {
  let t = ids.thread;
  partial[t] = value;
  workgroupBarrier();
  for (var offset = firstOffset(THREADS); offset > 0u; offset /= 2u) {
    if (t < offset && t + offset < THREADS) {
      partial[t] = add(partial[t], partial[t + offset]);
    }
    workgroupBarrier();
  }
  if (t == 0u) {
    return partial[0];
  }
  return Sum();
}
