/** Real runs through the `.gridfold` file. A field that the schema does not know is lost on the way, and fails here. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { saveGridfold } from '../../core/formats/gridfold';
import { openFile } from '../../core/formats/open';
import { asked } from './requests';
import { engine, run } from './runner';

const kernel = (path) => ({ source: { name: path.split('/').at(-1), code: readFileSync(path, 'utf8') } });

const RACING = `// gridfold: --blocks 2 --buffer out=8:random(1,9) --print out
@group(0) @binding(0) var<storage, read_write> out: array<f32>;
var<workgroup> slot: f32;
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) t: u32) { slot += 1; workgroupBarrier(); out[t * 3] += slot; }
`;

/** JSON has no negative zero, and a blob is compared by its bytes. */
async function comparable(value) {
  if (value instanceof Blob) return Buffer.from(await value.arrayBuffer());
  if (value instanceof Float64Array) return value.map((number) => number + 0);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, item]) => [key, await comparable(item)]),
  );
  return Object.fromEntries(entries);
}

test.each([
  [
    'example 16',
    { workload: 'sum-of-squares', variant: 'example-16', n: 512, blocks: 2, threads: 8, check: true },
  ],
  ['two passes', { workload: 'pi', variant: 'two-stage', n: 100, blocks: 2, threads: 4 }],
  ['textures', kernel('tests/gpu/kernels/textured.wgsl')],
  ['errors', { source: { name: 'racing.wgsl', code: RACING }, check: true }],
])('%s is saved whole, and replays from the file', async (_, request) => {
  const profile = await run(request);
  const opened = await openFile({ name: 'file', blob: await saveGridfold(profile) });
  expect(await comparable(opened)).toEqual(await comparable(profile));

  const { program } = opened.survey;
  const replay = {
    kind: 'replay',
    title: '',
    program: { ...program, id: 'opened' },
    launch: 0,
    samples: 1,
    clock: 'order',
  };
  const [trace] = (await engine.run(asked(replay))).traces;
  expect(trace.log.offset).toEqual(profile.traces[0].log.offset);
});
