/**
 * The traced run's probes. Every block runs them. Only the chosen ones record their steps and their workgroup memory,
 * but all of them record what they write to global memory, while there is room.
 */
import { innerLoops, wordsOf, type Site } from '../../profile/sites';
import { NOT_HEAP } from '../../program/probes';
import { sharedBytesOf, type ProbedKernel } from '../kernel';
import { siteProbes, type SiteProbe } from '../site-probes';
import {
  ANY_VARIABLE,
  entryWords,
  isLogged,
  MARKS,
  MOST_BLOCKS,
  MOST_WATCHED,
  SETTINGS,
  TAG,
  WRITE_WORDS,
  HEADER_WORDS,
} from './layout';

/** An event's first argument: its site, its entry's words, whether it is a global write, and a number for its loop. */
const HEAD = { lengthShift: 16, writes: 1 << 20, loopShift: 21 };

function word(index: string): string {
  return `probe_log.words[${index} - ${HEADER_WORDS}u]`;
}

function declarations({ slot, threadsPerInvocation }: ProbedKernel): string {
  return `
struct probe_Settings { ${SETTINGS.map((name) => `${name}: u32`).join(', ')} }
struct probe_Watched { variable: u32, first: u32, length: u32 }
struct probe_Log {
  settings: probe_Settings,
  logged: atomic<u32>, complementOfEnd: atomic<u32>, writes: atomic<u32>,
  blocks: array<u32, ${MOST_BLOCKS}>, barriers: array<u32, ${MOST_BLOCKS}>, watched: array<probe_Watched, ${MOST_WATCHED}>,
  words: array<u32>,
}
@group(${slot.group}) @binding(${slot.binding}) var<storage, read_write> probe_log: probe_Log;
// A copy, as each read of a buffer costs a software adapter a branch to compile.
var<private> probe_settings: probe_Settings;
var<private> probe_block: u32;
var<private> probe_invocation: u32;
var<private> probe_id: u32;
${threadsPerInvocation > 1 ? 'var<private> probe_turn: u32;' : 'const probe_turn = 0u;'}
var<private> probe_interval: u32;
// Which of the recorded blocks this is, if any.
var<private> probe_chosen: u32;
var<private> probe_recording: bool;
var<private> probe_writesFit: bool;
// The loop whose quota the thread has used up.
var<private> probe_muted: u32;
// For each thread: the loop that it is in, and its entries there.
var<private> probe_loops: array<vec2<u32>, ${threadsPerInvocation}>;

fn probe_start(block: u32, invocation: u32) {
  probe_settings = probe_log.settings;
  probe_block = block;
  probe_invocation = invocation;
  let count = probe_settings.blockCount;
  while probe_chosen < count && probe_log.blocks[probe_chosen] != block { probe_chosen++; }
  probe_recording = probe_chosen < count;
  probe_writesFit = atomicLoad(&probe_log.writes) < probe_settings.writeRoom;
}

fn probe_thread(thread: u32, turn: u32) {
  probe_id = thread;
  probe_muted = 0u;
  ${threadsPerInvocation > 1 ? 'probe_turn = turn;' : ''}
}

fn probe_exit() { probe_flush(); }`;
}

const EVENTS = `
fn probe_tag(site: u32) -> u32 {
  return probe_id | (site << ${TAG.siteShift}u) | (probe_chosen << ${TAG.blockShift}u);
}

// Where an entry goes; 0 once the log is full, which ends the recording.
fn probe_reserve(length: u32) -> u32 {
  let at = atomicAdd(&probe_log.logged, length);
  probe_recording = at + length <= probe_settings.logRoom;
  if probe_recording { return probe_settings.logAt + at; }
  atomicMax(&probe_log.complementOfEnd, ~at);
  return 0u;
}

fn probe_isWatched(variable: u32, offset: u32) -> bool {
  var found = probe_settings.watchCount == 0u;
  for (var each = 0u; each < probe_settings.watchCount; each++) {
    let range = probe_log.watched[each];
    found |= (range.variable == variable) & (offset - range.first < range.length);
  }
  return found;
}

// It makes up to two entries, one in the log and one among the writes, with one loop for their stores.
fn probe_event(head: u32, a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, variable: u32) {
  let site = head & 0xffffu;
  var words = array(probe_tag(site), a, b, c, d, e, f, g, probe_tag(site), a, b, c, d, e, probe_block);
  var length = 0u;
  var at = 0u;
  if probe_recording {
    let inLoop = head >> ${HEAD.loopShift}u;
    let used = probe_loops[probe_turn].y * u32(inLoop != 0u && probe_loops[probe_turn].x == inLoop);
    probe_loops[probe_turn] = vec2<u32>(inLoop, used + 1u);
    var quota = probe_settings.quota;
    if (inLoop & 1u) != 0u { quota = probe_settings.quietQuota; }
    if probe_id == probe_settings.focusThread { quota = probe_settings.focusQuota; }
    length = (head >> ${HEAD.lengthShift}u) & 15u;
    if used == quota { words[0] = probe_tag(${MARKS.gap}u); words[1] = site; length = 2u; }
    probe_muted = inLoop * u32(used >= quota);
    if used <= quota { at = probe_reserve(length); }
    length *= u32(at != 0u);
  }
  var more = 0u;
  var to = 0u;
  if (head & ${HEAD.writes}u) != 0u && probe_writesFit && probe_isWatched(variable, a) {
    let entry = atomicAdd(&probe_log.writes, 1u);
    probe_writesFit = entry < probe_settings.writeRoom;
    more = ${WRITE_WORDS}u * u32(probe_writesFit);
    to = probe_settings.writesAt + ${WRITE_WORDS}u * entry;
  }
  for (var each = 0u; each < length + more; each++) {
    let second = u32(each >= length);
    ${word('at + each + second * (to - at - length)')} = words[each + second * (8u - length)];
  }
}`;

