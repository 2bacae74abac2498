/** What each kernel of this folder must leave in one of its buffers, worked out on the CPU. */
import assert from 'node:assert';

type Buffers = Record<string, number[]>;

export const range = <Value>(length: number, valueAt: (index: number) => Value) =>
  Array.from({ length }, (_, index) => valueAt(index));
export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const clamp = (value: number, size: number) => Math.min(Math.max(value, 0), size - 1);

const REFERENCES: Record<string, (buffers: Buffers) => Buffers> = {
  'bitonic-sort': ({ keys }) => ({
    sorted: [0, 32].flatMap((first) => keys.slice(first, first + 32).sort((a, b) => b - a)),
  }),
  'blelloch-scan': () => ({ items: range(192, (i) => sum(range(i % 64, (before) => i - 1 - before))) }),
  blur: () => ({
    blurred: range(140, (i) =>
      sum(
        [1, 2, 1, 2, 4, 2, 1, 2, 1].map(
          (weight, k) =>
            weight *
            (20 * clamp(Math.floor(i / 20) + Math.floor(k / 3) - 1, 7) + clamp((i % 20) + (k % 3) - 1, 20)),
        ),
      ),
    ),
  }),
  compaction: () => ({ stats: [100, 193, new Uint32Array(Float32Array.of(100 ** 2).buffer)[0]] }),
  fourier: () => ({ signal: range(64, (i) => (i % 32 < 2 ? 16 : 0)) }),
  'half-dot': () => ({ dots: range(3, (block) => sum(range(24, (i) => 24 * block + i)) / 2) }),
  'look-back': () => ({ totals: [4, 12, 24, 40, 60, 84] }),
  'masked-scan': () => ({ data: range(48, (i) => (i % 16) + 1) }),
  names: () => ({ résultat: [7, 6, 5, 4, 11, 10, 9, 8] }),
  particles: () => ({
    after: range(32, (i) => {
      const pull = sum(range(32, (other) => 7 * (other - i))) / 2;
      return [7 * i, 7 * i + 1, 7 * i + 2, -(7 * i + 3), pull, pull, pull];
    }).flat(),
  }),
  softmax: () => ({
    y: range(120, (i) => Math.exp((i % 40) / 10) / sum(range(40, (column) => Math.exp(column / 10)))),
  }),
  'subgroup-sum': () => ({ sums: range(2, (block) => sum(range(128, (i) => 128 * block + i))) }),
  textured: () => ({ size: [24, 16, 1, 24 + 64] }),
  volume: () => ({
    cells: range(192, (i) => {
      const [x, y, z] = [i % 12, Math.floor(i / 12) % 4, Math.floor(i / 48)];
      return x >= 8 || x % 4 === 3 ? 0 : 1 + (x & ~3) + 100 * (y & ~1) + 10_000 * (z & ~1);
    }),
  }),
};

export const byName = (contents): Buffers =>
  Object.fromEntries(contents.map(({ name, values }) => [name, [...values]]));

export function expectReference(file: string, contents) {
  const buffers = byName(contents);
  for (const [name, expected] of Object.entries(REFERENCES[file.replace('.wgsl', '')](buffers))) {
    const rounded = buffers[name].map((value, i) =>
      !Number.isInteger(value) && Math.abs(value / expected[i] - 1) < 1e-4 ? expected[i] : value,
    );
    assert.deepEqual(rounded, expected);
  }
}
