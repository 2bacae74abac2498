// WGSL has no 64-bit integers, so the total is two words.
struct Total { low: atomic<u32>, high: atomic<u32> }

@group(0) @binding(2) var<storage, read_write> total: Total;

// Set to false where the range of the data proves that the total fits one word. A block then
// need not wait for the answer to its addition.
override MAY_CARRY = true;

fn addToTotal(sum: u32) {
  let before = atomicAdd(&total.low, sum);
  if (MAY_CARRY && before + sum < before) {
    atomicAdd(&total.high, 1u);
  }
}
