/** A stage's edges: arrows through nodes where there is room, or else bundles of lines. */
import { sum } from 'd3';
import { bandOf, type CellRow, type Move, type Stage } from '../../../core/profile/stages/stage';
import type { Box } from '../common/painter';
import { add, addText, rounded } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import type { Theme } from '../theme';
import { bottomOf, drawBundles, MOST_LINES, point, RIBBON_PITCH, thinned } from './bundles';
import { haloed } from './cells';
import { drawComparators, hasComparators, isCompared } from './comparators';
import type { Crossing } from './layout';

/** A node is smaller where its rows lie close. */
const NODE_RADIUS = { most: 7, least: 5.5, ofGap: 0.24 };
/** Where moves share their sources and have more than this each, only the first move's edges are drawn firmly. */
const MOST_FIRM_SOURCES = 4;
/** The most that a stage's edges run sideways, all together, at their full width. */
const FULL_REACH = 4400;
const NODE_LABEL_SIZE = 8;
/** How far towards its cell the edge of a replaced store reaches. */
const CUT_AT = 0.5;
const MOST_CROSSES = 32;

/** Whether each move has room for a node, which shows its operation or else its thread. */
export function hasNodes(crossing: Crossing): boolean {
  const { source, target } = crossing;
  const moves = crossing.moves.filter(({ replaced }) => !replaced);
  const roomy = target.top - bottomOf(source) >= 2 * NODE_RADIUS.least + 9 && target.columns.pitch >= 18;
  const apart = new Set(moves.map((move) => move.to)).size === moves.length;
  const signed = moves.some(({ sign }) => sign);
  if (!roomy || !apart || hasComparators(crossing)) return false;
  if (moves.some(({ thread }) => thread === undefined)) return signed && source.columns.pitch >= RIBBON_PITCH;
  return signed || [source, target].every(({ row }) => row.axis.kind !== 'threads');
}

function radiusOf({ source, target }: Pick<Crossing, 'source' | 'target'>): number {
  return Math.max(
    NODE_RADIUS.least,
    Math.min(NODE_RADIUS.most, NODE_RADIUS.ofGap * (target.top - bottomOf(source))),
  );
}

/** The nodes stand low, which leaves the most room to the lines that cross above them. */
export function nodeY({ source, target }: Pick<Crossing, 'source' | 'target'>): number {
  return (
    target.top -
    radiusOf({ source, target }) -
    Math.max(4, Math.min(12, (target.top - bottomOf(source)) * 0.16))
  );
}

/** A node's text: the operation, or else the thread. */
function nodeText(
  { target }: Crossing,
  { sign, thread }: Move,
): { text: string; size: number; signed: boolean } {
  const size =
    sign.length === 1 ? 11 : Math.max(6, Math.min(9, (target.columns.pitch - 8) / textWidth(sign || '0', 1)));
  return {
    text: fitText(sign, target.columns.pitch - 4, size) || `${thread ?? ''}`,
    size,
    signed: sign !== '',
  };
}

function nodeShape(crossing: Crossing, move: Move, x: number): Box & { rx: number } {
  const { text, size } = nodeText(crossing, move);
  const radius = radiusOf(crossing);
  const half = Math.max(radius, textWidth(text, size) / 2 + (text.length > 2 ? 3 : 1));
  return {
    x: x - half,
    y: nodeY(crossing) - radius,
    width: 2 * half,
    height: 2 * radius,
    rx: radius,
  };
}

/** A node that shows an operation has its thread beside it, where there is room. */
function drawNode(
  parent: Element,
  crossing: Crossing,
  move: Move,
  x: number,
  colour: string,
  theme: Theme,
): void {
  const { text, size, signed } = nodeText(crossing, move);
  const [shape, y] = [nodeShape(crossing, move, x), nodeY(crossing)];
  add(parent, 'rect', { ...shape, fill: theme.surface, stroke: colour, 'stroke-width': 1.2 });
  addText(parent, x, y, text, { fill: theme.text, size, anchor: 'middle' });
  const label = `t${move.thread}`;
  const fits = shape.width + textWidth(label, NODE_LABEL_SIZE) + 4 <= crossing.target.columns.pitch;
  const inLane = crossing.target.row.axis.kind === 'threads';
  if (!signed || move.thread === undefined || !fits || inLane) return;
  // The label keeps to the side from which no edge comes.
  const onRight =
    !move.takesMore &&
    move.from.every((cell) => crossing.source.columns.x(cell) <= x + 1) &&
    move.from.length > 1;
  addText(haloed(parent, theme), onRight ? shape.x + shape.width + 2 : shape.x - 2, y, label, {
    fill: theme.muted,
    size: NODE_LABEL_SIZE,
    anchor: onRight ? 'start' : 'end',
  });
}

/** A store that was replaced stops short of its cell, at a cross. */
function drawReplaced(parent: Element, { source, target }: Crossing, { from, to }: Move, theme: Theme): void {
  const [top, end] = [bottomOf(source), target.columns.x(to)];
  const y = top + (target.top - top) * CUT_AT;
  const starts = thinned(from, MOST_LINES)
    .map(source.columns.x)
    .filter((x) => !Number.isNaN(x));
  const stops = starts.map((x) => x + (end - x) * CUT_AT);
  const ink = { fill: 'none', stroke: theme.bad };
  const d = starts.map((x, index) => `M${point(x, top)}L${point(stops[index]!, y)}`).join('');
  add(parent, 'path', {
    d,
    ...ink,
    'stroke-width': starts.length > MOST_CROSSES ? 0.4 : 1,
    'stroke-dasharray': '3 2',
  });
  if (stops.length > MOST_CROSSES) return;
  const crosses = stops.map((x) => `M${point(x - 3, y - 3)}l6,6m0,-6l-6,6`).join('');
  add(parent, 'path', { d: crosses, ...ink, 'stroke-width': 1.5, 'data-replaced': '' });
}

