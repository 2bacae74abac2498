/** What is written over the grid, in SVG: the same on screen and in a file. */
import { extent, range } from 'd3';
import { Vector3, type Box3 } from 'three';
import { unflatten } from '../../../core/profile/launch';
import { WARP } from '../../../core/profile/warp-model';
import { drawLegend, legendWidth } from '../common/legend';
import type { Box } from '../common/painter';
import { inkOn } from '../common/ramp';
import { add, addText, type TextStyle } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import { formatPlace } from '../tree/subject';
import { cornersOf, topOf, type Point, type Viewpoint } from './camera';
import { drawSelection } from './outlines';
import { hitAt } from './pick';
import {
  coloursOf,
  describePass,
  describeSelected,
  meaningOfHeight,
  threadLegend,
  type GridPicture,
} from './picture';
import { boundsOf, boxOf, fieldsOf, HOME, type BoxField } from './scene';

const LEGEND_ROW = 19;
const LEAST_NUMBERED_PIXELS = 19;
const MOST_NUMBERS = 160;

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

class Labeller {
  private readonly taken: Box[] = [];
  private readonly numbered = new Set<BoxField>();

  constructor(
    private readonly parent: Element,
    private readonly picture: GridPicture,
    private readonly view: Viewpoint,
  ) {}

  /** Writes on a slip of paper, moved into the frame, unless other text is already there. */
  write([middle, y]: Point, text: string, style: TextStyle): void {
    const { view } = this;
    const size = style.size ?? 11;
    const fitted = fitText(text, view.width - 12, size);
    const width = textWidth(fitted, size) * (style.bold ? 1.1 : 1) + 6;
    const x = Math.max(2, Math.min(middle - width / 2, view.width - width - 2));
    const box = { x, y: y - size / 2 - 1, width, height: size + 2 };
    if (view.sees([middle, box.y]) && view.sees([middle, y + size / 2]) && this.claim(box))
      addText(this.parent, x + width / 2, y, fitted, { ...style, anchor: 'middle' });
  }

  legends(): void {
    const { legends, theme } = this.picture;
    let [x, y] = [10, this.view.height - LEGEND_ROW / 2 - 3];
    for (const legend of legends) {
      const width = legendWidth(legend);
      if (x > 10 && x + width > this.view.width - 6) [x, y] = [10, y - LEGEND_ROW];
      this.claim({ x: x - 5, y: y - LEGEND_ROW / 2, width: width + 10, height: LEGEND_ROW });
      drawLegend(this.parent, legend, x, y, theme);
      x += width + 22;
    }
  }

  titles(): void {
    const { scene, profile, selection, theme } = this.picture;
    this.write([0, 11], describePass(profile, selection.pass), { fill: theme.text });
    const height = meaningOfHeight(this.picture);
    if (height) this.write([this.view.width, 11], `Height: ${height}`, { fill: theme.muted, size: 10 });
    if (scene.threads) {
      this.threadCounts(scene.threads);
      this.warps(scene.threads);
    }
    for (const field of scene.blocks.length > 1 ? scene.blocks : []) {
      const { name } = profile.passes[field.pass]!;
      const [x, y] = this.view.project(topOf(boundsOf(field))[0]!);
      this.write([x + textWidth(name, 10) / 2, y - 7], name, { fill: theme.muted, size: 10 });
    }
    for (const field of fieldsOf(scene)) {
      if (field.layers > 1) this.layers(field);
      else if (field.kind === 'blocks' && !this.numbered.has(field)) this.rows(field);
    }
  }

  /** Under the enlarged block: its name, and how many of its threads work at the current stage. */
  private threadCounts(field: BoxField): void {
    const { picture, view } = this;
    const { middle, bottom } = this.reachOf(field);
    this.write([middle, bottom + 14], describeSelected(picture), {
      fill: picture.theme.text,
      bold: true,
    });
    const legend = threadLegend(picture);
    const width = legendWidth(legend);
    const box = {
      x: Math.max(4, Math.min(middle - width / 2, view.width - width - 4)),
      y: bottom + 22,
      width,
      height: 14,
    };
    if (legend.length > 0 && view.sees([middle, bottom + 36]) && this.claim(box))
      drawLegend(this.parent, legend, box.x, box.y + 7, picture.theme);
  }

  /** Draws a label on a plain background, unless it would overlap one that is drawn already. */
  private claim(box: Box): boolean {
    if (this.taken.some((other) => overlap(box, other))) return false;
    this.taken.push(box);
    add(this.parent, 'rect', { ...box, rx: 3, fill: this.picture.theme.surface });
    return true;
  }

