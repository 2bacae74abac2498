/** Traces that hold no blocks, or that only look as if they did. */
import { expect, test } from 'vitest';
import { writeChromeTrace } from '../../../core/formats/chrome-export';
import { writeCsv } from '../../../core/formats/csv-export';
import { writeGridfold } from '../../../core/formats/gridfold';
import { spanOf } from '../../../core/profile/analysis';
import { findings } from '../../../core/profile/findings';
import { profileJson } from '../../../renderer/cli/report/profile-json';
import { barsOf, fixture, open } from './files';
import { checkDamagedBytes, checkDamagedFields } from './properties';

const X = (cat, name, pid, tid, ts, dur, args = {}) => ({ ph: 'X', cat, name, pid, tid, ts, dur, args });
const noteIds = ({ notes }) => notes.map(({ id }) => id);
const noteOf = ({ notes }, wanted) => notes.find(({ id }) => id === wanted)?.message;

const EPOCH = 1695835573000000;
const gpu = { device: 0, stream: 7 };
const PYTORCH = {
  deviceProperties: [{ id: 0, name: 'NVIDIA A100' }],
  traceEvents: [
    X('cpu_op', 'aten::mm', 4242, 4242, EPOCH, 12.9e6),
    X('cpu_op', 'unfinished', 4242, 4242, EPOCH, -1),
    X('kernel', 'softmax', 0, 7, EPOCH + 90, 2.5, { ...gpu, grid: [8, 2, 1], block: [128, 1, 1] }),
    X('gpu_memcpy', 'Memcpy HtoD (Pageable -> Device)', 0, 7, EPOCH + 10, 5, { ...gpu, bytes: 4096 }),
    X('Kernel', 'gemm', 0, 7, EPOCH + 20, 60, gpu),
  ],
};

test('a PyTorch trace is a program: launches with shapes and times, and no blocks', () => {
  const profile = open(PYTORCH);
  expect(profile.survey.commands).toEqual([
    { kind: 'write', bytes: 4096, startNs: 0, ns: 5000 },
    { kind: 'launch', kernel: 'gemm', startNs: 10_000, ns: 60_000 },
    { kind: 'launch', kernel: 'softmax', blocks: [8, 2, 1], threads: [128, 1, 1], startNs: 80_000, ns: 2500 },
  ]);
  expect(profileJson(profile)).toMatchObject({
    device: { name: 'NVIDIA A100' },
    timeline: undefined,
    findings: [],
  });
  expect(open(writeGridfold(profile))).toEqual(profile);
});

test("Nsight Systems' list of kernels is three launches, and is exported as one", () => {
  const profile = open(fixture('cases/kernel-list.csv'));
  const { program, timeline, findings } = profileJson(profile);
  expect([timeline, findings]).toEqual([undefined, []]);
  expect(program.launches).toMatchObject([
    { kernel: 'matmul', blocks: [4096, 1, 1], threads: [256, 1, 1], ns: 5000 },
    { kernel: 'softmax', blocks: [8192, 1, 1], ns: 50_000 },
    { kernel: 'matmul', ns: 5000 },
  ]);
  expect(open(writeCsv(profile)).survey).toEqual(profile.survey);
  profile.survey.commands[0].kernel = '=matmul';
  expect(open(writeCsv(profile)).survey).toEqual(profile.survey);
});

