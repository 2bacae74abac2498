// WGSL has no f64, and a compiler with fast math may simplify away the corrections of float-float
// arithmetic. So this works in 64-bit fixed point, as vec2u(low, high), which no compiler may round.

// The height of strip i at its middle, in units of 2^-61. The CPU multiplies the total by the width.
fn strip(i: u32) -> Sum {
  // x = (2i + 1) / 2n, with 64 bits after the point.
  let odd = 2u * i + 1u;
  let step = params.halfWidth;
  let x = add64(product(odd, step.y), vec2u(product(odd, step.x).y, odd * step.z));

  // d = 1 + x², with 62 bits after the point.
  let xx = upperProduct(x, x);
  let d = vec2u((xx.x >> 2u) | (xx.y << 30u), (xx.y >> 2u) + (1u << 30u));

  // r = 1 / d, with 63 bits after the point. A float guesses 20 of them, and each Newton
  // step, r × (2 - d × r), doubles that.
  var r = vec2u(0u, u32(0x1p61 / f32(d.y)));
  for (var turn = 0; turn < 2; turn++) {
    let twoLess = add64(~upperProduct(d, r), vec2u(1u, 1u << 30u));
    let next = upperProduct(r, twoLess);
    r = vec2u(next.x << 3u, (next.y << 3u) | (next.x >> 29u));
  }
  return toLimbs(vec3u(r, 0u));
}

fn add64(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

// All 64 bits of a × b.
fn product(a: u32, b: u32) -> vec2u {
  let first = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

// The upper 64 bits of a × b, to within 3 in the last place.
fn upperProduct(a: vec2u, b: vec2u) -> vec2u {
  let middle = add64(vec2u(product(a.x, b.y).y, 0u), vec2u(product(a.y, b.x).y, 0u));
  return add64(product(a.y, b.y), middle);
}
