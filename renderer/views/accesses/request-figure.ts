/** One warp's request: its threads above, and below them the sectors of memory that it fetches. */
import { range } from 'd3';
import { countOf, formatCount } from '../../../core/profile/format';
import { WARP } from '../../../core/profile/warp-model';
import type { Access } from '../../../core/profile/accesses';
import { SECTOR_BYTES, slotBytes, unitsOf } from '../../../core/profile/stages/warp-costs';
import type { Box } from '../common/painter';
import { add, addText, rounded } from '../common/svg';
import { textWidth } from '../common/text';
import type { Theme } from '../theme';
import { drawThread, rectPath } from '../tree/cells';
import { ascending, runsOf, someColumns, widthInCells, type CellColumns } from '../tree/columns';
import { drawGutterLabel } from '../tree/margins';
import type { WarpExecution } from './pattern';

const SECTOR_HEIGHT = 15;

/** The room for memory that is skipped between two sectors, in sectors. */
const SKIPPED = 0.8;

/** A few sectors are not stretched across the figure: their small footprint is the point. */
const LEAST_SECTORS_ACROSS = 9;

export function laneColumns({ warp }: WarpExecution, threads: number, box: Box): CellColumns {
  const lanes = range(warp * WARP, Math.min(threads, (warp + 1) * WARP));
  return someColumns(lanes, { left: box.x, width: box.width }, Math.min(40, box.width / lanes.length));
}

export function drawLanes(
  parent: Element,
  lanes: CellColumns,
  y: number,
  colourOf: (thread: number) => string,
  theme: Theme,
): void {
  for (const thread of lanes.cells()) {
    const x = lanes.x(thread);
    if (lanes.pitch >= textWidth(String(lanes.cells().at(-1)), 9) + 8) {
      drawThread(parent, x, y, thread, 7, colourOf(thread), theme);
      continue;
    }
    add(parent, 'circle', { cx: x, cy: y + 3, r: Math.min(4, lanes.pitch * 0.38), fill: colourOf(thread) });
    if (thread % 4 === 0)
      addText(parent, x, y - 7, String(thread), { fill: theme.muted, size: 9, anchor: 'middle' });
  }
}

/** Labels each run of sectors with its first element, where there is room. */
function drawAddresses(
  parent: Element,
  sectors: CellColumns,
  perSector: number,
  box: Box,
  theme: Theme,
): void {
  let free = -Infinity;
  const starts = sectors.pitch > 44 ? sectors.cells() : runsOf(sectors.cells()).map(([first]) => first);
  for (const sector of starts) {
    const text = formatCount(Math.floor(sector * perSector));
    const x = sectors.x(sector) - sectors.pitch / 2;
    if (x < free || x + textWidth(text, 9) > box.x + box.width + 6) continue;
    const y = box.y + box.height - 5;
    add(parent, 'path', { d: `M${rounded(x + 0.5)},${y - 9}v13`, stroke: theme.border });
    addText(parent, x + 3, y, text, { fill: theme.muted, size: 9 });
    free = x + textWidth(text, 9) + 14;
  }
}

export function drawRequest(
  parent: Element,
  request: WarpExecution,
  lanes: CellColumns,
  box: Box,
  selected: number | undefined,
  theme: Theme,
): void {
  const { accesses, execution, warp } = request;
  const bytes = slotBytes(execution.variable);
  const fetched = ascending(unitsOf(accesses, SECTOR_BYTES));
  const pitch = box.width / Math.max(LEAST_SECTORS_ACROSS, widthInCells(fetched, SKIPPED));
  const sectors = someColumns(fetched, { left: box.x, width: box.width }, pitch, SKIPPED);
  const [laneY, top] = [box.y + 12, box.y + box.height - SECTOR_HEIGHT - 13];
  const slotWidth = ((pitch - 1) * bytes) / SECTOR_BYTES;
  const slotX = (slot: number): number => {
    const sector = Math.floor((slot * bytes) / SECTOR_BYTES);
    return sectors.x(sector) - (pitch - 1) / 2 + (slot - (sector * SECTOR_BYTES) / bytes) * slotWidth;
  };

  const ground = fetched.map((sector) =>
    rectPath(sectors.x(sector) - (pitch - 1) / 2, top, pitch - 1, SECTOR_HEIGHT),
  );
  add(parent, 'path', { d: ground.join(''), fill: theme.idle });
  const drawAccesses = (some: Access[], colour: string, width: number): void => {
    const slots = some.flatMap(({ slot, site }) => range(slot, slot + site.width));
    const used = slots.map((slot) =>
      rectPath(slotX(slot), top, slotWidth > 4 ? slotWidth - 0.7 : slotWidth + 0.2, SECTOR_HEIGHT),
    );
    const lines = some.map(({ thread, slot, site }) => {
      const x = (slotX(slot) + slotX(slot + site.width - 1) + slotWidth) / 2;
      return `M${rounded(lanes.x(thread))},${laneY + 6}L${rounded(x)},${rounded(top)}`;
    });
    add(parent, 'path', { d: lines.join(''), fill: 'none', stroke: colour, 'stroke-width': width });
    add(parent, 'path', { d: used.join(''), fill: colour });
  };
  drawAccesses(accesses, theme.accent, 0.7);
  drawAccesses(
    accesses.filter(({ thread }) => thread === selected),
    theme.selected,
    2,
  );

  const working = new Set(accesses.map(({ thread }) => thread));
  const colourOf = (thread: number): string =>
    thread === selected ? theme.selected : working.has(thread) ? theme.accent : theme.idle;
  drawLanes(parent, lanes, laneY, colourOf, theme);
  const skips = sectors.breaks.map(
    (x) =>
      `M${rounded(x - (SKIPPED * pitch) / 2 + 1)},${rounded(top + SECTOR_HEIGHT / 2)}h${rounded(SKIPPED * pitch - 2)}`,
  );
  add(parent, 'path', { d: skips.join(''), stroke: theme.muted, 'stroke-dasharray': '1 1.5' });
  drawAddresses(parent, sectors, SECTOR_BYTES / bytes / execution.variable.elementSlots, box, theme);
  drawGutterLabel(parent, top + SECTOR_HEIGHT + 7, countOf(fetched.length, 'sector'), theme.muted);
  drawGutterLabel(parent, laneY + 1, `warp ${warp}`, theme.text);
  drawGutterLabel(parent, top + SECTOR_HEIGHT / 2, execution.variable.name, theme.text);
}
