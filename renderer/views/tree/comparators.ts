/** A stage's comparisons as a sorting network has them: a bar between two wires, with an arrowhead wherever a value arrives. */
import type { Move } from '../../../core/profile/stages/stage';
import { add, rounded } from '../common/svg';
import type { Theme } from '../theme';
import { bottomOf, point, RIBBON_PITCH } from './bundles';
import type { Crossing } from './layout';

const LEAST_BAR_GAP = 2.5;

/** For each comparison, the first level on which its bar meets no other. */
function levelsOf({ comparisons }: Crossing): number[] {
  const ends: number[] = [];
  const levels = new Map(
    comparisons
      .toSorted((a, b) => a.cells[0] - b.cells[0])
      .map((comparison) => {
        const free = ends.findIndex((end) => end < comparison.cells[0]);
        ends[free < 0 ? ends.length : free] = comparison.cells[1];
        return [comparison, free < 0 ? ends.length - 1 : free];
      }),
  );
  return comparisons.map((comparison) => levels.get(comparison)!);
}

/** Whether its comparisons have room to be drawn. Where they have not, the values that moved are drawn as edges. */
export function hasComparators(crossing: Crossing): boolean {
  const { source, target, comparisons, moves } = crossing;
  if (
    comparisons.length === 0 ||
    source.row.axis !== target.row.axis ||
    source.columns.pitch < 2 * RIBBON_PITCH
  )
    return false;
  return (
    moves.every(({ sign }) => !sign) &&
    (target.top - bottomOf(source)) / (Math.max(...levelsOf(crossing)) + 3) >= LEAST_BAR_GAP
  );
}

/** Whether a comparator stands for a move: it copies one of the compared cells to one of them. */
export function isCompared({ comparisons }: Crossing, { from, to }: Move): boolean {
  return from.length === 1 && comparisons.some(({ cells }) => cells.includes(from[0]!) && cells.includes(to));
}

export function drawComparators(
  parent: Element,
  crossing: Crossing,
  colour: string,
  theme: Theme,
  chosen = crossing.comparisons,
): void {
  const { source, target, comparisons, moves } = crossing;
  const [top, levels] = [bottomOf(source), levelsOf(crossing)];
  const gap = (target.top - top - 4) / (Math.max(...levels) + 2);
  const size = Math.min(3, gap * 0.55);
  const moved = new Set(moves.map(({ from, to }) => `${from} ${to}`));
  const wires = chosen.flatMap(({ cells }) => cells.map(source.columns.x)).filter((x) => !Number.isNaN(x));
  add(parent, 'path', {
    d: wires.map((x) => `M${point(x, top)}V${rounded(target.top)}`).join(''),
    stroke: theme.border,
    fill: 'none',
  });
  comparisons.forEach(({ cells: [a, b] }, index) => {
    const [left, right, y] = [source.columns.x(a), source.columns.x(b), top + 4 + (levels[index]! + 1) * gap];
    if (Number.isNaN(left + right) || !chosen.includes(comparisons[index]!)) return;
    const arrives = [moved.has(`${b} ${a}`), moved.has(`${a} ${b}`)];
    const ink = arrives.includes(true) ? colour : theme.muted;
    const group = add(parent, 'g', {
      'data-comparator': arrives.every(Boolean) ? 'swapped' : arrives.includes(true) ? 'copied' : 'kept',
      fill: ink,
    });
    add(group, 'path', {
      d: `M${point(left + 1, y)}H${rounded(right - 1)}`,
      stroke: ink,
      'stroke-width': arrives.includes(true) ? 1.4 : 0.7,
    });
    [left, right].forEach((x, side) => {
      if (arrives[side])
        add(group, 'path', {
          d: `M${point(x, y)}l${rounded((side ? -2 : 2) * size)},${rounded(-size)}v${rounded(2 * size)}z`,
        });
      else add(group, 'circle', { cx: x, cy: y, r: 0.6 * size });
    });
  });
}
