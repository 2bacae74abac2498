import { cached } from '../analysis/cached';
import { emulatedBy } from '../launch';
import type { Profile } from '../profile';
import type { Advice, Finding, Rule } from './finding';
import { faultFindings } from './from-faults';
import { tooFewBlocks } from './from-launch';
import { stragglers, tailWave, unalignedClocks } from './from-timeline';
import { launchBound, nearPeak, noisy, transferBound } from './from-timing';
import { conflictingBanks, divergentWarps, uncoalesced } from './from-traces';

export type { Finding } from './finding';
export { describeCoverage } from './coverage';

/** In the order shown: what holds the kernel back, then what surrounds it. */
const RULES: Rule[] = [
  unalignedClocks,
  nearPeak,
  tooFewBlocks,
  uncoalesced,
  stragglers,
  tailWave,
  divergentWarps,
  conflictingBanks,
  launchBound,
  transferBound,
  noisy,
];

/** An emulation's times would give these for kernels that do not deserve them on NVIDIA, or with the wrong figures. */
const MISLED_BY_EMULATION: Rule[] = [stragglers, tailWave, transferBound];

function reported(profile: Profile, advice: Advice): Finding {
  const { id, show } = advice;
  return {
    ...advice,
    key: id,
    kind: 'advice',
    launch: (profile.launch ?? 0) + (show.selection?.pass ?? 0),
    lines: show.markedLines?.toSorted((a, b) => a - b) ?? [],
  };
}

/** Errors, then what holds the kernel back and what to try, from whatever parts the profile has. */
export const findings = cached((profile: Profile): Finding[] => {
  // Where nothing says that a trace's tracks are blocks, advice about blocks would be a guess.
  const rules = profile.timeline?.assumedBlocks ? [] : RULES;
  const leftOut = emulatedBy(profile.passes) ? MISLED_BY_EMULATION : [];
  const advice = rules.flatMap((rule) => (leftOut.includes(rule) ? [] : (rule(profile) ?? [])));
  return [...faultFindings(profile), ...advice.map((each) => reported(profile, each))];
});

/** With an error, even a result that matches its reference is not plainly OK. */
export function errorsOf(profile: Profile): Finding[] {
  return findings(profile).filter(({ kind }) => kind === 'error');
}
