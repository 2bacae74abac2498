/** A block's stages as one figure. A step draws again only the lines that it changes. */
import { interpolateRgb } from 'd3';
import type { FlowNode } from '../../../core/profile/flow/node';
import { sameBlock } from '../../../core/profile/launch';
import type { Stage } from '../../../core/profile/stages';
import { bandOf } from '../../../core/profile/stages/stage';
import { edgesInto, edgesOf, makesAny, type Hop } from '../../../core/profile/stages/thread';
import type { Frame } from '../chart';
import { add, addGroup, addText } from '../common/svg';
import { textWidth } from '../common/text';
import type { Theme } from '../theme';
import { threadEquation } from './arithmetic';
import { drawCells, haloed, rectPath, tint } from './cells';
import { ascending, runsOf } from './columns';
import { drawEdges, hasNodes, nodeY, strays, stressEdges } from './edges';
import { drawFold, playFold, type Direction } from './fold';
import { hitTree, type TreeHit } from './hit';
import {
  crossingOf,
  layOut,
  RULER_HEIGHT,
  treeScale,
  type Crossing,
  type PlacedRow,
  type StageRow,
  type TreeLayout,
} from './layout';
import { drawLens, faultyCells, placeLens, sourcesOf, targetsOf, type Aim } from './lens';
import { legendOf } from './legend';
import { drawBarrier, drawLineLabel, drawRuler, drawSign, drawThreads, threadColumns } from './margins';
import { drawShares, sharesWidth, type Shares } from './shares';
import { FigurePage } from './page';
import { drawTiles, placeTiles, spanBeside } from './tiles';
import { isLegible } from './values';

/** The tint behind the current stage. */
const CURRENT = 0.08;

/** Where lines lie this far apart, the tint takes in the stage's edges too. */
const BANDED_STEP = 36;

/** Where lines lie closer than this, values listed among the edges could not be read. */
const CROWDED_STEP = 22;

/** How faint a stage is until it is reached. */
const AHEAD = 0.62;

/** Cells of the lens that lie closer than this in the figure share one outline. */
const OUTLINE_GAP = 16;

function pastColour(theme: Theme): string {
  return interpolateRgb(theme.accent, theme.muted)(0.55);
}

const EQUATION_SIZE = 12;

export interface TreeOptions {
  /** Leaves out the stages after the current one. The rest keep their places. */
  hideLater?: boolean;
  /** Large type, for a projector. */
  large?: boolean;
  /** Each stage's share of a block's time. */
  shares?: Shares;
}

export class TreeFigure {
  private readonly page: FigurePage;
  /** The figure's layers, from the back. */
  private readonly furniture: SVGGElement;
  private readonly rows: SVGGElement;
  private readonly rulers: SVGGElement;
  private readonly marks: SVGGElement;
  private readonly ghosts: SVGGElement;
  /** For each line in view. */
  private groups: SVGGElement[] = [];
  private layout!: TreeLayout;
  /** 1 to arrive by folding from the stage before, -1 by unfolding from the one after, 0 at once. */
  private motion = 0;
  private result?: SVGGElement;
  private lens?: Crossing;

  constructor(
    root: SVGGElement,
    private readonly stages: Stage[],
    private current: number,
    private readonly frame: Frame,
    private readonly options: TreeOptions = {},
  ) {
    this.page = new FigurePage(root, frame, treeScale(stages, frame, options.large));
    const { group } = this.page;
    this.furniture = addGroup(group);
    this.rows = addGroup(group);
    this.rulers = addGroup(group);
    this.marks = addGroup(group);
    this.ghosts = addGroup(group);
    this.draw(() => true);
  }

  /** Moves to another stage; the fold plays at the next `mark`. */
  go(stage: number, animated: boolean): void {
    const [from, to] = [Math.min(stage, this.current), Math.max(stage, this.current)];
    if (from === to) return;
    this.motion = animated ? Math.sign(stage - this.current) : 0;
    this.current = stage;
    this.draw((line) => line.stage >= from && line.stage <= to);
  }

