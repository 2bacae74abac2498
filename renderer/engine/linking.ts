/** A reduction often goes on in later, smaller launches. This traces them, so that its tree can go on to the total. */
import { MOST_BLOCKS, USUAL_WRITES } from '../../core/observe/trace';
import { allAccessesOf } from '../../core/profile/accesses';
import type { BlockTrace, LaunchWrites, RecordedLaunch } from '../../core/profile/block-trace';
import { volume, type Pass } from '../../core/profile/launch';
import type { Profile } from '../../core/profile/profile';
import { worksAlone } from '../../core/profile/stages';
import { launchPositions } from '../../core/program/launches';
import type { LaunchCommand } from '../../core/program/program';
import { PreparedChain } from './chain';
import { record } from './recording';

const MOST_LAUNCHES = 24;

/** A launch of up to this many threads that work alone is recorded whole, and drawn as one row. */
const MOST_THREADS = 2048;

function readsFrom(traces: BlockTrace[], { sites, variables }: LaunchWrites): boolean {
  const written = sites.map(({ variable }) => variables[variable]!.storage!);
  return traces
    .flatMap(allAccessesOf)
    .some(
      ({ site, variable: { storage } }) =>
        site.kind === 'read' &&
        written.some(({ resource, offset }) => resource === storage?.resource && offset === storage.offset),
    );
}

function blocksToRecord({ blocks, threads }: Pass, sample: BlockTrace): number[] {
  const whole =
    worksAlone(sample) && volume(blocks) <= MOST_BLOCKS && volume(blocks) * volume(threads!) <= MOST_THREADS;
  return Array.from({ length: whole ? volume(blocks) : 1 }, (_, block) => block);
}

/** It prepares other chains, and so ends this one. */
export async function withLinkedLaunches(chain: PreparedChain, profile: Profile): Promise<Profile> {
  const { loaded, first, kernels } = chain;
  const { commands, cutAt = Infinity } = loaded.program;
  const positions = launchPositions(loaded.program);
  const last = kernels.length - 1;
  const sample = profile.traces.find(({ pass }) => pass === last);
  const linked: RecordedLaunch[] = [];
  const own = { pass: profile.passes[last]!, writes: profile.writes?.find(({ pass }) => pass === last) };
  for (let launch = first + last + 1; sample && linked.length < MOST_LAUNCHES; launch++) {
    const before = linked.at(-1) ?? own;
    if (!before.writes?.complete) break;
    const [from, position = Infinity] = positions.slice(launch - 1);
    if (
      position >= cutAt ||
      commands.slice(from, position).some(({ kind }) => kind === 'write' || kind === 'copy')
    )
      break;
    const [earlier, { blocks, kernel }] = [
      commands[from!] as LaunchCommand,
      commands[position] as LaunchCommand,
    ];
    const count = 'resource' in blocks ? 0 : volume(blocks);
    if (count === 0 || count > volume(before.pass.blocks) - Number(kernel !== earlier.kernel)) break;
    const next = await PreparedChain.prepare(loaded, { first: launch });
    const pass = next.passes[0]!;
    const { traces, writes } = await record(
      next,
      0,
      { blocks: blocksToRecord(pass, sample), writes: USUAL_WRITES },
      launch - first,
    );
    const shrinks =
      count < volume(before.pass.blocks) ||
      (writes!.complete && writes!.site.length < before.writes.site.length);
    if (!shrinks || !readsFrom(traces, before.writes)) break;
    linked.push({ launch, pass, traces, writes });
  }
  if (linked.length === 0) return profile;
  const blocks = blocksToRecord(profile.passes[last]!, sample!).filter(
    (block) => !profile.traces.some((trace) => trace.pass === last && trace.block === block),
  );
  const more =
    blocks.length > 0
      ? await record(await PreparedChain.prepare(loaded, { first: first + last }), 0, { blocks }, last)
      : undefined;
  return { ...profile, linked, traces: [...profile.traces, ...(more?.traces ?? [])] };
}
