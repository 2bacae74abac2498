// Half of the slots, with their number rounded up to a power of two: 128 for 256, and for 200.
fn firstOffset(slots: u32) -> u32 {
  return select(1u << firstLeadingBit(max(slots, 2u) - 1u), 0u, slots == 1u);
}
