// Pi as the area under 4 / (1 + x²) from 0 to 1, in n strips.

// Stage one: a grid-stride loop over the strips, then one partial sum a block.
@compute @workgroup_size(THREADS)
fn sumStrips(ids: Ids, @builtin(workgroup_id) block: vec3u, @builtin(num_workgroups) blocks: vec3u) {
  var sum = Sum();
  for (var i = block.x * THREADS + ids.thread; i < params.n; i += blocks.x * THREADS) {
    sum = add(sum, strip(i));
  }
  sum = foldBlock(ids, sum);
  if (ids.thread == 0u) {
    blockSums[block.x] = sum;
  }
}
