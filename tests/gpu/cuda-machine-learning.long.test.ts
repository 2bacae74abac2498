/** Halves and cuBLAS beside what their nvcc builds printed on an H100, and a PyTorch launcher. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cudaDiagnostics } from '../../renderer/engine/cuda/front-end';
import { outputOf, PATIENT } from './cuda-output';
import { asked } from './requests';
import { engine } from './runner';

const fixture = (name: string) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');

const run = (name: string) =>
  engine.run(
    asked({
      kind: 'cuda',
      source: { name: 'a.cu', code: fixture(name) },
      timingOnly: true,
      samples: 1,
      batch: 1,
    }),
    PATIENT,
  );

test('every half and bfloat16 gives NVIDIA’s bits, on the host and in kernels', async () => {
  const { survey } = await run('lowering/halves.cu');
  expect(survey.output.stdout).toBe(fixture('lowering/halves.out'));
});

test('cuBLAS’s products are cuBLAS’s, and the user’s own kernel is profiled', async () => {
  const { survey, passes, notes } = await run('libraries/blas.cu');
  expect(survey.output.stdout).toBe(fixture('libraries/blas.out'));
  expect(passes[0].name).toBe('twice');
  expect(notes.find(({ id }) => id === 'cublas-reference').message).toContain('time is not cuBLAS’s');
});

test('a launcher dispatches on its tensor’s type, and fails as PyTorch does', async () => {
  const { stdout, ...rest } = (await run('libraries/launcher.cu')).survey.output;
  expect(stdout.split('\n')).toEqual([
    'float cuda:0 Float[2] 7.5 25.5',
    'half, transposed cuda:0 Half[3] 7 11 15',
    'bfloat16 cuda:0 BFloat16[1] 516',
    'views cuda:0 Float[2, 3] 0 -7 2 3 -7 0',
    'max cuda:0 Float[2] 2 3',
    'at cuda:0 Long[2] 2 0',
    'sorted cuda:0 Float[6] 3 2 0 0 -7 -7',
    'sum cpu Long[] 6',
    'like cuda:0 Int[3, 1, 2] 1 1 1 1 1 1',
    '-7 0 1',
    '',
  ]);
  expect(rest).toMatchObject({ exitCode: 1, stderr: `RuntimeError: "rowSums" not implemented for 'Long'\n` });
});

test('the rest of PyTorch is refused by name', async () => {
  const code = `#include <torch/types.h>
    void f(torch::Tensor x) { torch::matmul(x, x); x.softmax(0); x + x; }`;
  const diagnostics = await cudaDiagnostics({ source: { name: 'a.cu', code } });
  expect(
    diagnostics.map(({ message }) => message.replace(/^Gridfold does not support PyTorch.*so not /, '')),
  ).toEqual(['torch::matmul.', 'at::Tensor::softmax.', 'arithmetic on tensors.']);
});

test('a kernel that is called through a pointer, with no configuration, gives CUDA’s error', async () => {
  const code = `__global__ void kernel(int) {}
    int main() { void (*volatile call)(int) = kernel; call(1); printf("%s", cudaGetErrorName(cudaGetLastError())); }`;
  expect(await outputOf({ name: 'a.cu', code })).toBe('cudaErrorMissingConfiguration');
});
