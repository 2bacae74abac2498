import { createContext } from 'svelte';
import { MediaQuery } from 'svelte/reactivity';
import type { Fault } from '../../../core/profile/faults';
import type { Profile } from '../../../core/profile/profile';
import type { ColourBy, Selection, TimelineLayout, TimeRange } from '../../views/chart';
import { THEMES, type Theme } from '../../views/theme';
import { changeFrom } from '../summary/change';
import type { History } from './history.svelte';

/** What the focus reports of the work around it. Each is read when a view asks. */
export interface Surroundings {
  measuring(): boolean;
  tracing(): boolean;
  reference(): Profile | undefined;
}

/** What the window is looking at. The grid, tree, timeline and source all read and set this one object. */
export class Focus {
  readonly #history!: History;
  readonly #around!: Surroundings;
  /** The main process makes this query follow the chosen theme. */
  readonly #dark = new MediaQuery('prefers-color-scheme: dark');
  readonly #calm = new MediaQuery('prefers-reduced-motion: reduce');

  readonly profile = $derived(this.#history.shown?.profile);
  /** The pinned profile, unless that is the one on screen. */
  readonly compared = $derived(
    this.#history.baseline === this.#history.shown ? undefined : this.#history.baseline?.profile,
  );
  /** The pinned profile, where its times can be compared. Other timelines would only squeeze each other. */
  readonly baseline = $derived(
    this.profile && this.compared && changeFrom(this.compared, this.profile).comparable
      ? this.compared
      : undefined,
  );
  /** On a software adapter: the same launch as an H100 ran it. */
  readonly reference = $derived(this.compared ? undefined : this.#around.reference());
  /** Whether this machine's block times are wanted, where a recording could stand in for them. */
  ownTimes = $state(false);
  /** The profile whose block times the timeline and the grid show. */
  readonly clocked = $derived((!this.ownTimes && this.reference) || this.profile);
  readonly theme: Theme = $derived(this.#dark.current ? THEMES.dark : THEMES.light);
  readonly reducedMotion = $derived(this.#calm.current);
  /** True while samples are taken: views must not draw, since they share the GPU with the kernel. */
  readonly frozen = $derived(this.#around.measuring());
  /** Whether the selected block's trace is being recorded. */
  readonly tracing = $derived(this.#around.tracing());

  selection = $state.raw<Selection>({ pass: 0, block: 0 });
  hover = $state.raw<Selection>();
  /** The stage of the selected block's tree. */
  stage = $state(0);
  /** A moment on the timeline, in its unit; none shows the whole run. */
  playhead = $state<number>();
  /** The visible part of the timeline; none shows all of it. */
  range = $state.raw<TimeRange>();
  /** The visible part of the timeline's rows, as shares; none shows all of them. */
  rows = $state.raw<TimeRange>();
  /** None lets the timeline choose. */
  layout = $state.raw<TimelineLayout>();
  colourBy = $state<ColourBy>('duration');
  /** What the tree pane shows: stages, the elements that each thread touches, or banks. None lets it choose. */
  treeMode = $state<'stages' | 'accesses' | 'banks'>();
  /** Hides each stage of the tree until it is reached. */
  hideLater = $state(false);
  #presenting = $state(false);
  /** Source lines that a finding points at. */
  markedLines = $state.raw<number[]>([]);
  /** The error that Show me asked the views to draw. */
  fault = $state.raw<Fault>();

  /** The element whose tree is asked for in place of the block's, such as `Y[3]`. */
  explaining = $state<string>();

  constructor(history: History, around: Surroundings) {
    this.#history = history;
    this.#around = around;
  }

  get presentable(): boolean {
    return !!this.profile?.source && this.profile.traces.length > 0;
  }

  /** Whether the tree and its code fill the window, in large type. */
  get presenting(): boolean {
    return this.#presenting && !!this.profile?.source && this.profile.passes.length > 0;
  }

  set presenting(wanted: boolean) {
    this.#presenting = wanted && this.presentable;
  }

  /** An empty name goes back to the block's own tree. */
  explain(name: string): void {
    this.explaining = name.trim() || undefined;
    this.stage = this.explaining ? Infinity : 0;
    this.treeMode = this.fault = undefined;
  }

  /** Lets go of whatever was picked in the last profile. */
  reset(): void {
    this.selection = { pass: 0, block: 0 };
    this.#presenting = this.presenting;
    this.stage = 0;
    this.markedLines = [];
    this.hover = this.playhead = this.range = this.rows = undefined;
    this.layout = this.treeMode = this.fault = this.explaining = undefined;
  }
}

export const [getFocus, setFocus] = createContext<Focus>();
