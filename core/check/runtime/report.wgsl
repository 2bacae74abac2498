// The checked run's state and its report. core/check/kernel.ts supplies the constants and the buffer.
//
// Compilers copy a function into each of its callers, and SwiftShader takes long over every branch and every access
// to memory. So what runs at each site is short and nearly free of branches, and all else waits for the kernel's end.

// What one thread remembers.
struct probe_Thread {
  id: u32,
  // The rest is forgotten at each barrier.
  interval: u32,
  warpBarriers: u32,
  acquired: bool,
  hasRead: bool,
  // The cell of shared memory that it wrote last, plus one, until it reads another.
  accumulator: u32,
  // Where in the shadow its latest writes went.
  written: vec4<u32>,
}

// The cases that an invocation has met of one key: a kind of entry, the other side's site, and the site.
struct probe_Cases {
  key: u32,
  count: u32,
  lowestThread: u32,
  highestThread: u32,
  // Of the first: its barrier interval and its thread, the other side or the value, and which element it was.
  moment: u32,
  other: u32,
  place: vec3<u32>,
}

var<private> probe_settings: probe_Settings;
var<private> probe_me: probe_Thread;
var<private> probe_block: u32;
var<private> probe_slice: u32;
// Barriers passed, as a block trace counts them; and those that order shared memory, and global memory.
var<private> probe_interval: u32;
var<private> probe_ordered: vec2<u32>;
var<private> probe_cases: probe_Cases;
var<private> probe_droppedKey: u32;
var<private> probe_notFinite: probe_Cases;
var<private> probe_pattern: u32;
// A bit for each allocation with no shadow that it has written, and the complement of the interval in which a thread first ended.
var<private> probe_writtenRows: u32;
var<private> probe_exited: u32;

fn probe_load(at: u32) -> u32 {
  return atomicLoad(&probe_run.words[at]);
}

fn probe_mix(value: u32) -> u32 {
  let mixed = (value ^ (value >> 16u)) * 0x9e3779b1u;
  return (mixed ^ (mixed >> 15u)) * 0x85ebca6bu;
}

fn probe_case(key: u32, other: u32, place: vec3<u32>) -> probe_Cases {
  return probe_Cases(key, 1u, probe_me.id, probe_me.id, (probe_interval << 10u) | probe_me.id, other, place);
}

// An invocation keeps only its highest key. Where it drops one, a further pass asks for the keys from there down.
fn probe_note(kind: u32, site: u32, otherSite: u32, other: u32, place: vec3<u32>) {
  let key = (kind << 24u) | (otherSite << 12u) | site;
  if (kind != 0u) & (key <= probe_settings.highestKey) {
    let kept = probe_cases;
    let again = key == kept.key;
    probe_droppedKey = max(probe_droppedKey, select(min(key, kept.key), 0u, again));
    probe_cases.count += u32(again);
    probe_cases.highestThread = max(kept.highestThread, select(0u, probe_me.id, again));
    if key > kept.key { probe_cases = probe_case(key, other, place); }
  }
}

fn probe_stored(site: u32, finite: bool, place: vec3<u32>) {
  if !finite & (probe_notFinite.key == 0u) {
    probe_notFinite = probe_case((probe_NOT_FINITE << 24u) | (probe_NO_SITE << 12u) | site, 0u, place);
  }
}

// Counts an atomic addition of floats.
fn probe_added(site: u32, stalled: bool, total: u32, place: vec3<u32>) {
  atomicAdd(&probe_run.words[probe_ADDITIONS_AT + site], 1u);
  probe_note(select(0u, probe_STALLED_ADDITION, stalled), site, probe_NO_SITE, total, place);
}

// The slot that holds this key in a table with open addressing, or `slots` where the table is full.
fn probe_claim(table: u32, slots: u32, stride: u32, key: u32) -> u32 {
  var found = slots;
  for (var tried = 0u; (tried < slots) & (found == slots); ) {
    let slot = ((probe_mix(key) >> 16u) + tried) % slots;
    let swap = atomicCompareExchangeWeak(&probe_run.words[table + slot * stride], 0u, key);
    found = select(slots, slot, swap.exchanged | (swap.old_value == key));
    tried += u32(swap.old_value != 0u);
  }
  return found;
}

