import { expect, test } from 'vitest';
import { parse } from '../../../core/wgsl/parser/module';
import { waitingLine } from '../../../core/wgsl/waits';

test.each([
  ['while atomicLoad(&flag) == 0u {}', 2],
  ['loop { if atomicAdd(&flag, 0u) == 1u { break; } }', 2],
  ['for (; atomicLoad(&flag) == 0u;) {}', 2],
  ['if atomicLoad(&flag) == 0u {}', undefined],
  ['loop { if atomicAdd(&flag, 1u) > 9u { break; } }', undefined],
])('%s waits on line %s', (statement, line) => {
  const module = parse(`@group(0) @binding(0) var<storage, read_write> flag: atomic<u32>;
    fn helper() { ${statement} }
    @compute @workgroup_size(1) fn main() { helper(); }`);
  expect(waitingLine(module, 'main')).toBe(line);
});
