/** WGSL that newer browsers accept, and Electron 41 does not. */
import { expect, test } from 'vitest';
import { withOrder } from '../../../core/wgsl/clocks';
import { probeWgsl } from '../../../core/wgsl/probing';
import { reflect } from '../../../core/wgsl/reflect';

const traced = (code) =>
  probeWgsl({ source: 'k.wgsl', code }, reflect(code), { entry: 'main', overrides: {} });

test('a wrapper keeps @subgroup_size, and the override that it names is set', () => {
  const code = `enable subgroups, subgroup_size_control; override LANES = 4u;
    @compute @workgroup_size(32) @subgroup_size(LANES) fn main() {}`;
  expect(reflect(code).entries[0].overrides).toEqual(['LANES']);
  for (const wrapped of [withOrder(code, 'main', [1, 1, 1]), traced(code)]) {
    expect(wrapped.code).toMatch(new RegExp(`@subgroup_size\\(LANES\\)\\s*fn ${wrapped.entry}`));
  }
});

test('an untyped buffer is bound as words', () => {
  const { bindings } = reflect(`@group(0) @binding(0) var<storage> sized: buffer<128>;
    @group(0) @binding(1) var<storage> open: buffer;`);
  expect(bindings.map(({ type, minBytes }) => [type.count, minBytes])).toEqual([
    [32, 128],
    [0, 4],
  ]);
});

test('accesses through a view are said not to be followed', () => {
  const code = `var<workgroup> w: buffer<128>;
    @compute @workgroup_size(32) fn main() { let p = bufferView<array<u32>>(&w, 0); p[0] = 1; }`;
  expect(() => traced(code)).toThrow(/Line 2: .*cannot follow accesses through bufferView/);
});
