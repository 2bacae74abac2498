import { isProfile, type GridfoldDocument, type Study } from '../../../core/profile/study';
import type { Subject } from '../../views/chart';
import type { Focus } from './focus.svelte';
import { HistoryEntry, type History, type Provenance } from './history.svelte';

/** Puts entries of the history on screen. */
export class Viewer {
  readonly #focus: Focus;

  constructor(
    readonly history: History,
    focus: Focus,
  ) {
    this.#focus = focus;
  }

  get entry(): HistoryEntry | undefined {
    return this.history.shown;
  }

  get study(): Study | undefined {
    const document = this.entry?.document;
    return document && !isProfile(document) ? document : undefined;
  }

  /** What an exported picture would show. */
  get subject(): Subject | undefined {
    const { baseline, selection, stage, range, rows, layout, colourBy } = this.#focus;
    const { compared, hideLater, fault, markedLines } = this.#focus;
    const { clocked, profile } = this.#focus;
    const view = {
      clocked: clocked === profile ? undefined : clocked,
      baseline,
      compared,
      selection,
      stage,
      hideLater,
      fault,
      markedLines,
      range,
      rows,
      layout,
      colourBy,
    };
    return this.entry && { ...this.#focus.block, document: this.entry.document, ...view };
  }

  add(document: GridfoldDocument, provenance?: Provenance): HistoryEntry {
    const entry = new HistoryEntry(document, provenance);
    this.history.add(entry);
    this.show(entry);
    return entry;
  }

  /** Puts a run in the place of its recording. The stage and the selection hold for both, and moments in time do not. */
  replace(entry: HistoryEntry, document: GridfoldDocument, provenance: Provenance): void {
    if (entry === this.history.baseline) return void this.add(document, provenance);
    entry.replace(document, provenance);
    const focus = this.#focus;
    if (entry === this.entry && !focus.reference)
      focus.playhead = focus.range = focus.rows = focus.layout = undefined;
  }

  /** The entry that may move to another launch. The baseline must stay as it was pinned, so a copy of it is shown. */
  unpinned(entry: HistoryEntry): HistoryEntry {
    if (entry !== this.history.baseline) return entry;
    const copy = this.add(entry.document, entry.provenance);
    copy.earlierProfiles = entry.earlierProfiles;
    return copy;
  }

  show(entry: HistoryEntry): void {
    this.history.shown = entry;
    this.#focus.reset();
  }
}
