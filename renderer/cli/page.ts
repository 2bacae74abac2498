import type { CommandLineJob } from '../../preload/contract';
import { printable } from './streams';

const TONES = { strong: 1, quiet: 2, bad: 31, good: 32, warning: 33 };
type Tone = keyof typeof TONES;

/** Text, with or without a tone. */
export type Cell = string | { text: string; tone?: Tone };

const INDENT = '  ';
const GAP = '  ';
const NARROWEST = 30;
const WIDEST = 110;

function textOf(cell: Cell = ''): string {
  return typeof cell === 'string' ? cell : cell.text;
}

function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(width, NARROWEST) - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [''];
}

/** A report for a person, laid out for their terminal. */
export class TerminalReport {
  readonly #lines: string[] = [];
  readonly #width: number;
  readonly #colour: boolean;

  constructor({ columns, colour }: CommandLineJob['terminal']) {
    this.#width = Math.min(columns, WIDEST);
    this.#colour = colour;
  }

  heading(text: string, subtitle?: string): void {
    this.gap();
    this.#lines.push(this.#paint({ text, tone: 'strong' }));
    if (subtitle) this.#hang('', 0, subtitle);
  }

  gap(): void {
    if (this.#lines.at(-1)) this.#lines.push('');
  }

  /** Text that keeps its own lines. */
  verbatim(text: string): void {
    if (text) this.#lines.push(printable(text.replaceAll('\r\n', '\n').trimEnd()));
  }

  paragraph(cell: Cell): void {
    this.#hang(INDENT, INDENT.length, cell);
  }

  /** Labels, with their values wrapped in a column beside them. */
  terms(rows: [label: Cell, value: Cell][]): void {
    const width = Math.max(0, ...rows.map(([label]) => textOf(label).length));
    for (const [label, value] of rows) {
      const lead = INDENT + this.#paint(label, textOf(label).padEnd(width)) + GAP;
      this.#hang(lead, INDENT.length + width + GAP.length, value);
    }
  }

  /** The first `left` columns hold words and the others figures. */
  table(headings: string[], rows: Cell[][], left = 1): void {
    const all = [headings.map((text): Cell => ({ text, tone: 'quiet' })), ...rows];
    const widths = headings.map((_, column) => Math.max(...all.map((row) => textOf(row[column]).length)));
    for (const row of all) {
      const cells = row.map((cell, column) =>
        this.#paint(cell, textOf(cell)[column < left ? 'padEnd' : 'padStart'](widths[column]!)),
      );
      this.#lines.push((INDENT + cells.join(GAP)).trimEnd());
    }
  }

  toString(): string {
    return `${this.#lines.join('\n').trimEnd()}\n`;
  }

  #hang(lead: string, column: number, cell: Cell): void {
    for (const [index, line] of wrap(textOf(cell), this.#width - column).entries()) {
      this.#lines.push(((index === 0 ? lead : ' '.repeat(column)) + this.#paint(cell, line)).trimEnd());
    }
  }

  #paint(cell: Cell, text = textOf(cell)): string {
    const tone = this.#colour && typeof cell !== 'string' && cell.tone;
    return tone ? `\x1b[${TONES[tone]}m${printable(text)}\x1b[0m` : printable(text);
  }
}