/** Whether a move reads or writes beyond the end of a variable. */
export function strays({ source, target }: Pick<Stage, 'source' | 'target'>, { from, to }: Move): boolean {
  const outside = ({ axis }: CellRow, cell: number): boolean =>
    axis.bands.length > 0 && bandOf(axis, cell).outside === true;
  return from.some((cell) => outside(source, cell)) || outside(target, to);
}

/** The strokes of one move: from each source to its node, and on to the cell it writes. A stub stands for what has no cell. */
function arrowOf(crossing: Crossing, move: Move): { x: number; d: string } {
  const { source, target, moves } = crossing;
  const [x, y, top] = [target.columns.x(move.to), nodeY(crossing), bottomOf(source)];
  const [shape, radius] = [nodeShape(crossing, move, x), radiusOf(crossing)];
  const starts = move.from.map(source.columns.x).filter((start) => !Number.isNaN(start));
  const others = moves.filter((other) => other.to !== move.to).map(({ to }) => target.columns.x(to));
  const inward = starts.map((start) => {
    // A stroke that passes other nodes keeps above them all, and ends on top of its own. Any other ends on the rim.
    const passes = others.some(
      (other) => (other - x) * (start - x) > 0 && Math.abs(other - x) < Math.abs(start - x) / 2 + shape.width,
    );
    const short = radius / Math.hypot(x - start, y - top);
    const end =
      passes || shape.width > 2 * radius
        ? point(x, shape.y)
        : point(x + (start - x) * short, y + (top - y) * short);
    return `M${point(start, top)}L${end}`;
  });
  const stub = move.takesMore ? `M${point(shape.x + shape.width, y)}h4m0,-2v4` : '';
  return {
    x,
    d: `${inward.join('')}${stub}M${point(x, y + radius)}V${rounded(target.top - 0.5)}m-2.5,-3.2l2.5,3.2l2.5,-3.2`,
  };
}

function drawMoves(parent: Element, crossing: Crossing, moves: Move[], colour: string, theme: Theme): void {
  if (moves.length === 0) return;
  if (!hasNodes(crossing)) {
    drawBundles(parent, { ...crossing, moves }, colour);
    return;
  }
  const arrows = moves
    .map((move) => ({ ...arrowOf(crossing, move), move }))
    .filter(({ x }) => !Number.isNaN(x));
  const dense =
    moves.length > 1 &&
    moves.every(({ from }) => from.length > MOST_FIRM_SOURCES) &&
    new Set(moves.flatMap(({ from }) => from)).size < 0.5 * sum(moves, ({ from }) => from.length);
  const strokes = (own: typeof arrows): string => own.map(({ d }) => d).join('');
  const ink = { fill: 'none', stroke: colour };
  if (dense)
    add(parent, 'path', { d: strokes(arrows.slice(1)), ...ink, 'stroke-width': 0.4, 'stroke-opacity': 0.25 });
  // Many long edges, as at the top of a butterfly, would run together at the full width.
  const reach = sum(arrows, ({ x, move }) =>
    sum(move.from, (cell) => Math.abs(crossing.source.columns.x(cell) - x)),
  );
  const width = dense ? 1.1 : Math.max(0.3, Math.min(1.1, FULL_REACH / reach));
  add(parent, 'path', {
    d: strokes(dense ? arrows.slice(0, 1) : arrows),
    ...ink,
    'stroke-width': rounded(width),
  });
  for (const { x, move } of arrows) drawNode(parent, crossing, move, x, colour, theme);
}

/** Draws a stage's edges. Those that leave their arrays, or come to nothing, are drawn as errors. */
export function drawEdges(parent: Element, crossing: Crossing, colour: string, theme: Theme): void {
  const rows = { source: crossing.source.row, target: crossing.target.row };
  const compares = hasComparators(crossing);
  if (compares) drawComparators(parent, crossing, colour, theme);
  const kept = crossing.moves.filter((move) => !move.replaced && !(compares && isCompared(crossing, move)));
  drawMoves(
    parent,
    crossing,
    kept.filter((move) => !strays(rows, move)),
    colour,
    theme,
  );
  drawMoves(
    parent,
    crossing,
    kept.filter((move) => strays(rows, move)),
    theme.bad,
    theme,
  );
  for (const move of crossing.moves) if (move.replaced) drawReplaced(parent, crossing, move, theme);
}

/** Draws some of a stage's edges over the rest, so that they stand out. A node is ringed, which leaves its text alone. */
export function stressEdges(
  parent: Element,
  crossing: Crossing,
  moves: Move[],
  colour: string,
  theme: Theme,
): void {
  if (hasComparators(crossing)) {
    const comparisons = crossing.comparisons.filter(({ cells }) =>
      moves.some(({ to }) => cells.includes(to)),
    );
    return drawComparators(parent, crossing, colour, theme, comparisons);
  }
  if (!hasNodes(crossing)) {
    drawBundles(parent, { ...crossing, moves }, colour);
    return;
  }
  for (const move of moves) {
    const { x, d } = arrowOf(crossing, move);
    if (Number.isNaN(x)) continue;
    const ink = { fill: 'none', stroke: colour, 'stroke-width': 2 };
    add(parent, 'path', { d, ...ink });
    add(parent, 'rect', { ...nodeShape(crossing, move, x), ...ink });
  }
}
