/** A program's commands in order, on a lane for each stream: launches in their kernels' colours, and transfers in grey. */
import { group, lab } from 'd3';
import { cached } from '../../../core/profile/analysis/cached';
import type { Fault } from '../../../core/profile/faults';
import { formatBytes, formatNs } from '../../../core/profile/format';
import { kernelTotals, type Survey, type SurveyedCommand } from '../../../core/profile/survey';
import type { Frame } from '../chart';
import { add, addGroup, addText, rounded, type Attributes } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import { THEMES, type Theme } from '../theme';
import { lanesOf, type Lanes, type Wait } from './lanes';
import { stripLayout, visibleBars, WHOLE_STRIP, type StripBar, type StripRange } from './layout';

/** What is singled out on the strip. Launches are given by their numbers. */
export interface StripMarks {
  range?: StripRange;
  profiled?: readonly [first: number, last: number];
  /** Where the keyboard is. */
  cursor?: number;
  withErrors?: number[];
  /** Races between streams, each drawn as the wait that it lacks; and the one that is pointed at. */
  races?: Fault[];
  pointed?: Fault;
}

export const WIDTHS_NOTE = 'Widths follow time, above a least width.';
export const LANES_NOTE =
  'Each stream has a lane, and an arrow is a wait. Commands ran one at a time here, so their overlap is not measured.';

const TRANSFERS = { write: 'upload', read: 'read-back', copy: 'copy' };
/** The series that kernels take, by rank. The next would be mistaken for the selection. */
const COLOURED_KERNELS = 5;
/** Room above and below the bars, for the outline of the selection. */
const MARGIN = 4;
const LABEL_PADDING = 6;
const MISSING = 'missing wait';
const NAMES_WIDTH = 58;
/** More arrows than one for this many pixels could not be told apart. */
const ARROW_SPACING = 6;

const kernelRanks = cached(
  (survey: Survey) => new Map(kernelTotals(survey).map(({ kernel }, rank) => [kernel, rank])),
);

export function kernelColour(survey: Survey, kernel: string, { series }: Theme): string {
  const rank = kernelRanks(survey).get(kernel)!;
  return rank < COLOURED_KERNELS ? series[rank]! : series.at(-1)!;
}

export function commandName(command: SurveyedCommand): string {
  return command.kind === 'launch' ? command.kernel : TRANSFERS[command.kind];
}

/** The fullest of a command's labels that fits. */
function labelOf(command: SurveyedCommand, width: number): string | undefined {
  const name = commandName(command);
  const time = command.ns === undefined ? '' : ` · ${formatNs(command.ns)}`;
  const size = command.kind !== 'launch' && command.bytes ? ` ${formatBytes(command.bytes)}` : '';
  const whole = [name + size + time, name + time, name].find((label) => textWidth(label) <= width);
  return whole ?? (width > 34 ? fitText(name, width) : undefined);
}

function inkOn(fill: string): string {
  return lab(fill).l > 58 ? THEMES.light.text : THEMES.light.surface;
}

/** How many lanes the strip has, and the room at its left for their names. */
export function stripShape(survey: Survey, { races }: StripMarks): { lanes: number; left: number } {
  const lanes = lanesOf(survey, races)?.names.length;
  return { lanes: lanes ?? 1, left: lanes ? NAMES_WIDTH : 0 };
}

/** `height` is a lane's, and `xOf` places the edge before a command where that is visible. */
function drawWaits(
  root: SVGGElement,
  lanes: Lanes,
  { races = [], pointed }: StripMarks,
  xOf: (edge: number) => { x: number; visible: boolean },
  { theme, width, height }: Frame,
): void {
  const arrow = ({ from, to }: Wait): { line: string; head: string } => {
    const [down, x] = [Math.sign(to.lane - from.lane) || 1, xOf(to.edge).x];
    const [start, tip] = [(from.lane + 0.5) * height, (to.lane + 0.5) * height];
    const beside = rounded((from.lane + 0.5 + down / 2) * height);
    return {
      line: `M${xOf(from.edge).x},${start}V${beside}H${x}V${tip - 6 * down}`,
      head: `M${x},${tip}l-4,${-7 * down}h8z`,
    };
  };
  const draw = (waits: Wait[], colour: string, style: Attributes): void => {
    const arrows = waits.map(arrow);
    if (arrows.length === 0) return;
    add(root, 'path', { d: arrows.map(({ line }) => line).join(''), fill: 'none', stroke: colour, ...style });
    add(root, 'path', { d: arrows.map(({ head }) => head).join(''), fill: colour });
  };
  const visible = lanes.waits.filter(({ to }) => xOf(to.edge).visible);
  const cellOf = ({ from, to }: Wait): string =>
    `${from.lane} ${to.lane} ${Math.round(xOf(to.edge).x / ARROW_SPACING)}`;
  draw([...new Map(visible.map((wait) => [cellOf(wait), wait])).values()], theme.text, {
    'stroke-width': 1.25,
  });
  for (const race of races) {
    const [wait] = lanes.missing(race).filter(({ to }) => xOf(to.edge).visible);
    if (!wait) continue;
    draw([wait], theme.bad, { 'stroke-width': race === pointed ? 3 : 2, 'stroke-dasharray': '4 2' });
    if (race !== (pointed ?? races[0])) continue;
    // The host's lane is mostly empty.
    const [x, room] = [xOf(wait.to.edge).x, textWidth(MISSING) + 2 * LABEL_PADDING];
    const left = x > width / 2 ? x - room - LABEL_PADDING : x + LABEL_PADDING;
    add(root, 'rect', { x: left, y: height / 2 - 7, width: room, height: 14, fill: theme.surface });
    addText(root, left + room / 2, height / 2, MISSING, { fill: theme.bad, bold: true, anchor: 'middle' });
  }
}

