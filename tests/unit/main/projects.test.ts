import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readUnits } from '../../../main/files/headers';
import { keepFiles } from '../../../main/files/keep-files';
import { projectAmong } from '../../../main/files/projects';

let root: string;
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), 'gridfold-projects-'))));
afterEach(() => rmSync(root, { recursive: true }));

const at = (name: string) => join(root, name);
function write(files: Record<string, string | Buffer>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  }
}

test('of files that come together, the first .cu is edited, and one that is included is not compiled', async () => {
  write({
    'p/a.cpp': '',
    'p/b.cu': '',
    'p/c.cu': '#include "b.cu"',
    'p/c.h': '',
    'p/in.txt': '',
    'lib/d.c': '',
  });
  expect(await projectAmong([at('p'), at('lib/d.c')])).toEqual({
    path: at('p/c.cu'),
    unitPaths: [at('p/a.cpp'), at('lib/d.c')],
    includeFolders: [at('p'), at('lib')],
  });
  const alone = { unitPaths: [], includeFolders: [] };
  expect(await projectAmong([at('p/in.txt'), at('p/b.cu')])).toEqual({ path: at('p/b.cu'), ...alone });
  expect(await projectAmong([at('p/in.txt'), at('p/c.h')])).toEqual({ path: at('p/in.txt'), ...alone });
});

test('a further file is read once, as it was saved, and named from the source’s folder', async () => {
  write({ 'p/a.cu': '', 'lib/b.cpp': Buffer.from('\uFEFFint b;', 'utf16le') });
  const named = ['lib/b.cpp', 'p/../lib/b.cpp', 'p/a.cu'].map((name) => `${root}/${name}`);
  expect(await readUnits(at('p/a.cu'), named)).toEqual([{ name: '../lib/b.cpp', code: 'int b;' }]);
});

test('what a program wrote replaces nothing, and stays in its folder', async () => {
  write({ 'out/a.txt': 'mine', 'out/same': 'new', 'other/b.txt': 'mine' });
  symlinkSync(at('other/b.txt'), at('out/b.txt'));
  symlinkSync(at('other'), at('out/link'));
  const keep = (...names: string[]) =>
    keepFiles(
      at('out'),
      names.map((name) => ({ name, bytes: Buffer.from('new') })),
    );
  expect(await keep('a.txt', 'b.txt', 'same', 'deep/er/c')).toEqual([
    'a-2.txt',
    'b-2.txt',
    'same',
    'deep/er/c',
  ]);
  await expect(keep('../d')).rejects.toThrow(/outside the folder/);
  await expect(keep('link/deep/d')).rejects.toThrow(/leads out of the folder/);
  const texts = ['out/a.txt', 'out/a-2.txt', 'other/b.txt'].map((name) => readFileSync(at(name), 'utf8'));
  expect([texts, readdirSync(at('other'))]).toEqual([['mine', 'new', 'mine'], ['b.txt']]);
});
