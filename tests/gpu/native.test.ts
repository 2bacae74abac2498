/** WebGPU's run joined to one that an H100 made, through the stand-in for nvcc. */
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { findings } from '../../core/profile/findings';
import { stagesOf } from '../../core/profile/stages';
import { stageShares, timedStageOf } from '../../core/profile/timed-stages';
import { runNative } from '../../main/native/run';
import { findToolkit } from '../../main/native/toolkit';
import { profileJson } from '../../renderer/cli/report/profile-json';
import { serveNvcc } from '../../renderer/engine/nvcc';
import { standIn } from '../unit/native/stand-in';
import { noteOf } from './requests';
import { run } from './runner';

const nvcc = {
  findNvcc: findToolkit,
  allowNative: vi.fn(),
  runNative: vi.fn((job) => runNative(job, tmpdir(), new AbortController().signal)),
};
const channel = serveNvcc(nvcc);
beforeEach(() => {
  for (const [name, value] of Object.entries(standIn('example-16'))) vi.stubEnv(name, value);
  nvcc.allowNative.mockResolvedValue(true);
  nvcc.runNative.mockClear();
});
afterAll(() => {
  channel.close();
  vi.unstubAllEnvs();
});

const EXAMPLE = readFileSync('cuda/programs/example-16.cu', 'utf8');
const natively = (code, more) => run({ source: { name: 'example-16.cu', code }, native: true, ...more });

test("example 16 has WebGPU's tree, and each of its rows has the card's time", async () => {
  const profile = await natively(EXAMPLE);
  const { native, timeline, timer, parameters } = { ...profileJson(profile), parameters: profile.parameters };
  expect(native).toMatchObject({ compiler: 'nvcc 13.0.88', exitCode: 0, agrees: true, multiprocessors: 132 });
  expect([native.device, native.stdout]).toEqual([
    expect.stringContaining('NVIDIA'),
    expect.stringContaining('3730780: OK'),
  ]);
  expect([timer, timeline.clock, timeline.multiprocessors.length]).toEqual(['events', 'hardware', 16]);
  expect(native.webGpu.kernelNs.median).toBeGreaterThan(native.kernelNs.median);
  expect(timeline.stages.map(({ line }) => line)).toEqual([17, ...Array(8).fill(21)]);
  expect(parameters).not.toHaveProperty('native');
  expect(findings(profile).find(({ id }) => id === 'too-few-blocks')).toMatchObject({
    modelled: false,
    message: expect.stringContaining('has 132'),
  });

  const rows = stagesOf(profile, { pass: 0, block: 0 });
  const timed = rows.map((row) => timedStageOf(profile, row));
  expect(timed.slice(0, 9)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
  expect(stageShares(profile, rows)[0].share).toBeGreaterThan(0.85);

  const stages = profile.timeline.stages.map((stage, at) => (at === 2 ? { ...stage, line: 5 } : stage));
  const other = { ...profile, timeline: { ...profile.timeline, stages } };
  expect(rows.slice(0, 4).map((row) => timedStageOf(other, row))).toEqual([0, 1, undefined, undefined]);
});

test('a program that WebGPU refuses has its times, and is told why it has no tree', async () => {
  const profile = await natively('#include <thrust/reduce.h>\nint main() { thrust::reduce(0, 0); }');
  expect([profile.timeline.block.length, profile.traces, profile.native.webGpu]).toEqual([16, [], undefined]);
  expect(noteOf(profile, 'not-instrumented')).toMatch(/no tree.*Thrust/);
});

test('a tree is not joined to another launch, and a different output is named', async () => {
  const profile = await natively(EXAMPLE.replace('BLOCKS = 16', 'BLOCKS = 2').replace('% 10', '% 9'), {
    timingOnly: true,
  });
  expect(noteOf(profile, 'not-instrumented')).toContain(
    'sumOfSquares<<<2, 256>>>, and on NVIDIA sumOfSquares<<<16, 256>>>',
  );
  expect(noteOf(profile, 'outputs-differ')).toContain('Line 2');
  expect([profile.native.webGpu.agrees, profile.timeline]).toEqual([false, undefined]);
});

test('nothing starts unless the user allows it, nor from a comment', async () => {
  await expect(run({ source: { name: 'a.cu', code: `// gridfold: --native\n${EXAMPLE}` } })).rejects.toThrow(
    'may not ask for --native',
  );
  nvcc.allowNative.mockResolvedValue(false);
  await expect(natively(EXAMPLE)).rejects.toMatchObject({ kind: 'cancelled' });
  expect(nvcc.runNative).not.toHaveBeenCalled();
});