  private draw(changed: (line: StageRow) => boolean): void {
    const inView = (): string => String(this.layout.lines.map(({ stage, role }) => `${stage} ${role}`));
    const before = this.groups.length > 0 ? inView() : undefined;
    this.layout = layOut(
      this.stages,
      this.current,
      this.page.width - sharesWidth(this.options.shares),
      this.page.height,
    );
    const { lines } = this.layout;
    const scrolled = inView() !== before;
    if (scrolled) {
      this.rows.replaceChildren();
      // From the bottom up, so that a line's values lie over the edges that leave it.
      this.groups = lines.map(() => addGroup(this.rows)).reverse();
    }
    const { theme } = this.frame;
    this.rulers.replaceChildren();
    for (const line of lines.filter((each) => each.ruled && this.shows(each.stage)))
      drawRuler(haloed(this.rulers, theme), line, line === lines[0], theme);
    this.furniture.replaceChildren();
    this.ghosts.replaceChildren();
    this.drawFurniture(this.furniture);
    lines.forEach((line, position) => {
      if (!scrolled && !changed(line)) return;
      this.groups[position]!.replaceChildren();
      if (this.shows(line.stage)) this.drawLine(this.groups[position]!, line);
    });
  }

  private shows(stage: number): boolean {
    return stage <= this.current || !this.options.hideLater;
  }

  /** Draws what follows the pointer and the selection: a thread's sum and its path to the total, or else what went into a value; and the lens. */
  mark(thread?: number, aim?: Aim, lit?: Set<FlowNode>): void {
    const { span, lens, threadsTop } = this.layout;
    const { theme } = this.frame;
    const stage = this.stages[this.current]!;
    const edges = lit
      ? edgesInto(this.stages, lit)
      : thread === undefined || stage.part
        ? []
        : edgesOf(this.stages, thread);
    const hops = edges.filter((hop) => this.shows(hop.stage));
    this.marks.replaceChildren();
    if (lit) this.outlineCells(hops, lit);
    if (lens) {
      const aimed = aim ?? this.aimAt(hops);
      const tiles = placeTiles(stage, span, lens);
      this.lens = placeLens(stage, aimed, spanBeside(tiles, span), lens);
      drawLens(this.marks, this.lens, { ...lens, width: this.page.width }, stage, theme);
      drawTiles(this.marks, tiles, stage, stage.moves[aimed.move]?.thread ?? 0, theme);
      this.outlineLens(this.lens);
      this.drawHops(
        this.lens,
        hops.filter((hop) => hop.stage === this.current),
      );
    }
    for (const index of new Set(hops.map((hop) => hop.stage))) {
      const crossing = this.crossingOf(index);
      if (crossing)
        this.drawHops(
          crossing,
          hops.filter((hop) => hop.stage === index),
        );
    }
    const x =
      thread === undefined || !sameBlock(stage.block, this.stages[0]!.block)
        ? NaN
        : threadColumns(stage, span).x(thread);
    if (!Number.isNaN(x))
      add(this.marks, 'path', { d: `M${x},${threadsTop + 4}l-3.5,-5h7z`, fill: theme.selected });
    const equation = thread === undefined ? '' : threadEquation(this.stages, this.current, thread);
    const legend = legendOf(
      this.stages.filter((_, index) => this.shows(index)),
      this.layout,
      theme,
    );
    this.page.setLegend(legend, thread, this.drawEquation(equation) ? '' : equation);
    if (this.motion !== 0) {
      const group = addGroup(this.ghosts);
      playFold(group, this.fold(group, this.motion > 0 ? 'forward' : 'back'));
    }
    this.motion = 0;
  }

  /** Shows the fold into the current stage as it is at a time from 0 to 1, for a frame of an animation. */
  freeze(time: number): void {
    this.fold(this.ghosts, 'forward')(time);
  }

  /** The step that led here: into the current stage, or back out of the next. */
  private fold(group: Element, direction: Direction): (time: number) => void {
    const forward = direction === 'forward';
    const crossings = forward
      ? [this.crossingOf(this.current), this.lens]
      : [this.crossingOf(this.current + 1)];
    const drawn = crossings.filter((crossing) => crossing !== undefined);
    return drawFold(group, drawn, direction, forward ? this.result : undefined, this.frame.theme);
  }

