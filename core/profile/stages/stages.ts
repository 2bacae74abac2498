/** A block's stages, and on from its result to the launch's; or the stages by which one element was made. */
import { cached } from '../analysis/cached';
import type { BlockTrace, TracedVariable } from '../block-trace';
import { entryOf } from '../collections';
import { elementName, isOutside, type VariableSlot } from '../elements';
import { ancestryOf } from '../flow/ancestry';
import { flowOf } from '../flow/block-flow';
import { isRead, slotOf, valueText } from '../flow/node';
import { countOf, formatDecimal } from '../format';
import { sameBlock, volume, type BlockRef } from '../launch';
import { shortDecimal } from '../numbers';
import type { Profile } from '../profile';
import { isCuda } from '../request';
import { SLOT_BYTES } from '../sites';
import type { Language } from '../source';
import { hostSentence, stageAcrossBlocks, totalRow } from './across-blocks';
import { lastStores, resultsOf, type BlockResults } from './block-results';
import { wordsFor } from './captions';
import { lostCells, racedCells } from './faulty-cells';
import type { AccessedRow } from './rows';
import type { Stage } from './stage';
import type { BlockEnds } from './shown-values';
import { stepsOf } from './steps';

const VALUES_LISTED = 8;
/** The picture of an explained element has this many of the blocks that made it: the nearest to it. */
const MOST_BLOCKS_EXPLAINED = 8;

export function languageOf({ survey, source }: Profile): Language {
  return survey?.language ?? (source && isCuda(source) ? 'cuda' : 'wgsl');
}

/** The profile with the launches that fold its results as more passes. */
const withLinked = cached((profile: Profile): Profile => {
  const { linked, passes, traces, writes = [] } = profile;
  if (!linked) return profile;
  return {
    ...profile,
    passes: [...passes, ...linked.map(({ pass }) => pass)],
    traces: [...traces, ...linked.flatMap((launch) => launch.traces)],
    writes: [...writes, ...linked.flatMap((launch) => launch.writes ?? [])],
  };
});

export function traceOf(profile: Profile, ref: BlockRef): BlockTrace | undefined {
  const explained = profile.passes[ref.pass] ? (profile.explained?.launches ?? []) : [];
  return [withLinked(profile), ...explained]
    .flatMap(({ traces }) => traces)
    .find((trace) => sameBlock(trace, ref));
}

/** Whether a kernel's threads share nothing within a launch, so that its blocks can be drawn as one. */
export function worksAlone({ sites, variables, accessesOnly }: BlockTrace): boolean {
  return (
    !accessesOnly &&
    variables.every(({ space }) => space === 'storage') &&
    sites.every(({ kind }) => kind !== 'barrier' && kind !== 'warp')
  );
}

function worded(profile: Profile, launches: BlockTrace[][], ends: BlockEnds): Stage[] {
  const steps = stepsOf(launches, { ...ends, limbs: profile.combination?.slots });
  const last = steps.findLastIndex(({ kind }) => kind === 'memory');
  return steps.map((step, index) => ({
    ...step,
    ...wordsFor(step),
    raced: racedCells(
      profile,
      launches.flat().find((trace) => sameBlock(trace, step.block))!,
      step,
    ),
    lost: lostCells(profile, step, index >= last),
  }));
}

/** The slot of an earlier pass's variable that an access touches; none where it is to other memory. */
function slotIn(earlier: TracedVariable, { variable, slot }: VariableSlot): number | undefined {
  if (!earlier.storage || !variable.storage) return variable.name === earlier.name ? slot : undefined;
  if (variable.storage.resource !== earlier.storage.resource) return undefined;
  const byte = variable.storage.offset + slot * SLOT_BYTES[variable.scalar] - earlier.storage.offset;
  const within = Math.floor(byte / SLOT_BYTES[earlier.scalar]);
  return within >= 0 && within < earlier.length ? within : undefined;
}

