// A radix-2 FFT of each block's 16 points: aliases, swizzles of workgroup memory, a barrier in a bare loop,
// and render stages in the same file.
// gridfold: --blocks 2 --buffer signal=32:ones
alias Complex = vec2<f32>;
alias Row = array<Complex, N>;
const LOG_N = 4u;
const N = 1u << LOG_N;
const_assert N % 2 == 0;
@binding(3) @group(2) var<storage, read_write> signal: array<Complex>;
var<workgroup> row: Row;

@vertex fn corner(@location(0) at: vec2f) -> @builtin(position) vec4f { return vec4(at, 0, 1); }
@fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f { return dpdx(at); }

fn butterfly(points: ptr<workgroup, Row>, i: u32, j: u32, w: Complex) {
  let turned = w.x * points[j] + w.y * vec2(-1, 1) * points[j].yx;
  points[j] = points[i] - turned;
  points[i] += turned;
}

@workgroup_size(N / 2) @compute
fn transform(@builtin(local_invocation_index) t: u32, @builtin(workgroup_id) block: vec3u) {
  for (var i = t; i < N; i += N / 2) { row[reverseBits(i) >> (32 - LOG_N)] = signal[block.x * N + i].xy; }
  var span = 1u;
  loop {
    workgroupBarrier();
    let i = t * 2 - t % span;
    let angle = -radians(180.0) * f32(t % span) / f32(span);
    butterfly(&row, i, i + span, Complex(cos(angle), sin(angle)));
    continuing { span *= 2; break if span == N; }
  }
  workgroupBarrier();
  for (var i = t; i < N; i += N / 2) { signal[block.x * N + i] = abs(round(row[i])); }
}