  /** Writes the picked thread's sum beside the stage's nodes. Returns whether there was room. */
  private drawEquation(equation: string): boolean {
    const { theme } = this.frame;
    const crossing = this.lens ?? this.crossingOf(this.current);
    if (!equation.includes(' = ') || !crossing || !hasNodes(crossing)) return false;
    const places = targetsOf(crossing.moves).map(crossing.target.columns.x);
    const [left, y] = [Math.max(...places) + 20, nodeY(crossing)];
    const width = 1.1 * textWidth(equation, EQUATION_SIZE) + 12;
    const right = this.layout.span.left + this.layout.span.width;
    if (places.length === 0 || left + width > right) return false;
    add(this.marks, 'rect', {
      x: right - width,
      y: y - 8.5,
      width,
      height: 17,
      rx: 4,
      fill: theme.surface,
      stroke: theme.selected,
    });
    addText(this.marks, right - width / 2, y, equation, {
      fill: theme.selected,
      size: EQUATION_SIZE,
      bold: true,
      anchor: 'middle',
    });
    return true;
  }

  hit(x: number, y: number): TreeHit | undefined {
    const { stages, current, layout, lens } = this;
    return hitTree({ stages, current, layout, lens, ...this.options }, ...this.page.locate(x, y));
  }

  /** The lens looks at the picked thread's part, or else at a move that leaves its array. */
  private aimAt(hops: Hop[]): Aim {
    const stage = this.stages[this.current]!;
    const hop = hops.find((each) => each.stage === this.current);
    const move = stage.moves.findIndex((each) =>
      hop ? each.to === hop.to && each.from.includes(hop.from) : strays(stage, each),
    );
    return { move: Math.max(0, move), from: hop?.from };
  }

  private crossingOf(index: number): Crossing | undefined {
    return crossingOf(this.layout, this.stages, index);
  }

  private drawFurniture(page: Element): void {
    const { lines, span, step, threadsTop, window } = this.layout;
    const { theme } = this.frame;
    const line = lines.findLast(({ stage }) => stage === this.current)!;
    const above = lines[lines.indexOf(line) - 1];
    const middle = line.top + line.height / 2;
    const reach = Math.max(line.height / 2 + 2.5, Math.min(12, step / 2));
    const top = above && step >= BANDED_STEP ? above.top + above.height + 2 : middle - reach;
    const band = { x: 4, y: top, width: span.left + span.width, height: middle + reach - top };
    add(page, 'rect', { ...band, rx: 4, fill: tint(theme, CURRENT) });
    drawThreads(page, this.stages[this.current]!, span, threadsTop, theme);
    const { shares } = this.options;
    if (sharesWidth(shares)) drawShares(page, this.layout, shares!, this.current, this.page.width, theme);

    const [from, to] = window.map((share) => RULER_HEIGHT + share * (threadsTop - RULER_HEIGHT)) as [
      number,
      number,
    ];
    if (window[1] - window[0] < 1) {
      add(page, 'rect', {
        x: span.left + span.width + this.layout.barrierRoom + 5,
        y: from,
        width: 3,
        height: to - from,
        rx: 1.5,
        fill: theme.border,
      });
    }
  }

