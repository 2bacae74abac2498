fn eightStrips(i: u32) -> Sum {
  var sum = strip(i);
  for (var k = 1u; k < 8u; k++) {
    sum = add(sum, strip(i + k));
  }
  return sum;
}
