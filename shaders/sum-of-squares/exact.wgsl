// The exact path, for any i32: a square takes up to 62 bits, and a thread's sum three words.
alias Running = vec3u;

fn addSquare(running: Running, value: i32) -> Running {
  // abs(-2^31) is -2^31 again, whose bits are 2^31 as a u32.
  let size = u32(abs(value));
  let upper = size >> 16u;
  let lower = size & 0xffffu;
  let low = size * size;
  let high = upper * upper + ((upper * lower + ((lower * lower) >> 17u)) >> 15u);

  let x = running.x + low;
  let carried = high + u32(x < low);
  let y = running.y + carried;
  return Running(x, y, running.z + u32(y < carried));
}

fn addSquares(running: Running, four: vec4i) -> Running {
  return addSquare(addSquare(addSquare(addSquare(running, four.x), four.y), four.z), four.w);
}

fn toSum(running: Running) -> Sum {
  return toLimbs(running);
}

// 128 bits, the lowest word first.
@group(0) @binding(2) var<storage, read_write> total: array<atomic<u32>, 4>;

fn addToTotal(sum: Sum) {
  addToWord(0u, sum.x | (sum.y << 22u));
  addToWord(1u, (sum.y >> 10u) | (sum.z << 12u));
  addToWord(2u, (sum.z >> 20u) | (sum.w << 2u));
}

// Adds to one word of the total, and carries into those above it.
fn addToWord(first: u32, value: u32) {
  var rest = value;
  for (var word = first; word < 4u && rest > 0u; word++) {
    let before = atomicAdd(&total[word], rest);
    rest = u32(before + rest < before);
  }
}
