import { errorsOf } from '../../../core/profile/findings';
import type { Profile } from '../../../core/profile/profile';
import type { Focus } from './focus.svelte';
import type { History, HistoryEntry } from './history.svelte';
import type { Preferences } from './preferences.svelte';
import type { Setup } from './setup.svelte';

interface Parts {
  history: History;
  focus: Focus;
  setup: Setup;
  preferences: Preferences;
}

type PaneId = 'grid' | 'tree' | 'source';

/** A part of the window that can be pointed at. */
export type PaneName = 'summary' | 'grid' | 'tree' | 'timeline';

/** The narrowest that each pane still reads well, in pixels. */
export const LEAST_WIDTHS = { grid: 280, tree: 340, source: 340, twoTrees: 760 };
const GAP = 6;
const LESSON_BLOCKS = 2;

function treeFirst(panes: PaneId[]): PaneId[] {
  return panes.toSorted((a, b) => Number(b === 'tree') - Number(a === 'tree'));
}

/** Which panes are shown: those most recently asked for, as many as fit. And which folded parts are open. */
export class Panes {
  #wanted = $state.raw<PaneId[]>(['tree', 'source', 'grid']);
  /** A lesson gives the timeline's room to the tree. */
  timelineFolded = $state(false);
  /** The width that they share. */
  width = $state(0);
  #comparedAtReveal = $state.raw<Profile>();
  #pointed = $state.raw<{ place: PaneName; entry?: HistoryEntry }>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isOpen(part: string): boolean {
    return this.#parts.preferences.settings.opened?.[part] ?? false;
  }

  toggleOpen(part: string): void {
    const { preferences } = this.#parts;
    preferences.update({ opened: { ...preferences.settings.opened, [part]: !this.isOpen(part) } });
  }

  get showsMore(): boolean {
    return this.isOpen('more');
  }

  /** A kernel with no host cannot run without its form. */
  get showsForm(): boolean {
    const { editing } = this.#parts.setup;
    return this.showsMore || !!editing?.hasKernelForm || (!!editing?.calls && !editing.exercise);
  }

  /** Errors are always shown, and advice only when it is asked for. */
  get showsFindings(): boolean {
    const { profile } = this.#parts.focus;
    return !!profile && (this.isOpen('tips') || errorsOf(profile).length > 0);
  }

  /** Whether a program's output and commands are shown. The summary says all that a built-in kernel's host prints when it is right. */
  get showsHost(): boolean {
    const { shown } = this.#parts.history;
    return this.showsMore || !shown?.provenance.builtIn || shown.profile?.check?.ok === false;
  }

  /** The editor, and a program's source with its output, never give way. */
  get #keepsSource(): boolean {
    const { focus, setup } = this.#parts;
    return !!setup.editing || (!!focus.profile?.survey?.output && this.showsHost);
  }

  get hasSource(): boolean {
    return this.#keepsSource || this.shown.includes('source');
  }

  /** An imported trace has only a grid. */
  get available(): PaneId[] {
    const { profile } = this.#parts.focus;
    if (!profile?.passes.length) return [];
    if (!profile.source) return ['grid'];
    return this.#keepsSource ? ['tree', 'grid'] : ['source', 'tree', 'grid'];
  }

  /** It makes room for an error's picture, and for a lesson's tree until a launch has more than a few blocks. */
  get hasTimeline(): boolean {
    const { profile, fault } = this.#parts.focus;
    const isLesson = this.timelineFolded && (profile?.timeline?.start.length ?? 0) <= LESSON_BLOCKS;
    return !(isLesson || fault?.target) || !this.shown.includes('tree') || this.pointed === 'timeline';
  }

  /** With a baseline pinned, the tree's pane holds two. */
  get leastTreeWidth(): number {
    return this.#parts.focus.compared?.traces.length ? LEAST_WIDTHS.twoTrees : LEAST_WIDTHS.tree;
  }

  get shown(): PaneId[] {
    const { compared } = this.#parts.focus;
    // A newly compared baseline's tree takes the room of panes that were asked for before it.
    const isNew = compared && compared !== this.#comparedAtReveal;
    let room = this.width + GAP - (this.#keepsSource ? LEAST_WIDTHS.source + GAP : 0);
    return (isNew ? treeFirst(this.#wanted) : this.#wanted)
      .filter((id) => this.available.includes(id))
      .filter((id, rank) => {
        room -= GAP + (id === 'tree' ? this.leastTreeWidth : LEAST_WIDTHS[id]);
        return rank === 0 || room >= 0;
      });
  }

  /** It holds until the user clicks among the views, or shows something else. */
  get pointed(): PaneName | undefined {
    return this.#pointed?.entry === this.#parts.history.shown ? this.#pointed?.place : undefined;
  }

  /** Shows a part of the window, and outlines it. */
  point(place: PaneName | undefined): void {
    this.#pointed = place && { place, entry: this.#parts.history.shown };
    if (place === 'grid' || place === 'tree') this.reveal(place);
  }

  /** Where there is no room, the pane takes the place of another; the tree is the last to give way. */
  reveal(id: PaneId): void {
    if (this.shown.includes(id)) return;
    this.#wanted = [id, ...treeFirst(this.#wanted.filter((other) => other !== id))];
    this.#comparedAtReveal = this.#parts.focus.compared;
  }

  showIdleBlocks(): void {
    this.#parts.focus.colourBy = 'work';
    this.point('grid');
  }

  showTimeline(): void {
    this.timelineFolded = false;
    this.#parts.focus.fault = undefined;
  }

  toggle(id: PaneId): void {
    if (this.shown.includes(id)) this.#wanted = this.#wanted.filter((other) => other !== id);
    else this.reveal(id);
  }
}
