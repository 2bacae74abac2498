/**
 * Collapses the data flow to the values that a picture has cells for: what is stored in memory, what lanes shuffle, and
 * what a thread gathers to keep past a barrier. Each gets the held values that it was made of, and a level: those of one
 * level depend only on earlier levels, and so make one row.
 */
import type { BlockTrace } from '../block-trace';
import { entryOf } from '../collections';
import { flowOf } from '../flow/block-flow';
import { formulaOf, isCopy } from '../flow/formula';
import { inputsOf, isRead, isStore, sameBits, type FlowNode, type MemoryNode } from '../flow/node';
import {
  bufferOf,
  placeOf,
  dropIdleLanes,
  type Deed,
  type Held,
  type Phase,
  type Source,
  type Spot,
} from './held';

/** The most nodes that are walked for one value, and for one comparison. */
const MOST_WALKED = { value: 4096, comparison: 24 };
/** A thread that reads more slots than this before a barrier is summing them up, and not just holding them. */
const MOST_KEPT = 4;
const MOST_LEVELS = 48;
const MOST_LANE_BANDS = 4;

/** The buffers from which a thread reads what another has written before a barrier, a warp's step or a launch. */
function scratchIn(phases: Phase[]): Set<string> {
  const scratch = new Set<string>();
  const written = new Map<string, BlockTrace>();
  for (const { nodes } of phases) {
    for (const read of nodes.filter(isRead).filter(({ variable }) => variable.space === 'storage')) {
      const [write] = read.operands;
      const ordered =
        write &&
        (write.interval < read.interval ||
          read.site.volatile ||
          read.trace.sites.some(({ kind }) => kind === 'warp'));
      const writer = written.get(placeOf(read));
      if ((ordered && write.thread !== read.thread) || (writer && writer.pass !== read.trace.pass))
        scratch.add(bufferOf(read.variable));
    }
    if (phases[0]!.traces[0]!.pass !== phases.at(-1)!.traces[0]!.pass)
      for (const write of nodes.filter(isStore)) written.set(placeOf(write), write.trace);
  }
  return scratch;
}

class Collapser {
  private readonly heldOf = new Map<FlowNode, Held>();
  private readonly latest = new Map<string, Held>();
  /** The definitions that are used after a barrier. */
  private readonly kept = new Set<FlowNode>();
  /** The registers that hold what a warp's operation has just given. */
  private readonly fresh = new Set<FlowNode>();
  private readonly keptBands = new Map<number, number>();
  private readonly scratch: Set<string>;
  private hasLanes = false;
  /** Of the phase in hand: its held values, the last level that read each spot, and the bands of each level's lanes. */
  private phase!: Phase;
  private own = new Set<Held>();
  private lastRead = new Map<string, number>();
  /** For each offer, its execution of the warp's operation. All that comes of one execution is at its level, or later. */
  private rounds = new Map<FlowNode | undefined, { level: number }>();
  private executions = new Map<
    FlowNode['site'],
    { visits: Record<string, number>; rounds: { level: number }[] }
  >();
  private bands = new Map<number, FlowNode['site'][]>();

  constructor(phases: Phase[]) {
    this.scratch = scratchIn(phases);
    for (const { nodes } of phases)
      for (const { operands, interval } of nodes)
        for (const each of operands)
          if (each.name && each.data && each.interval < interval) this.kept.add(each);
  }

  private spotOf(access: MemoryNode): Spot {
    const { variable } = access;
    const medium =
      variable.space === 'workgroup' ? 'shared' : this.scratch.has(bufferOf(variable)) ? 'scratch' : 'global';
    return { medium, key: placeOf(access), access };
  }

  private sourceOf(read: MemoryNode): Source {
    const spot = this.spotOf(read);
    const earlier = read.origin === 'outside' ? this.latest.get(spot.key) : undefined;
    const held = earlier ? sameBits(earlier.node, read) && earlier : this.heldOf.get(read.operands.at(-1)!);
    return {
      ...spot,
      held: held || undefined,
      unsure: held === false || read.origin === 'race' || read.origin === 'unrecorded',
    };
  }

  private deedOf(node: FlowNode, most: number): Deed {
    const { trace } = node;
    const thread = node.thread + (this.phase.traces.length > 1 ? trace.block * trace.threads : 0);
    const deed: Deed = {
      node,
      thread,
      level: 0,
      sources: new Map(),
      cut: node.origin === 'unrecorded' && !trace.accessesOnly,
    };
    const reached = new Set(node.kind === 'branch' ? node.operands : inputsOf(node));
    for (const each of reached) {
      if (reached.size > most) return { ...deed, cut: true };
      if (each.kind === 'exchange') deed.exchange ??= each;
      const held = this.heldOf.get(
        each.kind === 'exchange' && each.site.gathers === 'one' ? each.operands[0]! : each,
      );
      const copied =
        !held && each.name && this.hasLanes ? this.heldOf.get(this.copiesBehind(each).at(-1)!) : undefined;
      if (copied?.spot.lane) deed.sources.set(each, { ...copied.spot, held: copied });
      else if (isRead(each)) deed.sources.set(each, this.sourceOf(each));
      else if (held) deed.sources.set(each, { ...held.spot, held, kept: !held.spot.lane });
      else if (each.origin === 'unrecorded') deed.cut = true;
      else if (each.data) for (const input of inputsOf(each)) reached.add(input);
    }
    return deed;
  }

