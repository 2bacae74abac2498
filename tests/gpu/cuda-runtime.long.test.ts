/** The runtime beside an H100's answers, and the faults that lie in what a host asks of it. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { saveGridfold } from '../../core/formats/gridfold';
import { openFile } from '../../core/formats/open';
import { findings } from '../../core/profile/findings';
import { lanesOf } from '../../renderer/views/program/lanes';
import { asked } from './requests';
import { engine, engineWith } from './runner';

const read = (name: string) => readFileSync(`tests/fixtures/cuda-runtime/${name}`, 'utf8');
const requestOf = (name: string, args: string[] = [], edit = (code: string) => code) => ({
  kind: 'cuda',
  source: { name: `${name}.cu`, code: edit(read(`${name}.cu`)) },
  cuda: { args },
  samples: 1,
  batch: 1,
});
const run = (name: string, more = {}) => engine.run(asked({ ...requestOf(name), timingOnly: true, ...more }));
const check = (...args: Parameters<typeof requestOf>) => engine.check(asked(requestOf(...args)));
const stdoutOf = ({ survey }) => survey.output.stdout;
const faultsOf = (profile) => findings(profile).filter(({ show }) => show.fault);

describe('one address space', () => {
  test.each(['managed-chunks', 'end-pointer'])('%s prints what its nvcc build does', async (name) => {
    expect(stdoutOf(await run(name))).toBe(read(`${name}.out`));
  });

  test('stored pointers hold, raise no alarm, and are saved', async () => {
    const profile = await check('stored-pointers');
    expect(stdoutOf(profile).match(/: 42(, status 0| 1000000 2.5)\n/g)).toHaveLength(7);
    expect(faultsOf(profile)).toEqual([]);
    const { survey } = await openFile({ name: 'a.gridfold', blob: await saveGridfold(profile) });
    const replay = { kind: 'replay', title: 'a', program: survey.program, launch: 1, samples: 1, batch: 1 };
    const { buffers } = await engineWith('default-limits').run(
      asked({
        ...replay,
        timingOnly: true,
        kernel: { print: ['out'] },
      }),
    );
    expect([...buffers[0].values]).toEqual([42]);
  });

  test('a large upload that changes is sent and kept as it is then', async () => {
    const profile = await check('large-uploads');
    expect(stdoutOf(profile)).toBe('1 1 11 11 ');
    const writes = profile.survey.program.commands.filter(({ contents }) => contents?.kind === 'blob');
    const hashes = writes.map(({ contents }) => contents.hash);
    expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 0, 2, 2]);
    // Two elements are written and the last launch has two threads, but an earlier grid wrote them.
    expect(profile.faults).toMatchObject([{ id: 'unwritten-output', count: 2 }]);
    expect(profile.faults[0].cause).toBeUndefined();
  });

  test('a pointer may cross by any road', async () => {
    const roads = 'initial from-kernel registered in-device integer disguised end before pieces polled';
    const request = { launch: 0 };
    expect(stdoutOf(await run('one-space', request))).toBe(roads.replace(/ |$/g, ' 0 42\n'));
  });
});

describe("the H100's oracle", () => {
  test('codes', async () => {
    // It was recorded with CUDA 13, which gives 1 where 12 gives 9, and with pinned memory in place of managed.
    const expected = read('api.out')
      .replace(/^(k<<<(?!1, 1, ).*) -> 1 0$/gm, '$1 -> 9 0')
      .replace('type 1 host 1', 'type 3 host 1');
    expect(stdoutOf(await run('api', { launch: 0 }))).toBe(expected);
  });

  test('kernels that fault', async () => {
    const profile = await check('faults');
    const { stdout, stderr } = profile.survey.output;
    const lines = (text: string) => text.split('\n').filter((line) => /^\d /.test(line));
    expect(lines(stdout)).toEqual(lines(read('faults.out')));
    expect(read('faults.out')).toContain(stderr);
    const failing = faultsOf(profile).flatMap(({ kind, launch }) => (kind === 'error' ? launch : []));
    expect(failing).toEqual(expect.arrayContaining([0, 2, 3, 4, 5, 6, 7, 8, 9]));
  });
});

describe('races between streams, or with the host', () => {
  test.each([
    [
      'other-stream',
      [23, 24],
      /launch of mix on line 24 \(stream 1\) reads right\[0], which the copy on line 23/,
    ],
    [
      'managed-early-read',
      [15, 16],
      /host on line 16 reads \*found.*cudaDeviceSynchronize\(\) before line 16/,
    ],
    ['copy-not-awaited', [17, 19], /host on line 19 reads .* copy on line 17 \(stream 2\) writes/],
  ])('%s', async (name, lines, message) => {
    expect(faultsOf(await check(name))).toMatchObject([
      { id: 'stream-race', kind: 'error', lines, message: expect.stringMatching(message) },
    ]);
  });

  test.each(['two-streams', 'managed-chunks', 'streams'])('%s has none', async (name) => {
    const profile = await check(name);
    expect([faultsOf(profile), profile.checked.complete]).toEqual([[], true]);
  });

  test('the strip has their lanes, their waits, and the one that is missing', async () => {
    const { survey, faults } = await check('streams', ['event']);
    const { names, laneOf, waits, missing } = lanesOf(survey);
    const named = ({ from, to }) => `${names[from.lane]} at ${from.edge} > ${names[to.lane]} at ${to.edge}`;
    expect(laneOf).toEqual([1, 1, 2, 3, 3, 2, 2, 1]);
    expect(waits.map(named)).toEqual([
      'default at 2 > stream 1 at 2',
      'default at 2 > stream 2 at 3',
      'stream 1 at 6 > host at 6',
      'stream 2 at 5 > host at 6',
      'stream 1 at 7 > host at 7',
      'default at 8 > host at 8',
    ]);
    expect(faults.flatMap(missing).map(named)).toEqual(['stream 1 at 3 > stream 2 at 4']);
  });

  test.each([
    ['event', [20, 24]],
    ['host', [29, 32]],
    ['default', [19, 21]],
  ])('without the wait for the %s', async (wait, lines) => {
    expect(faultsOf(await check('streams', [wait]))).toMatchObject([{ id: 'stream-race', lines }]);
  });
});

describe('advice names the cause', () => {
  test.each([
    [
      'count-as-bytes',
      'out-of-bounds',
      /line 14 with 200 bytes, which hold 50 of type float.*by sizeof\(float\)/,
    ],
    [
      'width-for-pitch',
      'uninitialized',
      /in\[40] on line 7.*512 bytes apart, by the pitch that line 15 gave/,
    ],
    ['grid-rounds-down', 'unwritten-output', /line 19 takes 44 elements.*256 threads were launched for 300/],
  ])('%s', async (name, id, message) => {
    expect(faultsOf(await check(name))[0]).toMatchObject({ id, message: expect.stringMatching(message) });
  });

  test('rows that are stepped by their pitch are all written', async () => {
    const mend = (code: string) => code.replace('w, h, w);', 'w, h, pitch);');
    const profile = await check('width-for-pitch', [], mend);
    expect([stdoutOf(profile), faultsOf(profile)]).toEqual(['first 200 last 200\n', []]);
  });

  test.each([
    ['2 6 8', []],
    ['6 2 8', [/axes swapped: 24 × 8 threads were launched, for 24 rows of 8/]],
    ['2 6 24', [/axes swapped: 8 × 24 threads were launched, for 8 rows of 24/]],
    ['2 5 8', [/too small: 8 × 20 threads/]],
  ])('a grid and width of %s', async (args, messages) => {
    expect(faultsOf(await check('planes', args.split(' ')))).toMatchObject(
      messages.map((message) => ({ kind: 'advice', message: expect.stringMatching(message) })),
    );
  });
});
