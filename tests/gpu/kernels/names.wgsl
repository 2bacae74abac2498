/* Names that are the instrumenter's, the language's, or not ASCII.
   /* @compute @workgroup_size(1) fn main() { workgroupBarrier(); } */
   // gridfold: --blocks 999
*/
// gridfold: --blocks 2 --buffer résultat=8 --set Δ=3
alias vec3 = vec3f;
alias vec2 = vec2f;
const function = 4u;
const_assert function > 1;
override Δ: u32;

@group(0) @binding(0) var<storage, read_write> résultat: array<u32>;
var<workgroup> ptr: array<u32, function>;
var<private> gf_clock: u32;
var<private> gf0_log: u32;

fn uniform(seed: u32) -> vec3 { return vec3(vec2(f32(seed)), 0); }
fn atomicAdd(a: u32, b: u32) -> u32 { return a + b; }
fn gf_main(数: u32) -> u32 { return u32(uniform(数).y); }

@compute /* between */ @workgroup_size(function /* and /* within */ */)
fn main(@builtin(global_invocation_id) workgroup_id: vec3u, @builtin(local_invocation_index) array: u32) {
  let 𝑥 = gf_main(workgroup_id.x); // workgroupBarrier();
  gf_clock = u32(i32(𝑥)- -1);
  ptr[array] = atomicAdd(gf_clock, Δ + gf0_log);
  workgroupBarrier(/* nothing */);
  résultat[𝑥] = ptr[function - 1 - array];
} // The file ends in a comment.