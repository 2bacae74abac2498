import { least } from 'd3';
import type { Theme } from '../theme';
import type { Tick } from './axis';
import { painterOn, type Box } from './painter';
import { textWidth } from './text';

/** The room that each rule's remark takes above the plot. */
export const RULE_ROW = 18;
const SIZE = 12;
const GAP = 6;

/** A rule, and the stretch that its remark covers. */
interface Remark extends Tick {
  left: number;
  right: number;
}

/** To the right of its rule if it fits there, else to the left, else over it. */
function place({ at, label }: Tick, plot: Box): Remark {
  const width = textWidth(label, SIZE);
  const last = plot.x + plot.width - width;
  const left =
    at + GAP <= last ? at + GAP : at - GAP - width >= plot.x ? at - GAP - width : Math.max(0, last);
  return { at, label, left, right: left + width };
}

/** Whether a rule would cross a remark on its way up to its own. */
function isBlocked(lowestFirst: Remark[], row: number): boolean {
  const { at } = lowestFirst[row]!;
  return lowestFirst.slice(0, row + 1).some(({ left, right }) => at > left - 2 && at < right + 2);
}

/** Vertical rules, with their remarks above the plot in the order in which fewest are in each other's way. */
export function drawRules(root: Element, plot: Box, rules: Tick[], theme: Theme): void {
  const painter = painterOn(root);
  const leftFirst = rules.map((rule) => place(rule, plot)).sort((a, b) => a.at - b.at);
  const blocked = (order: Remark[]): number => order.filter((_, row) => isBlocked(order, row)).length;
  const lowestFirst = least([leftFirst.toReversed(), leftFirst], blocked)!;
  lowestFirst.forEach(({ at, label, left, right }, row) => {
    const y = plot.y - (row + 0.6) * RULE_ROW;
    const top = isBlocked(lowestFirst, row) ? plot.y : y - 6;
    painter.line([at, top, at, plot.y + plot.height], { stroke: theme.muted, dash: [2, 3] });
    const before = right < at;
    painter.text(before ? right : left, y, label, {
      fill: theme.text,
      size: SIZE,
      anchor: before ? 'end' : 'start',
    });
  });
}
