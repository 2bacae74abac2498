// Streams through a buffer and does next to nothing else, to find the most that the memory can deliver.
// Each block takes one tile of 1,024 vectors.

@group(0) @binding(0) var<storage, read_write> data: array<vec4u>;

fn tileStart(id: vec3u, blocks: vec3u) -> u32 {
  return (id.y * blocks.x + id.x) * 1024u;
}

// Some memories compress zeros, so the buffer is filled with scrambled bits first.
@compute @workgroup_size(128)
fn scramble(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  for (var k = 0u; k < 8u; k++) {
    let i = tileStart(id, blocks) + k * 128u + t;
    data[i] = (vec4u(i) * vec4u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu)) | vec4u(1u);
  }
}

@compute @workgroup_size(128)
fn stream(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) blocks: vec3u,
) {
  var seen = vec4u();
  for (var k = 0u; k < 8u; k++) {
    seen |= data[tileStart(id, blocks) + k * 128u + t];
  }
  // Never true, but the compiler cannot know that, and must keep the loads.
  if (all(seen == vec4u())) {
    data[0] = seen;
  }
}
