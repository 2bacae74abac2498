/**
 * Where everything in the grid lies: a field of blocks for each pass, and one more for the selected block's threads,
 * enlarged. The ground is x and z; a launch's x runs along x, its y along z, and its z upward in layers.
 */
import { max, sum } from 'd3';
import { Box3, Vector3 } from 'three';
import { volume, type Dim3, type Pass } from '../../profile/launch';
import { WARP } from '../../profile/stages';

/** Things in rows, numbered along each row and then row by row. */
export interface Arrangement {
  count: number;
  columns: number;
  rows: number;
}

export interface Field extends Arrangement {
  kind: 'blocks' | 'threads';
  pass: number;
  layers: number;
  /** Its far left corner. */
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

export interface Scene {
  blocks: Field[];
  /** Absent where the launch's threads are not known. */
  threads?: Field;
}

/** The camera's home, in radians: its turn about the vertical, and its tilt from it. */
export const HOME = { azimuth: 0.3, polar: 0.72 };

/** The share of its cell that a block covers. */
export const COVER = 0.88;

export const MOST_BLOCKS = 2 ** 24;

/** A software renderer takes about 25 µs a box, so past this many, blocks are texels of a sheet. */
const MOST_BOXES = 1100;

/** A pass of few blocks is drawn at least this large, as a share of the largest. */
const LEAST_SHARE = 0.14;

/** A shape as it is; a single row is wrapped at a power of two, to be about square. */
function arrange(shape: Dim3, widest = Infinity): Arrangement {
  const [x, y, z] = shape;
  const wrapped = Math.min(widest, 2 ** Math.ceil(Math.log2(x) / 2));
  const columns = y > 1 || z > 1 || x <= 4 ? x : wrapped;
  return { count: volume(shape), columns, rows: Math.ceil(volume(shape) / columns) };
}

/** The depth of a block over its width: its threads' own proportions, within reason. */
function depthOf(inner: Arrangement | undefined): number {
  return inner ? Math.max(0.4, Math.min(2, inner.rows / inner.columns)) : 1;
}

function blockField({ blocks, threads }: Pass, pass: number, boxes: boolean): Field {
  const { count, columns, rows } = arrange(blocks);
  const layers = blocks[2];
  const inner = threads && arrange(threads, WARP);
  const depth = depthOf(inner);
  const deep = (rows / layers) * depth;
  const tallest = layers > 1 ? 0.2 : Math.max(0.3, Math.max(columns, deep) * 0.085);
  const layerGap = Math.max(0.5, deep * (layers <= 4 ? 0.95 : 3.8 / layers));
  const place = { origin: new Vector3(), pitch: new Vector3(1, layerGap, depth), warpGap: 0 };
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

function threadField(inner: Arrangement, pass: number, size: number): Field {
  const depth = depthOf(inner);
  const width = (size / Math.max(1, depth)) * Math.min(1, 0.25 + inner.columns * 0.19);
  const pitch = new Vector3(width / inner.columns, 0, (width * depth) / inner.rows);
  const warpGap = WARP % inner.columns === 0 ? pitch.z * (inner.columns < WARP ? 0.45 : 0.15) : 0;
  const tallest = Math.min(pitch.x * 0.9, size * 0.08);
  return { ...inner, kind: 'threads', pass, layers: 1, origin: new Vector3(), pitch, tallest, warpGap };
}

export function boundsOf({ origin, pitch, columns, rows, layers, tallest, warpGap, count }: Field): Box3 {
  const gaps = warpGap * Math.floor((count - 1) / WARP);
  const size = new Vector3(columns * pitch.x, (layers - 1) * pitch.y + tallest, rows * pitch.z + gaps);
  return new Box3(origin.clone(), origin.clone().add(size));
}

/** The box of one block or thread, at a share of the field's tallest. */
export function boxOf(field: Field, id: number, height: number, box = new Box3()): Box3 {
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

export function fieldsOf({ blocks, threads }: Scene): Field[] {
  return threads ? [...blocks, threads] : blocks;
}

function sizeOf(field: Field): Vector3 {
  return boundsOf(field).getSize(new Vector3());
}

/** Sets the passes side by side, in rows where there are many. */
function placePasses(fields: Field[]): void {
  const side = (field: Field): number => Math.max(sizeOf(field).x, sizeOf(field).z);
  const largest = max(fields, side) ?? 1;
  const gap = largest * 0.16;
  const across = fields.length <= 3 ? fields.length : Math.ceil(Math.sqrt(fields.length));
  let x = 0;
  fields.forEach((field, index) => {
    const scale = Math.max(1, (largest * LEAST_SHARE) / side(field));
    field.pitch.multiplyScalar(scale);
    if (index % across === 0) x = 0;
    field.origin.set(x, 0, Math.floor(index / across) * (largest + 2 * gap));
    x += sizeOf(field).x + gap;
  });
}

/** Sets the enlarged block to the right of the grid, or before it, whichever leaves both larger in the frame. */
function placeThreads(field: Field, grid: Box3, aspect: number): void {
  const [sin, cos] = [Math.sin(HOME.azimuth), Math.cos(HOME.azimuth)];
  const onScreen = ({ x, y, z }: Vector3): [number, number] => [
    x * cos + z * sin,
    (x * sin + z * cos) * Math.cos(HOME.polar) + y * Math.sin(HOME.polar),
  ];
  const [whole, own] = [grid.getSize(new Vector3()), sizeOf(field)];
  const [[gridWide, gridTall], [wide, tall]] = [onScreen(whole), onScreen(own)];
  const beside =
    Math.max((gridWide + wide) / aspect, gridTall, tall) < Math.max(gridWide / aspect, gridTall + tall);
  const gap = own.x * 0.3;
  const centre = grid.getCenter(new Vector3()).setY(0);
  const right = (whole.x + own.x) / 2 + gap;
  const forward = (whole.z + own.z) / 2 + gap * 0.8;
  centre.add(
    beside ? new Vector3(right, 0, -right * sin * 0.4) : new Vector3(forward * sin * 1.6, 0, forward),
  );
  field.origin.copy(centre).sub(own.setY(0).multiplyScalar(0.5));
}

export function blockCount(passes: Pass[]): number {
  return sum(passes, ({ blocks }) => volume(blocks));
}

/** `pass` is the selected block's, and `aspect` the frame's width over its height. */
export function layOutScene(passes: Pass[], pass: number, aspect: number): Scene {
  const boxes = blockCount(passes) <= MOST_BOXES;
  const blocks = passes.map((each, index) => blockField(each, index, boxes));
  placePasses(blocks);
  const inner = blocks[pass]?.inner;
  if (!inner) return { blocks };

  const grid = blocks.reduce((bounds, field) => bounds.union(boundsOf(field)), new Box3());
  const { x, y, z } = grid.getSize(new Vector3());
  const threads = threadField(inner, pass, Math.max(x, y, z) * (blockCount(passes) === 1 ? 1.8 : 0.56));
  placeThreads(threads, grid, aspect);
  return { blocks, threads };
}
