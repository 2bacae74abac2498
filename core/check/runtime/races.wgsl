// Shadow memory. Each word of the kernel's memory has a cell of two words, and each access offers both a stamp of
// itself by atomicMax. From the highest bit down, a stamp holds:
//
//   within a block    barrier interval, class, warp barriers, thread, site plus one
//   between blocks    class, block, thread, the block's releases so far, site plus one
//
// The classes rise from an atomic read to a plain write, so a cell keeps the strongest access of the latest interval.
// In the second word the thread's or the block's bits are inverted. The two then hold the highest and the lowest id,
// and one of those is another's if any is. Whichever of two racing accesses comes second so finds a stamp that it
// races with, under any schedule, and each word is enough for a verdict by itself.
//
// Shared memory is checked within a block. Global memory takes one pass of each kind.

const probe_SITE_MASK = (1u << probe_SITE_BITS) - 1u;
const probe_STEP_SHIFT = probe_SITE_BITS + probe_THREAD_BITS;
const probe_CLASS_SHIFT = probe_STEP_SHIFT + probe_STEP_BITS;
const probe_THREAD_MASK = (1u << probe_STEP_SHIFT) - 1u - probe_SITE_MASK;
const probe_WARP_MASK = probe_THREAD_MASK & ~(31u << probe_SITE_BITS);
// As a count of warp barriers, the highest is ordered with everything else in its warp.
const probe_IN_STEP = (1u << probe_STEP_BITS) - 1u;

// Locks, flags and counters hand memory from one thread to another. An access counts as handed over where the earlier
// block has released something since, and this one has acquired something. That errs only towards silence.
fn probe_signals(block: u32) -> u32 {
  return probe_SIGNALS_AT + block % probe_SIGNALLING_BLOCKS * 2u;
}

// A thread that spins on a lock need not say so again each time.
var<private> probe_releases: u32;
var<private> probe_hasAcquired: bool;

fn probe_release() {
  if probe_releases < 15u { probe_releases = atomicAdd(&probe_run.words[probe_signals(probe_block)], 1u); }
}

fn probe_acquire(flags: u32) {
  probe_me.acquired = true;
  if ((flags & probe_GLOBAL) != 0u) & !probe_hasAcquired {
    probe_hasAcquired = true;
    atomicStore(&probe_run.words[probe_signals(probe_block) + 1u], 1u);
  }
}

// Where an access's stamp goes, what it is, and which of its bits mean what.
struct probe_Stamp { at: u32, bits: u32, between: bool, classShift: u32, who: u32, followed: bool }

// `offset` counts bytes from the cell `base`, and `bytes` from there on are touched.
fn probe_stamp(site: u32, flags: u32, base: u32, offset: u32, bytes: u32) -> probe_Stamp {
  let inGlobal = (flags & probe_GLOBAL) != 0u;
  let between = inGlobal & (probe_settings.betweenBlocks != 0u);
  let cell = base + offset / 4u - select(0u, probe_settings.firstCell, inGlobal);
  let interval = select(probe_ordered.x, probe_ordered.y, inGlobal) - probe_settings.firstInterval;
  let inLane = (probe_GRAIN == 4u) | (probe_settings.lane - (offset & 3u & (0u - probe_GRAIN)) < bytes);
  let inWindow = select(probe_settings.followsShared != 0u, cell < probe_settings.cells, inGlobal);

  let steps = select(probe_me.warpBarriers, probe_IN_STEP, (flags & probe_LOCKSTEP) != 0u);
  let kind = flags & probe_CLASS;
  let within = (((interval << 2u) | kind) << probe_CLASS_SHIFT) | (steps << probe_STEP_SHIFT) | (probe_me.id << probe_SITE_BITS);
  let blockMask = (1u << 30u) - (1u << probe_settings.blockShift);
  let thread = (probe_me.id << (probe_SITE_BITS + probe_RELEASE_BITS)) & ((1u << probe_settings.blockShift) - 1u);
  let among = (kind << 30u) | ((probe_block << probe_settings.blockShift) & blockMask) | thread;
  return probe_Stamp(
    select(probe_slice + probe_SLICE_HEADER, probe_settings.shadowAt, inGlobal) + 2u * cell,
    select(within, among, between) | (site + 1u),
    between,
    select(probe_CLASS_SHIFT, 30u, between),
    select(probe_THREAD_MASK, blockMask, between),
    inLane & inWindow & (between | (interval < probe_INTERVALS)) & ((flags & probe_UNSHADOWED) == 0u),
  );
}

