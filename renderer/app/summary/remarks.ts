import { compare } from '../../profile/analysis';
import { messageOf } from '../../profile/errors';
import type { Profile } from '../../profile/profile';
import type { IconName } from '../ui/icons';

/** A line under the summary's figures. */
export interface Remark {
  id: string;
  icon: IconName;
  tone: 'good' | 'warning' | 'bad' | 'muted';
  lead?: string;
  message: string;
}

const VERDICT_TONES = { faster: 'good', slower: 'bad', same: 'muted' } as const;

function comparison(baseline: Profile, profile: Profile): Remark {
  try {
    const { verdict, summary, caveats } = compare(baseline, profile);
    const lead = `${{ faster: 'Faster than', slower: 'Slower than', same: 'Level with' }[verdict]} the baseline.`;
    return {
      id: 'baseline',
      icon: 'pin',
      tone: VERDICT_TONES[verdict],
      lead,
      message: [summary, ...caveats].join(' '),
    };
  } catch (error) {
    return {
      id: 'baseline',
      icon: 'pin',
      tone: 'muted',
      lead: 'Not compared with the baseline.',
      message: messageOf(error),
    };
  }
}

/** The gravest first: a wrong result's reason, the change from the baseline, warnings, and then other notes. */
export function remarksOf(profile: Profile, baseline: Profile | undefined): Remark[] {
  const { check, notes } = profile;
  const remarks: Remark[] = [];
  if (check?.reason)
    remarks.push({ id: 'wrong', icon: 'warning', tone: 'bad', lead: 'Wrong.', message: check.reason });
  if (baseline) remarks.push(comparison(baseline, profile));
  for (const level of ['warning', 'info'] as const) {
    for (const { id, message } of notes.filter((note) => note.level === level)) {
      remarks.push({ id, icon: level, tone: level === 'warning' ? level : 'muted', message });
    }
  }
  return remarks;
}
