// Many blocks: each thread starts at its own place in the grid, and steps on by the grid's size.

alias Element = f32;

override THREADS: u32 = 256;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) blocks: vec3u) {
  for (var i = id.x; i < params.n; i += blocks.x * THREADS) {
    c[i] = a[i] * b[i];
  }
}
