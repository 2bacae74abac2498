import { formatRate } from '../../../core/profile/format';
import { bytesPerSecond, type Profile } from '../../../core/profile/profile';
import type { RunParameters } from '../../../core/profile/request';
import type { ColourBy } from '../../views/chart';
import { describeIdle } from '../kernel/line-columns';
import type { PaneName } from '../state/panes.svelte';

export interface TourStep {
  title: string;
  parameters: RunParameters;
  /** Makes the step a sweep over these. */
  sizes?: number[];
  /** The part of the window that shows the lesson. */
  points?: PaneName;
  treeMode?: 'stages' | 'accesses';
  colourBy?: ColourBy;
  lesson: string;
  /** What a software adapter cannot show of the lesson, and the recording that does. */
  onSoftware?: { caveat: string; recording: string };
  /** Offers a link to the list of the device's properties. */
  listsDevice?: boolean;
  /** A sentence from the figures that were just measured. */
  measured?: (profile: Profile) => string | undefined;
}

function rate({ timing }: Profile): string | undefined {
  const measured = timing && bytesPerSecond(timing);
  const ceiling = timing?.ceilingBytesPerSecond;
  const most = ceiling ? `, where this device can read ${formatRate(ceiling)}` : '';
  return measured === undefined ? undefined : `Here it reads ${formatRate(measured)}${most}.`;
}

function idleBlocks(profile: Profile): string | undefined {
  const counted = describeIdle(profile, 0);
  return counted && `${counted} The idle blocks are grey in the grid.`;
}

export const TOUR_STEPS: TourStep[] = [
  {
    title: 'One thread',
    parameters: { workload: 'sum-of-squares', variant: 'single-thread' },
    points: 'summary',
    treeMode: 'accesses',
    lesson: 'One thread sums 50,000 squares. The answer is right, but one thread uses almost none of a card.',
    listsDevice: true,
    measured: rate,
  },
  {
    title: 'A run for each thread',
    parameters: { workload: 'sum-of-squares', variant: 'chunked' },
    points: 'tree',
    treeMode: 'accesses',
    lesson:
      '256 threads each sum a contiguous run. Neighbouring threads read far apart, so a warp’s 32 reads ' +
      'cannot be served together.',
    measured: rate,
  },
  {
    title: 'The grid-stride loop',
    parameters: { workload: 'sum-of-squares', variant: 'example-16' },
    points: 'tree',
    treeMode: 'accesses',
    lesson:
      'In example 16, neighbouring threads read neighbouring values, then all step on by the size of the ' +
      'grid. That mends the scattered reads.',
    onSoftware: { caveat: 'A CPU has no warps, so it gains nothing.', recording: 'ladder.gridfold' },
    measured: rate,
  },
  {
    title: 'Two stages for pi',
    parameters: { workload: 'pi', variant: 'two-stage' },
    points: 'tree',
    treeMode: 'stages',
    lesson:
      'Each block folds its terms in a halving tree: step through it. Blocks cannot wait for each other, so a ' +
      'second kernel folds their sums. The strip above shows both launches.',
  },
  {
    title: 'Far more threads than data',
    parameters: { workload: 'multiply', variant: 'grid-stride', threads: 256 },
    points: 'grid',
    treeMode: 'accesses',
    colourBy: 'work',
    lesson:
      '5,000 blocks multiply 99,999 pairs, so most blocks find nothing to do. Try the single-thread and ' +
      'single-block variants too.',
    measured: idleBlocks,
  },
  {
    title: 'When does the GPU win?',
    parameters: { workload: 'sum-of-squares', variant: 'tuned', samples: 9 },
    sizes: [2 ** 10, 2 ** 13, 2 ** 16, 2 ** 19, 2 ** 22],
    lesson:
      'With small inputs the CPU wins. Its time grows in proportion to n, while a card’s stays nearly flat ' +
      'until it is full.',
    onSoftware: { caveat: 'A software adapter is only the CPU again.', recording: 'scaling.gridfold' },
  },
];
