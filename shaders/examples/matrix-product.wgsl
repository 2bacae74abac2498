// Tiled matrix product: c = a × b, all n × n and stored row
// by row.
//
// A thread makes one element of c, from a row of a and a
// column of b. Its block needs TILE such rows and columns,
// so the threads fetch them together, a square at a time:
// each value is read from global memory once, and then used
// by TILE threads.
//
// gridfold: --n 64 --set params.n=n
// gridfold: --blocks ceil(n/TILE)xceil(n/TILE) --print c
// gridfold: --buffer a=n*n:msvc --buffer b=n*n:glibc
// gridfold: --buffer c=n*n

const TILE = 16u;

struct Params {
  n: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> a: array<f32>;
@group(0) @binding(2) var<storage> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;

var<workgroup> tileA: array<array<f32, TILE>, TILE>;
var<workgroup> tileB: array<array<f32, TILE>, TILE>;

// Past the matrix's edge a tile holds zeros, which add
// nothing.
fn element(matrix: ptr<storage, array<f32>>, row: u32, column: u32) -> f32 {
  if (row < params.n && column < params.n) {
    return (*matrix)[row * params.n + column];
  }
  return 0.0;
}

@compute @workgroup_size(TILE, TILE)
fn main(
  @builtin(local_invocation_id) t: vec3u,
  @builtin(global_invocation_id) id: vec3u,
) {
  let n = params.n;
  var sum = 0.0;
  for (var first = 0u; first < n; first += TILE) {
    tileA[t.y][t.x] = element(&a, id.y, first + t.x);
    tileB[t.y][t.x] = element(&b, first + t.y, id.x);
    workgroupBarrier();

    for (var k = 0u; k < TILE; k++) {
      sum += tileA[t.y][k] * tileB[k][t.x];
    }
    // No thread may load the next tiles while another still
    // reads these.
    workgroupBarrier();
  }

  if (id.y < n && id.x < n) {
    c[id.y * n + id.x] = sum;
  }
}
