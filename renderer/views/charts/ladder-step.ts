/** What one step of a ladder changes from the step before: in speed, and in the source. */
import { compare } from '../../../core/profile/analysis';
import type { Study, StudyPoint } from '../../../core/profile/study';
import { sourceDifference, type DifferenceLine } from '../common/source-difference';
import { kernelNs } from './study-points';

export interface StepChange {
  /** Such as `1.92× faster than the step before.` */
  verdict?: string;
  /** The difference; for the first step, its whole source. None where the source is not known. */
  lines?: DifferenceLine[];
}

function verdictOf(before: StudyPoint | undefined, after: StudyPoint): string | undefined {
  if (!kernelNs(before) || !kernelNs(after)) return undefined;
  const { verdict, headline, emulated } = compare(before!.profile!, after.profile!);
  if (emulated) return `No verdict: this device emulates ${emulated}.`;
  if (verdict === 'none') return `There is ${headline}.`;
  return verdict === 'same' ? 'No change beyond the noise.' : `${headline} than the step before.`;
}

export function stepChange({ points }: Study, point: StudyPoint): StepChange {
  const previous = points[points.indexOf(point) - 1];
  const [before, after] = [previous, point].map((step) => step?.profile?.source?.code);
  const verdict = verdictOf(previous, point);
  if (after === undefined) return { verdict };
  if (before !== undefined) return { verdict, lines: sourceDifference(before, after) };
  const whole = after.trimEnd().split('\n');
  return { verdict, lines: whole.map((text) => ({ kind: 'kept', text })) };
}
