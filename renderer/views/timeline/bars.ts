/** A band's bars in the order in which they claim pixels, with an index that finds those of a stretch of time. */
import { byStart, durationsOf } from '../../profile/analysis';
import type { Timeline } from '../../profile/timeline';
import type { TimeRange } from '../chart';

const LENGTH_CLASSES = 256;
const BARS_PER_CHUNK = 32;

/** An entry of each column a bar, from long to short. */
export interface Bars {
  /** An index into the whole timeline. */
  bar: Uint32Array;
  row: Uint32Array;
  start: Float64Array;
  end: Float64Array;
  /** The earliest start and latest end of each chunk of neighbouring entries. */
  chunks: { start: Float64Array; end: Float64Array };
}

function chunksOf(start: Float64Array, end: Float64Array): Bars['chunks'] {
  const count = Math.ceil(start.length / BARS_PER_CHUNK);
  const chunks = { start: new Float64Array(count).fill(Infinity), end: new Float64Array(count) };
  for (let at = 0; at < start.length; at++) {
    const chunk = Math.floor(at / BARS_PER_CHUNK);
    chunks.start[chunk] = Math.min(chunks.start[chunk]!, start[at]!);
    chunks.end[chunk] = Math.max(chunks.end[chunk]!, end[at]!);
  }
  return chunks;
}

/** A counting sort into classes of length. Within a class the bars go by start, so that a chunk covers little time. */
export function longestFirst(part: Timeline, rowOf: Uint32Array, firstBar: number): Bars {
  const durations = durationsOf(part);
  const count = durations.length;
  const longest = durations.reduce((a, b) => Math.max(a, b), 0) || 1;
  const classOf = (bar: number): number => Math.floor((1 - durations[bar]! / longest) * (LENGTH_CLASSES - 1));
  const offsets = new Uint32Array(LENGTH_CLASSES + 1);
  for (let bar = 0; bar < count; bar++) offsets[classOf(bar) + 1]!++;
  for (let index = 1; index <= LENGTH_CLASSES; index++) offsets[index]! += offsets[index - 1]!;

  const [bar, row] = [new Uint32Array(count), new Uint32Array(count)];
  const [start, end] = [new Float64Array(count), new Float64Array(count)];
  const order = byStart(part);
  for (let rank = 0; rank < count; rank++) {
    const own = order[rank]!;
    const at = offsets[classOf(own)]!++;
    bar[at] = firstBar + own;
    row[at] = rowOf[own]!;
    start[at] = part.start[own]!;
    end[at] = part.end[own]!;
  }
  return { bar, row, start, end, chunks: chunksOf(start, end) };
}

/** Stretches of entries, as `[first, last)`, that hold every bar touching a range, and a few more. */
export function entriesNear({ bar, chunks }: Bars, [from, to]: TimeRange): [first: number, last: number][] {
  const stretches: [number, number][] = [];
  for (let chunk = 0; chunk < chunks.start.length; chunk++) {
    if (chunks.end[chunk]! < from || chunks.start[chunk]! > to) continue;
    const first = chunk * BARS_PER_CHUNK;
    const last = Math.min(bar.length, first + BARS_PER_CHUNK);
    const previous = stretches.at(-1);
    if (previous?.[1] === first) previous[1] = last;
    else stretches.push([first, last]);
  }
  return stretches;
}
