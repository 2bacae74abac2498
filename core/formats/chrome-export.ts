/**
 * Chrome trace JSON for Perfetto. Its rules: `X` events in µs, no overlap on one thread, and a `tid` of 0 is
 * replaced by the `pid`. So blocks are packed into lanes numbered from 1, in a process for each multiprocessor.
 */
import { z } from 'zod';
import {
  describeClock,
  inFlight,
  packLanes,
  packLanesBySm,
  type InFlight,
  type SmLanes,
} from '../profile/analysis';
import { gathered } from '../profile/analysis/order';
import { badInput } from '../profile/errors';
import type { Profile } from '../profile/profile';
import { RUN_CLOCKS } from '../profile/request';
import type { Timeline } from '../profile/timeline';
import { LIMITS } from './limits';
import { amount, count, passSchema } from './validation';

/** Past this, each point of the counter gives the peak of several steps. */
const MOST_COUNTER_POINTS = 50_000;
const MAIN_PID = 1;

/** What the export keeps under `otherData.gridfold`, so that it reads back the same. */
export const exportedFactsSchema = z
  .object({
    title: z.string(),
    passes: z.array(passSchema).max(LIMITS.passes),
    clock: z.enum([...RUN_CLOCKS, 'hardware']),
    unit: z.enum(['ns', 'cycles', 'steps']),
    resolution: amount,
    joined: z.boolean(),
    runs: count,
    assumedBlocks: z.boolean(),
    agreement: z.object({ ratio: amount, agrees: z.boolean() }),
  })
  .partial();

type Emit = (event: object) => void;

/** A cycle or a step is written as one µs, since the format has no other unit. */
function toMicroseconds(time: number, { unit }: Timeline): number {
  return unit === 'ns' ? time / 1000 : time;
}

/** 0.1 + 0.2 passes 0.3, so a length is shortened by its last bits until the sum stays within the end. */
function inMicroseconds(from: number, to: number, timeline: Timeline): { ts: number; dur: number } {
  const [ts, end] = [toMicroseconds(from, timeline), toMicroseconds(to, timeline)];
  let dur = toMicroseconds(to - from, timeline);
  while (ts + dur > end) dur -= end * Number.EPSILON;
  return { ts, dur: Math.max(dur, 0) };
}

const pidOf = (sm: number | undefined): number => (sm === undefined ? MAIN_PID : MAIN_PID + 1 + sm);

function lanesOf(
  timeline: Timeline,
): Pick<SmLanes, 'lane'> & { groups: { sm?: number; first: number; count: number }[] } {
  const bySm = packLanesBySm(timeline);
  if (bySm) return bySm;
  const { lane, count } = packLanes(timeline);
  return { lane, groups: [{ first: 0, count }] };
}

/** Emits a timeline's bars on lanes from `firstTid`, and returns the next free `tid`. */
function emitLanes(
  timeline: Timeline,
  firstTid: number,
  cat: string,
  nameOf: (bar: number) => string,
  emit: Emit,
): number {
  const { lane, groups } = lanesOf(timeline);
  for (const { sm, first, count } of groups) {
    for (let row = 0; row < count; row++) {
      const name = `${cat === 'block' ? 'lane' : 'phase lane'} ${row + 1}`;
      emit({ ph: 'M', name: 'thread_name', pid: pidOf(sm), tid: firstTid + first + row, args: { name } });
    }
  }
  timeline.start.forEach((start, bar) => {
    const end = timeline.end[bar]!;
    // Perfetto rounds ts and dur to ns apart, which could make neighbours overlap.
    const [from, to] = timeline.unit === 'ns' ? [Math.round(start), Math.round(end)] : [start, end];
    const sm = timeline.sm?.[bar];
    emit({
      ph: 'X',
      cat,
      name: nameOf(bar),
      pid: pidOf(sm),
      tid: firstTid + lane[bar]!,
      ...inMicroseconds(from, to, timeline),
      args: {
        block: timeline.block[bar],
        pass: timeline.pass[bar],
        sm,
        exact: from === start && to === end ? undefined : [start, end],
      },
    });
  });
  return firstTid + groups.reduce((sum, { count }) => sum + count, 0);
}

function emitPhases(timeline: Timeline, firstTid: number, emit: Emit): void {
  if (!timeline.phases) return;
  const { names, name, bar, start, end } = timeline.phases;
  const ofBars = (column: Uint32Array): Uint32Array => gathered(column, bar);
  const { pass, block, sm } = timeline;
  const phases = { ...timeline, start, end, pass: ofBars(pass), block: ofBars(block), sm: sm && ofBars(sm) };
  emitLanes(phases, firstTid, 'phase', (phase) => names[name[phase]!]!, emit);
}

function emitCounter(timeline: Timeline, { time, count }: InFlight, emit: Emit): void {
  const stride = Math.ceil(time.length / MOST_COUNTER_POINTS);
  const point = (step: number, blocks: number): void =>
    emit({
      ph: 'C',
      name: 'blocks in flight',
      pid: MAIN_PID,
      ts: toMicroseconds(time[step]!, timeline),
      args: { blocks },
    });
  const last = time.length - 1;
  for (let step = 0; step < last; step += stride)
    point(step, Math.max(...count.subarray(step, step + stride)));
  if (last >= 0) point(last, 0);
}

export function writeChromeTrace({ title, passes, timeline, device }: Profile): string {
  if (!timeline)
    throw badInput('This profile has no timeline to write as a trace. Run it again with its blocks clocked.');
  const { clock, unit, resolution, joined, runs, assumedBlocks, agreement } = timeline;
  const lines: string[] = [];
  const emit: Emit = (event) => lines.push(JSON.stringify(event));

  const { summary } = describeClock(timeline);
  const scale = unit === 'ns' ? '' : `; 1 µs stands for 1 ${unit.slice(0, -1)}`;
  emit({ ph: 'M', name: 'process_name', pid: MAIN_PID, args: { name: `${title} (${summary}${scale})` } });
  for (const { sm } of packLanesBySm(timeline)?.groups ?? []) {
    emit({ ph: 'M', name: 'process_name', pid: pidOf(sm), args: { name: `SM ${sm}` } });
  }
  emitPhases(
    timeline,
    emitLanes(timeline, 1, 'block', (bar) => `block ${timeline.block[bar]}`, emit),
    emit,
  );
  const steps = inFlight(timeline);
  if (steps) emitCounter(timeline, steps, emit);

  const otherData = {
    device: device?.name,
    gridfold: { title, passes, clock, unit, resolution, joined, runs, assumedBlocks, agreement },
  };
  return `{"displayTimeUnit":"ns","otherData":${JSON.stringify(otherData)},"traceEvents":[\n${lines.join(',\n')}\n]}\n`;
}
