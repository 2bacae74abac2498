/** The number library against JavaScript's own doubles and BigInt. */
import { afterAll, describe, expect, test } from 'vitest';
import { libraryFor } from '../../core/cuda/library';
import { gpu } from './dawn';

const device = await (await gpu.requestAdapter()).requestDevice();
afterAll(() => device.destroy());

let state = 1;
const word = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0);
const uniform = () => (word() + word() / 2 ** 32) / 2 ** 32;
const many = (make, length = 1500) => Array.from({ length }, make);

/** How each type lies in a cell of eight bytes, and is read from it and written to it in WGSL. */
const TYPES = {
  f64: { access: 'Float64', read: '$', write: '$' },
  f32: { access: 'Float32', read: 'bitcast<f32>($.x)', write: 'vec2u(bitcast<u32>($))' },
  u64: { access: 'BigUint64', read: '$', write: '$' },
  i64: { access: 'BigInt64', read: '$', write: '$' },
  u32: { access: 'Uint32', read: '$.x', write: 'vec2u(u32($))' },
  i32: { access: 'Int32', read: 'i32($.x)', write: 'vec2u(u32($))' },
};

/** Calls a function on each row of arguments. The signature is written `f64 i32 f64`, the result last. */
async function call(name, signature, rows) {
  const types = signature.split(' ').map((type) => TYPES[type]);
  const result = types.pop();
  const args = types.map(({ read }, at) => read.replace('$', `heap[4 * id.x + ${at}]`));
  const code = `${libraryFor([name])}
    @group(0) @binding(0) var<storage, read_write> heap: array<vec2u>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      heap[4 * id.x + 3] = ${result.write.replace('$', `${name}(${args})`)};
    }`;
  const cells = new DataView(new ArrayBuffer(32 * rows.length));
  rows.forEach((row, at) => row.forEach((x, k) => cells[`set${types[k].access}`](32 * at + 8 * k, x, true)));
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: cells.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
  const staging = device.createBuffer({ size: cells.byteLength, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(buffer, 0, cells.buffer);
  const module = device.createShaderModule({ code });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const entries = [{ binding: 0, resource: { buffer } }];
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(rows.length);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const out = new DataView(staging.getMappedRange());
  return rows.map((_, at) => out[`get${result.access}`](32 * at + 24, true));
}

/** Every result must be the reference's own, or within `ulps` of it. */
async function agrees(name, signature, rows, reference, ulps = 0) {
  const single = signature.endsWith('f32');
  const results = await call(name, signature, rows);
  const wrong = rows.flatMap((row, at) => {
    const [got, wanted] = [results[at], single ? Math.fround(reference(...row)) : reference(...row)];
    const close = () =>
      Math.abs(got - wanted) <=
      ulps * 2 ** (single ? -23 : -52) * Math.abs(wanted) + (single ? 2e-38 : 1e-320);
    const right = Object.is(got, wanted) || (ulps > 0 && Number.isFinite(wanted) && close());
    return right ? [] : [`${name}(${row}) = ${got}, not ${wanted}`];
  });
  expect(wrong.slice(0, 4)).toEqual([]);
}

const pairs = (values) => values.flatMap((a) => values.map((b) => [a, b]));
const singles = (values) => values.map((value) => [value]);

describe('64-bit integers', () => {
  const wide = () => ((BigInt(word()) << 32n) | BigInt(word())) >> BigInt(word() >>> 26);
  const unsigned = [
    ...pairs([1n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 63n, 2n ** 64n - 1n]),
    ...many(() => [wide(), wide() | 1n]),
  ];
  const signed = unsigned.map((row) => row.map((x) => BigInt.asIntN(64, word() >>> 31 ? -x : x)));
  const shifts = signed.map(([a], at) => [a, at % 64]);
  const i64 = (x) => BigInt.asIntN(64, x);
  test.each([
    ['i64_add', 'i64 i64 i64', signed, (a, b) => i64(a + b)],
    ['i64_sub', 'i64 i64 i64', signed, (a, b) => i64(a - b)],
    ['i64_mul', 'i64 i64 i64', signed, (a, b) => i64(a * b)],
    ['i64_mulhi', 'i64 i64 i64', signed, (a, b) => (a * b) >> 64n],
    ['i64_div', 'i64 i64 i64', signed, (a, b) => i64(a / b)],
    ['i64_rem', 'i64 i64 i64', signed, (a, b) => a % b],
    ['u64_div', 'u64 u64 u64', unsigned, (a, b) => a / b],
    ['i64_lt', 'i64 i64 u32', signed, (a, b) => Number(a < b)],
    ['i64_shl', 'i64 u32 i64', shifts, (a, n) => i64(a << BigInt(n))],
    ['i64_shr', 'i64 u32 i64', shifts, (a, n) => a >> BigInt(n)],
    ['f64_from_i64', 'i64 f64', signed.map(([a]) => [a]), Number],
    ['f32_from_i64', 'i64 f32', signed.map(([a]) => [a >> 11n]), Number],
  ])('%s', (...args) => agrees(...args));
});

const SPECIAL = [0, -0, 1, -1, 2, 3, 0.5, -2.5, 10, Infinity, -Infinity, NaN];
const moderate = () => (uniform() - 0.5) * 2 ** ((word() >>> 28) - 9);

describe('doubles, to the bit', () => {
  const any = () => new Float64Array(Uint32Array.of(word(), word()).buffer)[0];
  const edges = [
    ...SPECIAL,
    5e-324,
    2 ** -1022,
    -(2 ** -1030),
    Number.MAX_VALUE,
    1 + 2 ** -52,
    2 ** -53,
    2 ** 63,
  ];
  const close = () => [moderate()].flatMap((x) => [x, -x * (1 + moderate() * 1e-12)]);
  const rows = [
    ...pairs(edges),
    ...many(() => [any(), any()]),
    ...many(() => [moderate(), moderate()], 9000),
    ...many(close),
  ];
  const ones = singles([
    ...edges,
    1.5,
    -0.5,
    ...many(any),
    ...many(moderate),
    ...many(() => moderate() * 1e17),
  ]);
  const cut = (x) =>
    Number.isNaN(x) ? -(2 ** 31) : Math.trunc(Math.min(Math.max(x, -(2 ** 31)), 2 ** 31 - 1)) + 0;
  test.each([
    ['f64_add', 'f64 f64 f64', rows, (a, b) => a + b],
    ['f64_mul', 'f64 f64 f64', rows, (a, b) => a * b],
    ['f64_div', 'f64 f64 f64', rows, (a, b) => a / b],
    ['libm_fmod', 'f64 f64 f64', rows, (a, b) => a % b],
    ['f64_le', 'f64 f64 u32', rows, (a, b) => Number(a <= b)],
    ['libm_sqrt', 'f64 f64', ones, Math.sqrt],
    ['libm_floor', 'f64 f64', ones, Math.floor],
    ['libm_round', 'f64 f64', ones, (x) => Math.sign(x) * Math.round(Math.abs(x))],
    ['f64_to_f32', 'f64 f32', ones, (x) => x],
    ['f64_from_f32', 'f32 f64', ones, Math.fround],
    ['f64_to_i32', 'f64 i32', ones, cut],
  ])('%s', (...args) => agrees(...args));

  test('a fused product is rounded once', () => {
    const whole = () => Math.round((uniform() - 0.5) * 2 ** (word() % 54));
    const cancelling = () => [[whole(), whole()]].flatMap(([a, b]) => [a, b, -a * b]);
    const triples = [...many(() => [whole(), whole(), whole() * 2 ** (word() % 90)]), ...many(cancelling)];
    const exact = (a, b, c) => Number(BigInt(a) * BigInt(b) + BigInt(c));
    return agrees(
      'libm_fma',
      'f64 f64 f64 f64',
      triples.filter(([a, b]) => a * b !== 0),
      exact,
    );
  });
});

describe('floats, to the bit', () => {
  const rows = [...pairs(SPECIAL), ...many(() => [moderate(), moderate()].map(Math.fround), 9000)];
  test('division', () => agrees('f32_div', 'f32 f32 f32', rows, (a, b) => a / b));
  const any = () => new Float32Array(Uint32Array.of(word() & (word() >>> 31 ? -1 : 0x81ff_ffff)).buffer)[0];
  const withSubnormals = [
    ...rows.slice(0, 3000),
    ...many(() => [any(), any()], 9000),
    ...many(() => [any(), Math.fround(moderate())]),
  ];
  test.each([
    ['exact_fadd', 'f32', (a, b) => a + b],
    ['exact_fsub', 'f32', (a, b) => a - b],
    ['exact_fmul', 'f32', (a, b) => a * b],
    ['exact_fdiv', 'f32', (a, b) => a / b],
    ['exact_flt', 'u32', (a, b) => Number(a < b)],
  ])('%s keeps subnormals', (name, result, reference) =>
    agrees(name, `f32 f32 ${result}`, withSubnormals, reference),
  );
  test('a fused product is rounded once', () =>
    agrees(
      'exact_fma',
      'f32 f32 f32 f32',
      rows.map(([a, b]) => [a, b, -Math.fround(a * b)]),
      (a, b, c) => a * b + c,
    ));
  test('square root', () =>
    agrees(
      'libm_sqrtf',
      'f32 f32',
      rows.map(([a]) => [a]),
      Math.sqrt,
    ));
});

describe.each([
  ['f64', '', (x) => x],
  ['f32', 'f', Math.fround],
])('the maths of %s', (type, suffix, round) => {
  const ones = singles([...SPECIAL, Math.PI, 1e-12, 1e22, -1e5, ...many(moderate, 400)].map(round));
  test.each(
    'exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh cbrt'.split(
      ' ',
    ),
  )('%s is within 4 ulp', (name) => agrees(`libm_${name}${suffix}`, `${type} ${type}`, ones, Math[name], 4));

  const twos = [
    ...pairs(SPECIAL),
    [round(-1e21), -15],
    ...many(() => [moderate(), moderate() / 4].map(round), 400),
  ];
  const pow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);
  test.each([
    ['atan2', Math.atan2, 4],
    ['hypot', Math.hypot, 4],
    ['pow', pow, 16],
  ])('%s', (name, reference, ulps) =>
    agrees(`libm_${name}${suffix}`, `${type} ${type} ${type}`, twos, reference, ulps),
  );

  test('erfc', () => {
    const known = new Map([
      [-3, 1.9999779095030015],
      [-0.5, 1.5204998778130465],
      [0, 1.0],
      [0.125, 0.8596837951986662],
      [1, 0.15729920705028513],
      [1.25, 0.07709987174354177],
      [1.5, 0.033894853524689274],
      [2, 0.004677734981047265],
      [6, 2.1519736712498916e-17],
    ]);
    return agrees(
      `libm_erfc${suffix}`,
      `${type} ${type}`,
      singles([...known.keys()]),
      (x) => known.get(x),
      16,
    );
  });
});
