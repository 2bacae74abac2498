// Four strips from i on, for the price of one conversion to float.
fn fourStrips(i: u32) -> Sum {
  let x = f32(i) * params.width + vec4f(0.5, 1.5, 2.5, 3.5) * params.width;
  return 4.0 * params.width * dot(1.0 / (1.0 + x * x), vec4f(1.0));
}