  private drawLine(group: Element, line: StageRow): void {
    const { theme } = this.frame;
    const stage = this.stages[line.stage]!;
    const [reached, now] = [line.stage <= this.current, line.stage === this.current];
    const written = line.role === 'target';
    if (written) group.setAttribute('data-stage', String(line.stage));
    drawLineLabel(group, line, this.layout, this.stages, now && written, theme);

    const body = add(group, 'g', { opacity: reached ? undefined : AHEAD });
    const crossing = written ? this.crossingOf(line.stage) : undefined;
    if (written && !(crossing && hasNodes(crossing))) drawSign(body, line, stage, this.layout, theme);
    const faulty = faultyCells(stage, line.row);
    const races = line.row.axis.kind === 'total' && faulty.size > 0;
    if (written && stage.barrier) drawBarrier(body, line, stage.barrier, this.layout, theme);
    if (crossing)
      drawEdges(body, crossing, races ? theme.bad : now ? theme.accent : pastColour(theme), theme);
    const targets = written ? targetsOf(stage.moves) : [];
    const own = line.role === 'source' ? sourcesOf(stage.moves) : targets;
    // A slot beyond its array's end has a box only in the row from which a stage reads it.
    const next = written ? this.stages[line.stage + 1] : undefined;
    const readBeyond =
      next?.source.axis === line.row.axis
        ? sourcesOf(next.moves).filter((cell) => bandOf(line.row.axis, cell).outside)
        : [];
    const lit = new Set(line.row.axis.kind === 'partials' ? line.columns.cells() : [...own, ...readBeyond]);
    const cells = addGroup(body);
    drawCells(cells, line, {
      theme,
      lit,
      // The row before the total lists no values: the edges to the total would run through them.
      listedRuns:
        this.stages[line.stage + 1]?.target.axis.kind === 'total'
          ? 0
          : this.layout.step < CROWDED_STEP
            ? 1
            : Infinity,
      faulty,
    });
    if (now && written) this.result = cells;
  }

  /** Shows where in the figure the lens looks: its edges drawn firmly, and a box about its cells. */
  private outlineLens({ moves }: Crossing): void {
    const { theme } = this.frame;
    const crossing = this.crossingOf(this.current);
    if (moves.length === this.stages[this.current]!.moves.length) return;
    if (crossing && !hasNodes(crossing))
      stressEdges(
        this.marks,
        crossing,
        moves.filter((move) => !move.replaced),
        theme.accent,
        theme,
      );
    const boxes = ({ row, columns, top, height }: PlacedRow, cells: number[]): string[] =>
      runsOf(isLegible(row, columns.pitch) ? [] : ascending(cells), OUTLINE_GAP / columns.pitch).map(
        ([first, last]) => {
          const left = columns.x(first) - columns.pitch / 2;
          return rectPath(left - 1, top - 1.5, columns.x(last) + columns.pitch / 2 - left + 2, height + 3);
        },
      );
    const line = this.layout.lines.findLast(({ stage }) => stage === this.current)!;
    const d = [
      ...boxes(line, targetsOf(moves)),
      ...(crossing ? boxes(crossing.source, sourcesOf(moves)) : []),
    ];
    add(this.marks, 'path', { d: d.join(''), fill: 'none', stroke: theme.text, 'stroke-width': 0.8 });
  }

  /** The cells that hold a picked value, and those that went into it. */
  private outlineCells(hops: Hop[], lit: Set<FlowNode>): void {
    const boxes = this.layout.lines.flatMap(({ stage, role, columns, top, height }) => {
      const made = this.stages[stage]!.moves.filter((move) => makesAny(move, lit));
      const cells =
        role === 'source'
          ? hops.flatMap((hop) => (hop.stage === stage ? hop.from : []))
          : made.map(({ to }) => to);
      return runsOf(role === 'folded' || !this.shows(stage) ? [] : ascending(cells), 2 / columns.pitch).map(
        ([first, last]) => {
          const left = columns.x(first) - columns.pitch / 2;
          return rectPath(left + 0.5, top - 0.5, columns.x(last) + columns.pitch / 2 - left - 1, height + 1);
        },
      );
    });
    const ink = { fill: 'none', stroke: this.frame.theme.selected, 'stroke-width': 1.6 };
    add(this.marks, 'path', { d: boxes.join(''), ...ink, 'data-lit': '' });
  }

  private drawHops(crossing: Crossing, hops: Hop[]): void {
    const { theme } = this.frame;
    const edges = new Set(hops.map(({ from, to }) => `${from} ${to}`));
    const moves = crossing.moves
      .filter(({ replaced }) => !replaced)
      .map((move) => ({ ...move, from: move.from.filter((cell) => edges.has(`${cell} ${move.to}`)) }))
      .filter(({ from }) => from.length > 0);
    const group = add(this.marks, 'g', { 'data-path': '' });
    stressEdges(group, crossing, moves, theme.selected, theme);
    if (hops.length <= 4)
      for (const path of group.querySelectorAll('path')) path.setAttribute('stroke-width', '2');
  }
}