test.each([
  [
    'cuda_gpu_trace',
    'Processing [a.sqlite] with [cuda_gpu_trace.py]...\nStart (ns),Duration (us),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Bytes (MB),Device,Strm,Name\n' +
      '3000,2,4,2,1,64,1,1,,L40S (0),7,"f(int, int)"\n1000,1,,,,,,,0.004,L40S (0),7,[CUDA memcpy Device-to-Host]\n',
  ],
  [
    'nvprof',
    '==7== Profiling result:\n"Start","Duration","Grid X","Grid Y","Grid Z","Block X","Block Y","Block Z","Size","Device","Stream","Name"\n' +
      'ms,us,,,,,,,KB,,,\n0.001,1.0,,,,,,,3.906250,"L40S (0)","7","[CUDA memcpy DtoH]"\n0.003,2.0,4,2,1,64,1,1,,"L40S (0)","7","f(int, int)"\n',
  ],
])('%s has its own units, copies and preamble', (_, text) => {
  const { survey, device } = open(text);
  expect(device.name).toBe('L40S');
  expect(survey.commands).toEqual([
    { kind: 'read', bytes: 4000, startNs: 0, ns: 1000 },
    {
      kind: 'launch',
      kernel: 'f(int, int)',
      blocks: [4, 2, 1],
      threads: [64, 1, 1],
      startNs: 2000,
      ns: 2000,
    },
  ]);
  expect(() => open(`${text}x,1\n`)).toThrow(/line \d: Its "Start/);
});

test("Proton's processes are blocks, and its threads their warps", () => {
  const json = JSON.parse(fixture('cases/proton-shaped.json'));
  const profile = open(json);
  expect(profile.passes).toEqual([{ name: 'k', blocks: [4, 1, 1], threads: [128, 1, 1] }]);
  expect(barsOf(profile).map(([, block, start, end, sm]) => [block, end - start, sm])).toEqual(
    [0, 1, 2, 3].map((block) => [block, 3000, Number(json.traceEvents[8 * block].pid.match(/Core(\d)/)[1])]),
  );
  expect(noteOf(profile, 'proton')).toMatch(/4 blocks of 4 warps.*1 GHz/);

  const again = json.traceEvents.map((event) => ({ ...event, ts: event.ts + 100 }));
  expect(open([...json.traceEvents, ...again]).passes).toEqual([...profile.passes, ...profile.passes]);
  expect(open(json.traceEvents.toSorted((a, b) => a.ts - b.ts)).passes).toEqual(profile.passes);
});

test('tracks that nothing calls blocks open with a warning and no advice, even once exported', () => {
  const tracks = (name) =>
    [1, 1, 1, 1, 1, 30].map((dur, at) => X('cpu_op', 'work', 4242, name(at), EPOCH, dur));
  const profile = open(tracks((at) => 100 + at));
  const calls = open('Start (ns),Duration (ns),Name\n0,1,a\n0,1,b\n0,1,c\n0,30,d\n');
  for (const each of [profile, open(writeChromeTrace(profile)), open(writeCsv(profile)), calls]) {
    expect([noteIds(each), findings(each)]).toEqual([['assumed-blocks'], []]);
  }
  const named = open(tracks((at) => `block ${at}`));
  expect(noteIds(named)).toEqual([]);
  expect(findings(named).map(({ id }) => id)).toContain('stragglers');
});

test('a process that is named after a block holds its warps', () => {
  const events = [3, 5].flatMap((block) =>
    [0, 1].map((warp) => X('', 'a', `block_${block}`, `warp ${warp}`, warp, 2)),
  );
  expect(barsOf(open(events))).toEqual([
    [0, 3, 0, 3000],
    [0, 5, 0, 3000],
  ]);
});

test('times that look like ns are said to', () => {
  const blocks = (ts, dur) => `[{"ph":"X","pid":"SM 0","tid":0,"ts":${ts},"dur":${dur}}]`;
  const warned = (...file) => noteIds(open(...file)).includes('looks-like-ns');
  expect([warned(blocks('1798194139829498112', 32)), warned(blocks(0, 5536))]).toEqual([true, true]);
  expect([
    warned(blocks(0, 5.536)),
    warned(blocks(EPOCH, 5536)),
    warned(blocks(0, 5536), 'us'),
  ]).not.toContain(true);
});

test('a block that was never recorded is named and left out', () => {
  const profile = open(fixture('cases/unset-start.csv'));
  expect(spanOf(profile.timeline)).toBe(120);
  expect(noteOf(profile, 'unrecorded')).toContain('block 1 (line 3)');
  const head = 'block,start_ns,end_ns\n';
  expect(spanOf(open(`${head}0,0,0\n1,1798194139829498112,1798194139829498144\n`).timeline)).toBe(32);
  expect(spanOf(open(`${head}0,5000000,5000100\n1,0,5000120\n`).timeline)).toBe(100);
  for (const sound of ['0,0,0\n1,10,100\n', '0,0,100\n1,5000000,5000100\n', '0,0,900\n1,800,810\n']) {
    expect(open(head + sound).notes).toEqual([]);
  }
});

test('neither an empty sm nor a row above the header is passed over in silence', () => {
  expect(noteOf(open('block,sm,start,end\n0,3,0,5\n1,,1,6\n2,4,1,7\n'), 'missing-sm')).toContain(
    'block 1 (line 3)',
  );
  expect(() => open('0,1,5\nblock,start,end\n1,1,6\n')).toThrow(/line 1: It holds times/);
});

test('damaged bytes', () =>
  checkDamagedBytes(fixture('cases/kernel-list.csv'), fixture('cases/proton-shaped.json')));
test('damaged fields', () => checkDamagedFields(PYTORCH, 300));

test('a header in capitals keeps its µs, and sides may come in any order', () => {
  expect(barsOf(open('block,start (µs),end (µs)\n0,0,2\n'.toUpperCase()))).toEqual([[0, 0, 0, 2000]]);
  const { survey } = open('Name,GrdY,GrdX,Duration (ns),Start (ns)\na&amp;,2,4,5,0\nb,1,1,5,9\nc,1,1,5,19\n');
  expect(survey.commands[0]).toMatchObject({ kernel: 'a&amp;', blocks: [4, 2, 1] });
});
