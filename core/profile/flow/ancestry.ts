/**
 * Follows an element of global memory back through the blocks and launches that made it, to what the host put there.
 * It asks for each launch's record as it comes to need it, so the engine records only what the element rests on, and a
 * view plays the same walk back from what was recorded.
 */
import { launchPositions } from '../../program/launches';
import type { BufferRange, Command, LaunchCommand, Program } from '../../program/program';
import type { AskedElement, BlockTrace, ExplainedElement, RecordedLaunch } from '../block-trace';
import { entryOf } from '../collections';
import { numberName } from '../elements';
import type { Profile } from '../profile';
import { SLOT_BYTES, type Site } from '../sites';
import { flowOf } from './block-flow';
import {
  inAtomicOrder,
  inputsOf,
  isRead,
  isStore,
  reachedFrom,
  sameBits,
  slotOf,
  type FlowNode,
  type MemoryNode,
} from './node';

/** Some bytes of a resource. */
export interface WantedBytes {
  resource: number;
  offset: number;
  size: number;
}

/** What a read, or else the element itself, needs the writer of. */
interface Wanted extends WantedBytes {
  read?: MemoryNode;
  value: number;
}

export interface Ancestry {
  /** The writes that left the element. Empty where no kernel wrote it. */
  roots: FlowNode[];
  /** Every node that it came from. */
  nodes: Set<FlowNode>;
  /** The write that a read saw, where that was in another block or an earlier launch. */
  links: Map<FlowNode, FlowNode[]>;
  /** The reads of what came from outside any kernel. */
  inputs: MemoryNode[];
  /** The number in the program of each block's launch. */
  launches: Map<BlockTrace, number>;
  /** Sentences that say why some of it could not be followed. */
  missing: Set<string>;
}

/** Asks for the blocks of a launch that wrote some bytes. The answer is nothing where it wrote none of them. */
export interface Question {
  launch: number;
  wanted: WantedBytes[];
}

const MISSING: Partial<Record<NonNullable<FlowNode['origin']>, string>> = {
  unrecorded: 'Some of it was computed where the record is cut.',
  race: 'Some of it was read in a race, and the record does not settle which write was seen.',
};

const OTHER_BLOCKS = 'Other blocks may have a part in it.';

function bytesOf({ variable, offset, size }: MemoryNode): WantedBytes {
  return { resource: variable.storage!.resource, offset: variable.storage!.offset + offset, size };
}

function overlaps(a: WantedBytes, { resource, offset, byteLength }: BufferRange): boolean {
  return a.resource === resource && a.offset < offset + byteLength && offset < a.offset + a.size;
}

/** Whether a kernel can order one block's accesses after another's. */
export function handsOver({ sites }: Pick<BlockTrace, 'sites'>): boolean {
  const signals = ({ kind, atomic, volatile, operation = '' }: Site): boolean =>
    volatile === true || (atomic === true && (kind === 'read' || operation.includes('exchange')));
  const fences = sites.some(({ kind, orders }) => kind === 'fence' || orders === 'storage');
  return sites.some((site) => signals(site) || (fences && site.atomic === true));
}

/** What the recorded blocks of one launch stored in global memory. */
class LaunchStores {
  private readonly byByte = new Map<string, MemoryNode[]>();
  private readonly ordered = new Map<MemoryNode[], FlowNode[]>();

  constructor(traces: BlockTrace[]) {
    for (const node of traces.flatMap((trace) => flowOf(trace).nodes.filter(isStore))) {
      if (!node.variable.storage) continue;
      for (const key of LaunchStores.keysOf(bytesOf(node))) entryOf(this.byByte, key, () => []).push(node);
    }
  }

  private static keysOf({ resource, offset, size }: WantedBytes): string[] {
    return Array.from(
      { length: Math.ceil(((offset % 4) + size) / 4) },
      (_, word) => `${resource} ${(offset >>> 2) + word}`,
    );
  }

  /** The stores to some bytes: for each distinct element among them, its stores in their order. */
  to(bytes: WantedBytes): FlowNode[][] {
    const elements = new Map<number, MemoryNode[]>();
    for (const key of this.byByte.size > 0 ? LaunchStores.keysOf(bytes) : []) {
      const stores = this.byByte.get(key) ?? [];
      if (stores.every(({ size }) => size >= 4)) {
        if (stores[0]) elements.set(bytesOf(stores[0]).offset, stores);
      } else {
        for (const node of stores.filter((each) =>
          overlaps(bytes, { ...bytesOf(each), byteLength: each.size }),
        ))
          entryOf(elements, bytesOf(node).offset, () => []).push(node);
      }
    }
    return Array.from(elements.values(), (stores) => entryOf(this.ordered, stores, () => inOrder(stores)));
  }
}

