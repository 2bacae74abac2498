/**
 * Decodes a block's record into its data flow. A variable leads to its thread's last definition of it, a read to the
 * write that it saw, and a shuffle to the lane that it took from. Nothing is fitted to the values: they only confirm a
 * link, and a link that they contradict is not made.
 */
import { cached } from '../analysis/cached';
import { LOCAL, loggedWords, type BlockTrace, type TracedVariable } from '../block-trace';
import { entryOf, grouped } from '../collections';
import { typeAt } from '../elements';
import { numberFromBits } from '../numbers';
import { innerLoops, SLOT_BYTES, type Site, type SlotType, type Term } from '../sites';
import { BlockMemory } from './block-memory';
import { HeldValues } from './held-values';
import { asOffered, joinLanes, withWholeNumbers, type LanePart } from './lanes';
import { loggedNumbers, type LoggedNumber, withHalves } from './logged-numbers';
import { OPERAND, sameBits, type FlowNode, type MemoryNode } from './node';

/** How the source spells each atomic function's operation. The others only store their operand. */
const ATOMIC_OPERATORS: Record<string, string> = {
  ...{ add: '+', sub: '-', min: 'min', max: 'max', and: '&', or: '|', xor: '^' },
  ...{ increment: 'atomicInc', decrement: 'atomicDec' },
};

const NONE: FlowNode[] = [];

export interface BlockFlow {
  trace: BlockTrace;
  /** In the order of the record. */
  nodes: FlowNode[];
  /** The sites in loops whose record was cut short. */
  inCutLoops: Set<Site>;
  /** The results of warp operations that a lane called with a mask that lacks it. */
  unmasked: FlowNode[];
}

interface ThreadState {
  locals: HeldValues;
  /** What each site gave on the thread's latest visit. */
  results: Map<number, FlowNode[]>;
  /** Its variables may have been set where the record is cut. */
  doubtful: boolean;
}

function byteOf({ low, high }: FlowNode, at: number): number {
  return ((at & 4 ? high : low) >>> (8 * (at & 3))) & 0xff;
}

class Decoder {
  readonly nodes: FlowNode[] = [];
  readonly inCutLoops = new Set<Site>();
  readonly unmasked: FlowNode[] = [];
  private readonly memory: BlockMemory;
  private readonly threads: ThreadState[];
  private readonly loops: Map<Site, number>;
  private readonly parts: LanePart[] = [];
  private readonly executions = new Map<string, number>();
  /** The variables that each loop has been seen to write. */
  private readonly written = new Map<number, Set<TracedVariable>>();
  /** The entry in hand: its thread, interval and site, and where its words begin. */
  private thread = 0;
  private interval = 0;
  private site!: Site;
  private at = 0;
  private state!: ThreadState;

  constructor(private readonly trace: BlockTrace) {
    const { sites, threads } = trace;
    const grain = sites.reduce(
      (least, { numbers }) => Math.min(least, ...numbers.map(({ type }) => SLOT_BYTES[type])),
      4,
    );
    this.memory = new BlockMemory(grain, trace.accessesOnly === true);
    this.threads = Array.from({ length: threads }, () => ({
      locals: new HeldValues(grain),
      results: new Map(),
      doubtful: false,
    }));
    this.loops = new Map(innerLoops(sites).map((loop, index) => [sites[index]!, loop]));
  }

  private node(kind: FlowNode['kind'], type: SlotType, word = -1, shift?: number): FlowNode {
    const { trace, thread, interval, site } = this;
    const size = SLOT_BYTES[type];
    const bits = word < 0 ? 0 : trace.log.words[word]!;
    const low = shift === undefined ? bits : (bits >>> shift) & 0xffff;
    const high = word >= 0 && size > 4 ? trace.log.words[word + 1]! : 0;
    const value = word < 0 ? NaN : numberFromBits(type, low, high);
    // prettier-ignore
    const node: FlowNode = {
      id: this.nodes.length, kind, trace, thread, interval, site, type, value, low, high, term: undefined, operands: NONE,
      data: false, origin: undefined, name: undefined, variable: undefined, offset: 0, size, found: undefined,
    };
    this.nodes.push(node);
    return node;
  }

