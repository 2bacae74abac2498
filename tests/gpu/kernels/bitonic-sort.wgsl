// Sorts each block's keys, with loop, continuing, break if and switch.
// gridfold: --blocks 2 --buffer keys=64:random --buffer sorted=64 --set descending=true
@id(7) override descending: bool = false;
@id(0) override size = 32;

@group(0) @binding(0) var<storage, read> keys: array<i32>;
@group(0) @binding(1) var<storage, read_write> sorted: array<i32>;
var<workgroup> local_keys: array<i32, size>;

@compute @workgroup_size(size / 2)
fn sort(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
  let t = i32(lane);
  let first = i32(group.x) * size;
  local_keys[t] = keys[first + t];
  local_keys[t + size / 2] = keys[first + t + size / 2];
  var height = 2;
  loop {
    var span = height;
    while span > 1 {
      workgroupBarrier();
      let half = span / 2;
      var pair = vec2(t / half * span + t % half);
      switch u32(span == height) {
        case 1u, 2u: { pair.y += span - 1 - 2 * (t % half); }
        case 3u, default { pair.y += half; }
      }
      let low = &local_keys[pair.x];
      let high = &local_keys[pair[1]];
      if (*low > *high) != descending {
        let kept = *low; *low = *high; *high = kept;
      }
      span = half;
    }
    continuing {
      height *= 2;
      break if height > size;
    }
  }
  workgroupBarrier();
  for (var i = t; i < size; i += size / 2) { sorted[first + i] = local_keys[i]; }
}
