import { errorsOf } from '../../../core/profile/findings';
import type { LineFigures } from '../../../core/profile/line-figures';
import type { Source } from '../../../core/profile/source';
import { clampStage, traceOf } from '../../../core/profile/stages';
import type { Focus } from '../state/focus.svelte';
import { shownThread } from '../tree/thread-focus.svelte';
import {
  describeLine,
  movedLines,
  errorMarks,
  stageMarks,
  stageOfLine,
  stepMarks,
  threadMarks,
  valueMarks,
  type IsHere,
  type LineMark,
} from './line-marks';
import { describeFigures } from './line-columns';
import { kernelLine } from './outline';

/** Joins the text on screen, which may have been edited since the run, to the window's stage and selection. */
export class SourceLink {
  readonly #focus!: Focus;
  readonly #shown!: () => Source | undefined;
  hoveredLine = $state<number>();

  constructor(focus: Focus, shown: () => Source | undefined) {
    this.#focus = focus;
    this.#shown = shown;
  }

  /** The text that was run as the one on screen; none where the profile is of another kernel. */
  readonly #run = $derived.by(() => {
    const [profile, shown] = [this.#focus.profile, this.#shown()];
    if (!profile?.source || !shown) return undefined;
    const texts = [profile.source, ...(profile.survey?.sources ?? [])];
    return texts.find(({ name, code }) => name === shown.name || code === shown.code);
  });

  /** From the profile's lines to those on screen. */
  readonly #lines = $derived(this.#run && movedLines(this.#run.code, this.#shown()!.code));

  readonly #isHere: IsHere = (source) => (source ?? this.#focus.profile?.source?.name) === this.#run?.name;

  readonly #block = $derived.by(() => {
    const { profile, selection, stage: index } = this.#focus;
    const trace = profile && this.#run && traceOf(profile, selection);
    if (!profile || !trace) return undefined;
    const { stages } = this.#focus.tree;
    const stage = stages[clampStage(stages, index)];
    return {
      trace,
      stages,
      stage,
      staged:
        stage?.moves[0]?.parts?.[0]!.last.node.trace ?? (stage && traceOf(profile, stage.block)) ?? trace,
    };
  });

  /** The pass whose work the tree is showing. */
  readonly pass = $derived(this.#block?.stage?.block.pass ?? this.#focus.selection.pass);
  readonly overrides = $derived(this.#run && this.#focus.profile?.passes[this.pass]?.overrides);

  /** The pass's figures, at the lines on screen. */
  readonly figures = $derived.by((): LineFigures[] =>
    (this.#focus.profile?.counts?.lines ?? []).flatMap((figures) => {
      const line = figures.pass === this.pass && this.#isHere(figures.source) && this.#onScreen(figures.line);
      return line ? { ...figures, line } : [];
    }),
  );

  readonly #thread = $derived(shownThread(this.#focus));

  /** An error is no longer marked once one of its lines has been rewritten. */
  readonly #errorMarks = $derived.by((): LineMark[] =>
    (this.#focus.profile ? errorsOf(this.#focus.profile) : []).flatMap((error) => {
      const lines = error.lines.flatMap((line) => this.#onScreen(line) ?? []);
      return this.#isHere(error.source) && lines.length === error.lines.length
        ? errorMarks(error, lines)
        : [];
    }),
  );

  readonly #stageMarks = $derived.by(() => {
    const { stepping, step } = this.#focus.stepper;
    if (this.#run && stepping && step) return stepMarks(step, this.#isHere);
    if (!this.#block?.stage) return [];
    const { stages, stage, staged } = this.#block;
    // The step across blocks may have no line of its own: it is the work of the one before.
    const placed =
      stages.slice(0, stages.indexOf(stage) + 1).findLast(({ line }) => line !== undefined) ?? stage;
    return stageMarks(staged, placed, this.#run!.code, this.#isHere);
  });

  readonly #valueMarks = $derived.by(() => {
    const { value, inspecting } = this.#focus;
    return value && inspecting === 'value' ? valueMarks(value.nodes, this.#isHere) : undefined;
  });

  /** One for each marked line. */
  readonly marks = $derived.by((): LineMark[] => {
    const { markedLines, treeMode, stepper } = this.#focus;
    const { stage, staged } = this.#block ?? {};
    const interval = treeMode === 'accesses' ? undefined : stage?.interval;
    const own = staged && this.#thread !== undefined && stage?.kind !== 'combine' && !this.#valueMarks;
    const asRun: LineMark[] = [
      ...(treeMode === 'accesses' ? [] : this.#stageMarks),
      ...(this.#isHere(undefined) ? markedLines : []).map((line) => ({ line, kind: 'finding' as const })),
      ...(this.#valueMarks ?? []),
      ...(stepper.stepping
        ? this.#stageMarks
        : own
          ? threadMarks(staged, this.#thread, interval, this.#isHere)
          : []),
    ];
    const marks = [
      ...asRun.map((mark) => ({ ...mark, line: this.#onScreen(mark.line) ?? 0 })),
      // Errors are listed with causes first, and a cause is the better remark.
      ...this.#errorMarks.toReversed(),
    ];
    // Of several on one line, the last wins.
    return marks.filter((mark) => mark.line > 0 && marks.findLast(({ line }) => line === mark.line) === mark);
  });

  /** Where the current stage's work is, or else where the kernel begins. */
  readonly stageLine = $derived.by(() => {
    const kernel = this.#focus.profile?.passes[this.pass]?.name;
    const start = !this.#block && kernel && this.#run ? kernelLine(this.#run.code, kernel) : undefined;
    return this.#onScreen(this.#stageMarks.at(-1)?.line ?? start);
  });

  readonly pointedLine = $derived(this.#onScreen(this.#focus.markedLines[0]) ?? this.#errorMarks[0]?.line);

  /** A sentence on the hovered line, or else on the thread whose lines are marked. */
  readonly status = $derived.by(() => {
    const line = this.#asRun(this.hoveredLine);
    const inBlock =
      this.#block && line !== undefined ? describeLine(this.#block.trace, line, this.#isHere) : undefined;
    const figures = this.figures.find((each) => each.line === this.hoveredLine);
    const hovered = [inBlock, figures && describeFigures(figures)].filter(Boolean).join(' ');
    if (hovered || !this.#block) return hovered;
    const { stage } = this.#block;
    if (stage?.line && !this.#isHere(stage.file))
      return `This stage is at line ${stage.line} of ${stage.file ?? this.#focus.profile!.source!.name}.`;
    // The inspector speaks of the selected thread.
    if (this.#thread === undefined || this.#thread === this.#focus.selection.thread) return undefined;
    const remarks = this.marks.flatMap(({ kind, remark }) => (kind === 'thread' && remark) || []);
    return remarks.length > 0 ? `Thread ${this.#thread} ${remarks.join('; ')}.` : undefined;
  });

  /** Steps the tree to where a line is run. */
  pickLine(shownLine: number): void {
    const line = this.#asRun(shownLine);
    if (!this.#block || line === undefined) return;
    const { trace, stages } = this.#block;
    this.#focus.stage =
      stageOfLine(trace, stages, this.#focus.stage, line, this.#isHere) ?? this.#focus.stage;
  }

  #onScreen(line: number | undefined): number | undefined {
    return line === undefined ? undefined : this.#lines?.get(line);
  }

  #asRun(line: number | undefined): number | undefined {
    return [...(this.#lines ?? [])].find(([, shown]) => shown === line)?.[0];
  }
}
