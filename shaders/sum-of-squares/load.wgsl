// Past the end of the input, a thread adds nothing.
fn load(i: u32) -> u32 {
  if (i < params.n) {
    return square(i);
  }
  return 0u;
}
