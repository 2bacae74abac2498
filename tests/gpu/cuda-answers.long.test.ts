/** Correct programs print what their nvcc build prints on x64 Linux, or are refused at the line that would differ. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cudaDiagnostics } from '../../renderer/engine/cuda/front-end';
import { outputOf } from './cuda-output';

const read = (name: string) => readFileSync(`tests/fixtures/cuda-answers/${name}`, 'utf8');
const inline = (...lines: string[]) => ({ name: 'test.cu', code: lines.join('\n') });

test.each(['wide-host', 'wide-kernel', 'wide-library', 'print-then-change', 'own-reduce'])(
  '%s',
  async (name) => {
    expect(await outputOf({ name: `${name}.cu`, code: read(`${name}.cu`) })).toBe(read(`${name}.out`));
  },
);

test("the runtime's sizes have 64 bits, and so has a long in a -D option", async () => {
  const source = inline(
    'int main() {',
    '  void *p; size_t pitch = -1, free = -1, total = -1; cudaDeviceProp card;',
    '  printf("%s ", cudaGetErrorName(cudaMalloc(&p, (ONE << 40) + 4)));',
    '  cudaMallocPitch(&p, &pitch, 4, 1); cudaMemGetInfo(&free, &total); cudaGetDeviceProperties(&card, 0);',
    '  printf("%d %d %zu %d", pitch < 4096, total == card.totalGlobalMem, card.totalConstMem << 20, card.major);',
    '}',
  );
  expect(await outputOf(source, { defines: ['ONE=1L'] })).toBe('cudaErrorMemoryAllocation 1 1 68719476736 7');
});

test("a value that a library's 32 bits would change stops the host at its line", async () => {
  const source = inline(
    'int main(int, char **argv) {',
    '  size_t big = 5ul << 30;',
    "  if (*argv[1] == 'a') return !malloc(big);",
    "  if (*argv[1] == 'b') return (argv[1] - argv[0]) * 2000000000 > 0;",
    '  return strspn("a", "a") - 2 > big;',
    '}',
  );
  for (const [how, said] of Object.entries({ a: 'value 5368709120 on line 3', b: 'line 4', c: 'line 5' }))
    await expect(outputOf(source, { args: [how] })).rejects.toThrow(`${said} does not fit`);
});

test('errors keep their columns on lines that were widened', async () => {
  const line = 'int main() { long double x = 1L + 2UL; assert(strlen("é") > 1L); return missing; }';
  expect(await cudaDiagnostics({ source: inline(line) })).toMatchObject([
    { line: 1, column: line.indexOf('missing') + 1, length: 7 },
  ]);
  expect(await cudaDiagnostics({ source: inline('', '  #include "absent.h"') })).toMatchObject([
    { line: 2, column: 12, length: 10, message: expect.stringContaining('absent.h was not found') },
  ]);
});

test('overloads on both long and long long are refused by name', async () => {
  const source = inline('int f(long) { return 1; }', 'int f(long long) { return 2; }', 'int main() {}');
  expect(await cudaDiagnostics({ source })).toMatchObject([
    { line: 2, message: expect.stringContaining('overloads on both long and long long') },
  ]);
});

test("a kernel's printf gives an H100's text, wherever C defines it", async () => {
  const stdout = await outputOf({ name: 'print.cu', code: read('print.cu') });
  // NVIDIA's knows neither z nor hh nor a star, a NaN's sign is open, and pointers have 4 bytes here.
  const defined = (text: string) =>
    text
      .split('\n')
      .filter((line) => !/^(?:zu|hh|star|l?d of|kernel 3)/.test(line))
      .map((line) => line.replace('-nan', 'nan').replace(/ P \S+/, ''));
  expect(defined(stdout)).toEqual(defined(read('print.out')));
  expect(stdout).toContain('zu [7|2]\nhh [4464|44|255|2]\nstar [    2|0.10|2]\n');
});

test('each thread prints its own strings, from any memory, and no further than the format says', async () => {
  const source = inline(
    '__global__ void k(char *far) {',
    '  __shared__ char near[2][2];',
    '  char own[] = "exactly8 and then some more";',
    "  int t = threadIdx.x; near[t][0] = 'a' + t; near[t][1] = 0; own[8 + 9 * t] = 0;",
    '  printf("%d%% %s|%.*s|%s|%s|%-6p|\\n", t, own, 2, far, "", near[t], (char *)0);',
    "  __syncthreads(); near[t][0] = own[0] = far[0] = '!';",
    '}',
    'int main() { char *p; cudaMalloc(&p, 2); cudaMemcpy(p, "xy", 2, cudaMemcpyDefault); k<<<1, 2>>>(p); cudaDeviceSynchronize(); }',
  );
  expect(await outputOf(source)).toBe('0% exactly8|xy||a|(nil) |\n1% exactly8 and then|xy||b|(nil) |\n');
});

test('a file from Windows includes its headers in any letter case', async () => {
  const source = inline(
    '#include <Windows.H>',
    '#include "Stdio.h"',
    '#include "book.h"',
    '#include "BOOK.H"',
    'int main() { return N; }',
  );
  const headers = [{ name: 'book.h', code: '#pragma once\nconst DWORD N = 0;\n\x1a\n' }];
  expect(await cudaDiagnostics({ source, headers })).toEqual([]);
});

test('a macro that is too long is refused where it is used, and only there', async () => {
  const doubling = Array.from({ length: 30 }, (_, i) => `#define A${i + 1} A${i} A${i}`);
  const using = (macro: string) =>
    inline('#define A0 x++;', ...doubling, `int main(int x, char **) { ${macro} }`);
  expect(await cudaDiagnostics({ source: using('A3') })).toEqual([]);
  expect(await cudaDiagnostics({ source: using('A30') })).toMatchObject([
    { line: 32, column: 28, message: 'A30 expands to more than 2,000,000 tokens, which is the limit.' },
  ]);
});

test.each([
  ['<thrust/sort.h>', 'thrust::sort(0, 0);', 'does not support Thrust'],
  [
    '<thrust/sort.h>',
    'using namespace thrust; sort(0, 0);',
    'belong to Thrust, which Gridfold does not support',
  ],
  ['"cublas_v2.h"', 'cublasStrsm(0);', 'does not support cuBLAS'],
  ['<cuda_fp8.h>', '__nv_fp8_e4m3 x;', 'does not support floats of 8 bits'],
  ['<mma.h>', 'using namespace nvcuda; wmma::fill_fragment(0);', 'does not support tensor cores'],
  ['<GL/glut.h>', 'glClear(0);', 'belong to OpenGL'],
])('%s is refused only at a use such as %s', async (header, use, said) => {
  const including = (body: string) => ({
    source: inline(
      `#include ${header}`,
      '#include <driver_functions.h>',
      '#include "solve.h"',
      `int main() { ${body} }`,
    ),
  });
  expect(await cudaDiagnostics(including(''))).toEqual([]);
  expect((await cudaDiagnostics(including(use)))[0]).toMatchObject({
    line: 4,
    message: expect.stringContaining(said),
  });
});
