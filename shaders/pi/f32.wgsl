alias Sum = f32;

// The area of strip i, by its height at its middle.
fn strip(i: u32) -> Sum {
  let x = (f32(i) + 0.5) * params.width;
  return 4.0 * params.width / (1.0 + x * x);
}

fn add(a: Sum, b: Sum) -> Sum {
  return a + b;
}
