/**
 * Where the blocks of a pass leave their results, and how those meet. It is read from the recorded writes of every
 * block. A built-in kernel also reads back its partial results and its total, which may be wider than any one write;
 * those are used only where the recorded writes are of the kind that it expects.
 */
import { cached } from '../analysis/cached';
import type { BlockTrace, LaunchWrites, TracedVariable } from '../block-trace';
import { volume } from '../launch';
import type { Combination, Profile } from '../profile';
import type { Access } from '../accesses';
import { entryOf, grouped } from '../collections';
import { elementName, elementOf, isOutside, type VariableSlot } from '../elements';
import { flowOf } from '../flow/block-flow';
import { isRead, isStore, reachedFrom, slotOf, type MemoryNode } from '../flow/node';
import { shortDecimal } from '../numbers';
import { blankRow, ElementCells, simpleAxis, type AccessedRow } from './rows';
import type { CellRow } from './stage';

/** The results of a pass's blocks, or of its threads. `cellOf` takes a write of the traced block. */
export interface BlockResults extends AccessedRow {
  /** They meet in one element, by atomic updates or by stores, which may have read it first; or each has its own; or
   * all update the elements of a `table`, such as a histogram, whose row then shows what those were left with. */
  meeting: 'atomic' | 'store' | 'read-and-store' | 'apart' | 'table';
  variable?: TracedVariable;
  /** The element in which they meet, as the user would write it. */
  name?: string;
  /** Of the atomic updates. */
  operation?: string;
  /** The cells that gave a result, and how many threads wrote those. */
  cells: number[];
  threads: number;
  /** What the meeting left, or what a built-in kernel's later step makes of the results. As decimal text. */
  total?: string;
  /** Of results that lie apart: the cell of the one at a slot of `variable`. */
  cellAt?(slot: number): number | undefined;
}

interface LoggedWrite extends Pick<Access, 'thread' | 'site' | 'variable' | 'slot' | 'value'> {
  block: number;
  after: number;
}

/** A pass whose blocks meet in more elements than this fills a table, such as a histogram, and has no one total. */
const MOST_TOTALS = 4;
/** Each block gets a cell, whether or not it wrote. */
const MOST_BLOCKS = 2 ** 20;

const writesOf = cached((log: LaunchWrites): LoggedWrite[] =>
  Array.from(log.block, (block, entry) => {
    const site = log.sites[log.site[entry]!]!;
    const [thread, slot] = [log.thread[entry]!, log.index[entry]! | 0];
    const [value, after] = [log.value[entry]!, log.after[entry]!];
    return { block, thread, site, variable: log.variables[site.variable]!, slot, value, after };
  }).filter((write) => !isOutside(write)),
);

/** The writes to each slot that more than one thread wrote, or any thread updated; the busiest first. */
function meetingsOf(writes: LoggedWrite[]): LoggedWrite[][] {
  const shared = ([first, ...rest]: LoggedWrite[]): boolean =>
    first!.site.kind === 'update' ||
    rest.some(({ block, thread }) => block !== first!.block || thread !== first!.thread);
  return grouped(writes, ({ site, slot }) => `${site.variable} ${slot}`)
    .filter(shared)
    .sort((a, b) => b.length - a.length);
}

/** The traced block's writes to storage after its last barrier. */
export const lastStores = cached((trace: BlockTrace): MemoryNode[] => {
  const stores = flowOf(trace)
    .nodes.filter(isStore)
    .filter(({ variable }) => variable.space === 'storage');
  return stores.filter(
    ({ interval }) =>
      interval === stores.at(-1)!.interval &&
      interval >= trace.snapshots.length - Number(stores.at(-1)!.data),
  );
});

/** What some atomic operations, or the operators of the same names, make of values. */
export const JOINS: Record<string, { operator: string; join(a: number, b: number): number }> = {
  add: { operator: '+', join: (a, b) => a + b },
  max: { operator: 'max', join: (a, b) => Math.max(a, b) },
  min: { operator: 'min', join: (a, b) => Math.min(a, b) },
};

