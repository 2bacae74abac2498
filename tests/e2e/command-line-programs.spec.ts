/** Whole programs on the command line: CUDA, saved programs, checks and textures. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect } from './harness';
import { test } from './terminal';

const PROGRAM = `// gridfold: -D THREADS=2 --samples 2
#include <stdio.h>
#include <stdlib.h>
#include "scale.h"
__global__ void fill(int *a) { a[threadIdx.x] = SCALE * threadIdx.x; }
__global__ void fold(int *a) {
  __shared__ int temp[THREADS];
  temp[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) a[SLOT] = temp[1] + temp[3];
}
int main(int argc, char **argv) {
  int *a, sum;
  cudaMalloc(&a, THREADS * sizeof(int));
  fill<<<1, THREADS>>>(a);
  fold<<<1, THREADS>>>(a);
  cudaMemcpy(&sum, a, sizeof sum, cudaMemcpyDeviceToHost);
  printf("sum %d, %d", sum, RAND_MAX);
  return argc > 2 ? atoi(argv[2]) : 0;
}
`;

test('a CUDA program runs with its options, is checked, saved, shown and replayed @long', async ({
  gridfold,
  folder,
}) => {
  test.slow();
  mkdirSync(join(folder, 'inc'));
  writeFileSync(join(folder, 'inc', 'scale.h'), '#define SCALE 10\n');
  writeFileSync(join(folder, 'p.cu'), PROGRAM);
  const program = 'p.cu -Iinc -DTHREADS=4';

  const run = await gridfold.json(
    `run ${program} -D SLOT=0 --rand msvc --launch fold --stages 0 --check -o p.gridfold`,
  );
  expect(run).toMatchObject({
    program: {
      stdout: 'sum 40, 32767',
      exitCode: 0,
      launches: ['fill', 'fold'].map((kernel) => ({
        kernel,
        blocks: [1, 1, 1],
        threads: [4, 1, 1],
        ns: expect.any(Number),
      })),
    },
    launch: 1,
    stages: [{ line: 9, memory: { temp: [0, 10, 20, 30] } }],
    lines: expect.arrayContaining([expect.objectContaining({ line: 8, executions: 4 })]),
    checked: { launches: 1, blocks: 1, complete: true },
  });
  expect(await gridfold.json('show p.gridfold --stages 0')).toEqual(run);
  expect((await gridfold.json('run p.gridfold --launch 1 --stages 0 --samples 2')).stages).toEqual(
    run.stages,
  );
  expect(await gridfold.run('show p.gridfold --launch 0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('gridfold run'),
  });

  const failing = await gridfold.run(`run ${program} -D SLOT=0 --timing-only -- --log 3`);
  expect(failing.status).toBe(1);
  expect(failing.stdout).toMatch(
    /^sum 40, 2147483647\n\np\.cu\n[^]*Exit status +3\n[^]*on WebGPU[^]*Kernels by total time/,
  );

  const checked = await gridfold.json(`check ${program} -D SLOT=4`, 1);
  expect(checked.checked).toMatchObject({ launches: 2, blocks: 2, complete: true });
  expect(checked.findings[0]).toMatchObject({ id: 'out-of-bounds', kind: 'error', launch: 1, lines: [10] });

  const broken = await gridfold.run(`run ${program}`);
  expect([broken.status, broken.stdout, broken.stderr]).toEqual([
    2,
    '',
    expect.stringMatching(/p\.cu:10:.*SLOT/),
  ]);
});

test('an error fails check but not run, and comes first in the report', async ({ gridfold, folder }) => {
  writeFileSync(
    join(folder, 'past.wgsl'),
    `// gridfold: --blocks 1 --buffer a=4:random(5,6) --print a
@group(0) @binding(0) var<storage, read_write> a: array<u32>;
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) t: u32) { if (t == 7) { a[t] = 5; } }
`,
  );
  const { status, stdout } = await gridfold.run('run past.wgsl --samples 2 --check');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /1 error\n +past\.wgsl:4: error: [^]*Kernel time[^]*Checked every thread[^]*\n +5 5 5 5\n/,
  );
  expect((await gridfold.run('check past.wgsl')).status).toBe(1);
  expect((await gridfold.json('check past.wgsl --buffer a=8')).findings).toEqual([]);
});

test('a texture is filled from a PNG, and written out as one', async ({ gridfold, folder }) => {
  const picture = new PNG({ width: 2, height: 1 });
  picture.data.set([255, 0, 10, 255, 1, 2, 3, 255]);
  writeFileSync(join(folder, 'in.png'), PNG.sync.write(picture));
  writeFileSync(
    join(folder, 'swap.wgsl'),
    `@group(0) @binding(0) var before: texture_2d<f32>;
@group(0) @binding(1) var after: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(2)
fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(after, id.xy, textureLoad(before, id.xy, 0).bgra); }
`,
  );
  const textures = '--texture before=@in.png --texture after=2x1';
  await gridfold.json(
    `run swap.wgsl --blocks 1 ${textures} --samples 1 --timing-only -o out.png --print after`,
  );
  expect([...PNG.sync.read(readFileSync(join(folder, 'out.png'))).data]).toEqual([
    10, 0, 255, 255, 3, 2, 1, 255,
  ]);
});

test('stages are exported, examples keep their card, and two kernels are timed interleaved @long', async ({
  gridfold,
  folder,
}) => {
  await gridfold.json('show example:example-16 --stage all --bare --size 480x320 -o fold.gif');
  expect(readFileSync(join(folder, 'fold.gif'), 'latin1')).toMatch(/^GIF89a/);
  expect((await gridfold.json('show example:uneven.csv')).device.name).toContain('H100');

  const kernel = (blocks) => `// gridfold: --blocks ${blocks} --buffer a=65536
@group(0) @binding(0) var<storage, read_write> a: array<f32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) { for (var i = 0; i < 64; i++) { a[id.x] = sin(a[id.x] + 1); } }
`;
  writeFileSync(join(folder, 'old.wgsl'), kernel(1));
  writeFileSync(join(folder, 'new.wgsl'), kernel(256));
  expect(await gridfold.json('compare old.wgsl new.wgsl')).toMatchObject({
    metric: 'kernel',
    rounds: 15,
    verdict: 'slower',
  });
});
