// Tuned: each block takes tiles of 4 × THREADS vectors. A thread asks for four 16-byte loads
// before it uses the first, so that the memory always has requests waiting.

override THREADS: u32 = 256;

struct Params { n: u32 }

@group(0) @binding(0) var<uniform> params: Params;
// Padded with zeros to a whole vector.
@group(0) @binding(1) var<storage, read> values: array<vec4i>;

@compute @workgroup_size(THREADS)
fn main(ids: Ids, @builtin(workgroup_id) block: vec3u, @builtin(num_workgroups) blocks: vec3u) {
  let vectors = (params.n + 3u) / 4u;
  var running = Running();
  var i = block.x * 4u * THREADS + ids.thread;
  for (; i + 3u * THREADS < vectors; i += blocks.x * 4u * THREADS) {
    let a = values[i];
    let b = values[i + THREADS];
    let c = values[i + 2u * THREADS];
    let d = values[i + 3u * THREADS];
    running = addSquares(addSquares(addSquares(addSquares(running, a), b), c), d);
  }
  // The last tile may be short.
  for (; i < vectors; i += THREADS) {
    running = addSquares(running, values[i]);
  }

  let sum = foldBlock(ids, toSum(running));
  if (ids.thread == 0u) {
    addToTotal(sum);
  }
}
