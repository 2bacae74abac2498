/** What stands around the lines of cells: the ruler above them, the barriers between, and the threads below. */
import { range, sum } from 'd3';
import { countOf, formatCount } from '../../../core/profile/format';
import { WARP } from '../../../core/profile/warp-model';
import { type Stage } from '../../../core/profile/stages';
import { simpleAxis } from '../../../core/profile/stages/rows';
import { indexOf, type Band, type CellAxis } from '../../../core/profile/stages/stage';
import { add, addText, rounded } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import type { Theme } from '../theme';
import { drawThread, rectPath } from './cells';
import { allColumns, runsOf, type CellColumns, type Extent } from './columns';
import {
  BARRIER_SIZE,
  GUTTER,
  RULER_HEIGHT,
  startsKernel,
  THREADS_HEIGHT,
  type StageRow,
  type PlacedRow,
  type TreeLayout,
} from './layout';
import { isLegible } from './values';

const BAR_HEIGHT = 7;
const CORNER_SIZE = 7.5;
/** In a narrower box, its index would run into the node above it. */
const LEAST_CORNERED_PITCH = 50;
const STEP_FOR_TWO_LABELS = 27;

export function drawGutterLabel(
  parent: Element,
  y: number,
  text: string,
  fill: string,
  bold = false,
  largest = 10,
): void {
  const room = (GUTTER - 9) / (bold ? 1.2 : 1);
  const size = Math.max(8, Math.min(largest, room / textWidth(text, 1) - 0.01));
  addText(parent, GUTTER - 7, y, fitText(text, room, size), { fill, size, anchor: 'end', bold });
}

function cellsName({ kind, bands, length }: CellAxis): string {
  return kind === 'partials' || kind === 'threads'
    ? countOf(length, bands[0]!.name)
    : [...new Set(bands.map(({ name }) => name))].join(', ');
}

/** Names a line by its stage, and by its cells where those differ from the cells above. A rule sets off a later kernel. */
export function drawLineLabel(
  parent: Element,
  line: StageRow,
  { lines, step, span }: TreeLayout,
  stages: Stage[],
  current: boolean,
  theme: Theme,
): void {
  const { label, block, part } = stages[line.stage]!;
  const { axis } = line.row;
  const y = line.top + line.height / 2;
  if (line.rounds && step >= STEP_FOR_TWO_LABELS) {
    const words = `⋮  ${countOf(line.rounds, 'more round')} of the same steps`;
    addText(parent, span.left + span.width / 2, y - step / 2, words, {
      fill: theme.muted,
      size: Math.min(10, step - line.height),
      anchor: 'middle',
    });
  }
  const above = lines[lines.indexOf(line) - 1];
  const starts = startsKernel(stages, line.stage);
  if (starts && above && (part ? above.stage !== line.stage : line.role === 'target')) {
    const d = `M6,${rounded(above.top + above.height / 2 + step / 2)}H${rounded(span.left + span.width)}`;
    add(parent, 'path', { d, stroke: theme.muted, 'stroke-width': 0.6 });
  }
  if (line.role !== 'target') {
    drawGutterLabel(
      parent,
      y,
      line.rounds ? `× ${formatCount(line.rounds)} more` : (line.row.title ?? cellsName(axis)),
      theme.muted,
    );
    return;
  }

  const name =
    line.row.title ?? (above && above.row.axis !== axis && axis.kind !== 'total' ? cellsName(axis) : '');
  const named = step >= STEP_FOR_TWO_LABELS && name !== '';
  drawGutterLabel(
    parent,
    named ? y - 5 : y,
    part && part !== stages[line.stage - 1]?.part ? part : starts ? `kernel ${block.pass + 1}` : label,
    current ? theme.text : theme.muted,
    current,
  );
  if (named)
    addText(parent, GUTTER - 7, y + 6, fitText(name, GUTTER - 12, 8.5), {
      fill: theme.muted,
      size: 8.5,
      anchor: 'end',
    });
}

/** The operation of a stage whose moves have no room for nodes, once, at the head of its line. */
export function drawSign(
  parent: Element,
  line: StageRow,
  { moves, label }: Stage,
  { step }: TreeLayout,
  theme: Theme,
): void {
  const [sign, other] = new Set(moves.map((move) => move.sign).filter((each) => each && each[0] !== '='));
  const size = Math.min(10, step - 2);
  if (!sign || other || textWidth(sign, size) + 1.1 * textWidth(label, 10) > GUTTER - 17) return;
  addText(parent, 7, line.top + line.height / 2, sign, { fill: theme.accent, size, bold: true });
}

export function barrierColour(theme: Theme): string {
  return theme.series[1]!;
}

/** The barrier below a line: a dashed rule, with its name where the layout has left room. */
export function drawBarrier(
  parent: Element,
  line: StageRow,
  name: string,
  layout: TreeLayout,
  theme: Theme,
): void {
  const { span, step, barrierRoom } = layout;
  const boxed = isLegible(line.row, line.columns.pitch);
  const y = boxed ? line.top + line.height + 3.5 : line.top + line.height / 2 + step / 2;
  const right = span.left + span.width;
  add(parent, 'path', {
    d: `M${span.left},${rounded(y)}H${rounded(right)}`,
    stroke: barrierColour(theme),
    'stroke-width': boxed ? 1 : 0.6,
    'stroke-opacity': boxed ? undefined : 0.6,
    'stroke-dasharray': '4 3',
    'data-barrier': '',
  });
  if (barrierRoom > 0) addText(parent, right + 5, y, name, { fill: theme.warning, size: BARRIER_SIZE });
}

