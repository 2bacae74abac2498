/** The traced run: every step of some chosen blocks, and their workgroup memory after each barrier. */
import { USUAL_WRITES } from '../../core/observe/trace';
import type { BlockTrace, LaunchWrites } from '../../core/profile/block-trace';
import { badInput } from '../../core/profile/errors';
import { countOf } from '../../core/profile/format';
import { sameBlock, volume, type BlockRef, type Pass } from '../../core/profile/launch';
import type { Profile } from '../../core/profile/profile';
import type { Measure } from '../../core/profile/request';
import type { Plan } from '../../core/program/plan';
import { collectBlockShares } from './block-shares';
import type { PreparedChain } from './chain';
import { optional } from './job';
import type { OutputCheck } from './outputs';
import { record } from './recording';

/** The first block of this many passes is traced unasked. */
const TRACED_PASSES = 4;

export function checkBlock(passes: Pick<Pass, 'blocks'>[], { pass, block }: BlockRef): void {
  const count = passes[pass] ? volume(passes[pass].blocks) : 0;
  if (!Number.isInteger(block) || block < 0 || block >= count) {
    throw badInput(`There is no block ${block}: the launch has ${countOf(count, 'block')}, numbered from 0.`);
  }
}

export function checkThread(
  passes: Pick<Pass, 'blocks' | 'threads'>[],
  ref: NonNullable<Measure['thread']>,
): void {
  checkBlock(passes, ref);
  const count = volume(passes[ref.pass]!.threads!);
  if (ref.thread >= count)
    throw badInput(
      `There is no thread ${ref.thread}: a block has ${countOf(count, 'thread')}, numbered from 0.`,
    );
}

/** Traces the first block of each pass, and the chosen one. */
export async function tracedRun(
  chain: PreparedChain,
  plan: Plan,
  profile: Profile,
  checkOutputs: OutputCheck,
  { stages: chosen, thread }: Measure,
): Promise<Profile> {
  const refs = chain.kernels.slice(0, TRACED_PASSES).map((_, pass) => ({ pass, block: 0 }));
  if (chosen && !refs.some((ref) => sameBlock(ref, chosen))) refs.push(chosen);
  if (thread && !refs.some((ref) => sameBlock(ref, thread)))
    refs.push({ pass: thread.pass, block: thread.block });
  const notes = [...profile.notes];
  const traces: BlockTrace[] = [];
  const writes: LaunchWrites[] = [];
  for (const ref of refs) {
    const withWrites = !writes.some(({ pass }) => pass === ref.pass);
    const recorded = await optional('The stages could not be recorded.', notes, () =>
      record(chain, ref.pass, {
        blocks: [ref.block],
        writes: withWrites ? USUAL_WRITES : 0,
        focus: thread && sameBlock(ref, thread) ? thread.thread : undefined,
      }),
    );
    if (!recorded) continue;
    traces.push(...recorded.traces);
    if (recorded.writes) writes.push(recorded.writes);
    if (!notes.some(({ id }) => id === 'output-differs')) notes.push(...(await checkOutputs('traced')));
  }
  const partials = await optional("The blocks' sums could not be collected.", notes, () =>
    collectBlockShares(chain, plan.accumulator, profile.timing!.kernelNs.median),
  );
  const combination =
    partials && profile.combination ? { ...profile.combination, partials } : profile.combination;
  return { ...profile, traces, writes, combination, notes };
}
