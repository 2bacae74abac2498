/** Prints every benchmark's figures as one Markdown table, with the machine that gave them. */
import type { Reporter, TestCase } from '@playwright/test/reporter';
import { availableParallelism, cpus, loadavg } from 'node:os';

export default class Table implements Reporter {
  readonly #rows = [['Measure', 'Figure', 'Target']];
  readonly #load = loadavg()[0];

  onTestEnd({ annotations }: TestCase) {
    for (const { type, description } of annotations) {
      if (type === 'figure') this.#rows.push(JSON.parse(description!));
    }
  }

  onEnd() {
    const [head, ...body] = this.#rows;
    const widths = head.map((_, column) => Math.max(...this.#rows.map((row) => row[column].length)));
    const rule = widths.map((width) => '-'.repeat(width));
    console.log(
      `\n${availableParallelism()} cores of ${cpus()[0]?.model}, load ${this.#load} at the start\n`,
    );
    for (const row of [head, rule, ...body]) {
      console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
    }
  }
}
