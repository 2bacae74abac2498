/** A stand-in for nvcc and the card, which replays what an H100 did. See tests/fixtures/native. */
import { readFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

export const FIXTURES = resolve('tests/fixtures/native');

export const fixture = (name) => readFileSync(resolve(FIXTURES, name), 'utf8');

/** The environment in which the programs that nvcc builds are the recording of that name. */
export const standIn = (name) => ({
  PATH: resolve(FIXTURES, 'bin') + delimiter + process.env.PATH,
  CUDACXX: resolve(FIXTURES, 'bin/nvcc'),
  STAND_IN: name,
});
