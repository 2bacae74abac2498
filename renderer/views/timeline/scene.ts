/** Where everything lies, in pixels. The window and the export share this one layout. */
import { sum } from 'd3';
import { inFlight, passTimelines } from '../../../core/profile/analysis';
import type { TimeRange } from '../chart';
import { AXIS_HEIGHT } from '../common/axis';
import type { Box } from '../common/painter';
import { textWidth } from '../common/text';
import type { RowBand } from './bands';
import type { TimelineModel, Track } from './model';
import { confine, sameScale } from './range';

export const RULER_HEIGHT = 23;
export const PASS_STRIP_HEIGHT = 20;
const BAND_GAP = 5;
const TALLEST_ROW = 44;
/** A band with thinner rows than this shows only those that have a bar in view. */
const READABLE_ROW = 8;
const ROW_SLACK = 1.06;
const PAN_SLACK = 1.5;
const LEAST_BAND = 13;
const RIGHT_MARGIN = 14;

/** The part in view: a stretch of time, and a stretch of each band's rows as shares from 0 to 1. */
export interface Viewport {
  range?: TimeRange;
  rows?: TimeRange;
  /** An index into the timeline's stages. */
  lit?: number;
  /** Leaves out the graph of blocks in flight. */
  barsOnly?: boolean;
}

export interface PlacedBand {
  band: RowBand;
  box: Box;
  firstRow: number;
  rowCount: number;
  rowHeight: number;
}

export interface PlacedTrack {
  track: Track;
  /** From the top of its ruler to the bottom of its last band. */
  box: Box;
  bands: PlacedBand[];
}

export interface TimelineScene {
  model: TimelineModel;
  range: TimeRange;
  lit?: number;
  /** Everything above the time axis. */
  plot: Box;
  main: PlacedTrack;
  baseline?: PlacedTrack;
  /** The graph of blocks in flight, where the clock shows overlap and there is room. */
  flight?: Box;
  xOf(time: number): number;
  timeAt(x: number): number;
}

function headHeight({ timeline }: Track): number {
  return RULER_HEIGHT + (passTimelines(timeline).length > 1 ? PASS_STRIP_HEIGHT : 0);
}

function gutterWidth(tracks: Track[]): number {
  const longest = tracks.flatMap(({ bands, layout }) =>
    bands.map(({ groups, rowOf }) =>
      textWidth(groups.label(layout.rows === 'blocks' ? rowOf.at(-1)! : groups.count - 1)),
    ),
  );
  return Math.ceil(Math.max(58, ...longest)) + 14;
}

const rowsShown = new WeakMap<RowBand, { count: number; length: number }>();

/** A few more rows than are needed, and as many as last time while that will do, so that a pan keeps their scale. */
function steadied(band: RowBand, needed: number, [from, to]: TimeRange): number {
  const kept = rowsShown.get(band) ?? { count: 0, length: 0 };
  const length = to - from;
  const isPan = sameScale(kept.length, length);
  const suits = kept.count >= needed && kept.count <= needed * (isPan ? PAN_SLACK : ROW_SLACK ** 2);
  const count = suits ? kept.count : Math.floor(needed * ROW_SLACK);
  rowsShown.set(band, { count, length });
  return count;
}

function placeBand(band: RowBand, box: Box, range: TimeRange, [top, bottom]: TimeRange): PlacedBand {
  const readable = Math.max(1, Math.floor(box.height / READABLE_ROW));
  const [from, to] = (band.rows > readable && band.rowsWithin?.(range)) || [0, band.rows];
  const followed = Math.min(band.rows, Math.max(steadied(band, to - from, range), readable));
  const origin = Math.max(0, Math.min(band.rows - followed, Math.round((from + to - followed) / 2)));
  const rowCount = Math.max(1, Math.round((bottom - top) * followed));
  const firstRow = origin + Math.min(followed - rowCount, Math.round(top * followed));
  const exact = box.height / rowCount;
  // Whole pixels keep the gaps even, where that wastes little of the height.
  const rowHeight = Math.min(
    TALLEST_ROW,
    Math.floor(exact) > 0.93 * exact && exact >= 5 ? Math.floor(exact) : exact,
  );
  return { band, box, firstRow, rowCount, rowHeight };
}

