/** Users' kernels, asked for as on the command line. */
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { studyRequestOf } from '../../core/options';
import { bankConflicts, stagesOf } from '../../core/profile/stages';
import { EXAMPLES, STARTER } from '../../core/workloads/custom/examples';
import { numbersOfType } from '../../core/wgsl/differences';
import { reflect } from '../../core/wgsl/reflect';
import { rememberOutputs } from '../../renderer/engine/outputs';
import { byName, range, sum } from './kernels/references';
import { engine, engineWith, prepared, run, runPlain } from './runner';
import { asked, noteOf, parsed, request } from './requests';
import { story } from './traced';

const example = (id) => EXAMPLES.find((each) => each.id === id).source.code;
const buffersOf = ({ buffers }) => byName(buffers);
const output = async (...given) => buffersOf(await run({ ...request(...given), clock: 'order', batch: 1 }));

describe('the examples', () => {
  it.each(['', '--n 1', '--n 5000 --threads 48'])('scan %s', async (options) => {
    const { input, output: totals } = await output(example('scan'), options);
    let total = 0;
    expect(totals).toEqual(input.map((value) => (total += value)));
  });

  it.each(['', '--n 1001 --set BINS=100 --blocks 3'])('histogram %s', async (options) => {
    const { values, counts } = await output(example('histogram'), options);
    const binOf = (value) => Math.floor(Math.fround(value * counts.length));
    expect(counts).toEqual(counts.map((_, bin) => values.filter((value) => binOf(value) === bin).length));
    expect(sum(counts)).toBe(values.length);
  });

  it.each([64, 21])('matrix product of %i rows', async (n) => {
    const { a, b, c } = await output(example('matrix-product'), `--n ${n}`);
    expect(c).toEqual(range(n * n, (i) => sum(range(n, (k) => a[i - (i % n) + k] * b[k * n + (i % n)]))));
  });

  it.each([
    ['transpose', 128],
    ['transpose-padded', 45],
  ])('%s of %i rows', async (id, n) => {
    expect((await output(example(id), `--n ${n}`)).output).toEqual(
      range(n * n, (i) => (i % n) * n + Math.floor(i / n)),
    );
  });

  it('Mandelbrot set, but for points on its edge, where rounding decides', async () => {
    const n = 50;
    const { steps } = await output(example('mandelbrot'), `--n ${n}`);
    const differing = steps.filter((taken, i) => {
      const [cx, cy] = [i % n, Math.floor(i / n)].map((pixel) => ((pixel + 0.5) / n - 0.5) * 2.6);
      let [x, y, count] = [0, 0, 0];
      for (; count < 1000 && x * x + y * y <= 4; count++)
        [x, y] = [x * x - y * y + cx - 0.75, 2 * x * y + cy];
      return taken !== count;
    });
    expect(steps).toHaveLength(n * n);
    expect(differing.length).toBeLessThan(0.005 * n * n);
  });

  it('the start of a new kernel', async () => {
    expect((await output(STARTER.code)).output).toEqual(range(1024, (i) => i ^ 31));
  });

  it.each(EXAMPLES)('$id is clocked and traced with no warning or race', async ({ source }) => {
    const profile = await run({ source, clock: 'order', batch: 1, check: true });
    expect(profile.notes).toEqual([]);
    expect(profile.traces).toHaveLength(profile.passes.length);
    expect(profile.faults).toEqual([]);
  });

  it('a scan draws its own pattern', async () => {
    const profile = await run(request(example('scan'), '--n 8 --threads 8'));
    const sources = (stage) => stage.moves.map(({ from, to }) => `${from.find((cell) => cell !== to)}>${to}`);
    expect(stagesOf(profile, { pass: 0, block: 0 }).slice(1, 4).map(sources)).toEqual([
      ['0>1', '2>3', '4>5', '6>7'],
      ['1>2', '1>3', '5>6', '5>7'],
      ['3>4', '3>5', '3>6', '3>7'],
    ]);
  });

  it('padding takes the bank conflicts out of the transpose', async () => {
    const conflictsOf = async (id) =>
      bankConflicts((await run(request(example(id), '--n 32'))).traces[0]).map(({ worst }) => worst);
    expect(await conflictsOf('transpose')).toEqual([32, 1]);
    expect(await conflictsOf('transpose-padded')).toEqual([1, 1]);
  });
});

