/** A block's arrays as matrices at one stage: each tile on the part of its matrix that it holds, and one thread's cells. */
import { interpolateNumberArray, easeCubicInOut, range } from 'd3';
import { entryOf } from '../../../core/profile/collections';
import { elementCount, elementName } from '../../../core/profile/elements';
import { isStore, valueText, type FlowNode } from '../../../core/profile/flow/node';
import { shortDecimal } from '../../../core/profile/numbers';
import { elementAt, placeIn, type Matrices, type Matrix } from '../../../core/profile/stages/matrices';
import { markedAxis } from '../../../core/profile/stages/faulty-cells';
import { bandOf, indexOf } from '../../../core/profile/stages/stage';
import type { Frame } from '../chart';
import type { Swatch } from '../common/legend';
import { magnification } from '../common/magnify';
import { add, addGroup, addText } from '../common/svg';
import { textWidth, widestText } from '../common/text';
import { rectPath, tint } from '../tree/cells';
import type { TreeHit } from '../tree/hit';
import { LARGE_TYPE } from '../tree/layout';
import { FigurePage } from '../tree/page';
import { fittedNumber, VALUE_SIZE } from '../tree/values';
import {
  firstShown,
  layOutMatrices,
  LEGIBLE_CELL,
  overhangOf,
  type MatrixLayout,
  type ShownMatrix,
} from './layout';
import { drawMargins } from './margins';
import { accessesTo, madeFor, momentOf, usesIn, usualThread, type Region } from './moment';

const TINTS = { active: 0.3, past: 0.1, own: 0.5, halo: 0.42 };
const LEAST_VALUE_SIZE = 7;

/** What to point out: the nodes that made a picked value, or else a thread's work. */
export interface Pointed {
  thread?: number;
  lit?: Set<FlowNode>;
  /** Its name in the legend. */
  label: string;
}

export class MatrixFigure {
  private readonly page: FigurePage;
  private readonly body: SVGGElement;
  private readonly layout: MatrixLayout;
  private shown: ShownMatrix[] = [];
  private stage = 0;
  /** For each tile's outline: puts it on its way from the stage before, at a time from 0 to 1. */
  private movers: ((time: number) => void)[] = [];

  constructor(
    root: SVGGElement,
    readonly all: Matrices,
    private readonly frame: Frame,
    /** Large type, for a projector. */
    large = false,
  ) {
    const forType = Math.min(
      LARGE_TYPE.scale,
      frame.width / LARGE_TYPE.width,
      frame.height / LARGE_TYPE.height,
    );
    this.page = new FigurePage(root, frame, Math.max(magnification(frame), large ? forType : 1));
    this.body = addGroup(this.page.group);
    this.layout = layOutMatrices(all, this.page.width, this.page.height);
  }

  /** `from` is the stage that the tiles move from, in `freeze`. */
  draw(stage: number, { thread = usualThread(this.all), lit, label }: Pointed, from = stage): void {
    const { all, frame } = this;
    const nodes = lit ?? madeFor(all, thread);
    this.body.replaceChildren();
    [this.stage, this.movers] = [stage, []];
    this.shown = this.layout.placed.map((placed): ShownMatrix => {
      const moment = momentOf(all, placed.matrix, stage);
      const whole = overhangOf(all, placed.matrix);
      const { top, left, bottom, right } = moment.region ?? { ...whole, bottom: 0, right: 0 };
      return {
        ...placed,
        moment,
        top: firstShown([whole.top, whole.bottom], placed.rows, [top, bottom]),
        left: firstShown([whole.left, whole.right], placed.columns, [left, right]),
        uses: usesIn(all, placed.matrix, moment, nodes),
      };
    });
    for (const shown of this.shown) {
      const group = add(this.body, 'g', { 'data-matrix': shown.matrix.variable.name });
      const own = accessesTo(all, shown.matrix)[stage]!.filter((node) => !lit && node.thread === thread);
      this.drawCells(group, shown, new Set(lit ? shown.uses.keys() : own.map(elementAt)));
      this.drawRegion(group, shown, from === stage ? undefined : momentOf(all, shown.matrix, from).region);
      this.drawUses(group, shown);
      this.drawRaces(group, shown);
      this.drawValues(group, shown);
      drawMargins(group, shown, this.layout.cell, frame.theme);
    }
    const swatches: Swatch[] = [
      { label: lit ? `Goes into ${label}` : `Used by ${label}`, colour: frame.theme.selected, mark: 'line' },
      ...(lit
        ? []
        : [
            {
              label: 'Its own reads and writes now',
              colour: tint(frame.theme, TINTS.own, frame.theme.selected),
            },
          ]),
      ...(all.halo ? [{ label: 'Halo', colour: this.haloColour }] : []),
    ];
    this.page.setLegend(swatches, undefined);
  }

