/** Bars that are split at their barriers: the stage in hand is lit, and the others alternate between two greys. */
import { color, interpolateRgb } from 'd3';
import { cached } from '../../../core/profile/analysis/cached';
import { formatShare, formatTime } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import { clampStage, stagesOf } from '../../../core/profile/stages';
import { timedStageOf } from '../../../core/profile/timed-stages';
import type { Timeline } from '../../../core/profile/timeline';
import type { Subject } from '../chart';
import type { Swatch } from '../common/legend';
import type { Theme } from '../theme';
import { boxIn, type PlacedBand, type TimelineScene } from './scene';
import type { TimelineSurface } from './surface';

/** The stage that the tree is at, or with no tree the longest. None where the tree's row was not timed. */
export function litStage(
  profile: Profile,
  { selection = { pass: 0, block: 0 }, stage }: Pick<Subject, 'selection' | 'stage'>,
): number | undefined {
  const shares = profile.timeline!.stages?.map(({ share }) => share);
  if (!shares) return undefined;
  const rows = stage === undefined ? [] : stagesOf(profile, selection);
  if (rows.length > 0) return timedStageOf(profile, rows[clampStage(rows, stage!)]!);
  return shares.indexOf(shares.reduce((a, b) => Math.max(a, b)));
}

export const isSplitWhole = cached(
  ({ phases, block }: Timeline) => new Set(phases!.bar).size === block.length,
);

function grey({ muted, surface }: Theme, stage: number): string {
  return color(interpolateRgb(muted, surface)(stage % 2 ? 0.35 : 0.62))!.formatHex();
}

/** `To line 17: 93%, 10,723 cycles`. */
function describeStage({ stages, phases }: Timeline, stage: number): string {
  const { share, cycles } = stages![stage]!;
  return `${phases!.names[stage]}: ${formatShare(share)}, ${formatTime(cycles, 'cycles')}`;
}

export function stageSwatches({ model: { main, theme }, lit }: TimelineScene): Swatch[] {
  if (lit === undefined) return [{ label: 'Stages between barriers', colour: grey(theme, 0) }];
  return [
    { label: describeStage(main.timeline, lit), colour: theme.accent },
    { label: 'Other stages', colour: grey(theme, 0) },
  ];
}

export function drawStages(surface: TimelineSurface, scene: TimelineScene, placed: PlacedBand): void {
  const { lit, model } = scene;
  const { timeline } = model.main;
  const { bar, name, start, end } = timeline.phases!;
  const { firstBar, rowOf } = placed.band;
  const draw = (at: number, from: number, to: number, fill: string, leastWidth = 0): void => {
    const row = rowOf[bar[at]! - firstBar];
    const box = row === undefined ? undefined : boxIn(scene, placed, row, from, to);
    if (box && scene.xOf(to) - scene.xOf(from) >= leastWidth) surface.bar(box, fill);
  };
  for (let at = 0; at < bar.length; at++) {
    if (bar[at] !== bar[at - 1]) draw(at, start[at]!, timeline.end[bar[at]!]!, grey(model.theme, name[at]!));
    else draw(at, start[at]!, end[at]!, grey(model.theme, name[at]!), 1);
  }
  name.forEach((stage, at) => stage === lit && draw(at, start[at]!, end[at]!, model.theme.accent));
}
