/** An error's first case, close up: the threads above, and below them the array with the element that they meet in or miss. */
import { range } from 'd3';
import type { Fault, FaultAccess, FaultTarget } from '../../../core/profile/faults';
import { countOf, formatCount } from '../../../core/profile/format';
import type { Frame } from '../chart';
import { add, addText, rounded } from '../common/svg';
import { fitText, textWidth, widestText } from '../common/text';
import type { Theme } from '../theme';
import { tint } from '../tree/cells';
import { ascending, someColumns, widthInCells, type CellColumns } from '../tree/columns';

export type DrawableFault = Fault & { target: FaultTarget };

export const FAULT_HEIGHT = 92;

const MARGIN = 10;
const TAG_HEIGHT = 17;
const CELL = { top: 42, height: 20, widest: 56 };
const SIZE = 10.5;
const VERBS = { read: 'reads', write: 'writes', update: 'updates', barrier: 'waits' };

export function isDrawable(fault: Fault | undefined): fault is DrawableFault {
  return fault?.target !== undefined;
}

/** A few words on what is wrong with the element. */
export function describeFault({ id, cause, target, value }: DrawableFault): string {
  const { text, index, others = [] } = target;
  if (cause === 'freed') return `${text} was freed`;
  if (cause === 'wild-pointer') return 'no device memory is there';
  if (id === 'out-of-bounds') return `${text} is ${index < 0 ? 'before the start' : 'past the end'}`;
  if (id === 'uninitialized' || id === 'unwritten-output') return `nothing has written ${text}`;
  if (id === 'not-finite') return `${text} is ${value}`;
  if (id === 'rounding') return `${text} stalls at ${value}`;
  if (id !== 'lost-value') return `both meet in ${text}, in no set order`;
  if (cause === 'counted-twice') return `${text} is counted twice`;
  return others.length > 0 ? `${text} and others never reach the total` : `${text} never reaches the total`;
}

/** The faulty elements with their neighbours, and both ends of the array: as many as there is room for. */
function elementsShown({ index, length, others = [] }: FaultTarget, room: number): number[] {
  const end = length ?? index + 3;
  const inside = (element: number): boolean => element >= 0 && element < end;
  const around = (reach: number, marked: number[]): number[] =>
    ascending([
      ...marked,
      ...[0, Math.min(index, end), ...(length ? [length - 1] : [])]
        .flatMap((middle) => range(middle - reach, middle + reach + 1))
        .filter(inside),
    ]);
  const choices = [4, 3, 2, 1, 0].map((reach) => around(reach, [index, ...others.slice(0, 3)]));
  return choices.find((elements) => widthInCells(elements) <= room) ?? around(0, [index]);
}

function drawArray(root: Element, fault: DrawableFault, columns: CellColumns, theme: Theme): void {
  const { index, length = Infinity, others = [] } = fault.target;
  const middle = CELL.top + CELL.height / 2;
  for (const element of columns.cells()) {
    const x = columns.x(element);
    const faulty = element === index || others.includes(element);
    const outside = element < 0 || element >= length;
    add(root, 'rect', {
      x: x - columns.pitch / 2 + 1,
      y: CELL.top,
      width: columns.pitch - 2,
      height: CELL.height,
      rx: 2.5,
      fill: outside ? theme.surface : faulty ? tint(theme, 0.14, theme.bad) : theme.raised,
      stroke: faulty ? theme.bad : theme.border,
      'stroke-width': faulty ? 1.6 : 1,
      'stroke-dasharray': outside ? '3 2' : undefined,
    });
    addText(root, x, middle, `[${element}]`, {
      fill: faulty ? theme.bad : theme.muted,
      size: SIZE,
      anchor: 'middle',
    });
    const side = element === length - 1 ? 1 : element === 0 && index < 0 ? -1 : 0;
    if (side === 0 || fault.id !== 'out-of-bounds') continue;
    const wall = `M${rounded(x + (side * columns.pitch) / 2)},${CELL.top - 4}v${CELL.height + 8}`;
    add(root, 'path', { d: wall, stroke: theme.text, 'stroke-width': 2 });
  }
  for (const x of columns.breaks)
    addText(root, x, middle - 3, '…', { fill: theme.muted, size: 9, anchor: 'middle' });
}

