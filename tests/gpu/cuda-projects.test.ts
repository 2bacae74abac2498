/** Programs of several files, and hosts that read and write files, on the real compiler and device. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { saveGridfold } from '../../core/formats/gridfold';
import { openFile } from '../../core/formats/open';
import { FOUND } from '../../core/cuda/runtime/found';
import { findHeaders, readUnits } from '../../main/files/headers';
import { answerHost, offerReach } from '../../main/files/host-reach';
import { engine } from './runner';

const QUICK = { samples: 1, batch: 1, timingOnly: true };
const request = (target, measure = QUICK) => ({ target: { kind: 'cuda', ...target }, measure });
const run = (target) => engine.run(request(target), { deadlineMs: 150_000 });
const file = (name: string, code: string) => ({ name, code });

async function project() {
  const [path, ...unitPaths] = ['main.cpp', 'first.cu', 'lib/second.cu', 'lib/plain.c'].map((name) =>
    join('tests/fixtures/project', name),
  );
  const source = file('main.cpp', readFileSync(path, 'utf8'));
  const units = await readUnits(path, unitPaths);
  return { source, units, headers: (await findHeaders({ path, source, units })).headers };
}

test('CUDA, C++ and C files make one program, each with its own names', async () => {
  const profile = await run(await project());
  expect(profile.survey.output).toEqual({
    stdout: 'main 3 4\nfirst 11\nsecond 202\nplain 5 5000000000 4 8 1010101 1.5 1804289383\n',
    stderr: '',
    exitCode: 0,
  });
  const launches = profile.survey.commands.filter(({ kind }) => kind === 'launch');
  expect(launches.map(({ place }) => place)).toEqual([
    { source: 'first.cu', line: 10 },
    { source: 'lib/second.cu', line: 16 },
  ]);
});

test('a saved program of several files replays, and its race is put in the right file', async () => {
  const saved = await saveGridfold(await run(await project()));
  const { survey } = await openFile({ name: 'a.gridfold', blob: new Blob([saved]) });
  const { faults } = await engine.check({
    target: { kind: 'replay', title: 'saved', program: survey.program },
    measure: {},
  });
  expect(faults).toContainEqual(
    expect.objectContaining({
      launch: 1,
      places: expect.arrayContaining([expect.objectContaining({ source: 'lib/second.cu', line: 9 })]),
    }),
  );
});

test.each([
  ['int f() { return g; }', /b.cpp:1: use of undeclared identifier 'g'/],
  ['int g();\nint f() { return g(); }', /b.cpp:1: g\(\) is declared but never defined/],
  ['int f() { return 0; }\nint main() {}', /b.cpp:2: main is defined in both a.cu and b.cpp/],
  [
    '#include <cuda_runtime.h>\n__global__ void k() {}\nint f() { k<<<1, 1>>>(); }',
    /b.cpp:3: .*Only a .cu file/,
  ],
])('an error names its file: %j', async (code, message) => {
  const source = file('a.cu', 'int f();\nint main() { return f(); }');
  await expect(run({ source, units: [file('b.cpp', code)] })).rejects.toThrow(message);
});

test('a toolkit’s, a judge’s or an unused library’s header is no error', async () => {
  const headers =
    '<driver_functions.h> "solve.h" <thrust/sort.h> <cub/cub.cuh> <sys/wait.h> <nvtx3/nvToolsExtCudaRt.h>';
  const start = `${headers.replace(/\S+ ?/g, '#include $&\n')}using namespace thrust;\n`;
  expect(
    (await run({ source: file('a.cu', `${start}int main() { return 7; }`) })).survey.output.exitCode,
  ).toBe(7);
  await expect(
    run({ source: file('a.cu', `${start}int main() {\nthrust::device_vector<int> v; }`) }),
  ).rejects.toThrow(/a.cu:9: Gridfold does not support Thrust/);
});

test('the usual helpers of NVIDIA’s samples are there without their folder', async () => {
  const code = (last: string) => `#include <helper_cuda.h>
    #include "helper_functions.h"
    #include <crt/sm_90_rt.h>
    int main(int argc, const char **argv) {
      StopWatchInterface *timer;
      sdkCreateTimer(&timer), sdkStartTimer(&timer), sdkStopTimer(&timer);
      printf("%d %d %d", getCmdLineArgumentInt(argc, argv, "n"), checkCmdLineFlag(argc, argv, "no"), sdkGetTimerValue(&timer) >= 0);
      ${last};
    }`;
  const { survey } = await run({
    source: file('a.cu', code('checkCudaErrors(cudaSetDevice(9))')),
    cuda: { args: ['--not', '--N=12'] },
  });
  expect(survey.output).toEqual({
    stdout: '12 0 1',
    stderr: 'CUDA error 101 at a.cu:8: cudaSetDevice(9)\n',
    exitCode: 1,
  });
  await expect(run({ source: file('a.cu', code('sdkLoadPGM()')) })).rejects.toThrow(/Common folder with -I/);
});

test('no macro gives way in silence, whether it is an option’s or the file’s', async () => {
  const code = `#define SAME 1
    #ifndef DEFAULT
    #define DEFAULT 2
    #endif
    #undef GONE
    int main() { return SAME + 10 * DEFAULT + PLAIN; }`;
  const { notes, survey } = await run({
    source: file('a.cu', code),
    cuda: { defines: ['SAME=1', 'DEFAULT=5', 'GONE', 'TYPO=1', 'PLAIN=100'] },
  });
  expect(survey.output.exitCode).toBe(151);
  expect(
    notes
      .filter(({ id }) => /^(macro|compiler)/.test(id))
      .map(({ id, message }) => [id, /line \d/.exec(message)?.[0]]),
  ).toEqual([
    ['macro-overridden:SAME', 'line 1'],
    ['macro-default:DEFAULT', 'line 3'],
    ['macro-overridden:GONE', 'line 5'],
    ['macro-unused:TYPO', undefined],
  ]);
  await expect(
    run({ source: file('a.cu', 'const int N = 4; int main() {}'), cuda: { defines: ['N=8'] } }),
  ).rejects.toThrow(/-D N=8 replaces the name N here/);
});

test('an argument that is quoted through other macros reads as it was written', async () => {
  const code = `#define QUOTE(...) #__VA_ARGS__
    #define TEXT(x) QUOTE(x)
    #define SHOW(x, ...) printf("%s=%lld ", TEXT(x + 1), (long long)(x)), puts(QUOTE(__VA_ARGS__))
    #define N 5
    int main() { SHOW(1L << 40, long, sizeof(int)); puts(TEXT(N)); puts(QUOTE(N * sizeof(long))); }`;
  const { survey } = await run({ source: file('a.cu', code) });
  expect(survey.output.stdout).toBe('1L << 40 + 1=1099511627776 long, sizeof(int)\n5\nN * sizeof(long)\n');
});

const root = mkdtempSync(join(tmpdir(), 'gridfold-reach-'));
afterAll(() => {
  vi.unstubAllGlobals();
  rmSync(root, { recursive: true });
});

test('the host reads its folder, its arguments’ files and its input, and nothing else', async () => {
  const folder = join(root, 'program');
  mkdirSync(join(folder, 'data'), { recursive: true });
  const texts = {
    'program/in.txt': 'beside',
    'program/data/deep.txt': 'below',
    'named.txt': 'named',
    'private.txt': 'private',
  };
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(root, name), text);
  symlinkSync(join(root, 'private.txt'), join(folder, 'link.txt'));
  symlinkSync(root, join(folder, 'up'));
  const input = async () => [FOUND.file, Buffer.from('42')];
  const files = offerReach('a.cu', { folders: [folder], args: ['--in=named.txt', root], from: root, input });
  const { fetch } = globalThis;
  vi.stubGlobal('fetch', async (url, ...rest) =>
    String(url).startsWith(files)
      ? new Response(await answerHost(new URL(url, 'file:')))
      : fetch(url, ...rest),
  );
  const code = `#include <dirent.h>
    #include <sys/stat.h>
    #include <unistd.h>
    int main(int argc, char **argv) {
      for (int i = 1; i < argc; i++) {
        char text[20] = "-";
        if (FILE *file = fopen(argv[i], "r")) fscanf(file, "%s", text);
        printf("%s ", text);
      }
      int n = 0, entries = 0;
      scanf("%d", &n);
      if (access("in.txt", R_OK) || !access("link.txt", F_OK)) return 1;
      if (DIR *folder = opendir("data")) while (readdir(folder)) entries++;
      fputs(" and more", fopen("in.txt", "a"));
      mkdir("out", 0777);
      fputs("made", fopen("out/draft.txt", "w"));
      rename("out/draft.txt", "out/made.txt");
      remove("data/deep.txt");
      printf("%d %d %d %d %.22Lf", n, entries, !opendir(".."), !fopen("../escape.txt", "w"), 1 / 3.0L);
    }`;
  const allowed = ['in.txt', './data/../data/deep.txt', join(folder, 'in.txt'), 'named.txt'];
  const refused = [
    '../private.txt',
    join(root, 'private.txt'),
    'link.txt',
    'up/private.txt',
    'data/../../private.txt',
    'private.txt',
  ];
  const { survey, notes } = await run({
    source: file('a.cu', code),
    files,
    cuda: { args: [...allowed, ...refused] },
  });
  expect(survey.output.stdout).toBe(
    'beside below beside named - - - - - - 42 3 1 1 0.3333333333333333333424',
  );
  expect(survey.output.files.map(({ name, bytes }) => [name, new TextDecoder().decode(bytes)])).toEqual([
    ['in.txt', 'beside and more'],
    ['out/made.txt', 'made'],
  ]);
  expect(notes).toContainEqual(
    expect.objectContaining({
      message: expect.stringMatching(/open ..\/private.txt on line 7: it is out of reach/),
    }),
  );
  for (const [name, text] of Object.entries(texts)) expect(readFileSync(join(root, name), 'utf8')).toBe(text);
});
