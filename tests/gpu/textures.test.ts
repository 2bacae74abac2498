import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { rememberOutputs } from '../../renderer/engine/outputs';
import { byName, range } from './kernels/references';
import { asked, noteOf, request } from './requests';
import { engine, prepared, run, runPlain } from './runner';

const fixture = (name) => readFileSync(new URL(`../fixtures/wgsl/${name}.wgsl`, import.meta.url), 'utf8');

const INVERT = `@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var inverse: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
  let texel = textureLoad(picture, id.xy, 0);
  textureStore(inverse, id.xy, vec4(1 - texel.rgb, texel.a));
}
// gridfold: --blocks 1 --texture inverse=3x2 --print inverse`;

test('--texture sizes a texture', async () => {
  const profile = await runPlain(request(fixture('texture-size'), '--texture picture=128x128'));
  expect([byName(profile.buffers).done, profile.notes]).toEqual([[1024], []]);
});

const GREYS = [0, 255, 255, 0, 255, 0];
test.each([
  ['RGB', { channels: 3, data: Uint8Array.from(GREYS.flatMap((grey) => [grey, grey, grey])) }],
  ['16-bit grey', { channels: 1, depth: 16, data: Uint16Array.from(GREYS, (grey) => 257 * grey) }],
  ['1-bit grey', { channels: 1, depth: 1, data: Uint8Array.of(0b0110_0000, 0b0100_0000) }],
  [
    'a palette',
    {
      channels: 1,
      data: Uint8Array.from(GREYS, (grey) => grey & 1),
      palette: [
        [0, 0, 0],
        [255, 255, 255],
      ],
    },
  ],
])('a PNG of %s fills a texture, and the output comes back as pixels', async (_, image) => {
  const files = { 'p.png': encode({ width: 3, height: 2, ...image }) };
  const { textures } = await runPlain(request(INVERT, '--texture picture=@p.png', files));
  expect(textures).toMatchObject([{ name: 'inverse', width: 3, height: 2, written: true, printed: true }]);
  expect([...textures[0].pixels]).toEqual(GREYS.flatMap((grey) => [255 - grey, 255 - grey, 255 - grey, 255]));
});

const COUNT = `@group(0) @binding(0) var launches: texture_storage_2d<r32float, read_write>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  textureStore(launches, id.xy, textureLoad(launches, id.xy) + 1);
}
// gridfold: --blocks 1 --texture launches=4x1:iota`;

test('a texture is reset between launches, and is drawn over its range', async () => {
  const { textures, notes } = await run(request(COUNT, '--clock order'));
  expect(notes).toEqual([]);
  expect(textures[0].range).toEqual([0, 4]);
  expect(range(4, (pixel) => textures[0].pixels[4 * pixel])).toEqual([64, 128, 191, 255]);
});

test("a texture is compared with the plain run's", async () => {
  const { chain } = await prepared(request(COUNT));
  chain.device.gpu.submit((encoder) => chain.runUpTo(encoder));
  const checkOutputs = await rememberOutputs(chain);
  chain.device.gpu.submit(chain.reset);
  expect((await checkOutputs('traced'))[0].message).toContain('launches at texel (0, 0)');
});

test('a sampler filters a filled texture', async () => {
  const code = `@group(0) @binding(0) var picture: texture_2d<f32>; @group(0) @binding(1) var linear: sampler;
    @group(0) @binding(2) var<storage, read_write> middle: vec4f;
    @compute @workgroup_size(1) fn main() { middle = textureSampleLevel(picture, linear, vec2(0.5), 0); }`;
  const { buffers } = await runPlain(request(code, '--blocks 1 --texture picture=2x1:iota'));
  expect(byName(buffers).middle).toEqual([2, 3, 4, 5]);
});

test("a format that needs one of the adapter's features runs", async () => {
  const { textures } = await runPlain(request(fixture('bgra-texture'), '--texture tx=1x1 --print tx'));
  expect([...textures[0].pixels]).toEqual([255, 255, 255, 255]);
});

test('a captured depth texture is filled, and so is each level and each write of another', async () => {
  const code = `@group(0) @binding(0) var depths: texture_depth_2d; @group(0) @binding(1) var levels: texture_2d<u32>;
    @group(0) @binding(2) var<storage, read_write> seen: vec3f;
    @compute @workgroup_size(1) fn main() {
      seen = vec3(textureLoad(depths, vec2(1, 0), 0), f32(textureLoad(levels, vec2(1), 0).x), f32(textureLoad(levels, vec2(0), 1).x));
    }`;
  const bytes = (values) => ({ kind: 'bytes', bytes: new Uint8Array(values.buffer) });
  const flat = { kind: 'texture', dimension: '2d' };
  const bindings = [
    { group: 0, binding: 0, kind: 'texture', resource: 0 },
    { group: 0, binding: 1, kind: 'texture', resource: 1 },
    { group: 0, binding: 2, kind: 'buffer', resource: 2, offset: 0, byteLength: 16 },
  ];
  const launch = { kind: 'launch', kernel: 0, blocks: [1, 1, 1], bindings };
  const program = {
    id: 'depth',
    language: 'wgsl',
    sources: [{ name: 'k', code }],
    modules: [{ source: 'k', code }],
    kernels: [{ name: 'main', module: 0, entry: 'main', overrides: {} }],
    resources: [
      {
        ...flat,
        name: 'depths',
        size: [2, 1, 1],
        format: 'depth32float',
        contents: bytes(Float32Array.of(0.5, 0.25)),
      },
      {
        ...flat,
        name: 'levels',
        size: [2, 2, 1],
        format: 'r8uint',
        mipLevels: 2,
        contents: bytes(Uint8Array.of(1, 2, 3, 4, 5)),
      },
      { kind: 'buffer', name: 'seen', byteLength: 16 },
    ],
    commands: [
      launch,
      {
        kind: 'write',
        to: { resource: 1, mipLevel: 1, origin: [0, 0, 0], size: [1, 1, 1] },
        contents: bytes(Uint8Array.of(9)),
      },
      launch,
    ],
    blobs: {},
  };
  const seenBy = async (launch) =>
    byName(
      (
        await engine.run(
          asked({
            kind: 'replay',
            title: '',
            program,
            launch,
            samples: 1,
            clock: 'order',
            check: false,
          }),
        )
      ).buffers,
    ).seen;
  expect([await seenBy(1), await seenBy(0)]).toEqual([
    [0.25, 4, 9],
    [0.25, 4, 5],
  ]);
});

test.each([
  ['--texture pictuer=4x4', /no texture named pictuer\. It has: picture, inverse/],
  ['--texture picture=4x4x4', /takes a width and a height/],
  ['--texture picture=20000x1', /maxTextureDimension2D/],
  ['--texture picture=@k.wgsl', /k\.wgsl cannot be read as a PNG/],
  ['--buffer picture=4', /picture is a texture/],
])('refuses %s', async (options, message) => {
  await expect(runPlain(request(INVERT, options))).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringMatching(message),
  });
});

test('a texture with no option is blank and like its fellow, and a note says how to give one', async () => {
  expect(noteOf(await runPlain(request(INVERT)), 'blank-textures')).toMatch(
    /picture, .* 3 × 2 texels.*--texture/,
  );
});
