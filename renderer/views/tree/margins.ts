/** What stands around the lines of cells: the ruler above them, and the threads below. */
import { range, sum } from 'd3';
import { formatCount } from '../../profile/format';
import { WARP, type Stage } from '../../profile/stages';
import { simpleAxis } from '../../profile/stages/rows';
import { indexOf } from '../../profile/stages/stage';
import { add, addText } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import type { Theme } from '../theme';
import { drawThread, rectPath } from './cells';
import { allColumns, runsOf, type Columns, type Span } from './columns';
import { GUTTER, THREADS_HEIGHT, type PlacedRow } from './layout';

const RULER_Y = 7;
const BAR_HEIGHT = 7;

export function drawGutterLabel(parent: Element, y: number, text: string, fill: string, bold = false): void {
  const label = fitText(text, (GUTTER - 8) / (bold ? 1.1 : 1), 10);
  addText(parent, GUTTER - 7, y, label, { fill, size: 10, anchor: 'end', bold });
}

/** Numbers a row's cells at a power of two apart. Where there are several variables, each starts with its name. */
export function drawRuler(parent: Element, { row: { axis }, columns }: PlacedRow, theme: Theme): void {
  const style = { fill: theme.muted, size: 9 };
  const several = axis.bands.length > 1;
  const room = textWidth(String(indexOf(axis, axis.length - 1)), 9) + (columns.pitch < 18 ? 26 : 4);
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(room / columns.pitch)));
  drawGutterLabel(
    parent,
    RULER_Y,
    several || axis.kind === 'memory' ? 'slot' : axis.bands[0]!.name,
    theme.muted,
  );
  for (const { name, start, length } of axis.bands) {
    const left = columns.x(start) - columns.pitch / 2;
    const title = several ? fitText(name, length * columns.pitch + 8, 9) : '';
    if (title) addText(parent, left, RULER_Y, title, { ...style, fill: theme.text });
    for (const cell of range(start, start + length, stride)) {
      const x = columns.x(cell);
      if (title && x - room / 2 < left + textWidth(title, 9)) continue;
      addText(parent, x, RULER_Y, String(indexOf(axis, cell)), { ...style, anchor: 'middle' });
    }
  }
}

export function threadColumns({ active }: Stage, span: Span): Columns {
  return allColumns(simpleAxis('threads', 'thread', active.length), span);
}

/** Which threads work at a stage: circles where they fit, or else a bar cut into warps. */
export function drawThreads(parent: Element, stage: Stage, span: Span, top: number, theme: Theme): void {
  const { active } = stage;
  const columns = threadColumns(stage, span);
  const { pitch } = columns;
  const y = top + THREADS_HEIGHT / 2 - 1;
  drawGutterLabel(parent, y - 5, 'threads', theme.muted);
  drawGutterLabel(parent, y + 6, `${formatCount(active.length - sum(active))} idle`, theme.text);
  if (pitch >= 20) {
    active.forEach((flag, thread) => {
      const group = add(parent, 'g', { opacity: flag ? undefined : 0.4 });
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