  private unknown(type: SlotType, origin: FlowNode['origin']): FlowNode {
    return Object.assign(this.node('set', type), { origin, data: origin === 'unrecorded' });
  }

  /** The thread's last definition of a number, or else a node for those bytes of the definitions that hold them. */
  private variable(address: number, type: SlotType): FlowNode {
    const { locals, doubtful } = this.state;
    const size = SLOT_BYTES[type];
    const first = locals.at(address);
    if (first?.offset === address && first.size === size && locals.at(address + size - 1) === first)
      return first;
    const held = locals.over(address, size).filter((node) => node !== undefined);
    if (held.length === 0)
      return Object.assign(this.unknown(type, doubtful ? 'unrecorded' : 'unset'), { offset: address });
    const node = this.node('set', type);
    for (let at = 0; at < size; at++) {
      const from = locals.at(address + at);
      const bits = from ? byteOf(from, address + at - from.offset) << (8 * (at & 3)) : 0;
      if (at < 4) node.low = (node.low | bits) >>> 0;
      else node.high = (node.high | bits) >>> 0;
    }
    const known = held.every(({ origin, value }) => !origin || !Number.isNaN(value));
    return Object.assign(node, {
      value: known ? numberFromBits(type, node.low, node.high) : NaN,
      operands: held,
      data: held.some(({ data }) => data),
    });
  }

  private result(site: number, part: number): FlowNode {
    return this.state.results.get(site)?.[part] ?? this.unknown('u32', 'unrecorded');
  }

  private gather(term: Term, into: FlowNode[]): FlowNode[] {
    if (term.kind === 'variable') into.push(this.variable(term.address, term.type));
    else if (term.kind === 'result') into.push(this.result(term.site, term.part));
    else if (term.kind === 'operation') for (const operand of term.operands) this.gather(operand, into);
    else if (term.kind === 'choice') {
      const branch = this.result(term.site, term.part);
      into.push(branch);
      this.gather(term.operands[Number(branch.low !== 0)]!, into);
    }
    return into;
  }

  private numbers(variable?: TracedVariable, offset = 0): LoggedNumber[] {
    return loggedNumbers(this.site, this.at, variable, offset);
  }

  /** A node for each number of the entry, computed as its site's terms say. A value with no numbers gets one node. */
  private computed(kind: FlowNode['kind'], variable?: TracedVariable, offset = 0): FlowNode[] {
    const { terms, byteLength = 4 } = this.site;
    const moved = (within: number): SlotType | undefined =>
      terms?.[0]?.kind === 'bytes' ? this.copied(terms[0].site, within, 2)[0]?.type : undefined;
    const numbers: LoggedNumber[] =
      this.site.numbers.length > 0
        ? withHalves(this.site, this.numbers(variable, offset), moved)
        : [{ type: 'u32', offset: 0, word: -1 }];
    return numbers.map((number, at) => {
      const term =
        number.word < 0 && terms?.[0]?.kind !== 'constant' ? undefined : (terms?.[at] ?? terms?.[0]);
      const operands =
        term?.kind === 'bytes'
          ? this.copied(term.site, number.offset, SLOT_BYTES[number.type])
          : term
            ? this.gather(term, [])
            : NONE;
      const node = this.node(kind, number.type, number.word, number.shift);
      node.term = term?.kind === 'bytes' ? undefined : term;
      node.operands = operands;
      node.origin = term ? undefined : 'unrecorded';
      node.data = !term || operands.some((each) => each.data && each.kind !== 'branch');
      node.variable = variable;
      node.offset = offset + number.offset;
      if (number.word < 0) node.size = byteLength;
      if (kind === 'set' && this.site.name) node.name = this.site.name + (number.part ?? '');
      return node;
    });
  }

