import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ChosenFiles } from '../../../main/files/chosen-files';
import { readBytes, writeBytes } from '../../../main/files/disk';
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
