/** The column beside a tree that gives each row's share of a block's time, where the card timed its stages. */
import { group } from 'd3';
import { formatShare } from '../../../core/profile/format';
import type { TimedStage } from '../../../core/profile/timeline';
import { add, addText, rounded } from '../common/svg';
import type { Theme } from '../theme';
import { RULER_HEIGHT, type TreeLayout } from './layout';

const WIDTH = 66;
const BAR = { width: 24, height: 6 };

export type Shares = (TimedStage | undefined)[];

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
  const written = lines.filter(({ role }) => role === 'target');
  for (const [timed, own] of group(written, ({ stage }) => shares[stage])) {
    if (!timed) continue;
    const { share } = timed;
    const [top, bottom] = [own[0]!.top, own.at(-1)!.top + own.at(-1)!.height];
    const [x, y, now] = [right - 6 - BAR.width, (top + bottom) / 2, timed === shares[current]];
    // A bracket joins the rows that were timed as one.
    const d = `M${rounded(right - WIDTH - 1)},${rounded(top)}h3V${rounded(bottom)}h-3`;
    if (own.length > 1) add(parent, 'path', { d, fill: 'none', stroke: theme.muted, 'stroke-width': 0.7 });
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