  /** What a site read at these bytes of its access. */
  private copied(site: number, offset: number, size: number): FlowNode[] {
    let end = 0;
    const read = this.state.results.get(site) ?? [this.unknown('u32', 'unrecorded')];
    return read.filter((node) => (end += node.size) > offset && end - node.size < offset + size);
  }

  private get(address: number | undefined): FlowNode[] {
    if (this.site.terms) return this.computed('set');
    const held = (offset: number): SlotType | undefined => this.state.locals.at(address! + offset)?.type;
    const numbers = withHalves(this.site, this.numbers(), held);
    return numbers.map(({ type, offset, word, shift }) => {
      const definition = address === undefined ? undefined : this.variable(address + offset, type);
      const read =
        definition && !Number.isNaN(definition.value) ? definition : this.node('set', type, word, shift);
      if (read === definition) return read;
      const origin = definition ? undefined : this.site.indexed ? 'stray' : 'unrecorded';
      return Object.assign(read, {
        operands: definition ? [definition] : NONE,
        origin,
        data: definition?.data ?? true,
      });
    });
  }

  private read(variable: TracedVariable | undefined, offset: number): FlowNode[] {
    return this.numbers(variable, offset).map((number) => {
      const node = this.node(variable ? 'read' : 'set', number.type, number.word, number.shift);
      node.data = true;
      node.variable = variable;
      node.offset = offset + number.offset;
      if (variable) this.memory.read(node as MemoryNode);
      else node.origin = 'stray';
      return node;
    });
  }

  private store(node: FlowNode): void {
    if (!node.variable) return;
    this.memory.write(node as MemoryNode);
    entryOf(this.written, this.loops.get(node.site)!, () => new Set()).add(node.variable);
  }

  /** The update's own entry left its operand, with the place of the element. */
  private update(): FlowNode[] {
    const of = this.trace.sites[this.site.of!]!;
    const operand = this.result(this.site.of!, 0);
    const { variable, offset } = operand;
    const [before, after, done] = this.numbers();
    const type = variable ? typeAt(variable, offset, before!.type) : before!.type;
    const place = { variable, offset, site: of, data: true };
    const found = Object.assign(this.node(variable ? 'read' : 'set', type, before!.word), place);
    const update = Object.assign(this.node(variable ? 'update' : 'set', type, after!.word), place, { found });
    const operator = ATOMIC_OPERATORS[of.operation!];
    operand.variable = undefined;
    update.operands = operator
      ? [found, operand]
      : of.operation === 'compare-exchange' && sameBits(found, update)
        ? [found]
        : [operand];
    update.term = operator ? { kind: 'operation', operator, type, operands: [OPERAND, OPERAND] } : undefined;
    this.store(update);
    return done
      ? [
          found,
          update,
          Object.assign(this.node('set', done.type, done.word), {
            term: { kind: 'given', name: 'exchanged' },
          }),
        ]
      : [found];
  }

  private exchange(index: number): FlowNode[] {
    const { site, thread, state } = this;
    const [first, mask, source] = this.trace.log.words.subarray(this.at, this.at + 3);
    const results = this.numbers().map(({ type, word }) =>
      Object.assign(this.node('exchange', type, word), { data: true }),
    );
    const lacks = (lane: number): boolean => site.masked === true && ((mask! >>> (lane - first!)) & 1) === 0;
    if (lacks(thread)) this.unmasked.push(results[0]!);
    const group = `${index} ${first} ${mask}`;
    const count = this.executions.get(`${group} ${thread}`) ?? 0;
    this.executions.set(`${group} ${thread}`, count + 1);
    this.parts.push({
      offers: state.results.get(site.of!) ?? NONE,
      results,
      key: `${this.interval} ${group} ${count}`,
      source: source!,
      readsOutsideMask: site.gathers === 'one' && lacks(source!),
    });
    return results;
  }

