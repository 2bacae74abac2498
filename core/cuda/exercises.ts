/** The exercises that come with Gridfold: small broken or slow kernels to mend. */
import { readExercise, type Exercise } from '../profile/exercise';
import type { Source } from '../profile/source';

const FILES = import.meta.glob<string>('../../cuda/exercises/*.cu', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const ORDER = 'bound launch barrier lost-value total early-return coalescing banks divergence';

export const EXERCISES: (Exercise & { id: string; source: Source })[] = ORDER.split(' ').map((id) => {
  const code = FILES[`../../cuda/exercises/${id}.cu`]!;
  return { ...readExercise(code)!, id, source: { name: `${id}.cu`, code } };
});
