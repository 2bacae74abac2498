import { createContext } from 'svelte';
import { MediaQuery } from 'svelte/reactivity';
import type { Fault } from '../../../core/profile/faults';
import { ancestryInBlock, type Ancestry } from '../../../core/profile/flow/ancestry';
import type { FlowNode, MemoryNode } from '../../../core/profile/flow/node';
import { sameBlock } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { traceOf } from '../../../core/profile/stages';
import type { Widths } from '../../../core/profile/stages/matrices';
import type { ColourBy, Selection, Subject, TimelineLayout, TimeRange, TreeMode } from '../../views/chart';
import { THEMES, type Theme } from '../../views/theme';
import { litBy, treeOf } from '../../views/tree/subject';
import { changeFrom } from '../summary/change';
import type { History } from './history.svelte';
import { Stepper } from './stepper.svelte';

/** What the focus reports of the work around it. Each is read when a view asks. */
interface Surroundings {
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

  #selection = $state.raw<Selection>({ pass: 0, block: 0 });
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
  /** What the tree pane shows. None lets it choose. */
  treeMode = $state<TreeMode>();
  /** The user's corrections to the matrices' widths. They outlast a run. */
  widths = $state.raw<Widths>({});
  /** Hides each stage of the tree until it is reached. */
  hideLater = $state(false);
  #presenting = $state(false);
  /** Source lines that a finding points at. */
  markedLines = $state.raw<number[]>([]);
  /** The error that Show me asked the views to draw. */
  fault = $state.raw<Fault>();

  /** The element that is to be followed through all blocks and launches, such as `Y[3]`. */
  explaining = $state<string>();
  /** Whether that is only for its expression, so that the tree stays the block's. */
  keepsTree = $state(false);
  /** A value that was picked in a block's record. */
  picked = $state.raw<Ancestry>();
  /** One of its reads, which is to be followed into earlier launches. */
  following = $state.raw<MemoryNode>();
  /** What the panel under the source shows, where there is both a value and a thread. */
  inspecting = $state<'value' | 'thread'>('value');

  readonly #explained = $derived(!!this.explaining && this.profile?.explained?.name === this.explaining);

  /** What the tree pane is about. */
  readonly block = $derived.by((): Subject | undefined => {
    const { profile, selection, picked, treeMode, widths } = this;
    const explains = this.#explained && !this.keepsTree;
    return profile && { document: profile, selection, picked, treeMode, widths, explains };
  });
  readonly tree = $derived(this.block ? treeOf(this.block) : { mode: 'stages' as const, stages: [] });
  /** The value that is picked or explained. */
  readonly value = $derived(
    this.block &&
      litBy(this.#explained && this.keepsTree ? { document: this.profile!, explains: true } : this.block),
  );
  /** 1 for each thread of the selected block that has a part in that value. */
  readonly litThreads = $derived.by(() => {
    const trace = this.value && !this.stepper.stepping && traceOf(this.profile!, this.selection);
    const lit = trace ? new Uint8Array(trace.threads) : undefined;
    for (const node of lit ? this.value!.nodes : [])
      if (sameBlock(node.trace, this.selection)) lit![node.thread] = 1;
    return lit;
  });
  readonly stepper: Stepper = new Stepper(this);

  constructor(history: History, around: Surroundings) {
    this.#history = history;
    this.#around = around;
  }

  get selection(): Selection {
    return this.#selection;
  }

  set selection(selection: Selection) {
    this.#selection = selection;
    this.picked = this.stepper.place = undefined;
    if (this.keepsTree) this.explaining = undefined;
    this.inspecting = 'thread';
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
    this.keepsTree = false;
    this.picked = this.fault = undefined;
    if (this.tree.mode !== 'matrices' && this.treeMode !== 'stages') this.treeMode = undefined;
    this.inspecting = 'value';
  }

  /** Lights what some numbers of the record came from. Where that lacks a part, their `element` is explained as well. */
  pick(nodes: FlowNode[], element?: string): void {
    const { mode } = this.tree;
    if (this.keepsTree || mode === 'matrices') this.explaining = undefined;
    this.picked = ancestryInBlock(nodes, (this.profile!.launch ?? 0) + nodes[0]!.trace.pass);
    this.inspecting = 'value';
    if (!element || this.picked.missing.size === 0) return;
    if (mode === 'matrices' || this.explaining) this.explain(element);
    else [this.explaining, this.keepsTree] = [element, true];
  }

  /** Selects a node's thread, and keeps the value that is lit. */
  selectThreadOf({ trace: { pass, block }, thread }: FlowNode): void {
    if (this.profile!.passes[pass]) this.#selection = { pass, block, thread };
  }

  /** Goes to the thread and the step that made a node. */
  show(node: FlowNode): void {
    this.selectThreadOf(node);
    this.stepper.show(node);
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
