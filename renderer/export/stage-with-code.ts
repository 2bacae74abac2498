/** A slide: the tree at one stage, beside the code with that stage's line marked, under a sentence in large type. */
import { extent } from 'd3';
import type { Profile } from '../../core/profile/profile';
import { clampStage, type Stage } from '../../core/profile/stages';
import type { Chart, Frame, Subject } from '../views/chart';
import { addCode, MONO_WIDTH, sourceLines } from '../views/common/listing';
import { add, addGroup, addText } from '../views/common/svg';
import { treeChart } from '../views/tree/chart';
import { treeOf } from '../views/tree/subject';

const CODE_SHARE = 0.42;
const GAP = 18;
/** In a narrower picture a few lines of code stand above the tree. */
const LEAST_WIDTH = 800;
const STRIP_HEIGHT = 50;
/** The characters in a row of code, which set its size, and those of them that its line's number takes. */
const COLUMNS = 58;
const NUMBER_COLUMNS = 4;
const LEAST_SIZE = 10;
const LEADING = 1.42;

/** A line of the source, or the part of one that fits. */
interface Row {
  line: number;
  text: string;
  continues: boolean;
}

/** Breaks long lines at a space, with the rest indented under its beginning. */
function rowsOf(code: string, columns: number): Row[] {
  return sourceLines(code).flatMap((whole, index) => {
    const indent = ' '.repeat(Math.min(whole.length - whole.trimStart().length + 4, columns >> 2));
    const rows: string[] = [];
    // The indent is kept apart from the rest, since joining them would copy a long line once for each row.
    let [lead, rest] = ['', whole.trimEnd()];
    while (lead.length + rest.length > columns) {
      const space = lead.length + rest.lastIndexOf(' ', columns - lead.length);
      const cut = (space > columns / 2 ? space : columns) - lead.length;
      rows.push(lead + rest.slice(0, cut));
      [lead, rest] = [indent, rest.slice(cut).trimStart()];
    }
    return [...rows, lead + rest].map((text, part) => ({ line: index + 1, text, continues: part > 0 }));
  });
}

/** The stages that have a line, and the current one. The step across blocks may have none: it is the work of the one before. */
function placedStages(subject: Subject): { placed: Stage[]; current?: Stage } {
  const { stages } = treeOf(subject);
  const reached = stages.slice(0, clampStage(stages, subject.stage ?? Infinity) + 1);
  const hasLine = ({ line }: Stage): boolean => line !== undefined;
  return { placed: stages.filter(hasLine), current: reached.findLast(hasLine) };
}

function drawCode(root: SVGGElement, subject: Subject, { width, height, theme }: Frame): void {
  const { source, survey } = subject.document as Profile;
  const { placed, current } = placedStages(subject);
  const { code } = survey?.sources?.find(({ name }) => name === current?.file) ?? source!;
  const size = Math.max(LEAST_SIZE, Math.min(width / (COLUMNS * MONO_WIDTH), height / 4.4));
  const [pitch, rowHeight] = [size * MONO_WIDTH, size * LEADING];
  const rows = rowsOf(code, Math.floor(width / pitch) - NUMBER_COLUMNS - 1);
  const room = Math.floor(height / rowHeight);

  // The code stands still from slide to slide, where the lines of all the stages fit.
  const rowOf = (stage?: Stage): number => rows.findIndex(({ line }) => line === stage?.line);
  const [top = 0, bottom = 0] = extent(
    placed.filter(({ file }) => file === current?.file),
    rowOf,
  );
  const middle = bottom - top < room - 2 ? (top + bottom) / 2 : rowOf(current);
  let first = Math.max(0, Math.min(Math.round(middle - (room - 1) / 2), rows.length - room));
  while (rows[first]?.continues) first++;

  rows.slice(first, first + room).forEach(({ line, text, continues }, at) => {
    const y = at * rowHeight;
    const row = add(root, 'g', { 'data-line': line, 'data-marked': line === current?.line ? '' : undefined });
    if (line === current?.line) {
      add(row, 'rect', { y, width, height: rowHeight, fill: theme.accent, opacity: 0.16 });
      add(row, 'rect', { y, width: 3, height: rowHeight, fill: theme.accent });
    }
    const [x, baseline] = [NUMBER_COLUMNS * pitch, y + rowHeight / 2];
    if (!continues)
      addText(row, x - pitch, baseline, `${line}`, { fill: theme.muted, size: size * 0.8, anchor: 'end' });
    addCode(row, { x, y: baseline, width: width - x }, text, { fill: theme.text, size });
  });
}

export const stageWithCodeChart: Chart = {
  ...treeChart,
  id: 'tree-code',
  label: 'Tree with its code',
  speaks: true,
  unavailable: (subject) =>
    treeChart.unavailable(subject) ??
    ((subject.document as Profile).source ? undefined : 'This profile does not hold its kernel’s text.'),

  /** What the stage does comes before where it was recorded. */
  caption(subject) {
    const { stages } = treeOf(subject);
    const whole = treeChart.caption(subject);
    const sentence = stages[clampStage(stages, subject.stage ?? Infinity)]?.caption ?? '';
    const parts = whole.split(` ${sentence}`);
    return sentence && parts.length > 1 ? `${sentence} ${parts.join('')}` : whole;
  },

  draw(root, subject, frame) {
    if (frame.width < LEAST_WIDTH) {
      drawCode(addGroup(root, 0, 0), subject, { ...frame, height: STRIP_HEIGHT });
      return treeChart.draw(addGroup(root, 0, STRIP_HEIGHT), subject, {
        ...frame,
        height: frame.height - STRIP_HEIGHT,
      });
    }
    const width = Math.round(frame.width * CODE_SHARE);
    drawCode(addGroup(root, 0, 0), subject, { ...frame, width });
    return treeChart.draw(addGroup(root, width + GAP, 0), subject, {
      ...frame,
      width: frame.width - width - GAP,
    });
  },
};
