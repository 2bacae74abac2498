// An exclusive scan with padded indices, barriers in two loops, and a function that is handed the array.
// gridfold: --blocks 3 --buffer items=192:iota
const THREADS = 32u;
const ITEMS = THREADS << 1u;
const_assert ITEMS % THREADS == 0;
alias Scratch = array<u32, ITEMS + (ITEMS >> 4u)>;

@binding(0) @group(0) var<storage, read_write> items : array<u32>;
var<workgroup> temp : Scratch;

@must_use fn padded(i : u32) -> u32 { return i + (i >> 4u); }

fn exchange(slot : ptr<workgroup, u32>, value : u32) -> u32 {
  let old = *slot;
  *slot = value;
  return old;
}

fn sweep(temp : ptr<workgroup, Scratch>, tid : u32) {
  var offset = 1u;
  for (var d = ITEMS >> 1u; d > 0u; d >>= 1u) {
    workgroupBarrier();
    if (tid < d) {
      (*temp)[padded(offset * (2u * tid + 2u) - 1u)] += (*temp)[padded(offset * (2u * tid + 1u) - 1u)];
    }
    offset *= 2u;
  }
  if (tid == 0u) { temp[padded(ITEMS - 1u)] = 0u; }
  for (var d = 1u; d < ITEMS; d <<= 1u) {
    offset >>= 1u;
    workgroupBarrier();
    if (tid < d) {
      let right = padded(offset * (2u * tid + 2u) - 1u);
      temp[right] += exchange(&temp[padded(offset * (2u * tid + 1u) - 1u)], temp[right]);
    }
  }
  workgroupBarrier();
}

@workgroup_size(THREADS, 1, 1,) @compute
fn main(@builtin(local_invocation_id) lid : vec3<u32>, @builtin(workgroup_id) wid : vec3<u32>,) {
  let base = wid.x * ITEMS;
  for (var k = 0u; k < 2u; k++) { temp[padded(2u * lid.x + k)] = items[base + 2u * lid.x + k]; }
  sweep(&temp, lid.x);
  for (var k = 0u; k < 2u; k++) { items[base + 2u * lid.x + k] = temp[padded(2u * lid.x + k)]; }
}
