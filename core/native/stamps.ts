/** Reads the arrays that ptx.ts describes into a timeline. */
import { entryOf } from '../profile/collections';
import { median } from '../profile/statistics';
import type { TimedStage, Timeline } from '../profile/timeline';
import { BAR_BYTES, MOST_BARRIERS, splitStride, STAGE_SLOTS, type BarrierPlaces } from './ptx';

const WORD = 2 ** 32;

function wordsIn(bytes: Uint8Array): Uint32Array {
  return new Uint32Array(bytes.slice().buffer);
}

/** A block that left by `exit` in a function that was not inlined has no end, and so no bar. */
export function readBars(bytes: Uint8Array): Timeline {
  const words = wordsIn(bytes);
  const timeAt = (at: number): number => (words[at + 1]! & 0xffff) * WORD + words[at]!;
  const stride = BAR_BYTES / 4;
  const block = Uint32Array.from({ length: bytes.length / BAR_BYTES }, (_, id) => id).filter(
    (id) => timeAt(id * stride) > 0 && timeAt(id * stride + 2) >= timeAt(id * stride),
  );
  const origin = block.reduce((least, id) => Math.min(least, timeAt(id * stride)), Infinity);
  return {
    clock: 'hardware',
    unit: 'ns',
    pass: new Uint32Array(block.length),
    block,
    start: Float64Array.from(block, (id) => timeAt(id * stride) - origin),
    end: Float64Array.from(block, (id) => timeAt(id * stride + 2) - origin),
    sm: block.map((id) => words[id * stride + 1]! >>> 16),
  };
}

interface Stretch {
  /** Stretches of different blocks are one stage if they end at the same barrier, after as many others. Stages sort by it. */
  key: number;
  barriers: number;
  cycles: number;
}

const AFTER_BARRIERS = STAGE_SLOTS * MOST_BARRIERS;

function stretchesOf(record: Uint32Array): Stretch[] {
  const stretches: Stretch[] = [];
  let [clock, passed] = [record[0]!, 0];
  for (let slot = 1; slot < STAGE_SLOTS && record[2 * slot + 1]; slot++) {
    const [now, mark] = [record[2 * slot]!, record[2 * slot + 1]!];
    const count = Math.floor(mark / MOST_BARRIERS);
    const key = slot * MOST_BARRIERS + (mark % MOST_BARRIERS);
    stretches.push({ key, barriers: Math.max(1, count - passed), cycles: (now - clock) >>> 0 });
    [clock, passed] = [now, count];
  }
  // The warp that stored last may have read the counter just before thread 0 did.
  const rest = Math.max(0, (record[1]! - clock) | 0);
  return [...stretches, { key: AFTER_BARRIERS, barriers: 0, cycles: rest }];
}

function stageName({ barriers, line }: TimedStage): string {
  if (barriers === 0) return 'To the end';
  if (barriers > 1) return 'Later barriers';
  return line ? `To line ${line}` : 'To a barrier';
}

/** Splits the sampled blocks' bars in the proportions of their cycles. */
export function withStages(
  timeline: Timeline,
  bytes: Uint8Array,
  places: BarrierPlaces,
  blocks: number,
): Timeline {
  const [words, stride] = [wordsIn(bytes), splitStride(blocks)];
  const parts: (Stretch & { bar: number; start: number; end: number })[] = [];
  const byKey = new Map<number, Stretch[]>();
  timeline.block.forEach((block, bar) => {
    if (block % stride !== 0) return;
    const own = stretchesOf(words.subarray((block / stride) * STAGE_SLOTS * 2));
    const total = own.reduce((sum, { cycles }) => sum + cycles, 0);
    const [start, length] = [timeline.start[bar]!, timeline.end[bar]! - timeline.start[bar]!];
    const timeAt = (cycles: number): number => start + Math.round(length * (cycles / (total || 1)));
    let before = 0;
    for (const stretch of own) {
      parts.push({ ...stretch, bar, start: timeAt(before), end: timeAt((before += stretch.cycles)) });
      entryOf(byKey, stretch.key, () => []).push(stretch);
    }
  });
  const keys = [...byKey.keys()].sort((a, b) => a - b);
  if (keys.length < 2) return timeline;
  const medians = keys.map((key) => Math.round(median(byKey.get(key)!.map(({ cycles }) => cycles))));
  const weights = keys.map((key, at) => medians[at]! * byKey.get(key)!.length);
  const whole = weights.reduce((a, b) => a + b);
  const stages = keys.map((key, at): TimedStage => {
    const own = byKey.get(key)!;
    return {
      ...(key !== AFTER_BARRIERS && places[key % MOST_BARRIERS]),
      barriers: Math.max(...own.map(({ barriers }) => barriers)),
      cycles: medians[at]!,
      share: weights[at]! / whole,
    };
  });
  const indexOf = new Map(keys.map((key, index) => [key, index]));
  const phases = {
    names: stages.map(stageName),
    bar: Uint32Array.from(parts, ({ bar }) => bar),
    name: Uint32Array.from(parts, ({ key }) => indexOf.get(key)!),
    start: Float64Array.from(parts, ({ start }) => start),
    end: Float64Array.from(parts, ({ end }) => end),
  };
  return { ...timeline, phases, stages };
}