/** An earlier pass's results as a block's input; nothing where the block reads none of them. */
function inputFrom(results: BlockResults | undefined, trace: BlockTrace): AccessedRow | undefined {
  if (!results?.variable || results.meeting !== 'apart') return undefined;
  const { row, variable, cellAt } = results;
  const cellOf = (read: VariableSlot): number | undefined => {
    const slot = isOutside(read) ? undefined : slotIn(variable, read);
    const cell = slot === undefined ? undefined : cellAt?.(slot);
    return cell !== undefined && cell < row.axis.length ? cell : undefined;
  };
  return flowOf(trace).nodes.some((node) => isRead(node) && cellOf(slotOf(node)) !== undefined)
    ? { row, cellOf }
    : undefined;
}

/** The one value that a last kernel of one block stores. */
function finalTotal(profile: Profile, trace: BlockTrace): AccessedRow | undefined {
  const writes = lastStores(trace);
  const write = writes.at(-1);
  const names = new Set(writes.map((each) => elementName(slotOf(each))));
  if (write?.kind !== 'write' || names.size > 1 || volume(profile.passes[trace.pass]!.blocks) > 1)
    return undefined;
  const { combination } = profile;
  const stored = write.variable.elementSlots === 1 && valueText(write);
  const row =
    combination?.by === 'second-pass'
      ? totalRow(combination.total)
      : stored && totalRow(stored, [...names][0]);
  return row ? { row, cellOf: () => 0 } : undefined;
}

function within(place: string, stage: Stage): Stage {
  return { ...stage, caption: `In ${place}, ${stage.caption[0]!.toLowerCase()}${stage.caption.slice(1)}` };
}

/** The stages of a kernel that takes up an earlier one's results say so. */
function asLaterKernel(stage: Stage): Stage {
  const { block, caption, target } = stage;
  const kernel = block.pass === 1 ? 'the second kernel' : `kernel ${block.pass + 1}`;
  const ending = target.axis.kind === 'total' ? ` The total is ${formatDecimal(target.exact!(0))}.` : '';
  return within(kernel, { ...stage, caption: caption + ending });
}

function endingWith(stages: Stage[], sentence: string): Stage[] {
  return stages.with(-1, { ...stages.at(-1)!, caption: `${stages.at(-1)!.caption} ${sentence}` });
}

/** Where the writes of all blocks were too many to keep, a tree's last stage says why it is the last. */
function withWritesCut({ writes }: Profile, trace: BlockTrace, stages: Stage[]): Stage[] {
  const last = stages.at(-1);
  const cut = writes?.some(({ pass, complete }) => pass === trace.pass && !complete);
  if (!cut || last?.kind !== 'output' || last.target.axis.length > 1 || !hasTree(stages)) return stages;
  return endingWith(stages, 'The blocks made too many writes to follow them further.');
}

function tableSentence({ row: { values }, cells, variable }: BlockResults): string {
  const listed = Array.from(values.subarray(0, VALUES_LISTED), shortDecimal).join(', ');
  const after =
    cells.length > 1
      ? `After the updates of ${cells.length === 2 ? 'both' : `all ${cells.length}`} blocks`
      : 'Then';
  return `${after}, ${variable!.name} holds ${listed}${values.length > VALUES_LISTED ? `, … in ${countOf(values.length, 'element')}` : ''}.`;
}

