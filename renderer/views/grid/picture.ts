/** All that the grid shows at one moment. The WebGL view and the vector drawing are both made from it. */
import { sum } from 'd3';
import { barOf } from '../../../core/profile/analysis';
import { cached } from '../../../core/profile/analysis/cached';
import { formatCount } from '../../../core/profile/format';
import { sameBlock, type BlockRef } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { clampStage, stagesOf, type Stage } from '../../../core/profile/stages';
import type { Selection } from '../chart';
import { describeShape } from '../common/launch-shape';
import type { Legend, Swatch } from '../common/legend';
import type { Theme } from '../theme';
import { blockName } from '../tree/subject';
import { stateAt, STATES, type BoxColours } from './paint';
import type { BoxField, GridScene } from './scene';

export interface GridPicture {
  profile: Profile;
  scene: GridScene;
  theme: Theme;
  /** The blocks' colours and heights, an entry for each pass. */
  boxColours: BoxColours[];
  /** The selected block's threads, and which of them work at the current stage, if that is known. */
  threadColours: BoxColours;
  active?: Uint8Array;
  /** Where those are the threads that made a value, and not a stage's: its name. */
  made?: string;
  selection: Selection;
  playhead?: number;
  legends: Legend[];
}

export function coloursOf({ boxColours, threadColours }: GridPicture, field: BoxField): BoxColours {
  return field.kind === 'threads' ? threadColours : boxColours[field.pass]!;
}

const allIdle = cached(([first]: Stage[]) => new Uint8Array(first!.active.length));

function stateOf(
  { timeline }: Profile,
  block: BlockRef,
  playhead?: number,
): (typeof STATES)[number] | undefined {
  const bar = timeline && playhead !== undefined ? barOf(timeline, block) : undefined;
  return bar === undefined ? undefined : STATES[stateAt(timeline!, bar, playhead!)];
}

/** Which of a block's threads work at a stage: none where the playhead is outside it, or a second kernel has the work. */
export function activeAt(
  profile: Profile,
  block: BlockRef,
  stage: number,
  playhead?: number,
): Uint8Array | undefined {
  const stages = stagesOf(profile, block);
  const current = stages[clampStage(stages, stage)];
  const running = (stateOf(profile, block, playhead) ?? 'running') === 'running';
  return current && (running && sameBlock(current.block, block) ? current.active : allIdle(stages));
}

export function describePass({ passes }: Profile, pass: number): string {
  return `${passes.length > 1 ? `${passes[pass]!.name}: ` : ''}${describeShape(passes[pass]!)}`;
}

/** What the boxes' heights stand for; nothing where they are all alike. */
export function meaningOfHeight({ profile: { timeline }, scene, playhead }: GridPicture): string | undefined {
  if (!timeline || scene.blocks[0]!.tallest === 0) return undefined;
  if (timeline.unit === 'steps') return playhead === undefined ? 'length in steps' : 'steps so far';
  if (playhead !== undefined) return 'time so far';
  return timeline.clock === 'replay' ? 'solo duration' : 'duration';
}

/** The selected block, and where it stands at the playhead. */
export function describeSelected({ profile, selection, playhead }: GridPicture): string {
  return [blockName(profile, selection), stateOf(profile, selection, playhead)].filter(Boolean).join(', ');
}

/** How many of the enlarged block's threads work at the current stage; empty where that is not known. */
export function threadLegend({ active, made, theme }: GridPicture): Swatch[] {
  if (!active) return [];
  const working = sum(active);
  if (made) return [{ label: `${formatCount(working)} made ${made}`, colour: theme.accent }];
  return [
    { label: `${formatCount(working)} active`, colour: theme.accent },
    { label: `${formatCount(active.length - working)} idle`, colour: theme.idle },
  ];
}