/** Each block's are in its own order already. Atomic updates are put in theirs, after any store that cleared the element. */
function inOrder(stores: FlowNode[]): FlowNode[] {
  const updates = stores.filter(({ found }) => found);
  const plain = stores.filter(({ found }) => !found);
  const firstUpdates = new Map(updates.toReversed().map(({ trace, id }) => [trace, id]));
  const isLate = ({ trace, id }: FlowNode): boolean => (firstUpdates.get(trace) ?? id) < id;
  const clears = plain.filter((store) => !isLate(store));
  return [...clears, ...inAtomicOrder(updates, clears.at(-1)), ...plain.filter(isLate)];
}

class Walk {
  readonly ancestry: Ancestry = {
    roots: [],
    nodes: new Set(),
    links: new Map(),
    inputs: [],
    launches: new Map(),
    missing: new Set(),
  };
  wanted: Wanted[] = [];

  private link({ read }: Wanted, writes: FlowNode[]): void {
    if (read) this.ancestry.links.set(read, writes);
    else this.ancestry.roots.push(...writes);
  }

  /** Takes in all that these nodes came from within their launch. What it read from before that is wanted next. */
  private climb(starts: FlowNode[], stores: LaunchStores, places: Map<FlowNode, number>): void {
    const { nodes, missing, links } = this.ancestry;
    const pending = [...starts];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (nodes.has(node)) continue;
      nodes.add(node);
      pending.push(...inputsOf(node));
      if (node.origin && MISSING[node.origin]) missing.add(MISSING[node.origin]!);
      if (node.origin !== 'outside' || !isRead(node)) continue;
      const seen = this.seenWithin(node, stores.to(bytesOf(node))[0] ?? [], places);
      if (seen) {
        links.set(node, [seen]);
        pending.push(seen);
      } else this.wanted.push({ ...bytesOf(node), read: node, value: node.value });
    }
  }

  /** The store of its own launch that a read saw, if it saw one. */
  private seenWithin(
    read: MemoryNode,
    stores: FlowNode[],
    places: Map<FlowNode, number>,
  ): FlowNode | undefined {
    if (stores.length === 0) return undefined;
    if (read.site.kind === 'update') {
      if (!places.has(read)) stores.forEach(({ found }, at) => found && places.set(found, at));
      const before = stores[places.get(read)! - 1];
      if (before && !sameBits(before, read))
        this.ancestry.missing.add('Some atomic updates of it are not in the record.');
      return before;
    }
    const others = stores.filter(({ trace, found, id }) => trace !== read.trace || (found && id < read.id));
    const seen = others.findLast((store) => sameBits(store, read));
    if (seen && (seen.trace === read.trace || handsOver(read.trace))) return seen;
    if (others.some(({ trace, found }) => trace !== read.trace && !found))
      this.ancestry.missing.add(MISSING.race!);
    return undefined;
  }

  launch({ launch, traces, partial }: RecordedLaunch): void {
    const { launches, missing } = this.ancestry;
    const stores = new LaunchStores(traces);
    for (const trace of traces) launches.set(trace, launch);
    const cut = partial || traces.some(({ endsAt }) => endsAt !== undefined);
    if (cut) missing.add(`Launch ${launch} had more work in it than could be recorded.`);
    const starts: FlowNode[] = [];
    this.wanted = this.wanted.filter((wanted) => {
      const elements = stores.to(wanted);
      const agrees = ({ value, size }: FlowNode): boolean =>
        size !== wanted.size || Object.is(value, wanted.value) || wanted.read?.site.copy === true;
      // Of stores that raced, the one that was left; and the last of a run of updates, whose order differs from run to run.
      const writes = elements.map((own) =>
        own.at(-1)!.found ? own.at(-1)! : (own.findLast(agrees) ?? own.at(-1)!),
      );
      if (writes.length === 0) return !cut;
      if (
        writes.some((write, at) => !write.found && elements[at]!.some(({ trace }) => trace !== write.trace))
      )
        missing.add('Several blocks wrote it in a race. This follows the one that was left.');
      this.link(wanted, writes);
      starts.push(...writes);
      return false;
    });
    this.climb(starts, stores, new Map());
  }

  /** A host's write or an allocation ends the way of the bytes that it covers, and a copy moves it. */
  command(command: Exclude<Command, LaunchCommand>): void {
    const to = command.kind === 'allocate' ? command.range : command.kind === 'read' ? undefined : command.to;
    if (!to || !('byteLength' in to)) return;
    this.wanted = this.wanted.flatMap((wanted) => {
      if (!overlaps(wanted, to)) return wanted;
      if (command.kind === 'copy')
        return {
          ...wanted,
          resource: command.from.resource,
          offset: wanted.offset - to.offset + command.from.offset,
        };
      if (command.kind === 'write' && wanted.read) this.ancestry.inputs.push(wanted.read);
      return [];
    });
  }
}

