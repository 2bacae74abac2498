// A new kernel. Each block reverses its own part of the
// input, through workgroup memory. Change anything, and
// press Ctrl+Enter to run it.
//
// gridfold: --n 1024 --blocks n/THREADS
// gridfold: --buffer input=n:iota --buffer output=n
// gridfold: --print output

override THREADS: u32 = 32;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

var<workgroup> slots: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(local_invocation_index) t: u32,
  @builtin(global_invocation_id) id: vec3u,
) {
  slots[t] = input[id.x];
  workgroupBarrier();
  output[id.x] = slots[THREADS - 1u - t];
}
