// The queues of atomic additions, and the epilogue's ways of emptying them. See core/cuda/lowering/queued-sums.ts.

// `total` is the index in the heap of the word that is added to.
struct QueueHead { @size(128) arrivals: atomic<u32>, @size(128) total: u32 }
struct Queues { heads: array<QueueHead, 8>, addends: array<u32> }

@group(0) @binding(2) var<storage, read_write> queues: Queues;

// A bit for each queue that this thread was the first to come to.
var<private> came_first: u32;

// Gives the addend's place in the queue. The first thread's have none.
fn join_queue(queue: u32, total: u32) -> u32 {
  var before = 0u;
  if (came_first & (1u << queue)) == 0u { before = atomicAdd(&queues.heads[queue].arrivals, 1u); }
  if before == 0u {
    came_first |= 1u << queue;
    queues.heads[queue].total = total;
  }
  return before - 1u;
}

const QUEUE_THREADS = 256u;

var<workgroup> queue_length: u32;
var<workgroup> queue_window: array<vec4u, QUEUE_THREADS>;

// Gives the number of a queue's addends, and leaves it empty for the next launch.
fn take_queue(thread: u32, queue: u32, room: u32) -> u32 {
  if thread == 0u { queue_length = min(max(atomicExchange(&queues.heads[queue].arrivals, 0u), 1u) - 1u, room); }
  return workgroupUniformLoad(&queue_length);
}

// Past the end they are −0, which changes no sum.
fn four_addends(first: u32, at: u32, count: u32) -> vec4u {
  let word = first + at;
  let addends = vec4u(queues.addends[word], queues.addends[word + 1u], queues.addends[word + 2u], queues.addends[word + 3u]);
  return select(vec4u(F32_SIGN), addends, at + vec4u(0u, 1u, 2u, 3u) < vec4u(count));
}

fn add_four(sum: f32, at: u32) -> f32 {
  let addends = bitcast<vec4f>(queue_window[at]);
  return sum + addends.x + addends.y + addends.z + addends.w;
}

fn add_sixteen(sum: f32, at: u32) -> f32 {
  return add_four(add_four(add_four(add_four(sum, at), at + 1u), at + 2u), at + 3u);
}

// One thread adds, while all fetch what it will add next.
fn add_queued_f32(thread: u32, queue: u32, first: u32, room: u32) {
  let count = take_queue(thread, queue, room);
  if count == 0u { return; }
  let total = queues.heads[queue].total;
  var sum = bitcast<f32>(atomicLoad(&heap[total]));
  var next = four_addends(first, 4u * thread, count);
  for (var at = 0u; at < count; at += 4u * QUEUE_THREADS) {
    queue_window[thread] = next;
    next = four_addends(first, at + 4u * (QUEUE_THREADS + thread), count);
    workgroupBarrier();
    if thread == 0u {
      for (var run = 0u; run < QUEUE_THREADS / 16u; run++) {
        let i = 16u * run;
        sum = add_sixteen(add_sixteen(add_sixteen(add_sixteen(sum, i), i + 4u), i + 8u), i + 12u);
      }
    }
    workgroupBarrier();
  }
  if thread == 0u { atomicStore(&heap[total], bitcast<u32>(sum)); }
  storageBarrier();
}

fn queued_f64(first: u32, at: u32, count: u32) -> vec2u {
  return select(vec2u(0u, F64_SIGN), vec2u(queues.addends[first + 2u * at], queues.addends[first + 2u * at + 1u]), at < count);
}

// While a sum keeps its exponent, adding to it is adding an integer to its bits. Gives that integer rounded down, the
// quarters that are left over, and a last word of all ones where this way cannot serve.
fn f64_as_step(sum: vec2u, addend: vec2u) -> vec4u {
  let parts = f64_parts(addend);
  let shift = f64_parts(sum).exponent - parts.exponent;
  let quarters = i64_neg_if(u64_shr_sticky(i64_shl(parts.significand, 2u), u32(shift)), f64_sign(sum ^ addend) != 0u);
  let serves = (shift >= 0) & f64_is_finite(sum) & (libm_fabs(sum).y >= 0x100000u);
  return vec4u(i64_shr(quarters, 2u), quarters.x & 3u, select(0xffffffffu, 0u, serves));
}

// The third word gathers the bits of the high word that have changed.
fn f64_take_step(sum: vec3u, at: u32) -> vec3u {
  let step = queue_window[at];
  let below = i64_add(sum.xy, step.xy);
  let rounded = i64_add(below, vec2u(u32(step.z + (below.x & 1u) > 2u), 0u));
  return vec3u(rounded, sum.z | step.w | (sum.y ^ below.y) | (sum.y ^ rounded.y));
}

fn f64_take_four_steps(sum: vec3u, at: u32) -> vec3u {
  return f64_take_step(f64_take_step(f64_take_step(f64_take_step(sum, at), at + 1u), at + 2u), at + 3u);
}

// The sum's two words, and how many addends it has had.
var<workgroup> queue_progress: vec3u;

// All threads make steps of the next addends, and one takes them, eight at a time, until the exponent changes.
fn add_queued_f64(thread: u32, queue: u32, first: u32, room: u32) {
  let count = take_queue(thread, queue, room);
  if count == 0u { return; }
  let total = queues.heads[queue].total;
  if thread == 0u { queue_progress = vec3u(atomicLoad(&heap[total]), atomicLoad(&heap[total + 1u]), 0u); }
  loop {
    let progress = workgroupUniformLoad(&queue_progress);
    var sum = progress.xy;
    var at = progress.z;
    if at >= count { break; }
    queue_window[thread] = f64_as_step(sum, queued_f64(first, at + thread, count));
    workgroupBarrier();
    if thread == 0u {
      for (var run = 0u; run < QUEUE_THREADS / 8u; run++) {
        let stepped = f64_take_four_steps(f64_take_four_steps(vec3u(sum, 0u), 8u * run), 8u * run + 4u);
        at += 8u;
        if stepped.z >= 0x100000u {
          for (var i = at - 8u; i < at; i++) { sum = f64_add(sum, queued_f64(first, i, count)); }
          break;
        }
        sum = stepped.xy;
      }
      queue_progress = vec3u(sum, at);
    }
  }
  if thread == 0u {
    atomicStore(&heap[total], queue_progress.x);
    atomicStore(&heap[total + 1u], queue_progress.y);
  }
  storageBarrier();
}
