// Stage two: one block folds the blocks' sums.
@compute @workgroup_size(THREADS)
fn sumBlocks(ids: Ids) {
  var sum = Sum();
  for (var i = ids.thread; i < params.blocks; i += THREADS) {
    sum = add(sum, blockSums[i]);
  }
  sum = foldBlock(ids, sum);
  if (ids.thread == 0u) {
    area = sum;
  }
}

override THREADS: u32 = 256;

struct Params {
  n: u32,
  blocks: u32,
  // 1 / n.
  width: f32,
  // 1 / 2n as a fraction of 96 bits, the lowest word first.
  halfWidth: vec3u,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> blockSums: array<Sum>;
@group(0) @binding(2) var<storage, read_write> area: Sum;
