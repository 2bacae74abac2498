// What the checked run does with one access, in each of its variants. core/check/probes.ts gives the arguments.

// Where an access lands. `offset` counts bytes from the cell `base`, and from the bit `firstBit` of written memory.
struct probe_Landing { flags: u32, base: u32, offset: u32, firstBit: u32 }

// The atomic addition whose outcome comes next. Adding zero is meant to change nothing, so it does not count.
struct probe_Addend { place: vec3<u32>, counts: bool, inGlobal: bool }

var<private> probe_adding: probe_Addend;
var<private> probe_faulty: bool;
var<private> probe_invocation: u32;
var<private> probe_turn: u32;
var<private> probe_threads: array<probe_Thread, probe_TURNS>;

fn probe_thread(thread: u32, turn: u32) {
  if probe_TURNS > 1u {
    probe_threads[probe_turn] = probe_me;
    probe_turn = turn;
    probe_me = probe_threads[turn];
    if probe_me.interval != probe_interval { probe_afresh(); }
  }
  probe_me.id = thread;
}

fn probe_has(flags: u32, flag: u32) -> bool {
  return (flags & flag) != 0u;
}

fn probe_holds(length: u32, offset: u32, bytes: u32) -> bool {
  return (offset < length) & (length - offset >= bytes);
}

fn probe_known(flags: u32, base: u32, offset: u32) -> probe_Landing {
  return probe_Landing(flags, base, offset, 0u);
}

// Whether no word of an aligned access was ever written. A write sets their bits.
fn probe_unwritten(landing: probe_Landing, bytes: u32) -> bool {
  let bit = landing.firstBit + landing.offset / 4u;
  let mask = ((1u << ((bytes + 3u) / 4u)) - 1u) << (bit % 32u);
  var written = 1u;
  if !probe_has(landing.flags, probe_OUTSIDE) & (landing.firstBit != 0u) {
    written = atomicOr(&probe_run.words[bit / 32u], select(0u, mask, probe_has(landing.flags, 2u))) & mask;
  }
  return (written == 0u) & probe_has(landing.flags, probe_NEEDS_VALUE);
}

// The kind of entry for what is wrong with an access by itself, or 0.
fn probe_flaw(landing: probe_Landing, bytes: u32) -> u32 {
  let flags = landing.flags;
  let stray = select(probe_OUT_OF_BOUNDS, probe_DISCARDED_OUT_OF_BOUNDS, probe_has(flags, probe_DISCARDED));
  let inside = select(select(0u, probe_UNINITIALIZED, probe_unwritten(landing, bytes)), probe_MISALIGNED, probe_has(flags, probe_MISALIGNED_ADDRESS));
  return select(select(inside, stray, probe_has(flags, probe_OUTSIDE)), 0u, probe_has(flags, probe_VALUE_ONLY));
}

// A read whose value is thrown away takes part in races only in a pass of its own, since it could hide a real one.
fn probe_shadowed(flags: u32) -> u32 {
  let ignored = probe_has(flags, probe_OUTSIDE) | (probe_has(flags, probe_DISCARDED) & (probe_settings.withDiscarded == 0u));
  return flags | select(0u, probe_UNSHADOWED, ignored);
}

fn probe_checkAccess(site: u32, landing: probe_Landing, bytes: u32, place: vec3<u32>, hash: u32) {
  let flags = landing.flags;
  if (probe_RELEASE_BITS > 0u) & probe_has(flags, probe_ACQUIRES) { probe_acquire(flags); }
  let other = probe_shadow(site, probe_shadowed(flags), landing.base, landing.offset, bytes);
  probe_judge(site, flags, probe_flaw(landing, bytes), other, place);
  if (probe_RELEASE_BITS > 0u) & probe_has(flags, probe_RELEASES) { probe_release(); }
  if probe_has(flags, probe_NOT_FINITE_VALUE) { probe_stored(site, (flags & (probe_GLOBAL | probe_OUTSIDE)) != probe_GLOBAL, place); }
  if probe_HAS_SHARED { probe_sign(flags, landing.offset / 4u); }
}

fn probe_compareAccess(site: u32, landing: probe_Landing, bytes: u32, place: vec3<u32>, hash: u32) {
  probe_compare(site, probe_shadowed(landing.flags), landing.base, landing.offset, bytes, hash);
}

fn probe_poisonAccess(site: u32, landing: probe_Landing, bytes: u32, place: vec3<u32>, hash: u32) {
  let flaw = probe_flaw(landing, bytes);
  probe_faulty = (flaw == probe_OUT_OF_BOUNDS) | (flaw == probe_UNINITIALIZED);
}

// After an atomic addition of floats, with the total's bits. A float's are in the second word.
fn probe_addition(site: u32, wide: bool, before: vec2<u32>, after: vec2<u32>, happened: bool) {
  let exponent = select(0x7f800000u, 0x7ff00000u, wide);
  let finite = (after.y & exponent) != exponent;
  if happened & probe_adding.counts {
    probe_added(site, all(before == after) & finite, after.y, probe_adding.place);
    probe_stored(site, finite | !probe_adding.inGlobal, probe_adding.place);
  }
}

// Lanes count the same warp barriers only while all of them take part.
fn probe_warpBarrier(mask: u32) {
  probe_me.warpBarriers = select(probe_IN_STEP, min(probe_me.warpBarriers + 1u, probe_IN_STEP), mask == 0xffffffffu);
  probe_me.written = vec4<u32>();
}

// Each thread compares its barrier with that of the one before it.
fn probe_arrival(site: u32) {
  let mine = (site + 1u) | (probe_me.id << probe_SITE_BITS) | (probe_interval << probe_STEP_SHIFT);
  let before = atomicExchange(&probe_run.words[probe_slice + 2u], mine);
  let differs = before ^ mine;
  let diverges = (before != 0u) & (differs >> probe_STEP_SHIFT == 0u) & ((differs & probe_SITE_MASK) != 0u);
  let kind = select(0u, probe_DIVERGENCE, diverges & (probe_settings.racesOnly == 0u));
  probe_note(kind, site, ((before & probe_SITE_MASK) - 1u) & probe_NO_SITE, before, vec3<u32>());
}

fn probe_barrier(ordersShared: bool, ordersGlobal: bool) {
  probe_passed(1u, u32(ordersShared), u32(ordersGlobal));
}

fn probe_exit() {
  probe_flush();
  probe_exited = max(probe_exited, ~probe_interval);
}