/** What a launch may write. */
function reaches({ allocations, bindings }: LaunchCommand, wanted: WantedBytes[]): boolean {
  const ranges =
    allocations?.map(({ range }) => range) ?? bindings.filter((binding) => binding.kind === 'buffer');
  return ranges.some((range) => wanted.some((each) => overlaps(each, range)));
}

/** `last` is the number of the launch that left the element. */
export function* followBack(
  { commands }: Pick<Program, 'commands'>,
  last: number,
  { resource, numbers, before }: Omit<ExplainedElement, 'launches'>,
): Generator<Question, Ancestry, RecordedLaunch | undefined> {
  const walk = new Walk();
  walk.wanted = numbers.map((number) => ({
    resource,
    offset: number.offset,
    size: SLOT_BYTES[number.type],
    value: number.value,
  }));
  const positions = launchPositions({ commands });
  let launch = before === undefined ? last : Math.min(before, positions.length) - 1;
  const start = before === undefined ? positions[last]! : (positions[before] ?? commands.length) - 1;
  for (let position = start; position >= 0 && walk.wanted.length > 0; position--) {
    const command = commands[position]!;
    if (command.kind !== 'launch') walk.command(command);
    else {
      const recorded = reaches(command, walk.wanted) && (yield { launch, wanted: walk.wanted });
      if (recorded) walk.launch(recorded);
      launch--;
    }
  }
  // What is left was in its buffer from the start.
  for (const { read } of walk.wanted) if (read) walk.ancestry.inputs.push(read);
  return walk.ancestry;
}

const walked = new WeakMap<ExplainedElement, Ancestry>();

/** The same walk, through what was recorded for it. */
export function ancestryOf({ survey, explained, launch = 0, passes }: Profile): Ancestry {
  return entryOf(walked, explained!, () => {
    const walk = followBack(survey!.program!, launch + passes.length - 1, explained!);
    for (let step = walk.next(); ;) {
      if (step.done) return step.value;
      const { launch: asked } = step.value;
      step = walk.next(explained!.launches.find((each) => each.launch === asked));
    }
  });
}

/** What some values came from, as far as their own block's record goes. `launch` is that block's. */
export function ancestryInBlock(roots: FlowNode[], launch: number): Ancestry {
  const { trace } = roots[0]!;
  const nodes = reachedFrom(roots);
  const missing = new Set([...nodes].flatMap(({ origin }) => (origin && MISSING[origin]) ?? []));
  const reads = [...nodes].filter(isRead).filter(({ origin }) => origin === 'outside');
  const shares = reads.length > 0 && (handsOver(trace) || reads.some(({ site }) => site.atomic));
  if (shares) missing.add(OTHER_BLOCKS);
  const inputs = launch === 0 && !shares ? reads : [];
  return { roots, nodes, links: new Map(), inputs, launches: new Map([[trace, launch]]), missing };
}

/** What to explain so that a read can be followed into earlier launches. Nothing where its own launch may have written it. */
export function asFoundBy({ launches, missing }: Ancestry, read: MemoryNode): AskedElement | undefined {
  if (!read.variable.storage || missing.has(OTHER_BLOCKS)) return undefined;
  const { resource, offset } = bytesOf(read);
  const numbers = [{ type: read.type, offset, value: read.value }];
  return { name: numberName(slotOf(read)), resource, numbers, before: launches.get(read.trace) };
}

/** An ancestry with that of one of its reads. */
export function extended(own: Ancestry, read: MemoryNode, earlier: Ancestry): Ancestry {
  const isInput = earlier.roots.length === 0 && earlier.missing.size === 0;
  return {
    roots: own.roots,
    nodes: new Set([...own.nodes, ...earlier.nodes]),
    links: new Map([...own.links, ...earlier.links, [read, earlier.roots]]),
    inputs: [...own.inputs, ...(isInput ? [read] : earlier.inputs)],
    launches: new Map([...own.launches, ...earlier.launches]),
    missing: new Set([...own.missing, ...earlier.missing]),
  };
}
