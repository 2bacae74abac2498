import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldsOf, readCudaFields, readFields } from '../../../renderer/app/parameters/fields';
import { axisFields, presetsFor, readAxes } from '../../../renderer/app/study/axes';

const ALL = ['n', 'blocks', 'threads', 'data', 'precision'];

test('stored counts read back as they were', () => {
  const count = fc.oneof(
    fc.integer({ min: 1, max: 2 ** 31 }),
    fc.nat(32).map((power) => 2 ** power),
  );
  fc.assert(
    fc.property(
      fc.record({ n: count, blocks: count, threads: count, samples: count, batch: count }),
      (parameters) => {
        expect(readFields(fieldsOf(parameters), ALL, undefined)).toMatchObject({
          request: parameters,
          errors: {},
        });
      },
    ),
    { seed: 16 },
  );
});

test('a field that the kernel does not take is neither sent nor an error', () => {
  const { request, errors } = readFields(
    { ...fieldsOf({}), n: '1e3', blocks: 'x', data: 'file' },
    ['n'],
    undefined,
  );
  expect(errors).toEqual({});
  expect(request).toEqual({ n: 1000 });
});

test('typed values set the size, and a remembered file must be chosen again', () => {
  const typed = readFields({ ...fieldsOf({ n: 99 }), data: 'values', values: '1 2' }, ALL, undefined);
  expect(typed.request).toMatchObject({ n: undefined, data: { kind: 'values', values: [1, 2] } });
  const remembered = fieldsOf({ data: { kind: 'file', file: { name: 'a.csv', column: 'b' } } });
  expect(readFields(remembered, ALL, undefined).errors.data).toMatch(/Choose a file/);
});

test('a user’s kernel is swept over its overrides', () => {
  const code = 'override WG = 64u; @compute @workgroup_size(WG) fn main() {}';
  const fields = axisFields('sweep', { source: { name: 'k.wgsl', code } }, ['n']);
  expect(readAxes(fields, { n: '1,', 'set:WG': '64, 2^7, 64', threads: '8' })).toEqual({
    axes: [{ name: 'set:WG', values: [64, 128] }],
    errors: { n: expect.stringContaining('empty item') },
  });
});

test('a sweep’s presets stay within the device, and within what the kernel takes', () => {
  const device = { software: false, limits: { maxComputeInvocationsPerWorkgroup: 768 } };
  const fields = axisFields('sweep', { workload: 'sum-of-squares' }, ALL);
  const [sizes, shapes] = presetsFor(fields, device).map(({ texts }) => readAxes(fields, texts).axes);
  expect(sizes[0].values.at(-1)).toBe(2 ** 26);
  expect(shapes[1]).toEqual({ name: 'threads', values: [32, 64, 128, 256, 512] });
  const oneBlock = axisFields('sweep', { workload: 'sum-of-squares' }, ['n', 'threads']);
  expect(presetsFor(oneBlock, device).map(({ label }) => label)).toEqual(['GPU against CPU']);
});

test('a CUDA program’s arguments and defines are split as a shell would, and read back', () => {
  const cuda = { args: ['-n', 'two words', 'it"s', `it's "so"`], defines: ['N=4', 'FAST'], rand: 'msvc' };
  expect(readCudaFields(fieldsOf({ cuda }))).toEqual({ options: cuda, errors: {} });
  expect(readCudaFields({ ...fieldsOf({}), defines: '-DN=4 -D FAST' }).options.defines).toEqual(cuda.defines);
  expect(readCudaFields({ ...fieldsOf({}), args: '"open', defines: '4=N' }).errors).toEqual({
    args: 'A quote is not closed.',
    defines: '"4=N" is not of the form NAME or NAME=VALUE.',
  });
});
