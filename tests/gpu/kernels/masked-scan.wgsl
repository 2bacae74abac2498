// A scan between two rows. It reads before the start of a row and lets select discard the value, which is no race.
// gridfold: --blocks 3 --buffer data=48:ones
@group(0) @binding(0) var<storage, read_write> data: array<i32>;
var<workgroup> rows: array<array<i32, 16>, 2>;

@compute @workgroup_size(16)
fn main(@builtin(local_invocation_index) t: u32, @builtin(global_invocation_id) id: vec3u) {
  var old = 0;
  rows[old][t] = data[id.x];
  var reach = 1u;
  for (workgroupBarrier(); reach < 16; workgroupBarrier()) {
    rows[1 - old][t] = rows[old][t] + select(0, rows[old][t - reach], t >= reach);
    old ^= 1;
    reach <<= 1;
  }
  data[id.x] = rows[old][t];
}