// Adds an invocation's cases to the report. Minimums are kept as maximums of complements.
fn probe_report(cases: probe_Cases) {
  let entry = probe_claim(probe_ENTRIES_AT, probe_ENTRIES, probe_ENTRY_WORDS, cases.key);
  if entry == probe_ENTRIES {
    probe_droppedKey = max(probe_droppedKey, cases.key);
    return;
  }
  let at = probe_ENTRIES_AT + entry * probe_ENTRY_WORDS;
  atomicAdd(&probe_run.words[at + 1u], cases.count);
  let rank = ~((min(probe_block, 0xffeu) << 20u) | min(cases.moment, 0xfffffu));
  var words = array(~cases.lowestThread, cases.highestThread, ~probe_block, probe_block, rank, 0u);
  var earliest = 0u;
  for (var word = 0u; word < 5u; word++) { earliest = atomicMax(&probe_run.words[at + 2u + word], words[word]); }
  // A case that comes before all so far leaves a witness, in a place of its own.
  if earliest < rank {
    let witness = atomicAdd(&probe_run.words[at + 7u], 1u);
    let to = probe_WITNESSES_AT + (entry * probe_WITNESSES + witness) * probe_WITNESS_WORDS;
    words = array(probe_block, cases.moment, cases.other, cases.place.x, cases.place.y, cases.place.z);
    for (var word = 0u; (word < probe_WITNESS_WORDS) & (witness < probe_WITNESSES); word++) {
      atomicStore(&probe_run.words[to + word], words[word]);
    }
  }
}

fn probe_begin(block: u32) {
  probe_settings = probe_run.settings;
  probe_block = block;
}

// The blocks take turns at a pool of shadows for their shared memory, so the kernel keeps all of the real one.
fn probe_take_slice(invocation: u32, invocations: u32) {
  probe_slice = probe_settings.poolAt + probe_block % probe_settings.slices * probe_SLICE_WORDS;
  if invocation == 0u {
    while atomicExchange(&probe_run.words[probe_slice], 1u) != 0u {}
  }
  storageBarrier();
  for (var word = invocation + 1u; word < probe_SLICE_WORDS; word += invocations) {
    atomicStore(&probe_run.words[probe_slice + word], 0u);
  }
  storageBarrier();
}

// Also files the block under its pattern of shared reads, so that one block of each pattern can be traced.
fn probe_vacate(invocation: u32) {
  if probe_pattern != 0u { atomicAdd(&probe_run.words[probe_slice + 1u], probe_pattern); }
  storageBarrier();
  if invocation == 0u {
    let slot = probe_claim(probe_PATTERNS_AT, probe_PATTERNS, 2u, probe_load(probe_slice + 1u) | 1u);
    if slot < probe_PATTERNS { atomicMax(&probe_run.words[probe_PATTERNS_AT + 2u * slot + 1u], ~probe_block); }
    atomicStore(&probe_run.words[probe_slice], 0u);
  }
}

fn probe_finish() {
  var cases = probe_cases;
  var next = probe_notFinite;
  var last = probe_case(select(0u, probe_EARLY_EXIT << 24u, ~probe_exited < probe_interval), 0u, vec3<u32>());
  while (cases.key | next.key | last.key) != 0u {
    if cases.key != 0u { probe_report(cases); }
    cases = next;
    next = last;
    last.key = 0u;
  }
  if probe_droppedKey != 0u { atomicMax(&probe_run.words[probe_DROPPED_KEY], probe_droppedKey); }
  let intervals = max(probe_ordered.x, probe_ordered.y);
  if intervals >= probe_INTERVALS { atomicMax(&probe_run.words[probe_LAST_INTERVAL], intervals); }
  if probe_writtenRows != 0u { atomicOr(&probe_run.words[probe_WRITTEN_ROWS], probe_writtenRows); }
}

fn probe_afresh() {
  probe_me = probe_Thread(probe_me.id, probe_interval, 0u, false, false, 0u, vec4<u32>());
}

fn probe_passed(stages: u32, ofShared: u32, ofGlobal: u32) {
  probe_interval += stages;
  probe_ordered += vec2<u32>(ofShared, ofGlobal);
  probe_afresh();
}

// Adds a plain read of shared memory to the block's pattern: each thread's first between two barriers, but for a read of
// the slot that it has just written, as in a running sum.
fn probe_sign(flags: u32, cell: u32) {
  let reads = (flags & probe_CLASS) == probe_READ;
  let counts = ((flags & (probe_GLOBAL | probe_OWN | probe_OUTSIDE | probe_DISCARDED | 1u)) == 1u) & (probe_me.accumulator != cell + 1u);
  probe_me.accumulator = select(probe_me.accumulator, select(cell + 1u, 0u, reads), counts);
  probe_pattern += select(0u, probe_mix(cell ^ (probe_me.id << 14u) ^ (probe_interval << 24u)), counts & reads & !probe_me.hasRead);
  probe_me.hasRead |= counts & reads;
}
