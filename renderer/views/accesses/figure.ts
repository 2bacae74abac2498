/** Which elements each thread touches: one warp's request close up, over maps of that warp and of the block. */
import { WARP } from '../../../core/profile/warp-model';
import { elementOf } from '../../../core/profile/elements';
import type { Frame } from '../chart';
import type { Swatch } from '../common/legend';
import type { Box } from '../common/painter';
import { addGroup, addText } from '../common/svg';
import type { Theme } from '../theme';
import { tint } from '../tree/cells';
import type { CellColumns } from '../tree/columns';
import { GUTTER } from '../tree/layout';
import { drawGutterLabel } from '../tree/margins';
import { FigurePage } from '../tree/page';
import { AccessMap, MAP_MARGIN } from './map-figure';
import type { Pattern, WarpExecution } from './pattern';
import { drawRequest, laneColumns } from './request-figure';

const LEAST_HEIGHT_FOR_MAP = 190;
const BETWEEN_MAPS = 36;
const CLOSE_ELEMENTS = 48;
const TALLEST_ROW = 40;

function legendOf(theme: Theme): Swatch[] {
  return [
    { label: 'At this access', colour: theme.accent },
    { label: 'At another', colour: tint(theme, 0.35) },
    { label: 'Fetched, unused', colour: theme.idle },
  ];
}

export class AccessesFigure {
  private readonly page: FigurePage;
  private readonly box: Box;
  private readonly marks: SVGGElement;
  private readonly blockMap?: AccessMap;
  /** Where the warp's map goes, in a block of several warps. */
  private readonly warpBox?: Box;
  private warpMap?: AccessMap;
  private lanes?: CellColumns;

  constructor(
    root: SVGGElement,
    private readonly pattern: Pattern,
    private readonly threads: number,
    private readonly frame: Frame,
  ) {
    const { theme } = frame;
    this.page = new FigurePage(root, frame);
    const { group: page, height } = this.page;
    const width = Math.max(1, this.page.width - GUTTER - 12);
    const mapped = height >= LEAST_HEIGHT_FOR_MAP && width > 4 * BETWEEN_MAPS;
    this.box = { x: GUTTER, y: 4, width, height: Math.min(130, mapped ? height * 0.38 : height - 8) };
    if (mapped) {
      const y = this.box.height + 14 + MAP_MARGIN.top;
      const box = {
        x: GUTTER,
        y,
        width,
        height: Math.min(threads * TALLEST_ROW, height - y - MAP_MARGIN.bottom),
      };
      if (threads > WARP) {
        this.warpBox = { ...box, width: (width - BETWEEN_MAPS) / 2 };
        Object.assign(box, { x: GUTTER + this.warpBox.width + BETWEEN_MAPS, width: this.warpBox.width });
      }
      this.blockMap = new AccessMap(pattern, [0, threads], box);
      this.blockMap.draw(page, `The block's ${pattern.verb}`, theme);
      addText(page, GUTTER - 38, y + box.height / 2, 'thread', {
        fill: theme.muted,
        size: 10,
        anchor: 'middle',
        upright: true,
      });
      drawGutterLabel(page, y + box.height + 10, 'element', theme.muted);
    }
    this.marks = addGroup(page);
  }

  mark(request: WarpExecution, thread?: number): void {
    const { marks, pattern, threads, warpBox } = this;
    const { theme } = this.frame;
    const first = request.warp * WARP;
    marks.replaceChildren();
    this.page.setLegend(legendOf(theme), thread);
    this.lanes = laneColumns(request, threads, this.box);
    drawRequest(marks, request, this.lanes, this.box, thread, theme);
    // A loop's reads lie far apart, so the warp's map looks closely at where this one starts.
    const start = Math.min(...request.accesses.map(elementOf));
    const window: [number, number] | undefined =
      pattern.executions.length > 1 ? [start, start + CLOSE_ELEMENTS] : undefined;
    this.warpMap =
      warpBox && new AccessMap(pattern, [first, Math.min(threads, first + WARP)], warpBox, window);
    this.warpMap?.draw(marks, `Warp ${request.warp}'s ${pattern.verb}${window ? ', close up' : ''}`, theme);
    const execution = new Set([...request.execution.requests.values()].flat());
    for (const map of [this.warpMap, this.blockMap]) map?.mark(marks, execution, thread, theme);
  }

  threadAt(pointX: number, pointY: number): number | undefined {
    const [x, y] = this.page.locate(pointX, pointY);
    if (y < this.box.y + this.box.height) return this.lanes?.cellAt(x);
    return this.warpMap?.threadAt(x, y) ?? this.blockMap?.threadAt(x, y);
  }
}
