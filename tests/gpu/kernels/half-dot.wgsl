// Dot products in half precision, with three f16 to a vector, so that the buffers have padding and odd lengths.
// gridfold: --blocks 3 --buffer a=24:ones --buffer b=24:iota --buffer dots=3 --set scale=0.5
enable f16;
alias Half3 = vec3<f16>;
override scale: f16 = 1h;

@group(0) @binding(0) var<storage> a: array<Half3>;
@group(0) @binding(1) var<storage> b: array<vec3h>;
@group(0) @binding(2) var<storage, read_write> dots: array<f16>;
var<workgroup> sums: array<f16, 8>;

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) t: u32) {
  sums[t] = dot(a[id.x], b[id.x]) * scale;
  for (var s = 4u; s != 0u; s /= 2u) {
    workgroupBarrier();
    if t < s { sums[t] = sums[t] + sums[t + s]; }
  }
  if t == 0 { dots[id.x / 8] = sums[0]; }
}
