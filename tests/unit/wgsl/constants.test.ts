import { expect, test } from 'vitest';
import { constantValues } from '../../../core/wgsl/constants';
import { parse } from '../../../core/wgsl/parser/module';

test.each([
  ['-8 >> 1u', -4],
  ['(1i << 4u) - 20', -4],
  ['1 << 32u', 2 ** 32],
  ['0xff000000 | 0xff', 0xff0000ff],
  ['0xffffffff & 0xffff0000', 0xffff0000],
  ['0x100000001 ^ 1', 2 ** 32],
  ['-2 & 7', 6],
  ['array<f32, 2>(1, 2)[0] / 2', 0.5],
  ['V.x / 2; const V: vec2f = vec2(1, 2)', 0.5],
  ['V[0].y / 4; const V: array<vec2<f32>, 1> = array(vec2(1, 2))', 0.5],
  ['~0xffffffff', -(2 ** 32)],
  ['~1u', 2 ** 32 - 2],
  ['i32(0xffffffffu)', -1],
  ['2654435761u * 2654435761u', Number(2654435761n ** 2n % 2n ** 32n)],
])('the constant %s is %d', (text, value) => {
  expect(constantValues({ module: parse(`const A = ${text};`), overrides: {} })('A')).toBe(value);
});
