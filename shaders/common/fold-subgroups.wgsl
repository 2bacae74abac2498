enable subgroups;

// The most subgroups that a block can have on this device.
override SUBGROUPS: u32 = 64;

var<workgroup> partial: array<Sum, SUBGROUPS>;

struct Ids {
  @builtin(local_invocation_index) thread: u32,
  @builtin(subgroup_id) subgroup: u32,
  @builtin(num_subgroups) subgroups: u32,
}

// Gives thread 0 the sum over its block: first within each subgroup, then across them.
fn foldBlock(ids: Ids, value: Sum) -> Sum {
  let subgroupSum = subgroupAdd(value);
  if (subgroupElect()) {
    partial[ids.subgroup] = subgroupSum;
  }
  workgroupBarrier();

  var sum = Sum();
  if (ids.thread == 0u) {
    for (var slot = 0u; slot < ids.subgroups; slot++) {
      sum = add(sum, partial[slot]);
    }
    partial[0] = sum;
  }
  return sum;
}