const isAddition = ({ kind, operation = 'add' }: { kind: string; operation?: string }): boolean =>
  kind === 'update' && operation === 'add';

function declaredResults(profile: Profile, trace: BlockTrace, combination: Combination): BlockResults {
  const { by, per, partials, total } = combination;
  const count = partials.length || volume(profile.passes[0]!.blocks) * (per === 'thread' ? trace.threads : 1);
  const axis = simpleAxis('partials', per, count);
  const variable = lastStores(trace).at(-1)?.variable;
  const cellOf = (write: VariableSlot): number => (by === 'atomic' ? trace.block : elementOf(write));
  return {
    meeting: by === 'atomic' ? 'atomic' : 'apart',
    row: partials.length > 0 ? { axis, values: partials } : blankRow(axis),
    cellOf: (write) => (isOutside(write) || cellOf(write) >= count ? undefined : cellOf(write)),
    cellAt: (slot) => elementOf({ slot, variable: variable! }),
    variable,
    operation: 'add',
    cells: Array.from({ length: count }, (_, cell) => cell),
    threads: count,
    total,
  };
}

/** Whether the recorded writes are of the kind that a built-in kernel expects. An edited copy's need not be. */
function bearsOut({ by }: Combination, trace: BlockTrace, logged: LoggedWrite[]): boolean {
  const writes = logged.length > 0 ? logged : lastStores(trace);
  if (by === 'atomic') return writes.every(({ site }) => isAddition(site));
  return (
    writes.length > 0 && writes.every(({ site }) => site.kind === 'write') && meetingsOf(logged).length === 0
  );
}

function blockRow(profile: Profile, pass: number): CellRow {
  return blankRow(simpleAxis('partials', 'block', volume(profile.passes[pass]!.blocks)));
}

/** Blocks that all write one element. A block's result is all that it gave to an atomic, or the last that it stored. */
function meetingResults(row: CellRow, trace: BlockTrace, writes: LoggedWrite[]): BlockResults {
  const [first] = writes as [LoggedWrite];
  const { operation } = first.site;
  const updates =
    writes.every(({ site }) => site.kind === 'update' && site.operation === operation) &&
    operation !== 'exchange';
  const operator = updates ? JOINS[operation === 'sub' ? 'add' : (operation ?? 'add')] : undefined;
  const blocks = grouped(writes, ({ block }) => block);
  for (const own of blocks) {
    const values = own.map(({ value }) => value);
    const stored = values.includes(first.after) && !updates ? first.after : values.at(-1)!;
    row.values[own[0]!.block] = operator
      ? values.reduce(operator.join)
      : updates && values.length > 1
        ? NaN
        : stored;
  }
  const isThere = ({ variable, slot }: VariableSlot): boolean =>
    variable.name === first.variable.name && slot === first.slot;
  const readsFirst = [...reachedFrom(lastStores(trace).filter((write) => isThere(slotOf(write))))].some(
    (node) => isRead(node) && isThere(slotOf(node)),
  );
  const part =
    first.variable.elementSlots > 1
      ? `${elementName(first)}, part ${first.slot % first.variable.elementSlots}`
      : elementName(first);
  return {
    meeting: updates ? 'atomic' : readsFirst ? 'read-and-store' : 'store',
    row,
    cellOf: (write) => (isThere(write) ? trace.block : undefined),
    variable: first.variable,
    name: first.slot === 0 && first.variable.shape.length === 0 ? first.variable.name : part,
    operation,
    cells: blocks.map(([own]) => own!.block).sort((a, b) => a - b),
    threads: grouped(writes, ({ block, thread }) => `${block} ${thread}`).length,
    total: shortDecimal(first.after),
  };
}

