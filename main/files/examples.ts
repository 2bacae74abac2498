import { join } from 'node:path';
import type { Example } from '../../preload/contract';
import index from '../../recordings/index.json';
import { RECORDINGS } from '../paths';

export const EXAMPLES: Example[] = index;

/** A shipped recording by its file's name, with or without the ending. */
export function findExample(name: string): (Example & { path: string }) | undefined {
  const example = EXAMPLES.find(({ file }) => file === name || file.replace(/\.[^.]+$/, '') === name);
  return example && { ...example, path: join(RECORDINGS, example.file) };
}
