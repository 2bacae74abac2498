import { compare } from '../../../core/profile/analysis';
import { messageOf } from '../../../core/profile/errors';
import type { Profile } from '../../../core/profile/profile';
import type { HistoryEntry } from '../state/history.svelte';

/** A profile against the baseline, in a few words and at length. */
export interface Change {
  comparable: boolean;
  tone: 'good' | 'bad' | 'muted';
  headline: string;
  lead: string;
  message: string;
}

const VERDICTS = {
  faster: { tone: 'good', lead: 'Faster than the baseline.' },
  slower: { tone: 'bad', lead: 'Slower than the baseline.' },
  same: { tone: 'muted', lead: 'Within the noise of the baseline.' },
  unsettled: { tone: 'muted', lead: 'Not told apart from the baseline.' },
  none: { tone: 'muted', lead: 'No gain over the baseline can be claimed.' },
  other: { tone: 'muted', lead: 'Another program than the baseline.' },
  emulated: { tone: 'muted', lead: 'No verdict for NVIDIA.' },
} as const;

export function changeFrom(
  baseline: Profile,
  profile: Profile,
  interleaved?: HistoryEntry['interleaved'],
): Change {
  const runs =
    interleaved?.of[0] === baseline.timing && interleaved?.of[1] === profile.timing ? interleaved : undefined;
  try {
    const { verdict, headline, summary, caveats, settled, emulated, otherProgram } = runs
      ? compare(...runs.profiles, runs.interleaving)
      : compare(baseline, profile);
    return {
      comparable: true,
      ...VERDICTS[otherProgram ? 'other' : emulated ? 'emulated' : settled ? verdict : 'unsettled'],
      headline: otherProgram ? 'another program' : headline,
      message: [summary, ...caveats].join(' '),
    };
  } catch (error) {
    const lead = 'Not compared with the baseline.';
    return { comparable: false, tone: 'muted', headline: 'not comparable', lead, message: messageOf(error) };
  }
}