const SCALE = `struct Params { count: u32, factor: f32, shift: vec2i }
override WG = 4u;
const FIXED = 2;
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> input: array<i32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;
@compute @workgroup_size(WG) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < params.count { output[id.x] = f32(input[id.x] + params.shift.y) * params.factor; }
}
// gridfold: --n 4 --blocks ceil(n/WG) --buffer input=n:iota --buffer output=n
// gridfold: --set params.count=n --set params.factor=1 --set params.shift.x=0 --set params.shift.y=0`;

describe('options', () => {
  it.each([
    ['', [0, 1, 2, 3]],
    ['--n 6 --threads 5', [0, 1, 2, 3, 4, 5]],
    ['--set WG=1 --blocks 2', [0, 1, 0, 0]],
    ['--buffer input=n:ones --set params.factor=0.25 --set params.shift.y=-3', [-0.5, -0.5, -0.5, -0.5]],
    ['--buffer input=4', [0, 0, 0, 0]],
    ['--buffer input=4:msvc', [1, 7, 4, 0]],
    ['--buffer input=4:glibc', [3, 6, 7, 5]],
    ['--set params.count=FIXED --buffer output=3:ones', [0, 1, 1]],
    ['--buffer input=@in.csv --column b', [5, -6, 7000, 8]],
    ['--buffer input=@in.bin', [9, 8, 7, 6]],
  ])('%s', async (options, expected) => {
    const files = {
      'in.csv': 'a;b\r\n1;5\r\n2;-6\r\n3;7e3\r\n4;8',
      'in.bin': Int32Array.of(9, 8, 7, 6).buffer,
    };
    expect((await output(SCALE, options, files)).output).toEqual(expected);
  });

  it('--expect checks within --tolerance, and names the first difference', async () => {
    const check = async (options) =>
      (await runPlain(request(SCALE, `--expect output=@e.txt ${options}`, { 'e.txt': '0\n1\n2.001\n3' })))
        .check;
    expect(await check('')).toMatchObject({ ok: false, result: '3', reference: '4' });
    expect((await check('')).reason).toContain('output[2] is 2, but e.txt has 2.001');
    expect((await check('--tolerance 1e-3')).ok).toBe(true);
  });

  it('an expected 0.0 is met within --tolerance', async () => {
    const options = '--buffer input=n:ones --set params.factor=1e-4 --expect output=@e.txt';
    const check = async (more) =>
      (await runPlain(request(SCALE, `${options} ${more}`, { 'e.txt': '0.0\n0\n0\n0' }))).check.ok;
    expect([await check(''), await check('--tolerance 1e-3')]).toEqual([false, true]);
  });

  it.each([
    ['has the rounding error of the rest, where terms cancel', '-1 1 1 1e-3', '1.001e-3', '', true],
    ['has no more than that', '-1 1 1 1e-3', '1.1e-3', '', false],
    ['has no more among large values', '-1e3 1e3 1e3 1e-3', '1.1e-3', '', false],
    ['has less among small values', '-1e-3 1e-3 1e-3 1e-6', '1.1e-6', '', false],
    ['is judged alone where all have one sign', '1 1 1 1e-3', '1.001e-3', '', false],
    ['is judged alone under a given tolerance', '-1 1 1 1e-3', '1.001e-3', '--tolerance 1e-5', false],
  ])('a value near zero %s', async (_, values, last, more, ok) => {
    const lines = values.split(' ');
    const files = { 'in.txt': lines.with(-1, last).join('\n'), 'e.txt': lines.join('\n') };
    const options = `--buffer input=@in.txt --set params.factor=1 --expect output=@e.txt ${more}`;
    const ofFloats = SCALE.replace('array<i32>', 'array<f32>').replace(' + params.shift.y', '');
    expect((await runPlain(request(ofFloats, options, files))).check.ok).toBe(ok);
  });

  it('random(LOW,HIGH) fills floats and integers from LOW up to HIGH', async () => {
    const { input, output: floats } = await output(
      SCALE,
      '--set params.count=0 --buffer input=500:random(-2,3) --buffer output=500:random(-8,-7.5)',
    );
    expect([...new Set(input)].sort((a, b) => a - b)).toEqual([-2, -1, 0, 1, 2]);
    expect(floats.filter((value) => value >= -8 && value < -7.5)).toHaveLength(500);
    expect(new Set(floats).size).toBeGreaterThan(490);
  });

  it('all that is missing is asked for at once', async () => {
    const bare = SCALE.replace(/\/\/ gridfold.*/g, '').replace('WG = 4u', 'WG: u32');
    const { message } = await runPlain(request(bare)).catch((error) => error);
    expect(message.split('\n')).toEqual(
      [
        /4 more options/,
        /how many blocks/,
        /override WG/,
        /input needs a length \(elements of i32, stride 4/,
        /output needs/,
        /params\.count/,
      ].map((text) => expect.stringMatching(text)),
    );
  });

  it('a profile keeps the overrides that ran, and each layout in words', async () => {
    const code = `override A = 2u; override B = 2 * A; @group(0) @binding(0) var<storage, read_write> points: array<vec3f>;
      @compute @workgroup_size(B) fn main() { points[0].x = 1; }`;
    const { passes, buffers } = await runPlain(request(code, '--blocks 1 --set A=3 --buffer points=6'));
    expect(passes[0].overrides).toEqual({ A: 3, B: 6 });
    expect(buffers[0].layout).toBe('96 bytes = 6 × vec3f, stride 16');
  });

  it('a chain of 5,000 constants is worked out', async () => {
    const chain = range(5000, (i) => `const C${i + 1} = C${i} + 1;`).join('\n');
    const code = `const C0 = 0u; ${chain} @group(0) @binding(0) var<storage, read_write> last: u32;
      var<workgroup> slots: array<u32, C5000 / 1000>;
      @compute @workgroup_size(C5000 / 5000) fn main() { slots[1] = C5000; last = slots[1]; }`;
    const profile = await run(request(code, '--blocks C5000/2500 --clock order --no-check'));
    expect([buffersOf(profile).last, profile.notes, profile.traces.length]).toEqual([[5000], [], 1]);
  });

  it('--print marks a buffer, and --bytes replaces the size of the buffers', async () => {
    const plain = await runPlain(request(SCALE));
    const given = await runPlain(request(SCALE, '--print params --bytes 8*n'));
    expect([plain.timing.bytes, given.timing.bytes]).toEqual([48, 32]);
    expect(given.buffers.filter(({ printed }) => printed)).toMatchObject([{ name: 'params', length: 4 }]);
  });

  it('a field left unset is pointed out', async () => {
    const profile = await runPlain(request(SCALE.replace('--set params.count=n', '')));
    expect(noteOf(profile, 'unset-fields')).toContain('params.count');
  });

  it('a sweep over an override keeps the work fixed', async () => {
    const sweep = studyRequestOf(
      ...parsed('sweep', SCALE, '--n 100,2^8 --set WG=16,64 --samples 1 --print output', {}),
    );
    const { points } = await engine.study(sweep);
    expect(
      points.map(
        ({
          profile: {
            passes: [{ blocks, threads }],
          },
        }) => `${blocks[0]}x${threads[0]}`,
      ),
    ).toEqual(['7x16', '2x64', '16x16', '4x64']);
    expect(buffersOf(points[1].profile).output).toEqual(range(100, (i) => i));
  });

  const literal = SCALE.replace('size(WG)', 'size(4)');
  it.each([
    [SCALE, '--buffer inptu=4', /no buffer named inptu\. It has: params, input, output/],
    [SCALE, '--set params.cuont=4', /no override or field named params\.cuont.*params\.count/],
    [SCALE, '--set FIXED=3', /FIXED is a const/],
    [SCALE, '--set params.count=-1', /params\.count is u32, and cannot hold -1/],
    [SCALE, '--set WG=2.5', /WG is u32, and cannot hold 2\.5/],
    [SCALE, '--buffer input=4:random(0.2,0.9)', /input holds i32, which random\(0\.2,0\.9\) cannot fill/],
    [SCALE, '--threads 2048', /maxComputeInvocationsPerWorkgroup/],
    [SCALE, '--blocks 70000', /maxComputeWorkgroupsPerDimension/],
    [SCALE, '--buffer output=2^31', /maxStorageBufferBindingSize/],
    [SCALE, '--pass other:1', /no compute entry point named other\. It has: main/],
    [SCALE, '--buffer input=@f.txt', /line 2/i],
    [SCALE, '--expect output=@f.txt', /f\.txt holds 2 values, but the buffer output holds 4/],
    [literal, '--threads 8', /workgroup size is a literal/],
    [SCALE.replace('--buffer output=n', ''), '', /output needs a length/],
    [SCALE.replace('--blocks ceil(n/WG)', ''), '', /how many blocks of 4 threads/],
    [SCALE.replace('WG = 4u', 'WG: u32').replace('ceil(n/WG)', '1'), '', /override WG has no value/],
    [`${SCALE}\n@compute @workgroup_size(1) fn other() {}`, '', /several entry points: main, other/],
    [`enable f16; ${SCALE}`, '', /this device does not have the extension f16/],
    [
      SCALE.replace('count {', 'count { workgroupBarrier();'),
      '',
      /uniform control flow\n {2}line 8: control flow depends/,
    ],
    [
      '@group(0) @binding(0) var z: texture_multisampled_2d<f32>; @compute @workgroup_size(1) fn main() { _ = z; }',
      '--blocks 1',
      /Line 1: main uses z, a texture_multisampled_2d/,
    ],
    ['fn helper() {}', '', /no compute entry point/],
    [SCALE.replace('f32(input', 'f32(inputs'), '', /^k\.wgsl:8:47: unresolved value 'inputs'/],
  ])('refuses case %#: %2$s', async (code, options, message) => {
    const refusal = runPlain(request(code, options, { 'f.txt': '1\n2.5' }));
    await expect(refusal).rejects.toMatchObject({ kind: 'input', message: expect.stringMatching(message) });
  });
});

describe('what cannot be instrumented', () => {
  it('a kernel at the limit of storage buffers is still timed', async () => {
    const declarations = range(
      8,
      (i) => `@group(${i % 4}) @binding(${i}) var<storage, read_write> b${i}: u32;`,
    );
    const code = `${declarations.join('\n')} @compute @workgroup_size(1) fn main() { ${range(8, (i) => `b${i} = ${i};`).join('')} }`;
    const profile = await run(request(code, '--blocks 2 --clock order'), engineWith('default-limits'));
    expect(buffersOf(profile).b7).toEqual([7]);
    expect(profile.timing.kernelNs.median).toBeGreaterThan(0);
    expect(noteOf(profile, 'not-instrumented')).toMatch(/storage buffer, and the kernel uses all 8/);
  });

  it('a texture is blank, and is named', async () => {
    const code = `@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
      @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(image, id.xy, vec4(1)); }`;
    const profile = await run(request(code, '--blocks 4x2'));
    expect(noteOf(profile, 'blank-textures')).toMatch(
      /image, the texture_storage_2d.* line 1, .* 32 × 16 texels/,
    );
    expect(profile.timeline.start).toHaveLength(8);
    expect(profile.timing.bytes).toBeUndefined();
  });

  it('a size that cannot be worked out is named', async () => {
    const code = `var<workgroup> s: array<u32, reverseBits(0x20000000u)>;
      @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) t: u32) { s[t] = t; }`;
    const profile = await run(request(code, '--blocks 2'));
    expect(noteOf(profile, 'not-instrumented')).toMatch(/Line 1: .*reverseBits/);
    expect(profile.timeline.start).toHaveLength(2);
  });
});

describe('the output of instrumented runs', () => {
  it('is said to differ, at the first word that does', async () => {
    const { chain } = await prepared(request(SCALE));
    const { gpu } = chain.device;
    gpu.submit((encoder) => chain.runUpTo(encoder));
    const checkOutputs = await rememberOutputs(chain);
    expect(await checkOutputs('traced')).toEqual([]);
    gpu.submit(chain.reset);
    expect((await checkOutputs('traced'))[0].message).toMatch(
      /differs from the plain run's, first in output at word 1/,
    );
  });

  it('may differ by rounding where floats are added through an atomic', () => {
    const firstOf = (code, name) =>
      numbersOfType(reflect(code).bindings.find((each) => each.name === name).type, code)(0)?.type;
    const compaction = readFileSync(new URL('kernels/compaction.wgsl', import.meta.url), 'utf8');
    expect(firstOf(compaction, 'stats')).toBe('f32');
    expect(firstOf(example('histogram'), 'counts')).toBeUndefined();
  });
});

describe('the global-memory indices of a chosen block', () => {
  it.each([
    ['chunked', 0, (thread) => 16 * thread],
    ['example-16', 2, (thread) => 2 * 64 + thread],
  ])('%s', async (variant, block, firstIndexOf) => {
    const launch = { kind: 'workload', workload: 'sum-of-squares', variant, n: 1024, threads: 64 };
    const [trace] = await engine.trace(asked(launch), [{ pass: 0, block }]);
    const firstRead = (thread) => story(trace, thread).find((access) => access.startsWith('read'));
    expect(range(32, firstRead)).toEqual(range(32, (thread) => `read values[${firstIndexOf(thread)}]`));
  });
});

describe('a copy of example 16', () => {
  const original = { workload: 'sum-of-squares', variant: 'example-16', n: 4096, blocks: 4, threads: 64 };

  async function edited(from, to) {
    const { source } = await runPlain(original);
    expect(source.code).toMatch(from);
    const code = source.code.replace(from, to);
    const lineOf = (text) => code.split('\n').findIndex((line) => line.includes(text)) + 1;
    return {
      lineOf,
      profile: await run({ ...original, source: { ...source, code }, clock: 'order', check: true }),
    };
  }

  const raceLines = ({ faults }) =>
    faults.filter(({ id }) => id === 'race').map(({ places }) => places.map(({ line }) => line));

  it('is still checked against its reference', async () => {
    expect((await edited('offset /= 2u', 'offset >>= 1u')).profile.check.ok).toBe(true);
    expect((await edited('offset > 0u', 'offset > 1u')).profile.check.ok).toBe(false);
  });

  it('has a race of the load with the fold, without its first barrier', async () => {
    const { profile, lineOf } = await edited(/(= sum;\s*)workgroupBarrier\(\);/, '$1');
    expect(raceLines(profile)).toEqual([[lineOf('partial[t] = sum'), lineOf('partial[t + offset]')]]);
  });

  it('has a race of the fold with itself, without the barrier in its loop', async () => {
    const { profile, lineOf } = await edited(/(}\s*)workgroupBarrier\(\);/, '$1');
    const fold = lineOf('partial[t + offset]');
    expect(raceLines(profile)).toEqual([[fold, fold]]);
  });
});
