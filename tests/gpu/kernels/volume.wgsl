// A 3-D launch of 3-D blocks. Whole blocks return before a barrier, and single threads after it.
// gridfold: --blocks 3x2x2 --buffer cells=12*4*4
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;
var<workgroup> corner: vec3<u32>;

@compute @workgroup_size(4, 2, 2)
fn main(
  @builtin(global_invocation_id) id: vec3<u32>,
  @builtin(workgroup_id) block: vec3<u32>,
  @builtin(num_workgroups) blocks: vec3<u32>,
  @builtin(local_invocation_index) t: u32,
) {
  if (block.x == blocks.x - 1u) { return; }
  if (t == 0u) { corner = id; }
  workgroupBarrier();
  if (id.x % 4u == 3u) { return; }
  let size = blocks * vec3<u32>(4u, 2u, 2u);
  cells[(id.z * size.y + id.y) * size.x + id.x] = 1u + dot(corner, vec3(1u, 100u, 10000u));
}
