// Where an access lands in a kernel whose pointers lead into one heap.

// A row for each shared variable, and then for each allocation, by address: its start, its bytes, its first cell plus
// one, and the first of its bits that say which words are written. Where it has no cells or no bits, those are 0.
@group(0) @binding(probe_TABLE_BINDING) var<storage> probe_table: array<vec4<u32>>;

// A pointer may stray this far from its array and be indexed back in, as `a - 1` is for indices from 1.
const probe_STRAY = 127u;

fn probe_sharedBits() -> u32 {
  return 32u * (probe_slice + probe_SLICE_WORDS - probe_SLICE_BIT_WORDS);
}

fn probe_land(known: probe_Landing, bytes: u32, place: vec3<u32>) -> probe_Landing {
  if probe_has(known.flags, probe_ANYWHERE) { return probe_anywhere(known.flags, bytes, place.x, place.y); }
  return probe_Landing(known.flags, 0u, known.offset, select(probe_sharedBits(), 0u, probe_has(known.flags, probe_OWN)));
}

// The pointer's origin must lie in the same array, or an index that leaps into the next one would pass.
fn probe_anywhere(given: u32, bytes: u32, pointer: u32, origin: u32) -> probe_Landing {
  let inShared = (probe_HEAP_ROWS > 0u) & (shared_offset(origin) != probe_UNKNOWN);
  let start = select(heap_address(origin), shared_offset(origin), inShared);
  let address = start + (pointer - origin);
  var row = select(probe_HEAP_ROWS, 0u, inShared);
  for (var rows = select(probe_settings.rows - probe_HEAP_ROWS, probe_HEAP_ROWS, inShared); rows > 1u; rows -= rows / 2u) {
    row += select(0u, rows / 2u, probe_table[row + rows / 2u].x <= address);
  }
  let memory = probe_table[row];
  let inside = probe_holds(memory.y, address - memory.x, bytes) & (start - memory.x + probe_STRAY <= memory.y + 2u * probe_STRAY);

  var flags = given | select(probe_GLOBAL, 0u, inShared);
  // In global memory a volatile flag is as good as an atomic one.
  flags &= ~u32(!inShared & probe_has(given, probe_SIGNAL));
  flags |= select(0u, probe_UNSHADOWED, !inShared & (memory.z == 0u));
  probe_writtenRows |= u32(!inShared & inside & (memory.z == 0u) & probe_has(flags, 2u)) << ((row - probe_HEAP_ROWS) % 32u);
  // A pointer to the thread's own memory is in neither, and is not followed.
  let isLocal = start == probe_UNKNOWN;
  return probe_Landing(
    select(flags | select(probe_OUTSIDE, 0u, inside), probe_OWN | probe_UNSHADOWED, isLocal),
    select(memory.z - 1u, 0u, inShared),
    select(address - memory.x, address, inShared),
    select(select(memory.w, probe_sharedBits(), inShared), 0u, isLocal),
  );
}