  freeze(time: number): void {
    for (const move of this.movers) move(time);
  }

  private get haloColour(): string {
    const { theme } = this.frame;
    return tint(theme, TINTS.halo, theme.series[3]);
  }

  /** An input and its tile share a colour. */
  private colourOf(matrix: Matrix): string {
    const { series } = this.frame.theme;
    const at = this.all.matrices.filter(({ role }) => role === 'input').indexOf(matrix.source ?? matrix);
    return at < 0 ? series[6]! : series[[0, 2, 4][at % 3]!]!;
  }

  private boxOf(
    { x, y, top, left }: ShownMatrix,
    row: number,
    column: number,
  ): [number, number, number, number] {
    const { width, height } = this.layout.cell;
    return [x + (column - left) * width, y + (row - top) * height, width, height];
  }

  /** The cells in view. One that lies beyond the matrix has no element. */
  private cellsOf({
    matrix,
    top,
    left,
    rows,
    columns,
  }: ShownMatrix): { row: number; column: number; element?: number }[] {
    return range(top, top + rows).flatMap((row) =>
      range(left, left + columns).map((column) => {
        const element = row * matrix.width + column;
        const inside =
          row >= 0 && column >= 0 && column < matrix.width && element < elementCount(matrix.variable);
        return { row, column, element: inside ? element : undefined };
      }),
    );
  }

  private isHalo(matrix: Matrix, row: number, column: number): boolean {
    const { halo } = this.all;
    if (!halo || (matrix !== halo.matrix && matrix !== halo.matrix.source)) return false;
    const [down, across] =
      matrix === halo.matrix ? [row, column] : [row - halo.shift[0], column - halo.shift[1]];
    return across >= 0 && across < halo.matrix.width && halo.cells.has(down * halo.matrix.width + across);
  }

  private drawCells(group: Element, shown: ShownMatrix, own: Set<number>): void {
    const { theme } = this.frame;
    const { matrix, moment } = shown;
    const [active, past] = [TINTS.active, TINTS.past].map((strength) =>
      tint(theme, strength, this.colourOf(matrix)),
    );
    const picked = tint(theme, TINTS.own, theme.selected);
    const [paths, beyond] = [new Map<string, string[]>(), [] as string[]];
    const gap = Math.min(1, this.layout.cell.height / 8);
    for (const { row, column, element } of this.cellsOf(shown)) {
      const [x, y, width, height] = this.boxOf(shown, row, column);
      const inHalo = moment.active.size > 0 && this.isHalo(matrix, row, column);
      if (element === undefined) {
        if (inHalo) beyond.push(rectPath(x + 2 * gap, y + 2 * gap, width - 4 * gap, height - 4 * gap));
        continue;
      }
      const plain = moment.active.has(element) ? active : moment.past.has(element) ? past : theme.raised;
      const fill = own.has(element) ? picked : inHalo ? this.haloColour : plain!;
      entryOf(paths, fill, () => []).push(rectPath(x, y, width, height));
    }
    for (const [fill, parts] of paths)
      add(group, 'path', { d: parts.join(''), fill, stroke: theme.border, 'stroke-width': 0.7 * gap });
    if (beyond.length > 0)
      add(group, 'path', {
        d: beyond.join(''),
        fill: 'none',
        stroke: theme.series[3],
        'stroke-dasharray': '2 2',
      });
  }

