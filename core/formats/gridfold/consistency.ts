/** What views take for granted of a document: columns of one length, and every index within what it indexes. */
import { volume, type BlockRef, type Pass } from '../../profile/launch';
import type { Profile } from '../../profile/profile';
import type { Study } from '../../profile/study';
import type { Phases, Timeline } from '../../profile/timeline';
import type { BlockTrace, Snapshot } from '../../profile/block-trace';
import { launchesOf } from '../../profile/survey';
import { LIMITS } from '../limits';
import { insist } from '../validation';

/** A view draws a cell for each partial result. */
const MOST_PARTIALS = 2 ** 27;

function sameLength(...columns: (ArrayLike<unknown> | undefined)[]): boolean {
  return columns.every((column) => column === undefined || column.length === columns[0]!.length);
}

function allBelow(column: Uint32Array, limit: number): boolean {
  return column.every((value) => value < limit);
}

function inLaunch(passes: Pass[], { pass, block }: BlockRef): boolean {
  return pass < passes.length && block < volume(passes[pass]!.blocks);
}

function checkPhases({ names, bar, name, start, end }: Phases, bars: number): void {
  insist(sameLength(bar, name, start, end), "the phases' columns differ in length");
  insist(allBelow(bar, bars) && allBelow(name, names.length), 'a phase has no bar or no name');
  insist(
    start.every((time, at) => time <= end[at]!),
    'a phase ends before it starts',
  );
}

function checkTimeline({ pass, block, start, end, sm, phases, stages }: Timeline, passes: Pass[]): void {
  insist(sameLength(pass, block, start, end, sm), "the timeline's columns differ in length");
  insist(pass.length > 0 && pass.length <= LIMITS.bars, 'the timeline has no bars, or too many');
  insist(
    start.every((time, bar) => time <= end[bar]!),
    'a block ends before it starts',
  );
  insist(
    block.every((id, bar) => inLaunch(passes, { pass: pass[bar]!, block: id })),
    'a bar is outside its launch',
  );
  insist(
    block.every((id, bar) => bar === 0 || (pass[bar]! - pass[bar - 1]! || id - block[bar - 1]!) > 0),
    'the bars are out of order',
  );
  insist(!sm || allBelow(sm, LIMITS.multiprocessorId + 1), 'a multiprocessor id is too large');
  insist(
    !stages || (stages.length === phases?.names.length && phases.bar.length > 0),
    'the stages are not those of the bars',
  );
  if (phases) checkPhases(phases, pass.length);
}

function checkTrace(trace: BlockTrace, pass: Pass | undefined): void {
  const { threads, variables, sites, log, snapshots, final } = trace;
  insist(!!pass && trace.block < volume(pass.blocks), 'a traced block is outside its launch');
  insist(
    volume(pass!.threads ?? [threads, 1, 1]) === threads,
    'a traced block differs from its launch in threads',
  );
  insist(
    sites.every(
      ({ loop = -1, of, kind, gathers, numbers }, at) =>
        loop < at && (kind !== 'outcome' || (of! < at && (!!gathers || numbers.length !== 1))),
    ),
    'a site lies in a later loop, or is the outcome of nothing',
  );
  insist(
    variables.every(
      ({ length, shape, space }) => space === 'storage' || shape.reduce((a, b) => a * b, 1) <= length,
    ),
    "a variable's shape passes its length",
  );

  const complete = ({ memory }: Snapshot): boolean =>
    sameLength(variables, memory) &&
    variables.every(({ space, length }, at) => memory[at]!.length === (space === 'workgroup' ? length : 0));
  insist([...snapshots, final].every(complete), 'a stage does not hold its variables');

  const { thread, interval, site, variable } = log;
  insist(sameLength(thread, interval, site, variable), "the log's columns differ in length");
  insist(allBelow(thread, threads), 'a step has no thread');
  insist(
    interval.every((each, at) => each >= (interval[at - 1] ?? 0)),
    "the log's intervals are out of order",
  );
}

export function checkProfile(profile: Profile): void {
  const { survey, launch, passes, timeline, timing, traces, combination, buffers, textures = [] } = profile;
  insist(passes.length > 0 || (!!survey && !timing && !combination), 'it has no launch');
  insist(
    !survey || launch === undefined || launch < Math.max(1, launchesOf(survey).length),
    'the profiled launch is not in its program',
  );
  insist(
    textures.every(({ width, height, pixels }) => pixels.length === 4 * width * height),
    "a texture's picture differs from its size",
  );
  if (timeline) checkTimeline(timeline, passes);
  for (const trace of traces) checkTrace(trace, passes[trace.pass]);
  const later = [...(profile.linked ?? []), ...(profile.explained?.launches ?? [])];
  for (const { pass, traces: own } of later) for (const trace of own) checkTrace(trace, pass);
  insist(
    (profile.linked ?? []).every(({ traces: own }, at) =>
      own.every(({ pass }) => pass === passes.length + at),
    ),
    'a later launch is out of order',
  );
  insist(!profile.explained || !!survey?.program, 'an explained element has no program');
  insist(!timing || timing.samplesNs.length > 0, 'the timing has no samples');
  insist(
    !buffers || buffers.every(({ values, length }) => values.length <= length),
    'a buffer passes its length',
  );
  if (!combination) return;
  const { blocks, threads = [1, 1, 1] } = passes[0]!;
  const partials = volume(blocks) * (combination.per === 'thread' ? volume(threads) : 1);
  insist(partials <= MOST_PARTIALS, 'it has too many partial results');
}

export function checkStudy({ axes, points }: Study): void {
  insist(new Set(axes.map(({ name }) => name)).size === axes.length, 'an axis is repeated');
  for (const { at, profile } of points) {
    insist(sameLength(axes, at), 'a point does not have a value for each axis');
    if (profile) checkProfile(profile);
  }
}