  /** The level after its sources'. A thread that goes on updating its own cell stays at that cell's level. */
  private levelOf({ sources, thread, node, exchange }: Deed, key?: string): number {
    let level = this.rounds.get(exchange?.operands[0])?.level ?? 0;
    for (const { held, key: from } of sources.values()) {
      const goesOn =
        from === key &&
        (node.found !== undefined ||
          (held?.thread === thread && held.takers.length === 0 && held.spot.medium !== 'lanes'));
      if (held && this.own.has(held)) level = Math.max(level, held.level + Number(!goesOn));
    }
    return level;
  }

  private noteReads(deed: Deed, key?: string): void {
    for (const source of deed.sources.values()) {
      this.lastRead.set(source.key, Math.max(deed.level, this.lastRead.get(source.key) ?? 0));
      if (source.key !== key || source.medium === 'lanes') source.held?.takers.push(deed);
    }
  }

  private hold(deed: Deed, spot: Spot, named?: FlowNode): void {
    const { key, medium } = spot;
    const held: Held = { ...deed, spot, named, takers: [] };
    const before = this.latest.get(key);
    const replaces =
      before &&
      this.own.has(before) &&
      medium !== 'global' &&
      ![...deed.sources.values()].some((each) => each.held === before);
    // Two threads that write one cell with nothing between them race, and are drawn side by side.
    const after = replaces
      ? before.level + Number(before.takers.length > 0 || (before.thread === deed.thread && !deed.node.found))
      : 0;
    held.level = Math.min(
      MOST_LEVELS,
      Math.max(this.levelOf(deed, key), after, medium === 'global' ? 0 : (this.lastRead.get(key) ?? 0)),
    );
    this.noteReads(held, key);
    this.latest.set(key, held);
    this.own.add(held);
    this.phase.held.push(held);
    this.heldOf.set(deed.node, held);
    // A register that was copied into a cell holds the same value, and what is made of it later is made of that cell's.
    for (const copy of this.copiesBehind(deed.node))
      if (copy.data || medium === 'lanes') this.heldOf.set(copy, held);
  }

  /** The registers of which a node is a plain copy, nearest first. */
  private copiesBehind(node: FlowNode): FlowNode[] {
    const copies: FlowNode[] = [];
    for (
      let own = node;
      copies.length < MOST_WALKED.comparison && !(copies.length > 0 && this.heldOf.has(own));
    ) {
      const formula = formulaOf(own);
      if (
        formula.kind !== 'node' ||
        formula.node === own ||
        formula.node.kind !== 'set' ||
        !sameBits(formula.node, node)
      )
        break;
      copies.push((own = formula.node));
    }
    return copies;
  }

  private holdLane(deed: Deed, band: number, part: number, named: FlowNode | undefined): void {
    const lane = { band, thread: deed.thread, part };
    this.hasLanes = true;
    this.hold(deed, { medium: 'lanes', key: `lane ${band} ${deed.thread} ${part}`, lane }, named);
  }

  /** A value that goes on from a lane's own stays in its band. Others that are shuffled at one level lie side by side. */
  private holdShuffled(node: FlowNode, named: FlowNode | undefined): void {
    const deed = this.deedOf(node, MOST_WALKED.value);
    const lanes = [...deed.sources.values()].filter(({ lane }) => lane);
    const from =
      (node.kind === 'set' || deed.exchange) &&
      (lanes.find(({ lane }) => lane!.thread === deed.thread) ?? lanes[0]);
    if (from)
      return this.holdLane(
        deed,
        from.lane!.band,
        from.lane!.part,
        /\(\)$/.test(named?.name ?? '()') ? from.held!.named : named,
      );
    const sites = entryOf(this.bands, this.levelOf(deed), () => []);
    if (!sites.includes(node.site)) sites.push(node.site);
    this.holdLane(
      deed,
      sites.indexOf(node.site) % MOST_LANE_BANDS,
      node.kind === 'offer' ? node.offset / node.size : 0,
      named,
    );
  }