  /** The rest of a loop was left out, so whatever it sets is no longer known. */
  private gap(loop: number): void {
    const { state, loops, interval } = this;
    const within = this.trace.sites.filter((site) => loops.get(site) === loop);
    const sets = within.filter(({ kind }) => kind === 'set');
    const covers = ({ address = 0, indexed, byteLength }: Site, node: FlowNode): boolean =>
      node.offset < address + (indexed?.byteLength ?? byteLength!) && address < node.offset + node.size;
    state.locals.drop((node) => loops.get(node.site) === loop || sets.some((site) => covers(site, node)));
    state.doubtful = true;
    const stored = within.flatMap(({ kind, variable = -1 }) =>
      kind === 'write' || kind === 'update' ? (this.trace.variables[variable] ?? []) : [],
    );
    const isStale = (node: FlowNode): boolean =>
      loops.get(node.site) === loop || node.interval < interval || node.thread === this.thread;
    for (const variable of new Set([...stored, ...(this.written.get(loop) ?? [])]))
      this.memory.doubt(variable, isStale);
    for (const site of within) this.inCutLoops.add(site);
  }

  private use(kind: 'index' | 'output', terms: Term[] = []): FlowNode[] {
    const operands: FlowNode[] = [];
    for (const term of terms) this.gather(term, operands);
    if (operands.some(({ data, origin }) => data || origin))
      Object.assign(this.node(kind, 'u32'), { operands, data: true });
    return NONE;
  }

  private entry(index: number, number: number, offset: number): FlowNode[] {
    const { site, state } = this;
    const variable = this.trace.variables[number];
    const address = number === LOCAL ? offset : site.indexed ? undefined : site.address;
    if (site.indices && !site.continues) this.use('index', site.indices);
    switch (site.kind) {
      case 'read':
      case 'get':
        return site.kind === 'get' || number === LOCAL ? this.get(address) : this.read(variable, offset);
      case 'write':
      case 'set': {
        const nodes = this.computed(variable ? 'write' : 'set', variable, variable ? offset : address);
        for (const node of nodes) {
          if (variable) this.store(node);
          else if (address !== undefined) state.locals.put(node.offset, node.size, node);
        }
        return nodes;
      }
      case 'update': {
        const [operand] = this.computed('set', variable, offset) as [FlowNode];
        // Any further number is only for the checks.
        this.nodes.length = operand.id + 1;
        // An older file has no outcomes, so what an update found and left is not known.
        if (this.trace.accessesOnly && variable) {
          const [found, update] = (['read', 'update'] as const).map((kind) =>
            Object.assign(this.node(kind, operand.type), { variable, offset, data: true }),
          );
          this.store(Object.assign(update!, { found, origin: 'unrecorded' }));
        }
        return [operand];
      }
      case 'outcome':
        return site.gathers ? this.exchange(index) : this.update();
      case 'warp':
        return site.gathers ? this.computed('offer').map(asOffered) : NONE;
      case 'branch':
        return this.computed('branch');
      case 'index':
      case 'output':
        return this.use(site.kind, site.terms);
      default:
        this.gap(index);
        return NONE;
    }
  }

  run(): void {
    const { log, sites } = this.trace;
    const lengths = sites.map(loggedWords);
    for (let entry = 0; entry < log.site.length; this.at += lengths[log.site[entry++]!]!) {
      if (log.interval[entry] !== this.interval) this.memory.endInterval();
      const index = log.site[entry]!;
      this.thread = log.thread[entry]!;
      this.interval = log.interval[entry]!;
      this.site = sites[index]!;
      this.state = this.threads[this.thread]!;
      const nodes = this.entry(index, log.variable[entry]!, log.offset[entry]!);
      this.state.results.set(index, nodes);
    }
    this.memory.endInterval();
    for (const parts of grouped(withWholeNumbers(this.parts), ({ key }) => key))
      joinLanes(parts, this.inCutLoops.size > 0 || this.trace.accessesOnly === true);
  }
}

export const flowOf = cached((trace: BlockTrace): BlockFlow => {
  const decoder = new Decoder(trace);
  decoder.run();
  const { nodes, inCutLoops, unmasked } = decoder;
  return { trace, nodes, inCutLoops, unmasked };
});
