// One thread multiplies every pair.

alias Element = f32;

@compute @workgroup_size(1)
fn main() {
  for (var i = 0u; i < params.n; i++) {
    c[i] = a[i] * b[i];
  }
}
