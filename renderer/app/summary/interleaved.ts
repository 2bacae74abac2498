import { interleave } from '../../../core/profile/analysis';
import type { Profile, Timing } from '../../../core/profile/profile';
import { retimingOf } from '../../../core/profile/replay';
import type { Engine } from '../../engine/engine';
import type { HistoryEntry } from '../state/history.svelte';
import type { Jobs } from '../state/jobs.svelte';

/** Whether both were timed on this engine, and can be again. */
export function canInterleave(entries: HistoryEntry[], engine: Engine): boolean {
  return entries.every(
    (entry) => entry.runOn(engine) && entry.profile?.timing && entry.profile.survey?.program,
  );
}

/** Times an entry and the baseline in alternation, so that drift between their runs cannot pass for a change. */
export async function timeInterleaved(
  baseline: HistoryEntry,
  entry: HistoryEntry,
  engine: Engine,
  jobs: Jobs,
): Promise<void> {
  const label = 'Timing both, interleaved';
  const of: [Profile, Profile] = [baseline.profile!, entry.profile!];
  const runs = await jobs.run(label, ({ signal, onProgress }) => {
    const retime = async (profile: Profile, samples: number): Promise<Timing> =>
      (await engine.run(retimingOf(profile, samples), { signal })).timing!;
    onProgress({ label, fraction: 0, measuring: true });
    return interleave(of, retime);
  });
  if (runs) entry.interleaved = { ...runs, of: [of[0].timing!, of[1].timing!] };
}
