// Block b does 1 + b mod 8 units of arithmetic. The kernel lasts as long as its slowest block.

override THREADS: u32 = 32;

// n is the number of steps in one unit.
struct Params { n: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> states: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) block: vec3u) {
  let units = 1u + block.x % 8u;
  // Each step of this xorshift generator needs the one before, so none can be skipped or overlapped.
  var state = id.x + 1u;
  for (var i = 0u; i < units * params.n; i++) {
    state ^= state << 13u;
    state ^= state >> 17u;
    state ^= state << 5u;
  }
  states[id.x] = state;
}
