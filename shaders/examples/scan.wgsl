// Prefix scan: output[i] is the sum of input[0] to
// input[i].
//
// Blocks cannot wait for one another, so it takes three
// passes: scan each block, scan the blocks' totals, then
// add to each block the total before it.
//
// gridfold: --n 2048 --print output --buffer input=n:msvc
// gridfold: --buffer output=n
// gridfold: --buffer totals=ceil(n/THREADS)
// gridfold: --pass scanBlocks:ceil(n/THREADS)
// gridfold: --pass scanTotals:1
// gridfold: --pass addTotals:ceil(n/THREADS)

override THREADS: u32 = 64;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;

var<workgroup> sums: array<u32, THREADS>;

// Sklansky's scan. Each stage joins scanned runs in pairs:
// every slot of the right run adds the last slot of the
// left. No slot is both read by another thread and written
// in one stage, so one barrier a stage is enough.
fn scan(t: u32, value: u32) -> u32 {
  sums[t] = value;
  workgroupBarrier();
  for (var run = 1u; run < THREADS; run *= 2u) {
    if ((t & run) != 0u) {
      sums[t] += sums[t - t % run - 1u];
    }
    workgroupBarrier();
  }
  return sums[t];
}

@compute @workgroup_size(THREADS)
fn scanBlocks(
  @builtin(local_invocation_index) t: u32,
  @builtin(workgroup_id) block: vec3u,
) {
  let i = block.x * THREADS + t;
  let inside = i < arrayLength(&input);
  var value = 0u;
  if (inside) {
    value = input[i];
  }
  let sum = scan(t, value);
  if (inside) {
    output[i] = sum;
  }
  if (t == THREADS - 1u) {
    totals[block.x] = sum;
  }
}

// One block scans all the totals, THREADS at a time.
@compute @workgroup_size(THREADS)
fn scanTotals(@builtin(local_invocation_index) t: u32) {
  let count = arrayLength(&totals);
  var carried = 0u;
  for (var first = 0u; first < count; first += THREADS) {
    let i = first + t;
    var value = 0u;
    if (i < count) {
      value = totals[i];
    }
    let sum = carried + scan(t, value);
    if (i < count) {
      totals[i] = sum;
    }
    carried += sums[THREADS - 1u];
    workgroupBarrier();
  }
}

@compute @workgroup_size(THREADS)
fn addTotals(@builtin(global_invocation_id) id: vec3u) {
  let block = id.x / THREADS;
  if (block > 0u && id.x < arrayLength(&output)) {
    output[id.x] += totals[block - 1u];
  }
}
