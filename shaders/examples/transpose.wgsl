// Transpose of an n × n matrix, through a tile in workgroup
// memory.
//
// A block reads its square row by row and writes it row by
// row, so a warp's accesses to global memory are adjacent
// both times. The turn is made in the tile, which is
// written along rows and read down columns.
//
// Workgroup memory has 32 banks, and slot i is in bank
// i % 32. With rows of 32 slots a whole column is in one
// bank, and a warp's 32 reads take turns. With PADDING = 1
// each row starts one bank later, and they go at once.
//
// gridfold: --set PADDING=0 --n 128 --set N=n
// gridfold: --blocks ceil(n/TILE)xceil(n/TILE)
// gridfold: --buffer input=n*n:iota --buffer output=n*n
// gridfold: --print output

const TILE = 32u;
// A block has 32 × 8 threads, and each moves four elements.
const ROWS = 8u;

override N: u32;
override PADDING: u32;
override PITCH = TILE + PADDING;

@group(0) @binding(0) var<storage> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;

var<workgroup> tile: array<f32, TILE * PITCH>;

@compute @workgroup_size(TILE, ROWS)
fn main(
  @builtin(local_invocation_id) t: vec3u,
  @builtin(workgroup_id) block: vec3u,
) {
  for (var row = t.y; row < TILE; row += ROWS) {
    let at = block.xy * TILE + vec2(t.x, row);
    if (at.x < N && at.y < N) {
      tile[row * PITCH + t.x] = input[at.y * N + at.x];
    }
  }
  workgroupBarrier();

  for (var row = t.y; row < TILE; row += ROWS) {
    let at = block.yx * TILE + vec2(t.x, row);
    if (at.x < N && at.y < N) {
      output[at.y * N + at.x] = tile[t.x * PITCH + row];
    }
  }
}
