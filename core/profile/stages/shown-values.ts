/** What a picture's rows show as its steps go by, so that an edge is drawn only from a cell that holds the value taken. */
import type { BlockTrace } from '../block-trace';
import { commonest, entryOf, grouped } from '../collections';
import { elementOf } from '../elements';
import { isRead, slotOf, valueText, type FlowNode, type MemoryNode } from '../flow/node';
import { bufferOf, type Deed, type Held, type Medium, type Phase, type Source, type Spot } from './held';
import { blankRow, Cells, ElementCells, simpleAxis, type AccessedRow, type Limbs } from './rows';
import type { CellRow } from './stage';

/** How some blocks' steps connect to the rest of their program. */
export interface BlockEnds {
  /** How a vector of u32 makes one wide number, where it does. */
  limbs?: Limbs;
  /** The row that its loads from storage come from: an earlier pass's partial results. */
  input?: AccessedRow;
  /** The row that its last writes to storage go to. */
  output?: AccessedRow;
  /** Only these nodes are drawn, with every input. */
  only?: Set<FlowNode>;
  /** The writes among those that are known to have been left. */
  left?: FlowNode[];
}

/** The inputs get a row of their own where the block reads this few, or each of its threads this few. */
const FEW_INPUTS = { inAll: 32, each: 2 };

/** A source row, and the cell of it that shows a source. */
interface SourceRow {
  row: CellRow;
  cellOf(source: Source): number | undefined;
  /** Its cells are the threads themselves, and each move comes from its own. */
  isThreads?: boolean;
}

/** The digits of a 64-bit integer that a double cannot hold, and the name of what is not finite. */
function exactText(node: FlowNode): string | undefined {
  return Math.abs(node.value) <= Number.MAX_SAFE_INTEGER ? undefined : valueText(node);
}

export function threadsIn(traces: BlockTrace[]): number {
  return traces[0]!.threads * (traces.length > 1 ? Math.max(...traces.map(({ block }) => block)) + 1 : 1);
}

export class ShownValues {
  private readonly threads: number;
  readonly shared: ElementCells;
  private readonly scratch: ElementCells;
  private readonly lanes: Cells;
  /** The threads themselves, which hold no value. */
  readonly workers: CellRow;
  /** What the latest row shows at each spot. */
  readonly shown = new Map<string, Held>();
  /** The deeds that have had their row. */
  readonly drawn = new Set<Deed>();
  /** In an explanation: each value in memory, with the deeds that take it. */
  private awaited: { source: Source; deed: Deed }[][];

  constructor(
    phases: Phase[],
    private readonly ends: BlockEnds,
  ) {
    const threads = (this.threads = Math.max(...phases.map(({ traces }) => threadsIn(traces))));
    const { limbs } = ends;
    const held = phases.flatMap((phase) => phase.held);
    const deeds = [...held, ...phases.flatMap(({ comparisons }) => comparisons)];
    const spots = [...held.map(({ spot }) => spot), ...deeds.flatMap(({ sources }) => [...sources.values()])];
    const takings = (ends.only ? deeds : []).flatMap((deed) =>
      Array.from(deed.sources.values(), (source) => ({ source, deed })),
    );
    this.awaited = grouped(
      takings.filter(({ source }) => source.medium === 'shared' || source.medium === 'scratch'),
      ({ source }) => source.held ?? source.key,
    );
    const accesses = (medium: Medium): MemoryNode[] =>
      spots.flatMap((spot) => (spot.medium === medium ? spot.access! : []));
    this.shared = ElementCells.of('memory', accesses('shared').map(slotOf), { all: true, limbs });
    this.scratch = ElementCells.of('memory', accesses('scratch').map(slotOf));
    for (const { medium, access, held: before, unsure } of spots.toReversed() as Source[])
      if (medium === 'scratch' && isRead(access!) && !before && !unsure)
        this.scratch.putSlot(slotOf(access), access.value, exactText(access));
    const bands = 1 + held.reduce((most, { spot }) => Math.max(most, spot.lane?.band ?? 0), 0);
    const named = Array.from({ length: bands }, (_, band) => ({
      name: 'thread',
      start: band * threads,
      length: threads,
    }));
    this.lanes = new Cells({ kind: 'threads', length: bands * threads, bands: named }, limbs);
    this.workers = blankRow(simpleAxis('threads', 'thread', threads));
  }

  private cellsOf(medium: Medium): Cells {
    return medium === 'lanes' ? this.lanes : medium === 'shared' ? this.shared : this.scratch;
  }

  private cellAt({ medium, lane, access }: Spot): number | undefined {
    return lane
      ? lane.band * this.threads + lane.thread
      : (this.cellsOf(medium) as ElementCells).cellOf(slotOf(access!));
  }

  private isShown({ medium, key, held, unsure }: Source): boolean {
    return medium !== 'global' && !unsure && this.shown.get(key) === held;
  }

