struct Params { n: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> values: array<i32>;

// Squares are 32 bits wide, which holds any value from -65,535 to 65,535.
fn square(i: u32) -> u32 {
  let value = values[i];
  return u32(value * value);
}
