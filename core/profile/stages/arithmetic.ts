/** What a move computed, from its nodes in the data flow: as a sign, as an equation of numbers, and as a statement. */
import {
  copiedFrom,
  formulaOf,
  isData,
  numberOf,
  SIGNS,
  simplified,
  squaredIn,
  termsOf,
  written,
  type Formula,
  type IsLeaf,
} from '../flow/formula';
import type { FlowNode } from '../flow/node';
import type { Held, Source } from './held';

/** What the warp-wide functions of either language do to their lanes' values. */
const WARP_WIDE: [RegExp, string][] = [
  [/add/i, '+'],
  [/mul/i, '*'],
  [/max/i, 'max'],
  [/min/i, 'min'],
];

function isConstant(node: FlowNode): boolean {
  const formula = formulaOf(copiedFrom(node));
  return formula.kind === 'text' && formula.constant;
}

/** One thread's writes to one number at one level, of which each went on from the one before. */
export class Computation {
  readonly last: Held;
  /** Without what the thread had itself just put there. */
  readonly sources = new Map<FlowNode, Source>();
  private readonly isLeaf: IsLeaf;
  private readonly top: Formula;
  #sign?: string;

  constructor(readonly steps: Held[]) {
    const last = (this.last = steps.at(-1)!);
    const own = new Set<Held | undefined>(steps);
    for (const { sources } of steps)
      for (const [node, source] of sources) if (!own.has(source.held)) this.sources.set(node, source);
    const { node } = last;
    this.isLeaf = (each) =>
      each !== node &&
      (this.sources.has(each) || (!each.data && each.name !== undefined && !isConstant(each)));
    this.top = simplified(formulaOf(node), this.isLeaf);
  }

  /** As the source spells it; nothing for a copy or a constant. */
  get operator(): string | undefined {
    const { top } = this;
    if (top.kind !== 'operation') return undefined;
    return (
      (top.owner.kind === 'exchange' && WARP_WIDE.find(([pattern]) => pattern.test(top.operator))?.[1]) ||
      top.operator
    );
  }

  /** Whether it only passes on a value. */
  get copies(): boolean {
    return this.top.kind === 'node' && this.top.node !== this.last.node;
  }

  /** For its node in a figure. */
  get sign(): string {
    return (this.#sign ??= this.findSign());
  }

  private findSign(): string {
    const { top, operator, isLeaf } = this;
    if (top.kind === 'text') return top.constant ? `=${top.text}` : '';
    if (top.kind === 'node' || !isData(top)) return '';
    if (squaredIn(top, isLeaf)) return 'x²';
    const terms = operator === '+' ? termsOf(top, isLeaf).filter((term) => term.kind === 'operation') : [];
    if (terms.length > 1 && terms.every((term) => term.operator === '*'))
      return terms.every((term) => squaredIn(term, isLeaf)) ? 'Σx²' : 'Σxy';
    return SIGNS[operator!] ?? operator!;
  }

  /** Its right-hand side, with each leaf as `textOf` has it; nothing where it is not in the record. */
  written(textOf: (node: FlowNode, source: Source | undefined) => string): string | undefined {
    const { top, isLeaf, last } = this;
    if (top.kind === 'node' && top.node === last.node) return undefined;
    return written(top, { isLeaf, forPrint: true, textOf: (node) => textOf(node, this.sources.get(node)) });
  }

  /** `82 + 37 = 119`, `copies 5`, or nothing. */
  get equation(): string {
    const [text, result] = [this.written(numberOf), numberOf(this.last.node)];
    if (text === undefined || this.last.cut) return '';
    return this.top.kind === 'operation'
      ? `${text} = ${result}`
      : `${this.copies ? 'copies' : 'stores'} ${result}`;
  }
}