  /** The row that shows most of what some deeds took: memory or lanes, an earlier pass's results, or a few inputs. */
  sourceOf(taken: Source[][], medium: Medium, above: CellRow | undefined): SourceRow {
    const sources = taken.flat();
    const from = commonest(
      sources.filter((source) => this.isShown(source)),
      (source) => source.medium,
    )?.medium;
    const among = (own: Medium): SourceRow => ({
      row: this.cellsOf(own).row,
      cellOf: (source) => (source.medium === own && this.isShown(source) ? this.cellAt(source) : undefined),
    });
    if (from) return among(from);
    const isInput = ({ medium: own, access, held }: Source): boolean =>
      own === 'global' && isRead(access!) && !held;
    const loads = sources.filter(isInput).map(({ access }) => access!);
    const reading = ({ row, cellOf }: AccessedRow): SourceRow => ({
      row,
      cellOf: (source) => (isInput(source) ? cellOf(slotOf(source.access!)) : undefined),
    });
    const { input, only } = this.ends;
    if (input && loads.some((read) => input.cellOf(slotOf(read)) !== undefined)) return reading(input);
    const elements = (own: Source[]): number =>
      grouped(
        own.filter(isInput),
        ({ access }) => `${bufferOf(access!.variable)} ${elementOf(slotOf(access!))}`,
      ).length;
    if (
      loads.length > 0 &&
      (only || loads.length <= FEW_INPUTS.inAll || taken.every((own) => elements(own) <= FEW_INPUTS.each))
    ) {
      const inputs = ElementCells.of('inputs', loads.map(slotOf));
      for (const read of loads)
        if (read.origin !== 'stray') inputs.putSlot(slotOf(read), read.value, exactText(read));
      return reading({ row: inputs.row, cellOf: inputs.cellOf });
    }
    const goesOn = medium !== 'global' && loads.length === 0 && above?.axis === this.cellsOf(medium).axis;
    return goesOn ? among(medium) : { row: this.workers, cellOf: () => undefined, isThreads: true };
  }

  /** Puts the values in their cells. */
  targetOf(
    held: Held[],
    medium: Medium,
    last: boolean,
  ): { row: () => CellRow; cellOf(spot: Spot): number | undefined } {
    const { output } = this.ends;
    const slots = medium === 'global' ? held.map(({ spot }) => slotOf(spot.access!)) : [];
    if (last && output && slots.some((slot) => output.cellOf(slot) !== undefined))
      return { row: () => output.row, cellOf: ({ access }) => output.cellOf(slotOf(access!)) };
    const cells = medium === 'global' ? ElementCells.of('buffers', slots) : this.cellsOf(medium);
    const writers = new Map<string, number>();
    const overtaken = new Set(held.map(({ node }) => node.found?.operands[0]));
    const count = 1 + held.reduce((most, { spot }) => Math.max(most, spot.lane?.part ?? 0), 0);
    if (medium === 'lanes') this.retitle(held);
    this.forgetSpent();
    for (const each of held) {
      const { node, spot, thread } = each;
      // What an atomic leaves in global memory, and which of two threads wrote there last, is not in one block's record.
      const contested =
        medium === 'global' &&
        (node.found !== undefined || entryOf(writers, spot.key, () => thread) !== thread);
      const isLast = !overtaken.has(node);
      if (spot.lane)
        cells.put(this.cellAt(spot)!, node.value, { part: spot.lane.part, count, text: exactText(node) });
      else if (contested || isLast)
        (cells as ElementCells).putSlot(
          slotOf(spot.access!),
          contested ? NaN : node.value,
          contested ? '' : exactText(node),
        );
      if (isLast) this.shown.set(spot.key, each);
    }
    for (const { node, spot } of held.filter((each) => this.ends.left?.includes(each.node)))
      (cells as ElementCells).putSlot(slotOf(spot.access!), node.value, exactText(node));
    return {
      row: () => cells.row,
      cellOf: (spot) =>
        medium === 'global' ? (cells as ElementCells).cellOf(slotOf(spot.access!)) : this.cellAt(spot),
    };
  }

  /** An explanation leaves out the writes that have no part in it, so a value is shown only until it has been taken. */
  private forgetSpent(): void {
    this.awaited = this.awaited.filter((takings) => {
      const { source } = takings[0]!;
      if (!takings.every(({ deed }) => this.drawn.has(deed))) return true;
      if (this.shown.get(source.key) === source.held)
        this.cellsOf(source.medium).forget(this.cellAt(source)!);
      return false;
    });
  }

  /** A row of lanes shows its own step's values and those that are still to be taken. Other lanes go on with what is not drawn. */
  private retitle(held: Held[]): void {
    const bands = grouped(held, ({ spot }) => spot.lane!.band).map(([first]) => first!);
    const names = new Set(bands.map(({ named }) => named?.name?.replace(/\.\w+$/, '') ?? 'value'));
    const types = new Set(bands.map(({ named, node }) => named?.site.typeName ?? node.type));
    for (const [key, { spot, takers }] of this.shown) {
      if (!spot.lane || !takers.every((taker) => this.drawn.has(taker))) continue;
      this.lanes.forget(this.cellAt(spot)!);
      this.shown.delete(key);
    }
    if (held.length > 0) this.lanes.title = `${[...names].join(', ')}: ${[...types].join(', ')}`;
  }
}
