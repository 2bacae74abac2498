// The Mandelbrot set, n × n pixels: how many steps of
// z ← z² + c each point takes to leave the circle of radius
// 2.
//
// Points far outside leave at once, and points inside never
// do. Every block has the same code and the same number of
// pixels, yet those inside take hundreds of times the
// steps: colour the grid by duration to see the set.
//
// gridfold: --n 192 --blocks ceil(n/SIDE)xceil(n/SIDE)
// gridfold: --buffer steps=n*n --set view.pixels=n
// gridfold: --set view.limit=1000 --set view.width=2.6
// gridfold: --set view.centre.x=-0.75 --set view.centre.y=0

override SIDE: u32 = 8;

struct View {
  centre: vec2f,
  width: f32,
  pixels: u32,
  // A point that stays for this many steps counts as
  // inside.
  limit: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> steps: array<u32>;

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
  if (pixel.x >= view.pixels || pixel.y >= view.pixels) {
    return;
  }
  let across = (vec2f(pixel.xy) + 0.5) / f32(view.pixels) - 0.5;
  let c = view.centre + across * view.width;

  var z = vec2f(0.0);
  var taken = 0u;
  while (taken < view.limit && dot(z, z) <= 4.0) {
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    taken++;
  }
  steps[pixel.y * view.pixels + pixel.x] = taken;
}
