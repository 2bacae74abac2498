// A block's sum by shuffles and subgroup operations, for any size of subgroup.
// gridfold: --blocks 2 --buffer input=128:iota --buffer sums=2
enable subgroups;
requires readonly_and_readwrite_storage_textures;

@group(0) @binding(0) var<storage> input: array<vec2<u32>>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
var<workgroup> partial: array<u32, 16>;
var<workgroup> drawn: atomic<u32>;

fn butterfly(value: u32, size: u32) -> u32 {
  var sum = value;
  for (var mask = size >> 1; mask > 0; mask >>= 1) { sum += subgroupShuffleXor(sum, mask); }
  return sum;
}

@diagnostic(off, subgroup_uniformity)
@compute @workgroup_size(64)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) t: u32,
  @builtin(subgroup_invocation_id) lane: u32,
  @builtin(subgroup_size) size: u32,
) {
  let sum = butterfly(input[id.x].x, size) + subgroupBroadcastFirst(subgroupAdd(input[id.x]).y);
  let before = subgroupExclusiveAdd(1u) + countOneBits(subgroupBallot(false)).x;
  if subgroupElect() && before == lane { partial[atomicAdd(&drawn, 1u)] = sum; }
  workgroupBarrier();
  if t == 0 {
    for (var i = 0u; i < atomicLoad(&drawn); i++) { sums[id.x / 64] += partial[i]; }
  }
}
