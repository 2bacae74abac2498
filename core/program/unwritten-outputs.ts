/** Finds copies to the host that take elements which nothing wrote, and whether the grid of a launch explains them. */
import type { Fault } from '../profile/faults';
import { volume, type Dim3 } from '../profile/launch';
import type { Allocation, BufferRange, Command, LaunchCommand, Program, ReadCommand } from './program';
import { elementOf } from './stream-races';

/** A bit for each word of a range, from bit `first` on, set where it is unwritten. Nothing where none is. */
type BitsOf = (range: BufferRange) => { words: Uint32Array; first: number } | undefined;

interface Gaps {
  count: number;
  /** The first unwritten element of the copy, and the first written one after that. */
  first: number;
  resumed?: number;
}

/** Whether a grid is too small for the elements, or is the right one turned round. The counts must agree exactly. */
function causeOf(blocks: Dim3, threads: Dim3, all: number, gaps: Gaps, rowLength?: number): Partial<Fault> {
  const [across, down] = [blocks[0] * threads[0], blocks[1] * threads[1]];
  const launched = volume(blocks) * volume(threads);
  const width = rowLength ?? (gaps.first === across ? gaps.resumed : undefined) ?? gaps.first / down;
  const height = all / width;
  const written = all - gaps.count;
  const isPlane = down > 1 && Number.isInteger(width) && Number.isInteger(height);
  if (isPlane && written === Math.min(across, width) * Math.min(down, height)) {
    const swapped =
      (across >= height && down >= width) ||
      (blocks[1] * threads[0] >= width && blocks[0] * threads[1] >= height);
    const reason = `${across} × ${down} threads were launched, for ${height} rows of ${width}`;
    return { cause: swapped ? 'axes-swapped' : 'small-grid', reason };
  }
  return written === launched
    ? { cause: 'small-grid', reason: `${launched} threads were launched for ${all}` }
    : {};
}

export class UnwrittenOutputs {
  readonly faults = new Map<string, Fault>();
  /** By their offsets: the allocations that launches could reach, each with the last that could. */
  private readonly reached = new Map<
    number,
    { allocation: Allocation; command: LaunchCommand; launch: number; otherGrids: boolean }
  >();

  constructor(
    private readonly program: Program,
    private readonly bitsOf: BitsOf,
  ) {}

  launched(command: LaunchCommand, launch: number): void {
    for (const allocation of command.allocations ?? []) {
      const before = this.reached.get(allocation.range.offset);
      const otherGrids =
        !!before && (before.otherGrids || `${before.command.blocks}` !== `${command.blocks}`);
      this.reached.set(allocation.range.offset, { allocation, command, launch, otherGrids });
    }
  }

  /** Call it for each other command, with the memory as that leaves it. */
  follow(command: Command): void {
    if (command.kind === 'allocate') this.allocated(command.range);
    if (command.kind === 'read') this.read(command);
  }

  /** A new allocation takes the place of any that lay there. */
  private allocated({ offset, byteLength }: BufferRange): void {
    for (const [start, { allocation }] of this.reached)
      if (start < offset + byteLength && offset < start + allocation.range.byteLength)
        this.reached.delete(start);
  }

  /** An element counts where no word of it is written. */
  private read({ from, rows, place }: ReadCommand): void {
    const key = JSON.stringify(place);
    const bits = this.faults.has(key) ? undefined : this.bitsOf(from);
    const holds = ({ offset, byteLength }: BufferRange): boolean =>
      offset <= from.offset && from.offset < offset + byteLength;
    const last = bits && [...this.reached.values()].find(({ allocation }) => holds(allocation.range));
    if (!bits || !last) return;
    const { allocation, command, launch, otherGrids } = last;
    const stride = allocation.element?.byteLength || 4;
    const isUnwritten = (at: number): boolean => {
      const lead = (from.offset % 4) + 4 * bits.first;
      for (let bit = (lead + at) >>> 2; bit <= (lead + at + stride - 1) >>> 2; bit++)
        if (!((bits.words[bit >>> 5]! >>> bit) & 1)) return false;
      return true;
    };
    const { pitch = from.byteLength, width = pitch } = rows ?? {};
    const perRow = Math.floor(width / stride);
    const all = perRow * Math.ceil(from.byteLength / pitch);
    const offsetOf = (index: number): number =>
      Math.floor(index / perRow) * pitch + (index % perRow) * stride;
    const gaps: Gaps = { count: 0, first: 0 };
    for (let index = 0; index < all; index++) {
      if (!isUnwritten(offsetOf(index))) gaps.resumed ??= gaps.count > 0 ? index : undefined;
      else if (gaps.count++ === 0) gaps.first = index;
    }
    if (gaps.count === 0) return;
    const { name, threads } = this.program.kernels[command.kernel]!;
    this.faults.set(key, {
      id: 'unwritten-output',
      launch,
      kernel: name,
      places: [place, command.place].filter((each) => each !== undefined),
      count: gaps.count,
      outOf: all,
      target: elementOf(allocation, from.offset - allocation.range.offset + offsetOf(gaps.first)),
      // What an earlier grid wrote, as in a reduction of two launches, says nothing of this one's size.
      ...(!otherGrids && causeOf(command.blocks as Dim3, threads!, all, gaps, rows && perRow)),
    });
  }
}