/** A tag for each thread, side by side over the element, with an arrow to it or, for a read, from it. */
function drawAccesses(root: Element, fault: DrawableFault, x: number, { width, theme }: Frame): void {
  const accesses = fault.accesses?.slice(0, 2) ?? [];
  const blocks = accesses.some(({ block }) => block !== 0);
  const wording = ({ thread, block, kind, line }: FaultAccess): string =>
    `${blocks ? `block ${formatCount(block)}, ` : ''}thread ${thread} ${VERBS[kind]}, line ${line}`;
  const room = (width - 2 * MARGIN) / accesses.length;
  const size = Math.max(8, Math.min(SIZE, (room - 18) / widestText(accesses.map(wording), 1)));
  const labels = accesses.map((access) => fitText(wording(access), room - 17, size));
  const pitch = widestText(labels, size) + 17;
  const left = Math.max(
    MARGIN,
    Math.min(width - MARGIN - pitch * labels.length, x - (pitch * labels.length) / 2),
  );
  accesses.forEach(({ kind }, index) => {
    const middle = left + (index + 0.5) * pitch;
    const tag = { x: middle - pitch / 2 + 3, y: 2, width: pitch - 6, height: TAG_HEIGHT, rx: TAG_HEIGHT / 2 };
    add(root, 'rect', { ...tag, fill: theme.surface, stroke: theme.bad });
    addText(root, middle, 2 + TAG_HEIGHT / 2, labels[index]!, { fill: theme.text, size, anchor: 'middle' });
    const atCell = x + (accesses.length > 1 ? 14 * index - 7 : 0);
    const atTag = Math.max(tag.x + 12, Math.min(tag.x + tag.width - 12, atCell + (atCell - x) * 5));
    const ends: Point[] = [
      [atTag, 3 + TAG_HEIGHT],
      [atCell, CELL.top - 1],
    ];
    if (kind === 'read') ends.reverse();
    drawArrow(root, ends[0]!, ends[1]!, theme.bad);
  });
}

type Point = [x: number, y: number];

function drawArrow(root: Element, from: Point, to: Point, stroke: string): void {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barb = (turn: number): Point => [
    to[0] - 6 * Math.cos(angle + turn),
    to[1] - 6 * Math.sin(angle + turn),
  ];
  const [start, tip, left, right] = [from, to, barb(0.5), barb(-0.5)].map((point) =>
    point.map(rounded).join(),
  );
  add(root, 'path', {
    d: `M${start}L${tip}M${left}L${tip}L${right}`,
    fill: 'none',
    stroke,
    'stroke-width': 1.5,
  });
}

/** Takes `FAULT_HEIGHT`, whatever the frame's height. */
export function drawFault(root: Element, fault: DrawableFault, frame: Frame): void {
  const { width, theme } = frame;
  const { target } = fault;
  const span = { left: MARGIN, width: width - 2 * MARGIN };
  const least = textWidth(`[${Math.max(Math.abs(target.index), target.length ?? 0)}]`, SIZE) + 10;
  const elements = elementsShown(target, span.width / least);
  const columns = someColumns(
    elements,
    span,
    Math.min(Math.max(least, CELL.widest), span.width / widthInCells(elements)),
  );
  const x = columns.x(target.index);
  drawArray(root, fault, columns, theme);
  drawAccesses(root, fault, x, frame);

  const y = CELL.top + CELL.height + 14;
  const verdict = fitText(describeFault(fault), span.width / 1.12, 11);
  const half = (1.12 * textWidth(verdict, 11)) / 2;
  const middle = Math.max(MARGIN + half, Math.min(width - MARGIN - half, x));
  addText(root, middle, y, verdict, { fill: theme.bad, bold: true, anchor: 'middle' });

  if (target.length === undefined) return;
  const name = `${target.variable} has ${countOf(target.length, 'element')}`;
  const [first, last] = [
    columns.x(elements[0]!) - columns.pitch / 2,
    columns.x(elements.at(-1)!) + columns.pitch / 2,
  ];
  const needed = textWidth(name, SIZE) + 12;
  const left = Math.min(first, middle - half - needed);
  const right = Math.max(last, middle + half + needed);
  const style = { fill: theme.muted, size: SIZE };
  if (left >= MARGIN) addText(root, left, y, name, style);
  else if (right <= width - MARGIN) addText(root, right, y, name, { ...style, anchor: 'end' });
}