  /** Numbers the blocks and threads that are large enough on screen, and not hidden. */
  numbers(field: BoxField): void {
    const { picture, view } = this;
    const pixels = Math.min(field.pitch.x, field.pitch.z * view.eye.y * 1.6) * view.scale;
    if (pixels < LEAST_NUMBERED_PIXELS) return;
    const { palette, shades, heightOf } = coloursOf(picture, field);
    const shape = field.kind === 'blocks' ? picture.profile.passes[field.pass]!.blocks : undefined;
    const ids = this.idsInView(field);
    for (const id of ids.length > MOST_NUMBERS ? [] : ids) {
      const text = shape && shape[1] > 1 ? unflatten(id, shape).slice(0, 2).join(',') : String(id);
      const at = view.project(centreOfTop(boxOf(field, id, heightOf(id))));
      const size = Math.min(15, pixels * 0.3 + 2);
      if (textWidth(text, size) > pixels * 0.85 || hitAt(picture, view, at)?.id !== id) continue;
      this.numbered.add(field);
      addText(this.parent, at[0], at[1], text, {
        fill: inkOn(palette[shades[id]!]!),
        size,
        anchor: 'middle',
      });
    }
  }

  /** The cells whose middles are in the frame, sought among those around the frame's middle. */
  private idsInView(field: BoxField): number[] {
    const { view } = this;
    const { columns, rows, count, pitch, origin } = field;
    const inView = (id: number): boolean => view.sees(view.project(centreOfTop(boxOf(field, id, 1))));
    if (field.tallest > 0) return range(count).filter(inView);
    const ray = view.rayThrough([view.width / 2, view.height / 2]);
    const middle = ray
      .at(-ray.origin.y / ray.direction.y, new Vector3())
      .sub(origin)
      .divide(pitch)
      .floor();
    const near = (centre: number, limit: number): number[] =>
      range(Math.max(0, centre - 20), Math.min(limit, centre + 20));
    const ids = near(middle.z, rows).flatMap((row) =>
      near(middle.x, columns).map((column) => row * columns + column),
    );
    return ids.filter((id) => id < count && inView(id));
  }

  private warps(field: BoxField): void {
    if (field.warpGap === 0 || field.count <= WARP) return;
    const pixels =
      ((WARP / field.columns) * field.pitch.z + field.warpGap) * this.view.scale * this.view.eye.y;
    for (const first of range(0, field.count, WARP * strideFor(pixels))) {
      const { min, max } = boxOf(field, first + field.columns - 1, 0);
      this.beside(max.setZ(min.z + (field.pitch.z * WARP) / field.columns / 2), `warp ${first / WARP}`);
    }
  }

  /** Where blocks are too small for numbers of their own, some rows get their first block's. */
  private rows(field: BoxField): void {
    const { rows, columns, pitch, pass } = field;
    const { blocks } = this.picture.profile.passes[pass]!;
    const nameOf = (row: number): string =>
      blocks[1] > 1 && blocks[0] === columns
        ? `y = ${row}`
        : formatPlace(unflatten(row * columns, blocks), blocks);
    const stride = strideFor((pitch.z * this.view.scale * this.view.eye.y) / 1.6);
    const inView = (row: number): boolean => this.view.sees(this.view.project(endOfRow(field, row, -1)));
    for (const row of rows > 1 ? range(0, rows, stride).filter(inView) : [])
      this.beside(endOfRow(field, row, -1), nameOf(row), -1);
  }

  private layers(field: BoxField): void {
    const { rows, layers, pitch, kind } = field;
    const side = kind === 'blocks' ? -1 : 1;
    for (const layer of range(0, layers, strideFor(pitch.y * this.view.scale * Math.sin(HOME.polar))))
      this.beside(endOfRow(field, layer * rows + (side < 0 ? rows >> 1 : 0), side), `z = ${layer}`, side);
  }

  private beside(point: Vector3, text: string, side = 1): void {
    const [x, y] = this.view.project(point);
    const reach = textWidth(text, 9) / 2 + (side > 0 ? 12 : 8);
    this.write([x + side * reach, y], text, { fill: this.picture.theme.muted, size: 9 });
  }

  private reachOf(field: BoxField): { middle: number; bottom: number } {
    const points = cornersOf(boundsOf(field)).map((corner) => this.view.project(corner));
    const [left, right] = extent(points, ([x]) => x) as Point;
    return { middle: (left + right) / 2, bottom: Math.max(...points.map(([, y]) => y)) };
  }
}

/** Every how many things to label, where they lie so many pixels apart. */
function strideFor(pixels: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(11 / pixels)));
}

/** The middle of a row's left end, or its right, on the ground. Rows count on through the layers. */
function endOfRow(field: BoxField, row: number, side: number): Vector3 {
  const box = boxOf(field, row * field.columns + (side < 0 ? 0 : field.columns - 1), 0);
  return box.getCenter(new Vector3()).setX(side < 0 ? box.min.x : box.max.x);
}

function centreOfTop(box: Box3): Vector3 {
  return box.getCenter(new Vector3()).setY(box.max.y);
}

export function drawLabels(parent: Element, picture: GridPicture, view: Viewpoint): void {
  const labeller = new Labeller(parent, picture, view);
  drawSelection(parent, picture, view);
  for (const field of fieldsOf(picture.scene)) labeller.numbers(field);
  labeller.legends();
  labeller.titles();
}
