import { untrack } from 'svelte';
import { barOf, refOf } from '../../../core/profile/analysis';
import type { BlockRef } from '../../../core/profile/launch';
import type { Timeline } from '../../../core/profile/timeline';
import type { TimelineLayout, TimeRange } from '../../views/chart';
import { litStage } from '../../views/timeline/draw-stages';
import { timelineModel, type TimelineModel } from '../../views/timeline/model';
import { confine, panned, zoomed } from '../../views/timeline/range';
import { barBox, layOut, type TimelineScene } from '../../views/timeline/scene';
import type { Focus } from '../state/focus.svelte';

const ALL_ROWS: TimeRange = [0, 1];
/** Zooming stops at this many steps of the clock across the plot, and at this many rows. */
const FEWEST_STEPS = 4;
const FEWEST_ROWS = 4;
/** A row of this many pixels has room for its label. */
const OPEN_ROW = 16;

/** A value that starts afresh whenever what it depends on changes. */
function afresh<Value>(_dependencies: unknown, value: Value): Value {
  return value;
}

/**
 * What the timeline adds to the shared focus, and the moves a user can make. The focus must have bars.
 * Make it while a component starts.
 */
export class TimelineView {
  width = $state(0);
  height = $state(0);
  readonly timeline: Timeline;
  readonly model: TimelineModel;
  readonly scene: TimelineScene;
  /** The range that the statistics describe. */
  marked: TimeRange | undefined;
  /** The range being dragged out: its statistics wait until it is let go. */
  marking = $state.raw<TimeRange>();

  constructor(
    readonly focus: Focus,
    isFolded: () => boolean,
  ) {
    this.timeline = $derived(focus.clocked!.timeline!);
    this.model = $derived(timelineModel(focus.clocked!, focus, focus.theme));
    this.marked = $derived(afresh(this.timeline, undefined));
    const lit = $derived(
      litStage(this.model.main.profile, {
        selection: focus.selection,
        stage: focus.explaining ? undefined : focus.stage,
      }),
    );
    this.scene = $derived(
      layOut(this.model, { range: focus.range, rows: focus.rows, lit, barsOnly: isFolded() }, this),
    );
    // A block picked in another view is brought into this one.
    $effect(() => {
      void focus.selection;
      untrack(() => this.reveal());
    });
  }

  get zoomedIn(): boolean {
    return this.focus.range !== undefined || this.focus.rows !== undefined;
  }

  /** The stretch of each band's rows that is in view, as shares. */
  private get rows(): TimeRange {
    return this.focus.rows ?? ALL_ROWS;
  }

  private set rows([top, bottom]: TimeRange) {
    this.focus.rows = bottom - top < 1 ? [top, bottom] : undefined;
  }

  get canOpenRows(): boolean {
    return this.thinnestRow < OPEN_ROW;
  }

  private get thinnestRow(): number {
    return Math.min(...this.scene.main.bands.map(({ rowHeight }) => rowHeight));
  }

  get selectedBar(): number | undefined {
    return barOf(this.timeline, this.focus.selection);
  }

  /** Unaligned counters share no moment that a playhead could stand for. */
  get playable(): boolean {
    return !this.timeline.unaligned;
  }

  private get leastLength(): number {
    const { resolution, unit } = this.timeline;
    return Math.max(FEWEST_STEPS * (resolution || (unit === 'ns' ? 0 : 1)), this.model.extent * 1e-9);
  }

  show(range: TimeRange): void {
    const { extent } = this.model;
    const [from, to] = confine(range, extent);
    this.focus.range = to - from < extent ? [from, to] : undefined;
  }

  reset(): void {
    this.focus.range = this.focus.rows = undefined;
  }

  arrange(change: Partial<TimelineLayout>): void {
    this.focus.layout = { ...this.model.main.layout, ...change };
    this.focus.rows = undefined;
  }

  /** By a share of the visible range. */
  pan(share: number): void {
    this.show(panned(this.scene.range, share, this.model.extent));
  }

  /** About the point that lies `anchor` of the way along the visible range. */
  zoom(factor: number, anchor = 0.5): void {
    this.show(zoomed(this.scene.range, factor, anchor, this.model.extent, this.leastLength));
  }

  panRows(share: number): void {
    this.rows = panned(this.rows, share, 1);
  }

  zoomRows(factor: number, anchor = 0.5): void {
    const inView = Math.max(...this.scene.main.bands.map(({ rowCount }) => rowCount));
    const least = ((this.rows[1] - this.rows[0]) * Math.min(inView, FEWEST_ROWS)) / inView;
    this.rows = zoomed(this.rows, factor, anchor, 1, least);
  }

  /** Makes the rows tall enough for their labels, around the selected block. */
  openRows(): void {
    if (this.canOpenRows) this.zoomRows(OPEN_ROW / this.thinnestRow);
    this.reveal();
  }

  /** Fills the plot with the marked range, or else with the selected block and its surroundings. */
  zoomToSelection(): void {
    const bar = this.selectedBar;
    if (this.marked) this.show(this.marked);
    else if (bar !== undefined) {
      const own = [this.timeline.start[bar]!, this.timeline.end[bar]!] as const;
      this.show(zoomed(own, 1 / 3, 0.5, this.model.extent, this.leastLength));
      this.openRows();
    }
  }

  /** Pans until the selected block's bar is in view. */
  reveal(): void {
    const bar = this.selectedBar;
    if (bar === undefined || barBox(this.scene, this.scene.main, bar)) return;
    const [from, to] = this.scene.range;
    const [start, end] = [this.timeline.start[bar]!, this.timeline.end[bar]!];
    if (end < from || start > to) this.pan(((start + end) / 2 - (from + to) / 2) / (to - from));
    if (barBox(this.scene, this.scene.main, bar)) return;
    const { band, firstRow, rowCount } = this.scene.main.bands.findLast(({ band }) => band.firstBar <= bar)!;
    this.panRows((band.rowOf[bar - band.firstBar]! + 0.5 - firstRow) / rowCount - 0.5);
  }

  /** Selects a block in every view. */
  select({ pass, block }: BlockRef): void {
    this.focus.selection = { pass, block };
  }

  selectBar(bar: number): void {
    this.select(refOf(this.timeline, bar));
  }

  /** A time within the axis. */
  within(time: number): number {
    return Math.max(0, Math.min(this.model.extent, time));
  }

  seek(time: number): void {
    if (this.playable) this.focus.playhead = this.within(time);
  }
}