function snapshots(kernel: ProbedKernel): string {
  const words = Math.ceil(sharedBytesOf(kernel) / 4);
  // Without the barrier after the copy, the next stage could change memory that is still being copied.
  return `
fn probe_snapshotAt(index: u32) -> u32 {
  return ${HEADER_WORDS}u + (probe_chosen * (probe_settings.snapshots + 1u) + index) * ${words + 1}u;
}

fn probe_snapshot(index: u32) {
  let at = probe_snapshotAt(index) + 1u;
  for (var each = probe_invocation; each < ${words}u; each += ${kernel.invocations}u) { ${word('at + each')} = probe_sharedWord(each); }
}

fn probe_arrive(site: u32) {
  if probe_chosen < probe_settings.blockCount && probe_interval < probe_settings.snapshots {
    ${word('probe_snapshotAt(probe_interval)')} = site;
  }
}

fn probe_barrier(ordersShared: bool, ordersGlobal: bool) {
  workgroupBarrier();
  if probe_chosen < probe_settings.blockCount && probe_interval < probe_settings.snapshots { probe_snapshot(probe_interval); }
  if probe_recording && probe_invocation == 0u {
    let at = probe_reserve(1u);
    if at != 0u { ${word('at')} = probe_tag(${MARKS.barrier}u); }
  }
  probe_interval++;
  probe_recording &= probe_interval <= probe_settings.intervals;
  probe_muted = 0u;
  probe_loops = array<vec2<u32>, ${kernel.threadsPerInvocation}>();
  workgroupBarrier();
}

fn probe_end() {
  ${words > 0 ? 'workgroupBarrier();' : ''}
  if probe_chosen < probe_settings.blockCount {
    probe_snapshot(probe_settings.snapshots);
    probe_log.barriers[probe_chosen] = probe_interval;
  }
}`;
}

export function recorder(kernel: ProbedKernel): string {
  const { sites, shared } = kernel;
  const loops = innerLoops(sites);
  const storing = new Set(
    loops.filter((_, index) => ['write', 'update', 'warp'].includes(sites[index]!.kind)),
  );
  // A loop's number is odd where it stores nothing.
  const loopNumbers = new Map(
    [...new Set([-1, ...loops])].map((loop, at) => [
      loop,
      at && 2 * (1 + ((at - 1) % 1023)) + Number(!storing.has(loop)),
    ]),
  );
  const probeOf = (site: Site, index: number): SiteProbe | undefined => {
    if (site.kind === 'barrier') return { then: `probe_arrive(${index}u);` };
    if (!isLogged(site)) return undefined;
    const { kind, variable, continues } = site;
    const length = entryWords(site);
    const writes =
      (kind === 'write' || kind === 'update') && !continues && (variable ?? Infinity) >= shared.length;
    const loop = loopNumbers.get(loops[index]!)!;
    const when = loop ? `(probe_recording & (probe_muted != ${loop}u))` : 'probe_recording';
    const head = `${index + length * 2 ** HEAD.lengthShift + loop * 2 ** HEAD.loopShift}u`;
    const global =
      variable === undefined
        ? `${HEAD.writes}u * u32(heap_address(place.y) != ${NOT_HEAP}u)`
        : `${HEAD.writes}u`;
    const place = length - 1 > wordsOf(site) ? ['place.x', 'place.y', 'place.z'] : [];
    const words = [...place, ...['value.x', 'value.y', 'value.z', 'value.w'].slice(0, wordsOf(site))];
    const event = [
      writes ? `${head} | (${global})` : head,
      ...Array.from({ length: 7 }, (_, at) => words[at]),
    ];
    if (!writes) return { event, when };
    return { event: [...event, `${variable ?? ANY_VARIABLE}u`], when: `${when} | probe_writesFit` };
  };
  return [
    declarations(kernel),
    EVENTS,
    snapshots(kernel),
    siteProbes(sites, { arity: 9, mostCopies: 0, probeOf }),
  ].join('\n');
}