/** Blocks that each write one element of their own, in a buffer to which the traced block stores something that it read. */
function separateResults(row: CellRow, trace: BlockTrace, writes: LoggedWrite[]): BlockResults | undefined {
  const stores = lastStores(trace);
  const computed = stores.filter(({ data }) => data);
  for (const variable of new Set((computed.length > 0 ? computed : stores).map((write) => write.variable))) {
    const own = writes.filter((write) => write.variable.name === variable.name);
    const blocks = grouped(own, ({ block }) => block);
    if (blocks.length < 2 || blocks.some((each) => new Set(each.map(elementOf)).size > 1)) continue;
    for (const { block, after } of own) row.values[block] = variable.elementSlots > 1 ? NaN : after;
    const owners = new Map(own.map((write) => [elementOf(write), write.block]));
    return {
      meeting: 'apart',
      row,
      cellOf: (write) => (write.variable === variable && !isOutside(write) ? trace.block : undefined),
      cellAt: (slot) => owners.get(elementOf({ slot, variable })),
      variable,
      cells: [...owners.values()].sort((a, b) => a - b),
      threads: blocks.length,
    };
  }
  return undefined;
}

/** `updated` has one write to each element of the table. */
function tableResults(
  trace: BlockTrace,
  updated: LoggedWrite[],
  writes: LoggedWrite[],
): BlockResults | undefined {
  const { variable } = updated[0]!;
  const table = ElementCells.of('buffers', updated);
  for (const write of updated) table.putSlot(write, write.after);
  const cells = [...new Set(writes.flatMap((write) => (write.variable === variable ? write.block : [])))];
  const results = { row: table.row, cellOf: table.cellOf, variable, cells, threads: cells.length };
  return lastStores(trace).some((write) => table.cellOf(slotOf(write)) !== undefined)
    ? { ...results, meeting: 'table' }
    : undefined;
}

function findResults(profile: Profile, trace: BlockTrace): BlockResults | undefined {
  const { combination } = profile;
  const log = profile.writes?.find(({ pass }) => pass === trace.pass);
  const writes = log ? writesOf(log) : [];
  if (combination && trace.pass === 0 && bearsOut(combination, trace, writes))
    return declaredResults(profile, trace, combination);
  if (writes.length === 0 || volume(profile.passes[trace.pass]!.blocks) > MOST_BLOCKS) return undefined;

  // One block's threads may take turns at an element, with barriers between, as in a fold in global memory.
  const takeTurns = (own: LoggedWrite[]): boolean =>
    trace.snapshots.length > 0 &&
    own.every(({ block, site }) => block === own[0]!.block && site.kind === 'write');
  const meetings = meetingsOf(writes).filter((own) => !takeTurns(own));
  const updated = meetings.flatMap(([first]) =>
    first!.site.kind === 'update' && first!.variable === meetings[0]![0]!.variable ? first! : [],
  );
  if (new Set(updated.map(elementOf)).size > 1) return tableResults(trace, updated, writes);
  if (meetings.length > MOST_TOTALS) return undefined;
  const row = blockRow(profile, trace.pass);
  return meetings[0] ? meetingResults(row, trace, meetings[0]) : separateResults(row, trace, writes);
}

const found = cached<Profile, Map<BlockTrace, BlockResults | null>>(() => new Map());

/** Nothing where the blocks of the trace's pass do not each give one result, or their writes were not recorded. */
export function resultsOf(profile: Profile, trace: BlockTrace): BlockResults | undefined {
  return entryOf(found(profile), trace, () => findResults(profile, trace) ?? null) ?? undefined;
}

/** The partial result of each block of the first pass: its own, or the sum of its threads'. Empty where there are none. */
export const blockPartials = cached((profile: Profile): Float64Array => {
  const { combination, passes, traces } = profile;
  const trace = traces.find(({ pass }) => pass === 0);
  const results = trace && resultsOf(profile, trace);
  const row =
    results?.meeting === 'read-and-store' || results?.meeting === 'table' ? undefined : results?.row;
  const partials = (trace ? row?.values : combination?.partials) ?? new Float64Array();
  if (partials.every(Number.isNaN)) return new Float64Array();
  if ((row?.axis.bands[0]!.name ?? combination?.per) === 'block') return partials;
  const threads = volume(passes[0]?.threads ?? [1, 1, 1]);
  const sums = new Float64Array(Math.ceil(partials.length / threads));
  partials.forEach((partial, thread) => (sums[Math.floor(thread / threads)]! += partial));
  return sums;
});
