/**
 * Runs generated functions both in kernels and on the host, where Clang's own back end has compiled them to
 * WebAssembly, and generated warp operations beside a model of them.
 * GRIDFOLD_SEED and GRIDFOLD_KERNELS try others than the usual ones.
 */
import { expect, test } from 'vitest';
import { asked } from '../requests';
import { engine } from '../runner';
import { threadProgram, warpProgram } from './programs';

const SEED = Number(process.env.GRIDFOLD_SEED ?? 1);
const KERNELS = Number(process.env.GRIDFOLD_KERNELS ?? 9);

const seeds = (count: number) => Array.from({ length: count }, (_, i) => SEED + i);

test.each([
  ['what the same C++ computes in WebAssembly', threadProgram(seeds(KERNELS))],
  ['what warp operations are documented to give', warpProgram(seeds(Math.ceil(KERNELS / 2)))],
])('generated kernels compute %s', { timeout: 30_000 * KERNELS }, async (_, { code, stdout }) => {
  const source = { name: 'generated.cu', code };
  const { survey } = await engine.run(
    asked({ kind: 'cuda', source, timingOnly: true, samples: 1, batch: 1 }),
  );
  expect(survey!.output!.stdout).toBe(stdout);
});
