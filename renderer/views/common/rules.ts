import type { Theme } from '../theme';
import type { Tick } from './axis';
import { painterOn, type Box } from './painter';
import { textWidth } from './text';

/** The room that each rule's remark takes above the plot. */
export const RULE_ROW = 18;

/** Vertical rules, whose remarks stand above the plot, all to one side and in an order in which none crosses another's rule. */
export function drawRules(root: Element, plot: Box, rules: Tick[], theme: Theme): void {
  const painter = painterOn(root);
  const toRight = rules.every(({ at, label }) => at + textWidth(label, 12) + 6 <= plot.x + plot.width);
  const lowestFirst = rules.toSorted((a, b) => (toRight ? b.at - a.at : a.at - b.at));
  lowestFirst.forEach(({ at, label }, row) => {
    const y = plot.y - (row + 0.6) * RULE_ROW;
    const fits = toRight || at - textWidth(label, 12) - 6 >= 0;
    painter.line([at, fits ? y - 6 : y + 8, at, plot.y + plot.height], { stroke: theme.muted, dash: [2, 3] });
    const x = !fits ? 0 : toRight ? at + 6 : at - 6;
    painter.text(x, y, label, { fill: theme.text, size: 12, anchor: fits && !toRight ? 'end' : 'start' });
  });
}
