/** The axes that a picture's rows lie along, and the numbers in their cells. */
import type { BlockTrace, Snapshot, TracedVariable } from '../block-trace';
import { entryOf, grouped } from '../collections';
import { elementCount, elementOf, isOutside, type VariableSlot } from '../elements';
import { shortDecimal } from '../numbers';
import type { Combination } from '../profile';
import { SLOT_BYTES } from '../sites';
import { bufferOf } from './held';
import type { Band, CellAxis, CellRow } from './stage';

export type Limbs = NonNullable<Combination['slots']>;

/** The most indices beyond one variable's ends that get a cell. */
const MOST_OUTSIDE = 1024;

export function simpleAxis(kind: CellAxis['kind'], name: string, length: number): CellAxis {
  return { kind, length, bands: [{ name, start: 0, length }] };
}

export function blankRow(axis: CellAxis): CellRow {
  return { axis, values: new Float64Array(axis.length).fill(NaN) };
}

/** An element of several numbers: one number where they are its limbs, lowest first, or else a list of them. */
function compose(parts: number[], limbs: Limbs | undefined): { value: number; text: string } {
  if (!limbs || !parts.every(Number.isInteger))
    return {
      value: parts[0]!,
      text: `(${parts.map((part) => (Number.isNaN(part) ? '?' : shortDecimal(part))).join(', ')})`,
    };
  const whole = parts.reduceRight((sum, limb) => (sum << BigInt(limbs.limbBits)) + BigInt(limb), 0n);
  const value = Number(whole) * limbs.scale;
  return { value, text: limbs.scale === 1 ? String(whole) : String(Number(value.toPrecision(15))) };
}

/** What an axis's cells hold as the stages go by. */
export class Cells {
  /** A row of the present values, until the next is put. */
  protected made?: CellRow;
  private readonly values = new Map<number, number>();
  private readonly parts = new Map<number, number[]>();
  private readonly texts = new Map<number, string>();
  title?: string;

  constructor(
    readonly axis: CellAxis,
    private readonly limbs?: Limbs,
  ) {}

  /** `part` is its place among a cell's `count` numbers. `text` has its every digit, where a double does not. */
  put(cell: number, value: number, { part = 0, count = 1, text = '' } = {}): void {
    this.made = undefined;
    if (count === 1) {
      this.values.set(cell, value);
      if (text) this.texts.set(cell, text);
      else this.texts.delete(cell);
      return;
    }
    const parts = entryOf(this.parts, cell, () => new Array<number>(count).fill(NaN));
    parts[part] = value;
    const whole = compose(parts, this.limbs);
    this.values.set(cell, whole.value);
    this.texts.set(cell, whole.text);
  }

  forget(cell: number): void {
    this.made = undefined;
    for (const map of [this.values, this.parts, this.texts]) map.delete(cell);
  }

  get row(): CellRow {
    if (this.made) return this.made;
    const row = (this.made = { ...blankRow(this.axis), ...(this.title && { title: this.title }) }) as CellRow;
    for (const [cell, value] of this.values) row.values[cell] = value;
    const texts = new Map(this.texts);
    if (texts.size > 0)
      row.exact = (cell) =>
        texts.get(cell) ?? (Number.isNaN(row.values[cell]) ? '' : shortDecimal(row.values[cell]!));
    return row;
  }
}

/** Cells that stand for elements of variables. */
export class ElementCells extends Cells {
  private readonly whole = new Map<TracedVariable, Band>();
  private readonly some = new Map<string, Map<number, number>>();

  constructor(kind: CellAxis['kind'], limbs?: Limbs) {
    super({ kind, length: 0, bands: [] }, limbs);
  }

  /** A cell for each element that is touched, or with `all` for each that there is; and for each index beyond the ends. */
  static of(
    kind: CellAxis['kind'],
    touched: VariableSlot[],
    { all = false, limbs }: { all?: boolean; limbs?: Limbs } = {},
  ): ElementCells {
    const cells = new ElementCells(kind, limbs);
    const variables = grouped(touched, ({ variable }) => bufferOf(variable));
    for (const own of all
      ? variables.sort((a, b) => (a[0]!.variable.address ?? 0) - (b[0]!.variable.address ?? 0))
      : variables) {
      cells.addSome(
        own.filter(({ slot }) => slot < 0),
        true,
      );
      if (all) cells.addWhole(own[0]!.variable);
      else
        cells.addSome(
          own.filter((each) => !isOutside(each)),
          false,
        );
      cells.addSome(
        own.filter((each) => each.slot >= 0 && isOutside(each)),
        true,
      );
    }
    return cells;
  }

  private addBand(band: Omit<Band, 'start'>): Band {
    const { axis } = this;
    axis.bands.push({ ...band, start: axis.length });
    axis.length += band.length;
    return axis.bands.at(-1)!;
  }

  private addWhole(variable: TracedVariable): void {
    const length = elementCount(variable);
    const [rows = 0, columns = 0] = variable.shape;
    if (length > 0)
      this.whole.set(
        variable,
        this.addBand({ name: variable.name, length, ...(rows * columns === length && { columns }) }),
      );
  }

  private addSome(touched: VariableSlot[], outside: boolean): void {
    const indices = [...new Set(touched.map(elementOf))]
      .sort((a, b) => a - b)
      .slice(0, outside ? MOST_OUTSIDE : undefined);
    if (indices.length === 0) return;
    const { variable } = touched[0]!;
    const { start } = this.addBand({ name: variable.name, length: indices.length, indices, outside });
    const cells = entryOf(this.some, bufferOf(variable), () => new Map<number, number>());
    indices.forEach((element, at) => cells.set(element, start + at));
  }

  readonly cellOf = (at: VariableSlot): number | undefined => {
    const band = isOutside(at) ? undefined : this.whole.get(at.variable);
    return band ? band.start + elementOf(at) : this.some.get(bufferOf(at.variable))?.get(elementOf(at));
  };

  putSlot(at: VariableSlot, value: number, text?: string): void {
    const { elementSlots, scalar, numbers } = at.variable;
    const [cell, within] = [this.cellOf(at), ((at.slot % elementSlots) + elementSlots) % elementSlots];
    const part = numbers ? numbers.findIndex(({ offset }) => offset === within * SLOT_BYTES[scalar]) : within;
    if (cell !== undefined && part >= 0)
      this.put(cell, value, { part, count: numbers?.length ?? elementSlots, text });
  }

  /** Takes workgroup memory from a snapshot. A 64-bit integer that a double cannot hold keeps the digits that were written. */
  load({ variables }: BlockTrace, { memory }: Snapshot): void {
    const before = this.row.values;
    for (const [variable, { start }] of this.whole) {
      memory[variables.indexOf(variable)]?.forEach((value, slot) => {
        if (variable.elementSlots > 1 || !Object.is(before[start + slot], value))
          this.putSlot({ variable, slot }, value);
      });
    }
  }
}

/** A row, and the cell of it that an access touches. */
export interface AccessedRow {
  row: CellRow;
  cellOf(at: VariableSlot): number | undefined;
}
