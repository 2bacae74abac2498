// Eight strips from i on, for the price of one conversion to float and one scaling.
fn eightStrips(i: u32) -> Sum {
  let left = f32(i) * params.width;
  let x = left + vec4f(0.5, 1.5, 2.5, 3.5) * params.width;
  let y = left + vec4f(4.5, 5.5, 6.5, 7.5) * params.width;
  return 4.0 * params.width * dot(1.0 / (1.0 + x * x) + 1.0 / (1.0 + y * y), vec4f(1.0));
}
