/**
 * What recording the data flow costs on a card: for a large product, and as a kernel grows longer. Needs Linux.
 * Usage: node flow.js [COMMAND THAT STARTS GRIDFOLD]
 */
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gridfold, here, peakBytes } from './programs.js';
import { heading, row } from './tables.js';

const FEW = ['--samples', '1'];
const RECORDED = [...FEW, '--clock', 'order', '--no-check'];

async function cost(...options) {
  const start = performance.now();
  const bytes = await peakBytes(...options);
  return { seconds: (performance.now() - start) / 1000, megabytes: bytes / 1e6 };
}

/** What some options add to a run that only times. The first run fills the compiler's cache. */
async function added(file, ...options) {
  await gridfold(file, ...FEW, '--timing-only');
  const [plain, whole] = [await cost(file, ...FEW, '--timing-only'), await cost(file, ...options)];
  return { seconds: whole.seconds - plain.seconds, megabytes: whole.megabytes - plain.megabytes };
}

const figures = ({ seconds, megabytes }) => [`${seconds.toFixed(2)} s`, `${megabytes.toFixed(0)} MB`];

heading('A 2,048² product', 'Beyond timing it', 'Time', 'Memory');
const recorded = await added(here('product.cu'), ...RECORDED);
row(
  ['Clocking, recording and counting', ...figures(recorded)],
  'at most 2 s and 1 GB',
  recorded.seconds <= 2 && recorded.megabytes <= 1000,
);
const explained = await added(here('product.cu'), ...RECORDED, '--explain', 'c[5000]');
row(
  ['The same, and explaining an element', ...figures(explained)],
  'at most 1 GB',
  explained.megabytes <= 1000,
);

const STATEMENTS = {
  loads: (k) => `sum += x[(t + ${k}) % 64];`,
  branches: (k) => `if (x[t] > ${k}) sum += ${k}; else sum ^= t;`,
  arithmetic: (k) => `sum = sum * 3 + ${k};`,
};
const folder = mkdtempSync(join(tmpdir(), 'gridfold-flow-'));
heading(
  'Recording and checking a kernel four times as long',
  'Statements',
  'Time',
  'Memory',
  'Time',
  'Memory',
  'Ratio',
);
for (const [name, statement] of Object.entries(STATEMENTS)) {
  const lengths = name === 'arithmetic' ? [500, 2000] : [75, 300];
  const costs = [];
  for (const length of lengths) {
    const file = join(folder, `${name}-${length}.cu`);
    const body = Array.from({ length }, (_, k) => statement(k)).join('\n');
    writeFileSync(
      file,
      `__global__ void work(const int *x, int *y) { int t = threadIdx.x, sum = x[t];\n${body}\ny[t] = sum; }
      int main() { int *x, *y; cudaMalloc(&x, 256); cudaMalloc(&y, 256); cudaMemset(x, 1, 256); work<<<1, 64>>>(x, y); }`,
    );
    costs.push(await added(file, ...FEW, '--clock', 'order', '--check'));
  }
  const ratio = costs[1].seconds / costs[0].seconds;
  row(
    [`${lengths.join(' and ')} of ${name}`, ...costs.flatMap(figures), ratio.toFixed(1)],
    'at most 5',
    ratio <= 5,
  );
}
