/**
 * `atomicAdd(total, x)` on a float or a double, where all threads add to one total and none needs it yet. WGSL could
 * only try again until it wins, which takes hundreds of times as long as NVIDIA's. So the addends go into a queue, and
 * an epilogue adds them one after another, which rounds as NVIDIA's memory does. It is in shaders/cuda/queued-sums.wgsl.
 */
import { entryOf } from '../../profile/collections';
import { QUEUE_BYTES } from '../abi';
import { isLeaf, isPure, isWarpOp, keyOf, valuesOf, type SsaGraph, type SsaValue } from './graph';
import { filled, type KernelMemory } from './memory';
import { isAccess, type SpaceFinder } from './pointers';

export const EPILOGUE = 'add_queued';

/** The WGSL has room for as many, in the bytes before the addends. */
const MAX_QUEUES = 8;
const HEADER_BYTES = 2048;

/** Gives a key to each value that is one for the whole launch. Those that are computed alike have the same key. */
function fixedKeys(values: SsaValue[]): (value: SsaValue) => string | undefined {
  const keys = new Map<SsaValue, string>();
  const byComputation = new Map<string, string>();
  const fixedKey = (value: SsaValue): string | undefined =>
    isLeaf(value) && !value.builtin ? keyOf(value) : keys.get(value);
  for (const value of values.filter(isPure)) {
    const args = value.args.map(fixedKey);
    if (args.includes(undefined)) continue;
    const computation = [value.op, value.type, value.callee, ...args].join();
    const key = entryOf(byComputation, computation, () => keyOf(value));
    keys.set(value, key);
  }
  return fixedKey;
}

/** All that a thread may do after one of these. */
function following(graph: SsaGraph, starts: (value: SsaValue) => boolean): SsaValue[] {
  const first = graph.filter(({ code }) => code.some(starts));
  const later = new Set(first.flatMap(({ successors }) => successors));
  for (const block of later) for (const to of block.successors) later.add(to);
  return [...first.flatMap(({ code }) => code.slice(code.findIndex(starts) + 1)), ...valuesOf([...later])];
}

/**
 * The additions that can wait, each with its queue. Those of the first thread to come never do. Once a second has come,
 * a read of the total is a race, unless something tells a thread how far the others are. Such a kernel gets no queue.
 */
export function findQueuedSums(graph: SsaGraph, spacesOf: SpaceFinder): Map<SsaValue, number> {
  const values = valuesOf(graph);
  const used = new Set(values.flatMap(({ args }) => args));
  const inHeap = (value: SsaValue): boolean => isAccess(value) && spacesOf(value.args[0]!).includes('heap');
  const fixedKey = fixedKeys(values);
  const totals: string[] = [];
  const queued = new Map<SsaValue, number>();
  for (const value of values) {
    const isSum =
      value.atomic === 'add' && /^f(?:32|64)/.test(value.number!) && inHeap(value) && !used.has(value);
    const key = isSum && fixedKey(value.args[0]!)?.concat(value.number!);
    if (key && !totals.includes(key) && totals.length < MAX_QUEUES) totals.push(key);
    if (key && totals.includes(key)) queued.set(value, totals.indexOf(key));
  }
  const signals = (value: SsaValue): boolean =>
    value.op === 'fence' ||
    value.op === 'yield' ||
    (inHeap(value) && (value.volatile || (value.op === 'atomic' && used.has(value))));
  const waits = new Set(
    following(graph, (value) => queued.has(value)).filter(
      (value) => value.op === 'barrier' || isWarpOp(value),
    ),
  );
  const isSeen = following(graph, (value) => waits.has(value)).some(
    (value) => inHeap(value) && !queued.has(value),
  );
  return isSeen || values.some(signals) ? new Map() : queued;
}

/** The arguments by which the WGSL knows a queue: its number, its first word, and how many addends it holds. */
function placeOf(queued: Map<SsaValue, number>, { type }: SsaValue, queue: number): [number, number, number] {
  const words = Math.floor((QUEUE_BYTES - HEADER_BYTES) / 4 / new Set(queued.values()).size);
  return [queue, queue * words, type === 'f32' ? words : words >> 1];
}

/** A template of the total's index and the addend's bits. `atOnce` is such a template that adds with no queue. */
export function queuedAddition(
  memory: KernelMemory,
  queued: Map<SsaValue, number>,
  sum: SsaValue,
  atOnce: string,
): string {
  const [queue, first, room] = placeOf(queued, sum, queued.get(sum)!);
  const words = sum.type === 'f32' ? ['operand'] : ['operand.x', 'operand.y'];
  const stores = words.map((each, i) => `queues.addends[${first + i}u + ${words.length}u * at] = ${each};`);
  return memory.declare(`fn queue_${queue}_add(index: u32, operand: ${sum.type === 'f32' ? 'u32' : 'vec2u'}) {
  let at = join_queue(${queue}u, index);
  if at < ${room}u { ${stores.join(' ')} } else { _ = ${filled(atOnce, 'index', 'operand')}; }
}`);
}

export function epilogueOf(queued: Map<SsaValue, number>): string {
  const sums = new Map([...queued].map(([sum, queue]) => [queue, sum]));
  const calls = [...sums].map(
    ([queue, sum]) => `  add_queued_${sum.number}(thread, ${placeOf(queued, sum, queue).join('u, ')}u);`,
  );
  return `@compute @workgroup_size(QUEUE_THREADS)\nfn ${EPILOGUE}(@builtin(local_invocation_index) thread: u32) {\n${calls.join('\n')}\n}`;
}
