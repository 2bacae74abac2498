/** Turns held values (held.ts) into steps: a row for each level, with the moves that lead to it. */
import { allAccessesOf, type Access } from '../accesses';
import { cached } from '../analysis/cached';
import type { BlockTrace } from '../block-trace';
import { commonest, entryOf, grouped } from '../collections';
import { elementOf, isOutside } from '../elements';
import { isRead, isStore, slotOf, type MemoryNode } from '../flow/node';
import { Computation } from './arithmetic';
import { phasesOf } from './collapse';
import type { Deed, Held, Medium, Phase, Source } from './held';
import { ShownValues, threadsIn, type BlockEnds } from './shown-values';
import type { Comparison, Move, StageFacts } from './stage';

const MEDIA: Medium[] = ['lanes', 'shared', 'scratch', 'global'];

/** Steps are built again for each part that a profile gains, from the same held values. */
const computationsByEnd = new WeakMap<Held, Computation>();

function accessOf(node: MemoryNode): Access {
  const {
    thread,
    interval,
    value,
    site: { source, line, atomic = false },
  } = node;
  return {
    ...slotOf(node),
    thread,
    interval,
    value,
    site: { source, line, atomic, kind: node.kind as 'write', variable: 0, width: 1 },
  };
}

class StepBuilder {
  readonly steps: StageFacts[] = [];
  private readonly cells: ShownValues;
  private phase!: Phase;

  constructor(
    phases: Phase[],
    private readonly ends: BlockEnds,
  ) {
    this.cells = new ShownValues(phases, ends);
  }

  private loadsOf(held: Held[]): StageFacts['loads'] {
    const cut = new Set(
      held.filter(({ cut, node }) => cut || node.trace.accessesOnly).map(({ node }) => node.thread),
    );
    const reads = [
      ...held.flatMap(({ sources }) =>
        [...sources.values()].flatMap(({ medium, access }) =>
          medium === 'global' && isRead(access!) ? access : [],
        ),
      ),
      ...(cut.size > 0
        ? this.phase.nodes
            .filter(isRead)
            .filter(({ thread, variable }) => cut.has(thread) && variable.space === 'storage')
        : []),
    ].filter(({ site }) => site.kind === 'read');
    const counts = grouped(reads, ({ trace, thread }) => trace.block * trace.threads + thread).map((own) => {
      const { trace, thread } = own[0]!;
      const id = this.phase.traces.length > 1 ? trace.block * trace.threads + thread : thread;
      return [id, grouped(own, (read) => `${read.variable.name} ${elementOf(slotOf(read))}`).length] as const;
    });
    return reads.length > 0
      ? { names: [...new Set(reads.map(({ variable }) => variable.name))], counts: new Map(counts) }
      : undefined;
  }

  private addStep(
    held: Held[],
    compared: Deed[],
    medium: Medium,
    { last, closes }: { last: boolean; closes: boolean },
  ): void {
    const { traces, interval, nodes } = this.phase;
    const [trace] = traces as [BlockTrace];
    const computations = grouped(held, ({ thread, spot }) => `${thread} ${spot.key}`).map((steps) =>
      entryOf(computationsByEnd, steps.at(-1)!, () => new Computation(steps)),
    );
    const byThread = grouped(computations, ({ last: { thread } }) => thread).map((own) =>
      own.flatMap(({ sources }) => [...sources.values()]),
    );
    // An atomic's operand is what is worth an edge. What it found in the cell is taken for granted.
    const atomic = held.length > 0 && held.every(({ node }) => node.found);
    const drawn = ({ access }: Source): boolean => !atomic || access?.site.kind !== 'update';
    const source = this.cells.sourceOf(
      [...byThread, ...compared.map(({ sources }) => [...sources.values()])].map((own) => own.filter(drawn)),
      medium,
      this.steps.at(-1)?.target,
    );
    const isThreads = source.isThreads || (atomic && byThread.every((own) => !own.some(drawn)));
    // What the threads kept in registers gets edges only if the row still shows it for all of them.
    const showsKept = byThread.every((own) =>
      own.every((each) => !each.kept || source.cellOf(each) !== undefined),
    );
    const cellOf = (each: Source): number | undefined =>
      showsKept || !each.kept ? source.cellOf(each) : undefined;
    const edges = new Map(
      computations.map((each) => [each, [...each.sources.values()].filter(drawn).map(cellOf)]),
    );
    const comparisons = compared.flatMap(({ thread, sources }): Comparison[] => {
      const cells = [...new Set([...sources.values()].map(source.cellOf))];
      return cells.length === 2 && !cells.includes(undefined)
        ? [{ thread, cells: (cells as [number, number]).sort((a, b) => a - b) }]
        : [];
    });
    if (held.length + comparisons.length === 0) return;

    for (const deed of [...held, ...compared]) this.cells.drawn.add(deed);
    const target = this.cells.targetOf(held, medium, last);
    const snapshot =
      trace.snapshots[interval] ?? (last && trace.endsAt === undefined ? trace.final : undefined);
    if (closes && snapshot && !this.ends.only) this.cells.shared.load(trace, snapshot);
    const placed = computations.filter(({ last: { spot } }) => target.cellOf(spot) !== undefined);
    const moves = grouped(placed, ({ last: { thread, spot } }) => `${thread} ${target.cellOf(spot)}`).map(
      (parts): Move => {
        const main = parts.find(({ operator }) => operator) ?? parts[0]!;
        const { thread, spot, node } = main.last;
        const cells = parts.flatMap((part) => edges.get(part)!);
        const winner = this.cells.shown.get(spot.key);
        return {
          thread,
          from: isThreads
            ? [thread]
            : [...new Set(cells.filter((cell) => cell !== undefined))].sort((a, b) => a - b),
          to: target.cellOf(spot)!,
          sign: main.sign,
          equation: () => main.equation,
          parts,
          ...(!isThreads &&
            (cells.includes(undefined) ||
              main.last.cut ||
              (atomic && medium === 'global' && target.row().axis.kind === 'buffers')) && {
              takesMore: true,
            }),
          ...(medium !== 'global' && !node.found && winner?.thread !== thread && { replaced: true }),
        };
      },
    );

    const deeds = held.length > 0 ? held : compared;
    const { site } = commonest(deeds, ({ node }) => node.site.line)!.node;
    const active = new Uint8Array(threadsIn(traces));
    for (const { thread } of [...moves, ...comparisons]) active[thread!] = 1;
    const operators = new Set(placed.flatMap(({ operator }) => operator ?? []));
    const made = deeds.find(({ exchange }) => exchange)?.exchange?.site;
    const callers = new Set((made ? nodes : []).flatMap((node) => (node.site === made ? node.thread : [])));
    this.steps.push({
      kind: medium === 'global' ? 'output' : medium === 'lanes' ? 'lanes' : 'memory',
      block: { pass: trace.pass, block: trace.block },
      ...(traces.length > 1 && { blockThreads: trace.threads }),
      ...{ interval, line: site.line, file: site.source, active, atomic },
      comparisons: grouped(comparisons, ({ cells }) => `${cells}`).map(([first]) => first!),
      source: isThreads ? this.cells.workers : source.row,
      target: target.row(),
      moves: moves.sort((a, b) => a.to - b.to),
      operator: operators.size === 1 ? [...operators][0] : undefined,
      exchange: made && {
        operation: made.operation!,
        shuffles: made.gathers === 'one',
        threads: callers.size,
      },
      written:
        medium === 'global'
          ? [...new Set(placed.map(({ last: { spot } }) => spot.access!.variable.name))]
          : [],
      loads: this.loadsOf(held),
      cut: held.some((each) => each.cut) || (trace.accessesOnly === true && trace.capped !== undefined),
      asides: computations
        .filter((each) => target.cellOf(each.last.spot) === undefined)
        .map(({ last: { spot } }) => accessOf(spot.access!)),
    });
  }

