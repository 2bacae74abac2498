/** What is written and outlined over the grid, in SVG: the same on screen and in a file. */
import { extent, pairs, polygonHull, range } from 'd3';
import { Vector3, type Box3 } from 'three';
import { unflatten } from '../../profile/launch';
import { WARP } from '../../profile/stages';
import type { Selection } from '../chart';
import { drawLegend, legendWidth } from '../common/legend';
import type { Box } from '../common/painter';
import { inkOn } from '../common/ramp';
import { add, addText, rounded, type TextStyle } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import { cornersOf, topOf, type Point, type Viewpoint } from './camera';
import { hitAt } from './pick';
import {
  coatOf,
  describePass,
  describeSelected,
  meaningOfHeight,
  threadLegend,
  type GridPicture,
} from './picture';
import { boundsOf, boxOf, fieldsOf, HOME, type Field } from './scene';

const LEGEND_ROW = 19;
const LEAST_NUMBERED_PIXELS = 24;
const LEAST_OUTLINED_PIXELS = 10;
const MOST_NUMBERS = 160;

export function pathThrough(points: Point[]): string {
  return `M${points.map((point) => point.map(rounded).join(',')).join('L')}z`;
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

class Labeller {
  private readonly taken: Box[] = [];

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
    for (const field of fieldsOf(scene)) if (field.layers > 1) this.layers(field);
  }

  /** Under the enlarged block: its name, and how many of its threads work at the current stage. */
  private threadCounts(field: Field): void {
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

  /** Lays a slip of paper, unless another is already there. */
  private claim(box: Box): boolean {
    if (this.taken.some((other) => overlap(box, other))) return false;
    this.taken.push(box);
    add(this.parent, 'rect', { ...box, rx: 3, fill: this.picture.theme.surface, opacity: 0.85 });
    return true;
  }

  /** Numbers the blocks and threads that are large enough on screen, and not hidden. */
  numbers(field: Field): void {
    const { picture, view } = this;
    const pixels = Math.min(field.pitch.x, field.pitch.z * view.eye.y * 1.6) * view.scale;
    if (pixels < LEAST_NUMBERED_PIXELS) return;
    const { palette, shades, heightOf } = coatOf(picture, field);
    const shape = field.kind === 'blocks' ? picture.profile.passes[field.pass]!.blocks : undefined;
    const ids = this.idsInView(field);
    for (const id of ids.length > MOST_NUMBERS ? [] : ids) {
      const text = shape && shape[1] > 1 ? unflatten(id, shape).slice(0, 2).join(',') : String(id);
      const at = view.project(centreOfTop(boxOf(field, id, heightOf(id))));
      const size = Math.min(15, pixels * 0.3 + 2);
      if (textWidth(text, size) > pixels * 0.85 || hitAt(picture, view, at)?.id !== id) continue;
      addText(this.parent, at[0], at[1], text, {
        fill: inkOn(palette[shades[id]!]!),
        size,
        anchor: 'middle',
      });
    }
  }

  /** The cells whose middles are in the frame, sought among those around the frame's middle. */
  private idsInView(field: Field): number[] {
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

  private warps(field: Field): void {
    if (field.warpGap === 0 || field.count <= WARP) return;
    const pixels =
      ((WARP / field.columns) * field.pitch.z + field.warpGap) * this.view.scale * this.view.eye.y;
    for (const first of range(0, field.count, WARP * strideFor(pixels))) {
      const { min, max } = boxOf(field, first + field.columns - 1, 0);
      this.beside(max.setZ(min.z + (field.pitch.z * WARP) / field.columns / 2), `warp ${first / WARP}`);
    }
  }

  private layers(field: Field): void {
    const { columns, rows, layers, pitch } = field;
    for (const layer of range(0, layers, strideFor(pitch.y * this.view.scale * Math.sin(HOME.polar))))
      this.beside(boxOf(field, (layer * rows + (rows >> 1) + 1) * columns - 1, 0).max, `z = ${layer}`);
  }

  private beside(point: Vector3, text: string): void {
    const [x, y] = this.view.project(point);
    this.write([x + textWidth(text, 9) / 2 + 12, y], text, { fill: this.picture.theme.muted, size: 9 });
  }

  private reachOf(field: Field): { middle: number; bottom: number } {
    const points = cornersOf(boundsOf(field)).map((corner) => this.view.project(corner));
    const [left, right] = extent(points, ([x]) => x) as Point;
    return { middle: (left + right) / 2, bottom: Math.max(...points.map(([, y]) => y)) };
  }
}

/** Every how many things to label, where they lie so many pixels apart. */
function strideFor(pixels: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(11 / pixels)));
}

