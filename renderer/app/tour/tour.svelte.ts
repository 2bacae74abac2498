import { patternsOf } from '../../views/accesses/pattern';
import type { Focus } from '../state/focus.svelte';
import type { History, HistoryEntry } from '../state/history.svelte';
import type { Panes } from '../state/panes.svelte';
import type { Preferences } from '../state/preferences.svelte';
import type { Runner } from '../state/runner.svelte';
import type { Setup } from '../state/setup.svelte';
import { TOUR_STEPS, type TourStep } from './steps';

interface Parts {
  setup: Setup;
  runner: Runner;
  history: History;
  focus: Focus;
  panes: Panes;
  preferences: Preferences;
}

/** The guided path through the built-in kernels. Each step fills the form and runs it, as the user might. */
export class Tour {
  index = $state<number>();
  /** What the current step ran. */
  #entry = $state.raw<HistoryEntry>();
  /** Puts the form back as it was before the tour. */
  #restoreForm?: () => void;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get step(): TourStep | undefined {
    return this.index === undefined ? undefined : TOUR_STEPS[this.index];
  }

  get invites(): boolean {
    const { preferences, setup } = this.#parts;
    return !this.step && !preferences.settings.tourDismissed && !setup.isProgram;
  }

  /** The step, while its result is the one on screen. */
  get showing(): TourStep | undefined {
    return this.#entry && this.#entry === this.#parts.history.shown ? this.step : undefined;
  }

  async go(index: number): Promise<void> {
    const step = TOUR_STEPS[index];
    if (!step) return this.dismiss();
    const { setup, runner, history, focus, panes } = this.#parts;
    this.#restoreForm ??= setup.remember();
    this.index = index;
    this.#entry = undefined;
    setup.load(step.parameters, 'cuda');
    const base = setup.request!;
    const entry = await (step.sizes ? runner.sweepInCuda(base, step.sizes) : runner.runBuiltIn(base));
    if (this.index !== index || !entry || entry !== history.shown) return;
    this.#entry = entry;
    focus.treeMode = step.treeMode;
    focus.colourBy = step.colourBy ?? 'duration';
    // A step about memory marks the line of the access that the tree's pane begins with.
    const trace = step.treeMode === 'accesses' && entry.profile?.traces[0];
    const line = trace && patternsOf(trace)[0]?.executions[0]?.site.line;
    if (line) focus.markedLines = [line];
    panes.reveal('source');
    panes.point(step.points);
  }

  dismiss(): void {
    this.index = undefined;
    this.#restoreForm?.();
    this.#restoreForm = undefined;
    this.#parts.panes.point(undefined);
    this.#parts.focus.colourBy = 'duration';
    this.#parts.preferences.update({ tourDismissed: true });
  }
}
