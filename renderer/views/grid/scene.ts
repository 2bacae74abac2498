/**
 * Where everything in the grid lies: a field of blocks for each pass, and one more for the selected block's threads,
 * enlarged. The ground is x and z; a launch's x runs along x, its y along z, and its z upward in layers.
 */
import { max, sum } from 'd3';
import { Box3, Vector3 } from 'three';
import { volume, type Dim3, type Pass } from '../../../core/profile/launch';
import { WARP } from '../../../core/profile/warp-model';

/** Things in rows, numbered along each row and then row by row. */
export interface Arrangement {
  count: number;
  columns: number;
  rows: number;
}

export interface BoxField extends Arrangement {
  kind: 'blocks' | 'threads';
  pass: number;
  layers: number;
  /** The position of the field's far left corner. */
  origin: Vector3;
  /** From one cell to the next: along a row, between layers, and between rows. */
  pitch: Vector3;
  /** The height of its tallest box; 0 where there are too many, and each layer is one flat sheet. */
  tallest: number;
  /** The extra room after each warp, where warps are whole rows. */
  warpGap: number;
  /** The threads within each block. */
  inner?: Arrangement;
}

export interface GridScene {
  blocks: BoxField[];
  /** Absent where the launch's threads are not known. */
  threads?: BoxField;
}

/** The camera's home, in radians: its turn about the vertical, and its tilt from it. */
export const HOME = { azimuth: 0.3, polar: 0.68 };

/** A lone sheet has no height to show, and is looked at from above, like a map. */
export function homeOf({ blocks, threads }: GridScene): typeof HOME {
  const flat = !threads && blocks.every(({ tallest, layers }) => tallest === 0 && layers === 1);
  return flat ? { azimuth: 0, polar: 0.001 } : HOME;
}

/** The share of its cell that a block covers. */
export const COVER = 0.84;

export const MOST_BLOCKS = 2 ** 24;

/** Past this many, boxes would be a few pixels each, and blocks are texels of a sheet. */
const MOST_BOXES = 1100;

/** Past this many, blocks are too small to show their threads' proportions, and are square. */
const MOST_WIDE_BLOCKS = 64;

/** A pass of few blocks is drawn at least this large, as a share of the largest. */
const LEAST_SHARE = 0.14;

/** The depth of a cell over its width in a stack of layers, which would else be very tall. */
const LAYERED_DEPTH = 0.45;

/** The most that an enlarged thread is deeper than wide. */
const LONGEST_THREAD = 1.7;

/** A flat launch with more blocks than this along one side, and more than 16 times the other's, would be a mere line. */
const LONGEST_SIDE = 128;

/** A shape as it is; a row or a thin strip is wrapped at a power of two, to be about `stretch` times as wide as deep. */
function arrange(shape: Dim3, stretch = 1): Arrangement {
  const [x, y, z] = shape;
  const count = volume(shape);
  const thin = y === 1 ? x > 8 : Math.max(x, y) > Math.max(LONGEST_SIDE, 16 * Math.min(x, y));
  const columns =
    thin && z === 1 ? Math.min(count, 2 ** Math.max(0, Math.round(Math.log2(count * stretch) / 2))) : x;
  return { count, columns, rows: Math.ceil(count / columns) };
}

/** A block's threads as they are; a single row is wrapped at the end of a warp, or before. */
function arrangeThreads(shape: Dim3): Arrangement {
  return arrange(shape, Math.min(4, WARP ** 2 / volume(shape)));
}

/** The depth of a block over its width: its threads' own proportions, within reason. */
function depthOf(inner: Arrangement | undefined): number {
  return inner ? Math.max(0.55, Math.min(2, inner.rows / inner.columns)) : 1;
}

/** Up to eight layers stand clear of each other, seen from the camera's home; more share the same height. */
function layerGap(depth: number, layers: number): number {
  return (depth / Math.tan(HOME.polar)) * 1.45 * Math.min(1, 8 / layers);
}

function blockField({ blocks, threads }: Pass, pass: number, boxes: boolean, aspect: number): BoxField {
  // Sheets have too many blocks to be told apart by place, so they may take the frame's shape.
  const { count, columns, rows } = arrange(blocks, boxes ? 1 : threads ? Math.max(1, aspect * 0.5) : aspect);
  const layers = blocks[2];
  const inner = threads && arrangeThreads(threads);
  const depth = layers > 1 ? LAYERED_DEPTH : Math.max(depthOf(inner), count > MOST_WIDE_BLOCKS ? 1 : 0);
  const deep = (rows / layers) * depth;
  const tallest = layers > 1 ? 0.2 : Math.max(0.3, Math.max(columns, deep) * 0.075);
  const place = {
    origin: new Vector3(),
    pitch: new Vector3(1, layerGap(deep, layers), depth),
    warpGap: 0,
  };
  return {
    kind: 'blocks',
    pass,
    count,
    columns,
    rows: rows / layers,
    layers,
    inner,
    tallest: boxes ? tallest : 0,
    ...place,
  };
}

