/** Says what the checked run covered, since a check that was cut short must not look clean. */
import type { CheckedParts } from '../faults';
import { countOf } from '../format';

/** One sentence on what was checked. What was left out is in the profile's notes. */
export function describeCoverage({ checked }: CheckedParts): string {
  if (!checked || checked.launches === 0) return 'Not checked for errors.';
  const { blocks, launches, complete } = checked;
  const extent = `${countOf(blocks, 'block')} in ${countOf(launches, 'launch', 'launches')}`;
  const sampled = blocks > launches ? ' Values were followed in sample blocks.' : '';
  return complete ? `Checked every thread of ${extent}.${sampled}` : `Checked in part: ${extent}.`;
}