// Whether an earlier stamp races with a new one. Of the classes, a plain write races with all, and a plain read with
// an atomic write too.
fn probe_races(earlier: u32, stamp: probe_Stamp, kind: u32) -> bool {
  let differs = earlier ^ stamp.bits;
  let clashes = ((0xfac8u >> (4u * kind + ((earlier >> stamp.classShift) & 3u))) & 1u) != 0u;
  let inInterval = differs >> (probe_CLASS_SHIFT + 2u) == 0u;
  let steps = probe_IN_STEP << probe_STEP_SHIFT;
  let stepped = (probe_STEP_BITS > 0u) & ((differs & probe_WARP_MASK) == 0u) & (((differs & steps) != 0u) | ((earlier & steps) == steps));
  return clashes & ((earlier & probe_SITE_MASK) != 0u) & ((differs & stamp.who) != 0u) & (stamp.between | (inInterval & !stepped));
}

// The stamp of an access to one word that races with this one, or 0.
fn probe_cell(site: u32, flags: u32, base: u32, offset: u32, bytes: u32) -> u32 {
  var stamp = probe_stamp(site, flags, base, offset, bytes);
  let kind = flags & probe_CLASS;
  // Whatever races with a read of this thread's own write races with that write too.
  let known = (kind == probe_READ) & any(probe_me.written == vec4<u32>(stamp.at));
  var other = 0u;
  if stamp.followed & !known {
    if kind == probe_WRITE { probe_me.written = vec4<u32>(stamp.at, probe_me.written.xyz); }
    let hands = (probe_RELEASE_BITS > 0u) & ((flags & probe_GLOBAL) != 0u);
    if hands { stamp.bits |= select(0u, min(probe_load(probe_signals(probe_block)), 15u), stamp.between) << probe_SITE_BITS; }
    let highest = atomicMax(&probe_run.words[stamp.at], stamp.bits);
    let lowest = atomicMax(&probe_run.words[stamp.at + 1u], stamp.bits ^ stamp.who) ^ stamp.who;
    other = select(select(0u, highest, probe_races(highest, stamp, kind)), lowest, probe_races(lowest, stamp, kind));

    var handed = probe_me.acquired & !stamp.between;
    if hands {
      let releases = probe_load(probe_signals((other & stamp.who) >> probe_settings.blockShift));
      let released = !stamp.between | (other >> 30u == 0u) | (releases > min((other >> probe_SITE_BITS) & 15u, 14u));
      handed |= released & (probe_load(probe_signals(probe_block) + 1u) != 0u);
    }
    other = select(other, 0u, handed);
  }
  return other;
}

fn probe_cells(site: u32, flags: u32, base: u32, offset: u32, bytes: u32) -> u32 {
  var other = 0u;
  for (var done = 0u; done < bytes; done += 4u - (offset + done) % 4u) {
    other = max(other, probe_cell(site, flags, base, offset + done, bytes - done));
  }
  return other;
}

// Notes what is wrong with an access, if anything: `kind`, or else a race with `other`.
fn probe_judge(site: u32, flags: u32, kind: u32, other: u32, place: vec3<u32>) {
  let between = ((flags & probe_GLOBAL) != 0u) & (probe_settings.betweenBlocks != 0u);
  let race = select(probe_RACE_IN_BLOCK, probe_RACE_BETWEEN_BLOCKS, between);
  let own = select(0u, kind, probe_settings.racesOnly == 0u);
  probe_note(select(own, race, other != 0u), site, ((other & probe_SITE_MASK) - 1u) & probe_NO_SITE, other, place);
}

// In place of all that, once writes have raced: do they differ? Each compares its value's hash with the one before it.
fn probe_compare(site: u32, flags: u32, base: u32, offset: u32, bytes: u32, value: u32) {
  for (var done = 0u; done < bytes; done += 4u - (offset + done) % 4u) {
    let stamp = probe_stamp(site, flags, base, offset + done, bytes - done);
    if stamp.followed {
      let dated = select(stamp.bits >> (probe_CLASS_SHIFT + 2u), 0u, stamp.between) << 20u;
      let bits = dated | (probe_mix(value) >> 12u) | 1u;
      let before = atomicExchange(&probe_run.words[stamp.at], bits);
      let kind = select(probe_DIFFERENT_IN_BLOCK, probe_DIFFERENT_BETWEEN_BLOCKS, stamp.between);
      let differs = (before != 0u) & (before != bits) & (before >> 20u == bits >> 20u);
      probe_note(select(0u, kind, differs), site, probe_NO_SITE, 0u, vec3<u32>());
    }
  }
}