export function drawStrip(whole: SVGGElement, survey: Survey, marks: StripMarks, frame: Frame): void {
  const { theme } = frame;
  const { range = WHOLE_STRIP, profiled, cursor, withErrors = [] } = marks;
  const layout = stripLayout(survey);
  const { commands, edges, commandOf } = layout;
  const [lanes, shape] = [lanesOf(survey, marks.races), stripShape(survey, marks)];
  const [width, height] = [frame.width - shape.left - 2 * MARGIN, frame.height / shape.lanes];
  const bars = visibleBars(layout, range, width);
  const topOf = (command = 0): number => height * (lanes?.laneOf[command] ?? 0);
  const pixelOf = (share: number): number =>
    MARGIN + Math.max(0, Math.min(1, (share - range[0]) / (range[1] - range[0]))) * width;

  for (const [lane, name] of lanes?.names.entries() ?? []) {
    const y = (lane + 0.5) * height;
    addText(whole, shape.left - 2, y, name, { fill: theme.muted, anchor: 'end' });
    add(whole, 'path', { d: `M${shape.left + MARGIN},${y}h${width}`, stroke: theme.idle });
  }
  const root = lanes ? addGroup(whole, shape.left) : whole;
  const fillOf = ({ command }: StripBar): string => {
    const shown = commands[command]!;
    return shown.kind === 'launch' ? kernelColour(survey, shown.kernel, theme) : theme.idle;
  };
  const outlineOf = ({ command, left, right }: StripBar): string => {
    const inset = MARGIN + (commands[command]!.kind === 'launch' || lanes ? 0 : 3);
    const [top, bottom] = [topOf(command) + inset, topOf(command) + height - inset];
    const gap = right - left > 12 ? 1 : right - left > 3 ? 0.5 : 0;
    return `M${MARGIN + left + gap},${top}H${MARGIN + right - gap}V${bottom}H${MARGIN + left + gap}z`;
  };
  // One path for each colour keeps a thousand bars quick to draw, and small in a file.
  for (const [fill, alike] of group(bars, fillOf))
    add(root, 'path', { d: alike.map(outlineOf).join(''), fill });
  for (const bar of bars) {
    const room = bar.right - bar.left - 2 * LABEL_PADDING;
    const label = room > 0 && labelOf(commands[bar.command]!, room);
    const middle = MARGIN + (bar.left + bar.right) / 2;
    if (label)
      addText(root, middle, topOf(bar.command) + height / 2, label, {
        fill: inkOn(fillOf(bar)),
        anchor: 'middle',
      });
  }

  /** The visible extent of some launches, and the top of the first's lane, in pixels. */
  const extentOf = (first: number, last = first): [number, number, number] | undefined => {
    const [start, end] = [edges[commandOf[first] ?? -1], edges[(commandOf[last] ?? -2) + 1]];
    if (start === undefined || end === undefined || end <= range[0] || start >= range[1]) return undefined;
    return [pixelOf(start), pixelOf(end), topOf(commandOf[first])];
  };
  const outline = (extent: ReturnType<typeof extentOf>, stroke: string, dash?: string): void => {
    if (!extent) return;
    const [left, right, top] = extent;
    const box = { x: left - 2, y: top + 1, width: right - left + 4, height: height - 2, rx: 3 };
    add(root, 'rect', { ...box, fill: 'none', stroke, 'stroke-width': 2, 'stroke-dasharray': dash });
  };
  if (profiled) outline(extentOf(...profiled), theme.selected);
  if (cursor !== undefined) outline(extentOf(cursor), theme.text, '3 2');
  const flagged = new Set(
    withErrors.flatMap((launch) => {
      const [left, right = 0, top = 0] = extentOf(launch) ?? [];
      if (left === undefined) return [];
      return `M${Math.round(Math.min(left + 9, (left + right) / 2)) - 6},${top + 0.5}h12l-6,10z`;
    }),
  );
  const triangles = [...flagged].join('');
  if (triangles) add(root, 'path', { d: triangles, fill: theme.bad, stroke: theme.surface });
  const xOf = (edge: number): { x: number; visible: boolean } => {
    const share = Math.min(1, edges[edge] ?? 1);
    return { x: rounded(pixelOf(share)), visible: share >= range[0] && share <= range[1] };
  };
  if (lanes) drawWaits(root, lanes, marks, xOf, { theme, width, height });
}