function threadField(inner: Arrangement, layers: number, pass: number, size: number): BoxField {
  const { count, columns } = inner;
  const rows = inner.rows / layers;
  const depth =
    layers > 1
      ? (LAYERED_DEPTH * rows) / columns
      : Math.min(depthOf(inner), (LONGEST_THREAD * rows) / columns);
  const width = (size / Math.max(1, depth)) * Math.min(1, 0.25 + columns * 0.19);
  const pitch = new Vector3(width / columns, layerGap(width * depth, layers), (width * depth) / rows);
  const warpGap = layers === 1 && WARP % columns === 0 ? pitch.z * (columns < WARP ? 0.6 : 0.3) : 0;
  const tallest = Math.min(pitch.x * 0.9, pitch.z * 0.9, size * 0.08);
  return {
    kind: 'threads',
    pass,
    count,
    columns,
    rows,
    layers,
    origin: new Vector3(),
    pitch,
    tallest,
    warpGap,
  };
}

export function boundsOf({ origin, pitch, columns, rows, layers, tallest, warpGap, count }: BoxField): Box3 {
  const gaps = warpGap * Math.floor((count - 1) / WARP);
  const size = new Vector3(columns * pitch.x, (layers - 1) * pitch.y + tallest, rows * pitch.z + gaps);
  return new Box3(origin.clone(), origin.clone().add(size));
}

/** The box of one block or thread, at a share of the field's tallest. */
export function boxOf(field: BoxField, id: number, height: number, box = new Box3()): Box3 {
  const { origin, pitch, columns, rows, tallest, warpGap } = field;
  const margin = (1 - COVER) / 2;
  const row = Math.floor(id / columns);
  box.min
    .set((id % columns) + margin, Math.floor(row / rows), (row % rows) + margin)
    .multiply(pitch)
    .add(origin);
  box.min.z += warpGap * Math.floor(id / WARP);
  box.max.set(pitch.x * COVER, tallest * height, pitch.z * COVER).add(box.min);
  return box;
}

export function fieldsOf({ blocks, threads }: GridScene): BoxField[] {
  return threads ? [...blocks, threads] : blocks;
}

function sizeOf(field: BoxField): Vector3 {
  return boundsOf(field).getSize(new Vector3());
}

/** Sets two passes side by side, three one before the other, and more in columns. */
function placePasses(fields: BoxField[]): void {
  const side = (field: BoxField): number => Math.max(sizeOf(field).x, sizeOf(field).z);
  const largest = max(fields, side) ?? 1;
  const gap = largest * (fields.length === 2 ? 0.12 : 0.3);
  const down = fields.length === 2 ? 1 : fields.length === 3 ? 3 : Math.ceil(Math.sqrt(fields.length));
  const corner = new Vector3();
  let right = -gap;
  fields.forEach((field, index) => {
    field.pitch.multiplyScalar(Math.max(1, (largest * LEAST_SHARE) / side(field)));
    if (index % down === 0) corner.set(right + gap, 0, 0);
    field.origin.copy(corner);
    corner.z += sizeOf(field).z + gap;
    right = Math.max(right, boundsOf(field).max.x);
  });
}

/** Sets the enlarged block to the right of the grid, or before it, whichever leaves both larger in the frame. */
function placeThreads(field: BoxField, grid: Box3, aspect: number): void {
  const [sin, cos] = [Math.sin(HOME.azimuth), Math.cos(HOME.azimuth)];
  const onScreen = ({ x, y, z }: Vector3): [number, number] => [
    x * cos + z * sin,
    (z / cos) * Math.cos(HOME.polar) + y * Math.sin(HOME.polar),
  ];
  const [whole, own] = [grid.getSize(new Vector3()), sizeOf(field)];
  const [[gridWide, gridTall], [wide, tall]] = [onScreen(whole), onScreen(own)];
  const beside =
    Math.max((gridWide + wide) / aspect, gridTall, tall) <
    Math.max(gridWide / aspect, (gridTall + tall) * 1.25);
  const gap = Math.max(own.x, whole.x) * 0.14;
  const centre = grid.getCenter(new Vector3()).setY(0);
  const right = (whole.x + own.x) / 2 + gap;
  const forward = (whole.z + own.z) / 2 + gap * 0.8 + own.y * Math.tan(HOME.polar);
  centre.add(beside ? new Vector3(right, 0, 0) : new Vector3((forward * sin) / cos, 0, forward));
  field.origin.copy(centre).sub(own.setY(0).multiplyScalar(0.5));
}

export function blockCount(passes: Pass[]): number {
  return sum(passes, ({ blocks }) => volume(blocks));
}

/** `pass` is the selected block's, and `aspect` the width over the height of the room for it. */
export function layOutScene(passes: Pass[], pass: number, aspect: number): GridScene {
  const boxes = blockCount(passes) <= MOST_BOXES;
  const blocks = passes.map((each, index) => blockField(each, index, boxes, aspect));
  placePasses(blocks);
  const inner = blocks[pass]?.inner;
  if (!inner) return { blocks };

  const grid = blocks.reduce((bounds, field) => bounds.union(boundsOf(field)), new Box3());
  const { x, y, z } = grid.getSize(new Vector3());
  const threads = threadField(
    inner,
    passes[pass]!.threads![2],
    pass,
    Math.max(x, y * 0.6, z) * (blockCount(passes) === 1 ? 1.8 : inner.columns >= 4 * inner.rows ? 0.9 : 0.66),
  );
  placeThreads(threads, grid, aspect);
  return { blocks, threads };
}
