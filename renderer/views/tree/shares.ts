/** The column beside a tree that gives each row's share of a block's time, where the card timed its stages. */
import { formatShare } from '../../../core/profile/format';
import { add, addText, rounded } from '../common/svg';
import type { Theme } from '../theme';
import { RULER_HEIGHT, type TreeLayout } from './layout';

const WIDTH = 62;
const BAR = { width: 24, height: 6 };

export type Shares = (number | undefined)[];

export function sharesWidth(shares: Shares = []): number {
  return shares.some((share) => share !== undefined) ? WIDTH : 0;
}

export function drawShares(
  parent: Element,
  { lines, step }: TreeLayout,
  shares: Shares,
  current: number,
  right: number,
  theme: Theme,
): void {
  const size = Math.min(10, step - 1);
  addText(parent, right - 6, RULER_HEIGHT / 2, 'of the time', { fill: theme.muted, size: 9, anchor: 'end' });
  for (const { stage, role, top, height } of lines) {
    const share = shares[stage];
    if (role !== 'target' || share === undefined) continue;
    const [x, y, now] = [right - 6 - BAR.width, top + height / 2, stage === current];
    const track = { x, y: rounded(y - BAR.height / 2), ...BAR };
    add(parent, 'rect', { ...track, fill: theme.gridline });
    add(parent, 'rect', {
      ...track,
      width: rounded(Math.max(1, share * BAR.width)),
      fill: now ? theme.accent : theme.muted,
    });
    addText(parent, x - 3, y, formatShare(share), {
      fill: now ? theme.text : theme.muted,
      size,
      anchor: 'end',
      bold: now,
    });
  }
}
