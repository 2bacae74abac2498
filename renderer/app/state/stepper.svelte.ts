import type { BlockTrace } from '../../../core/profile/block-trace';
import type { FlowNode } from '../../../core/profile/flow/node';
import { lineSteps, loopsCutShort, stepOf } from '../../../core/profile/flow/thread-steps';
import type { Profile } from '../../../core/profile/profile';
import { clampStage, traceOf, type Stage } from '../../../core/profile/stages';
import { stageOfStep, stepOfStage } from '../../../core/profile/stages/thread';
import type { Selection } from '../../views/chart';

/** What the stepper needs of the window's focus. */
interface Surroundings {
  readonly profile: Profile | undefined;
  readonly selection: Selection;
  readonly tree: { stages: Stage[] };
  stage: number;
}

/** Where the selected thread stands in its kernel. It follows the tree until it is stepped, and then the tree follows it. */
export class Stepper {
  readonly #focus!: Surroundings;
  /** It holds while the tree stays at that stage. `node` leads to another record, such as an earlier launch's. */
  place = $state.raw<{ index: number; stage: number; node?: FlowNode }>();

  constructor(focus: Surroundings) {
    this.#focus = focus;
  }

  readonly #held = $derived(this.place?.stage === this.#focus.stage ? this.place : undefined);
  readonly stepping = $derived(this.#held !== undefined);
  readonly thread = $derived(this.#held?.node?.thread ?? this.#focus.selection.thread);

  readonly trace = $derived.by((): BlockTrace | undefined => {
    const { profile, selection } = this.#focus;
    const trace = this.#held?.node?.trace ?? (profile && traceOf(profile, selection));
    return this.thread === undefined || trace?.accessesOnly ? undefined : trace;
  });

  readonly steps = $derived(this.trace ? lineSteps(this.trace, this.thread!) : []);
  readonly cutLoops = $derived(this.trace && loopsCutShort(this.trace, this.thread!));

  readonly index = $derived.by(() => {
    const { stages } = this.#focus.tree;
    const stage = stages[clampStage(stages, this.#focus.stage)];
    const index =
      this.#held?.index ?? (this.trace ? stepOfStage(this.steps, stage, this.trace, this.thread!) : 0);
    return Math.max(0, Math.min(index, this.steps.length - 1));
  });

  readonly step = $derived(this.steps.at(this.index));

  seek(index: number): void {
    const { trace, thread, steps } = this;
    const node = this.#held?.node;
    const stage = stageOfStep(this.#focus.tree.stages, trace!, thread!, steps[index]!);
    this.place = { index, stage: (this.#focus.stage = stage), node };
  }

  show(node: FlowNode): void {
    const { profile, selection, stage } = this.#focus;
    this.place = { index: 0, stage, node: node.trace === traceOf(profile!, selection) ? undefined : node };
    if (this.steps.length > 0) this.seek(stepOf(this.steps, node));
  }
}
