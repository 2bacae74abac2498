import {
  chmodSync,
  lstatSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ChosenFiles } from '../../../main/files/chosen-files';
import { readBytes, writeBytes } from '../../../main/files/disk';
import { CompileCache } from '../../../main/files/compile-cache';
import { findHeaders } from '../../../main/files/headers';
import { PiecewiseWrites } from '../../../main/files/piecewise-writes';
import { emptyFolder } from './folder';

const NEW = new TextEncoder().encode('new');

test('a write replaces the file that a link leads to, and keeps its permissions', async () => {
  const folder = emptyFolder();
  const [file, link] = [join(folder, 'file'), join(folder, 'link')];
  writeFileSync(file, 'old');
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  const { mode } = statSync(file);
  await writeBytes(link, NEW);
  expect([readFileSync(file, 'utf8'), statSync(file).mode]).toEqual(['new', mode]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder).sort()).toEqual(['file', 'link']);
});

test('failures name the file, the cause and the way out', async () => {
  const folder = emptyFolder();
  await expect(readBytes(join(folder, 'a.csv'))).rejects.toThrow(/a\.csv: there is no such file\. Check/);
  await expect(readBytes(folder)).rejects.toThrow('it is a folder');
  await expect(writeBytes(folder, NEW)).rejects.toThrow('it is a folder');
  await expect(writeBytes(join(folder, 'no', 'a.csv'), NEW)).rejects.toThrow('its folder does not exist');
  expect(readdirSync(folder)).toEqual([]);
});

test('a chosen file is written by its id, never by its path', async () => {
  const [files, path] = [new ChosenFiles(), join(emptyFolder(), 'a.wgsl')];
  const { id } = files.choose(path);
  await expect(files.write(path, NEW)).rejects.toThrow('was not chosen');
  await files.write(id, NEW);
  expect(readFileSync(path, 'utf8')).toBe('new');
});

test('a file that comes in pieces takes its place only when it is whole', async () => {
  const [writes, folder] = [new PiecewiseWrites(), emptyFolder()];
  const path = join(folder, 'file');
  writeFileSync(path, 'old');
  for (const [keep, text] of [
    [false, 'old'],
    [true, 'newnew'],
  ]) {
    const id = writes.begin((pieces) => writeBytes(path, pieces));
    for (const bytes of [NEW, NEW]) await writes.add({ id, bytes });
    expect(readFileSync(path, 'utf8')).toBe('old');
    await writes.end({ id, keep });
    expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual([text, ['file']]);
  }

  writes.begin((pieces) => writeBytes(path, pieces));
  await writes.abandon();
  expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual(['newnew', ['file']]);

  const id = writes.begin((pieces) => writeBytes(join(folder, 'no', 'file'), pieces));
  await expect(writes.add({ id, bytes: new Uint8Array(1e6) })).rejects.toThrow('its folder does not exist');
});

test('the compile cache drops what was used longest ago, and takes no path for a key', async () => {
  const folder = join(emptyFolder(), 'cache');
  const cache = new CompileCache(folder, 2 * (NEW.length + 32));
  for (const [age, key] of ['a', 'b'].entries()) {
    await cache.put(key, NEW);
    utimesSync(join(folder, key), age, age);
  }
  expect(String(await cache.get('a'))).toBe('new');
  await cache.put('c', NEW);
  await cache.put('../d', NEW);
  expect([readdirSync(folder).sort(), readdirSync(join(folder, '..'))]).toEqual([['a', 'c'], ['cache']]);
  expect(await cache.get('../cache/a')).toBeUndefined();
});

test('a damaged entry of the compile cache is a miss, and is replaced', async () => {
  const folder = emptyFolder();
  const cache = new CompileCache(folder);
  await cache.put('a', NEW);
  const entry = readFileSync(join(folder, 'a'));
  const flipped = Buffer.from(entry).fill(entry.at(-1) ^ 1, entry.length - 1);
  for (const damaged of [entry.subarray(0, -1), Buffer.alloc(0), flipped]) {
    writeFileSync(join(folder, 'a'), damaged);
    expect(await cache.get('a')).toBeUndefined();
  }
  writeFileSync(join(folder, 'b'), entry);
  expect(await cache.get('b')).toBeUndefined();
  await cache.put('a', NEW);
  expect(String(await cache.get('a'))).toBe('new');
});

test('a header is found in any letter case, once, and never in place of a standard one', async () => {
  const folder = emptyFolder();
  mkdirSync(join(folder, 'Common'));
  writeFileSync(join(folder, 'Common/Book.h'), Buffer.from('2f2fb2e2cad4', 'hex'));
  writeFileSync(join(folder, 'Common/String.h'), '');
  const code =
    '// gridfold: --encoding gbk\n#include "common/book.h"\n#include "COMMON\\Book.h"\n#include <string.h>';
  const search = { path: join(folder, 'a.cu'), source: { name: 'a.cu', code } };
  const isCaseKept = !readdirSync(folder).some((name) => existsSync(join(folder, name.toLowerCase())));
  const includeFolders = isCaseKept ? [join(folder, 'Common')] : [];
  expect((await findHeaders({ ...search, includeFolders })).headers).toEqual([
    { name: 'common/book.h', code: '//测试' },
  ]);
});

test('a confined search for headers reads nothing outside the folder, by a path or by a link', async () => {
  const root = realpathSync(emptyFolder());
  const folder = join(root, 'chapter');
  mkdirSync(folder);
  for (const name of ['book.h', 'linked.h', 'chapter/own.h']) writeFileSync(join(root, name), `// ${name}`);
  symlinkSync(join(root, 'linked.h'), join(folder, 'link.h'));
  const code = ['own.h', '../book.h', 'link.h', '../absent.h', 'stdio.h']
    .map((name) => `#include "${name}"`)
    .join('\n');
  const search = { path: join(folder, 'a.cu'), source: { name: 'a.cu', code } };

  expect(await findHeaders({ ...search, confined: true })).toMatchObject({
    headers: [{ name: 'own.h' }],
    outside: [join(root, 'book.h'), join(folder, 'link.h')],
  });
  expect((await findHeaders(search)).headers.map(({ name }) => name)).toEqual([
    'own.h',
    '../book.h',
    'link.h',
  ]);
  const source = { name: 'a.cu', code: '#include <book.h>' };
  expect((await findHeaders({ ...search, source, includeFolders: [root] })).headers).toEqual([
    { name: 'book.h', code: '// book.h' },
  ]);
});