function centreOfTop(box: Box3): Vector3 {
  return box.getCenter(new Vector3()).setY(box.max.y);
}

function topOnScreen(
  picture: GridPicture,
  view: Viewpoint,
  field: Field | undefined,
  id: number | undefined,
): Point[] {
  if (!field || id === undefined || id >= field.count) return [];
  const height = field.tallest > 0 ? coatOf(picture, field).heightOf(id) : 0;
  return topOf(boxOf(field, id, height)).map((corner) => view.project(corner));
}

/** Outlines a top, or rings it where it is too small to have an outline. */
function outline(parent: Element, top: Point[], colour: string, paper: string): void {
  const [a, , c] = top;
  if (!a || !c) return;
  const across = Math.hypot(c[0] - a[0], c[1] - a[1]);
  const ring = across < LEAST_OUTLINED_PIXELS;
  for (const [stroke, width] of [
    [paper, 3],
    [colour, 1.6],
  ] as const) {
    const ink = { fill: 'none', stroke, 'stroke-width': width, 'stroke-linejoin': 'round' };
    if (ring)
      add(parent, 'circle', {
        cx: (a[0] + c[0]) / 2,
        cy: (a[1] + c[1]) / 2,
        r: Math.max(5, across / 2 + 3),
        ...ink,
      });
    else add(parent, 'path', { d: pathThrough(top), ...ink });
  }
}

/** Frames the enlarged block, and ties it to its place in the grid by the two outermost lines between them. */
function drawLeaders(parent: Element, picture: GridPicture, view: Viewpoint, top: Point[]): void {
  const { threads } = picture.scene;
  if (!threads || top.length === 0) return;
  const bounds = boundsOf(threads).expandByScalar(3 / view.scale);
  const frame = polygonHull(cornersOf(bounds).map((corner) => view.project(corner)))!;
  const hull = polygonHull([...top, ...frame]) ?? [];
  const d = pairs([...hull, ...hull.slice(0, 1)])
    .filter(([from, to]) => top.includes(from) !== top.includes(to))
    .map((ends) => pathThrough(ends).slice(0, -1))
    .join('');
  const ink = { fill: 'none', stroke: picture.theme.selected };
  add(parent, 'path', { d, ...ink, 'stroke-width': 0.8, 'stroke-dasharray': '2 3', opacity: 0.7 });
  add(parent, 'path', { d: pathThrough(frame), ...ink, 'stroke-width': 1.2, 'stroke-linejoin': 'round' });
}

export function drawLabels(parent: Element, picture: GridPicture, view: Viewpoint): void {
  const { scene, selection, theme } = picture;
  const labeller = new Labeller(parent, picture, view);
  const top = topOnScreen(picture, view, scene.blocks[selection.pass], selection.block);
  for (const field of fieldsOf(scene)) labeller.numbers(field);
  drawLeaders(parent, picture, view, top);
  outline(parent, top, theme.selected, theme.surface);
  labeller.legends();
  labeller.titles();
}

export function drawHover(parent: Element, picture: GridPicture, view: Viewpoint, hover: Selection): void {
  const { scene, selection, theme } = picture;
  const own = hover.pass === selection.pass && hover.block === selection.block;
  const top = own
    ? topOnScreen(picture, view, scene.threads, hover.thread)
    : topOnScreen(picture, view, scene.blocks[hover.pass], hover.block);
  outline(parent, top, theme.text, theme.surface);
}
