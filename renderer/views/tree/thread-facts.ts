import { formatCount } from '../../../core/profile/format';
import type { BlockRef } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { clampStage, stagesOf, traceOf, type Stage } from '../../../core/profile/stages';
import { bandOf, indexOf, nameOf } from '../../../core/profile/stages/stage';
import { partialOf, pathOf, threadIds, touchedBy } from '../../../core/profile/stages/thread';
import { describeTouched } from '../accesses/pattern';
import { threadEquation } from './arithmetic';
import { formatPlace } from './subject';
import { fullValue } from './values';

export type Fact = [term: string, detail: string];

/** `sums[5] → [1] → [0] → block 3 → total`; nothing where the thread's value spreads to many cells. */
function describePath(stages: Stage[], thread: number): string | undefined {
  const hops = pathOf(stages, thread) ?? [];
  if (hops.length < 2) return undefined;
  const stops = hops.map(({ stage, to }) => ({ axis: stages[stage]!.target.axis, to }));
  const names = stops.flatMap(({ axis, to }, hop) => {
    const before = stops[hop - 1];
    const sameArray = before?.axis === axis && bandOf(axis, before.to) === bandOf(axis, to);
    if (sameArray && before.to === to) return [];
    return sameArray && axis.kind === 'memory' ? `[${indexOf(axis, to)}]` : nameOf(axis, to);
  });
  return names.join(' → ');
}

/** What is known of one thread: its ids always, and the rest where its block was traced. `stage` adds its sum there. */
export function describeThread(profile: Profile, block: BlockRef, thread: number, stage?: number): Fact[] {
  const pass = profile.passes[block.pass];
  if (!pass) return [];
  const { local, global, warp, lane } = threadIds(pass, block, thread);
  const threads = pass.threads ?? [1, 1, 1];
  const shape = [1, threads[1] * pass.blocks[1], threads[2] * pass.blocks[2]] as const;
  const place = threads[1] * threads[2] > 1 ? `local ${formatPlace(local, threads)}, ` : '';
  const trace = traceOf(profile, block);
  const stages = stagesOf(profile, block);
  const partial = partialOf(stages, thread);
  const touched = trace ? touchedBy(trace, thread).map(describeTouched).join('; ') : '';
  const facts: [string, string | undefined][] = [
    [
      `Thread ${formatCount(thread)}`,
      `${place}global ${formatPlace(global, shape)}, warp ${warp}, lane ${lane}`,
    ],
    ['Now', stage === undefined ? undefined : threadEquation(stages, clampStage(stages, stage), thread)],
    [
      stages.some(({ operator }) => operator === '+') ? 'Partial sum' : 'First value',
      partial && fullValue(partial.row, partial.cell),
    ],
    ['Elements', touched && `${touched}${trace?.capped ? ' (as far as recorded)' : ''}`],
    ['Path', describePath(stages, thread)],
  ];
  return facts.filter((fact): fact is Fact => Boolean(fact[1]));
}
