// One thread sums every square, as a CPU would. The rest of the card stands idle.

// The low word, then the high word.
@group(0) @binding(2) var<storage, read_write> sums: vec2u;

@compute @workgroup_size(1)
fn main() {
  var low = 0u;
  var high = 0u;
  for (var i = 0u; i < params.n; i++) {
    let term = square(i);
    low += term;
    high += u32(low < term);
  }
  sums = vec2u(low, high);
}
