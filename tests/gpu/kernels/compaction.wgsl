// Counts and sums the odd values, with atomics in structs and a float add by compare and exchange.
// gridfold: --n 200 --blocks ceil(n/64) --buffer values=n:iota
struct Stats { count: atomic<u32>, largest: atomic<i32>, sum_bits: atomic<u32> }
struct Shared { kept: array<i32, 64>, count: atomic<u32>, total: u32, any: bool }

@group(0) @binding(0) var<storage> values: array<i32>;
@group(0) @binding(1) var<storage, read_write> stats: Stats;
var<workgroup> wg: Shared;

fn atomicAddFloat(cell: ptr<storage, atomic<u32>, read_write>, value: f32) {
  var old = atomicLoad(cell);
  loop {
    let result = atomicCompareExchangeWeak(cell, old, bitcast<u32>(bitcast<f32>(old) + value));
    if result.exchanged { break; }
    old = result.old_value;
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) t: u32) {
  if id.x < arrayLength(&values) && (values[id.x] & 1) == 1 {
    wg.kept[atomicAdd(&wg.count, 1u)] = values[id.x];
  }
  workgroupBarrier();
  if t == 0 { wg.total = atomicLoad(&wg.count); wg.any = wg.total > 0; }
  if !workgroupUniformLoad(&wg.any) { return; }
  let total = workgroupUniformLoad(&wg.total);
  for (var live = total; live > 1; live = (live + 1) / 2) {
    if t < live / 2 {
      _ = atomicMax(&stats.largest, max(values[id.x | 1], 0));
      wg.kept[t] += wg.kept[t + (live + 1) / 2];
    }
    workgroupBarrier();
  }
  if t == 0 {
    atomicAdd(&stats.count, total);
    atomicAddFloat(&stats.sum_bits, f32(wg.kept[0]));
  }
}
