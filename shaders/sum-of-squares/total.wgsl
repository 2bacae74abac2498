// WGSL has no 64-bit integers, so the total is two words.
struct Total { low: atomic<u32>, high: atomic<u32> }

@group(0) @binding(2) var<storage, read_write> total: Total;

fn addToTotal(sum: u32) {
  let before = atomicAdd(&total.low, sum);
  if (before + sum < before) {
    atomicAdd(&total.high, 1u);
  }
}