interface RulerLabel {
  left: number;
  text: string;
  fill: string;
}

/** Indices at a power of two apart. Those outside an array come first, and then each variable's name where there are several. */
function rulerLabels({ row: { axis }, columns }: PlacedRow, inCorners: boolean, theme: Theme): RulerLabel[] {
  const several = new Set(axis.bands.map(({ name }) => name)).size > 1;
  const room = textWidth(String(indexOf(axis, axis.length - 1)), 9) + (columns.pitch < 18 ? 26 : 4);
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(room / columns.pitch)));
  const leftOf = (cell: number): number => columns.x(cell) - columns.pitch / 2;
  const indices = ({ start, length, outside }: Band): RulerLabel[] =>
    range(start, start + length, stride).map((cell) => {
      const text = inCorners ? `[${indexOf(axis, cell)}]` : String(indexOf(axis, cell));
      const left = inCorners
        ? leftOf(cell) + columns.pitch - 1 - textWidth(text, CORNER_SIZE)
        : Math.max(GUTTER - 4, columns.x(cell) - textWidth(text, 9) / 2);
      return { left, text, fill: outside ? theme.bad : theme.muted };
    });
  const inside = axis.bands.filter(({ outside }) => !outside);
  const names = (several && !inCorners ? inside : []).map(({ name, start, length }) => ({
    left: leftOf(start),
    text: fitText(name, length * columns.pitch + 8, 9),
    fill: theme.text,
  }));
  return [
    ...axis.bands.filter(({ outside }) => outside).flatMap(indices),
    ...names,
    ...inside.flatMap(indices),
  ];
}

/** Numbers a row's cells. Below another row, where arrows come in at the middle of each box, the numbers stand aside. */
export function drawRuler(parent: Element, line: PlacedRow, first: boolean, theme: Theme): void {
  const { axis } = line.row;
  const inCorners = !first && isLegible(line.row, line.columns.pitch);
  if (inCorners && line.columns.pitch < LEAST_CORNERED_PITCH) return;
  const y = first ? RULER_HEIGHT / 2 : line.top - (inCorners ? 4.5 : RULER_HEIGHT / 2);
  const title = { memory: 'slot', inputs: 'element', buffers: 'element' }[axis.kind as string];
  if (first) drawGutterLabel(parent, y, title ?? axis.bands[0]!.name, theme.muted);
  const size = inCorners ? CORNER_SIZE : 9;
  const taken: [number, number][] = [];
  for (const { left, text, fill } of rulerLabels(line, inCorners, theme)) {
    const right = left + textWidth(text, size);
    if (taken.some(([from, to]) => left < to + 3 && from < right + 3)) continue;
    taken.push([left, right]);
    addText(parent, left, y, text, { fill, size });
  }
}

export function threadColumns({ active }: Stage, span: Extent): CellColumns {
  return allColumns(simpleAxis('threads', 'thread', active.length), span);
}

/** Which threads work at a stage: circles where they fit, or else a bar cut into warps. */
export function drawThreads(parent: Element, stage: Stage, span: Extent, top: number, theme: Theme): void {
  const { active } = stage;
  const columns = threadColumns(stage, span);
  const { pitch } = columns;
  const y = top + THREADS_HEIGHT / 2 - 1;
  drawGutterLabel(parent, y - 5, 'threads', theme.muted);
  drawGutterLabel(parent, y + 6, `${formatCount(active.length - sum(active))} idle`, theme.text);
  if (pitch >= 19) {
    active.forEach((flag, thread) => {
      const group = add(parent, 'g', { opacity: flag ? undefined : 0.5 });
      drawThread(group, columns.x(thread), y, thread, 8, flag ? theme.accent : theme.idle, theme);
    });
    return;
  }

  const bar = (first: number, last: number): string =>
    rectPath(columns.x(first) - pitch / 2, y - 8, (last - first + 1) * pitch, BAR_HEIGHT);
  const working = runsOf(columns.cells().filter((thread) => active[thread]));
  add(parent, 'path', { d: bar(0, active.length - 1), fill: theme.idle });
  add(parent, 'path', { d: working.map(([first, last]) => bar(first, last)).join(''), fill: theme.accent });

  const warps = range(0, active.length, WARP);
  const cuts = warps
    .slice(1)
    .map((first) => rectPath(columns.x(first) - pitch / 2 - 1.2, y - 9, 1.2, BAR_HEIGHT + 2));
  add(parent, 'path', { d: cuts.join(''), fill: theme.surface });
  const every = Math.ceil(46 / (WARP * pitch));
  warps.forEach((first, warp) => {
    const x = columns.x(first) - pitch / 2;
    if (warp % every > 0 || x + 40 > span.left + span.width + 8) return;
    addText(parent, x, y + 6, `warp ${warp}`, { fill: theme.muted, size: 9 });
  });
}
