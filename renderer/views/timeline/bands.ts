/** Which row each bar is drawn in. This depends on the layout alone, so panning never repeats it. */
import {
  byDuration,
  byStart,
  durationsOf,
  packLanes,
  packLanesBySm,
  passTimelines,
  showsOverlap,
} from '../../../core/profile/analysis';
import { firstWhere } from '../../../core/profile/analysis/order';
import { formatCount } from '../../../core/profile/format';
import type { Timeline } from '../../../core/profile/timeline';
import type { TimelineLayout, TimeRange } from '../chart';
import { longestFirst, type Bars } from './bars';

/** With more passes than this they share their rows. */
const MOST_BANDS = 4;
/** With more blocks than this, a row for each is a thin diagonal, and lanes say more. */
const MOST_ROWS_BY_DEFAULT = 2048;

/** Rows that carry one label: a block, a lane, or the lanes of a multiprocessor. */
export interface RowGroups {
  count: number;
  firstRow(group: number): number;
  label(group: number): string;
}

interface Rows {
  /** The row of each of the band's bars. */
  rowOf: Uint32Array;
  rows: number;
  groups: RowGroups;
  /** The rows, as `[from, to)`, that hold whatever runs within a range. */
  rowsWithin?(range: TimeRange): [number, number];
}

/** Rows that belong together: those of one pass, so that a pass of one block is not lost beside one of a thousand. */
export interface RowBand extends Rows {
  /** Its bars are the timeline's from this one on. */
  firstBar: number;
  bars: Bars;
}

export function rowChoices(timeline: Timeline): TimelineLayout['rows'][] {
  return [
    'blocks' as const,
    ...(timeline.unaligned ? [] : ['lanes' as const]),
    ...(timeline.sm ? ['sm' as const] : []),
  ];
}

/** The layout that was asked for where this timeline allows it, and otherwise the one that suits it. */
export function layoutFor(timeline: Timeline, wanted?: TimelineLayout): TimelineLayout {
  if (wanted && rowChoices(timeline).includes(wanted.rows)) return wanted;
  const packed = showsOverlap(timeline) && timeline.start.length > MOST_ROWS_BY_DEFAULT;
  // A few blocks' stages are read against a block's tree.
  const bySm = timeline.sm && (packed || !timeline.stages);
  return { rows: bySm ? 'sm' : packed ? 'lanes' : 'blocks', sort: wanted?.sort ?? 'id' };
}

function singleRows(count: number, label: (row: number) => string): RowGroups {
  return { count, firstRow: (row) => row, label };
}

function blockRows(part: Timeline, sort: TimelineLayout['sort'], namePass: boolean): Rows {
  const { start, end, block, pass } = part;
  const rows = start.length;
  const order =
    sort === 'id'
      ? block.map((_, bar) => bar)
      : sort === 'start'
        ? byStart(part)
        : byDuration(part).toReversed();
  const rowOf = new Uint32Array(rows);
  const latestEndAbove = new Float64Array(rows);
  const earliestStartBelow = new Float64Array(rows);
  for (let row = 0, mirror = rows - 1; row < rows; row++, mirror--) {
    rowOf[order[row]!] = row;
    latestEndAbove[row] = Math.max(end[order[row]!]!, latestEndAbove[row - 1] ?? -Infinity);
    earliestStartBelow[mirror] = Math.min(start[order[mirror]!]!, earliestStartBelow[mirror + 1] ?? Infinity);
  }
  const label = (bar: number): string =>
    (namePass ? `Pass ${pass[bar]! + 1}, block ` : 'Block ') + formatCount(block[bar]!);
  return {
    rowOf,
    rows,
    groups: singleRows(rows, (row) => label(order[row]!)),
    rowsWithin: ([from, to]) => [
      firstWhere(rows, (row) => latestEndAbove[row]! >= from),
      firstWhere(rows, (row) => earliestStartBelow[row]! > to),
    ],
  };
}

function laneRows(part: Timeline): Rows {
  const { lane, count } = packLanes(part);
  return { rowOf: lane, rows: count, groups: singleRows(count, (row) => `Lane ${formatCount(row)}`) };
}

/** Multiprocessors by id, by first start, or with the one that holds the longest block first. */
function smRows(timeline: Timeline, sort: TimelineLayout['sort']): Rows {
  const { lane, count, groups } = packLanesBySm(timeline)!;
  const laneKeys = new Float64Array(count).fill(Infinity);
  const durations = durationsOf(timeline);
  for (let bar = 0; sort !== 'id' && bar < lane.length; bar++) {
    const key = sort === 'start' ? timeline.start[bar]! : -durations[bar]!;
    laneKeys[lane[bar]!] = Math.min(laneKeys[lane[bar]!]!, key);
  }
  const ordered = groups
    .map((group) => ({
      ...group,
      key: laneKeys.subarray(group.first, group.first + group.count).reduce((a, b) => Math.min(a, b)),
    }))
    .sort((a, b) => (sort === 'id' ? 0 : a.key - b.key));

  const rowOfLane = new Uint32Array(count);
  const firstRows: number[] = [];
  let row = 0;
  for (const group of ordered) {
    firstRows.push(row);
    for (let offset = 0; offset < group.count; offset++) rowOfLane[group.first + offset] = row++;
  }
  return {
    rowOf: lane.map((index) => rowOfLane[index]!),
    rows: count,
    groups: {
      count: ordered.length,
      firstRow: (group) => firstRows[group] ?? count,
      label: (group) => `SM ${ordered[group]!.sm}`,
    },
  };
}

function arrange(timeline: Timeline, { rows, sort }: TimelineLayout): RowBand[] {
  const passes = passTimelines(timeline);
  const parts = rows === 'blocks' && passes.length <= MOST_BANDS ? passes : [timeline];
  let next = 0;
  return parts.map((part) => {
    const firstBar = next;
    next += part.start.length;
    const placed =
      rows === 'blocks'
        ? blockRows(part, sort, passes.length > 1)
        : rows === 'sm'
          ? smRows(part, sort)
          : laneRows(part);
    return { ...placed, firstBar, bars: longestFirst(part, placed.rowOf, firstBar) };
  });
}

/** Only the latest layout of each timeline is kept: one for a million bars takes 50 MB. */
const latest = new WeakMap<Timeline, TimelineLayout & { bands: RowBand[] }>();

export function bandsOf(timeline: Timeline, layout: TimelineLayout): RowBand[] {
  const kept = latest.get(timeline);
  if (kept?.rows === layout.rows && kept.sort === layout.sort) return kept.bands;
  const bands = arrange(timeline, layout);
  latest.set(timeline, { ...layout, bands });
  return bands;
}
