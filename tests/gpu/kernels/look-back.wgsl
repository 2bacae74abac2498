// A chained scan: blocks draw tickets and wait for the one before. A second entry point reuses the buffers.
// gridfold: --buffer state=6 --buffer totals=6
// gridfold: --pass chain:6 --pass double:1 --pass double:1
@group(0) @binding(0) var<storage, read_write> ticket: atomic<u32>;
@group(0) @binding(1) var<storage, read_write> state: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;
var<workgroup> mine: u32;

@compute @workgroup_size(4)
fn chain(@builtin(local_invocation_index) t: u32) {
  if t == 0 { mine = atomicAdd(&ticket, 1); }
  let part = workgroupUniformLoad(&mine);
  if t != 0 { return; }
  var before = 0u;
  while part > 0 && before == 0 { before = atomicLoad(&state[part - 1]); }
  atomicStore(&state[part], before + part + 1);
  totals[part] = before + part + 1;
}

@compute @workgroup_size(1)
fn double() {
  for (var i = 0u; i < arrayLength(&totals); i++) {
    totals[i] <<= 1;
    storageBarrier();
  }
}