/** Each band has a least height, and a share of the rest by its rows. */
function placeTrack(track: Track, box: Box, range: TimeRange, rows: TimeRange): PlacedTrack {
  const { bands } = track;
  const room = Math.max(bands.length, box.height - headHeight(track) - BAND_GAP * bands.length);
  const least = Math.min(Math.max(LEAST_BAND, room / 24), room / bands.length);
  const perRow = (room - least * bands.length) / sum(bands, (band) => band.rows);
  let y = box.y + headHeight(track);
  const placed = bands.map((band) => {
    const height = Math.floor(least + perRow * band.rows);
    const bandBox = { ...box, y, height };
    y += height + BAND_GAP;
    return placeBand(band, bandBox, range, rows);
  });
  return { track, box, bands: placed };
}

export function layOut(
  model: TimelineModel,
  viewport: Viewport,
  size: { width: number; height: number },
): TimelineScene {
  const { main, baseline, extent } = model;
  const range = confine(viewport.range ?? [0, extent], extent);
  const tracks = baseline ? [main, baseline] : [main];
  const x = gutterWidth(tracks);
  const plot = {
    x,
    y: 0,
    width: Math.max(1, size.width - x - RIGHT_MARGIN),
    height: Math.floor(size.height) - AXIS_HEIGHT,
  };

  const roomy = !viewport.barsOnly && plot.height - sum(tracks, headHeight) >= 80 * tracks.length;
  const flightHeight =
    roomy && inFlight(main.timeline) ? Math.round(Math.min(110, Math.max(26, plot.height * 0.16))) : 0;
  const share = Math.floor((plot.height - flightHeight - sum(tracks, headHeight)) / tracks.length);
  const mainBox = { ...plot, height: headHeight(main) + share };
  const rows = viewport.rows ?? [0, 1];
  const scale = plot.width / (range[1] - range[0]);
  return {
    model,
    range,
    lit: viewport.lit,
    plot,
    main: placeTrack(main, mainBox, range, rows),
    baseline:
      baseline &&
      placeTrack(
        baseline,
        { ...plot, y: mainBox.height, height: headHeight(baseline) + share },
        range,
        [0, 1],
      ),
    flight:
      flightHeight > 0 ? { ...plot, y: plot.height - flightHeight + 3, height: flightHeight - 3 } : undefined,
    xOf: (time) => x + (time - range[0]) * scale,
    timeAt: (at) => range[0] + (at - x) / scale,
  };
}

/** Where a time lies, or the edge of the plot that it lies beyond. */
export function inPlot({ range, xOf }: TimelineScene, time: number): number {
  return xOf(Math.max(range[0], Math.min(range[1], time)));
}

/** The box of a stretch of time in a row, cut to the plot; none if it is out of view. It is never too small to see. */
export function boxIn(
  scene: TimelineScene,
  placed: PlacedBand,
  row: number,
  start: number,
  end: number,
): Box | undefined {
  const { box, firstRow, rowCount, rowHeight } = placed;
  const [from, to] = scene.range;
  if (row < firstRow || row >= firstRow + rowCount || end < from || start > to) return undefined;
  const left = scene.xOf(Math.max(start, from));
  const length = scene.xOf(Math.min(end, to)) - left;
  const gap = rowHeight >= 3 ? Math.max(1, Math.round(rowHeight * 0.16)) : 0;
  // A row of its own makes a hairline of a bar hard to find; among neighbours it must not cover them.
  const least = placed.band.rowsWithin ? 2.5 : 1;
  const width = Math.max(least, length > 6 && !placed.band.rowsWithin && end <= to ? length - 1 : length);
  const y = box.y + (row - firstRow) * rowHeight + Math.floor(gap / 2);
  const thickness = gap > 0 ? Math.floor(rowHeight) - gap : rowHeight;
  return { x: left, y, width, height: Math.max(width === least ? least : 0.75, thickness) };
}

export function barBox(scene: TimelineScene, { track, bands }: PlacedTrack, bar: number): Box | undefined {
  const placed = bands.findLast(({ band }) => band.firstBar <= bar)!;
  const row = placed.band.rowOf[bar - placed.band.firstBar]!;
  return boxIn(scene, placed, row, track.timeline.start[bar]!, track.timeline.end[bar]!);
}
