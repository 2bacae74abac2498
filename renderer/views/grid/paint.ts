/** The colour and height of each block and thread: what the measurements, the playhead and the stage make of them. */
import { interpolateRgb, max } from 'd3';
import { formatCount } from '../../../core/profile/format';
import { volume } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { WARP } from '../../../core/profile/warp-model';
import type { Timeline } from '../../../core/profile/timeline';
import { durationsAlike, type BlockColours } from '../common/block-colours';
import type { Swatch } from '../common/legend';
import type { Theme } from '../theme';

export interface BoxColours {
  palette: string[];
  /** For each block or thread, an index into the palette. */
  shades: Uint8Array<ArrayBuffer>;
  /** A share of the field's tallest box. */
  heightOf(id: number): number;
}

export interface BlockPaint {
  /** The blocks' colours and heights, an entry for each pass. */
  boxColours: BoxColours[];
  /** How many blocks are in each state at the playhead; absent without one. */
  states?: Swatch[];
}

const FLAT = 0.08;
const PLAIN = 0.4;

/** How much of its colour a block keeps once it is done. */
const DONE = 0.38;

export const STATES = ['waiting', 'running', 'done'] as const;

/** An index into `STATES`. */
export function stateAt({ start, end }: Timeline, bar: number, playhead: number): 0 | 1 | 2 {
  return playhead < start[bar]! ? 0 : playhead < end[bar]! ? 1 : 2;
}

function shareDone(elapsed: number, duration: number): number {
  return elapsed >= duration ? 1 : elapsed / (duration || 1);
}

function heightsFor(profile: Profile, counts: number[], playhead: number): Float32Array[] {
  const { timeline } = profile;
  const heights = counts.map((count) => new Float32Array(count).fill(timeline ? FLAT : PLAIN));
  if (!timeline) return heights;
  const { pass, block, start, end } = timeline;
  const longest = max(end, (time, bar) => time - start[bar]!) || 1;
  const alike = durationsAlike(profile);
  for (let bar = 0; bar < block.length; bar++) {
    const elapsed = Math.min(end[bar]!, playhead) - start[bar]!;
    const own = heights[pass[bar]!];
    if (own)
      own[block[bar]!] = Math.max(
        FLAT,
        alike ? shareDone(elapsed, end[bar]! - start[bar]!) : elapsed / longest,
      );
  }
  return heights;
}

/** A block's height is the time that it has run: at the playhead, or in all. Blocks that are alike end level. */
export function paintBlocks(
  profile: Profile,
  colours: BlockColours,
  theme: Theme,
  playhead?: number,
): BlockPaint {
  const { timeline, passes } = profile;
  const blank = colours.palette.length - 1;
  const faded = colours.palette.map((colour) => interpolateRgb(theme.surface, colour)(DONE));
  const palette = [...colours.palette, ...faded];
  const counts = passes.map(({ blocks }) => volume(blocks));
  const shades = counts.map((count, pass) => {
    const own = new Uint8Array(count).fill(blank);
    return timeline && colours.by !== 'work' ? own : own.map((_, block) => colours.indexOf({ pass, block }));
  });

  const tally: [number, number, number] = [0, 0, 0];
  for (let bar = 0; timeline && bar < timeline.block.length; bar++) {
    const own = shades[timeline.pass[bar]!];
    const state = playhead === undefined ? 1 : stateAt(timeline, bar, playhead);
    tally[state]++;
    if (own && state > 0)
      own[timeline.block[bar]!] = colours.bars[bar]! + (state - 1) * colours.palette.length;
  }

  // A very large grid is drawn flat, and a million blocks should not pay for heights at each move of the playhead.
  let heights: Float32Array[] | undefined;
  const heightIn = (pass: number, id: number): number =>
    (heights ??= heightsFor(profile, counts, playhead ?? Infinity))[pass]![id]!;
  const boxColours = shades.map((own, pass) => ({
    palette,
    shades: own,
    heightOf: (id: number) => heightIn(pass, id),
  }));
  if (!timeline || playhead === undefined) return { boxColours };
  const swatches = [theme.idle, palette[blank >> 1]!, faded[blank >> 1]!];
  const states = STATES.map((name, state) => ({
    label: `${formatCount(tally[state]!)} ${name}`,
    colour: swatches[state]!,
  }));
  return { boxColours, states };
}

/** Threads stand up while they work. Every other warp is a shade paler; without a trace none is told apart. */
export function paintThreads(
  count: number,
  active: Uint8Array | undefined,
  selected: number | undefined,
  theme: Theme,
): BoxColours {
  const bases = [theme.idle, active ? theme.accent : theme.series.at(-1)!];
  const palette = [
    ...bases.flatMap((base) => [base, interpolateRgb(base, theme.surface)(0.2)]),
    theme.selected,
  ];
  const works = (thread: number): number => (active ? active[thread]! : 1);
  const shades = new Uint8Array(count).map((_, thread) =>
    thread === selected ? palette.length - 1 : 2 * works(thread) + (Math.floor(thread / WARP) % 2),
  );
  return { palette, shades, heightOf: (thread) => (active?.[thread] ? 1 : 0.2) };
}
