// A 3 × 3 filter over a tile with a halo: builtins in a struct, const arrays and vectors, four bind groups.
// gridfold: --blocks 3x2 --buffer image=20*7:iota --buffer blurred=20*7 --buffer gain=1:ones
// gridfold: --set params.size.x=20 --set params.size.y=7
const GROUP = vec2u(4, 2) * 2;
const HALO = GROUP + 2;
const WEIGHTS = array(array(1, 2, 1), array(2, 4, 2), array(1, 2, 1));

struct Builtins {
  @builtin(global_invocation_id) pixel: vec3u,
  @builtin(local_invocation_id) local: vec3u,
  @builtin(workgroup_id) tile: vec3u,
};
struct Params { @align(16) size: vec2i, @size(8) _pad: u32 };
struct Image { pixels: array<i32> };

@group(0) @binding(0) var<uniform> params: Params;
@group(1) @binding(0) var<storage> image: Image;
@group(2) @binding(5) var<storage> gain: array<i32, 1>;
@group(3) @binding(0) var<storage, read_write> blurred: Image;
var<workgroup> tile: array<array<i32, HALO.x>, HALO.y>;

fn at(p: vec2i) -> i32 { let q = clamp(p, vec2(), params.size - 1); return q.y * params.size.x + q.x; }

@compute @workgroup_size(GROUP.x, GROUP.y)
fn main(in: Builtins, @builtin(local_invocation_index) index: u32) {
  for (var i = index; i < HALO.x * HALO.y; i += GROUP.x * GROUP.y) {
    let cell = vec2(i % HALO.x, i / HALO.x);
    tile[cell.y][cell.x] = image.pixels[at(vec2i(in.tile.xy * GROUP + cell) - 1)];
  }
  workgroupBarrier();
  if any(vec2i(in.pixel.xy) >= params.size) { return; }
  var sum = 0;
  for (var y = 0u; y < 3; y++) {
    let row = &tile[in.local.y + y];
    for (var x = 0u; x < 3; x++) { sum += WEIGHTS[y][x] * row[in.local.x + x]; }
  }
  blurred.pixels[at(vec2i(in.pixel.xy))] = sum * gain[0];
}