/** A block's own stages, then those that take its result further: the next kernel's, or the step across blocks. */
function stagesFrom(profile: Profile, trace: BlockTrace, input: AccessedRow | undefined): Stage[] {
  const total = input && finalTotal(profile, trace);
  const results = total ? undefined : resultsOf(profile, trace);
  const stages = worded(profile, [[trace]], { input, output: total ?? results });
  const own = input ? stages.map(asLaterKernel) : stages;
  if (!results || own.length === 0) return withWritesCut(profile, trace, own);
  if (results.meeting === 'table') return endingWith(own, tableSentence(results));
  const next = profile.traces.find((each) => sameBlock(each, { pass: trace.pass + 1, block: 0 }));
  const handedOn = next && inputFrom(results, next);
  if (handedOn) return [...own, ...stagesFrom(profile, next, handedOn)];
  const operator = stages.findLast((stage) =>
    stage.moves.some(({ from, sign }) => sign && from.length > 1),
  )?.operator;
  const across = stageAcrossBlocks(profile, trace, results);
  const onHost = hostSentence(profile, trace.pass, results, operator);
  return across ? [...own, across] : onHost ? endingWith(own, onHost) : own;
}

/** Several launches as one tree, each a row. */
function overLaunches(profile: Profile, launches: BlockTrace[][], ends: BlockEnds): Stage[] {
  return worded(profile, launches, ends).map((stage) => {
    const title = `launch ${(profile.launch ?? 0) + stage.block.pass}`;
    return within(title, { ...stage, target: { ...stage.target, title } });
  });
}

/** All the blocks of the trace's launch and of those linked to it, as far as they were recorded and work alone. */
function wholeLaunches({ passes, traces, linked }: Profile, first: BlockTrace): BlockTrace[][] {
  const launches: BlockTrace[][] = [];
  for (let pass = first.pass; linked && first.block === 0 && pass < passes.length; pass++) {
    const own = traces.filter((trace) => trace.pass === pass).sort((a, b) => a.block - b.block);
    if (own.length < volume(passes[pass]!.blocks) || !own.every(worksAlone)) break;
    launches.push(own);
  }
  return launches;
}

function buildStages(profile: Profile, trace: BlockTrace): Stage[] {
  const launches = wholeLaunches(profile, trace);
  if (launches.length > 1) return overLaunches(profile, launches, {});
  const earlier = profile.traces.find(({ pass }) => pass === trace.pass - 1);
  return stagesFrom(profile, trace, earlier && inputFrom(resultsOf(profile, earlier), trace));
}

const built = cached<Profile, Map<BlockTrace, Stage[]>>(() => new Map());

/** The stages of a block, in order; none where it was not traced. */
export function stagesOf(profile: Profile, ref: BlockRef): Stage[] {
  const trace = traceOf(profile, ref);
  return trace ? entryOf(built(profile), trace, () => buildStages(withLinked(profile), trace)) : [];
}

/** What went into the explained element: each launch a row where its threads work alone, or else block after block. */
export const explainedStages = cached((profile: Profile): Stage[] => {
  const { roots, nodes } = ancestryOf(profile);
  const launches = profile
    .explained!.launches.map(({ traces }) => traces)
    .filter((traces) => traces.length > 0);
  if (roots.length === 0) return [];
  if (launches.flat().length > 1 && launches.flat().every(worksAlone))
    return overLaunches(profile, launches, { only: nodes, left: roots });
  const { trace: last } = roots.at(-1)!;
  const used = new Set(Array.from(nodes, ({ trace }) => trace));
  const blocks = [...launches.flat().filter((trace) => trace !== last && used.has(trace)), last];
  return blocks.slice(-MOST_BLOCKS_EXPLAINED).flatMap((trace) => {
    const stages = worded(profile, [[trace]], { only: nodes, left: roots });
    const title = `${launches.length > 1 ? `launch ${(profile.launch ?? 0) + trace.pass}, ` : ''}block ${trace.block}`;
    return blocks.length > 1 ? stages.map((stage) => ({ ...within(title, stage), part: title })) : stages;
  });
});

/** Whether the block's threads work together, through memory or as the lanes of a warp. */
export function hasTree(stages: Stage[]): boolean {
  return stages.some(({ kind }) => kind === 'memory' || kind === 'lanes');
}

/** The nearest stage that exists: a block may have fewer than the one looked at before. */
export function clampStage(stages: Stage[], stage: number): number {
  return Math.max(0, Math.min(stage, stages.length - 1));
}
