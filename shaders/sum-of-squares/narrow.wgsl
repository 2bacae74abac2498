// The narrow path: the range of the data proves that no block's sum passes 32 bits.
alias Running = u32;
alias Sum = u32;

fn addSquares(running: Running, four: vec4i) -> Running {
  return running + u32(dot(four, four));
}

fn toSum(running: Running) -> Sum {
  return running;
}

fn add(a: Sum, b: Sum) -> Sum {
  return a + b;
}
