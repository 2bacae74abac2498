import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { compareOutputs } from '../../../core/native/agreement';
import { commandsOf } from '../../../core/native/log';
import { nativeProfile } from '../../../core/native/profile';
import { buildFailure, fileNameOptions, projectOf } from '../../../core/native/project';
import { runProcess } from '../../../main/native/process';
import { NativeProgram, runNative } from '../../../main/native/run';
import { findToolkit } from '../../../main/native/toolkit';
import { fixture, standIn } from './stand-in';

let [folder, notes] = ['', ''];
beforeEach(() => {
  [folder, notes] = [1, 2].map(() => mkdtempSync(join(tmpdir(), 'gridfold-test-')));
  for (const [name, value] of Object.entries(standIn('shapes'))) vi.stubEnv(name, value);
});
afterEach(() => {
  vi.unstubAllEnvs();
  for (const path of [folder, notes]) rmSync(path, { recursive: true });
});

const source = { name: 'shapes.cu', code: fixture('shapes.cu') };

function run(changes, signal = new AbortController().signal) {
  return runNative(
    { file: source, project: projectOf([source], []), args: [], stamps: true, ...changes },
    folder,
    signal,
  );
}

async function profileOf(changes) {
  return nativeProfile(await run(changes), await findToolkit(), { title: source.name });
}

function isAlive(pid) {
  return existsSync(`/proc/${pid}`) && !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
}

