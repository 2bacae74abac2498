fn fourStrips(i: u32) -> Sum {
  return add(add(strip(i), strip(i + 1u)), add(strip(i + 2u), strip(i + 3u)));
}