  private drawRegion(group: Element, shown: ShownMatrix, before: Region | undefined): void {
    const { matrix, moment, top, left, rows, columns } = shown;
    if (!moment.region) return;
    const corners = (region: Region): number[] => [
      ...this.boxOf(
        shown,
        Math.max(top, Math.min(top + rows, region.top)),
        Math.max(left, Math.min(left + columns, region.left)),
      ).slice(0, 2),
      ...this.boxOf(
        shown,
        Math.max(top, Math.min(top + rows, region.bottom + 1)),
        Math.max(left, Math.min(left + columns, region.right + 1)),
      ).slice(0, 2),
    ];
    const outline = add(group, 'path', {
      fill: 'none',
      stroke: this.colourOf(matrix),
      'stroke-width': 2,
      'data-region': '',
    });
    const between = interpolateNumberArray(corners(before ?? moment.region), corners(moment.region));
    const move = (time: number): void => {
      const [x, y, right, bottom] = between(easeCubicInOut(time)) as [number, number, number, number];
      outline.setAttribute('d', rectPath(x, y, right - x, bottom - y));
    };
    move(1);
    this.movers.push(move);
  }

  /** One outline about each group of neighbouring cells that were used. */
  private drawUses(group: Element, shown: ShownMatrix): void {
    const { theme } = this.frame;
    const used = this.cellsOf(shown).filter(({ element }) => shown.uses.has(element!));
    const places = new Set(used.map(({ row, column }) => `${row} ${column}`));
    const sides = used.flatMap(({ row, column }) => {
      const [x, y, width, height] = this.boxOf(shown, row, column);
      const isOpen = (down: number, across: number): boolean =>
        !places.has(`${row + down} ${column + across}`);
      return [
        isOpen(-1, 0) && rectPath(x, y, width, 0),
        isOpen(1, 0) && rectPath(x, y + height, width, 0),
        isOpen(0, -1) && rectPath(x, y, 0, height),
        isOpen(0, 1) && rectPath(x + width, y, 0, height),
      ].filter(Boolean);
    });
    add(group, 'path', {
      d: sides.join(''),
      stroke: theme.selected,
      'stroke-width': 2,
      'stroke-linejoin': 'round',
      'data-used': used.length,
    });
  }

  private drawRaces(group: Element, shown: ShownMatrix): void {
    const stage = this.all.stages[this.stage]!;
    const axis = stage.kind === 'combine' ? undefined : markedAxis(stage);
    const raced = new Set(
      [...stage.raced].flatMap((cell) =>
        axis && bandOf(axis, cell).name === shown.matrix.variable.name ? indexOf(axis, cell) : [],
      ),
    );
    if (raced.size === 0) return;
    const cells = this.cellsOf(shown).filter(({ element }) => raced.has(element!));
    const d = cells.map(({ row, column }) => rectPath(...this.boxOf(shown, row, column))).join('');
    add(group, 'path', {
      d,
      fill: 'none',
      stroke: this.frame.theme.bad,
      'stroke-width': 2,
      'data-raced': cells.length,
    });
  }

  private valueAt(
    { matrix, moment }: ShownMatrix,
    element: number,
  ): { value: number; text: string } | undefined {
    const node = moment.pending.get(element) ?? moment.nodes.get(element);
    // What an atomic leaves in global memory is not in one block's record.
    if (matrix.variable.elementSlots > 1 || (node?.found && matrix.role !== 'tile')) return undefined;
    const value = node?.value ?? matrix.contents?.[element];
    return value === undefined ? undefined : { value, text: node ? valueText(node) : shortDecimal(value) };
  }