describe('a run with nvcc', () => {
  test('gives every launch, and by default the bars and stages of the busiest kernel', async () => {
    const { survey, launch, timeline, timing, native } = await profileOf({});
    expect(survey.output).toEqual({ stdout: '195840 3200\n', stderr: '', exitCode: 0 });
    expect(survey.commands.map((each) => each.kernel ?? each.kind)).toEqual([
      'late',
      'leaving',
      'looping<100>',
      'read',
    ]);
    expect(native).toMatchObject({
      compiler: 'nvcc 13.0.88',
      multiprocessors: 132,
      occupancy: { blocks: 32, share: 1 },
    });
    expect([launch, timeline.clock, [...timeline.block]]).toEqual([0, 'hardware', [0, 1]]);
    expect(timeline.end[0]).toBeLessThan(timing.kernelNs.median);
    // The second warp's 20,000 cycles belong to the stage that waits for it, and to the end.
    const stages = timeline.stages.map(({ line, cycles }) => [line, Math.round(cycles / 10_000)]);
    expect(stages).toEqual([
      [10, 2],
      [11, 0],
      [undefined, 2],
    ]);
    expect([timeline.phases.start[0], timeline.phases.end[2]]).toEqual([timeline.start[0], timeline.end[0]]);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('keeps a long loop in 64 stages', async () => {
    const { stages } = (await profileOf({ launch: { kernel: 'looping', nth: 0 } })).timeline;
    expect(stages.map(({ barriers }) => barriers)).toEqual([...Array(62).fill(1), 38, 0]);
    expect(stages.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1);
  });

  test("gives nvcc, which uses a shell, nothing of the user's", async () => {
    vi.stubEnv('STAND_IN_CALLS', join(notes, 'calls'));
    const odd = { name: 'a $(b) `c`.cu', code: '#include "../x y.h"\nint misspelt;' };
    const project = projectOf([odd], [{ name: '../x y.h', code: '' }], { defines: ['A=$(b)'] });
    const { errors } = await run({ project, args: ['$(b)'] });
    expect(readFileSync(join(notes, 'calls'), 'utf8')).not.toMatch(/\$|`|x y/);
    expect(project.files[0].code).toContain('#define A $(b)\n#line 1 "0.cu"\n#include "1.h"\n');
    expect(buildFailure(project, errors).message).toContain(
      `${odd.name}:2: identifier "misspelt" is undefined`,
    );
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each(['deadline', 'cancel'])('the %s ends the program and its children', async (how) => {
    const [ids, controller] = [join(notes, 'ids'), new AbortController()];
    const running = run(
      { args: ['hang', ids], deadlineMs: how === 'deadline' ? 4000 : undefined },
      controller.signal,
    );
    await expect
      .poll(() => existsSync(ids) && readFileSync(ids, 'utf8'), { timeout: 30_000 })
      .toMatch(/\d \d/);
    if (how === 'cancel') {
      controller.abort();
      await expect(running).rejects.toThrow('aborted');
    } else {
      expect((await running).output).toMatchObject({
        stdout: 'started\n',
        stopped: expect.stringContaining('4 s'),
      });
    }
    await expect.poll(() => readFileSync(ids, 'utf8').split(' ').filter(isAlive)).toEqual([]);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('a program gets its arguments and input as they are, and may not print for ever', async () => {
    const options = { cwd: folder, signal: new AbortController().signal };
    expect((await runProcess('echo', ['$HOME; *'], options)).output.stdout).toBe('$HOME; *\n');
    expect(
      (await runProcess('cat', [], { ...options, input: Promise.resolve(Buffer.from('é')) })).output.stdout,
    ).toBe('é');
    expect((await runProcess('yes', [], options)).output.stopped).toContain('16 million');
  });

  test('a program is started under the name that it has on WebGPU', async () => {
    symlinkSync('/bin/sh', join(folder, 'plain'));
    const job = { file: source, project: projectOf([source], []), args: ['-c', 'echo $0'], stamps: false };
    const { output } = await new NativeProgram(job, folder, new AbortController().signal).run('plain');
    expect(output.stdout).toBe('./shapes\n');
  });

  test('says which of nvcc and the card is missing', async () => {
    vi.stubEnv('CUDACXX', join(folder, 'nvcc'));
    expect((await findToolkit()).missing).toMatch(/^nvcc was not found.*CUDACXX\.$/);
    vi.stubEnv('PATH', folder);
    expect((await findToolkit()).missing).toContain('No NVIDIA card was found');
  });
});

test("the compilers' messages are put at the user's lines", () => {
  const project = projectOf([source], [{ name: 'inc/a.h', code: '' }]);
  const log = [
    '1.h(3): warning #177-D: variable "x" was declared but never referenced',
    '/cuda/thrust/functional.h(9): error: no operator "+" matches these operands',
    '            instantiation of "T thrust::reduce(I, I)" at line 40 of /cuda/thrust/reduce.inl',
    '            instantiation of "void f()" at line 12 of 0.cu',
    '0.cu:2:10: fatal error: gone.h: No such file or directory',
  ];
  const { diagnostics } = buildFailure(project, log.join('\n'));
  expect(diagnostics.map(({ severity, source, line, column }) => [severity, source, line, column])).toEqual([
    ['warning', 'inc/a.h', 3, 1],
    ['error', undefined, 12, 1],
    ['error', undefined, 2, 10],
  ]);
});

test("a library's long name loses its namespaces", () => {
  const name =
    'void cub::CUB_300001_SM_900::detail::reduce<thrust::THRUST_300001_SM_900::plus<int>, 4>(int*, void (*)(int))';
  expect(commandsOf([{ kind: 'launch', name }])[0].kernel).toBe('reduce<plus<int>, 4>');
});

const compared = (...texts) =>
  compareOutputs(...texts.map((stdout) => ({ stdout, stderr: '', exitCode: 0 })));

test('outputs agree but for the figures that change between runs on the card', () => {
  expect(compared('sum 3\n', 'sum 3\n')).toEqual({ agrees: true, notes: [] });
  expect(compared('sum 3 in 12.5 ms', 'sum 3 in  0.1 ms', 'sum 3 in  0.2 ms')).toMatchObject({
    agrees: true,
    notes: [{ id: 'outputs-vary' }],
  });
  expect(compared('sum 4 in 12.5 ms', 'sum 3 in 0.1 ms', 'sum 3 in 0.2 ms').agrees).toBe(false);
  expect(compared('a\nb', 'a').notes[0].message).toContain(
    'Line 2 of the output is “b” on WebGPU, and nothing on NVIDIA',
  );
  expect(compareOutputs({ stdout: '', exitCode: 1 }, { stdout: '', exitCode: 0 }).agrees).toBe(false);
});

test('outputs in another order agree only where the order changes on the card too', () => {
  expect(compared('a 1\nb 2\nc 3', 'c 3\na 1\nb 2', 'c 3\nb 2\na 1')).toMatchObject({
    agrees: true,
    notes: [{ message: expect.stringContaining('their order') }],
  });
  expect(compared('2 1', '1 2', '1 2')).toMatchObject({
    agrees: false,
    notes: [{ message: expect.stringContaining('Only the order differs') }],
  });
});

test("__FILE__ is given the user's names, as text", () => {
  const project = projectOf([{ name: 'a "b".cu', code: '' }], [{ name: 'inc/é.h', code: '' }]);
  expect(fileNameOptions(project).split('\n')).toEqual([
    String.raw`-fmacro-prefix-map=0.cu=a\ \"b\"\.cu`,
    '-fmacro-prefix-map=1.h=inc\\/\\é\\.h',
    '',
  ]);
});
