/** A CUDA program's host, from its text to its output, on the real compiler and device. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { saveGridfold } from '../../core/formats/gridfold';
import { openFile } from '../../core/formats/open';
import { launchesOf } from '../../core/profile/survey';
import { asked } from './requests';
import { engine, engineWith } from './runner';

const read = (path: string) => ({ name: path.replace(/.*\//, ''), code: readFileSync(path, 'utf8') });
const fixture = (name: string) => read(`tests/fixtures/cuda-host/${name}.cu`);
const inline = (code: string) => ({ name: 'test.cu', code });
const QUICK = { samples: 1, batch: 1, timingOnly: true };

async function run(source, more = {}, options = {}) {
  const profile = await engine.run(asked({ kind: 'cuda', source, ...QUICK, ...more }), options);
  const notes = (id: string) => profile.notes.filter((note) => note.id === id).map(({ message }) => message);
  return { profile, notes, ...profile.survey!.output!, program: profile.survey!.program! };
}

test('every kind of memory holds what CUDA would leave in it', async () => {
  const { stdout, program, profile } = await run(fixture('memory'));
  expect(stdout.split('\n')).toEqual([
    'device 258 4 6 4',
    'symbols 0.5 3.5 1.5 3',
    'managed -2 20 12 14',
    'visits 17',
    'pinned 10 12 28 32',
    'pitched 0 2 100 104',
    'cudaSuccess',
    '',
  ]);
  const launches = program.commands.filter(({ kind }) => kind === 'launch');
  expect(launches[0]).toMatchObject({
    place: { line: 29 },
    allocations: [{ name: 'values', range: { byteLength: 20 << 20 }, element: { name: 'int' } }],
  });
  expect(launches[1].allocations.map(({ name }) => name).sort()).toEqual(['out', 'scale', 'weights']);
  expect(launches[2].allocations.map(({ name }) => name)).toContain('the memory allocated on line 45');
  expect(launches.at(-1).allocations).toMatchObject([{ name: 'values', freed: true }]);
  expect(profile.survey!.commands[0]).toMatchObject({ kind: 'write', bytes: 16, place: { line: 26 } });
  expect(program.commands.find(({ kind }) => kind === 'allocate')).toMatchObject({ place: { line: 25 } });
});

test("errors have CUDA's codes, and a failed kernel's lasts until a reset", async () => {
  const { stdout, stderr, exitCode, notes, profile } = await run(fixture('errors'));
  const codes = Object.fromEntries(
    stdout
      .trim()
      .split('\n')
      .map((line) => line.replace(/cuda(Error)?/, '').split(' ')),
  );
  expect(codes).toEqual({
    'too-long': 'InvalidValue',
    peek: 'InvalidValue',
    get: 'InvalidValue',
    cleared: 'Success',
    swapped: 'InvalidValue',
    huge: 'MemoryAllocation',
    device: 'InvalidDevice',
    symbol: 'InvalidSymbol',
    event: 'InvalidResourceHandle',
    'free-host': 'InvalidValue',
    threads: 'InvalidConfiguration',
    grid: 'InvalidConfiguration',
    shared: 'InvalidValue',
    bounds: 'InvalidValue',
    'free-twice': 'InvalidValue',
    assert: 'Assert',
    sticky: 'Assert',
    reset: 'Success',
    'host-pointer': 'IllegalAddress',
    null: 'IllegalAddress',
  });
  expect(stderr).toBe(
    'errors.cu:7: void below(int): block: [0,0,0], thread: [3,0,0] Assertion `threadIdx.x < n` failed.\n',
  );
  expect(exitCode).toBe(3);
  expect(notes('failed-call')[0]).toBe(
    'cudaMemcpy on line 13 gave cudaErrorInvalidValue: it asks for 32 bytes, and its source has 16.',
  );
  expect(notes('illegal-address')[0]).toMatch(/line 39, is given the host's own memory as p/);
  expect(profile.faults ?? []).toEqual([]);
});

test('events, properties, occupancy and both kinds of printf', async () => {
  const code = `#include <stdio.h>
    __global__ void spin(unsigned *x, int n) { for (int i = 0; i < n; i++) *x = *x * 3 + 1; }
    __global__ void say(double d) { printf("%s %d %5.2f %lld %c%%\\n", "thread", threadIdx.x, d, -1ll << 40, 'x'); }
    float time(unsigned *x, int n) {
      cudaEvent_t a, b; float ms;
      cudaEventCreate(&a), cudaEventCreate(&b), cudaEventRecord(a);
      spin<<<1, 1>>>(x, n);
      cudaEventRecord(b), cudaEventSynchronize(b), cudaEventElapsedTime(&ms, a, b);
      return ms;
    }
    int main() {
      unsigned *x; cudaMalloc(&x, 4);
      printf("%.9f\\n", time(x, 1000));
      cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
      int rows, blocks, grid, threads;
      cudaDeviceGetAttribute(&rows, cudaDevAttrMaxGridDimY, 0);
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, spin, 128, 16384);
      cudaOccupancyMaxPotentialBlockSize(&grid, &threads, spin);
      printf("%d %d %d %d %d %d\\n", p.warpSize, p.multiProcessorCount, rows, blocks, grid, threads);
      int first = rand(); srand(42); int second = rand(), third = rand(); srand(0);
      printf("%d %d %d %d\\n", first, second, third, rand());
      say<<<1, 2>>>(2.5);
      long long sum = 1ll << 40; clock_t ticks = 7; char text[32];
      snprintf(text, sizeof text, "%lld|%*d", -3, 3, sizeof(short));
      printf("%ld %d %s %.1f\\n", sum, ticks, text, 0.25f);
      cudaDeviceSynchronize();
    }`;
  const { stdout, notes, profile } = await run(inline(code));
  const [ms, ...rest] = stdout.split('\n');
  expect((Number(ms) * 1e6) / launchesOf(profile.survey!)[0].ns!).toBeCloseTo(1, 4);
  expect(rest).toEqual([
    '32 32 65535 4 32 1024',
    '1804289383 71876166 708592740 1804289383',
    '1099511627776 7 -3|  2 0.2',
    'thread 0  2.50 -1099511627776 x%',
    'thread 1  2.50 -1099511627776 x%',
    '',
  ]);
  expect(notes('assumed-properties')[0]).toMatch(/assumed: multiProcessorCount = 32\.$/);
  expect(notes('assumed-occupancy')).toHaveLength(1);
});

test("the stand-in headers, and the runtime's less usual calls", async () => {
  expect((await run(fixture('library'))).stdout).toBe('3 -2\n9\nef 1 4 1\n1 3.14 no error\n');
});

test('a program from an old Windows course runs, with its headers, options and notes', async () => {
  const code = `\uFEFF#include "cuda_runtime.h"
    #include "device_launch_parameters.h"
    #include <conio.h>
    #include "..\\common\\book.h"
    __global__ void add(long long *sum) { atomicAdd(sum, __shfl(STEP, 0)); }
    void main(int argc, char **argv) {
      long long *sum, got; cudaMalloc(&sum, 8); cudaMemset(sum, 0, 8);
      add << <2, 32 >> > (sum);
      cudaThreadSynchronize();
      cudaMemcpy(&got, sum, 8, cudaMemcpyDeviceToHost);
      FILE *file = fopen("out.txt", "w"); fprintf(file, "%d", 12); fclose(file);
      int back = 0; fscanf(fopen("out.txt", "r"), "%d", &back);
      volatile size_t side = 1 << 16;
      printf("%ld %d %d %s %s %d %d %u", got, rand(), RAND_MAX, argv[1], WHERE, back, !fopen("/etc/passwd", "r"), side * side);
      system("pause"); getch();
    }`.replaceAll('\n', '\r\n');
  const headers = [
    { name: '../common/book.h', code: '#include "where.h"' },
    { name: '../common/where.h', code: 'const char *WHERE = __FILE__;' },
  ];
  const cuda = { defines: ['STEP=3'], args: ['größe'], rand: 'msvc' };
  const { stdout, exitCode, notes, files } = await run(inline(code), { headers, cuda });
  expect([stdout, exitCode]).toEqual(['192 41 32767 größe ../common/where.h 12 1 0', 0]);
  const lines = {
    'old-main': 6,
    'old-thread-call': 9,
    'old-warp-call': 5,
    'signed-atomic': 5,
    'no-commands': 15,
    'no-input': 15,
  };
  for (const [id, line] of Object.entries(lines))
    expect(notes(id)[0], id).toMatch(new RegExp(`line ${line}\\b`));
  expect(notes('no-files')).toEqual([expect.stringMatching(/could not open \/etc\/passwd on line 14/)]);
  expect(files).toEqual([{ name: 'out.txt', byteLength: 2, bytes: new TextEncoder().encode('12') }]);
});

describe('a host that ends badly', () => {
  const end = (how: string, options = {}) => run(fixture('endings'), { cuda: { args: [how] } }, options);

  test.each([
    ['device', /crashed on line 15: it touched memory that is not its own/],
    ['null', /crashed on line 16: it followed a null pointer/],
    ['divide', /crashed on line 17: it divided an integer by zero/],
    ['assert', /aborted on line 18/],
    ['recurse', /crashed on line 7: its calls went too deep/],
    ['loop', /stopped after 2.* s .* endless loop/],
    ['print', /stopped on line 21, having printed/],
  ])('%s: says why, and keeps its output', async (how, message) => {
    const { stopped, stdout, exitCode } = await end(how, how === 'loop' ? { deadlineMs: 2000 } : {});
    expect(stopped).toMatch(message);
    expect([stdout.slice(0, 6), exitCode]).toEqual(['so far', undefined]);
  });

  test('is refused at what Gridfold cannot do', async () => {
    await expect(end('throw')).rejects.toThrow(/throwing C\+\+ exceptions, which the host uses on line 22/);
    await expect(end('memory')).rejects.toThrow(/more host memory .* line 23/);
    await expect(end('large')).rejects.toThrow(/as much device memory .* line 26: 3.22 GB more/);
    await expect(end('unheeded')).rejects.toThrow(/as much device memory .* line 28/);
    expect((await end('absurd')).exitCode).toBe(2);
  });

  test('shows its output while it runs, is ended by Cancel, and leaves the engine fit', async () => {
    const cancel = new AbortController();
    const onPart = ({ survey }) => survey?.output?.stdout === 'so far' && cancel.abort();
    await expect(end('loop', { signal: cancel.signal, onPart })).rejects.toMatchObject({ kind: 'cancelled' });
    expect((await end('exit')).exitCode).toBe(255);
    expect(launchesOf((await end('launches')).profile.survey!)).toHaveLength(1000);
  });
});

describe("the host's own errors", () => {
  test('a rejected launch that is never asked about', async () => {
    const { profile, stdout } = await run(read('tests/gpu/bugs/block-too-large.cu'));
    expect(stdout).toBe('got 0, want 1500\n');
    const reason = "1,500 threads a block is over CUDA's limit of 1,024";
    expect(profile.faults).toMatchObject([
      { id: 'failed-launch', kernel: 'number', places: [{ line: 12 }], reason },
    ]);
  });

  test('a timer that does not wait, which a saved program remembers on another device', async () => {
    const { profile } = await run(read('tests/gpu/bugs/timer-without-sync.cu'));
    const faults = [{ id: 'unsynchronized-timer', launch: 1, places: [{ line: 15 }, { line: 16 }] }];
    expect(profile.faults).toMatchObject(faults);
    const { survey } = await openFile({ name: 'a.gridfold', blob: await saveGridfold(profile) });
    const request = { kind: 'replay', title: 'a', program: survey.program, launch: 0, ...QUICK };
    const replayed = await engineWith('default-limits', 'no-subgroups').run(asked(request));
    expect(replayed.faults).toMatchObject(faults);
    expect(replayed.passes[0].threads).toEqual([128, 1, 1]);
  });

  test('a timer in a helper is placed at its caller, and right timers are left alone', async () => {
    const code = `#include "timer.h"
      __global__ void k() {}
      int main() {
        double t = seconds(); t -= seconds();
        k<<<1, 1>>>();
        t += seconds(); k<<<1, 1>>>(); cudaDeviceSynchronize(); t -= seconds();
        for (int i = 0; i < 3; i++) {
          t += seconds();
          k<<<1, 1>>>();
          t -= seconds();
        }
        return t > 1;
      }`;
    const timer =
      '#include <sys/time.h>\ninline double seconds() { timeval t; gettimeofday(&t, 0); return t.tv_usec / 1e6; }';
    const { profile } = await run(inline(code), { headers: [{ name: 'timer.h', code: timer }] });
    expect(profile.faults).toMatchObject([
      { count: 3, places: [{ line: 9 }, { source: 'test.cu', line: 10 }] },
    ]);
  });
});

describe('the compiler', () => {
  test.each([
    [
      'int main() {\n  /* é */ return cuont;\n}',
      { line: 2, column: 18, length: 5, message: /undeclared identifier 'cuont'/ },
    ],
    ['#include "mine.h"', { line: 1, message: /mine.h was not found/ }],
    ['\ntexture<float, 2> picture;', { line: 2, message: /does not support textures/ }],
    [
      '#include <omp.h>\nint main() { return omp_get_thread_num(); }',
      { line: 2, message: /does not support OpenMP’s threads/ },
    ],
    ['int main() {\n\n  cudaGraph_t graph; }', { line: 3, message: /does not support CUDA graphs/ }],
    [
      '__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }',
      { line: 2, message: /dynamic parallelism/ },
    ],
    ['__global__ void a() {\n  asm("exit;"); }\nint main() {}', { line: 2, message: /PTX/ }],
  ])('places its message for %j', async (code, { message, ...place }) => {
    const [first] = await engine.compile(inline(code));
    expect(first).toMatchObject({ severity: 'error', message: expect.stringMatching(message), ...place });
  });

  test("names a header's own line, and a function that is never defined", async () => {
    const headers = [{ name: 'inc/a.h', code: '\nint x = ;' }];
    const failure = { kind: 'input', diagnostics: [{ source: 'inc/a.h', line: 2 }] };
    await expect(run(inline('#include "inc/a.h"\nint main() {}'), { headers })).rejects.toMatchObject(
      failure,
    );
    await expect(run(inline('\nint f(int);\nint main() { return f(1); }'))).rejects.toThrow(
      /test.cu:2: f\(int\) is declared but never defined/,
    );
  });
});

test('the example that records itself under nvcc runs here too, with the C++ library', async () => {
  const { stdout } = await run(read('cuda/example16.cu'), { headers: [read('cuda/gridfold.cuh')] });
  expect(stdout).toBe('GPU sum 3730780, CPU sum 3730780: OK\n');
});
