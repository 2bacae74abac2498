/** Every recorded access of a block to one buffer: a thread a row, and the buffer's elements across. */
import { extent, range } from 'd3';
import { cached } from '../../profile/analysis/cached';
import { formatCount } from '../../profile/format';
import { WARP } from '../../profile/stages';
import { type Access } from '../../profile/stages/log';
import { drawBottomAxis, roundValues } from '../common/axis';
import type { Box } from '../common/painter';
import { add, addText } from '../common/svg';
import { textWidth } from '../common/text';
import type { Theme } from '../theme';
import { rectPath, tint } from '../tree/cells';
import { elementOf, type Pattern } from './pattern';

const contentsOf = cached(({ turns }: Pattern) => {
  const accesses = turns.flatMap(({ requests }) => [...requests.values()].flat());
  const [first, last] = extent(accesses, elementOf) as [number, number];
  return { accesses, first, last };
});

export class AccessMap {
  private readonly first: number;
  private readonly length: number;

  constructor(
    private readonly pattern: Pattern,
    private readonly threads: number,
    private readonly box: Box,
  ) {
    const { first, last } = contentsOf(pattern);
    this.first = first;
    this.length = last - first + 1;
  }

  draw(parent: Element, theme: Theme): void {
    const { box, first, length, threads } = this;
    const bands = range(0, threads, 2 * WARP).map((thread) =>
      rectPath(box.x, this.y(thread), box.width, this.y(Math.min(threads, thread + WARP)) - this.y(thread)),
    );
    add(parent, 'path', { d: bands.join(''), fill: theme.raised });
    add(parent, 'path', { d: this.marksOf(contentsOf(this.pattern).accesses, 1.2), fill: tint(theme, 0.45) });

    const ticks = roundValues(first, first + Math.max(1, length - 1), box.width / 90)
      .filter(({ value }) => Number.isInteger(value) && value < first + length)
      .map(({ value }) => ({ at: this.x(value + 0.5), label: formatCount(value) }))
      .filter(({ at, label }) => at + textWidth(label) / 2 < box.x + box.width + 8);
    drawBottomAxis(parent, box, { ticks, title: `Element of ${this.pattern.variable.name}` }, theme);
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2((threads * 18) / box.height)));
    for (const thread of range(0, threads, stride)) {
      const y = Math.max(box.y + 4, this.y(thread + 0.5));
      addText(parent, box.x - 7, y, `thread ${thread}`, { fill: theme.muted, size: 10, anchor: 'end' });
    }
  }

  /** Marks the accesses of one turn, and all those of one thread. */
  mark(parent: Element, turn: Access[], thread: number | undefined, theme: Theme): void {
    const own = contentsOf(this.pattern).accesses.filter((access) => access.thread === thread);
    add(parent, 'path', { d: this.marksOf(turn, 2.6), fill: theme.accent });
    add(parent, 'path', { d: this.marksOf(own, 3.6), fill: theme.selected });
  }

  threadAt(y: number): number | undefined {
    const thread = Math.floor(((y - this.box.y) / this.box.height) * this.threads);
    return thread >= 0 && thread < this.threads ? thread : undefined;
  }

  private x(element: number): number {
    return this.box.x + ((element - this.first) / this.length) * this.box.width;
  }

  private y(thread: number): number {
    return this.box.y + (thread / this.threads) * this.box.height;
  }

  /** A mark for each access, but no more than one to a pixel. */
  private marksOf(accesses: Access[], least: number): string {
    const size = (room: number): number => Math.max(least, room > 5 ? room - 1 : room);
    const [width, height] = [size(this.box.width / this.length), size(this.box.height / this.threads)];
    const marks = new Map<number, string>();
    for (const access of accesses) {
      const [x, y] = [this.x(elementOf(access) + 0.5), this.y(access.thread + 0.5)];
      const pixel = Math.floor(y) * 2 ** 16 + Math.floor(x);
      if (!marks.has(pixel)) marks.set(pixel, rectPath(x - width / 2, y - height / 2, width, height));
    }
    return [...marks.values()].join('');
  }
}
