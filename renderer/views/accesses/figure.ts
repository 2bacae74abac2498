/** Which elements each thread touches: one warp's request close up, over a map of the whole block. */
import type { Frame } from '../chart';
import { TITLED_AXIS_HEIGHT } from '../common/axis';
import type { Swatch } from '../common/legend';
import type { Box } from '../common/painter';
import { add, addGroup } from '../common/svg';
import type { Theme } from '../theme';
import type { Columns } from '../tree/columns';
import { GUTTER, magnification } from '../tree/layout';
import { AccessMap } from './map-figure';
import type { Pattern, WarpRequest } from './pattern';
import { drawRequest, laneColumns } from './request-figure';

const LEAST_HEIGHT_FOR_MAP = 175;

export function accessesLegend(thread: number | undefined, theme: Theme): Swatch[] {
  return [
    { label: 'Touched at this access', colour: theme.accent },
    { label: 'Fetched, unused', colour: theme.idle },
    ...(thread === undefined ? [] : [{ label: `Thread ${thread}`, colour: theme.selected }]),
  ];
}

export class AccessesFigure {
  private readonly scale: number;
  private readonly box: Box;
  private readonly map?: AccessMap;
  private readonly marks: SVGGElement;
  private lanes?: Columns;

  constructor(
    root: SVGGElement,
    pattern: Pattern,
    private readonly threads: number,
    private readonly frame: Frame,
  ) {
    this.scale = magnification(frame);
    const page = add(root, 'g', { transform: `scale(${this.scale})` });
    const [width, height] = [Math.max(1, frame.width / this.scale - GUTTER - 12), frame.height / this.scale];
    const mapped = height >= LEAST_HEIGHT_FOR_MAP;
    this.box = { x: GUTTER, y: 4, width, height: Math.min(130, mapped ? height * 0.38 : height - 8) };
    if (mapped) {
      const y = this.box.height + 16;
      this.map = new AccessMap(pattern, threads, {
        x: GUTTER,
        y,
        width,
        height: height - y - TITLED_AXIS_HEIGHT,
      });
      this.map.draw(page, frame.theme);
    }
    this.marks = addGroup(page);
  }

  mark(request: WarpRequest, thread?: number): void {
    const { theme } = this.frame;
    this.marks.replaceChildren();
    this.lanes = laneColumns(request, this.threads, this.box);
    drawRequest(this.marks, request, this.lanes, this.box, thread, theme);
    this.map?.mark(this.marks, [...request.turn.requests.values()].flat(), thread, theme);
  }

  threadAt(x: number, y: number): number | undefined {
    const above = y / this.scale < this.box.y + this.box.height;
    return above ? this.lanes?.cellAt(x / this.scale) : this.map?.threadAt(y / this.scale);
  }
}
