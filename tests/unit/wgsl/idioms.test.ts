import { expect, test } from 'vitest';
import { probeWgsl } from '../../../core/wgsl/probing';
import { reflect } from '../../../core/wgsl/reflect';

test('a split update is found at once, however many rounds of hashing give its index', () => {
  const rounds = Array.from({ length: 40 }, (_, at) => `let h${at + 1} = h${at} ^ (h${at} << 5u);`);
  const code = `@group(0) @binding(0) var<storage, read_write> bins: array<atomic<u32>>;
    @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) h0: u32) {
      ${rounds.join(' ')}
      atomicStore(&bins[h40], atomicLoad(&bins[h40]) + 1u);
    }`;
  const { sites } = probeWgsl({ source: 'k.wgsl', code }, reflect(code), { entry: 'main', overrides: {} });
  expect(sites.filter(({ split }) => split).map(({ kind }) => kind)).toEqual(['read', 'write']);
});

test('a tile’s shape is found at once, however often its index names one term', () => {
  const doublings = Array.from({ length: 40 }, (_, at) => `let i${at + 1} = i${at} + i${at};`);
  const code = `var<workgroup> tile: array<u32, 128>;
    @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i0: u32) {
      ${doublings.join(' ')}
      tile[i0 * 16u + i40] = 1u;
    }`;
  const probed = probeWgsl({ source: 'k.wgsl', code }, reflect(code), { entry: 'main', overrides: {} });
  expect(probed.memoryOf({ bindings: [] }).variables[0].shape).toEqual([8, 16]);
});
