/** The grid drawn in SVG, back to front: for files, and for a window with no WebGL. */
import { rgb } from 'd3';
import { Box3, Vector3 } from 'three';
import { entryOf } from '../../../core/profile/collections';
import { add, rounded } from '../common/svg';
import { topOf, type Viewpoint } from './camera';
import { pathThrough } from './outlines';
import { LEAST_THREAD_PIXELS, threadPixels } from './pick';
import { coloursOf, type GridPicture } from './picture';
import { boundsOf, boxOf, COVER, fieldsOf, type BoxField } from './scene';

/** How bright a box's sides are, against its top: those that face along x, and along z. */
export const SIDE_LIGHT = { x: 0.66, z: 0.8 };

/** Past this many marks, a sheet's blocks are merged into patches. */
const MOST_PATCHES = 40_000;

function dimmed(colour: string, light: number): string {
  const { r, g, b } = rgb(colour);
  return rgb(r * light, g * light, b * light).formatHex();
}

/** The transform that maps a square of `columns` × `rows` units onto the top of a box. */
function ontoTop(box: Box3, view: Viewpoint, columns: number, rows: number): string {
  const [[x, y], [xRight, yRight], , [xNear, yNear]] = topOf(box).map((corner) => view.project(corner)) as [
    [number, number],
    [number, number],
    unknown,
    [number, number],
  ];
  const matrix = [
    (xRight - x) / columns,
    (yRight - y) / columns,
    (xNear - x) / rows,
    (yNear - y) / rows,
    x,
    y,
  ];
  return `matrix(${matrix.map((entry) => entry.toPrecision(6)).join(',')})`;
}

function drawThreadLines(parent: Element, { inner }: BoxField, box: Box3, view: Viewpoint): void {
  const { columns, rows } = inner!;
  const down = Array.from({ length: columns - 1 }, (_, column) => `M${column + 1},0V${rows}`);
  const across = Array.from({ length: rows - 1 }, (_, row) => `M0,${row + 1}H${columns}`);
  const ink = { stroke: '#000000', 'stroke-width': 0.14, 'stroke-opacity': 0.2 };
  add(parent, 'path', {
    d: [...down, ...across].join(''),
    transform: ontoTop(box, view, columns, rows),
    ...ink,
  });
}

function drawBoxes(parent: Element, picture: GridPicture, field: BoxField, view: Viewpoint): void {
  const { palette, shades, heightOf } = coloursOf(picture, field);
  const { eye } = view;
  const threaded = threadPixels(field, view) >= LEAST_THREAD_PIXELS;
  const boxes = Array.from(shades, (shade, id) => ({
    box: boxOf(field, id, heightOf(id)),
    fill: palette[shade]!,
  }));
  boxes.sort((a, b) => a.box.min.y - b.box.min.y || a.box.min.dot(eye) - b.box.min.dot(eye));
  for (const { box, fill } of boxes) {
    const top = topOf(box);
    const face = (corners: Vector3[], colour: string): void =>
      void add(parent, 'path', {
        d: pathThrough(corners.map((corner) => view.project(corner))),
        fill: colour,
      });
    const side = (a: number, b: number): Vector3[] => [
      top[a]!,
      top[b]!,
      ...[b, a].map((corner) => top[corner]!.clone().setY(box.min.y)),
    ];
    face(eye.x > 0 ? side(1, 2) : side(3, 0), dimmed(fill, SIDE_LIGHT.x));
    face(eye.z > 0 ? side(2, 3) : side(0, 1), dimmed(fill, SIDE_LIGHT.z));
    face(top, fill);
    if (threaded) drawThreadLines(parent, field, box, view);
  }
}

/** The blocks along each side of a patch: 1 unless the pass is very large. */
export function patchSide({ count }: BoxField): number {
  return Math.ceil(Math.sqrt(count / MOST_PATCHES));
}

/** One path for each colour. A patch takes the highest shade among its blocks, so that a straggler stays in sight. */
function drawSheet(
  parent: Element,
  picture: GridPicture,
  field: BoxField,
  layer: number,
  view: Viewpoint,
): void {
  const { palette, shades } = coloursOf(picture, field);
  const { columns, rows, pitch } = field;
  const side = patchSide(field);
  const size = rounded(side === 1 && pitch.x * view.scale > 3 ? COVER : side * 1.15);
  const paths = new Map<number, string[]>();
  for (let row = 0; row < rows; row += side) {
    for (let column = 0; column < columns; column += side) {
      let shade = -1;
      for (let line = row; line < Math.min(rows, row + side); line++) {
        const first = (layer * rows + line) * columns;
        shade = Math.max(shade, ...shades.subarray(first + column, first + Math.min(columns, column + side)));
      }
      if (shade >= 0) entryOf(paths, shade, () => []).push(`M${column},${row}h${size}v${size}h-${size}z`);
    }
  }
  const bounds = boundsOf(field);
  bounds.max.y = layer * pitch.y;
  const sheet = add(parent, 'g', { transform: ontoTop(bounds, view, columns, rows) });
  for (const [shade, parts] of [...paths].sort(([a], [b]) => a - b))
    add(sheet, 'path', { d: parts.join(''), fill: palette[shade] });
}

export function drawVector(parent: Element, picture: GridPicture, view: Viewpoint): void {
  const depth = (field: BoxField): number => boundsOf(field).getCenter(new Vector3()).setY(0).dot(view.eye);
  for (const field of fieldsOf(picture.scene).toSorted((a, b) => depth(a) - depth(b))) {
    if (field.tallest > 0) drawBoxes(parent, picture, field, view);
    else for (let layer = 0; layer < field.layers; layer++) drawSheet(parent, picture, field, layer, view);
  }
}