  private drawValues(group: Element, shown: ShownMatrix): void {
    const { theme } = this.frame;
    const { moment, uses } = shown;
    const { cell } = this.layout;
    const largest = Math.max(LEAST_VALUE_SIZE + 1, Math.min(13, 0.56 * cell.height));
    const values = (cell.height >= LEGIBLE_CELL ? this.cellsOf(shown) : []).flatMap(
      ({ row, column, element }) => {
        const known = element === undefined ? undefined : this.valueAt(shown, element);
        const text =
          known && fittedNumber(known.value, known.text, (cell.width * VALUE_SIZE) / LEAST_VALUE_SIZE - 2);
        return text ? { box: this.boxOf(shown, row, column), element: element!, text } : [];
      },
    );
    const size = Math.min(
      largest,
      (cell.width - 4) /
        widestText(
          values.map(({ text }) => text),
          1,
        ),
    );
    for (const {
      box: [x, y, width, height],
      element,
      text,
    } of values) {
      const isPending = moment.pending.has(element);
      const fill = !isPending && (moment.active.has(element) || uses.has(element)) ? theme.text : theme.muted;
      const count = uses.get(element) ?? 0;
      const taken = count > 1 ? this.drawCount(group, x + width, y + height / 2, count) : 0;
      if (taken > 0 && textWidth(text, size) > width - taken + 1) continue;
      const label = addText(group, x + (width - taken) / 2, y + height / 2, text, {
        fill,
        size,
        anchor: 'middle',
      });
      if (isPending) label.setAttribute('font-style', 'italic');
    }
  }

  /** Says that a cell was read more than once, in a label that ends at `right`. Returns the width that it takes in the cell. */
  private drawCount(group: Element, right: number, y: number, count: number): number {
    const { theme } = this.frame;
    const [text, width] = [`×${count}`, textWidth(`×${count}`, 8) + 3];
    add(group, 'rect', { x: right + 2 - width, y: y - 5, width, height: 10, rx: 3, fill: theme.selected });
    addText(group, right + 2 - width / 2, y, text, {
      fill: theme.surface,
      size: 8,
      bold: true,
      anchor: 'middle',
    });
    return width - 2;
  }

  hit(x: number, y: number): TreeHit | undefined {
    const { all, stage } = this;
    const [across, down] = this.page.locate(x, y);
    for (const shown of this.shown) {
      const row = shown.top + Math.floor((down - shown.y) / this.layout.cell.height);
      const column = shown.left + Math.floor((across - shown.x) / this.layout.cell.width);
      const element = this.cellsOf(shown).find((each) => each.row === row && each.column === column)?.element;
      if (element === undefined) continue;
      const { matrix, moment, uses } = shown;
      const { variable, role } = matrix;
      const name = elementName({ variable, slot: element * variable.elementSlots });
      const writes = accessesTo(all, matrix)
        .flat()
        .filter((each) => isStore(each) && elementAt(each) === element);
      // An output stands for its last write, whichever stage is shown.
      const last = role === 'output' ? writes.at(-1) : moment.nodes.get(element);
      const parts = writes.filter(
        ({ thread, interval }) => thread === last?.thread && interval === last.interval,
      );
      const value =
        role === 'output' && last
          ? variable.elementSlots === 1 && !last.found && valueText(last)
          : this.valueAt(shown, element)?.text;
      const count = uses.get(element) ?? 0;
      return {
        stage,
        at: last && { pass: all.trace.pass, block: all.trace.block, thread: last.thread },
        nodes: last && (variable.elementSlots > 1 && parts.length > 0 ? parts : [last]),
        element: role === 'tile' || (role === 'input' && last) ? undefined : name,
        text: [
          name + (value ? ` = ${value}` : ''),
          ...(matrix.height > 1 && role !== 'tile'
            ? [`row ${placeIn(matrix, element).join(', column ')}`]
            : []),
          ...(last
            ? [`${isStore(last) ? 'written' : 'read'} by thread ${last.thread} on line ${last.site.line}`]
            : []),
          ...(count > 1 ? [`read ${count} times for what is picked`] : []),
        ],
      };
    }
    return undefined;
  }
}
