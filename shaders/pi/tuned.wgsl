// Pi as the area under 4 / (1 + x²) from 0 to 1, in n strips.

// Stage one takes eight strips a turn. They do not wait for one another, the loop's own cost is
// shared among them, and adding them up first loses less to rounding.
@compute @workgroup_size(THREADS)
fn sumStrips(ids: Ids, @builtin(workgroup_id) block: vec3u, @builtin(num_workgroups) blocks: vec3u) {
  var sum = Sum();
  var i = 8u * (block.x * THREADS + ids.thread);
  for (; i + 7u < params.n; i += 8u * blocks.x * THREADS) {
    sum = add(sum, eightStrips(i));
  }
  // The last turn may be short.
  for (; i < params.n; i++) {
    sum = add(sum, strip(i));
  }
  sum = foldBlock(ids, sum);
  if (ids.thread == 0u) {
    blockSums[block.x] = sum;
  }
}
