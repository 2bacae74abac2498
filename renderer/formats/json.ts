/** The JSON of `--json`. Scripts rely on these names: add to them, but change none. */
import { describeClock, imbalance, peakInFlight, spanOf, totalOf } from '../profile/analysis';
import { badInput } from '../profile/errors';
import { findings } from '../profile/findings';
import { volume, type BlockRef } from '../profile/launch';
import { bytesPerSecond, type Profile, type Timing } from '../profile/profile';
import { traceOf } from '../profile/stages';
import { isProfile, type Recording, type Study } from '../profile/study';
import type { Timeline } from '../profile/timeline';
import type { BlockTrace, Snapshot } from '../profile/trace';
import { storable } from './gridfold/numbers';

/** Fields that are `undefined` do not apply, and `JSON.stringify` leaves them out. */
export type Json = Record<string, unknown>;

const PRINTED_VALUES = 1024;

function timingJson(timing: Timing): Json {
  const { kernelNs, cpuNs, bytes, ceilingBytesPerSecond, submitNs, uploadNs, readbackNs } = timing;
  const { timer, cache, batch, dropped, stoppedBy, timerStepNs, emptyPassNs } = timing;
  const rate = bytesPerSecond(timing);
  return {
    kernelNs,
    cpuNs,
    bytes,
    bytesPerSecond: rate,
    ceilingBytesPerSecond,
    shareOfCeiling: rate && ceilingBytesPerSecond && rate / ceilingBytesPerSecond,
    submitNs,
    uploadNs,
    readbackNs,
    timing: { timer, cache, batch, dropped, stoppedBy, timerStepNs, emptyPassNs },
  };
}

function timelineJson(timeline: Timeline): Json {
  const { clock, unit, resolution, unaligned, joined, agreement, phases } = timeline;
  const { caveats } = describeClock(timeline);
  return {
    clock,
    unit,
    blocks: timeline.start.length,
    span: spanOf(timeline),
    peakInFlight: peakInFlight(timeline),
    sumOfDurations: totalOf(timeline),
    resolution,
    unaligned,
    joined,
    agreement,
    phases: phases?.names,
    caveats: caveats.length > 0 ? caveats : undefined,
    imbalance: imbalance(timeline),
  };
}

function snapshotJson({ variables }: BlockTrace, { line, memory }: Snapshot): Json {
  const entries = variables.flatMap(({ name, space }, at) =>
    space === 'workgroup' ? [[name, storable(memory[at]!)]] : [],
  );
  return { line, memory: Object.fromEntries(entries) };
}

function stagesJson(profile: Profile, ref: BlockRef): Json {
  const trace = traceOf(profile, ref);
  if (!trace) {
    const captured = profile.traces.filter(({ pass }) => pass === ref.pass).map(({ block }) => block);
    const others =
      captured.length > 0
        ? `It has those of block ${captured.slice(0, 8).join(', ')}${captured.length > 8 ? ', …' : ''}.`
        : 'It has none.';
    throw badInput(`This profile has no captured stages for block ${ref.block}. ${others}`);
  }
  return {
    stages: trace.snapshots.map((snapshot) => snapshotJson(trace, snapshot)),
    finalStage: snapshotJson(trace, trace.final),
    stagesCapped: trace.capped,
  };
}

function profileJson(profile: Profile, stages?: BlockRef): Json {
  const { title, origin, createdAt, parameters, device, passes, check, timing, timeline, notes } = profile;
  const [first] = passes;
  const printed = profile.buffers?.filter((buffer) => buffer.printed) ?? [];
  return {
    title,
    origin,
    createdAt,
    workload: parameters?.workload,
    variant: parameters?.variant,
    source: parameters?.source?.name,
    precision: parameters?.precision,
    n: parameters?.n,
    blocks: first && volume(first.blocks),
    threads: first?.threads && volume(first.threads),
    passes,
    device,
    ...check,
    ...(timing && timingJson(timing)),
    timeline: timeline && timelineJson(timeline),
    ...(stages && stagesJson(profile, stages)),
    buffers:
      printed.length > 0
        ? Object.fromEntries(
            printed.map(({ name, values }) => [name, storable(values.subarray(0, PRINTED_VALUES))]),
          )
        : undefined,
    findings: findings(profile).map(({ id, level, title, message, modelled, show }) => {
      return { id, level, title, message, modelled, lines: show.markedLines };
    }),
    notes,
  };
}

function studyJson({ kind, title, origin, axes, points }: Study): Json {
  const named = points.map((point) => ({
    ...point,
    at: Object.fromEntries(axes.map(({ name }, axis) => [name, point.at[axis]])),
  }));
  const refused = named
    .filter(({ profile }) => !profile)
    .map(({ at, refusal }) => ({ at, message: refusal }));
  return {
    kind,
    title,
    origin,
    axes,
    runs: named.flatMap(({ profile, at, step, cpuF32Error }) =>
      profile ? [{ at, step, cpuF32Error, ...profileJson(profile) }] : [],
    ),
    refused: refused.length > 0 ? refused : undefined,
  };
}

/** Throws a `Failure` if stages are asked for that the recording does not hold. */
export function toJson(recording: Recording, { stages }: { stages?: BlockRef } = {}): Json {
  if (isProfile(recording)) return profileJson(recording, stages);
  if (stages) throw badInput(`A ${recording.kind} holds no stages. Use --stages with a single run.`);
  return studyJson(recording);
}
