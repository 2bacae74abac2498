/** Every recorded access of some threads to one buffer: a thread a row, and the buffer's elements across, to scale. */
import { extent, range } from 'd3';
import { formatCount } from '../../../core/profile/format';
import { WARP } from '../../../core/profile/warp-model';
import { elementOf } from '../../../core/profile/elements';
import { type Access } from '../../../core/profile/accesses';
import { roundValues } from '../common/axis';
import type { Box } from '../common/painter';
import { add, addText, rounded } from '../common/svg';
import { fitText, textWidth } from '../common/text';
import type { Theme } from '../theme';
import { rectPath, tint } from '../tree/cells';
import { accessesIn, type Pattern } from './pattern';

/** The room that a map needs above its box, and below it. */
export const MAP_MARGIN = { top: 16, bottom: 18 };

const LABEL_SIZE = 9;
const LEAST_ELEMENTS = 8;

export class AccessMap {
  private readonly accesses: Access[];
  private readonly first: number;
  private readonly length: number;

  constructor(
    pattern: Pattern,
    /** The first thread, and one past the last. */
    private readonly threads: [number, number],
    private readonly box: Box,
    /** The first element in view and one past the last; by default, all that these threads touch. */
    window: [number, number] = [0, Infinity],
  ) {
    this.accesses = accessesIn(pattern).filter(
      (access) => this.has(access.thread) && elementOf(access) >= window[0] && elementOf(access) < window[1],
    );
    const [first = 0, last = 0] = extent(this.accesses, elementOf);
    this.first = first;
    this.length = Number.isFinite(window[1]) ? window[1] - first : Math.max(LEAST_ELEMENTS, last - first + 1);
  }

  draw(parent: Element, title: string, theme: Theme): void {
    const { box } = this;
    const [from, to] = this.threads;
    const bands = range(from, to, 2 * WARP).map((thread) =>
      rectPath(box.x, this.y(thread), box.width, this.y(Math.min(to, thread + WARP)) - this.y(thread)),
    );
    add(parent, 'path', { d: bands.join(''), fill: theme.raised });
    add(parent, 'rect', { ...box, fill: 'none', stroke: theme.gridline });
    add(parent, 'path', { d: this.marksOf(this.accesses, 1.2), fill: tint(theme, 0.35) });
    addText(parent, box.x, box.y - 8, fitText(title, box.width, 10), { fill: theme.text, size: 10 });
    this.drawAxes(parent, theme);
  }

  /** Marks the accesses of one execution, and all those of one thread. */
  mark(parent: Element, execution: Set<Access>, thread: number | undefined, theme: Theme): void {
    const own = this.accesses.filter((access) => access.thread === thread);
    add(parent, 'path', {
      d: this.marksOf(
        this.accesses.filter((access) => execution.has(access)),
        2.6,
      ),
      fill: theme.accent,
    });
    add(parent, 'path', { d: this.marksOf(own, 3.6), fill: theme.selected });
  }

  threadAt(x: number, y: number): number | undefined {
    const { box, threads } = this;
    const thread = threads[0] + Math.floor(((y - box.y) / box.height) * (threads[1] - threads[0]));
    return x >= box.x && x <= box.x + box.width && this.has(thread) ? thread : undefined;
  }

  private has(thread: number): boolean {
    return thread >= this.threads[0] && thread < this.threads[1];
  }

  private drawAxes(parent: Element, theme: Theme): void {
    const { box, first, length } = this;
    const style = { fill: theme.muted, size: LABEL_SIZE };
    const bottom = box.y + box.height;
    const room = textWidth(formatCount(first + length), LABEL_SIZE) * 1.5 + 16;
    for (const { value } of roundValues(first, first + Math.max(1, length - 1), box.width / room)) {
      const [x, label] = [this.x(value + 0.5), formatCount(value)];
      const fits = x + textWidth(label, LABEL_SIZE) / 2 < box.x + box.width + 8;
      if (!Number.isInteger(value) || value >= first + length || !fits) continue;
      add(parent, 'path', { d: `M${rounded(x)},${rounded(bottom)}v3`, stroke: theme.muted });
      addText(parent, x, bottom + 10, label, { ...style, anchor: 'middle' });
    }
    const [from, to] = this.threads;
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(((to - from) * 16) / box.height)));
    for (const thread of range(from, to, stride))
      addText(parent, box.x - 5, Math.max(box.y + 3, this.y(thread + 0.5)), String(thread), {
        ...style,
        anchor: 'end',
      });
  }

  private x(element: number): number {
    return this.box.x + ((element - this.first) / this.length) * this.box.width;
  }

  private y(thread: number): number {
    const [from, to] = this.threads;
    return this.box.y + ((thread - from) / (to - from)) * this.box.height;
  }

  /** A mark for each access, but no more than one to a pixel. */
  private marksOf(accesses: Access[], least: number): string {
    const size = (room: number): number => Math.max(least, room > 5 ? room - 1 : room);
    const [width, height] = [size(this.box.width / this.length), size(this.y(1) - this.y(0))];
    const marks = new Map<number, string>();
    for (const access of accesses) {
      const [x, y] = [this.x(elementOf(access) + 0.5), this.y(access.thread + 0.5)];
      const pixel = Math.floor(y) * 2 ** 16 + Math.floor(x);
      if (!marks.has(pixel)) marks.set(pixel, rectPath(x - width / 2, y - height / 2, width, height));
    }
    return [...marks.values()].join('');
  }
}
