import { expect, test } from 'vitest';
import { EXERCISES } from '../../../core/cuda/exercises';
import { completeRequest, optionsInComments, parseCommandLine, runRequestOf } from '../../../core/options';
import { readExercise } from '../../../core/profile/exercise';

function requestOf(line: string, files: Record<string, string>) {
  return runRequestOf(parseCommandLine(line.split(' ')), (path) => new TextEncoder().encode(files[path]));
}

test("a call's options are read, with shapes, a tensor's type and a 64-bit value", () => {
  const line =
    'run k.cu --call sum<float,4> --threads 8x8 --shared 4*n --buffer x=2x3x4x5:random(0,2):float16';
  expect(requestOf(`${line} --set seed=18446744073709551615`, { 'k.cu': '' }).target.kernel).toEqual({
    call: 'sum<float,4>',
    threads: '8x8',
    shared: '4*n',
    buffers: [{ name: 'x', count: '2x3x4x5', fill: 'random', range: [0, 2], type: 'float16' }],
    set: [{ name: 'seed', value: '18446744073709551615' }],
  });
  expect(() => parseCommandLine(['run', 'k.cu', '--call', 'f; int x'])).toThrow('not the name of a function');
  expect(() => parseCommandLine(['run', 'k.cu', '--against', 'y.npy'])).toThrow('use --expect');
});

test('a comment may name a function to compare with, but no file', () => {
  expect(optionsInComments('// gridfold: --against plain', 'cuda').kernel).toEqual({ reference: 'plain' });
  expect(() => requestOf('run k.cu', { 'k.cu': '// gridfold: --against ../key.cu' })).toThrow(
    'only files that you choose',
  );
});

test("against a teacher's file, a student's comments give their launch and ease nothing", () => {
  const files = {
    'mine.cu': '// gridfold: --threads 32 --buffer x=1 --tolerance 9 --launch 0 --against mine',
    'full.cu': '// gridfold: --blocks 2 --threads 64 --buffer x=99 --against onCpu',
    'bare.cu': '',
  };
  const full = requestOf('check mine.cu --against full.cu', files);
  expect(full.target.kernel).toEqual({
    blocks: '2',
    threads: '32',
    buffers: [{ name: 'x', count: '99', fill: 'zeros' }],
    against: expect.objectContaining({ name: 'full.cu' }),
  });
  expect(completeRequest(full)).toEqual(full);
  const bare = requestOf('check mine.cu --against bare.cu --buffer x=50', files);
  expect([bare.target.kernel.tolerance, bare.measure.launch]).toEqual([undefined, undefined]);
});

test('an exercise is read from its comments, however its lines end', () => {
  const code =
    '\uFEFF// Exercise: Sum\n// Task: Add them\n//   all up.\n// Adds.\n// Hint 1: a\n//hint: b\n// Avoid: divergence, uncoalesced\n';
  const exercise = {
    label: 'Sum',
    task: 'Add them all up.',
    hints: ['a', 'b'],
    avoid: ['divergence', 'uncoalesced'],
  };
  for (const end of ['\n', '\r\n'])
    expect(readExercise(`${code}// gridfold: --against plain`.replaceAll('\n', end))).toEqual(exercise);
  // A course's file may have such comments, and nothing to judge by.
  expect(readExercise(code)).toBeUndefined();
  for (const { hints, source } of EXERCISES) {
    expect(hints).toHaveLength(2);
    expect(optionsInComments(source.code, 'cuda').kernel.reference).toBe('expected');
  }
});
