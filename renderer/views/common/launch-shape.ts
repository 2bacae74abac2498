import { formatDim } from '../../../core/profile/format';
import { volume, type Pass } from '../../../core/profile/launch';

/** `1,024 blocks of 256 threads`. */
export function describeShape({ blocks, threads }: Pass): string {
  const grid = `${formatDim(blocks)} ${volume(blocks) === 1 ? 'block' : 'blocks'}`;
  return threads ? `${grid} of ${formatDim(threads)} ${volume(threads) === 1 ? 'thread' : 'threads'}` : grid;
}
