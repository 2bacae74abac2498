/** The CUDA that a user is invited to change: the starter, the examples' other forms, and the exercises. */
import { expect, test } from 'vitest';
import { CUDA_STARTER, cudaOfVariant } from '../../core/cuda/examples';
import { EXERCISES } from '../../core/cuda/exercises';
import { judgeExercise } from '../../core/profile/exercise';
import { findings } from '../../core/profile/findings';
import { outputOf, PATIENT } from './cuda-output';
import { asked } from './requests';
import { engine } from './runner';

test("the starter runs, and so do pi's other forms and another rand", async () => {
  expect(await outputOf(CUDA_STARTER)).toBe('999 squared is 998001\n');
  const defines = ['STRIPS_A_TURN=8', 'REAL=double', 'STRIPS=10000'];
  expect(await outputOf(cudaOfVariant('pi', 'unrolled-tail').source, { defines })).toMatch(
    /GPU pi 3\.141592654423\d\d, .*OK/,
  );
  expect(await outputOf(cudaOfVariant('sum-of-squares', 'example-16').source, { rand: 'glibc' })).toMatch(
    'GPU sum 3729589, CPU sum 3729589: OK',
  );
});

const ERRORS = {
  bound: 'out-of-bounds',
  launch: 'failed-launch',
  barrier: 'race',
  'lost-value': 'lost-value',
  total: 'global-race',
  'early-return': 'uninitialized',
};

const MENDS = {
  bound: [['  out[i] =', '  if (i < n) out[i] =']],
  launch: [['<<<1, n>>>', '<<<(n + 255) / 256, 256>>>']],
  barrier: [['partial[t + offset];\n', 'partial[t + offset];\n    __syncthreads();\n']],
  'lost-value': [
    ['offset = N / 2', 'offset = 8'],
    ['t < offset', 't < offset && t + offset < N'],
  ],
  total: [['*total += partial[0]', 'atomicAdd(total, partial[0])']],
  'early-return': [
    ['  if (i >= n) return;\n  partial[t] = values[i];', '  partial[t] = i < n ? values[i] : 0;'],
  ],
  coalescing: [['thread * EACH + k', 'k * (N / EACH) + thread']],
  banks: [['tile[TILE][TILE]', 'tile[TILE][TILE + 1]']],
  divergence: [
    ['stride = 1; stride < N; stride *= 2', 'stride = N / 2; stride > 0; stride /= 2'],
    ['t % (2 * stride) == 0', 't < stride'],
  ],
};

test.each(EXERCISES)('the exercise $id is judged unsolved, and solved once mended', async (exercise) => {
  // Advice comes from a profile. Errors need only the checks, which are quicker.
  const method = exercise.avoid.length === 0 ? 'check' : 'run';
  const run = (code: string) =>
    engine[method](
      asked({ kind: 'cuda', source: { ...exercise.source, code }, samples: 1, batch: 1, check: true }),
      PATIENT,
    );
  const broken = await run(exercise.source.code);
  expect(findings(broken).map(({ id }) => id)).toContain(exercise.avoid[0] ?? ERRORS[exercise.id]);
  expect(judgeExercise(exercise, broken).solved).toBe(false);
  const mended = await run(
    MENDS[exercise.id].reduce((code, [from, to]) => code.replace(from, to), exercise.source.code),
  );
  expect(judgeExercise(exercise, mended)).toMatchObject({ solved: true, message: expect.any(String) });
});

test('a kernel that does nothing solves no exercise, whatever is printed', async () => {
  const exercise = EXERCISES.find(({ id }) => id === 'bound');
  const code = exercise.source.code.replace('out[i] = 2 * in[i];', 'if (i == 0) printf("OK\\n");');
  const profile = await engine.check(asked({ kind: 'cuda', source: { ...exercise.source, code } }), PATIENT);
  expect(profile.survey.output.stdout).toBe('OK\n');
  expect(judgeExercise(exercise, profile).message).toMatch(
    /^Not yet. out\[0\] is 0, but expected\(\) has \d+/,
  );
});