  private offer(node: FlowNode): void {
    const copies = this.copiesBehind(node);
    const held = copies.length > 0 ? this.heldOf.get(copies.at(-1)!) : undefined;
    if (held?.spot.lane && this.latest.get(held.spot.key) === held) this.heldOf.set(node, held);
    else
      this.holdShuffled(
        node,
        copies.find(({ name }) => name),
      );
    const { visits, rounds } = entryOf(this.executions, node.site, () => ({
      visits: {} as Record<string, number>,
      rounds: [],
    }));
    const slot = `${node.thread} ${node.offset}`;
    const visit = (visits[slot] = (visits[slot] ?? -1) + 1);
    const offered = this.heldOf.get(node)!;
    const round = (rounds[visit] ??= { level: (rounds[visit - 1]?.level ?? -1) + 1 });
    if (this.own.has(offered)) round.level = Math.max(round.level, offered.level + 1);
    this.rounds.set(node, round);
  }

  private set(node: FlowNode): void {
    const isFresh =
      this.hasLanes && inputsOf(node).some((each) => each.kind === 'exchange' || this.fresh.has(each));
    // A copy counts where it replaces the variable that was shuffled, as in `if (other > v) v = other`.
    const replaces = (): boolean =>
      [...this.deedOf(node, MOST_WALKED.comparison).sources.values()].some(
        ({ held }) => held?.named?.offset === node.offset,
      );
    if (isFresh && node.name && (!isCopy(node) || replaces())) return this.holdShuffled(node, node);
    if (isFresh) this.fresh.add(node);
    if (!this.kept.has(node) || this.heldOf.has(node)) return;
    const deed = this.deedOf(node, MOST_WALKED.value);
    const slots = [...deed.sources].filter(
      ([read, { medium }]) => medium === 'shared' && read.interval === node.interval,
    );
    // A phase of a product of 2 × 2 tiles reads only four slots, of two arrays.
    const arrays = new Set(slots.map(([read]) => read.variable)).size;
    const band =
      slots.length + arrays - 1 > MOST_KEPT
        ? entryOf(this.keptBands, node.offset, () => this.keptBands.size)
        : Infinity;
    if (band < MOST_LANE_BANDS) this.holdLane(deed, band, 0, node);
  }

  private branch(node: FlowNode): void {
    const deed = this.deedOf(node, MOST_WALKED.comparison);
    const [a, b, more] = new Map(
      Array.from(deed.sources.values(), (source) => [source.key, source]),
    ).values();
    if (deed.cut || !a || !b || more || a.medium !== b.medium || a.medium === 'global') return;
    deed.level = Math.min(MOST_LEVELS, this.levelOf(deed));
    this.noteReads(deed);
    this.phase.comparisons.push(deed);
  }

  /** The stores of one statement make one row, though some threads' values were ready sooner than others'. Outputs come last. */
  private alignLastStores(): void {
    const visits = new Map<FlowNode['site'], number[]>();
    const rows = new Map<FlowNode['site'], Held[][]>();
    for (const held of this.phase.held) {
      const {
        node: { site },
        thread,
        spot,
        takers,
      } = held;
      const counts = entryOf(visits, site, () => []);
      const visit = (counts[thread] = (counts[thread] ?? -1) + 1);
      if (!spot.lane && takers.length === 0 && this.latest.get(spot.key) === held)
        (entryOf(rows, site, () => [])[visit] ??= []).push(held);
    }
    for (const row of [...rows.values()].flat()) {
      const level = row.reduce((most, held) => Math.max(most, held.level), 0);
      const staysShown = ({ sources }: Held): boolean =>
        [...sources.values()].every(({ key, held, kept }) => !held || kept || this.latest.get(key) === held);
      for (const held of row.filter(staysShown))
        held.level = held.spot.medium === 'global' ? MOST_LEVELS : level;
    }
  }

  add(phase: Phase): void {
    Object.assign(this, {
      phase,
      own: new Set(),
      lastRead: new Map(),
      rounds: new Map(),
      executions: new Map(),
      bands: new Map(),
    });
    for (const node of phase.nodes) {
      if (isStore(node)) this.hold(this.deedOf(node, MOST_WALKED.value), this.spotOf(node));
      else if (node.kind === 'offer') this.offer(node);
      else if (node.kind === 'set') this.set(node);
      else if (node.kind === 'branch' && node.data) this.branch(node);
    }
    this.alignLastStores();
  }
}

/** Each of `launches` is some blocks of one launch. With several blocks, or launches, barriers are passed over. */
export function phasesOf(launches: BlockTrace[][], only?: Set<FlowNode>): Phase[] {
  const phases: Phase[] = [];
  for (const traces of launches) {
    const first = phases.length;
    const apart = traces.length === 1 && launches.length === 1;
    for (const node of traces.flatMap((trace) => flowOf(trace).nodes)) {
      const interval = apart ? node.interval : 0;
      while (phases.length <= first + interval)
        phases.push({ traces, interval: phases.length - first, nodes: [], held: [], comparisons: [] });
      if (!only || only.has(node)) phases[first + interval]!.nodes.push(node);
    }
  }
  const collapser = new Collapser(phases);
  for (const phase of phases) collapser.add(phase);
  dropIdleLanes(phases);
  return phases;
}
