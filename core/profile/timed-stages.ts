/** Joins the rows of a tree, which WebGPU traced, to the stages that the card timed. Both are cut at the same barriers. */
import { barOf } from './analysis';
import { firstWhere } from './analysis/order';
import type { Profile } from './profile';
import { traceOf } from './stages';
import type { Stage } from './stages/stage';
import type { TimedStage, Timeline } from './timeline';

/** A bar's stages in order, as indices into the timeline's. Empty where the bar was not split. */
function stagesOfBar({ phases }: Timeline, bar: number): number[] {
  const firstAt = (wanted: number): number =>
    firstWhere(phases!.bar.length, (at) => phases!.bar[at]! >= wanted);
  return [...phases!.name.subarray(firstAt(bar), firstAt(bar + 1))];
}

/** The index among the timeline's stages of the one that a row lies in. None where the two runs passed other barriers. */
export function timedStageOf(profile: Profile, { block, interval }: Stage): number | undefined {
  const { timeline } = profile;
  const trace = traceOf(profile, block);
  const bar = timeline?.stages && barOf(timeline, block);
  if (bar === undefined || !trace || interval === undefined) return undefined;
  const own = stagesOfBar(timeline!, bar);
  let passed = 0;
  for (const index of own.length > 0 ? own : stagesOfBar(timeline!, timeline!.phases!.bar[0]!)) {
    const { barriers, line } = timeline!.stages![index]!;
    const traced = trace.snapshots[passed + barriers - 1];
    if (barriers === 0) return interval === passed && !trace.snapshots[passed] ? index : undefined;
    // The trace of a long loop ends early.
    if (traced ? line !== undefined && line !== traced.line : barriers === 1) return undefined;
    passed += barriers;
    if (interval < passed) return index;
  }
  return undefined;
}

/** Each row's stage, with its share of a block's time. Rows between the same barriers have the same one. */
export function stageShares(profile: Profile | undefined, rows: Stage[]): (TimedStage | undefined)[] {
  const stages = profile?.timeline?.stages;
  return stages ? rows.map((row) => stages[timedStageOf(profile, row) ?? -1]) : [];
}
