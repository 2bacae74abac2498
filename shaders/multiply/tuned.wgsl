// Tuned: every load and store moves 16 bytes. With a thread for each vector the loop turns once,
// and the blocks sweep through memory in order. The arrays are padded to a whole vector.

alias Element = vec4f;

override THREADS: u32 = 256;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  let vectors = (params.n + 3u) / 4u;
  let block = id.y * blocks.x + id.x;
  for (var i = block * THREADS + t; i < vectors; i += blocks.x * blocks.y * THREADS) {
    c[i] = a[i] * b[i];
  }
}
