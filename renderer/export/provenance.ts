import { countOf, formatCount } from '../../core/profile/format';
import { volume, type Pass } from '../../core/profile/launch';
import type { Origin, Profile } from '../../core/profile/profile';
import { isProfile, type GridfoldDocument } from '../../core/profile/study';
import { describeShape } from '../views/common/launch-shape';

const MOST_PASSES_NAMED = 3;

/** `1,024 blocks of 256 threads, then 1 block of 1,024 threads`. */
function describeLaunch(passes: Pass[]): string {
  if (passes.length <= MOST_PASSES_NAMED) return passes.map(describeShape).join(', then ');
  const blocks = passes.reduce((sum, pass) => sum + volume(pass.blocks), 0);
  return `${countOf(blocks, 'block')} in ${countOf(passes.length, 'pass', 'passes')}`;
}

function describeDevice(origin: Origin, device: Profile['device']): string {
  const name = device && `${device.name}${device.software ? ' (software adapter)' : ''}`;
  if (origin === 'recording') return name ? `Recording from ${name}` : 'Recording from another device';
  if (origin === 'import') return name ? `Imported trace from ${name}` : 'Imported trace, device not named';
  return name ?? 'Device not named';
}

/** Where the figures come from: the device, whether they are a recording, the size and the launch. */
export function provenance(document: GridfoldDocument): string {
  const profiles = isProfile(document) ? [document] : document.points.flatMap(({ profile }) => profile ?? []);
  const sizes = new Set(profiles.map(({ parameters }) => parameters?.n));
  const [n] = sizes;
  return [
    describeDevice(document.origin, profiles[0]?.device),
    sizes.size === 1 && n !== undefined && `n = ${formatCount(n)}`,
    isProfile(document) ? describeLaunch(document.passes) : countOf(profiles.length, 'run'),
  ]
    .filter(Boolean)
    .join(' · ');
}