  addPhase(phase: Phase, last: boolean): void {
    this.phase = phase;
    const [trace] = phase.traces as [BlockTrace];
    const count = this.steps.length;
    // Beside a block's work on its data, a store of something else, such as a reading of the clock, gets no row.
    const isAside = ({ spot, node }: Held): boolean =>
      spot.medium === 'global' && !node.data && this.ends.output?.cellOf(slotOf(spot.access!)) === undefined;
    const main = phase.held.filter((held) => !isAside(held));
    const asides = main.length > 0 || (last && count > 0) ? phase.held.filter(isAside) : [];
    const mediumOf = (deed: Deed | Held): Medium =>
      ('spot' in deed ? deed.spot : [...deed.sources.values()][0]!).medium;
    const rankOf = (deed: Deed): number => MEDIA.length * deed.level + MEDIA.indexOf(mediumOf(deed));
    const groups = grouped([...(asides.length > 0 ? main : phase.held), ...phase.comparisons], rankOf).sort(
      ([a], [b]) => rankOf(a!) - rankOf(b!),
    );
    const closing = groups.findLast(([first]) => mediumOf(first!) === 'shared');
    for (const own of groups) {
      const held = own.filter((deed): deed is Held => 'spot' in deed);
      this.addStep(
        held,
        own.filter((deed) => !('spot' in deed)),
        mediumOf(own[0]!),
        { last, closes: own === closing },
      );
    }
    const steps = this.steps.slice(count);
    const snapshot = phase.traces.length === 1 ? trace.snapshots[phase.interval] : undefined;
    if (snapshot && steps.length > 0)
      steps.at(-1)!.barrier = snapshot.barrier ? `${snapshot.barrier}()` : 'barrier';
    for (const { spot } of asides) this.steps.at(-1)?.asides!.push(accessOf(spot.access!));
    if (!phase.nodes.some((node) => (isRead(node) || isStore(node)) && isOutside(slotOf(node)))) return;
    for (const access of allAccessesOf(trace).filter(
      (each) => each.interval === phase.interval && isOutside(each),
    )) {
      const stores = access.variable.space === 'storage' && access.site.kind !== 'read';
      const step = steps.find(({ line }) => line === access.site.line) ?? steps.at(stores ? -1 : 0);
      if (step) (step.outside ??= []).push(access);
    }
  }
}

/** A run's profile is replaced each time that it gains a part, and its traces stay. */
const phasesOfBlock = cached((trace: BlockTrace) => phasesOf([[trace]]));

/** Each of `launches` is some blocks of one launch: one block, or all those of a launch whose threads work alone. */
export function stepsOf(launches: BlockTrace[][], ends: BlockEnds): StageFacts[] {
  const [first, other] = launches.flat();
  const phases = other || ends.only ? phasesOf(launches, ends.only) : phasesOfBlock(first!);
  if (phases.length === 0) return [];
  const builder = new StepBuilder(phases, ends);
  const last = phases.findLast(({ held }) => held.length > 0);
  for (const phase of phases) builder.addPhase(phase, phase === last);
  return builder.steps;
}
